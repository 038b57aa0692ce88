"""The command groups. Each module beside this one adds its commands to one of them."""

import typer

app = typer.Typer(
    help="Carry semantic roles and discourse trees from English to Russian.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


def _group(name: str, summary: str) -> typer.Typer:
    group = typer.Typer(help=summary, no_args_is_help=True)
    app.add_typer(group, name=name)
    return group


data_app = _group("data", "List, fetch and count the public corpora.")
eval_app = _group("eval", "Score annotations against gold.")
bench_app = _group("bench", "Reproduce the figures in the manual.")
srl_app = _group("srl", "Label semantic roles, and train labellers.")
rst_app = _group("rst", "Parse and segment discourse, and train parsers.")
corrections_app = _group(
    "corrections", "Send the least confident annotations to an editor, and read them back."
)
