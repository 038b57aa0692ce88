"""A table as plain data, for the terminal, a page or JSON to show."""

from collections.abc import Sequence
from dataclasses import dataclass

from perenos_core.display import Displayed

Cell = str | int | float | None


@dataclass(frozen=True, slots=True)
class Table(Displayed):
    """Rows of cells under named columns, with a note that says how to read them."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""

    def is_numeric(self, column: int) -> bool:
        """Whether a column holds numbers, and so is set flush right."""
        return any(isinstance(row[column], int | float) for row in self.rows)


def format_cell(cell: Cell) -> str:
    """A cell as it is shown: a score to one decimal, a count with commas, `-` for no value."""
    if cell is None:
        return "-"
    if isinstance(cell, float):
        return f"{cell:z.1f}"
    return f"{cell:,}" if isinstance(cell, int) else cell
