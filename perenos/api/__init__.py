"""The public names. Each is imported when it is first used."""

import ast
from pathlib import Path

from perenos_core import display
from perenos_core.processes import shorten_spinning


def _draw(result: object, form: display.Form) -> str | None:
    from perenos.views.notebook import draw

    return draw(result, form)


display.draw = _draw
shorten_spinning()


def origins() -> dict[str, tuple[str, str]]:
    """Each public name's module, and its name there.

    The groups are read and not run: one name should not cost the seconds that all their libraries take.
    """
    return {
        alias.asname or alias.name: (node.module, alias.name)
        for group in Path(__file__).parent.glob("[a-z]*.py")
        for node in ast.parse(group.read_bytes()).body
        if isinstance(node, ast.ImportFrom) and node.module
        for alias in node.names
    }
