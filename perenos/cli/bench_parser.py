"""`perenos bench parser`, `bilingual` and `unirst`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

import typer

from perenos.cli import options
from perenos.cli.app import bench_app
from perenos.cli.printing import print_table

_Full = Annotated[bool, typer.Option("--full", help="Give each row the shipped parser's width and epochs.")]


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


@bench_app.command("bilingual")
def bilingual(
    full: _Full = False, size: options.Size = "base", seed: options.Seed = 1, device: options.Device = "auto"
) -> None:
    """Train and score the variants of Chistova 2024. Finished rows are reused."""
    from eval.parser_papers import QUICK, bilingual_tables
    from eval.parser_runs import Budget

    for table in bilingual_tables(replace(Budget() if full else QUICK, size=size, seed=seed, device=device)):
        print_table(table)


@bench_app.command("unirst")
def unirst(
    full: _Full = False, size: options.Size = "base", seed: options.Seed = 1, device: options.Device = "auto"
) -> None:
    """Train and score the variants of Chistova 2025. Finished rows are reused."""
    from eval.parser_papers import QUICK, QUICK_WORDS, unirst_tables
    from eval.parser_runs import Budget

    budget = Budget() if full else replace(QUICK, words=QUICK_WORDS, epochs=8)
    for table in unirst_tables(replace(budget, size=size, seed=seed, device=device)):
        print_table(table)
