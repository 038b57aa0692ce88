"""The labeller's training steps."""

import hashlib
import random
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from perenos_core.batching import by_length
from perenos_core.encoder.model import Encoded
from perenos_core.layers import mask_of
from perenos_core.sentence import ROOT, Span
from srl.labeller.model import Labeller, Site
from srl.labeller.network import Context, Network
from srl.labeller.tags import tags_of
from srl.metrics import RoleScorer
from srl.roles import Argument, Labelled, Predicate

PARTIAL_WEIGHT = 0.2
"""What a lexicon's example counts for in a word's sense frequencies, against 1 for running text."""
_BATCH_WORDS = 500


@dataclass(frozen=True)
class Example:
    """A training sentence. Its arguments have spans, which overlap neither each other nor their predicate."""

    labelled: Labelled
    encoded: Encoded
    complete: bool = True
    """Whether every predicate is marked, so that the other words are known not to be predicates."""


def score_labeller(labeller: Labeller, examples: Sequence[Example], *, given: bool) -> RoleScorer:
    """Score against gold, with or without being told which words are predicates."""
    scorer = RoleScorer(partial=False)
    words = [dict.fromkeys(each.word for each in example.labelled.predicates) for example in examples]
    found = labeller.label(
        [example.encoded for example in examples], words if given else None, detect=not given
    )
    for example, predicates in zip(examples, found, strict=True):
        scorer.add(example.labelled, Labelled(example.labelled.sentence, predicates))
    return scorer


class LabellerSteps:
    """Each epoch takes every complete sentence, and draws half as many partial ones, or 2,000 if more."""

    def __init__(self, labeller: Labeller, train: Sequence[Example], dev: Sequence[Example]) -> None:
        self._labeller, self._train, self._dev = labeller, train, dev
        config = labeller.network.config
        self._roles = {role: number for number, role in enumerate(config.roles)}
        self._syntax_labels = {label: number for number, label in enumerate(config.syntax_labels)}

    def identity(self) -> object:
        digest = hashlib.sha256()
        for example in [*self._train, *self._dev]:
            digest.update(
                repr((example.encoded.words, example.labelled.predicates, example.complete)).encode()
            )
        return [digest.hexdigest(), self._train[0].encoded.fingerprint()]

    def batches(self, rng: random.Random) -> list[list[Example]]:
        chosen = [example for example in self._train if example.complete]
        partial = [example for example in self._train if not example.complete]
        chosen += rng.sample(partial, min(len(partial), max(len(chosen) // 2, 2_000)))
        lengths = [len(example.encoded.words) + 2 * rng.random() for example in chosen]
        budget = min(_BATCH_WORDS, sum(lengths) / 10)  # A few corrections still make several steps.
        batches = [[chosen[index] for index in batch] for batch in by_length(lengths, budget)]
        rng.shuffle(batches)
        return batches

    def score(self, model: Network) -> float:
        scorer = score_labeller(Labeller(model, self._labeller.lexicon), self._dev, given=True)
        return scorer.joined_spans.f1

    def loss(self, model: Network, batch: list[Example]) -> Tensor:
        context = self._labeller.read([example.encoded for example in batch])
        total = self._detection_loss(model, context, batch) + 0.3 * self._syntax_loss(model, context, batch)
        marked = [
            (Site(row, predicate.word), predicate)
            for row, example in enumerate(batch)
            for predicate in example.labelled.predicates
        ]
        if marked:
            total = total + self._argument_loss(model, context, marked)
            total = total + self._sense_loss(context, batch, marked)
        return total / _BATCH_WORDS

    def _detection_loss(self, model: Network, context: Context, batch: list[Example]) -> Tensor:
        scores = model.is_predicate(context.words)[..., 0]
        wanted = torch.zeros_like(scores)
        for row, example in enumerate(batch):
            wanted[row, [predicate.word for predicate in example.labelled.predicates]] = 1
        complete = self._labeller.tensor([example.complete for example in batch])[:, None]
        weights = mask_of(context.lengths, scores.shape[1]) * torch.where(
            complete, 1.0, PARTIAL_WEIGHT * wanted
        )
        return functional.binary_cross_entropy_with_logits(scores, wanted, weights, reduction="sum")

    def _syntax_loss(self, model: Network, context: Context, batch: list[Example]) -> Tensor:
        """Learning trees and tags on the side teaches the network where phrases end."""
        labels, known = self._syntax_labels, []
        for row, example in enumerate(batch):
            sentence = example.labelled.sentence
            for index, word in enumerate(sentence.words if sentence.is_parsed else ()):
                head = index if word.head == ROOT else word.head
                known.append((row, index, head, labels[word.upos], labels[word.relation]))
        if not known:
            return context.arcs.new_zeros(())
        rows, words, heads, tags, relations = self._labeller.tensor(known).T
        scores = model.syntax_labels(context.words[rows, words, : model.config.width]).log_softmax(-1)
        named = scores.gather(1, torch.stack([tags, relations], 1)).sum() / 2
        loss: Tensor = -2 * context.arcs[rows, words, heads].sum() - named
        return loss

    def _sense_loss(
        self, context: Context, batch: list[Example], marked: list[tuple[Site, Predicate]]
    ) -> Tensor:
        options = []
        for (row, word), predicate in marked:
            counts = self._labeller.lexicon.candidates(batch[row].encoded.words[word])
            # Leave this very instance out of the counts, as a new sentence would be.
            own = counts.pop(predicate.roleset, 0) - (1 if batch[row].complete else PARTIAL_WEIGHT)
            options.append({predicate.roleset: max(0, own)} | counts)
        sentences, sites = [example.encoded for example in batch], [site for site, _ in marked]
        return -self._labeller.sense_scores(context, sentences, sites, options).log_softmax(1)[:, 0].sum() / 2

    def _argument_loss(
        self, model: Network, context: Context, marked: list[tuple[Site, Predicate]]
    ) -> Tensor:
        tensor, size = self._labeller.tensor, context.words.shape[1]
        rows, at = tensor([site for site, _ in marked]).T
        senses = self._labeller.senses([predicate.roleset for _, predicate in marked])
        emissions, head_scores = model.argument_scores(context, rows, at, senses)
        tags = tensor([tags_of(self._spans(predicate.arguments), size) for _, predicate in marked])
        loss = model.crf.loss(emissions, tags, context.lengths[rows]).sum()
        # A word-by-word loss gives a signal from the first step, before the CRF's sharper one takes over.
        words = mask_of(context.lengths[rows], size)
        loss = loss + 0.1 * functional.cross_entropy(emissions[words], tags[words], reduction="sum")
        heads = [
            (number, each.head, *each.extent)
            for number, (_, predicate) in enumerate(marked)
            for each in predicate.arguments
            if each.head is not None and len(each.extent.indices) > 1
        ]
        if heads:
            numbers, wanted, starts, ends = tensor(heads).T
            inside = mask_of(ends, size) & ~mask_of(starts, size)
            scores = head_scores[numbers].masked_fill(~inside, -1e4)
            loss = loss + 0.5 * functional.cross_entropy(scores, wanted, reduction="sum")
        return loss

    def _spans(self, arguments: Sequence[Argument]) -> list[tuple[int, Span]]:
        return [(self._roles[each.role], each.extent) for each in arguments if each.role in self._roles]
