import json

import pytest

from eval.trees import score_segments, score_trees
from perenos_core.counts import Counts
from perenos_core.errors import InputError
from rst.formats import write_document
from rst.tree import Document, Label, Node


def tree(name, relation="causal-cause", texts=("Он ушёл ,", "так как устал .")):
    document = Document.of_edus(name, texts)
    document.roots = [Node.join(*document.roots, Label(relation, "NS"))]
    return document


@pytest.fixture
def folders(tmp_path):
    for name in ("GUM_news_a_RU", "GUM_bio_b_RU"):
        write_document(tree(name), tmp_path / "gold" / f"{name}.rs3")
    untokenised = tree("", "causal-result", ("Он ушёл,", "так как устал."))
    for name in ("GUM_news_a.dis", "extra.rs3"):
        write_document(untokenised, tmp_path / "out" / name)
    (tmp_path / "out" / "run.json").write_text("{}")
    return tmp_path / "gold", tmp_path / "out"


def test_a_missing_prediction_is_counted_and_named(cli, folders):
    result = json.loads(cli("eval", "rst", *folders, "--json").stdout)
    assert [result["full"][name] for name in ("correct", "predicted", "gold")] == [1, 1, 2]
    assert (result["missing"], result["surplus"]) == (["GUM_bio_b_RU"], ["extra"])
    assert {name: row["full"]["f1"] for name, row in result["by_genre"].items()} == {"bio": 0, "news": 100}
    assert "inventory:eng.gum" in result["signature"]
    assert "counted as missed (1): GUM_bio_b_RU" in cli("eval", "rst", *folders).stdout


def test_options(cli, folders):
    options = "--inventory", "fine", "--key", "papers", "--against", folders[0]
    result = json.loads(cli("eval", "rst", *folders, *options, "--json").stdout)
    assert (result["full"]["f1"], result["against"]["full"]["f1"]) == (0, 100)
    assert "key:papers|inventory:fine" in result["against"]["signature"]
    assert "-100.0" in cli("eval", "rst", *folders, *options).stdout
    assert "-33.3" in cli("eval", "segments", *folders, "--against", folders[0]).stdout


def test_a_treebank_by_name(cli, mirror, tmp_path):
    assert cli("convert", "eng.gum-9.1:test", tmp_path, "--to", "dis", "--binary").returncode == 0
    scores = score_trees("eng.gum-9.1:test", tmp_path)
    assert (scores.counts["full"].f1, len(scores.by_document), len(scores.masked)) == (100, 22, 2)


@pytest.mark.parametrize(
    ("gold", "predicted", "message"),
    [
        ([tree("a"), tree("b")], [tree("c")], "no names pair"),
        ([tree("a")], [tree("a"), tree("A_RU")], "two predicted documents"),
        ([tree("a")], [tree("a", texts=("Она", "ушла"))], "the texts differ"),
        ([Document.of_edus("a", "xy")], [tree("a")], "eval segments"),
    ],
)
def test_refusals(gold, predicted, message):
    with pytest.raises(InputError, match=message):
        score_trees(gold, predicted)


def test_segments_count_marked_words(tmp_path):
    def tok(name, marks):
        rows = (f"{n}\tw{n}" + "\t_" * 7 + f"\t{mark}\n" for n, mark in enumerate(marks, 1))
        (tmp_path / name).write_text("# newdoc id = d\n1-2\tww" + "\t_" * 8 + "\n" + "".join(rows))
        return tmp_path / name

    gold = tok("gold.tok", ["BeginSeg=Yes", "_", "BeginSeg=Yes", "BeginSeg=Yes"])
    predicted = tok("out.conllu", ["Seg=O", "Seg=O", "SpaceAfter=No|Seg=B-seg", "Seg=O"])
    assert score_segments(gold, predicted).counts == {"seg": Counts(1, 1, 3)}
    assert score_segments(gold, [Document.of_edus("d", ["w1", "w2w3", "w4"])]).counts["seg"] == Counts(
        2, 3, 3
    )
