"""What models and word lists see of a word. Outputs always keep the user's own spelling."""

import re
import unicodedata
from functools import lru_cache

_CYRILLIC = re.compile("[\u0400-\u04ff]")
_LETTERS = re.compile(r"[^\W\d_]+")
_LATIN_TWINS, _CYRILLIC_TWINS = "aceopxyABCEHKMOPTXëËáéóýÁÉÓ", "асеорхуАВСЕНКМОРТХеЕаеоуАЕО"
_TO_CYRILLIC = str.maketrans(_LATIN_TWINS, _CYRILLIC_TWINS)
_TO_LATIN = str.maketrans(_CYRILLIC_TWINS[:18], _LATIN_TWINS[:18])
_STRESS = re.compile("(?<=[аеёиоуыэюяАЕЁИОУЫЭЮЯ])[\u0300\u0301]+")
_PLAIN = str.maketrans(
    {"ё": "е", "Ё": "Е", "ѐ": "е", "ѝ": "и", "…": "..."}
    | dict.fromkeys("«»„“”‟", '"')
    | dict.fromkeys("‘’ʼ", "'")
    | dict.fromkeys("‐‑‒–—―−", "-")
)
_TREEBANK_MARKS = {"``": '"', "''": '"', "--": "-", "-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]"}


def _one_alphabet(match: re.Match[str]) -> str:
    letters = match[0]
    if not _CYRILLIC.search(letters):
        return letters
    cyrillic, latin = letters.translate(_TO_CYRILLIC), letters.translate(_TO_LATIN)
    if len(_CYRILLIC.findall(cyrillic)) == len(letters):
        return cyrillic
    return latin if latin.isascii() else letters


@lru_cache(maxsize=50_000)
def normalise(word: str) -> str:
    """Drop stress marks and invisible characters, and unify ё, lookalike letters, quotes and dashes.

    Letter case is kept. The result is empty for a word with nothing visible in it.
    """
    if not word.isascii():
        word = "".join(character for character in word if unicodedata.category(character) != "Cf")
        word = _LETTERS.sub(_one_alphabet, unicodedata.normalize("NFC", word))
        word = _STRESS.sub("", word).translate(_PLAIN)
    return _TREEBANK_MARKS.get(word, word)


def fold(word: str) -> str:
    """The key under which a word is looked up or compared: normalised and in lower case."""
    return normalise(word).lower()


def is_punctuation(word: str) -> bool:
    """Whether a word has neither a letter, a digit nor a symbol such as `%` or `$`."""
    return all(unicodedata.category(mark)[0] in "PZC" and mark not in "%&@#§" for mark in normalise(word))
