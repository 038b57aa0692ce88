"""How well a roleset suits a predicate, and each of its roles an argument."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from srl.rolesets.forms import Form, Verb
from srl.rolesets.lexicon import Candidate
from srl.rolesets.meanings import Meaning, Vector, best_shared, dot, modifier_concepts
from srl.rolesets.senses import Sense
from srl.rolesets.weights import Weights


@dataclass(frozen=True)
class Participant:
    """An argument that may fill a numbered role."""

    role: str
    """Its English label."""
    form: Form
    meaning: Meaning | None
    """Its role in the English roleset, where that is known."""


def sense_score(candidate: Candidate, sense: Sense, english: Sense | None, weights: Weights) -> float:
    """The evidence for a sense, arguments aside."""
    number = sense.id.rpartition(".")[2]
    score = weights.first / max(int(number), 1) if number.isdigit() else 0.0
    score += {"phrase": weights.phrase, "file": weights.unlisted}.get(candidate.kinship, 0.0)
    score += weights.headword * (
        candidate.verb.reading is not None and candidate.verb.reading.lemma in sense.headwords
    )
    score += weights.reflexive * (candidate.verb.is_reflexive == sense.is_reflexive)
    if english is not None:
        score += weights.link * (english.id in sense.counterparts)
        score += weights.lemma * (not english.lemmas.isdisjoint(sense.lemmas))
        score += weights.name * dot(english.words, sense.words)
        score += weights.classes * (not english.classes.isdisjoint(sense.classes))
    return score


def role_scores(
    participants: Sequence[Participant], verb: Verb, sense: Sense, english: Sense | None, weights: Weights
) -> list[list[float]]:
    """The score of each participant in each role, against its having no number."""
    counterparts = sense.counterparts.get(english.id, {}) if english else {}
    has_object = verb.takes_object and any(one.form.markers.get("object", 0) > 0.5 for one in participants)
    table = []
    for participant in participants:
        functions = _functions(verb, sense, participant.form.animate, has_object)
        table.append(
            [
                _form_score(participant.form, role, function, weights)
                + _english_score(participant, role, counterparts, weights)
                for role, function in zip(sense.roles.values(), functions, strict=False)
            ]
        )
    return table


def _functions(verb: Verb, sense: Sense, animate: bool | None, has_object: bool) -> list[Vector]:
    """For each role in order, the markers that the verb's voice gives it, and how surely.

    `complement` marks the role of whatever an intransitive verb governs.
    """
    roles = list(sense.roles.values())
    if len(roles) < 2:
        return [{"subject": 1.0}]
    later: list[Vector] = [{"object": 0.3}] * len(roles)
    if verb.is_passive:
        return [{"Ins": 1.0}, {"subject": 1.0}, *[{"subject": 0.4}] * len(roles)]
    if verb.is_reflexive and sense.is_transitive:
        # A person acts on themselves or with another; a thing is acted upon; a dative feels.
        acts = 0.7 if animate else 0.2
        second = {"subject": 1.2 - acts, "complement": 0.5}
        return [{"subject": acts, "Dat": 0.6, "Ins": 0.5 * bool(animate)}, second, *later]
    is_caused = "cause" in roles[0].concepts and roles[0].label == "A0"
    if verb.reading and not verb.takes_object and is_caused:
        return [{"subject": 0.2}, {"subject": 1.0}, *later]
    second = {"object": 1.0, "complement": 0.0 if has_object else 0.5 if verb.takes_object else 1.0}
    return [{"subject": 1.0, "Dat": 0.4 * roles[0].is_person}, second, *later]


def _form_score(form: Form, role: Meaning, function: Vector, weights: Weights) -> float:
    subject, object_ = form.markers.get("subject", 0.0), form.markers.get("object", 0.0)
    verbal = form.markers.get("infinitive", 0.0) + form.markers.get("clause", 0.0)
    signalled = best_shared(form.concepts, role.concepts)
    score = weights.function * dot(function, form.markers) + weights.marker * signalled
    score += weights.complement * function.get("complement", 0.0) * (1 - subject - object_)
    score += weights.clause * verbal * ("complement" in function)
    if "subject" in function and "complement" not in function:
        score += weights.oblique_subject * function["subject"] * (1 - subject)
    if form.animate is not None and role.is_person:
        score += weights.animacy if form.animate else -weights.animacy
    return score


def _english_score(
    participant: Participant, role: Meaning, counterparts: Mapping[str, str], weights: Weights
) -> float:
    if participant.role.startswith("AM-"):
        shared = best_shared(modifier_concepts(participant.role), role.concepts)
        return weights.modifier + weights.modifier_concept * shared
    score = weights.core + weights.number * (participant.role == role.label)
    score += weights.counterpart * (counterparts.get(participant.role) == role.label)
    if meaning := participant.meaning:
        score += weights.concept * best_shared(meaning.concepts, role.concepts)
        score += weights.description * dot(meaning.words, role.words)
        score += weights.themes * (not meaning.themes.isdisjoint(role.themes))
    return score
