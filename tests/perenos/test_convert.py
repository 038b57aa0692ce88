import pytest

from rst.formats import read_document, read_documents, write_document, write_documents
from rst.tree import Document, Label, Node
from srl.formats import read_roles


def tree(name):
    document = Document.of_edus(name, ["Он ушёл,", "так как устал."])
    document.roots = [Node.join(*document.roots, Label("cause", "NS"), confidence=0.5)]
    return document


@pytest.fixture
def folder(tmp_path):
    for name in "ab":
        write_document(tree(name), tmp_path / "in" / f"{name}.rs3")
    return tmp_path / "in"


def test_a_file_and_its_losses(cli, folder, tmp_path):
    result = cli("convert", folder / "a.rs3", tmp_path / "a.dis")
    assert read_document(tmp_path / "a.dis").outline() == tree("a").outline()
    assert "a.dis does not hold: confidences (1)" in result.stderr


def test_a_folder_to_one_file_and_back(cli, folder, tmp_path):
    (folder / "notes.txt").write_text("x")
    assert "notes.txt: skipped" in cli("convert", folder, tmp_path / "all.json").stderr
    assert cli("convert", tmp_path / "all.json", tmp_path / "out", "--to", "RS3").returncode == 0
    assert [(tmp_path / "out" / name).read_text() for name in ("a.rs3", "b.rs3")] == [
        (folder / name).read_text() for name in ("a.rs3", "b.rs3")
    ]
    assert cli("convert", folder, tmp_path / "all.tok").returncode == 0
    assert [document.name for document in read_documents(tmp_path / "all.tok")] == ["a", "b"]


def test_one_bad_file_writes_nothing(cli, folder, tmp_path):
    (folder / "c.rs3").write_text("<rst>")
    result = cli("convert", folder, tmp_path / "out", "--to", "dis")
    assert (result.returncode, "c.rs3" in result.stderr, (tmp_path / "out").exists()) == (2, True, False)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["in", "in", "--to", "rs3"], "overwrite an input"),
        (["in", "out"], "--to"),
        (["in", "out", "--to", "pdf"], "no format is named 'pdf'"),
        (["in", "out.dis"], "2 documents"),
        (["in/a.rs3", "out.dis", "--to", "rsd"], "needs a folder"),
        (["in/a.rs3", "out.conllup"], "no roles"),
        (["none.rs3", "out.dis"], "no such file"),
        (["path.json", "out", "--to", "rs3"], "cannot name a file"),
        (["twins.json", "out", "--to", "rs3"], "two documents are named"),
    ],
)
def test_refusals(arguments, message, cli, folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_document(tree("../up"), "path.json")
    write_documents([tree("a"), tree("A")], "twins.json")
    result = cli("convert", *arguments)
    assert (result.returncode, len(result.stderr.splitlines())) == (2, 1)
    assert message in result.stderr


def test_roles(cli, tmp_path):
    rows = ["1 Ann Ann PROPN _ _ 2 nsubj _ _ _ ARG0", "2 ran run VERB _ _ 0 root _ _ run.02 V"]
    (tmp_path / "up1.conllu").write_text("\n".join(rows).replace(" ", "\t"))
    assert cli("convert", tmp_path / "up1.conllu", tmp_path / "a.conllup").returncode == 0
    assert "run.02\tA0:1" in (tmp_path / "a.conllup").read_text()
    assert len(next(read_roles(tmp_path / "a.conllup")).predicates) == 1
