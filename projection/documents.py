"""Role projection between whole documents, whose sentences have to be aligned first."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from filters.change import Change
from perenos_core.batching import CHUNK_WORDS, chunks
from perenos_core.encoder.model import Encoded
from perenos_core.errors import InputError
from perenos_core.sentence import MAX_WORDS, ROOT, Sentence, Span
from projection.align.beads import Bead
from projection.align.sentences import LAYER, align_encoded
from projection.align.stored import Stored, stored
from projection.pair import Pair
from projection.roles.pipeline import Projector
from srl.roles import Labelled


def joined(parts: Sequence[Labelled]) -> Labelled:
    """Several sentences as one, whose later roots hang from the first."""
    if len(parts) == 1:
        return parts[0]
    whole, root = Labelled(Sentence([])), ROOT
    for part in parts:
        shift = len(whole.sentence.words)
        for index, word in enumerate(part.sentence.words):
            if word.head == ROOT and root == ROOT:
                root = shift + index
            elif word.head is not None:
                head, deprel = (root, "parataxis") if word.head == ROOT else (word.head + shift, word.deprel)
                word = replace(word, head=head, deprel=deprel)
            whole.sentence.words.append(replace(word, deps="_"))
        for predicate in part.predicates:
            arguments = tuple(
                replace(
                    each,
                    head=None if each.head is None else each.head + shift,
                    span=each.span and Span(each.span.start + shift, each.span.end + shift),
                )
                for each in predicate.arguments
            )
            whole.predicates.append(replace(predicate, word=predicate.word + shift, arguments=arguments))
    return whole


def _label(projector: Projector, sources: list[Labelled], encoded: Stored) -> None:
    usable = [index for index, each in enumerate(sources) if len(each.sentence.words) <= MAX_WORDS]
    for chunk in chunks(usable, lambda index: len(sources[index].sentence.words), CHUNK_WORDS):
        found = projector.source_labeller.label([encoded[index] for index in chunk])
        for index, predicates in zip(chunk, found, strict=True):
            sources[index].predicates = predicates


def _bead_pairs(
    projector: Projector,
    bead: Bead,
    source: Labelled,
    targets: Sequence[Sentence],
    left: Stored,
    right: Stored,
) -> list[Pair]:
    """A pair for each target sentence. A source predicate goes to the sentence that it is linked to most."""
    encoded = [right[index] for index in bead.target.indices]
    pairs = [Pair(source, target, encoded=vectors) for target, vectors in zip(targets, encoded, strict=True)]
    if any(pair.fault is None for pair in pairs):
        whole = Encoded.join([left[index] for index in bead.source.indices])
        (grid,) = projector.aligner.grids([whole], [Encoded.join(encoded)])
        parts = np.split(grid, np.cumsum([len(target.words) for target in targets])[:-1], axis=1)
        homes = np.argmax([part.max(axis=1) for part in parts], axis=0)
        for number, (pair, part) in enumerate(zip(pairs, parts, strict=True)):
            own = [each for each in source.predicates if homes[each.word] == number]
            pair.source, pair.grid = Labelled(source.sentence, own), part
    return pairs


def document_pairs(
    projector: Projector, sources: list[Labelled], targets: list[Sentence], *, labelled: bool, name: Path
) -> Iterator[Pair]:
    """One pair for each target sentence, in order. An untranslated sentence is noted on the next."""
    sources = [each for each in sources if each.sentence.words]
    targets = [each for each in targets if each.words]
    shared = [LAYER, *projector.aligner.layers]
    source_layers = [*shared, *(() if labelled else projector.source_labeller.layers)]
    target_layers = [*shared, *(projector.target_labeller.layers if projector.target_labeller else ())]
    with (
        stored(projector.encoder, [each.sentence.forms for each in sources], source_layers) as left,
        stored(projector.encoder, [each.forms for each in targets], target_layers) as right,
    ):
        alignment = align_encoded(left, right)
        if alignment.refusal:
            raise InputError(f"not a translation of its source: {alignment.refusal}; check the pairing", name)
        if not labelled:
            _label(projector, sources, left)
        ready: list[Pair] = []
        omitted: list[Change] = []
        for bead in alignment.beads:
            source = joined(sources[slice(*bead.source)])
            if not bead.target.indices:
                reason, text = "The translation leaves this sentence out.", " ".join(source.sentence.forms)
                omitted.append(Change("untranslated", "removed", reason, text=text, side="source"))
                continue
            yield from ready
            ready = _bead_pairs(projector, bead, source, targets[slice(*bead.target)], left, right)
            ready[0].notes, omitted = omitted, []
        ready[-1].notes += omitted
        yield from ready
