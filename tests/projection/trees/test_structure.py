import random
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from projection.trees.building import assemble, choose_by_rules, edu_links
from projection.trees.chart import best_tree, candidates
from projection.trees.evidence import best_assignment
from projection.trees.naming import Naming
from projection.trees.structure import Structure
from rst.tree import Document, Label, Node, Relation


def tree(shape):
    """A document from nested tuples such as `("cause_NS", "a", "b")`."""

    def texts(part):
        return [part] if isinstance(part, str) else [text for child in part[1:] for text in texts(child)]

    def build(part):
        if isinstance(part, str):
            return next(leaves)
        return Node.join(build(part[1]), build(part[2]), Label(*part[0].split("_")))

    document = Document.of_edus("test", texts(shape))
    leaves = iter(document.roots)
    document.roots = [build(shape)]
    return document


def random_tree(rng, n_edus, n_roots=1):
    document = Document.of_edus("test", [f"e{number}" for number in range(n_edus)])
    nodes = document.roots
    while len(nodes) > n_roots:
        size = rng.randint(2, min(4, len(nodes) - n_roots + 1))
        at, nucleus = rng.randrange(len(nodes) - size + 1), rng.randrange(-2, size)
        for place, child in enumerate(nodes[at : at + size]):
            child.nucleus = nucleus in (-2, -1, place)
            child.relation = {-2: "joint", -1: "same-unit", place: "span"}.get(
                nucleus, f"r{rng.randrange(3)}"
            )
        nodes[at : at + size] = [Node.over(nodes[at : at + size])]
    return document


def carry(source, names, overlaps):
    target = Document.of_edus("test", names)
    target.roots = [assemble(target.roots, choose_by_rules(source, Structure(source, overlaps)))]
    target.check()
    return target


