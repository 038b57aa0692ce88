"""Vectors that one task leaves for the next, so that a document's sentences are encoded once."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

import torch

_MAX_BYTES = 150_000_000
"""About 4,000 words a side. The rest of a longer document is encoded again."""


class Memo:
    """Some layers' vectors for each run of pieces. Tasks that cut words otherwise still share them."""

    def __init__(self, owner: object, layers: Iterable[int]) -> None:
        self.owner, self._layers, self._room = owner, sorted(set(layers)), _MAX_BYTES
        self._kept: dict[tuple[int, ...], torch.Tensor] = {}

    def keep(self, pieces: Sequence[int], layers: list[int], vectors: torch.Tensor) -> None:
        """`vectors` is (n_layers, n_pieces, width)."""
        if self._room > 0 and set(self._layers) <= set(layers):
            kept = self._kept[tuple(pieces)] = vectors[[layers.index(layer) for layer in self._layers]]
            self._room -= kept.nbytes

    def find(self, pieces: Sequence[int], layers: list[int]) -> torch.Tensor | None:
        return self._kept.get(tuple(pieces)) if layers == self._layers else None


_current: ContextVar[Memo | None] = ContextVar("memo", default=None)


def memo_of(encoder: object) -> Memo | None:
    memo = _current.get()
    return memo if memo and memo.owner is encoder else None


@contextmanager
def remembering(encoder: object, layers: Iterable[int]) -> Iterator[None]:
    """Within the block, this thread gets `layers` for nothing where it has already run through them."""
    token = _current.set(Memo(encoder, layers))
    try:
        yield
    finally:
        _current.reset(token)
