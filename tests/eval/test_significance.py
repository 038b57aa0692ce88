import json
import random

import numpy as np
import pytest
from scipy import stats

from eval.significance import estimate, estimate_of, mean_of, names_of, scored_tables
from perenos_core.counts import Counts, Tally


def tally(rows):
    found = Tally()
    for item, row in enumerate(rows):
        found.add(item, Counts(*row))
    return found


def system(rng, sizes, skill):
    return [(sum(rng.random() < skill for _ in range(size)), size + rng.randrange(2), size) for size in sizes]


def test_an_interval_is_scipys_percentile_bootstrap():
    rng = random.Random(0)
    rows = system(rng, [rng.randrange(6) for _ in range(200)], 0.7)
    reference = stats.bootstrap(
        list(np.array(rows).T),
        lambda correct, predicted, gold: 200 * correct.sum() / (predicted.sum() + gold.sum()),
        paired=True,
        method="percentile",
        n_resamples=2000,
        rng=0,
    )
    interval = estimate({"all": tally(rows)}, len(rows))["all"].f1.interval
    assert interval == pytest.approx(tuple(reference.confidence_interval), abs=0.6)


def test_the_paired_test_finds_a_small_steady_gain_and_seldom_one_that_is_not_there():
    rng, sizes = random.Random(1), [4] * 60

    def gain(first, second):
        ours, theirs = (estimate({"": tally(rows)}, len(sizes))[""].f1 for rows in (first, second))
        return ours - theirs

    base = system(rng, sizes, 0.5)
    better = [(min(correct + (item % 6 == 0), gold), n, gold) for item, (correct, n, gold) in enumerate(base)]
    assert gain(better, base).p < 0.01 and gain(base, base).p == 1
    assert sum(gain(system(rng, sizes, 0.5), system(rng, sizes, 0.5)).p < 0.05 for _ in range(40)) <= 5


def test_one_example_of_a_rare_role_is_not_significant():
    right, wrong = (estimate({"": tally([(n, 1, 1)])}, 100)[""].f1 for n in (1, 0))
    assert (right - wrong).value == 100 and (right - wrong).p > 0.3


def test_one_item_has_no_interval():
    assert estimate({"": tally([(1, 2, 2)])}, 1)[""].f1.interval is None


def test_scores_and_their_intervals_stand_in_the_same_places():
    sure, lone = estimate_of([Counts(1, 2, 2)] * 3).f1, estimate_of([Counts(1, 1, 1)]).f1
    rows = [["Pairs", 3, 3, 1], ["Ours", 3, sure, mean_of([sure, lone])]]
    values, intervals = scored_tables("T", ["Name", "N", "A", "B"], rows, "", "protocol")
    assert values.rows[1] == ["Ours", 3, 50, 75] and values.note.startswith("protocol|bootstrap:")
    assert (intervals.columns, intervals.rows) == (["Name", "A", "B"], [["Ours", "[50.0, 50.0]", None]])


def test_compared_files_are_named_by_what_differs():
    assert names_of("a/after.txt", "b/before.txt") == ("after", "before")
    assert names_of("new/target.conllup", "old/target.conllup") == ("new", "old")
    assert names_of("same.txt", "same.txt") is None


def test_roles_against_another_system_as_latex_and_json(cli, sample, tmp_path):
    gold, other = sample / "ru.gold.conllup", tmp_path / "other.conllup"
    other.write_text(gold.read_text().replace("A0:", "A3:"))
    result = cli("eval", "srl", gold, gold, "--against", other, "--json", "--out", tmp_path / "t.tex")
    record = json.loads(result.stdout)
    assert record["intervals"]["Core heads"]["f1"] == [100, 100]
    assert record["differences"]["Core heads"]["f1"]["p"] < 0.01
    assert record["differences"]["Core heads, unlabelled"]["f1"]["p"] == 1
    assert record["roles"]["heads"]["differences"]["A0"]["recall"]["difference"] == 100
    assert "|perenos:" in record["full_signature"]
    text = (tmp_path / "t.tex").read_text()
    assert r"100.0 & {[}100.0, 100.0{]}" in text.split("\n\n")[0]
    assert r"95\% interval" in text and "bootstrap:1000" in text


def test_link_intervals_hold_their_scores(cli, tmp_path):
    rng = random.Random(0)
    for name, mark in (("gold", "-p"), ("found", "-")):
        rows = [[f"{i}{rng.choice(mark)}{i}" for i in range(8) if rng.random() < 0.7] for _ in range(50)]
        (tmp_path / name).write_text("".join(" ".join(row) + "\n" for row in rows))
    record = json.loads(cli("eval", "links", tmp_path / "gold", tmp_path / "found", "--json").stdout)
    for name, (low, high) in record["intervals"]["links"].items():
        assert low < record[name] < high < low + 20
