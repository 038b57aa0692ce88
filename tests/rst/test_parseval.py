import pytest

from perenos_core.counts import Counts
from perenos_core.errors import InputError
from rst.binary import binarise
from rst.inventory import inventory, recognise
from rst.parseval import compare
from rst.tree import Document, Label, Node


def prefix(document, end):
    return document.text[:end].replace(" ", "")


def items(document, key):
    """By definition, with the text up to a place standing for that place."""
    found = []
    for node in (node for root in document.roots for node in binarise(root).walk() if node.children):
        first = node.edus()[0]
        place = prefix(document, first.end if key == "papers" else first.start), prefix(document, node.end)
        (name,) = {child.relation for child in node.children} - {"span"}
        name = name if name == "same-unit" else name.split("-")[0]
        found.append((place, [child.nucleus for child in node.children], name))
    return found


@pytest.mark.parametrize("key", ["span", "papers"])
def test_against_brute_force(key, random_document):
    fields, totals = {"span": [0], "nuclearity": [0, 1], "relation": [0, 2], "full": [0, 1, 2]}, set()
    for seed in range(300):
        gold, predicted = random_document(seed), random_document(seed + 1000, n_trees=1 + seed % 2)
        edus = [predicted.text_of(edu).replace(" ", "") for edu in predicted.edus()]
        predicted.set_text(edus, ["  "] * (len(edus) + 1))
        result = compare(gold, predicted, inventory("eng.gum"), key)
        right, guess = items(gold, key), items(predicted, key)
        for measure, used in fields.items():
            correct = sum(all(a[i] == b[i] for i in used) for a in right for b in guess)
            assert result.counts[measure] == Counts(correct, len(guess), len(right))
        ends = [[prefix(side, edu.end) for edu in side.edus()] for side in (predicted, gold)]
        assert result.counts["seg"] == Counts(sum(end in ends[1] for end in ends[0]), *map(len, ends))
        assert sum(result.by_relation.values(), Counts()) == result.counts["full"]
        totals.add(result.counts["full"].correct)
    assert len(totals) > 1


def three(inner):
    document = Document.of_edus("d", ["a b", "c", "d"])
    a, b, c = document.roots
    document.roots = [Node.join(a, Node.join(b, c, inner), Label("joint-list", "NN"))]
    return document


def test_matches_are_on_the_documents_own_nodes():
    gold, predicted = three(Label("joint-other", "NN")), three(Label("causal-cause", "NS"))
    gold.roots = [Node.over(gold.edus())]
    result = compare(gold, predicted)
    assert [match.full for match in map(result.predicted.get, predicted.walk())] == [
        True,
        True,
        False,
        True,
        True,
    ]
    assert result.gold[gold.roots[0]] == (True, False, False, Label("causal", "NS"))


def test_the_first_difference_is_shown():
    with pytest.raises(InputError, match=r"gold has 'ё' \(U\+0451\) in 'Он шёл', the prediction 'е'"):
        compare(Document.of_edus("d", ["Он шёл"]), Document.of_edus("d", ["Он", "шел"]))
    with pytest.raises(InputError, match="the prediction the end of the text"):
        compare(Document.of_edus("d", ["a b"]), Document.of_edus("d", ["a"]))


@pytest.mark.parametrize(
    ("name", "fine", "coarse"),
    [
        ("rus.rrg", "same-unit_NN", "same-unit_NN"),
        ("rus.rrg", "Topic-Solutionhood_NS", "contingency_NS"),
        ("rus.rrg", "restatement-partial_SN", "restatement_NS"),
        ("rus.rrt", "effect_NS", "cause-effect_NS"),
        ("eng.umuc", "reason-N_SN", "reason_SN"),
        ("eng.sts", "nonvolitional-result_NS", "result_NS"),
        ("fas.prstc", "causemult_NN", "causal_NN"),
        ("eng.rstdt", "consequence-n-e_NS", "cause_NS"),
        ("fine", "joint-list_NN", "joint-list_NN"),
    ],
)
def test_coarse_classes(name, fine, coarse):
    label = inventory(name).coarsen(Label(*fine.split("_")))
    assert str(label) == coarse
    assert inventory(name).coarsen(label) == label


def test_common_names_are_scored_as_written():
    document = Document.of_edus("d", "ab")
    document.roots = [Node.join(*document.roots, Label("antithesis", "NS"))]
    assert recognise([document]).name == "fine"
