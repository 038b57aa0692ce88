"""Where sentences end, in ordinary, lower-cased, space-tokenised or hard-wrapped text."""

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import NamedTuple

from razdel.segmenters import sokr

from perenos_core.sentence import Span
from perenos_core.spelling import fold
from perenos_core.word_ends import ENGLISH_ABBREVIATIONS, ENGLISH_TITLES, in_alphabet, visible

_LINE_BREAK = re.compile(r"\r\n|[\n\r\v\f\x85\u2028\u2029]")
_STOP = re.compile(r"[.?!…]+")
_CLOSER = re.compile(r"[.?!…]+|[»”)\]]|[:;=]-?[()]+")
_BULLET = re.compile(r"\d{1,2}(?:\.\d{1,2})*|[ivxIVX]{1,4}")
_FOOTNOTE = re.compile(r"\[ \d+ \]")
_QUOTES = frozenset("\"'’“")
# Capitalised after an abbreviation, these begin a sentence and not a name.
_OPENERS = re.compile(
    "the|this|that|these|there|it|he|she|they|we|you|but|and|in|however|if|when|"
    "он|она|оно|они|мы|вы|это|этот|эта|эти|но|однако|в|на|при|если|когда|после|его|их"
)
_RUSSIAN_TITLES = sokr.HEAD_SOKRS | sokr.INITIALS
_RUSSIAN_ABBREVIATIONS = sokr.SOKRS | sokr.INITIALS
_ENGLISH_ABBREVIATIONS = ENGLISH_ABBREVIATIONS | {"al", "ed", "fig"}
_WRAP_WIDTHS = range(30, 161)
_LOOK_AHEAD = 4


class _Token(NamedTuple):
    text: str
    """Without combining and invisible characters."""
    span: Span
    spaced: bool
    """Whether white space comes before it."""


def sentence_spans(text: str, tokens: list[Span], lang: str) -> list[Span]:
    """Group tokens, in which every full stop stands alone, into sentences."""
    lines = _lines(text, tokens)
    starts = [block[start].span.start for block in _blocks(lines) for start in _sentence_starts(block, lang)]
    # Invisible tokens were set aside: each joins the sentence before it, or the first.
    bounds = [0, *starts[1:], len(text)] if tokens else []
    pieces = ((start, text[start:end]) for start, end in pairwise(bounds))
    return [Span(at + len(piece) - len(piece.lstrip()), at + len(piece.rstrip())) for at, piece in pieces]


def block_starts(text: str, tokens: list[Span]) -> list[int]:
    """The character at which each line starts, or each paragraph if the text is hard-wrapped."""
    return [block[0].span.start for block in _blocks(_lines(text, tokens))]


def _lines(text: str, tokens: list[Span]) -> list[list[_Token]]:
    """The visible tokens of each line. An empty list stands for blank lines."""
    lines: list[list[_Token]] = [[]]
    end = 0
    for span in tokens:
        form = text[span.start : span.end]
        if clean := form if form.isalnum() else visible(form)[0]:
            gap = text[end : span.start]
            if gap not in ("", " "):
                lines += [[] for _ in _LINE_BREAK.findall(gap)[:2]]
            lines[-1].append(_Token(clean, span, bool(gap)))
            end = span.end
    return lines


def _blocks(lines: list[list[_Token]]) -> Iterator[list[_Token]]:
    """Stretches that no sentence leaves: lines, or the paragraphs of a hard-wrapped text."""
    wrapped = _wrapped_lines(lines)
    block: list[_Token] = []
    for number, line in enumerate(lines):
        block += line
        if block and number not in wrapped:
            yield block
            block = []


