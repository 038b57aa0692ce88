"""Damaged copies of valid files give a sound result, or an `InputError` of one short line that names a file.

`PERENOS_FUZZ=5000 pytest tests/test_fuzz.py` tries that many copies of each file.
"""

import json
import os
import random
import re
from collections import Counter
from pathlib import Path

import pytest

import perenos
from perenos_core.conllu import format_sentence
from projection.align.pharaoh import check_links
from projection.bitext import read_bitext
from rst.offsets import solid
from srl.formats.webanno import read_webanno, write_webanno
from srl.framebank.release import read_joined, read_tables

N_COPIES = int(os.environ.get("PERENOS_FUZZ", 80))
STORED = Path(__file__).parent / "stored"
PIECES = [
    *"\t\n _-*()[]{}<>|:;,.#=@&\\\"'/%01",
    *("", "", "\r", "\n\n", "\x00", "\x0b", "\x1c", "\x85", "\xa0", "\u2028", "\ufeff", "²", "٣", "ё", "😀"),
    *("2", "3", "7", "-1", "0.5", "1-2", "1.1", "1e999", "nan", "9" * 20, "9" * 5_000, "я" * 5_000),
    *("null", "true", "[]", "{}", '""', "\\ud800", "&#0;", "&x;", "span", "multinuc", "V", "Y"),
]
VALUES = [
    *("0", "1", "2", "3", "4", "9", "-1", "-2", "0.5", "999999999", "null", "true", "[]", "[0]", "{}"),
    *('""', '" "', '"_"', '"span"', '"a b"', '"a)b"', '"a\\tb"', '"a\\nb"', '"\\ud800"', '"\\u0000"'),
]


def rows(text):
    return text.replace(" ", "\t").replace("~", " ")


CONLLU = rows("""\
#~newdoc~id~=~a
#~sent_id~=~1
1-2 Don't _ _ _ _ _ _ _ _
1 Do do AUX _ _ 3 aux _ Seg=B-seg
2 n't not PART _ _ 3 advmod _ _
3 go go VERB _ Mood=Imp 0 root _ SpaceAfter=No
3.1 go go VERB _ _ _ _ 3:conj _

#~sent_id~=~2
1 Stay stay VERB _ _ 0 root _ BeginSeg=Yes
""")
UP2 = rows("""\
#~global.columns~=~ID~FORM~HEAD~MISC~UP:PRED~UP:ARGHEADS~UP:ARGSPANS
1 Анна 2 _ _ _ _
2 продала 0 PredConfidence=0.9|PredSource=2|ArgSource=A0@1:A0@1|ArgOrigin=A0@1:both sell.01 A0:1|A1:4 A0:1-1|A1:3-4
3 свой 4 _ _ _ _
4 сыр 2 _ _ _ _
""")  # noqa: E501
UP1 = rows("1 Anna _ _ _ _ 2 nsubj _ _ _ A0\n2 sang _ _ _ _ 0 root _ _ sing.01 V\n")
CONLL2012 = "#begin document a\na 0 0 Anna NNP (S* - - (ARG0*)\na 0 1 sang VBD *) sing sing.01 (V*)\n"
CONLL2005 = "The - - (A0*\ncat - - *)\nsang 01 sing (V*)\n"
TMX = """<?xml version="1.0" encoding="UTF-8"?><tmx><body><tu>
<tuv xml:lang="en-GB"><seg>It <bpt>b</bpt><hi>rained</hi>.</seg></tuv>
<tuv lang="ru"><seg>Шёл дождь.</seg></tuv></tu></body></tmx>"""
TOKEN = {"form": "Анна", "lemma": "анна", "rolepred1": "агенс", "fillpred": 1}
JOINED = json.dumps({"1": [[TOKEN, {"form": "поёт", "rank": "Предикат", "pred": 1}]]}, ensure_ascii=False)
CORE = rows("""\
ConstrIndex ExIndex WordDep Role Rank ConstrExId KeyLexemes
1 7 Анна агенс Субъект 5 петь
1 7 поёт - Предикат 5 петь
""")
TEXTS = '7\t<se><w><ana lex="анна"/>`Анна</w> <w><ana lex="петь"/>поёт</w>.</se>\n'
VECTORS = "2 3\nсыр 0.1 -2 3e-2\nчай 1 2 3\n"


