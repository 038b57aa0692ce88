"""What holds EDUs together before any network looks: shared words, like vectors, sentences and paragraphs."""

import torch
from torch import Tensor
from torch.nn.functional import cosine_similarity

from rst.parser.inputs import N_STEMS, PARAGRAPH, SENTENCE, Reading
from rst.parser.ragged import owners_of, running_sums, sums_by

_REACHES = (1, 2, 4, 8, 16)
OPENS_SENTENCE, OPENS_PARAGRAPH = 0, 1
N_HINTS = 8 + 2 * (len(_REACHES) + 1)


def _likeness(edus: Tensor) -> list[Tensor]:
    """How alike the two sides of each EDU's start are, and how like the opening each EDU is."""
    sums, at = running_sums(edus).float(), torch.arange(len(edus))
    before = [sums[at] - sums[(at - reach).clamp(min=0)] for reach in _REACHES]
    after = [sums[(at + reach).clamp(max=len(edus))] - sums[at] for reach in _REACHES]
    pairs = [*zip(before, after, strict=True), (edus, sums[min(3, len(edus))][None])]
    return [3 * cosine_similarity(left, right) for left, right in pairs]


def hints(reading: Reading, cuts: list[int]) -> Tensor:
    """(n_edus, N_HINTS), for EDUs that start at the words `cuts`."""
    starts = torch.tensor(cuts)
    lengths = starts.diff(append=torch.tensor([len(reading)]))
    owners, n_edus = owners_of(lengths), len(cuts)
    opens = reading.marks[starts][:, [SENTENCE, PARAGRAPH]]
    closes = torch.cat([opens[1:], torch.ones(1, 2)])
    place = torch.arange(n_edus, dtype=torch.float32)
    shape = [lengths.log() - 2, place / n_edus, place.log1p() / 3, (n_edus - place).log() / 3]
    stems = torch.zeros(n_edus, N_STEMS).index_put_((owners, reading.stems), torch.tensor(1.0))[:, 1:]
    rarity = (n_edus / stems.sum(0).clamp(min=1)).log()
    meanings = _meanings(reading, owners, n_edus)
    return torch.cat(
        [opens, closes, torch.stack([*shape, *_likeness(stems * rarity), *_likeness(meanings)], 1)], 1
    )


def _meanings(reading: Reading, owners: Tensor, n_edus: int) -> Tensor:
    """Each EDU's content words, in the highest frozen layer and less the document's mean."""
    if not reading.passages[0].states:
        return torch.zeros(n_edus, 1)
    layer = max(reading.passages[0].states)
    content = reading.stems.nonzero()[:, 0]
    words = torch.cat([passage.states[layer] for passage in reading.passages])[content].float()
    if len(words) < 2:
        return torch.zeros(n_edus, 1)
    return sums_by((words - words.mean(0)) / (words.std(0) + 1e-3), owners[content], n_edus)
