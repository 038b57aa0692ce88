"""`perenos bench parser`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from perenos.cli import options
from perenos.cli.app import bench_app
from perenos.cli.printing import print_table


@bench_app.command("parser")
def parser(
    size: options.Size = "base",
    model: Annotated[Path | None, typer.Option(help="A parser of your own.")] = None,
    split: Annotated[Literal["dev", "test"], typer.Option(help="The settings were chosen on dev.")] = "test",
    device: options.Device = "auto",
) -> None:
    """Score a trained parser on each public treebank that it knows."""
    from eval.parser_papers import shipped_table
    from rst.parser.model import Parser

    print_table(shipped_table(Parser.load(size, model, device), split))
