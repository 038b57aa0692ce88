"""`perenos eval rst` and `perenos eval segments`."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from perenos.cli.app import eval_app
from perenos.cli.printing import print_json, print_table

if TYPE_CHECKING:
    from eval.trees import Scores

Gold = Annotated[str, typer.Argument(help="A file, a folder, or a treebank's split such as rus.rrg:test.")]
Predicted = Annotated[str, typer.Argument(help="A file or a folder. Documents pair by name.")]
Against = Annotated[str | None, typer.Option(help="A second prediction to compare with.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print scores and counts as JSON.")]


class SpanKey(StrEnum):
    span = "span"
    papers = "papers"


def _print(scores: "Scores", other: "Scores | None", as_json: bool) -> None:
    from eval.trees import score_tables

    if as_json:
        print_json(scores.as_dict() | ({"against": other.as_dict()} if other else {}))
    else:
        for table in score_tables(scores, other):
            print_table(table)


@eval_app.command("rst")
def eval_rst(
    gold: Gold,
    predicted: Predicted,
    against: Against = None,
    key: Annotated[
        SpanKey,
        typer.Option(
            case_sensitive=False,
            help="What identifies a node: its start and end, or the ends of its first and last EDUs.",
        ),
    ] = SpanKey.span,
    inventory: Annotated[
        str | None,
        typer.Option(help="The treebank whose classes to score, or `fine`. Default: told by the gold."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Score discourse trees: Seg, S, N, R and Full."""
    from eval.trees import score_trees

    scores = score_trees(gold, predicted, key=key.value, inventory=inventory)
    other = None if against is None else score_trees(gold, against, key=key.value, inventory=scores.inventory)
    _print(scores, other, as_json)


@eval_app.command("segments")
def eval_segments(gold: Gold, predicted: Predicted, against: Against = None, as_json: AsJson = False) -> None:
    """Score EDU segmentation by DISRPT's measure."""
    from eval.trees import score_segments

    _print(
        score_segments(gold, predicted), None if against is None else score_segments(gold, against), as_json
    )