def sound_trees(path):
    for document in perenos.read_documents(path):
        document.check()
        for suffix in (".json", ".rs4", ".dis", ".rsd", ".tok"):
            perenos.write_document(document, again := path.with_name(f"again{suffix}"))
            assert solid(perenos.read_document(again).text) == solid(document.text)


def sound_roles(sentences, path):
    """What was read lies inside its sentence, and can be written and read again."""
    sentences = list(sentences)
    for each in sentences:
        for predicate in each.predicates:
            spans = [(predicate.word, predicate.word + 1), *(a.extent for a in predicate.arguments)]
            assert all(0 <= start < end <= len(each.sentence.words) for start, end in spans)
    perenos.write_roles(again := path.with_name("again.conllup"), sentences)
    return sentences, again


def roles(path):
    sentences, again = sound_roles(perenos.read_roles(path), path)
    assert [len(each.predicates) for each in perenos.read_roles(again)] == [
        len(s.predicates) for s in sentences
    ]


def layered(path):
    documents = perenos.read_layered(path)
    perenos.write_layered(again := path.with_name("again.json"), documents)
    assert perenos.read_layered(again)[0].sentences == documents[0].sentences
    list(perenos.read_roles(sound_roles(documents[0].sentences, path)[1]))


def conllu(path):
    sentences = list(perenos.read_conllu(path))
    (again := path.with_name("again.conllu")).write_text("".join(map(format_sentence, sentences)), "utf-8")
    assert [each.forms for each in perenos.read_conllu(again)] == [each.forms for each in sentences]


def webanno(path):
    found = read_webanno(path)
    sound_roles((perenos.Labelled(perenos.Sentence.of(each.tokens), each.predicates) for each in found), path)


def links(path):
    check_links(path, [(4, 4)] * 3)
    assert all(
        0 <= link.confidence <= 1 and max(link[:2]) < 4 for row in perenos.read_links(path) for link in row
    )


def bitext(path):
    "".join(text for pair in read_bitext(path, "en", "ru") for text in pair).encode()


def rels(path):
    from rst.relations.rels import rels_passages

    sound_trees(path)
    assert all(pair.right.end <= len(each.edus) for each in rels_passages(path) for pair in each.pairs)


def segmenter_words(path):
    from rst.segmenter.words import read_words

    for each in read_words(path):
        assert all(index < len(each.forms) for index in each.starts | each.barred)


def vectors(path):
    from rst.segmenter.vectors import read_vectors

    assert read_vectors(path, ["сыр", "чай"]).table.isfinite().all()


def tables(path):
    sound_roles(read_tables(path.with_name("core.txt"), path.with_name("texts.csv"), None, Counter()), path)


def extract(path):
    from srl.framebank.corpora import read_extract

    sound_roles(read_extract(path.parent), path)


READERS = {
    "words.conllu": (conllu, CONLLU),
    "edus.conllu": (sound_trees, CONLLU),
    "words.tok": (segmenter_words, CONLLU),
    "up2.conllup": (roles, UP2),
    "up1.conllu": (roles, UP1),
    "2012.txt": (roles, CONLL2012),
    "2005.txt": (roles, CONLL2005),
    "webanno.tsv": (webanno, None),
    "links.txt": (links, "0-0 1p2 2-3:0.5\n\na b\tc d\t0-1\n"),
    "pairs.tsv": (bitext, 'en\tru\nIt rained.\tШёл дождь.\n"""No"""\t«Нет»\n'),
    "pairs.tmx": (bitext, TMX),
    **dict.fromkeys(["a.rs3", "a.rs4", "a.dis", "a.rsd", "a.json", "b.tok"], (sound_trees, None)),
    **dict.fromkeys(["a.rels", "b.rels"], (rels, None)),
    "layered.json": (layered, None),
    "joined.json": (lambda path: sound_roles(read_joined(path, Counter()), path), JOINED),
    "core.txt": (tables, CORE),
    "texts.csv": (tables, TEXTS),
    "golds.txt": (extract, "Анна,поёт\n"),
    "golds_tgt.txt": (extract, "агенс,predicate\n"),
    "words.vec": (vectors, VECTORS),
}


