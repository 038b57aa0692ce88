from perenos_core.sentence import Sentence, Span
from projection.roles.relabel import relabel, roleset_hints
from srl.labeller.lexicon import Lexicon
from srl.roles import Argument, Labelled, Predicate

WORDS = ["Анна", "купила", "вчера", "новый", "дом"]


def merge(projected, found, mode="precise"):
    def predicate(roles, origin):
        arguments = tuple(
            Argument(role, head, Span(*span), sure, origin=origin) for role, head, span, sure in roles
        )
        return Predicate(1, "buy.01", arguments, 0.99, origin=origin)

    target = Labelled(Sentence.of(WORDS), [predicate(projected, "projected")] if projected else [])
    changes = relabel(target, [predicate(found, None)], mode)
    return [(each.role, each.head, each.origin) for each in target.predicates[0].arguments], changes


def test_each_role_says_where_it_came_from():
    roles, changes = merge(
        [("A0", 0, (0, 1), 1), ("AM-TMP", 2, (2, 3), 1)], [("A0", 0, (0, 1), 0.7), ("A1", 4, (3, 5), 0.99)]
    )
    assert roles == [("A0", 0, "both"), ("AM-TMP", 2, "projected"), ("A1", 4, "relabelled")]
    assert [(change.action, change.text) for change in changes] == [("added", "новый дом")]


def test_precise_needs_the_labellers_high_confidence():
    assert merge([], [("A0", 0, (0, 1), 0.85)])[0] == []
    assert merge([], [("A0", 0, (0, 1), 0.85)], "balanced")[0] == [("A0", 0, "relabelled")]


def test_a_modifier_inside_a_projected_phrase_does_not_rename_it():
    roles, _ = merge([("A1", 4, (2, 5), 0.9)], [("AM-TMP", 2, (2, 3), 1), ("A1", 4, (3, 5), 1)])
    assert ("A1", 4, "both") in roles


def test_a_shifted_sense_is_left_to_the_labeller():
    lexicon = Lexicon("ru", {"купить": {"buy.01": 50}})
    for roleset, hint in (("buy.01", "buy.01"), ("spell.01", None)):
        assert roleset_hints(Labelled(Sentence.of(WORDS), [Predicate(1, roleset, (), 0.6)]), lexicon) == {
            1: hint
        }
