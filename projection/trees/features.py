"""What the network is told of each target word and of each possible join."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np
import torch

from perenos_core.sentence import Span
from perenos_core.spelling import fold
from projection.trees.evidence import NO_EDU, Evidence
from projection.trees.structure import Join, Structure
from rst.text import opening_marks
from rst.tree import SAME_UNIT

N_SYMBOLS = 4096
"""Tags and relations are hashed into a table, so that a name never seen needs no special case."""
N_WORD_NUMBERS, N_JOIN_NUMBERS = 26, 24
_WINDOWS = (1, 2, 4, 10)


class Features(NamedTuple):
    """A row for each word or join."""

    own: torch.Tensor
    """Symbols that the target alone gives."""
    carried: torch.Tensor
    """Symbols that come from the source's tree."""
    numbers: torch.Tensor


def _symbols(rows: Sequence[Sequence[object]], group: str) -> torch.Tensor:
    """Values must be Python's own: NumPy's print differently from one version to the next."""
    columns = []
    for at, values in enumerate(zip(*rows, strict=True)):
        symbols = {value: crc32(f"{group}{at}={value}".encode()) % N_SYMBOLS for value in set(values)}
        columns.append([symbols[value] for value in values])
    return torch.from_numpy(np.column_stack(columns))


def _coarse(relation: str) -> str:
    return relation.lower().partition("-")[0]


def _bucket(number: int) -> int:
    size = min(5, number.bit_length())
    return size if number > 0 else -size


def _clause_edges(evidence: Evidence) -> tuple[list[str], list[str]]:
    """The relation of the widest phrase that starts at each word, and of that which ends just before it."""
    heads, n_words = evidence.heads.tolist(), len(evidence.words)
    firsts, lasts = list(range(n_words)), list(range(n_words))
    for word in np.flatnonzero(~evidence.is_mark).tolist():
        above = word
        while heads[above] != above:
            above = heads[above]
            firsts[above], lasts[above] = min(firsts[above], word), max(lasts[above], word)
    opening, closing = [""] * n_words, [""] * (n_words + 1)
    for word in sorted(np.flatnonzero(~evidence.is_mark).tolist(), key=lambda at: lasts[at] - firsts[at]):
        head = evidence.words[word]
        opening[firsts[word]] = closing[lasts[word] + 1] = f"{head.relation} {head.upos == 'VERB'}"
    return opening, closing


def _own_symbols(evidence: Evidence) -> torch.Tensor:
    opening, closing = _clause_edges(evidence)
    heads, rows = evidence.heads.tolist(), []
    for at, (word, opens) in enumerate(zip(evidence.words, opening_marks(evidence.target), strict=True)):
        shape = (
            fold(word.form) if evidence.is_mark[at] else f"{word.form[0].isupper()}{word.form[0].isascii()}"
        )
        form, distance = (word.feature("VerbForm"), word.feature("Variant")), _bucket(heads[at] - at)
        tags = word.upos, word.deprel, form, word.feature("Case")
        rows.append(
            [(shape, opens), *tags, distance, opening[at], closing[at], bool(evidence.opens_sentence[at])]
        )
    return _symbols(rows, "word")


def _carried_symbols(evidence: Evidence) -> torch.Tensor:
    """How the source EDU of each word stands to that of the word before."""
    arcs, rows = evidence.arcs, []
    names = {edu: (_coarse(arc.relation), arc.head > edu) for edu, arc in arcs.items()}
    edus = evidence.assignment.tolist()
    for before, edu in zip([NO_EDU, *edus], edus, strict=False):
        if edu in (before, NO_EDU):
            rows.append([edu == NO_EDU, names.get(edu), "", ""])
            continue
        step = max(-2, min(3, edu - before))
        below = before in arcs and arcs[before].head == edu, edu in arcs and arcs[edu].head == before
        rows.append([(step, below), names.get(edu), names.get(before), names.get(edu)])
    return _symbols(rows, "source")


def _unity(mass: np.ndarray) -> np.ndarray:
    """For each word, whether the links just before and just after its start go to the same EDUs."""
    sums, places = np.concatenate([mass[:1] * 0, mass.cumsum(axis=0)]), np.arange(len(mass))
    columns = []
    for width in _WINDOWS:
        left = sums[places] - sums[np.maximum(0, places - width)]
        right = sums[np.minimum(len(mass), places + width)] - sums[places]
        left, right = (side / (side.sum(axis=1, keepdims=True) + 0.1) for side in (left, right))
        same = (left * right).sum(axis=1)
        columns += [same, left.sum(axis=1) * right.sum(axis=1) - same]
    return np.stack(columns, axis=1)


