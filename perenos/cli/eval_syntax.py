"""`perenos eval syntax`."""

from perenos.cli import options
from perenos.cli.app import eval_app
from perenos.cli.printing import show_scores


@eval_app.command("syntax")
def syntax(out: options.TablesOut = None) -> None:
    """Score the tokeniser, the sentence splitter and the Russian parser on UD's development sets."""
    from eval.syntax import syntax_tables

    show_scores(syntax_tables(), None, out, [])
