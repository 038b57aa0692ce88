"""What no round of bootstrapping changes, done once and kept on disk: English roles, trees, links."""

from collections.abc import Iterable, Iterator
from itertools import count, islice
from pathlib import Path

from perenos_core.encoder.cache import cached_states
from perenos_core.encoder.model import Encoded
from perenos_core.files import write_whole
from projection.align.aligners import grid_of, links_of
from projection.align.pharaoh import format_links, read_links
from projection.pair import Pair
from projection.roles.pipeline import Projector
from srl.formats import read_roles, write_roles
from srl.roles import Labelled

SHARD_PAIRS = 1_000
_FAINTEST = 0.02


def _attach_states(projector: Projector, pairs: list[Pair], layers: list[int]) -> None:
    words = [[] if pair.fault else pair.target.forms for pair in pairs]
    for pair, states in zip(pairs, cached_states(projector.encoder, words, layers), strict=True):
        pair.encoded = Encoded(pair.target.forms, states)


def _write(projector: Projector, pairs: list[Pair], stem: Path) -> None:
    _attach_states(projector, pairs, sorted({*projector.aligner.layers, *projector.source_labeller.layers}))
    pairs = [pair for chunk in projector.prepare(pairs) for pair in chunk]
    write_roles(stem.with_suffix(".source.conllup"), (pair.source for pair in pairs))
    write_roles(stem.with_suffix(".target.conllup"), (Labelled(pair.target) for pair in pairs))
    with write_whole(stem.with_suffix(".links.txt")) as file:  # Written last, it marks the shard as whole.
        for pair in pairs:
            links = [] if pair.grid is None else links_of(pair.grid, _FAINTEST)
            file.write(format_links(links, confidence=True) + "\n")


def _read(projector: Projector, stem: Path) -> list[Pair]:
    sides = (read_roles(stem.with_suffix(f".{side}.conllup")) for side in ("source", "target"))
    pairs = []
    for source, target, links in zip(*sides, read_links(stem.with_suffix(".links.txt")), strict=True):
        pair = Pair(source, target.sentence)
        if pair.fault is None:
            pair.grid = grid_of(links, len(source.sentence.words), len(pair.target.words))
            pair.links = links_of(pair.grid, projector.aligner.threshold)
        pairs.append(pair)
    _attach_states(projector, pairs, list(projector.source_labeller.layers))
    return pairs


def prepared_shards(projector: Projector, pairs: Iterable[Pair], folder: Path) -> Iterator[list[Pair]]:
    """The pairs a shard at a time, ready for `Projector.finish`. Shards in `folder` are not redone."""
    remaining = iter(pairs)
    for number in count(1):
        if not (shard := list(islice(remaining, SHARD_PAIRS))):
            return
        stem = folder / f"{number:06}"
        if not stem.with_suffix(".links.txt").exists():
            _write(projector, shard, stem)
        yield _read(projector, stem)
