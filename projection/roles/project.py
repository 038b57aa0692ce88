"""One sentence pair's roles, from the source onto the target."""

from filters.change import Change
from perenos_core.sentence import Sentence, Span
from projection.roles.arguments import land_arguments
from projection.roles.evidence import Evidence
from projection.roles.predicates import place_predicates
from projection.settings import Mode
from srl.roles import Predicate

LOSSES = {
    "no-predicate": "No target word stands for the predicate, so its roles have nowhere to go.",
    "no-link": "No free target word is linked to the argument.",
    "absorbed": "The argument is part of the target predicate, as a dropped subject or a future tense is.",
    "unverified-head": "The argument's head has no link. Balanced mode keeps it by its span.",
    "unverified-syntax": "The target's tree puts the phrase far from the predicate. Balanced mode keeps it.",
}
"""Why projection itself loses a role, before any filter sees it."""


def _loss(
    name: str, roleset: str, role: str, sentence: Sentence, span: Span, *, in_target: bool = False
) -> Change:
    text = sentence.text_of(span)
    return Change(
        name, "removed", LOSSES[name], roleset, role, text, "", "target" if in_target else "source", span
    )


def project_pair(evidence: Evidence, mode: Mode) -> tuple[list[Predicate], list[Change]]:
    """The target's predicates, in word order, and a record of each source role that did not arrive."""
    source, places = evidence.source.sentence, place_predicates(evidence, mode)
    predicates, losses = [], []
    for predicate in evidence.source.predicates:
        roleset = predicate.roleset
        if predicate.word not in places:
            losses.append(
                _loss("no-predicate", roleset, "", source, Span(predicate.word, predicate.word + 1))
            )
            continue
        word, confidence = places[predicate.word]
        arguments = []
        for landing in land_arguments(evidence, predicate, word):
            role = landing.source.role
            if landing.projected and (mode == "balanced" or not landing.loss):
                arguments.append(landing.projected)
            elif landing.projected and landing.loss:
                span = landing.projected.extent
                losses.append(_loss(landing.loss, roleset, role, evidence.target, span, in_target=True))
            elif landing.loss:
                losses.append(_loss(landing.loss, roleset, role, source, landing.source.extent))
        arguments.sort(key=lambda argument: argument.extent)
        confidence *= 1.0 if predicate.confidence is None else predicate.confidence
        predicates.append(
            Predicate(word, roleset, tuple(arguments), round(confidence, 3), predicate.word, "projected")
        )
    return sorted(predicates, key=lambda predicate: predicate.word), losses
