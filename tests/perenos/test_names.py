import subprocess
import sys

SCORE = "import perenos; print(perenos.score_trees)"


def python(folder, *arguments):
    return subprocess.run([sys.executable, *map(str, arguments)], cwd=folder, capture_output=True, text=True)


def test_a_users_modules_do_not_break_a_command(sample, tmp_path):
    (tmp_path / "eval.py").write_text("raise SystemExit('the wrong eval')")
    (tmp_path / "rst").mkdir()
    gold = sample / "trees" / "gold"
    assert "100.0" in python(tmp_path, "-m", "perenos", "eval", "rst", gold, gold).stdout


def test_a_script_may_be_called_eval_and_one_beside_it_is_named(tmp_path):
    (tmp_path / "eval.py").write_text(SCORE)
    (tmp_path / "srl").mkdir()
    assert "function score_trees" in python(tmp_path, "eval.py").stdout
    assert "eval.py hides Perenos's own package 'eval'" in python(tmp_path, "-c", SCORE).stderr
