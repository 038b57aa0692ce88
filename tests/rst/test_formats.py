import csv
import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rst2dep import make_rsd

from perenos_core.errors import InputError
from rst.dependencies import arcs
from rst.formats import read_document, read_documents, write_document, write_documents
from rst.parseval import compare
from rst.tree import Document, Label, Node, SecondaryEdge, Signal

TREE_FORMATS = ["rs3", "rs4", "dis", "rsd", "json"]
HEADER = (
    '<rst><header><relations><rel name="cause" type="rst"/><rel name="list" type="multinuc"/>'
    '<rel name="title"/></relations></header><body>\n{}</body></rst>'
)


def again(document, path):
    write_document(document, path)
    return read_document(path)


def rs3(tmp_path, *rows):
    """Each row is `id kind parent relation`, where the kind of a segment is its text."""
    lines = []
    for row in rows:
        name, kind, *link = row.split()
        attributes = f'id="{name}"' + (f' parent="{link[0]}" relname="{link[1]}"' if link else "")
        is_group = kind in ("span", "multinuc")
        lines.append(
            f'<group {attributes} type="{kind}"/>' if is_group else f"<segment {attributes}>{kind}</segment>"
        )
    (tmp_path / "a.rs3").write_text(HEADER.format("\n".join(lines)))
    return tmp_path / "a.rs3"


def pair(first="Он ушёл,", second="так как устал."):
    document = Document.of_edus("doc", [first, second])
    document.roots = [Node.join(*document.roots, Label("causal-cause", "NS"))]
    return document


@pytest.mark.parametrize("suffix", TREE_FORMATS)
def test_trees_and_forests_round_trip(suffix, tmp_path, random_document):
    for seed in range(80):
        document = random_document(seed, seed, n_trees=1 + seed % 3)
        read = again(document, tmp_path / f"a.{suffix}")
        assert (read.text, read.outline(), read.repairs) == (document.text, document.outline(), [])


@pytest.mark.parametrize("suffix", [*TREE_FORMATS, "tok", "conllu", "rels"])
def test_a_file_saved_with_bom_crlf_and_upper_case_suffix(suffix, tmp_path):
    clean = again(pair(), tmp_path / f"a.{suffix}")
    saved = tmp_path / f"b.{suffix.upper()}"
    saved.write_bytes(
        b"\xef\xbb\xbf" + (tmp_path / f"a.{suffix}").read_bytes().replace(b"\n", b"\r\n") + b"\r\n"
    )
    assert (read_document(saved).text, read_document(saved).outline()) == (pair().text, clean.outline())


@pytest.mark.parametrize("nuclearity", ["NS", "SN", "NN"])
def test_two_thousand_levels(nuclearity, tmp_path):
    document = Document.of_edus("deep", [f"w{index}." for index in range(2001)])
    root, *rest = document.roots
    for edu in rest:
        root = Node.join(root, edu, Label("joint", nuclearity))
    document.roots = [root]
    for suffix in TREE_FORMATS:
        assert again(document, tmp_path / f"a.{suffix}").outline() == document.outline()
    for suffix in ("tok", "conllu", "rels"):
        assert again(document, tmp_path / f"b.{suffix}").text == document.text
    assert compare(document, document).counts["full"].correct == 2000
    assert len(repr(root) + repr(document)) < 200


@given(
    texts=st.lists(
        st.text(st.characters(codec="utf-8") | st.sampled_from("\0\r\v-<")).map(str.strip).filter(bool),
        min_size=2,
        max_size=2,
    ),
    gaps=st.lists(st.text(" \n\r\t\f\xa0", max_size=3), min_size=3, max_size=3),
)
def test_any_text_and_spacing_survive(tmp_path_factory, texts, gaps):
    document = pair()
    document.set_text(texts, gaps)
    document.roots[0].confidence, document.edus()[1].confidence = 0.25, 0.0
    for suffix in ("rs3", "json"):
        read = again(document, tmp_path_factory.getbasetemp() / f"any.{suffix}")
        assert (read.text, read.outline()) == (document.text, document.outline())
        assert [node.confidence for node in read.walk()] == [0.25, None, 0.0]


def test_rst2dep_reads_our_rs3_as_we_do(tmp_path, random_document):
    for seed in range(60):
        document = random_document(seed, seed)
        for node in document.walk():
            node.confidence = 0.5
        write_document(document, tmp_path / "a.rs3")
        rows = [line.split("\t") for line in make_rsd(str(tmp_path / "a.rs3")).splitlines()]
        assert [row[1] for row in rows] == [document.text_of(edu) for edu in document.edus()]
        theirs = [(int(row[0]) - 1, int(row[6]) - 1, row[7]) for row in rows if row[6] != "0"]
        assert theirs == [
            (a.dependent, a.head, a.relation + ("_m" if a.multinuclear else "_r")) for a in arcs(document)
        ]


def test_header_has_both_types_even_for_one_edu(tmp_path):
    read = again(Document.of_edus("one", ["Привет."]), tmp_path / "a.rs3")
    assert {relation.multinuclear for relation in read.relations} == {False, True}


