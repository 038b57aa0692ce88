"""The study found no help. These show that it would find some where there is some."""

import numpy as np

from eval.layer_help import CUES, Segmented, edus_for_roles, role_cues, roles_for_edus
from filters.wordlists import WordLists
from perenos_core.sentence import Sentence, Span
from projection.trees.evidence import Evidence
from projection.trees.linking import WordLinks
from projection.trees.projector import TreeProjector
from rst.text import read_words
from rst.tree import Document
from srl.roles import Argument, Labelled, Predicate


def labelled(text, **frames):
    """Each predicate, by its form, has roles as `{role: (start, end)}`."""
    forms = text.split()
    predicates = [
        Predicate(forms.index(form), form, tuple(Argument(r, s[0], Span(*s)) for r, s in roles.items()))
        for form, roles in frames.items()
    ]
    return Labelled(Sentence.of(forms), predicates)


def evidence(*edus):
    tree = Document.of_edus("test", edus)
    text = read_words(tree.text, "ru", [edu.start for edu in tree.edus()])
    links = WordLinks(np.zeros(0, int), np.zeros(0, int), np.zeros(0), [])
    return Evidence(tree, text, text, links, [Sentence.of(words) for words in text.sentence_words()])


def test_cues_fall_on_the_right_words_though_the_layers_cut_words_differently():
    found = evidence("Тихо.", "Кто-то ушёл,", "чтобы купить свежий хлеб.")
    frames = {"ушёл": {"A0": (0, 1), "AM-PRP": (3, 7)}, "купить": {"A1": (5, 7)}}
    roles = [labelled("Тихо ."), labelled("Кто-то ушёл , чтобы купить свежий хлеб .", **frames)]
    cues = role_cues(found, roles, np.isin(range(len(found.words)), [0, 2]))
    words = np.array(found.target.words)
    assert [" ".join(words[column]) for column in cues.T] == [
        "- то купить свежий хлеб",
        "- то хлеб",
        "ушёл свежий",
        "- то ушёл свежий хлеб",
        "",
        "чтобы",
        "чтобы",
    ]


def test_a_cue_that_knows_better_than_the_network_gains():
    found = evidence("Мы ушли", "чтобы купить хлеб")
    roles = [labelled("Мы ушли чтобы купить хлеб", ушли={"AM-PRP": (2, 5)}, купить={})]
    documents = [Segmented(found, np.array([0.99, 0.1, 0.1, 0.1, 0.1]), roles)] * 20
    projector = TreeProjector(None, None, None, None, WordLists("ru"), [])
    rows = {name: cells for name, *cells in roles_for_edus(projector, documents, "").rows}
    assert rows.keys() >= CUES.keys() and rows["As projected"][0] == 20
    assert rows["A cut round a modifier with a predicate"][:3] == [20, 0, 100]
    assert rows["No cue"][3] == 0 and rows["Ceiling"][2] == 100


def test_each_repair_mends_its_own_kind_of_span():
    text = "Я знаю дом , где он жил ."
    tree = Document.of_edus("test", ["Я знаю дом,", "где он жил."])
    tree.roots[1].relation = "elaboration"

    def mending(due, found):
        gold, projected = ([labelled(text, знаю={"A1": span})] for span in (due, found))
        return [row[0] for row in edus_for_roles(gold, projected, tree).rows if row[2] == 100]

    assert mending((2, 3), (2, 7)) == ["Clip to the predicate's EDU", "Clip to the head's EDU", "Ceiling"]
    assert mending((2, 7), (2, 3)) == ["Take in an elaboration that follows", "Ceiling"]
    assert mending((4, 7), (5, 7)) == ["Fill EDUs other than the predicate's", "Ceiling"]
    assert mending((0, 1), (2, 3)) == []
    assert "Drop if the head is in another EDU" not in mending((4, 7), (4, 7))