def write_valid(folder):
    document = perenos.read_document(STORED / "trees-1.json")
    for name, (reader, text) in READERS.items():
        if text:
            (folder / name).write_text(text, "utf-8")
        elif reader in (sound_trees, rels):
            perenos.write_document(document, folder / name)
    write_webanno(folder / "webanno.tsv", {"s1": next(perenos.read_roles(folder / "up2.conllup"))})
    (folder / "layered.json").write_bytes((STORED / "layered-1.json").read_bytes())


def revalued(text, rng):
    """Another number or quoted value, which leaves XML and JSON well formed more often than not."""
    parts = re.split(r'("[^"\n]*"|\d+|null|true|false)', text)
    if len(parts) > 1:
        parts[rng.randrange(1, len(parts), 2)] = rng.choice(rng.choice((VALUES, parts[1::2])))
    return "".join(parts)


def damaged(text, rng):
    """One to three edits of a token, a value or a line; now and then, a cut or a stray byte."""
    for _ in range(rng.choice((1, 1, 2, 3))):
        if rng.random() < 0.5:
            text = revalued(text, rng)
            continue
        pattern = rng.choice((r"\w+|\W", r'"[^"\n]*"|[^\s",]+|[\s",]', r"\d+|\D+", r"[^\n]*\n?"))
        parts = re.findall(pattern, text) or [""]
        at, other = rng.randrange(len(parts)), rng.randrange(len(parts))
        piece = rng.choice((rng.choice(PIECES), parts[other]))
        match rng.randrange(5):
            case 0:
                parts.insert(at, piece)
            case 1:
                del parts[at]
            case 2:
                parts[at], parts[other] = parts[other], parts[at]
            case _:
                parts[at] = piece
        text = "".join(parts)
    data = text.encode()
    at = rng.randrange(len(data) + 1)
    return rng.choices((data, data[:at], data[:at] + b"\xff" + data[at:]), (30, 1, 1))[0]


def refusal(reader, path):
    try:
        reader(path)
    except perenos.InputError as error:
        message = str(error).replace(str(path.parent), "")
        assert error.path and "again" not in Path(error.path).name, message
        assert len(message) < 2_000 and "\n" not in message and message.encode(), message[:200]
        return message
    return None


@pytest.mark.parametrize("name", READERS)
def test_a_damaged_file_gives_a_result_or_a_clear_error(tmp_path, name):
    write_valid(tmp_path)
    path, (reader, _), rng = tmp_path / name, READERS[name], random.Random(name)
    assert refusal(reader, path) is None
    text, outcomes = path.read_text("utf-8"), set()
    for _ in range(N_COPIES):
        path.write_bytes(damaged(text, rng))  # A failure leaves its input in `tmp_path`.
        outcomes.add(refusal(reader, path) is None)
    assert outcomes == {True, False}


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("a.json", '"relation": "cause"', '"relation": " "', "which is no name"),
        ("a.json", '"tokens": [2]', '"tokens": [-2]', "not all indices"),
        ("a.json", '{"dm":', '{"\\ud800":', "surrogates"),
        ("a.rs4", '"texts": {}', '"texts": {"1": "\\ud800"}', "closing comment is damaged"),
        ("a.rs4", "<body>", "<body>\0", "not well-formed"),
        ("a.rs4", '<signal source="1"', f'<signal source="{"9" * 5_000}"', "does not exist; remove it"),
        ("layered.json", '"lemma": "идти"', '"lemma": "a\\tb"', "a tab or line break"),
        ("layered.json", '"lemma": "идти"', '"lemma": "\\u0000"', "U+0000"),
        ("layered.json", '"head": -1', '"head": 0', "closes a cycle"),
        ("words.vec", "2 3\n", f"2 {'9' * 5_000}\n", "is not followed by numbers"),
        ("words.tok", "1-2\t", "1-99\t", None),
    ],
    ids=lambda value: str(value)[:20],
)
def test_faults_that_few_copies_have(tmp_path, name, old, new, cause):
    write_valid(tmp_path)
    path = tmp_path / name
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")
    message = refusal(READERS[name][0], path)
    assert cause in message if cause else message is None
