"""The rows of a DISRPT .rels file as pairs, and the same file with new labels."""

from bisect import bisect_left
from collections.abc import Mapping
from pathlib import Path

from perenos_core.files import read_lines, write_whole
from perenos_core.sentence import Span
from rst.formats.disrpt import read_segmented
from rst.formats.rels import own_words, read_rels, rels_rows, token_ranges
from rst.relations.pairs import Pair, Passage
from rst.tree import Label


def rels_passages(path: Path) -> list[Passage]:
    """A pair for each row, named by `label`, or by `orig_label` in a file without that column.

    `1>2` is SN and `1<2` is NS. A unit with a gap is taken from its first word to its last.
    """
    read_rels(path)  # It refuses a row that does not fit the words.
    beside = next((other for end in (".tok", ".conllu") if (other := path.with_suffix(end)).is_file()), None)
    given = {one.name: one for one in read_segmented(beside) if one.forms} if beside else {}
    passages = []
    for name, rows in rels_rows(path).items():
        words, place = (given[name], {}) if name in given else own_words(name, rows, path)
        units = []
        for line, row in rows:
            for column in ("unit1_toks", "unit2_toks"):
                ranges = token_ranges(row[column], path, line)
                first, last = min(ranges).start, max(span.end for span in ranges) - 1
                units.append((place.get(first, first), place.get(last, last) + 1))
        starts = sorted({0, *words.marked, *(edge for unit in units for edge in unit)})
        spans = [Span(bisect_left(starts, start), bisect_left(starts, end)) for start, end in units]
        pairs = []
        for (line, row), one, two in zip(rows, spans[::2], spans[1::2], strict=True):
            satellite_first = (row["dir"] == "1>2") == (one <= two)
            label = Label(row.get("label", row["orig_label"]).lower(), "SN" if satellite_first else "NS")
            pairs.append(Pair(min(one, two), max(one, two), label, line=line))
        document = words.document(starts)
        passages.append(Passage(name, document.text, [edu.span for edu in document.roots], pairs))
    return passages


def write_labels(source: Path, target: Path, relations: Mapping[int, str]) -> None:
    """Copy a .rels file, with a relation for each line number in `label`, which is added if need be."""
    with write_whole(target) as file:
        column = None
        for number, line in enumerate(read_lines(source), 1):
            cells = line.split("\t")
            if number in relations and column is not None:
                cells[column : column + 1] = [relations[number]]
            elif line.strip():
                names = line.lower().split()
                column = [*names, "label"].index("label")
                cells = [*line.split(), "label"][: max(len(names), column + 1)]
            print(*cells, sep="\t", file=file)
