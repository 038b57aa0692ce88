"""`perenos bench sentences`."""

from typing import Annotated, Literal

import typer

from perenos.cli.app import bench_app
from perenos.cli.printing import print_table


@bench_app.command("sentences")
def sentences(
    split: Annotated[Literal["dev", "test"], typer.Option(help="The settings were chosen on dev.")] = "test",
) -> None:
    """Align NTREX's documents with sentences merged and dropped, and offer texts that are no translations."""
    from eval.sentence_alignment import bench_sentences
    from perenos_core.encoder.model import Encoder

    print_table(bench_sentences(split, Encoder()))
