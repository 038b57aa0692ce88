"""A document as the network reads it: word vectors in passages, and what its layout shows."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Self

import torch
from torch import Tensor

from perenos_core.batching import CHUNK_WORDS, chunks
from perenos_core.encoder.cache import cached_states
from perenos_core.encoder.model import Encoded, Encoder
from perenos_core.spelling import fold
from perenos_core.tokens import paragraph_starts
from rst.text import Text, may_start, opening_marks

SENTENCE, PARAGRAPH, OPENING, MAY_START, CAPITAL, N_MARKS = range(6)
N_STEMS = 509
_STEM_LETTERS = 5


def document_states(
    encoder: Encoder, texts: Text | Sequence[Text], layers: Sequence[int], *, cached: bool = False
) -> list[Encoded]:
    """The passages of one or more texts, in order, with vectors in half precision."""
    texts = [texts] if isinstance(texts, Text) else texts
    passages = [passage for text in texts for passage in encoder.passages(text.sentence_words())]
    if not layers:
        return encoder(passages, layers)
    if cached:
        states = cached_states(encoder, passages, layers)
    else:
        states = [
            {layer: vectors.half() for layer, vectors in passage.items()}
            for chunk in chunks(passages, len, CHUNK_WORDS)
            for passage in encoder.encode(chunk, layers)
        ]
    return [Encoded(*parts) for parts in zip(passages, states, strict=True)]


def paragraph_words(text: Text) -> list[int]:
    """The words that open a paragraph. A line in lower case runs on, unless it follows a blank one."""
    starts = (at for at in map(text.word_at, paragraph_starts(text.text)) if 0 < at < len(text.words))
    return [at for at in starts if not text.words[at][0].islower() or _after_blank_line(text, at)]


def _after_blank_line(text: Text, word: int) -> bool:
    return text.text.count("\n", text.starts[word - 1], text.starts[word]) > 1


def _stem(word: str) -> int:
    word = fold(word)
    content = len(word) > 3 or (len(word) == 1 and word >= "\u3400" and word.isalpha())
    return 1 + zlib.crc32(word[:_STEM_LETTERS].encode(errors="replace")) % (N_STEMS - 1) if content else 0


@dataclass(frozen=True)
class Reading:
    passages: list[Encoded]
    marks: Tensor
    """(n_words, N_MARKS), each 0 or 1."""
    stems: Tensor
    """(n_words,): a hash of each content word's first letters, and 0 for other words."""
    breaks: list[int]
    """The words at which an EDU must start, as they open a paragraph."""

    @classmethod
    def of(cls, text: Text, passages: list[Encoded]) -> Self:
        marks, breaks = torch.zeros(len(text.words), N_MARKS), paragraph_words(text)
        if len(text.cuts) > 1 and all(
            "\n" in text.text[text.starts[at - 1] : text.starts[at]] for at in text.cuts[1:]
        ):
            # With an EDU a line, only a blank line parts paragraphs.
            breaks = [at for at in text.cuts[1:] if _after_blank_line(text, at)]
        sentences = {sentence.start for sentence in text.sentences}
        marks[[*sentences, *breaks], SENTENCE] = 1
        # A text with a sentence a line says nothing of its paragraphs.
        if len(sentences & {0, *breaks}) < 0.9 * len(sentences):
            marks[breaks, PARAGRAPH] = 1
        marks[:, OPENING] = torch.tensor(opening_marks(text))
        marks[:, MAY_START] = torch.tensor(may_start(text))
        marks[:, CAPITAL] = torch.tensor([word[0].isupper() for word in text.words])
        return cls(passages, marks, torch.tensor([_stem(word) for word in text.words]), breaks)

    def __len__(self) -> int:
        return len(self.marks)

    def cut(self, start: int, end: int) -> "Reading":
        offsets = accumulate((len(passage.words) for passage in self.passages), initial=0)
        passages = [
            passage.cut(max(0, start - offset), end - offset)
            for passage, offset in zip(self.passages, offsets, strict=False)
            if offset < end and offset + len(passage.words) > start
        ]
        breaks = [at - start for at in self.breaks if start < at < end]
        return Reading(passages, self.marks[start:end], self.stems[start:end], breaks)


def read_all(
    encoder: Encoder, texts: Sequence[Text], layers: Sequence[int], *, cached: bool = False
) -> list[Reading]:
    """Encode texts together; or with `cached` one at a time, so that treebanks share equal documents."""
    groups = [[text] for text in texts] if cached else [list(texts)]
    passages = (each for group in groups for each in document_states(encoder, group, layers, cached=cached))
    readings = []
    for text in texts:
        own, left = [], len(text.words)
        while left:
            own.append(next(passages))
            left -= len(own[-1].words)
        readings.append(Reading.of(text, own))
    return readings
