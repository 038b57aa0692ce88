"""The benchmark's inputs: WMT22's sentence pairs, and RRG's test documents with their English trees."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from perenos_core.parallel_corpora import wmt22_pairs
from perenos_core.tokens import sentence_of
from rst.formats import write_document
from rst.text import count_words
from rst.tree import Document, Label, Node

Size = str | int
"""One of `SIZES`, or a number of pairs."""
SIZES = ("one", "usual", "large")
_PAIRS = {"one": 1, "usual": 405, "large": 4_053}
_CLAUSES = (
    ("Anna sold her old car,", "because she needed the money."),
    ("Анна продала свою старую машину,", "потому что ей были нужны деньги."),
)


def _write_lines(path: Path, lines: Sequence[str]) -> None:
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def write_pairs(folder: Path, size: Size) -> int:
    """Write `en.txt`, `ru.txt` and their words as `words.tsv`, and return the number of pairs."""
    pairs, count = wmt22_pairs(), size if isinstance(size, int) else _PAIRS[size]
    chosen = [pairs[index * max(1, len(pairs) // count) % len(pairs)] for index in range(count)]
    sides = {"en": [pair.english for pair in chosen], "ru": [pair.russian for pair in chosen]}
    words = []
    for lang, lines in sides.items():
        _write_lines(folder / f"{lang}.txt", lines)
        words.append([" ".join(sentence_of(line, lang, tokenized=False).forms) for line in lines])
    _write_lines(folder / "words.tsv", ["\t".join(pair) for pair in zip(*words, strict=True)])
    return count


def _sentence(first: str, second: str) -> Document:
    clauses = Document.of_lines("sentence", f"{first}\n{second}")
    root = Node.join(clauses.roots[0], clauses.roots[1], Label("causal-cause", "NS"))
    return Document(clauses.name, f"{first} {second}", [root])


def _documents(size: Size) -> list[tuple[Document, Document]]:
    if size == "one":
        return [(_sentence(*_CLAUSES[0]), _sentence(*_CLAUSES[1]))]
    from eval.tree_projection import parallel_trees

    return parallel_trees("test")[:: 10 if size == "usual" else 1]


def write_documents(folder: Path, size: Size) -> int:
    """Write English trees to `en`, Russian texts to `ru` and their trees to `gold`. Return their words."""
    documents = _documents(size)
    (folder / "ru").mkdir()
    for english, russian in documents:
        write_document(english, folder / "en" / f"{english.name}.rs3")
        write_document(replace(russian, name=english.name), folder / "gold" / f"{english.name}.rs3")
        _write_lines(folder / "ru" / f"{english.name}.txt", [russian.text])
    texts = [[russian.text, len(russian.edus())] for _, russian in documents]
    (folder / "texts.json").write_text(json.dumps(texts), encoding="utf-8")
    return sum(count_words(russian.text) for _, russian in documents)
