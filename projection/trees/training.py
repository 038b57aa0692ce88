"""Training the network on GUM's trees and RRG's."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import torch
from torch.nn import functional

from perenos_core.counts import Counts
from perenos_core.sentence import Span
from perenos_core.training import Schedule, fit
from projection.trees.chart import best_tree, candidates
from projection.trees.evidence import Evidence
from projection.trees.features import Features, join_features, main_words, word_features
from projection.trees.network import AS_SOURCE, FIRST_LABEL, NO_NODE, NetworkConfig, TreeNetwork
from projection.trees.structure import Join, Structure
from rst.binary import binarise
from rst.inventory import inventory
from rst.tree import Document, Label

_RAREST_LABEL = 20
_IGNORED = -100


@dataclass(frozen=True)
class Example:
    """A document with its gold EDUs, and the gold label of each possible join, or None."""

    states: torch.Tensor
    words: Features
    edus: list[Span]
    mains: list[int]
    joins: list[Join]
    features: Features
    labels: list[Label | None]

    @classmethod
    def of(cls, evidence: Evidence, states: torch.Tensor, gold: Document) -> Self:
        word_at = evidence.target.word_at
        starts = sorted({word_at(edu.start) for edu in gold.edus()} | {len(evidence.words)})
        edus = [Span(*pair) for pair in pairwise(starts)]
        numbers = {start: number for number, start in enumerate(starts)}
        nodes = {
            tuple(
                numbers[word_at(edge)] for edge in (node.start, node.children[1].start, node.end)
            ): node.label
            for root in gold.roots
            for node in binarise(root).walk()
            if node.children
        }
        structure = Structure(evidence.tree, evidence.overlaps(edus))
        joins = candidates(structure, evidence.sentences_of(edus))
        features = join_features(evidence, edus, structure, joins)
        labels = [nodes.get(join[:3]) for join in joins]
        return cls(states, word_features(evidence), edus, main_words(evidence, edus), joins, features, labels)


class _Steps:
    def __init__(self, train: Sequence[Example], dev: Sequence[Example], labels: Sequence[str]) -> None:
        self.train, self.dev = train, dev
        self.classes = {label: FIRST_LABEL + number for number, label in enumerate(labels)}
        self.coarsen = inventory("eng.gum").coarsen
        self.targets = {id(example): self._targets(example) for example in [*train, *dev]}

    def _targets(self, example: Example) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """Which words start EDUs; each join's class by its label; and the same with `AS_SOURCE`."""
        starts = torch.zeros(len(example.states))
        starts[[edu.start for edu in example.edus]] = 1
        own = [self.classes.get(str(label), _IGNORED) if label else NO_NODE for label in example.labels]
        told = [
            AS_SOURCE if label and self.coarsen(label) == self.coarsen(join.label) else number
            for number, label, join in zip(own, example.labels, example.joins, strict=True)
        ]
        return starts, torch.tensor(own), torch.tensor(told)

    def identity(self) -> object:
        return [[float(part.sum()) for part in (*each.words, *each.features)] for each in self.train]

    def batches(self, rng: random.Random) -> Sequence[Example]:
        return rng.sample(self.train, len(self.train))

    def loss(self, model: TreeNetwork, batch: Example) -> torch.Tensor:
        starts, *classes = self.targets[id(batch)]
        read, *boundaries = model.read(batch.states, batch.words)
        joins = model.joins(read, batch.edus, batch.mains, batch.joins, batch.features)
        losses = [4 * functional.binary_cross_entropy_with_logits(logits, starts) for logits in boundaries]
        losses += [functional.cross_entropy(*pair) for pair in zip(joins, classes, strict=True)]
        return torch.stack(losses).sum()

    def score(self, model: TreeNetwork) -> float:
        """The mean of boundary F1 and of the share of right joins over gold EDUs."""
        boundaries, joins = Counts(), Counts()
        for example in self.dev:
            starts, _, classes = self.targets[id(example)]
            read, _, logits = model.read(example.states, example.words)
            boundaries += Counts(int(starts[logits > 0].sum()), int((logits > 0).sum()), len(example.edus))
            shares = model.joins(read, example.edus, example.mains, example.joins, example.features)[
                1
            ].softmax(-1)
            chosen = best_tree(example.joins, (1 - shares[:, NO_NODE]).tolist())
            right = shares[chosen, AS_SOURCE:].argmax(-1) + AS_SOURCE == classes[chosen]
            joins += Counts(int(right.sum()), len(chosen), len(chosen))
        print(boundaries.as_dict(), joins.f1)
        return (boundaries.f1 + joins.f1) / 2


def train_network(
    train: Sequence[Example], dev: Sequence[Example], schedule: Schedule
) -> tuple[TreeNetwork, list[float]]:
    counts = Counter(str(label) for example in train for label in example.labels if label)
    labels = sorted(label for label, count in counts.items() if count >= _RAREST_LABEL)
    torch.manual_seed(schedule.seed)
    network = TreeNetwork(NetworkConfig(train[0].states.shape[1], labels))
    return network, fit(network, _Steps(train, dev, labels), schedule)
