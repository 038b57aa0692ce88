"""`perenos rst segment`, `perenos rst train-segmenter` and `perenos bench ixa`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from perenos.cli import options
from perenos.cli.app import bench_app, rst_app
from perenos.cli.printing import print_table
from perenos_core.encoder import BASE


@rst_app.command("segment")
def segment(
    source: Annotated[Path, typer.Argument(help="A .txt, .tok or .conllu file, or a folder of them.")],
    out: Annotated[Path, typer.Option(help="A folder, or a .txt (an EDU a line), .tok or .conllu file.")],
    inventory: Annotated[str | None, typer.Option(help="The treebank whose kind of EDUs you want.")] = None,
    size: Annotated[
        Literal["base", "large"], typer.Option(case_sensitive=False, help="Which shipped parser segments.")
    ] = "base",
    model: Annotated[Path | None, typer.Option(help="A segmenter or a parser of your own.")] = None,
    device: options.Device = "auto",
) -> None:
    """Cut text into elementary discourse units."""
    from perenos.jobs.segment import segment as run_segment

    run = run_segment(source, out, model=model, inventory=inventory, size=size, device=device)
    print(f"Wrote {out}. Documents: {run.n_documents:,}. EDUs: {run.n_edus:,}.")


@rst_app.command("train-segmenter")
def train_segmenter(
    sources: Annotated[list[str], typer.Argument(help="DISRPT or tree files, folders, or treebanks' names.")],
    out: options.ModelOut,
    dev: Annotated[
        Path | None, typer.Option(help="Chooses the epoch. By default, every tenth document.")
    ] = None,
    vectors: Annotated[
        Path | None, typer.Option(help="A .vec file: train the IXA paper's network, with no encoder.")
    ] = None,
    epochs: options.Epochs = None,
    seed: options.Seed = 1,
    encoder: options.EncoderName = BASE,
    device: options.Device = "auto",
) -> None:
    """Train a segmenter on your own EDUs, or on treebanks. An interrupted run resumes."""
    from perenos.jobs.segment import train_segmenter as train

    card = train(
        sources,
        out,
        dev=dev,
        vectors=vectors,
        epochs=epochs,
        seed=seed,
        encoder=encoder,
        device=device,
        command=options.command_line(),
    )
    print(f"Wrote {out}. {card.summary}")


@bench_app.command("ixa")
def ixa(
    split: Annotated[Literal["dev", "test"], typer.Option(help="The settings were chosen on dev.")] = "test",
    corpus: Annotated[list[str] | None, typer.Option(help="Only this corpus; may be repeated.")] = None,
    vectors: Annotated[
        Path | None, typer.Option(help="A folder with de.vec, en.vec, es.vec, eu.vec, fr.vec and pt.vec.")
    ] = None,
    epochs: options.Epochs = None,
    seed: options.Seed = 1,
    encoder: options.EncoderName = BASE,
    device: options.Device = "auto",
) -> None:
    """Train the IXA paper's segmenter and ours on its seven corpora, and compare them with its figures."""
    from eval.segmentation import bench_ixa

    for table in bench_ixa(
        split, corpora=corpus or (), vectors=vectors, epochs=epochs, seed=seed, encoder=encoder, device=device
    ):
        print_table(table)
