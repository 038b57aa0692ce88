"""PropBank's brackets, one column a predicate: CoNLL-2012 (`gold_conll`, `gold_skel`) and CoNLL-2005."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from perenos_core.conllu import read_blocks
from perenos_core.errors import InputError, counted
from perenos_core.files import read_lines
from perenos_core.sentence import Sentence, Span, Word
from srl.formats.names import normalise_role
from srl.roles import Argument, Labelled, Predicate

_CELL = re.compile(r"(?:\(([^()*]+))?\*(?:[^()*]*(\)))?")
_OPENING = re.compile(r"\s\((V|A(RG)?[0-5])\*(\S*\))?(\s|$)", re.IGNORECASE)
_NUMBERED = re.compile(r"\s*\S+\s+[0-9]+\s+0\s+\S+\s+\S+\s+[^\s*]*\*\S*\s+\S+\s+\S+")
_TREE = re.compile(r"(\([^()*]+)*\*\)*")
_BARE_SENSE = re.compile(r"[0-9]+|XX|LV")
_COMMENT = re.compile(r"#(begin|end) document")
_SEPARATORS = [re.compile(pattern) for pattern in (r"\s+", r"[ \t]+", r" *\t[ \t]*")]
"""The later ones let a word hold a no-break space, or any space where tabs part the columns."""
_MASKED = "[WORD]"
_SNIFFED_LINES = 1_000

Rows = list[list[str]]


def is_brackets(path: Path) -> bool:
    """Whether a file's first lines are CoNLL-2012 rows, or have a bracket such as `(V*)` or `(A0*`."""
    lines = islice(read_lines(path), _SNIFFED_LINES)
    return any(_NUMBERED.match(line) or _OPENING.search(line) for line in lines)


def read_brackets(path: Path) -> Iterator[Labelled]:
    """Stream a bracket file. Where it holds no words, every form is `_`."""
    for start, lines in read_blocks(path):
        comments = [line for line in lines if line.startswith("#begin document")]
        numbered = [(number, line) for number, line in enumerate(lines, start) if not _COMMENT.match(line)]
        if not numbered:
            continue
        first, rows = numbered[0][0], _rows(numbered, path)
        opening = " ".join("".join(cell.split()) for cell in rows[0])
        layout = _conll2012 if _NUMBERED.match(opening) else _conll2005
        words, rolesets, columns = layout(rows)
        if len(columns) != len(rolesets):
            message = f"{counted(len(columns), 'bracket column')} for {counted(len(rolesets), 'predicate')}"
            raise InputError(f"{message}; give one column a predicate", path, first)
        predicates = [
            Predicate(word, roleset, _arguments(column, path, first))
            for (word, roleset), column in zip(rolesets.items(), columns, strict=True)
        ]
        yield Labelled(Sentence(words, comments, line=first), predicates)


def _rows(numbered: list[tuple[int, str]], path: Path) -> Rows:
    """A sentence's cells, by the first separator that gives every row as many."""
    for separator in _SEPARATORS:
        rows = [separator.split(line.strip()) for _, line in numbered]
        if len({len(row) for row in rows}) == 1 and (len(rows[0]) > 1 or separator is _SEPARATORS[0]):
            return rows
    widths = [(number, len(line.split())) for number, line in numbered]
    number, width = next(pair for pair in widths if pair[1] != widths[0][1])
    message = f"{counted(width, 'column')} after a row of {widths[0][1]}"
    raise InputError(f"{message}; give a sentence's rows the same columns", path, number)


def _roleset(lemma: str, sense: str) -> str:
    if _BARE_SENSE.fullmatch(sense):
        return f"{lemma}.{sense}"
    return lemma if sense == "-" else sense


def _columns(rows: Rows, start: int, end: int | None = None) -> Rows:
    return [list(column) for column in zip(*(row[start:end] for row in rows), strict=True)]


def _conll2012(rows: Rows) -> tuple[list[Word], dict[int, str], Rows]:
    """Document, part, number, word, tag, parse, lemma, roleset; then the brackets.

    OntoNotes has word sense, speaker and entities before the brackets, and coreference after them.
    """
    ontonotes = len(rows[0]) >= 12 and "*" not in rows[0][8]
    words = [Word("_" if row[3] == _MASKED else row[3], xpos=row[4]) for row in rows]
    rolesets = {index: _roleset(row[6], row[7]) for index, row in enumerate(rows) if row[7] != "-"}
    return words, rolesets, _columns(rows, 11, -1) if ontonotes else _columns(rows, 8)


def _conll2005(rows: Rows) -> tuple[list[Word], dict[int, str], Rows]:
    """The word and any other columns, perhaps a sense, the predicate's lemma; then the brackets.

    A `props` file starts at the lemma.
    """
    lemma = len(rows[0]) - 1
    while lemma > 0 and any(_TREE.match(row[lemma]) for row in rows):
        lemma -= 1
    has_senses = lemma > 1 and all(
        row[lemma - 1] == "-" or _BARE_SENSE.fullmatch(row[lemma - 1]) for row in rows
    )
    rolesets = {
        index: _roleset(row[lemma], row[lemma - 1] if has_senses else "-")
        for index, row in enumerate(rows)
        if row[lemma] != "-"
    }
    return [Word(row[0] if lemma else "_") for row in rows], rolesets, _columns(rows, lemma + 1)


def _arguments(column: list[str], path: Path, first_line: int) -> tuple[Argument, ...]:
    arguments = []
    role, start = None, 0
    for index, cell in enumerate(column):
        match = _CELL.fullmatch(cell)
        if match is None or (match[1] and role) or (match[2] and not (role or match[1])):
            message = f"bracket {cell[:40]!r} does not fit; open with (A0*, close with *), and do not nest"
            raise InputError(message, path, first_line + index)
        if match[1]:
            role, start = normalise_role(match[1]), index
        if match[2] and role:
            if role != "V":
                arguments.append(Argument(role, span=Span(start, index + 1)))
            role = None
    if role:
        raise InputError(
            f"bracket {column[start][:40]!r} never closes; end it with *)", path, first_line + start
        )
    return tuple(arguments)
