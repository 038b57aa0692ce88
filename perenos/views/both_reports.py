"""One file that holds a run's page of roles and its page of trees, each under a tab."""

from collections.abc import Mapping
from pathlib import Path

from markupsafe import escape

from perenos.views.page import Summary, write_page


def write_both(path: Path, pages: Mapping[str, Path]) -> None:
    texts = {title: escape(page.read_text(encoding="utf-8")) for title, page in pages.items()}
    write_page(path, "both.html.j2", [], Summary(), pages=texts)
