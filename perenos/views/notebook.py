"""Results in a notebook's cell: the pages' own pictures, with no script, and bounded in size."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from markupsafe import Markup

from filters.change import Change
from perenos.layered.document import LayeredDocument
from perenos.views.canvas import Canvas
from perenos.views.layered import role_sections
from perenos.views.page import render, standalone_svg
from perenos.views.role_picture import draw_pair, is_drawn
from perenos.views.tree_excerpt import draw_excerpt
from perenos.views.tree_picture import Side
from perenos_core.display import Form
from perenos_core.sentence import MAX_WORDS, Sentence
from perenos_core.table import Table
from projection.pair import ProjectedPair
from rst.tree import Document
from srl.roles import Labelled

MAX_EDUS, MAX_SENTENCES, MAX_SKIPPED = 300, 20, 20


@dataclass
class _Cell:
    pictures: list[tuple[str, Canvas]] = field(default_factory=list)
    tables: Sequence[Table] = ()
    remarks: list[str] = field(default_factory=list)
    changes: Sequence[Change] = ()

    def html(self) -> str:
        pictures = [(title, Markup(canvas.svg(title))) for title, canvas in self.pictures]
        return render("cell.html.j2", **vars(self) | {"pictures": pictures})


def _pair(pair: ProjectedPair) -> _Cell:
    if is_drawn(pair):
        return _Cell([("", draw_pair(pair))], changes=pair.changes)
    opening = " ".join(pair.target.sentence.forms[:40])
    return _Cell(
        remarks=[f"Not drawn: skipped, empty or over {MAX_WORDS:,} words. {opening}"], changes=pair.changes
    )


def _tree(document: Document) -> _Cell:
    if not (total := len(document.edus())):
        return _Cell(remarks=[f"{document.name} has no EDU."])
    picture = draw_excerpt(None, Side("", document), (), f"1-{min(total, MAX_EDUS)}")
    remark = (
        f"The first {MAX_EDUS} of {total:,} EDUs, and the subtrees within them. `perenos view` draws all."
    )
    return _Cell([(document.name, picture)], remarks=[remark] * (total > MAX_EDUS))


def _layered(document: LayeredDocument) -> _Cell:
    cell, (sections, remarks) = _tree(document.tree), role_sections(document, MAX_SENTENCES)
    cell.pictures += [(each.name, each.picture) for each in sections]
    cell.remarks += remarks
    return cell


def _cell(result: object) -> _Cell:
    match result:
        case Table():
            return _Cell(tables=[result])
        case Labelled():
            return _pair(ProjectedPair(Labelled(Sentence([])), result))
        case ProjectedPair():
            return _pair(result)
        case Document():
            return _tree(result)
        case LayeredDocument():
            return _layered(result)
    raise TypeError(f"no picture of a {type(result).__name__}")


def draw(result: object, form: Form) -> str | None:
    """SVG is for front ends that show no HTML, and only where one picture is the whole result."""
    cell = _cell(result)
    if form == "html":
        return cell.html()
    if len(cell.pictures) != 1 or cell.remarks:
        return None
    title, canvas = cell.pictures[0]
    return standalone_svg(canvas, title)


def run_html(
    counts: Mapping[str, int],
    changes: Mapping[str, int],
    scores: Iterable[Table],
    skipped: Sequence[str] = (),
) -> str:
    """A run's counts, the filters that did something, its scores, and why documents were skipped."""
    tables = [
        Table("Counts", ["", "Count"], list(counts.items())),
        Table("Changes", ["Filter", "Count"], [row for row in changes.items() if row[1]]),
        *scores,
    ]
    remarks = [f"Skipped {reason}" for reason in skipped[:MAX_SKIPPED]]
    if len(skipped) > MAX_SKIPPED:
        remarks.append(f"Skipped {len(skipped) - MAX_SKIPPED:,} more documents; rejected.tsv names them.")
    return _Cell(tables=[table for table in tables if table.rows], remarks=remarks).html()
