"""What a role means, as far as its description, function tag and links tell."""

import math
import re
import tomllib
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from srl.frames import Role, Roleset

Vector = Mapping[str, float]
_FIRST_WORD, _LATER_WORD, _THEME = 0.85, 0.6, 0.5
"""How surely a word gives a role its meaning: before a description's first comma, after it, or in a link."""
_WORD = re.compile("[a-z]+")
_STOP_WORD = re.compile("an?|the|of|or|and|if|to|be|being|is|etc|e|g|in|for|by|that|which|arg|rare|very")
_ENDING = re.compile(r"(?<=...)(?:ing|ed|en|es|s|e|(?<=[^aeiou])t)$")
_PERSON = re.compile(
    r"agent|person|party|\b(?!(?:oth|ov|und|aft|wat|contain|matt|mann|cov|ord|numb)er)\w+[eo]r\b"
)


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    return {name: re.compile(rf"(?<![a-z])(?:{entry['words']})") for name, entry in _table().items()}


@dataclass(frozen=True, eq=False)
class Meaning:
    """A role, read."""

    label: str
    function: str
    concepts: Vector
    """How surely it has each meaning of meanings.toml, from 0 to 1."""
    words: Vector
    """Its description, as a vector of unit length."""
    is_person: bool
    """Whether it is described as a person, such as a "giver"."""


def dot(one: Vector, other: Vector) -> float:
    return sum(value * other.get(key, 0.0) for key, value in one.items())


def best_shared(one: Vector, other: Vector) -> float:
    """The strength of the best meaning that two vectors share."""
    return max((value * other.get(key, 0.0) for key, value in one.items()), default=0.0)


def stems(text: str) -> list[str]:
    """An English text's content words without their endings. "Giver" and "given" stay apart."""
    return [_ENDING.sub("", word) for word in _WORD.findall(text.lower()) if not _STOP_WORD.fullmatch(word)]


@lru_cache(maxsize=1_000)
def modifier_concepts(role: str) -> Vector:
    """The meanings of a modifier such as `AM-DIR`. Negation, modals and the like have none."""
    tag = role.removeprefix("AM-")
    return {
        name: entry["modifiers"][tag] for name, entry in _table().items() if tag in entry.get("modifiers", ())
    }


def modifier_for(concepts: Vector) -> str:
    """The modifier that stands for some meanings."""
    tags = sorted({tag for entry in _table().values() for tag in entry.get("modifiers", ())})
    score, tag = max((best_shared(concepts, modifier_concepts(tag)), tag) for tag in tags)
    return f"AM-{tag}" if score >= 0.5 else "AM-ADV"


class Reader:
    """Reads descriptions, weighing each word by how rare it is in PropBank's."""

    def __init__(self, english: Iterable[Roleset]) -> None:
        texts = [text for one in english for text in (one.name, *(role.description for role in one.roles))]
        self._counts: Counter[str] = Counter()
        for word, count in Counter(_WORD.findall(" ".join(texts).lower())).items():
            for stem in stems(word):
                self._counts[stem] += count
        self._total = len(texts) + 1

    def words(self, text: str) -> Vector:
        """A text as a vector of unit length."""
        weights = {stem: math.log(1 + self._total / (self._counts[stem] + 10)) for stem in stems(text)}
        length = math.hypot(*weights.values())
        return {stem: weight / length for stem, weight in weights.items()}

    def meaning(self, role: Role) -> Meaning:
        text, themes = role.description.lower(), " ".join(role.themes)
        concepts = {}
        for name, pattern in _patterns().items():
            found = pattern.search(text)
            described = 0.0 if not found else _LATER_WORD if "," in text[: found.start()] else _FIRST_WORD
            tagged = _table()[name].get("tags", {}).get(role.function, 0.0)
            linked = _THEME if pattern.search(themes) else 0.0
            if strength := 1 - (1 - described) * (1 - tagged) * (1 - linked):
                concepts[name] = strength
        person = _PERSON.search(text) is not None or (role.function == "PAG" and "thing" not in text)
        return Meaning(role.label, role.function, concepts, self.words(text), person)