def _word_numbers(evidence: Evidence) -> torch.Tensor:
    n_words, edus, (source, target, weight, blocks) = len(evidence.words), evidence.assignment, evidence.links
    unity, opens_block = np.zeros((n_words + 1, 2 * len(_WINDOWS))), np.zeros(n_words + 1)
    opens_block[[block.target.start for block in blocks]] = 1
    for words, _, mass in evidence.masses:
        unity[words] = _unity(mass)
    owners = evidence.source_edus
    first, end = owners.searchsorted(owners), owners.searchsorted(owners, "right")
    opens_sentence = np.isin(source, [start for start, _ in evidence.source.sentences])
    place, left = source - first[source], end[source] - source
    traits = [weight >= 0, owners[source] == edus[target], owners[source] == edus[target - 1], opens_sentence]
    traits += [place == 0, place == 1, place == 2, left == 1, left == 2, left == 3]
    linked = [np.minimum(1.5, np.bincount(target, weight * trait, n_words)) for trait in traits]
    changes = np.diff(edus, prepend=-2) != 0
    runs = changes.cumsum() - 1
    sizes = np.bincount(owners, minlength=edus.max() + 2)[edus]
    run_lengths, run_links = np.bincount(runs)[runs], np.bincount(runs, linked[1])[runs]
    whole = [
        np.log1p(count) / 2 for count in (sizes, run_lengths, run_links, np.bincount(edus + 1)[edus + 1])
    ]
    flags = [changes, edus[evidence.heads] == edus, opens_block[:-1], evidence.may_start]
    return torch.tensor(np.column_stack([unity[:-1], *linked, *whole, *flags]), dtype=torch.float32)


def word_features(evidence: Evidence) -> Features:
    return Features(_own_symbols(evidence), _carried_symbols(evidence), _word_numbers(evidence))


def main_words(evidence: Evidence, edus: Sequence[Span]) -> list[int]:
    """Each EDU's syntactic head: of its words that depend on none within it, a verb if there is one."""
    heads, marks, words = evidence.heads.tolist(), evidence.is_mark.tolist(), evidence.words

    def rank(word: int, edu: Span) -> tuple[bool, bool, bool]:
        return not marks[word], heads[word] == word or not edu.covers(heads[word]), words[word].upos == "VERB"

    return [max(edu.indices, key=lambda word: rank(word, edu)) for edu in edus]


def _shared(left: Mapping[int, float], right: Mapping[int, float]) -> float:
    common = sum(min(share, right.get(edu, 0.0)) for edu, share in left.items())
    return common / (min(sum(left.values()), sum(right.values())) + 0.1)


def join_features(
    evidence: Evidence, edus: Sequence[Span], structure: Structure, joins: Sequence[Join]
) -> Features:
    mains, opens = (
        main_words(evidence, edus),
        [*(bool(evidence.opens_sentence[start]) for start, _ in edus), True],
    )
    above = (np.searchsorted([edu.start for edu in edus], evidence.heads[mains], "right") - 1).tolist()
    anchors, owned, overlaps = [*structure.anchors, None], structure.owned, [*structure.overlaps, {}]
    unity = [_shared(overlaps[edu - 1], overlaps[edu]) for edu in range(len(overlaps))]
    # Where a source EDU was cut, the carried shape is a mere default, and says nothing.
    cut = [anchors[edu - 1] == anchors[edu] for edu in range(len(anchors))]
    fits = []
    for edu, shares, anchor, sources in zip(edus, overlaps, anchors, owned, strict=False):
        share = 0.0 if anchor is None else shares.get(anchor, 0.0)
        fits.append((share / (sum(shares.values()) + 0.1), share / len(edu.indices), not sources))
    own, carried, numbers = [], [], []
    for start, middle, end, label, kind, _ in joins:
        left, right = structure.head(start, middle), structure.head(middle, end)
        syntax = [
            (low <= above[edu] < high, above[edu] == edu, evidence.words[mains[edu]].relation)
            for edu, low, high in ((middle, start, middle), (start, middle, end))
        ]
        own.append(
            [
                (opens[start], opens[middle], opens[end]),
                _bucket(middle - start),
                _bucket(end - middle),
                *syntax,
            ]
        )
        nodes = tuple(span in structure.heads for span in ((start, end), (start, middle), (middle, end)))
        states = str([min(2, len(owned[edu])) for edu in (left, right)])
        cuts, relation = (cut[start], cut[middle], cut[end]), (_coarse(label.relation), label.nuclearity)
        unit = label.relation.lower() == SAME_UNIT, middle - start > 1, end - middle > 1
        carried.append([(kind, nodes[0]), nodes, (cuts, all(nodes)), states, relation, unit])
        row = [*nodes, all(nodes), *cuts, unity[start], unity[middle], unity[end]]
        row += [_shared(overlaps[start], overlaps[middle]), _shared(overlaps[left], overlaps[right])]
        numbers.append([*row, *fits[left], *fits[right], *fits[middle - 1], *fits[middle]])
    return Features(
        _symbols(own, "join"), _symbols(carried, "kind"), torch.tensor(np.array(numbers, np.float32))
    )