def test_secondary_edges_and_signals_are_kept_or_reported(tmp_path):
    document = pair()
    first, second = document.edus()
    document.secondary_edges = [edge := SecondaryEdge(first, second, "joint-list")]
    document.signals = [Signal(second, "dm", "dm", (2, 3), "gold"), Signal(edge, "orphan", "orphan")]
    for suffix in ("rs4", "json"):
        assert write_document(document, tmp_path / f"a.{suffix}") == []
        read = read_document(tmp_path / f"a.{suffix}")
        (edge,) = read.secondary_edges
        assert [edge.source, edge.target, edge.relation] == [*read.edus(), "joint-list"]
        found = [(signal.source, signal.tokens, signal.status) for signal in read.signals]
        assert found == [(edge.target, (2, 3), "gold"), (edge, (), None)]
    for suffix in ("rs3", "dis", "rsd", "tok"):
        assert {"secondary edges (1)", "signals (2)"} <= {*write_document(document, tmp_path / f"a.{suffix}")}


@pytest.mark.parametrize(
    ("rows", "shape", "repair"),
    [
        (["1 a 3 list", "2 b 3 list", "3 span"], "(list:a list:b)", "read as multinuclear"),
        (["1 a", "2 b 1 Cause"], "(span:a cause:b)", None),
        (["1 a", "2 b 1 list"], "(list:a list:b)", "lacks a group"),
        (["1 a 3 list", "2 b 3 cause", "3 multinuc"], "(span:a cause:b)", "one nucleus"),
        (
            ["1 a 4 list", "2 b 4 cause", "3 c 4 list", "4 multinuc"],
            "(list:(span:a cause:b) list:c)",
            "inside it",
        ),
        (["1 a 2 title", "2 b"], "(title:a span:b)", None),
        (["9 a 3 span", "2 b 9 cause", "3 span", "4 span"], "(span:a cause:b)", "is empty"),
    ],
)
def test_irregular_rs3(rows, shape, repair, tmp_path):
    document = read_document(rs3(tmp_path, *rows))
    document.check()
    (root,) = document.roots
    drawn = root.fold(
        lambda n, parts: f"{n.relation}:" + (f"({' '.join(parts)})" if parts else document.text_of(n))
    )
    assert drawn == f"span:{shape}"
    assert [repair in line for line in document.repairs] == ([True] if repair else [])


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["1 a 2 cause", "2 b 3 cause", "3 c 2 cause"], r"a.rs3:3: node '2' is in a cycle"),
        (["1 a 7 cause"], r"a.rs3:2: node '1' has the parent '7'"),
        (["1 a", "2 b 1 joke"], r"a.rs3:3: node '2' has the undeclared relation 'joke'"),
        (["1 a", "1 b"], "id '1' is empty or taken"),
        (["1 a", "2 b", "3 c 1 cause"], "node '1' joins EDUs 1 and 3"),
        ([], "no EDU"),
    ],
)
def test_broken_rs3(rows, message, tmp_path):
    with pytest.raises(InputError, match=message):
        read_document(rs3(tmp_path, *rows))


@pytest.mark.parametrize("doctype", ['[<!ENTITY x SYSTEM "{}">]', '[<!ENTITY x "private">]', 'SYSTEM "{}"'])
def test_no_entity_is_resolved(doctype, tmp_path):
    (other := tmp_path / "other.txt").write_text('<!ENTITY x "private">')
    path = rs3(tmp_path, "1 &x;")
    path.write_text(f"<!DOCTYPE rst {doctype.format(other.as_uri())}>{path.read_text()}")
    with pytest.raises(InputError, match="never resolved"):
        read_document(path)


def rsd(*heads):
    return "".join(f"{n}\tw\t_\t_\t_\t_\t{head}\tcause_r\t_\t_\n" for n, head in enumerate(heads, 1))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.rsd", rsd(0, 3, 2), "node '.' is in a cycle"),
        ("a.rsd", rsd(0, 9), ":2: node '2' has the head '9'"),
        ("a.rsd", rsd(0, 1, 1, 2), "crosses"),
        (
            "a.dis",
            "( Root (span 1 2)\n( Nucleus (leaf 1) (rel2par span) (text _!a_!) )",
            ":1: .*never closed",
        ),
        ("a.dis", "( Root (leaf 1) (text _!a_!) ))", "outside its node"),
        ("a.dis", "( Root ( Nucleus (text _!a) ) ( Nucleus (text _!b_!) ) )", "runs into the next leaf"),
        ("a.rs3", '<rst><segment id="1">a<segment id="2">b</segment></segment></rst>', "holds another"),
        ("a.dis", "\nhello", ":2: 'hello' is not part"),
        ("a.json", '{"format": "perenos-trees", "version": 2}', "version 2"),
        ("a.json", "[" * 100_000, "recursion"),
        ("a.rs3", "<rst>", "not well-formed"),
        ("a.rs3", "", "not well-formed"),
        ("a.rs3", '<rst><segment id="1">a</segment></rst><!-- perenos {"gaps": {"1": "x"}} -->', "damaged"),
        ("a.tok", "1\ta" + "\t_" * 8, "no word starts an EDU"),
        ("a.rels", "doc\tlabel", "no column 'unit1_toks'"),
        ("a.docx", "", "names no format"),
    ],
    ids=lambda value: value[:20],
)
def test_broken_files(name, content, message, tmp_path):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=message):
        read_documents(tmp_path / name)


