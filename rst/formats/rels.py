"""DISRPT's .rels: relations between pairs of units. They make no tree, and are read as secondary edges."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from pathlib import Path

from perenos_core.errors import InputError
from perenos_core.files import read_lines, write_whole
from perenos_core.sentence import Span
from rst.dependencies import arcs, heads
from rst.formats.disrpt import Segmented, edu_words, read_segmented, sentence_numbers
from rst.formats.losses import losses
from rst.inventory import recognise
from rst.tree import SAME_UNIT, Document, SecondaryEdge

_COLUMNS = "doc unit1_toks unit2_toks unit1_txt unit2_txt u1_raw u2_raw s1_toks s2_toks unit1_sent unit2_sent"
_COLUMNS += " dir rel_type orig_label label"
_NEEDED = ("doc", "unit1_toks", "unit2_toks", "unit1_txt", "unit2_txt", "dir", "orig_label")
_RANGE = re.compile(r"([1-9][0-9]{0,8})(?:-([0-9]{1,9}))?")
_GAP = " <*> "

_Row = tuple[int, dict[str, str]]


def rels_rows(path: Path) -> dict[str, list[_Row]]:
    lines = ((number, line) for number, line in enumerate(read_lines(path), 1) if line.strip())
    names = next(lines, (0, ""))[1].lower().split()
    if missing := [name for name in _NEEDED if name not in names]:
        raise InputError(f"the header has no column {missing[0]!r}; give a DISRPT .rels file", path, 1)
    found = defaultdict(list)
    for number, line in lines:
        cells = [cell.strip() for cell in line.split("\t")]
        if len(cells) < len(names):
            raise InputError(f"{len(cells)} of {len(names)} columns; separate them with tabs", path, number)
        row = dict(zip(names, cells, strict=False))
        if row["dir"] not in ("1>2", "1<2"):
            raise InputError(f"the direction {row['dir']!r}; write 1>2 or 1<2", path, number)
        found[row["doc"]].append((number, row))
    return found


def token_ranges(cell: str, path: Path, line: int) -> list[Span]:
    spans = []
    for part in cell.split(","):
        match = _RANGE.fullmatch(part.strip())
        if not match or int(match[2] or match[1]) < int(match[1]):
            raise InputError(f"the tokens {cell!r}; write ranges such as 1-4,9", path, line)
        spans.append(Span(int(match[1]) - 1, int(match[2] or match[1])))
    return spans


def own_words(name: str, rows: list[_Row], path: Path) -> tuple[Segmented, dict[int, int]]:
    """The words that the units spell out, and where each token number went among them."""
    forms: dict[int, str] = {}
    for line, row in rows:
        for unit in ("unit1", "unit2"):
            spans, words = (
                token_ranges(row[f"{unit}_toks"], path, line),
                row[f"{unit}_txt"].replace(_GAP, " ").split(),
            )
            if sum(len(span.indices) for span in spans) != len(words):
                fault = f"{len(words)} words for the tokens {row[f'{unit}_toks']}"
                raise InputError(f"{fault}; put the document's .tok file beside this one", path, line)
            forms.update(zip((index for span in spans for index in span.indices), words, strict=True))
    order = sorted(forms)
    return Segmented(name, [forms[index] for index in order]), {old: new for new, old in enumerate(order)}


def _document(name: str, rows: list[_Row], words: Segmented | None, path: Path) -> Document:
    alone = words is None
    words, place = (words, {i: i for i in range(len(words.forms))}) if words else own_words(name, rows, path)
    pairs = []
    for line, row in rows:
        units = [token_ranges(row[f"{unit}_toks"], path, line) for unit in ("unit1", "unit2")]
        if (last := max(span.end for unit in units for span in unit)) - 1 not in place:
            fault = f"token {last} lies past the {len(place)} of {name}"
            raise InputError(f"{fault}; give the .tok file that belongs to this one", path, line)
        units = [[Span(place[start], place[end - 1] + 1) for start, end in unit] for unit in units]
        pairs.append((units if row["dir"] == "1>2" else units[::-1], row["orig_label"]))
    edges = {edge for units, _ in pairs for unit in units for span in unit for edge in span}
    starts = sorted({0, *words.marked, *edges})
    document, links = words.document(starts), []
    for units, relation in pairs:
        source, target = (
            [edu for a, b in unit for edu in document.roots[bisect_left(starts, a) : bisect_left(starts, b)]]
            for unit in units
        )
        links += [(right, left, SAME_UNIT) for parts in (source, target) for left, right in pairwise(parts)]
        links.append((source[0], target[0], relation))
    document.secondary_edges = [SecondaryEdge(*link) for link in dict.fromkeys(links)]
    distinct = {tuple(unit) for units, _ in pairs for unit in units}
    if any(a.overlaps(b) for a, b in pairwise(sorted(span for unit in distinct for span in unit))):
        document.repairs.append("units that overlap are read as one")
    if any(row.get("label", row["orig_label"]) != row["orig_label"] for _, row in rows):
        document.repairs.append("the column `label` is left out; `orig_label` names the relations")
    if alone:
        document.repairs.append("with no .tok file beside it, only the text of related units is read")
    return document


def read_rels(path: Path) -> list[Document]:
    """Read a .rels file, with the words and EDUs of the .tok or .conllu file beside it if there is one."""
    beside = next(
        (other for suffix in (".tok", ".conllu") if (other := path.with_suffix(suffix)).is_file()), None
    )
    words = {one.name: one for one in read_segmented(beside) if one.forms} if beside else {}
    rows = rels_rows(path)
    return [_document(name, rows.get(name, []), words.get(name), path) for name in words | rows]


def _pairs(document: Document) -> tuple[list[tuple[int, int, str]], dict[int, list[int]]]:
    """The relations between head EDUs, and for each EDU all those that same-unit makes one with it."""
    head = heads(document)
    links = [(arc.dependent, arc.head, arc.relation) for arc in arcs(document, chain=True)]
    links += [(head[edge.source], head[edge.target], edge.relation) for edge in document.secondary_edges]
    units, pairs = {index: [index] for index in head.values()}, []
    for source, target, relation in links:
        if relation.lower().replace("-", "") != "sameunit":
            pairs.append((source, target, relation))
        elif units[source] is not units[target]:
            moved = units[source]
            units[target] += moved
            units |= dict.fromkeys(moved, units[target])
    return sorted(pairs, key=lambda pair: sorted(min(units[end]) for end in pair[:2])), units


def _lines(document: Document, lang: str | None) -> Iterator[tuple[list[str], str]]:
    """Each pair's cells up to its direction, and its relation."""
    words = [[document.text[start:end] for start, end in edu] for edu in edu_words(document, lang)]
    offsets, numbers = [0, *accumulate(map(len, words))], sentence_numbers(document)
    sentences = defaultdict(list)
    for index, number in enumerate(numbers):
        sentences[number].append(index)

    def spell(edus: list[int]) -> tuple[str, str]:
        chosen = set(edus)
        edges = sorted(chosen ^ {index + 1 for index in chosen})
        runs = list(zip(edges[::2], edges[1::2], strict=True))
        ranges = ("-".join(map(str, sorted({offsets[start] + 1, offsets[end]}))) for start, end in runs)
        texts = (" ".join(word for edu in words[start:end] for word in edu) for start, end in runs)
        return ",".join(ranges), _GAP.join(texts)

    pairs, units = _pairs(document)
    for source, target, relation in pairs:
        ends = sorted((units[source], units[target]), key=min)
        tokens, texts = zip(*map(spell, ends), strict=True)
        around = (
            [edu for number in {numbers[i] for i in unit} for edu in sentences[number]] for unit in ends
        )
        sentence_tokens, sentence_texts = zip(*map(spell, around), strict=True)
        direction = "1>2" if ends[0] is units[source] else "1<2"
        yield [document.name, *tokens, *texts, *texts, *sentence_tokens, *sentence_texts, direction], relation


def write_rels(documents: Sequence[Document], path: Path, lang: str | None = None) -> list[str]:
    """Write a .rels file. Returns what it could not hold."""
    inventory = recognise(documents)
    with write_whole(path) as file:
        print(*_COLUMNS.split(), sep="\t", file=file)
        for document in documents:
            for cells, relation in _lines(document, lang):
                cells += ["none", relation, inventory.coarse_name(relation)]
                print(*(" ".join(cell.split()) for cell in cells), sep="\t", file=file)
    lost = losses(documents, "nesting", "signals", "confidence", "spacing")
    unrelated = 0
    for document in documents:
        pairs, units = _pairs(document)
        unrelated += len(units) - len({edu for pair in pairs for end in pair[:2] for edu in units[end]})
    return lost + ([f"the text of EDUs in no relation ({unrelated:,})"] if unrelated else [])
