"""`perenos bench trees` and `perenos bench book`."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal

import typer

from perenos.cli.app import bench_app
from perenos.cli.printing import print_table
from perenos_core.table import Table


@bench_app.command("trees")
def trees(
    split: Annotated[Literal["dev", "test"], typer.Option(help="The settings were chosen on dev.")] = "test",
) -> None:
    """Project GUM 9.1's gold trees onto RRG's text, and score them against RRG's."""
    from eval.tree_projection import bench_trees, gather_split
    from projection.trees.projector import TreeProjector

    projector = TreeProjector.load()
    for table in bench_trees(projector, list(gather_split(split, projector))):
        print_table(table)


@bench_app.command("book")
def book(words: Annotated[int, typer.Option(help="The Russian book's length.")] = 100_000) -> None:
    """Bind GUM's documents into one tree, project it, and give the speed and the peak of memory."""
    import resource

    from eval import tree_projection
    from eval.trees import score_trees
    from perenos.jobs.project_trees import project_trees
    from rst.formats import write_document

    source, gold = tree_projection.book(words)
    with TemporaryDirectory() as scratch:
        tree, text, out = (Path(scratch, name) for name in ("book.rs3", "book.txt", "out"))
        write_document(source, tree)
        text.write_text(gold.text, encoding="utf-8")
        run = project_trees(tree, text, out)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        full = score_trees([gold], out / "book.rs3").counts["full"].f1
    n_words = run.counts["target words"]
    row = [n_words, run.seconds, round(n_words / run.seconds), peak // 10**6, full]
    note = "Time includes loading the models and writing every output. Most chapters are training documents."
    print_table(Table("A book", ["Words", "Seconds", "Words a second", "Peak MB", "Full F1"], [row], note))
