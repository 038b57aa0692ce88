"""The full FrameBank: its joined JSON, or the release's tables with their texts."""

import codecs
import html
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import ijson

from perenos_core.errors import InputError
from perenos_core.files import open_bytes, read_lines
from perenos_core.sentence import Sentence, Span, Word
from perenos_core.spelling import fold
from perenos_core.tokens import tokenise
from srl.framebank.roles import role_name
from srl.roles import Argument, Labelled, Predicate

MAX_DEPTH = 50
_STEPS = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}
_PREDICATE_RANK = "предикат"
_UNUSABLE = frozenset({"", "-", "?", "0"})
_STRAY = "arguments whose predicate is not in their sentence"
_CORE_COLUMNS = ("ConstrIndex", "ExIndex", "WordDep", "Role", "Rank", "ConstrExId", "KeyLexemes")
_NON_CORE_COLUMNS = ("ConstrIndex", "ExIndex", "Phrase", "Role", "Type")
_WORD = re.compile(r"<w>(.*?)(?:</w>|(?=<w>)|$)|<[^<>]*>|([^<]+)")
_TAG, _LEMMA = re.compile(r"<[^<>]*>"), re.compile(r"""\blex=["']([^"']*)""")

Skipped = Counter[str]
"""How many items were left out, by reason."""


def _shallow(events: Iterator[tuple[str, Any]]) -> Iterator[tuple[str, Any]]:
    """ijson keeps a path for each level, so its memory grows with the square of the depth."""
    depth = 0
    for event in events:
        if (depth := depth + _STEPS.get(event[0], 0)) > MAX_DEPTH:
            raise ValueError(f"more than {MAX_DEPTH} levels of nesting")
        yield event


def _examples(path: Path) -> Iterator[tuple[Any, Any]]:
    with open_bytes(path) as file:
        opening = file.read(4_096)
        file.seek(len(codecs.BOM_UTF8) if opening.startswith(codecs.BOM_UTF8) else 0)
        is_list = opening.removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"[")
        read, prefix = (ijson.items, "item") if is_list else (ijson.kvitems, "")
        # Without `use_float`, an integer of thousands of digits crashes ijson's C back end.
        yield from read(ijson.parse(_shallow(ijson.basic_parse(file, use_float=True))), prefix)


def _cell(text: str) -> str:
    if "\0" in text:
        raise ValueError(f"the character U+0000 in {text[:20]!r}")
    return " ".join(text.split()) or "_"


def _joined_sentence(tokens: list[dict[str, Any]], skipped: Skipped) -> Labelled:
    words = [Word(_cell(token["form"]), _cell(token.get("lemma") or "")) for token in tokens]
    found: dict[int, list[Argument]] = {
        number: []
        for number, token in enumerate(tokens)
        if token.get("pred") is not None or fold(token.get("rank") or "") == _PREDICATE_RANK
    }
    for number, token in enumerate(tokens):
        if "rolepred1" not in token or (role := role_name(token["rolepred1"] or "")) in _UNUSABLE:
            continue
        at = token.get("fillpred")
        at = int(at) if isinstance(at, str) and at.isdecimal() else at
        if at in found and at != number:
            found[at].append(Argument(role, number))
        else:
            skipped[_STRAY] += 1
    return Labelled(Sentence(words), [Predicate(at, words[at].lemma, tuple(found[at])) for at in found])


def read_joined(path: Path, skipped: Skipped) -> Iterator[Labelled]:
    """Stream the sentences that have a predicate, from an object of examples or a list of pairs."""
    name = None
    try:
        for name, sentences in _examples(path):  # noqa: B007
            for tokens in sentences:
                if (labelled := _joined_sentence(tokens, skipped)).predicates:
                    yield labelled
    except (ijson.JSONError, ValueError, TypeError, KeyError, AttributeError) as error:
        place = "its start" if name is None else f"example {str(name)[:40]!r}"
        fault = f"{type(error).__name__}: {error}".splitlines()[0][:100]
        raise InputError(
            f"not FrameBank's joined JSON at or after {place} ({fault}); give UTF-8 JSON that maps"
            " example ids to sentences of tokens, each with a form",
            path,
        ) from error


def header_of(path: Path) -> list[str]:
    return [name.strip().lower() for name in next(read_lines(path), "").split("\t")]


def _rows(path: Path, columns: Sequence[str]) -> Iterator[list[str]]:
    """The named cells of each row. Quotes are literal, so this is not CSV."""
    header = header_of(path)
    if missing := [name for name in columns if name.lower() not in header]:
        raise InputError(f"no column {missing[0]}; give the release's table, with its header row", path, 1)
    places = [header.index(name.lower()) for name in columns]
    for number, line in enumerate(read_lines(path), 1):
        if number > 1 and line.strip():
            cells = line.split("\t") + [""] * len(header)
            yield [cells[place].strip() for place in places]