def project(shape, *edus):
    """Each target EDU is named by the letters of the source EDUs in it; a capital counts for more."""
    source = tree(shape)
    overlaps = [
        {source.text.index(c.lower()) // 2: 3.0 + c.isupper() for c in edu if c != "?"} for edu in edus
    ]
    target = carry(source, edus, overlaps)
    return target.roots[0].fold(
        lambda node, parts: (str(node.label), *parts) if parts else target.text_of(node)
    )


CHAIN = ("cause_NS", "a", ("means_NS", "b", "c"))
INTERRUPTED = ("same-unit_NN", ("attribution_NS", "a", "b"), "c")


@pytest.mark.parametrize(
    ("shape", "edus", "expected"),
    [
        (CHAIN, ["a", "bc"], ("cause_NS", "a", "bc")),
        (CHAIN, ["ab", "c"], ("means_NS", "ab", "c")),
        (CHAIN, ["c", "b", "a"], ("cause_SN", ("means_SN", "c", "b"), "a")),
        (CHAIN, ["a", "c"], ("cause_NS", "a", "c")),
        (CHAIN, ["b", "c"], ("means_NS", "b", "c")),
        (CHAIN, ["abc"], "abc"),
        (CHAIN, ["A", "a", "bc"], ("cause_NS", ("elaboration_NS", "A", "a"), "bc")),
        (CHAIN, ["a", "?", "bc"], ("cause_NS", ("elaboration_NS", "a", "?"), "bc")),
        (INTERRUPTED, ["b", "ac"], ("attribution_SN", "b", "ac")),
        (("attribution_NS", "a", "b"), ["A", "b", "a"], ("same-unit_NN", ("attribution_NS", "A", "b"), "a")),
        (("cause_NS", ("means_NS", "a", "b"), "c"), ["a", "Bc"], ("means_NS", "a", "Bc")),
        (("cause_NS", ("means_NS", "a", "b"), "c"), ["a", "bC"], ("cause_NS", "a", "bC")),
    ],
)
def test_edus_that_merge_swap_vanish_split_or_are_added(shape, edus, expected):
    assert project(shape, *edus) == expected


@given(st.integers(1, 14), st.integers(0, 10**6))
def test_a_literal_translation_gets_the_very_same_tree(n_edus, seed):
    source = random_tree(random.Random(seed), n_edus)
    target = carry(source, source.text.split(), [{edu: 3.0} for edu in range(n_edus)])
    assert target.outline() == source.outline()


def test_any_links_give_one_valid_tree():
    for seed in range(1_500):
        rng = random.Random(seed)
        n_source, n_target = rng.randint(1, 9), rng.randint(1, 9)
        source = random_tree(rng, n_source, rng.randint(1, 2))
        overlaps = [
            {rng.randrange(n_source): rng.choice([0.1, 0.5, 1, 4]) for _ in range(rng.randrange(4))}
            for _ in range(n_target)
        ]
        assert len(carry(source, "t" * n_target, overlaps).edus()) == n_target
        assert all(i in overlaps[j] for i, j in edu_links(Structure(source, overlaps)))


@pytest.mark.parametrize("nuclearity", ["NS", "SN", "NN"])
def test_a_tree_two_thousand_levels_deep(nuclearity):
    source = Document.of_edus("deep", "e" * 2_001)
    while len(source.roots) > 1:
        source.roots[-2:] = [Node.join(*source.roots[-2:], Label("step", nuclearity))]
    assert carry(source, "e" * 2_001, [{edu: 1.0} for edu in range(2_001)]).outline() == source.outline()


@given(st.integers(2, 8), st.integers(0, 10**6))
def test_best_tree_equals_enumeration(n_edus, seed):
    rng = random.Random(seed)
    structure = Structure(random_tree(rng, n_edus), [{edu: 1.0} for edu in range(n_edus)])
    joins = candidates(structure, sorted(rng.randrange(3) for _ in range(n_edus)))
    scores = [rng.random() for _ in joins]

    def totals(start, end):
        if end - start == 1:
            yield 0.0
        for join, score in zip(joins, scores, strict=True):
            if (join.start, join.end) == (start, end):
                for left, right in product(totals(start, join.middle), totals(join.middle, end)):
                    yield score + left + right

    assert set(structure.joins) <= set(joins)
    assert sum(scores[index] for index in best_tree(joins, scores)) == pytest.approx(max(totals(0, n_edus)))


@given(st.integers(1, 5), st.integers(1, 4), st.integers(0, 10**6))
def test_best_assignment_equals_enumeration(n_words, n_edus, seed):
    rng = np.random.default_rng(seed)
    mass, costs = 2 * rng.random((n_words, n_edus)), rng.normal(size=n_words)

    def score(path):
        steps = [b - a for a, b in pairwise(path)]
        disorder = sum(step not in (0, 1) for step in steps) + (path[0] != 0) + (path[-1] != n_edus - 1)
        changes = sum(cost for cost, step in zip(costs[1:], steps, strict=True) if step)
        return mass[range(n_words), path].sum() - changes - 0.5 * disorder

    best = max(map(score, product(range(n_edus), repeat=n_words)))
    assert score(best_assignment(mass, costs)) == pytest.approx(best)


@pytest.mark.parametrize(
    ("declared", "guess", "expected"),
    [
        ("elaboration-additional causal-result", "purpose-goal_NS", "purpose-goal"),
        ("elaboration adversative context", "purpose-goal_NS", "purpose"),
        ("Condition Elaboration", "contingency-condition_SN", "Condition"),
        ("Condition Elaboration", "mode-manner_NS", "Elaboration"),
        ("Condition Same_Unit", "same-unit_NN", "Same_Unit"),
    ],
)
def test_a_guess_takes_the_sources_own_name(declared, guess, expected):
    first = declared.split()[0]
    source = tree(
        (f"{first}_NS", "a", ("adversative_NS" if "advers" in declared else f"{first}_NS", "b", "c"))
    )
    source.relations = [Relation(name, "Unit" in name) for name in declared.split()]
    assert Naming(source)(Label(*guess.split("_"))).relation == expected
