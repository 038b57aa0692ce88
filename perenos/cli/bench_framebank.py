"""`perenos bench framebank` and `framebank-text`."""

from pathlib import Path
from typing import Annotated, Literal, cast

import typer

from perenos.cli import framebank_options as shared
from perenos.cli import options
from perenos.cli.app import bench_app
from perenos.cli.printing import print_table


@bench_app.command("framebank")
def framebank(
    files: Annotated[list[Path] | None, typer.Argument(help="FrameBank. By default, the extract.")] = None,
    out: Annotated[Path, typer.Option(help="The folder for the plots.")] = Path("out/framebank"),
    corpus: Annotated[
        Literal["framebank", "compreno"], typer.Option(case_sensitive=False, help="Whose roles to classify.")
    ] = "framebank",
    split: shared.Split = None,
    embedding: Annotated[
        list[str] | None,
        typer.Option(help="May be repeated. By default mbert-word, mbert, xlm-r and shared."),
    ] = None,
    pretrain: Annotated[
        list[str] | None, typer.Option(help="May be repeated. By default none, full and reduced.")
    ] = None,
    ideas: Annotated[bool, typer.Option("--ideas", help="Also try each of our ideas apart.")] = False,
    curves: Annotated[bool, typer.Option(help="Train on less data too, for the learning curves.")] = True,
    seeds: Annotated[int, typer.Option(min=1, help="How many runs of each setting.")] = 5,
    paper_filter: shared.PaperFilter = False,
    framenet: shared.FrameNet = None,
    framenet_sentences: shared.FrameNetSentences = None,
    device: options.Device = "auto",
) -> None:
    """Score the role classifiers on gold arguments, embedding by pretraining."""
    from eval.framebank import EMBEDDINGS, PRETRAININGS, TABLE_SENTENCES, bench_framebank
    from perenos_core.model_files import check_writable
    from srl.framebank.training import Pretrain

    check_writable(out)
    report = bench_framebank(
        files or (),
        corpus=corpus,
        split_by=split or "sentence",
        embeddings=embedding or EMBEDDINGS,
        pretrainings=[cast(Pretrain, name.lower()) for name in pretrain or PRETRAININGS],
        ideas=ideas,
        curves=curves,
        seeds=seeds,
        paper_filter=paper_filter,
        framenet=framenet,
        framenet_sentences=TABLE_SENTENCES if framenet_sentences is None else framenet_sentences,
        device=device,
    )
    for table in report.tables:
        print_table(table)
    print("Wrote", " and ".join(map(str, report.save_plots(out))))


@bench_app.command("framebank-text")
def framebank_text(
    files: Annotated[list[Path] | None, typer.Argument(help="Role files with FrameBank's roles.")] = None,
    framenet: shared.FrameNet = None,
    device: options.Device = "auto",
) -> None:
    """Score FrameBank's roles from raw text, on verbs that training has not seen."""
    from eval.framebank_text import bench_framebank_text

    for table in bench_framebank_text(files or (), framenet=framenet, device=device):
        print_table(table)