class _Proposition(NamedTuple):
    lemmas: list[str]
    targets: list[str]
    arguments: list[tuple[str, str, bool]]
    """Role, surface string, and whether that string ends in its head."""


def _propositions(core: Path, non_core: Path | None, skipped: Skipped) -> dict[str, list[_Proposition]]:
    """Each example's propositions."""
    found: dict[tuple[str, str], dict[str, _Proposition]] = defaultdict(dict)
    for construction, example, words, role, rank, name, lemmas in _rows(core, _CORE_COLUMNS):
        blank = _Proposition([fold(lemma.strip()) for lemma in lemmas.split(",")], [], [])
        proposition = found[example, construction].setdefault(name, blank)
        if fold(rank) == _PREDICATE_RANK:
            proposition.targets.append(words)
        elif role_name(role) in _UNUSABLE or not words:
            skipped["rows with no role or no word"] += 1
        else:
            proposition.arguments.append((role_name(role), words, True))
    for construction, example, words, role, kind in _rows(non_core, _NON_CORE_COLUMNS) if non_core else ():
        owners = list(found.get((example, construction), {}).values())
        if len(owners) == 1 and kind.lower() == "circum" and words and role_name(role) not in _UNUSABLE:
            owners[0].arguments.append((role_name(role), words, False))
        else:
            skipped["non-core rows that are no circumstance of one predicate"] += 1
    by_example: dict[str, list[_Proposition]] = defaultdict(list)
    for (example, _), propositions in found.items():
        by_example[example] += propositions.values()
    return by_example


def _sentence(markup: str) -> Sentence:
    """The texts are not always well formed, so no XML parser takes them. A backtick marks stress."""
    words = []
    for match in _WORD.finditer(markup):
        if match[1] is None:
            text = html.unescape(match[2] or "")
            words += [Word(text[start:end]) for start, end in tokenise(text, "ru")]
        elif form := " ".join(html.unescape(_TAG.sub("", match[1])).replace("`", "").split()):
            lemma = _LEMMA.search(match[1])
            words.append(Word(form, _cell(lemma[1] if lemma else "")))
    return Sentence(words)


def _places(keys: list[str], surface: str) -> list[Span]:
    """Where a surface string stands. Spaces are ignored, since its words may be cut otherwise."""
    wanted, places = fold("".join(surface.replace("`", "").split())), []
    for start in range(len(keys)):
        end, run = start, ""
        while end < len(keys) and run != wanted and wanted.startswith(run + keys[end]):
            end, run = end + 1, run + keys[end]
        if run and run == wanted:
            places.append(Span(start, end))
    return places


def _readings(sentence: Sentence, proposition: _Proposition) -> Iterator[Predicate]:
    """The proposition at each word that may be its predicate, with the nearest match of each argument."""
    keys = [fold("".join(form.split())) for form in sentence.forms]
    surfaces = {*proposition.targets, *(surface for _, surface, _ in proposition.arguments)}
    places = {surface: _places(keys, surface) for surface in surfaces}
    targets = [span.end - 1 for surface in dict.fromkeys(proposition.targets) for span in places[surface]]
    if not any(proposition.targets):
        targets = [at for at, word in enumerate(sentence.words) if fold(word.lemma) in proposition.lemmas]
    for at in dict.fromkeys(targets):
        arguments: list[Argument] = []
        taken = {at}
        for role, surface, headed in proposition.arguments:
            if free := [span for span in places[surface] if taken.isdisjoint(span.indices)]:
                _, span = min((abs(span.end - 1 - at), span) for span in free)
                arguments.append(Argument(role, span.end - 1) if headed else Argument(role, None, span))
                taken.update(arguments[-1].extent.indices)
        yield Predicate(at, sentence.words[at].lemma, tuple(arguments))


def _fit(predicate: Predicate) -> tuple[int, int]:
    distance = sum(abs(argument.extent.start - predicate.word) for argument in predicate.arguments)
    return len(predicate.arguments), -distance


def read_tables(core: Path, texts: Path, non_core: Path | None, skipped: Skipped) -> Iterator[Labelled]:
    """Stream the texts, and place each proposition in the sentence that holds most of its arguments."""
    waiting = _propositions(core, non_core, skipped)
    for line in read_lines(texts):
        example, _, markup = line.partition("\t")
        propositions = waiting.pop(example.strip(), [])
        sentences = [_sentence(part) for part in re.split(r"<se\b[^<>]*>", markup)] if propositions else []
        for proposition in propositions:
            options = [(each, found) for each in sentences for found in _readings(each, proposition)]
            if not options:
                skipped["predicates that are not in their text"] += 1
                continue
            sentence, predicate = max(options, key=lambda option: _fit(option[1]))
            lost = len(proposition.arguments) - len(predicate.arguments)
            skipped[_STRAY] += lost
            yield Labelled(sentence, [predicate])
    skipped["predicates with no text"] += sum(map(len, waiting.values()))
