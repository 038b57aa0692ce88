import json
import random

import numpy as np
import pytest
from scipy import stats

from eval.significance import estimate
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


def test_one_item_has_no_interval():
    assert estimate({"": tally([(1, 2, 2)])}, 1)[""].f1.interval is None


def test_roles_against_another_system_as_latex_and_json(cli, sample, tmp_path):
    gold, other = sample / "ru.gold.conllup", tmp_path / "other.conllup"
    other.write_text(gold.read_text().replace("A0:", "A3:"))
    result = cli("eval", "srl", gold, gold, "--against", other, "--json", "--out", tmp_path / "t.tex")
    record = json.loads(result.stdout)
    assert record["intervals"]["Core heads"]["f1"] == [100, 100]
    assert record["differences"]["Core heads"]["f1"]["p"] < 0.01
    assert record["differences"]["Core heads, unlabelled"]["f1"]["p"] == 1
    text = (tmp_path / "t.tex").read_text()
    assert r"Core heads & {[}100.0, 100.0{]}" in text
    assert r"95\% interval" in text and "bootstrap:1000" in text


def test_link_intervals_hold_their_scores(cli, tmp_path):
    rng = random.Random(0)
    for name, mark in (("gold", "-p"), ("found", "-")):
        rows = [[f"{i}{rng.choice(mark)}{i}" for i in range(8) if rng.random() < 0.7] for _ in range(50)]
        (tmp_path / name).write_text("".join(" ".join(row) + "\n" for row in rows))
    record = json.loads(cli("eval", "links", tmp_path / "gold", tmp_path / "found", "--json").stdout)
    for name, (low, high) in record["intervals"]["links"].items():
        assert low < record[name] < high < low + 20
