"""`perenos bench speed` and `perenos bench int8`."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated

import typer

from perenos.cli import options
from perenos.cli.app import bench_app
from perenos_core.errors import PerenosError
from perenos_core.table import Cell, format_cell

_Markdown = Annotated[bool, typer.Option("--markdown", help="Print the table as Markdown.")]
_Model = Annotated[Path | None, typer.Option(help="A parser other than the shipped one.")]
_JOBS = (
    "Any of align, project, label, parse, parse-large, segment, trees, score, convert, view; align-api,"
    " project-api, parse-api; and the peers simalign and isanlp. By default, all."
)
_NUMBER_WIDTH = 8


def _print_rows(
    columns: Sequence[str], rows: Iterable[Sequence[Cell]], text_widths: Sequence[int], *, markdown: bool
) -> None:
    """Print each row as soon as it comes, so a run that is cut loses nothing. Text columns come first."""
    widths = [*text_widths, *(max(len(name), _NUMBER_WIDTH) for name in columns[len(text_widths) :])]

    def show(cells: Iterable[str]) -> None:
        padded = [
            cell.ljust(width) if number < len(text_widths) else cell.rjust(width)
            for number, (cell, width) in enumerate(zip(cells, widths, strict=True))
        ]
        print(f"| {' | '.join(padded)} |" if markdown else "  ".join(padded), flush=True)

    show(columns)
    show("-" * width for width in widths)
    for row in rows:
        show(map(format_cell, row))


@bench_app.command("speed")
def speed(
    jobs: Annotated[list[str] | None, typer.Argument(help=_JOBS)] = None,
    size: Annotated[list[str] | None, typer.Option(help="one, usual or large; may be repeated.")] = None,
    pairs: Annotated[
        list[int] | None, typer.Option(min=1, help="A number of pairs; may be repeated.")
    ] = None,
    large: Annotated[
        list[str] | None, typer.Option(help="Run this peer or API job at the large size too.")
    ] = None,
    model: _Model = None,
    device: options.Device = "cpu",
    markdown: _Markdown = False,
) -> None:
    """Time every job beside SimAlign and isanlp_rst, on WMT22's pairs and RRG's test documents."""
    import torch

    from eval.speed.bench import COLUMNS, Benchmark, plan

    sizes = plan(jobs or (), size or (), pairs or (), large or ())
    benchmark = Benchmark(torch.get_num_threads(), device, model)
    _print_rows(COLUMNS, benchmark.rows(sizes), (18, 13), markdown=markdown)
    for note in benchmark.notes:
        print("\n" + (note.replace("*", r"\*") if markdown else note))
    if benchmark.failures:
        raise PerenosError(f"some jobs failed. {'; '.join(benchmark.failures)}")


@bench_app.command("int8")
def int8(
    tasks: Annotated[
        list[str] | None,
        typer.Argument(help="Any of links, roles, labeller, trees, parser. By default, all."),
    ] = None,
    roles: Annotated[
        tuple[Path, Path] | None, typer.Option(help="English roles, and gold roles of their translation.")
    ] = None,
    size: options.Size = "base",
    model: _Model = None,
    every: Annotated[int, typer.Option(min=1, help="Thin each sample to one item in this many.")] = 1,
    markdown: _Markdown = False,
) -> None:
    """Score each task with the int8 encoder and with fp32, on development data."""
    from eval.quantisation import COLUMNS, Choices, int8_rows

    rows = int8_rows(tasks or (), Choices(roles, size, model, every))
    _print_rows(COLUMNS, rows, (8, 15, 9), markdown=markdown)
