"""`perenos train-projector`."""

from pathlib import Path
from typing import Annotated

import typer

from perenos.cli import options
from perenos.cli.app import app
from perenos.cli.printing import print_table
from perenos_core.encoder import BASE
from perenos_core.table import Table


@app.command("train-projector")
def train_projector(
    out: Annotated[Path, typer.Option(help="The folder to write, for --target-model.")],
    epochs: int = 7,
    encoder: options.EncoderName = BASE,
    aligner_model: options.AlignerModel = None,
) -> None:
    """Train the network that finds a translation's EDUs and joins, on GUM and RRG."""
    from perenos.jobs import train_trees

    card = train_trees.train_projector(out, epochs=epochs, encoder=encoder, aligner_model=aligner_model)
    print_table(Table("Development documents", ["Measure", "F1"], list(card.scores.items())))
