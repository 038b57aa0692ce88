"""`perenos eval syntax`."""

from perenos.cli.app import eval_app
from perenos.cli.printing import print_table


@eval_app.command("syntax")
def syntax() -> None:
    """Score the tokeniser, the sentence splitter and the Russian parser on UD's development sets."""
    from eval.syntax import syntax_tables

    for table in syntax_tables():
        print_table(table)
