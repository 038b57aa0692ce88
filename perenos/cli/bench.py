"""`perenos bench links`, `roles` and `labeller`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from perenos.cli.app import bench_app
from perenos.cli.printing import print_table

_Split = Annotated[Literal["dev", "test"], typer.Option(help="Settings were chosen on dev.")]
_Model = Annotated[Path | None, typer.Option(help="A labeller other than the shipped one.")]


@bench_app.command("links")
def links(
    aligners: Annotated[list[str] | None, typer.Argument(help="By default, all four.")] = None,
    split: _Split = "test",
) -> None:
    """Score the aligners on XL-WA and on gold by other annotators."""
    from eval.link_benchmark import bench_links
    from perenos_core.encoder.model import Encoder

    print_table(bench_links(aligners or ["simalign", "argmax", "itermax", "learned"], split, Encoder()))


@bench_app.command("roles")
def roles(
    source: Annotated[Path, typer.Argument(help="English roles.")],
    gold: Annotated[Path, typer.Argument(help="Gold Russian roles of the translation.")],
    baseline: Annotated[bool, typer.Option(help="Include direct projection over SimAlign.")] = True,
    model: _Model = None,
) -> None:
    """Score each way of getting Russian roles, from direct projection to the labeller alone."""
    from eval.role_benchmark import bench_projection
    from projection.settings import Settings

    print_table(bench_projection(source, gold, baseline=baseline, settings=Settings(target_model=model)))


@bench_app.command("labeller")
def labeller(lang: Literal["en", "ru"], split: _Split = "test", model: _Model = None) -> None:
    """Score the English labeller on EWT, or the Russian one's agreement with UP 2.0."""
    from eval.role_benchmark import bench_labeller
    from perenos_core.encoder.model import Encoder

    print_table(bench_labeller(lang, split, Encoder(), model))
