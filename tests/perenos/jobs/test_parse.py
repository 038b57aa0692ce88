import gzip
import json
import shutil
import textwrap
from contextlib import nullcontext

import pytest

from eval.trees import score_trees
from perenos_core.errors import InputError, ResourceError
from rst.formats import read_document, read_documents
from rst.offsets import solid
from rst.parser import decoding, inputs, model
from rst.parser.model import Parser
from rst.treebanks import load_treebank

ENGLISH = (
    'The keeper said, "I don\'t trust the new lamp." Although it was brighter, it failed twice in 10 days, '
    "so he cannot leave the tower. If the fog comes, he'll ring the well-worn bell to warn the boats."
)
TOKENISED = (
    'The keeper said , " I do n\'t trust the new lamp . " Although it was brighter , '
    "it failed twice in 10 days , so he can not leave the tower . "
    "If the fog comes , he 'll ring the well - worn bell to warn the boats ."
)
RUSSIAN = (
    "Если придёт туман, смотритель зазвонит в колокол, чтобы предупредить лодки. Он сказал, что ещё ждёт."
)


@pytest.fixture(scope="module")
def parser(encoder):
    return Parser.load(encoder=encoder)


def shape(document, spelling=solid):
    return [(spelling(document.text_of(n)), n.relation, n.nucleus, n.confidence) for n in document.walk()]


def test_russian_clauses_get_their_relations(parser):
    (tree,) = parser.parse([RUSSIAN])
    tree.check()
    relations = {tree.text_of(edu): edu.relation for edu in tree.edus()}
    assert relations["Если придёт туман,"] == "contingency"
    assert relations["чтобы предупредить лодки."] == "purpose"
    assert relations["Он сказал,"] == "attribution"
    assert all(0 < node.confidence <= 1 for node in tree.walk())


def test_an_inventory_has_its_own_names(parser):
    (tree,) = parser.parse([RUSSIAN], "RUS.RRT")
    assert tree.edus()[0].relation == "condition"
    with pytest.raises(InputError, match=r"no inventory 'rus'; choose one of .*rus\.rrg"):
        next(parser.parse([RUSSIAN], "rus"))


def test_tokenised_wrapped_and_ordinary_text_give_one_tree(parser):
    wrapped = textwrap.fill(ENGLISH, 50, break_on_hyphens=False)
    first, *others = (next(parser.parse([text])) for text in (ENGLISH, TOKENISED, wrapped))
    assert len(first.edus()) >= 7
    assert all(shape(other) == shape(first) for other in others)


def test_spelling_changes_nothing_and_is_kept(parser):
    typed = RUSSIAN.replace("ё", "е").replace("туман", "тума\u0301н")
    first, second = (next(parser.parse([text])) for text in (RUSSIAN, typed))
    assert second.text == typed
    assert shape(first, lambda _: "") == shape(second, lambda _: "")


def test_a_tree_does_not_depend_on_its_batch(parser):
    together = list(parser.parse([ENGLISH, "Yes.", RUSSIAN]))
    assert [tree.outline() for tree in together] == [next(parser.parse([t.text])).outline() for t in together]


def test_a_long_text_is_encoded_as_it_is_read_and_its_bar_moves(parser, monkeypatch):
    text, events, encode = f"{ENGLISH} " * 5, [], parser.encoder.encode
    (whole,) = parser.parse([text])

    def noted(*args):
        events.append("encode")
        return encode(*args)

    monkeypatch.setattr(parser.encoder, "encode", noted)
    monkeypatch.setattr(decoding, "task", lambda _, total: nullcontext(lambda n: events.append(n / total)))
    for module in (inputs, decoding):
        monkeypatch.setattr(module, "CHUNK_WORDS", 2)
    assert next(parser.parse([text])).outline() == whole.outline()
    assert events[::2] == ["encode"] * 2 and sum(events[1::2]) == pytest.approx(1)


def test_a_heading_is_an_edu(parser):
    (tree,) = parser.parse([f"The old lighthouse\n\n{ENGLISH}"])
    assert tree.text_of(tree.edus()[0]) == "The old lighthouse"


def test_a_folder_as_users_save_it(cli, sample, tmp_path):
    (tmp_path / "in").mkdir()
    for path in (sample / "trees" / "ru").iterdir():
        saved = "\ufeff" + path.read_text().replace("\n", "\r\n") + "\r\n\r\n"
        (tmp_path / "in" / f"{path.stem}.TXT").write_bytes(saved.encode())
    (tmp_path / "in" / "word.txt.gz").write_bytes(gzip.compress("<Да> & нет".encode()))
    (tmp_path / "in" / "blank.txt").write_text(" \n\u200b\n")
    result = cli("rst", "parse", tmp_path / "in", "--out", tmp_path / "out")
    assert result.returncode == 0 and "blank" in result.stderr
    assert read_document(tmp_path / "out" / "word.rs3").text == "<Да> & нет"
    scores = score_trees(sample / "trees" / "gold", tmp_path / "out").counts
    assert scores["seg"].f1 > 85 and scores["full"].f1 > 25


def test_given_edus_are_kept(cli, parser, tmp_path, monkeypatch):
    monkeypatch.setattr(Parser, "load", lambda *args, **kwargs: parser)
    edus = ["Если придёт", "туман, смотритель зазвонит в колокол, чтобы предупредить лодки.", "Он ждёт."]
    (tmp_path / "a.txt").write_text("\n".join(edus))
    assert cli("rst", "parse", tmp_path / "a.txt", "--edus", "--out", tmp_path).returncode == 0
    (tree,) = read_documents(tmp_path / "a.rs3")
    assert len(tree.roots) == 1 and [tree.text_of(edu) for edu in tree.edus()] == edus


def test_bad_input_is_refused_before_anything_is_written(cli, sample, tmp_path, monkeypatch):
    (tmp_path / "empty.txt").write_text("\n")
    (tmp_path / "long.txt").write_text("word " * 30)
    monkeypatch.setattr(model, "MAX_CHARACTERS", 100)
    for name, message in (("empty.txt", "no text"), ("long.txt", "the limit is 100")):
        result = cli("rst", "parse", tmp_path / name, "--out", tmp_path / "out")
        assert result.returncode == 2 and message in result.stderr
    assert not (tmp_path / "out").exists()
    monkeypatch.undo()
    (tmp_path / "bees.rs3").write_bytes((sample / "trees" / "gold" / "bees.rs3").read_bytes())
    assert "overwrite an input" in cli("rst", "parse", tmp_path / "bees.rs3", "--out", tmp_path).stderr


@pytest.mark.parametrize("damage", [{"variant": None}, {"classes": 3}, {"input_width": -1}])
def test_a_damaged_model_is_named(encoder, tmp_path, damage):
    folder = shutil.copytree(model.model_folder("base", None), tmp_path / "model")
    described = json.loads((folder / "model.json").read_text(encoding="utf-8"))
    described["config"] |= damage
    (folder / "model.json").write_text(json.dumps(described))
    with pytest.raises(ResourceError, match="damaged"):
        Parser.load(model=folder, encoder=encoder)


def test_the_shipped_parser_on_real_documents(parser, mirror):
    gold = load_treebank("rus.rrg", "dev")[::6]
    scores = score_trees(gold, list(parser.parse(gold))).counts
    assert scores["seg"].f1 > 93 and scores["full"].f1 > 35
