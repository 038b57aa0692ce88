"""Role files. Every format is read as `Labelled` sentences, and UP 2.0 is the one that is written."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import Literal

from perenos_core.conllu import COLUMNS, declared_columns, is_conllu, read_columns, read_conllu, undeclared
from perenos_core.errors import InputError
from perenos_core.files import read_lines, write_whole
from srl.formats.brackets import is_brackets, read_brackets
from srl.formats.standoff import join_words
from srl.formats.up1 import parse_up1
from srl.formats.up2 import ITEM, ROLE_COLUMNS, format_roles, parse_up2, role_fault, roles_header
from srl.roles import Labelled

__all__ = [
    "extra_columns_of",
    "format_roles",
    "has_roles",
    "lacks_words",
    "read_roles",
    "roles_header",
    "write_roles",
]

_Format = Literal["up2", "undeclared up2", "up1", "flagged up1", "brackets"]
_UNDECLARED_ROLES = tuple(undeclared(number) for number in (11, 12, 13))
_ROLESET = re.compile(r"(?=.*[^\W\d])\S+\.([0-9]+|[A-Za-z]{2})")
_SNIFFED_LINES, _SNIFFED_SENTENCES = 20_000, 20


def _detect(path: Path) -> _Format | None:
    if not is_conllu(path):
        return "brackets" if is_brackets(path) else None
    columns = declared_columns(path) or COLUMNS
    if any(name in columns for name in ROLE_COLUMNS):
        return "up2"
    if columns != COLUMNS:
        return None
    rows = (line.split("\t") for line in islice(read_lines(path), _SNIFFED_LINES) if line.count("\t") >= 10)
    found: _Format | None = None
    for cells in rows:
        if cells[8] == "Y":
            return "flagged up1"
        if len(cells) > 11 and _ROLESET.fullmatch(cells[10].strip()):
            if len(cells) > 12 and any(ITEM.match(cell) for cell in cells[11:13]):
                return "undeclared up2"
            found = "up1"
    return found


def has_roles(path: str | Path) -> bool:
    """Whether a file is in a role format. Plain text, and CoNLL-U without role columns, are not."""
    return _detect(Path(path)) is not None


def extra_columns_of(path: str | Path) -> tuple[str, ...]:
    """A file's own columns: those that are neither CoNLL-U's ten nor its roles. Plain text has none."""
    path = Path(path)
    kind = _detect(path)
    if kind in ("up1", "flagged up1") or not is_conllu(path):
        return ()
    taken = COLUMNS + (_UNDECLARED_ROLES if kind == "undeclared up2" else ROLE_COLUMNS)
    return tuple(name for name in read_columns(path) if name not in taken)


def read_roles(path: str | Path, *, words: str | Path | None = None) -> Iterator[Labelled]:
    """Stream UP 2.0, UP 1.0 or PropBank brackets. `words` holds a stand-off file's sentences."""
    path = Path(path)
    if words is not None:
        return join_words(_read(path), path, Path(words))
    if lacks_words(path):
        raise InputError(
            "roles without their words (stand-off); name the file that has them with --words", path
        )
    return _read(path)


def _read(path: Path) -> Iterator[Labelled]:
    match _detect(path):
        case "up2":
            return (parse_up2(sentence, path) for sentence in read_conllu(path))
        case "undeclared up2":
            return (parse_up2(sentence, path, _UNDECLARED_ROLES) for sentence in read_conllu(path))
        case "up1" | "flagged up1" as kind:
            return (parse_up1(sentence, path, flagged=kind != "up1") for sentence in read_conllu(path))
        case "brackets":
            return read_brackets(path)
    found = "CoNLL-U without role columns" if is_conllu(path) else "no roles in a known format"
    raise InputError(f"{found}; give UP 2.0 ({' '.join(ROLE_COLUMNS)}), UP 1.0 or PropBank brackets", path)


def lacks_words(path: str | Path) -> bool:
    """Whether a role file is stand-off: its first sentences have rows, but no word among them."""
    sentences = islice(_read(Path(path)), _SNIFFED_SENTENCES)
    return {word.form for labelled in sentences for word in labelled.sentence.words} == {"_"}


def write_roles(path: str | Path, sentences: Iterable[Labelled]) -> None:
    """Write a UP 2.0 file, whole or not at all. The words' own extra columns follow the 13."""
    extra: dict[str, None] = {}
    # The header must name columns that any later sentence may bring, so the rows wait on disk.
    with write_whole(Path(path)) as file, TemporaryFile("w+", encoding="utf-8", newline="\n") as body:
        for number, labelled in enumerate(sentences, 1):
            if fault := role_fault(labelled):
                raise InputError(f"sentence {number:,}: {fault}", path)
            for word in labelled.sentence.words:
                extra |= dict.fromkeys(word.extra)
            body.write(format_roles(labelled, extra))
        file.write(roles_header(extra))
        n_tabs = len({*COLUMNS, *ROLE_COLUMNS, *extra}) - 1
        body.seek(0)
        for line in body:
            missing = 0 if line[0] in "#\n" else n_tabs - line.count("\t")
            file.write(line[:-1] + "\t_" * missing + "\n")
