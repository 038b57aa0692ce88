"""What no round of bootstrapping changes, done once and kept in shards: English roles, trees, links."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from perenos_core.encoder.cache import cached_states
from perenos_core.encoder.model import Encoded
from projection import records
from projection.align.aligners import grid_of, links_of
from projection.align.links import Link
from projection.pair import Pair
from projection.roles.pipeline import Projector
from projection.shards import Json, Work

_FAINTEST = 0.02
"""A grid is kept as its links above this confidence."""


@dataclass
class PrepareWork(Work):
    tokenized: bool
    labelled: bool

    @cached_property
    def projector(self) -> Projector:
        return Projector(self.settings)

    def __call__(self, items: list[Json]) -> Json:
        projector, langs = self.projector, ("en", self.settings.lang)
        pairs = list(records.pairs_of(items, langs, tokenized=self.tokenized, labelled=self.labelled))
        self._attach_states(pairs, [*projector.aligner.layers, *projector.source_labeller.layers])
        rows = []
        for chunk in projector.prepare(pairs):
            for pair in chunk:
                links = [] if pair.grid is None else links_of(pair.grid, _FAINTEST)
                rows.append([records.encode_text(pair.source), records.encode_text(pair.target), links])
        return rows

    def pairs(self, rows: Json) -> list[Pair]:
        """A shard's result, ready for `Projector.finish`."""
        pairs = []
        for source, target, links in rows:
            pair = Pair(records.decode_labelled(source), records.decode_labelled(target).sentence)
            if pair.fault is None:
                sizes = len(pair.source.sentence.words), len(pair.target.words)
                pair.grid = grid_of([Link(*link) for link in links], *sizes)
                pair.links = links_of(pair.grid, self.projector.aligner.threshold)
            pairs.append(pair)
        self._attach_states(pairs, self.projector.source_labeller.layers)
        return pairs

    def _attach_states(self, pairs: list[Pair], layers: Iterable[int]) -> None:
        words = [[] if pair.fault else pair.target.forms for pair in pairs]
        found = cached_states(self.projector.encoder, words, sorted(set(layers)))
        for pair, states in zip(pairs, found, strict=True):
            pair.encoded = Encoded(pair.target.forms, states)
