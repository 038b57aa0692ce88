import csv
from pathlib import Path

import pytest

from perenos.experiments.plan import read_plan
from perenos.experiments.studies import STUDIES
from perenos_core.table import Table


@pytest.fixture
def calls(monkeypatch):
    """A study whose score is its input's length plus the seed, and the seeds that it was run with."""
    seeds = []

    def study(text: Path, seed: int = 1):
        seeds.append(seed)
        return [Table("Lengths", ["Name", "Score", "Fixed"], [["$a_1$", len(text.read_text()) + seed, 7]])]

    monkeypatch.setitem(STUDIES, "length", study)
    return seeds


def test_seeds_are_averaged_and_only_new_work_is_done(cli, calls, tmp_path):
    def run(seeds):
        plan = (
            f'\ufeffseeds = {seeds}\r\n[[step]]\r\nstudy = "Length"\r\ntext = "a.txt"\r\nplot = ["Score"]\r\n'
        )
        (tmp_path / "plan.toml").write_bytes(plan.encode())
        result = cli("experiment", tmp_path / "plan.toml", "--out", tmp_path / "out")
        assert result.returncode == 0, result.stderr
        return list(csv.reader((tmp_path / "out" / "length.csv").read_text().splitlines()))[1:3]

    (tmp_path / "a.txt").write_text("four")
    run([1])
    assert run([1, 2, 3]) == [["Name", "Score", "±", "Fixed"], ["$a_1$", "6.0", "1.0", "7"]]
    assert calls == [1, 2, 3]
    (tmp_path / "a.txt").write_text("seven..")
    assert run([1])[1] == ["$a_1$", "8", "7"]
    assert (tmp_path / "out" / "length-1.png").read_bytes().startswith(b"\x89PNG")


def test_a_comparison_gives_latex_with_intervals(cli, sample, tmp_path):
    gold = (sample / "ru.gold.conllup").as_posix()
    (tmp_path / "plan.toml").write_text(
        f'[[step]]\nstudy = "score-roles"\ngold = "{gold}"\npredicted = "{gold}"'
    )
    assert cli("experiment", tmp_path / "plan.toml", "--out", tmp_path).returncode == 0
    assert "100.0 & {[}100.0, 100.0{]}" in (tmp_path / "score-roles.tex").read_text()


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ('study = "lenght"', "no study 'lenght'"),
        ('study = "bilingual"\nepoch = 2', "no setting 'epoch'; choose from size, epochs"),
        ('study = "bilingual"\nepochs = "many"', "epochs: input should be a valid integer"),
        ('study = "labeller"', "lang: field required"),
        (
            'study = "project"\nsource = "a"\ntarget = "a"\ngold = "a"\nsettings.mood = 1',
            "no setting 'settings.mood'",
        ),
        ('study = "length"\ntext = "plan.toml"', "two steps are named 'length'"),
        ('study = "length"\nname = "../b"', "cannot name a file"),
        ('study = "length"\nname = "b"\ntext = "gone.txt"', "gone.txt is not there"),
        ("study = length", "not TOML"),
    ],
)
def test_a_fault_in_a_later_step_stops_the_first(cli, calls, tmp_path, second, message):
    (tmp_path / "plan.toml").write_text(f'[[step]]\nstudy = "length"\ntext = "plan.toml"\n[[step]]\n{second}')
    result = cli("experiment", tmp_path / "plan.toml", "--out", tmp_path / "out")
    assert (result.returncode, calls) == (2, []) and message in result.stderr


def test_the_papers_files_fit_their_studies(sample):
    plans = [read_plan(path) for path in (sample.parent / "experiments").glob("*.toml")]
    assert {step.study for plan in plans for step in plan} >= {"bilingual", "unirst", "ixa", "framebank"}
