"""A few EDUs of a long document, with the subtrees that lie within them: a picture that fits a paper."""

import re
from collections.abc import Sequence
from dataclasses import replace

from perenos.views.canvas import Canvas
from perenos.views.tree_picture import Side, draw_trees
from perenos_core.errors import InputError


def _cut(side: Side, first: int, last: int) -> Side:
    edus = side.document.edus()
    start, end, roots = edus[first].start, edus[last].end, []
    for node in side.document.walk():
        if start <= node.start and node.end <= end:
            roots.append(node)
            start = node.end
    return replace(side, document=replace(side.document, roots=roots))


def draw_excerpt(upper: Side | None, target: Side, links: Sequence[tuple[int, int]], edus: str) -> Canvas:
    """Draw the target's `edus`, such as `5-12` (from 1, inclusive), under those that they are linked to."""
    total = len(target.document.edus())
    match = re.fullmatch(r"([0-9]{1,9})\s*[-–]\s*([0-9]{1,9})", edus.strip())
    if match is None or not 1 <= int(match[1]) <= int(match[2]) <= total:
        raise InputError(f"--edus {edus[:40]!r}; give FIRST-LAST within 1-{total}", target.document.name)
    first, last = int(match[1]) - 1, int(match[2]) - 1
    target = _cut(target, first, last)
    if upper is None:
        return draw_trees(target)
    links = [(above, below - first) for above, below in links if first <= below <= last]
    if not links:
        raise InputError(f"--edus {edus!r} have no links; give --links, or no --source", target.document.name)
    low, high = min(links)[0], max(links)[0]
    return draw_trees(_cut(upper, low, high), target, [(above - low, below) for above, below in links])
