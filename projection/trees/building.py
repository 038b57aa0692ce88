"""Choosing the target's joins and their labels, and making a tree of them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

from perenos_core.sentence import Span
from projection.trees.chart import best_tree, candidates
from projection.trees.evidence import Evidence
from projection.trees.features import join_features, main_words
from projection.trees.naming import Naming
from projection.trees.network import AS_SOURCE, FIRST_LABEL, NO_NODE, TreeNetwork
from projection.trees.structure import Join, Structure
from rst.tree import SAME_UNIT, UNKNOWN, Document, Label, Node

FROM_SOURCE = ("carried", "swapped", "indirect")
_DEFAULT = Label("elaboration-attribute", "NS")
_GUESSES = {"interrupted": Label(SAME_UNIT, "NN"), "forest": Label("joint-other", "NN")}
# Without a network: about how often each kind of join is right in RRG's training documents.
_CONFIDENCE = {"carried": 0.98, "swapped": 0.36, "indirect": 0.3, "split": 0.31, "interrupted": 0.65}
_UNSUPPORTED = 0.2
"""The most confidence in a join that neither the source nor the training data has the like of."""


class Choice(NamedTuple):
    join: Join
    label: Label
    confidence: float
    guessed: bool
    """Whether the label is not the source's."""


def choose_by_rules(source: Document, structure: Structure) -> list[Choice]:
    naming, choices = Naming(source), []
    for join in structure.joins:
        guessed = join.kind not in FROM_SOURCE
        default = _DEFAULT._replace(nuclearity=join.label.nuclearity) if join.kind == "added" else _DEFAULT
        label = naming(_GUESSES.get(join.kind, default)) if guessed else join.label
        choices.append(
            Choice(join, label, join.confidence * _CONFIDENCE.get(join.kind, _UNSUPPORTED), guessed)
        )
    return choices


def choose_by_network(
    evidence: Evidence, edus: Sequence[Span], structure: Structure, network: TreeNetwork, read: torch.Tensor
) -> list[Choice]:
    """The tree with the most nodes expected to be right. A relation that the source plainly has is kept."""
    joins = candidates(structure, evidence.sentences_of(edus))
    if not joins:
        return []
    features = join_features(evidence, edus, structure, joins)
    shares = network.joins(read, edus, main_words(evidence, edus), joins, features)[1].softmax(-1).numpy()
    naming, by_rules = (
        Naming(evidence.tree),
        {each.join: each for each in choose_by_rules(evidence.tree, structure)},
    )
    choices = []
    for index in best_tree(joins, (1 - shares[:, NO_NODE]).tolist()):
        join, row = joins[index], shares[index]
        best = FIRST_LABEL + int(row[FIRST_LABEL:].argmax())
        plain = join.kind == "carried" and join in by_rules and join.label.relation.lower() != SAME_UNIT
        if join.kind == "forest" and join in by_rules:
            choices.append(by_rules[join])
        elif plain or (join.label.relation != UNKNOWN and row[AS_SOURCE] >= row[best]):
            guessed = join.kind not in FROM_SOURCE
            label = naming(join.label) if guessed else join.label
            choices.append(Choice(join, label, join.confidence * float(row[AS_SOURCE]), guessed))
        else:
            label, most = naming(network.label(best)), _UNSUPPORTED if join.kind == "added" else 1.0
            choices.append(Choice(join, label, min(most, float(row[best])), label != join.label))
    return choices


def edu_confidences(edus: Sequence[Span], chances: np.ndarray) -> tuple[list[float], list[float]]:
    """The chance that each edge of an EDU is one, and that each EDU is whole and has no other within it."""
    edges = [1.0, *(float(chances[start]) for start, _ in edus[1:]), 1.0]
    inside = [float(np.prod(1 - chances[start + 1 : end])) for start, end in edus]
    return edges, [edges[edu] * whole * edges[edu + 1] for edu, whole in enumerate(inside)]


def assemble(leaves: Sequence[Node], choices: Sequence[Choice]) -> Node:
    """The root. Joins that were one node of the source become one again."""
    nodes = {(edu, edu + 1): leaf for edu, leaf in enumerate(leaves)}
    made: dict[Node, Choice] = {}
    dissolved = set()
    for choice in choices:
        start, middle, end = choice.join[:3]
        parts = nodes[start, middle], nodes[middle, end]
        nodes[start, end] = node = Node.join(*parts, choice.label, choice.confidence)
        made[node] = choice
        inner = parts[0] if choice.label.nuclearity == "NS" else parts[1]
        if inner in made and _is_one_node(choice, made[inner]):
            dissolved.add(inner)
    root = nodes[0, len(leaves)]
    for node in root.walk():
        pending, node.children = node.children[::-1], []
        while pending:
            if (child := pending.pop()) in dissolved:
                node.confidence = min(node.confidence or 0, child.confidence or 0)
                pending += child.children[::-1]
            else:
                node.children.append(child)
    return root


def _is_one_node(outer: Choice, inner: Choice) -> bool:
    if "NN" in (outer.label.nuclearity, inner.label.nuclearity):
        return outer.label == inner.label and (
            outer.join.node is inner.join.node or outer.guessed or inner.guessed
        )
    plain = not outer.guessed and not inner.guessed and outer.join.kind == inner.join.kind == "carried"
    return plain and outer.join.node is inner.join.node


def edu_links(structure: Structure) -> list[tuple[int, int]]:
    """Source and target EDUs that translate each other, from 0."""
    pieces = {(anchor, edu) for edu, anchor in enumerate(structure.anchors) if anchor is not None}
    return sorted(pieces | set(structure.owners.items()))
