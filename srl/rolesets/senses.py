"""A Russian roleset read together with the English ones that it is linked to."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from perenos_core.syntax.morphology import readings
from srl.frames import Roleset
from srl.rolesets.assignment import assign
from srl.rolesets.forms import is_reflexive
from srl.rolesets.lexicon import headword, verbs_of
from srl.rolesets.meanings import Meaning, Reader, Vector, best_shared, dot, stems


@dataclass(frozen=True, eq=False)
class Sense:
    """A roleset of either language, read."""

    id: str
    roles: Mapping[str, Meaning]
    """By label, in the order of their numbers."""
    lemmas: frozenset[str]
    """The English verbs that name it."""
    words: Vector
    """Its name and those verbs."""
    classes: frozenset[str]
    counterparts: Mapping[str, Mapping[str, str]]
    """For each linked English roleset, the label here of each of its roles that has one."""
    is_reflexive: bool = False
    is_transitive: bool = False
    """Whether a transitive verb evokes it, so that its -ся verbs may be passives."""
    headwords: frozenset[str] = frozenset()


def english_sense(roleset: Roleset, reader: Reader) -> Sense:
    lemma = roleset.id.partition(".")[0]
    return Sense(
        roleset.id,
        {role.label: reader.meaning(role) for role in sorted(roleset.roles)},
        frozenset(stems(lemma)[:1]),
        reader.words(f"{lemma} {roleset.name}"),
        frozenset(roleset.classes),
        {},
    )


def russian_sense(roleset: Roleset, english: Mapping[str, Roleset], reader: Reader) -> Sense:
    """Each role takes over the VerbNet and FrameNet names of its counterpart in a linked roleset."""
    roles = list({role.label: role for role in sorted(roleset.roles, reverse=True)}.values())[::-1]
    linked = [english[link] for link in roleset.links if link in english]
    meanings = [reader.meaning(role) for role in roles]
    counterparts = {}
    for other in linked:
        pairs = assign([[_likeness(reader.meaning(role), own) for own in meanings] for role in other.roles])
        counterparts[other.id] = {
            other.roles[row].label: roles[column].label for row, column in pairs.items()
        }
        for row, column in pairs.items():
            meanings[column] = replace(meanings[column], themes=frozenset(other.roles[row].themes))
    lemmas = [link.partition(".")[0] for link in roleset.links]
    glosses = (stems(gloss)[:1] for gloss in [*lemmas, *roleset.name.replace(";", ",").split(",")])
    return Sense(
        roleset.id,
        {meaning.label: meaning for meaning in meanings},
        frozenset(stem for gloss in glosses for stem in gloss),
        reader.words(" ".join([roleset.name, *lemmas, *(other.name for other in linked)])),
        frozenset(name for other in linked for name in other.classes),
        counterparts,
        is_reflexive(headword(roleset)),
        any(
            one.pos == "INFN" and one.transitivity == "Tran"
            for verb in verbs_of(roleset)
            for one in readings(verb)
        ),
        frozenset([headword(roleset)]),
    )


def _likeness(english: Meaning, russian: Meaning) -> float:
    """Above zero where two roles of linked rolesets may be the same. Many are copied, but renumbered."""
    return (
        2 * dot(english.words, russian.words)
        + best_shared(english.concepts, russian.concepts)
        + 0.4 * (english.function == russian.function)
        + 0.6 * (english.label == russian.label)
        - 0.7
    )
