"""Weighing projected roles against the target labeller's own reading of the sentence."""

from collections.abc import Sequence
from dataclasses import replace

from filters.change import Action, Change
from filters.scene import head_of
from perenos_core.sentence import Sentence, Span
from projection.settings import Mode
from srl.labeller.lexicon import Lexicon
from srl.roles import Argument, Labelled, Predicate, is_core

NAME = "relabel"
SURE = {"precise": 0.9, "balanced": 0.8}
"""The confidence that the labeller needs to add a role that the links do not give."""
_OVERRULE = 0.995
_LITERAL = 0.9
_WELL_KNOWN = 10
_REASONS = {
    "added": "The target labeller is sure of a role that the links did not bring.",
    "relabelled": "The target labeller is sure that the translation changed the role or the sense.",
    "removed": "The projected role is doubtful, and the target labeller sees none there.",
}


def roleset_hints(projected: Labelled, lexicon: Lexicon) -> dict[int, str | None]:
    """Each projected predicate's roleset, or None after a translation shift, for the labeller to pick one.

    A shift is a doubtful link to a word that the labeller knows well, and has never seen with that roleset.
    """
    hints: dict[int, str | None] = {}
    for predicate in projected.predicates:
        known = lexicon.candidates(projected.sentence.words[predicate.word].form)
        shifted = sum(known.values()) >= _WELL_KNOWN and predicate.roleset not in known
        hints[predicate.word] = (
            None if shifted and (predicate.confidence or 0) < _LITERAL else predicate.roleset
        )
    return hints


def _either(first: float | None, second: float | None) -> float:
    return round(1 - (1 - (first or 0)) * (1 - (second or 0) / 2), 3)


def _holds(one: Argument, other: Argument) -> bool:
    return one.extent.covers(head_of(other))


class _Merge:
    def __init__(self, sentence: Sentence, mode: Mode) -> None:
        self._sentence, self._sure = sentence, SURE[mode]
        self.changes: list[Change] = []

    def _note(
        self, action: Action, predicate: Predicate, argument: Argument | None = None, result: str = ""
    ) -> None:
        label, span = (
            (argument.role, argument.extent) if argument else ("", Span(predicate.word, predicate.word + 1))
        )
        text = self._sentence.text_of(span)
        change = Change(NAME, action, _REASONS[action], predicate.roleset, label, text, result, span=span)
        self.changes.append(change)

    def new(self, found: Predicate) -> Predicate | None:
        """A predicate with no counterpart in the source."""
        if (found.confidence or 0) < self._sure:
            return None
        self._note("added", found)
        return replace(found, arguments=self._fill(found, [], found.arguments), origin="relabelled")

    def both(self, projected: Predicate, found: Predicate) -> Predicate:
        shifted = found.roleset != projected.roleset
        if shifted:
            self._note("relabelled", projected, result=found.roleset)
        kept: list[Argument] = []
        for argument in projected.arguments:
            near = [each for each in found.arguments if _holds(each, argument) or _holds(argument, each)]
            rival = max(
                near, key=lambda each: (each.role == argument.role, _holds(each, argument)), default=None
            )
            if merged := self._weigh(projected, argument, rival, shifted):
                kept.append(merged)
        agreed = (found.confidence or 0) > 0.5
        return replace(
            projected,
            roleset=found.roleset,
            arguments=self._fill(found, kept, found.arguments),
            confidence=_either(projected.confidence, found.confidence) if agreed else projected.confidence,
            origin="relabelled" if shifted else "both" if agreed else "projected",
        )

    def _weigh(
        self, predicate: Predicate, argument: Argument, rival: Argument | None, shifted: bool
    ) -> Argument | None:
        if rival is None:
            if (argument.confidence or 0) < self._sure - 0.1:
                self._note("removed", predicate, argument)
                return None
            return argument
        if rival.role == argument.role:
            return replace(argument, confidence=_either(argument.confidence, rival.confidence), origin="both")
        # Another roleset numbers its arguments in its own way.
        overruled = (shifted and is_core(argument.role)) or (rival.confidence or 0) >= _OVERRULE
        if overruled and _holds(rival, argument) and _holds(argument, rival):
            self._note("relabelled", predicate, argument, rival.role)
            return replace(argument, role=rival.role, confidence=rival.confidence, origin="relabelled")
        return argument

    def _fill(
        self, predicate: Predicate, kept: list[Argument], found: Sequence[Argument]
    ) -> tuple[Argument, ...]:
        for argument in found:
            clashes = (
                each.extent.overlaps(argument.extent) or (is_core(each.role) and each.role == argument.role)
                for each in kept
            )
            if (argument.confidence or 0) >= self._sure and not any(clashes):
                self._note("added", predicate, argument)
                kept.append(replace(argument, origin="relabelled"))
        return tuple(sorted(kept, key=lambda each: each.extent))


def relabel(target: Labelled, found: Sequence[Predicate], mode: Mode) -> list[Change]:
    """Merge the labeller's predicates, which include every projected one, into `target`."""
    merge, projected = _Merge(target.sentence, mode), {each.word: each for each in target.predicates}
    merged = (
        merge.both(projected[each.word], each) if each.word in projected else merge.new(each)
        for each in found
    )
    target.predicates = [predicate for predicate in merged if predicate is not None]
    return merge.changes
