import random
from itertools import pairwise

import pytest

from rst.tree import SPAN, Document, Node

WORDS = ["дом", "ёж", "(", ")", "<b>", "a&b", "_!", '"', "--", "said", "#", "_"]


def _grow(rng, nodes):
    size = rng.randint(2, min(4, len(nodes)))
    start = rng.randrange(len(nodes) - size + 1)
    children = nodes[start : start + size]
    nucleus = rng.choice([None, *children])
    shared = rng.choice(["joint-list", "same-unit", "unknown"])
    for child in children:
        child.nucleus = nucleus in (None, child)
        satellite = rng.choice(["causal-cause", "causal-result", "purpose-goal", "unknown"])
        child.relation = shared if nucleus is None else SPAN if child.nucleus else satellite
    nodes[start : start + size] = [Node.over(children)]


@pytest.fixture(scope="session")
def random_document():
    """Seeded trees. Documents with the same `text_seed` have the same words, cut into EDUs differently."""

    def make(seed, text_seed=0, n_trees=1):
        rng, words = random.Random(seed), random.Random(text_seed).choices(WORDS, k=14)
        cuts = [0, *sorted(rng.sample(range(1, 14), rng.randint(0, 11))), 14]
        document = Document.of_edus("doc", [" ".join(words[a:b]) for a, b in pairwise(cuts)])
        while len(document.roots) > n_trees:
            _grow(rng, document.roots)
        document.check()
        return document

    return make
