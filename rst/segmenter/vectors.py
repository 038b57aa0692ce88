"""Static word vectors, from a file in the text format of fastText and word2vec."""

from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from perenos_core.errors import InputError
from perenos_core.files import read_lines
from perenos_core.progress import log
from perenos_core.spelling import fold, normalise

KEPT_WORDS = 100_000
"""A file's first words are its commonest. Past these, only words of the corpus are kept."""


class Vectors(nn.Module):
    table: Tensor

    def __init__(self, words: Sequence[str], table: Tensor) -> None:
        """`table` is (n_words, width), and `words` are normalised."""
        super().__init__()
        self.rows = {word: row for row, word in enumerate(words)}
        self.register_buffer("table", table.half())

    def row(self, word: str) -> int:
        """A word's row, or that of its lower case, or -1."""
        return self.rows.get(normalise(word), self.rows.get(fold(word), -1))

    def forward(self, words: Sequence[str]) -> Tensor:
        """(n_words, width), with zeros for an unknown word."""
        rows = torch.tensor([self.row(word) for word in words])
        return self.table[rows] * (rows >= 0)[:, None]


def _numbers(text: str, width: int | None, path: Path, line: int) -> np.ndarray:
    try:
        numbers = np.array(text.split(), dtype=np.float32)
    except ValueError:
        numbers = np.empty(0, np.float32)
    if not len(numbers) or len(numbers) != (width or len(numbers)) or not abs(numbers).max() < 60_000:
        due = f"{width} numbers" if width else "numbers"
        raise InputError(f"{text[:40]!r} is not {due} of a vector; give a .vec text file", path, line)
    return numbers.astype(np.float16)


def read_vectors(path: Path, needed: Collection[str]) -> Vectors:
    """Stream a file with a word and its numbers on each line, after a line of sizes or none."""
    wanted = {spelling(word) for word in needed for spelling in (normalise, fold)}
    found: dict[str, np.ndarray] = {}
    width = None
    for number, line in enumerate(read_lines(path), 1):
        # A word may hold a no-break space, at which `split` would cut.
        word, _, rest = line.replace("\t", " ").strip(" ").partition(" ")
        if number == 1 and word.isdecimal() and rest.isdecimal() and len(rest) < 10:
            width = int(rest)
        elif word and (word := normalise(word)) not in found and (len(found) < KEPT_WORDS or word in wanted):
            found[word] = _numbers(rest, width, path, number)
            width = len(found[word])
    if wanted.isdisjoint(found):
        raise InputError("no word of the corpus has a vector here; give vectors of its language", path)
    vectors = Vectors(list(found), torch.from_numpy(np.stack(list(found.values()))))
    known = sum(vectors.row(word) >= 0 for word in needed)
    log.info("%s has vectors for %d of %d different words.", path.name, known, len(needed))
    return vectors