def _wrapped_lines(lines: list[list[_Token]]) -> set[int]:
    """The lines that run on: none, unless many reach one margin and break there in mid-sentence."""
    breaks = [number for number, (line, following) in enumerate(pairwise(lines)) if line and following]
    if not breaks:
        return set()
    widths = {number: sum(len(token.text) + token.spaced for token in lines[number]) for number in breaks}
    margin = sorted(widths.values())[len(widths) * 9 // 10]
    full = {number for number in breaks if widths[number] + _first_run(lines[number + 1]) >= 0.85 * margin}
    unfinished = {number for number in breaks if not _has_final_stop(lines[number])}
    continued = {number for number in unfinished if lines[number + 1][0].text[0].islower()}
    # A list of headlines is as even and as unfinished, but its lines neither run on nor hold a stop.
    prose = continued | {number for number in unfinished if any(token.text == "." for token in lines[number])}
    wraps = margin in _WRAP_WIDTHS and len(full) >= 0.4 * len(breaks)
    evident = wraps and len(full & prose) >= 0.3 * len(full)
    return full | continued if evident else set()


def _first_run(line: list[_Token]) -> int:
    """The width of what a line holds before its first space."""
    return sum(len(token.text) for token in [line[0], *takewhile(lambda token: not token.spaced, line[1:])])


def _has_final_stop(line: list[_Token]) -> bool:
    marks = takewhile(lambda token: not token.text[0].isalnum(), reversed(line))
    return any(_STOP.match(mark.text) for mark in marks)


def _sentence_starts(block: list[_Token], lang: str) -> Iterator[int]:
    yield 0
    start = index = 0
    quoted = False
    capitalised = None
    while index < len(block):
        token = block[index]
        quoted ^= token.text == '"'
        if capitalised is None and token.text[0].isalpha():
            capitalised = not token.text[0].islower()
        stop, index = index, index + 1
        if stop > start and _STOP.fullmatch(token.text):
            index, quoted = _after_closers(block, index, quoted)
            if _ends(block, start, stop, index, lang, lower_cased=capitalised is False):
                yield index
                start, capitalised = index, None


def _after_closers(block: list[_Token], index: int, quoted: bool) -> tuple[int, bool]:
    """Pass the quotes, brackets and footnote marks that follow a stop and belong to its sentence."""
    while index < len(block):
        token, following = block[index], block[index + 1 : index + 3]
        alone = not following or following[0].spaced
        is_closing = not token.spaced or (token.text == '"' and quoted and alone)
        closes_quote = token.text in _QUOTES and is_closing
        if _FOOTNOTE.fullmatch(" ".join(each.text for each in (token, *following))):
            index += 3
        elif closes_quote or _CLOSER.fullmatch(token.text):
            quoted = quoted and token.text != '"'
            index += 1
        else:
            break
    return index, quoted


def _ends(block: list[_Token], start: int, stop: int, after: int, lang: str, *, lower_cased: bool) -> bool:
    """Whether the sentence that began at `start`, with a stop at `stop`, ends before `after`."""
    if after == len(block) or not block[after].spaced or block[after].text in (",", ";", ":"):
        return False
    ahead = [token.text for token in block[after : after + _LOOK_AHEAD]]
    following = next((word for word in ahead if word[0].isalnum()), "")
    if following[:1].islower():
        # A small letter begins a sentence only where the last one began so too; "- said he" never does.
        trails_off = block[stop].text.startswith(("..", "…"))
        if not lower_cased or trails_off or fold(ahead[0]) == "-":
            return False
    if block[stop].text != ".":
        return True
    word = block[stop - 1].text
    if stop == start + 1 and _BULLET.fullmatch(word):
        return False
    titles, abbreviations = (
        (ENGLISH_TITLES, _ENGLISH_ABBREVIATIONS)
        if lang == "en"
        else (_RUSSIAN_TITLES, _RUSSIAN_ABBREVIATIONS)
    )
    key, capital = _key(word, lang), following[:1].isupper()
    is_letter = len(word) == 1 and word.isalpha() and word not in "яIi"
    if capital and ahead[1:2] != ["."] and _OPENERS.fullmatch(_key(following, lang)):
        return True
    if stop >= 3 and block[stop - 2].text == "." and is_letter:
        pair = (_key(block[stop - 3].text, lang), key)
        if pair in sokr.TAIL_PAIR_SOKRS:
            return capital
        if pair in sokr.HEAD_PAIR_SOKRS or pair in (("e", "g"), ("i", "e")):
            return False
    if key in titles or (is_letter and word.isupper()) or (key == "no" and following.isdigit()):
        return False
    return capital if is_letter or key in abbreviations else True


def _key(word: str, lang: str) -> str:
    return in_alphabet(word, lang).lower()
