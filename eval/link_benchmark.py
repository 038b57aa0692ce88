"""The aligners side by side on public gold links."""

from collections.abc import Sequence

from eval.links import LinkScorer
from perenos_core.encoder.model import Encoder
from perenos_core.table import Cell, Table
from projection.align.aligners import Aligner, links_of, load_aligner
from projection.align.gold import GoldPair, awesome_align, xl_wa

_CHUNK = 100


def _gold(split: str) -> dict[str, list[GoldPair]]:
    """The sets of other annotators have no splits of their own: even lines are our dev, and odd our test."""
    half = slice(split == "test", None, 2)
    sets = {f"XL-WA en-{lang}": xl_wa(lang, split) for lang in ("ru", "et")}
    return sets | {
        f"{name[:2]}-{name[2:]}": awesome_align(name)[half] for name in ("roen", "enfr", "zhen", "jaen")
    }


def _score(aligner: Aligner, encoder: Encoder, pairs: Sequence[GoldPair]) -> LinkScorer:
    scorer = LinkScorer()
    for start in range(0, len(pairs), _CHUNK):
        chunk = pairs[start : start + _CHUNK]
        encoded = encoder([words for pair in chunk for words in pair[:2]], aligner.layers)
        for pair, grid in zip(chunk, aligner.grids(encoded[::2], encoded[1::2]), strict=True):
            scorer.add(pair.links, links_of(grid, aligner.threshold))
    return scorer


def bench_links(names: Sequence[str], split: str, encoder: Encoder) -> Table:
    sets = _gold(split)
    rows: list[list[Cell]] = [["Pairs", *map(len, sets.values())]]
    for name in names:
        aligner = load_aligner(name, encoder)
        rows.append([name, *(100 - _score(aligner, encoder, pairs).aer for pairs in sets.values())])
    note = "100 - AER, which is F1 where all gold links are sure. The shipped aligner trained on en-ru dev."
    return Table(f"Links, {split}", ["Aligner", *sets], rows, note)
