"""One table from the runs of several seeds, and its plot."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import mean, stdev

from matplotlib.figure import Figure

from perenos_core.table import Cell, Table


def over_seeds(tables: Sequence[Table]) -> Table:
    """Means, each followed by its standard deviation if it varies. Rows pair by their leading text."""
    if len(tables) == 1:
        return tables[0]
    groups: dict[tuple[Cell, ...], list[Sequence[Cell]]] = {}
    for row in (row for table in tables for row in table.rows):
        n_leading = next((at for at, cell in enumerate(row) if not isinstance(cell, str)), len(row))
        groups.setdefault(tuple(row[:n_leading]), []).append(row)
    cells = [[_summary(column) for column in zip(*rows, strict=True)] for rows in groups.values()]
    varies = [any(row[at][1] for row in cells) for at in range(len(tables[0].columns))]

    def spread(pairs: Sequence[tuple[Cell, Cell]]) -> list[Cell]:
        return [cell for pair, both in zip(pairs, varies, strict=True) for cell in pair[: 1 + both]]

    columns = [str(name) for name in spread([(name, "±") for name in tables[0].columns])]
    note = f"Mean and standard deviation over {len(tables)} seeds. Of the first: {tables[0].note}"
    return replace(
        tables[0],
        columns=columns,
        rows=[spread(row) for row in cells],
        note=note.removesuffix(" Of the first: "),
    )


def _summary(cells: Sequence[Cell]) -> tuple[Cell, Cell]:
    numbers = [cell for cell in cells if isinstance(cell, int | float)]
    if len(set(numbers)) > 1:
        return float(mean(numbers)), stdev(numbers)
    return (cells[0] if len(set(cells)) == 1 else None), None


def bars(table: Table, column: str) -> Figure:
    """A column as a bar for each row, with its deviation over seeds if the table has one."""
    at = list(table.columns).index(column)
    rows = [row for row in table.rows if isinstance(row[at], int | float)]
    has_spread = list(table.columns[at + 1 : at + 2]) == ["±"]
    figure = Figure(figsize=(8, 1.2 + 0.35 * len(rows)), layout="constrained")
    axes, places = figure.subplots(), range(len(rows))
    spreads = [float(row[at + 1] or 0) for row in rows] if has_spread else None
    axes.bar_label(
        axes.barh(places, [float(row[at] or 0) for row in rows], xerr=spreads), fmt="%.1f", padding=3
    )
    axes.set_yticks(places, [str(row[0]) for row in rows], parse_math=False)
    axes.set_xlabel(column, parse_math=False)
    axes.set_title(table.title, parse_math=False)
    axes.invert_yaxis()
    return figure
