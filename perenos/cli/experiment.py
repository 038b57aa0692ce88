"""`perenos experiment`."""

from pathlib import Path
from typing import Annotated

import typer

from perenos.cli.app import app
from perenos.cli.printing import print_table


@app.command("experiment")
def experiment(
    file: Annotated[Path, typer.Argument(help="A TOML file of steps, settings and seeds.")],
    out: Annotated[Path | None, typer.Option(help="The folder to write to. By default, out/STEM.")] = None,
    only: Annotated[list[str] | None, typer.Option(help="Run this step alone; may be repeated.")] = None,
) -> None:
    """Run studies, reusing finished ones, and write Markdown, LaTeX and CSV tables and plots."""
    from perenos.experiments.run import experiment as run

    for tables in run(file, out, only=only).values():
        for table in tables:
            print_table(table)
