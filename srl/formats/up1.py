"""Universal Propositions 1.0: rolesets in column 11, then one column of argument heads a predicate."""

from pathlib import Path

from perenos_core.conllu import line_of, undeclared
from perenos_core.errors import InputError
from perenos_core.sentence import Sentence
from srl.formats.names import normalise_role
from srl.roles import Argument, Labelled, Predicate

_FIRST = 11


def _is_flag(cells: list[str]) -> bool:
    return len(cells) > 1 and cells[0] == "Y"


def parse_up1(sentence: Sentence, path: Path) -> Labelled:
    """Move the roles out of a sentence's columns past the tenth."""
    rows = [list(word.extra.values()) or ["_"] for word in sentence.words]
    places = [index for index, cells in enumerate(rows) if cells[0] != "_"]
    if any(map(_is_flag, rows)):  # CoNLL-2009 puts a column of `Y` before the rolesets.
        rows = [cells[1:] or ["_"] for cells in rows]
    arguments: list[list[Argument]] = [[] for _ in places]
    for index, (_, *labels) in enumerate(rows):
        if len(labels) < len(places) or any(label != "_" for label in labels[len(places) :]):
            message = (
                f"{len(labels)} argument columns for {len(places)} predicates; give one column a predicate"
            )
            raise InputError(message, path, line_of(sentence, index))
        for found, cell in zip(arguments, labels, strict=False):
            roles = map(normalise_role, cell.split("|"))
            found += [Argument(role, index) for role in roles if role not in ("", "_", "V")]
    for word in sentence.words:
        word.extra.clear()
    for row in sentence.other_rows:
        number = _FIRST
        while row.cells.pop(undeclared(number), None):
            number += 1
    pairs = zip(places, arguments, strict=True)
    return Labelled(sentence, [Predicate(word, rows[word][0], tuple(found)) for word, found in pairs])
