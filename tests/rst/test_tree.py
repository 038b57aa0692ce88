import pytest

from rst.binary import binarise
from rst.tree import SPAN, Document, Label, Node


def flat(roles, inner_nucleus=False):
    document = Document.of_edus("d", "abcdef"[: len(roles) + inner_nucleus])
    nodes = document.roots
    if inner_nucleus:
        at = roles.index("N")
        nodes[at : at + 2] = [Node.join(*nodes[at : at + 2], Label("joint", "NN"))]
    for node, role in zip(nodes, roles, strict=True):
        node.nucleus = role == "N"
        node.relation = SPAN if node.nucleus and "S" in roles else "r"
    document.roots = [Node.over(nodes)]
    return document


@pytest.mark.parametrize(
    ("roles", "inner_nucleus", "expected"),
    [
        ("NNNN", False, "(a(b(cd)))"),
        ("SSN", False, "(a(bc))"),
        ("NSS", False, "((ab)c)"),
        ("SNS", True, "(a((bc)d))"),
        ("SNS", False, "((ab)c)"),
        ("SNSS", True, "((a((bc)d))e)"),
    ],
)
def test_binarisation(roles, inner_nucleus, expected):
    document = flat(roles, inner_nucleus)
    before = document.outline()
    root = binarise(document.roots[0])
    assert (
        root.fold(lambda node, parts: f"({''.join(parts)})" if parts else document.text_of(node)) == expected
    )
    assert document.outline() == before


def test_binary_trees_are_valid_and_keep_every_span(random_document):
    for seed in range(100):
        document = random_document(seed)
        binary = Document("b", document.text, [binarise(document.roots[0])])
        binary.check()
        assert {len(node.children) for node in binary.walk()} <= {0, 2}
        assert {node.span for node in document.walk()} <= {node.span for node in binary.walk()}


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda d: setattr(d, "text", d.text + " more"), "'more' is in no EDU"),
        (lambda d: setattr(d.edus()[0], "nucleus", False), "exactly one nucleus"),
        (lambda d: setattr(d.edus()[1], "relation", SPAN), "misuses"),
        (lambda d: setattr(d.edus()[0], "end", 2), "space"),
        (lambda d: setattr(d.edus()[0], "confidence", float("nan")), "confidence"),
        (lambda d: d.roots[0].children.pop(), "one child"),
    ],
)
def test_check_names_the_fault(damage, message):
    document = flat("NS")
    damage(document)
    with pytest.raises(ValueError, match=message):
        document.check()