def test_json_nodes_are_checked(tmp_path):
    write_document(pair(), path := tmp_path / "a.json")
    data = json.loads(path.read_text())
    data["documents"][0]["nodes"][1]["parent"] = 1
    path.write_text(json.dumps(data))
    with pytest.raises(InputError, match="node 1's parent 1"):
        read_document(path)


def test_text_that_would_be_dis_markup_is_refused(tmp_path):
    with pytest.raises(InputError, match="EDU 1 holds dis markup"):
        write_document(pair("a_!) ) ( Nucleus (leaf 2)"), tmp_path / "a.dis")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("suffix", ["tok", "conllu"])
@pytest.mark.parametrize("lang", [None, "ru"])
def test_segments_round_trip(suffix, lang, tmp_path):
    documents = [pair(), pair("Да.", "Нет!")]
    write_documents(documents, tmp_path / f"a.{suffix}", lang)
    read = read_documents(tmp_path / f"a.{suffix}")
    assert [(d.text, [e.span for e in d.edus()]) for d in read] == [
        (d.text, [e.span for e in d.edus()]) for d in documents
    ]
    assert ("\t,\t" in (tmp_path / f"a.{suffix}").read_text()) == bool(lang)


def test_rels_join_same_unit_and_round_trip(tmp_path):
    document = Document.of_edus("doc", ["Дом ,", "что сгорел ,", "был стар ."])
    first, second, third = document.roots
    left = Node.join(first, second, Label("elaboration-attribute", "NS"))
    document.roots = [Node.join(left, third, Label("same-unit", "NN"))]
    read = again(document, tmp_path / "a.rels")
    cells = (tmp_path / "a.rels").read_text().splitlines()[1].split("\t")
    assert cells[1:4] == ["1-2,6-8", "3-5", "Дом , <*> был стар ."]
    assert cells[-4:] == ["1<2", "none", "elaboration-attribute", "elaboration"]
    write_document(read, tmp_path / "b.rels")
    assert (tmp_path / "b.rels").read_text() == (tmp_path / "a.rels").read_text()


@pytest.mark.parametrize(
    "names", [("a[1].rels", "a[1].tok"), ("A.RELS", "A.TOK"), ("a.rels.gz", "a.conllu.gz")]
)
def test_the_words_beside_a_rels_file_are_found_however_it_is_saved(names, tmp_path):
    document = Document.of_edus("doc", ["Заголовок", "Он ушёл,", "так как устал."])
    document.roots[1:] = [Node.join(*document.roots[1:], Label("cause", "NS"))]
    for name in names:
        write_document(document, plain := tmp_path / name.removesuffix(".gz"))
        if name.endswith(".gz"):
            (tmp_path / name).write_bytes(gzip.compress(plain.read_bytes()))
            plain.unlink()
    assert read_document(tmp_path / names[0]).text == document.text


@pytest.mark.parametrize("suffix", ["rsd", "rels"])
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_a_spreadsheet_s_quoting_is_not_text(suffix, quoting, tmp_path):
    clean = again(pair('"Уходи!"', 'сказал он о " Заре "'), path := tmp_path / f"a.{suffix}")
    rows = [line.split("\t") for line in path.read_text().splitlines()]
    with path.open("w", newline="") as file:
        csv.writer(file, "excel-tab", quoting=quoting).writerows(rows)
    assert read_document(path).text == clean.text == '"Уходи!" сказал он о " Заре "'


def test_a_rels_file_grows_no_faster_than_a_text_with_no_stops(tmp_path):
    document = Document.of_edus("doc", ["да"] * 200)
    document.secondary_edges = [SecondaryEdge(*document.roots[:2], "cause")]
    write_document(document, tmp_path / "a.rels")
    assert (tmp_path / "a.rels").read_text().split("\t")[-8:-6] == ["1-50", "1-50"]


def test_a_mark_on_a_multiword_token_starts_an_edu(tmp_path):
    rows = [("1", "Sim", "BeginSeg=Yes"), ("2-3", "no", "BeginSeg=Yes"), ("2", "em", "_"), ("3", "o", "_")]
    (tmp_path / "a.conll").write_text(
        "".join(f"{n}\t{form}" + "\t_" * 7 + f"\t{misc}\n" for n, form, misc in rows)
    )
    (document,) = read_documents(tmp_path / "a.conll")
    assert [document.text_of(edu) for edu in document.edus()] == ["Sim", "em o"]
