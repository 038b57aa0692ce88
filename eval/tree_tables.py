"""Tree and segment scores as tables and JSON, with intervals over documents."""

from collections import defaultdict
from collections.abc import Mapping

from eval.significance import INTERVAL, Estimate, as_json, estimate, signed
from eval.trees import Scores
from perenos_core.counts import Counts, Tally
from perenos_core.table import Cell, Table
from rst.parseval import MEASURES
from rst.tree import UNKNOWN
from rst.treebanks import genre

_NAMED = 5
_ByDocument = Mapping[str, Mapping[str, Counts]]


def _notes(scores: Scores, prefix: str = "") -> list[str]:
    kinds = {
        "Gold documents with no prediction, counted as missed": scores.missing,
        "Predictions with no gold, not scored": scores.surplus,
        "Gold documents with underscores for text, left out": scores.masked,
    }
    return [
        f"{prefix}{what} ({len(names)}): {', '.join(names[:_NAMED])}{', ...' if len(names) > _NAMED else ''}"
        for what, names in kinds.items()
        if names
    ]


def _tallies(by_document: _ByDocument) -> dict[str, Tally]:
    tallies: dict[str, Tally] = defaultdict(Tally)
    for number, row in enumerate(by_document.values()):
        for name, counts in row.items():
            tallies[name].add(number, counts)
    return tallies


def _count_table(title: str, first: str, own: _ByDocument, other: _ByDocument | None, note: str) -> Table:
    columns = [first, "Precision", "Recall", "F1", "Correct", "Predicted", "Gold", INTERVAL]
    tallies, theirs = _tallies(own), _tallies(other or {})
    names = list(tallies) if first == "Measure" else sorted({*tallies, *theirs})
    ours, others = (estimate({name: each[name] for name in names}, len(own)) for each in (tallies, theirs))
    rows = []
    for name in names:
        f1, their_f1 = ours[name].f1, others[name].f1
        row: list[Cell] = [MEASURES[name] if first == "Measure" else name]
        row += [*tallies[name].total.as_dict().values(), f1.interval_cell()]
        rows.append(row + ([] if other is None else [their_f1.value, *(f1 - their_f1).difference_cells()]))
    return Table(
        title, columns + ([] if other is None else ["Other's F1", "Difference", INTERVAL, "p"]), rows, note
    )


def _genre_table(scores: Scores, other: Scores | None) -> Table:
    last, rows = list(scores.counts)[-1], []
    for name, counts in scores.by_genre.items():
        own = {key: row for key, row in scores.by_document.items() if (genre(key) or "other") == name}
        row: list[Cell] = [name, *(each.f1 for each in counts.values())]
        row.append(estimate(_tallies(own), len(own))[last].f1.interval_cell())
        rows.append(row + ([other.by_genre[name][last].f1] if other else []))
    columns = ["Genre", *(MEASURES[name] for name in scores.counts), INTERVAL]
    return Table("F1 by genre", columns + ([f"Other's {MEASURES[last]}"] if other else []), rows)


def score_tables(scores: Scores, other: Scores | None = None) -> list[Table]:
    """The totals, then F1 by genre and Full by relation where there are any."""
    notes = [signed(scores.signature), *_notes(scores), *(_notes(other, "Other: ") if other else ())]
    title = f"{len(scores.by_document):,} document{'s' * (len(scores.by_document) != 1)}"
    tables = [
        _count_table(
            title, "Measure", scores.by_document, other.by_document if other else None, "\n".join(notes)
        )
    ]
    if scores.by_genre:
        tables.append(_genre_table(scores, other))
    if scores.by_relation:
        note = f"`{UNKNOWN}` counts as a wrong relation." if UNKNOWN in scores.by_relation else ""
        theirs = other.relations_by_document if other else None
        tables.append(
            _count_table("Full by relation", "Relation", scores.relations_by_document, theirs, note)
        )
    return tables


def tree_json(scores: Scores, other: Scores | None = None) -> dict[str, object]:
    def estimates(each: Scores) -> dict[str, dict[str, Estimate]]:
        found = estimate(_tallies(each.by_document), len(each.by_document))
        return {name: row._asdict() for name, row in found.items()}

    intervals = as_json(estimates(scores), estimates(other) if other else None)
    return scores.as_dict() | intervals | ({"against": other.as_dict()} if other else {})
