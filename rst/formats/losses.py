"""Naming what a document has and a format lacks."""

from typing import Literal

from rst.tree import Document

Feature = Literal["graph", "confidence", "spacing"]


def losses(document: Document, *lacking: Feature) -> list[str]:
    """A line for each of these features that the document uses."""
    counts = {}
    if "graph" in lacking:
        counts |= {"secondary edges": len(document.secondary_edges), "signals": len(document.signals)}
    if "confidence" in lacking:
        counts["confidences"] = sum(node.confidence is not None for node in document.walk())
    if "spacing" in lacking:
        texts = [document.text_of(edu) for edu in document.edus()]
        counts["line breaks and unusual spacing"] = sum(gap != " " for gap in document.gaps()[1:-1]) + sum(
            text != " ".join(text.split()) for text in texts
        )
    return [f"{what} ({count:,})" for what, count in counts.items() if count]
