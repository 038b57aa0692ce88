"""Sentence pairs with gold links, from the public corpora or a user's file."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from perenos_core.corpora import fetch
from perenos_core.errors import InputError
from perenos_core.files import read_lines
from projection.align.links import Link
from projection.align.pharaoh import check_links, read_links


class GoldPair(NamedTuple):
    source: Sequence[str]
    target: Sequence[str]
    links: Sequence[Link]


def read_gold(path: Path) -> list[GoldPair]:
    """XL-WA's format: tokenised source, tokenised target and 0-based links, with tabs between."""
    rows = [line.split("\t") for line in read_lines(path)]
    for number, cells in enumerate(rows, 1):
        if len(cells) != 3 and "".join(cells).strip():
            raise InputError(
                f"{len(cells)} columns; give source, target and links with tabs between", path, number
            )
    sides = [(cells[0].split(), cells[1].split()) if len(cells) == 3 else ([], []) for cells in rows]
    check_links(path, [(len(source), len(target)) for source, target in sides])
    pairs = (GoldPair(*words, links) for words, links in zip(sides, read_links(path), strict=False))
    return [pair for pair in pairs if pair.source and pair.target]


def xl_wa(lang: str, split: str) -> list[GoldPair]:
    return read_gold(fetch("xl-wa") / "data" / lang / f"{split}.tsv")


def awesome_align(name: str) -> list[GoldPair]:
    """`enfr`, `roen`, `jaen` or `zhen`, each side in its file's own order."""
    folder = fetch("awesome-align") / "examples"
    sides = (line.split("|||") for line in read_lines(folder / f"{name}.src-tgt"))
    links = read_links(folder / f"{name}.gold", one_based=True)
    return [
        GoldPair(source.split(), target.split(), own)
        for (source, target), own in zip(sides, links, strict=False)
    ]
