"""Scores of the tokeniser, the sentence splitter and the Russian parser on UD's development sets."""

from collections import Counter
from collections.abc import Iterable
from itertools import accumulate, pairwise

from perenos_core.conllu import read_conllu
from perenos_core.corpora import fetch
from perenos_core.counts import Counts, percent
from perenos_core.sentence import Sentence, Span
from perenos_core.spelling import fold
from perenos_core.syntax import load_syntax
from perenos_core.table import Cell, Table
from perenos_core.tokens import split_sentences, tokenise
from srl.corpora import read_ewt

_PARAGRAPH = 10


def _matches(gold: Iterable[str], text: str, spans: list[Span]) -> Counts:
    """Compare two ways to cut one text, by the non-space characters before each piece's start and end."""

    def places(pieces: Iterable[str]) -> set[tuple[int, int]]:
        return set(pairwise(accumulate((len("".join(piece.split())) for piece in pieces), initial=0)))

    wanted, found = places(gold), places(text[start:end] for start, end in spans)
    return Counts(len(wanted & found), len(found), len(wanted))


def _text(sentence: Sentence) -> str:
    return sentence.comment("text") or ""


def _sentence_f1(texts: list[str], lang: str) -> float:
    total = Counts(0, 0, 0)
    for start in range(0, len(texts), _PARAGRAPH):
        gold = texts[start : start + _PARAGRAPH]
        total += _matches(gold, paragraph := " ".join(gold), split_sentences(paragraph, lang))
    return total.f1


def cutting_scores(gold: list[Sentence], lang: str) -> list[Cell]:
    """Token F1, then sentence F1 on the text as written, lower-cased and space-tokenised."""
    tokens = (_matches(each.forms, _text(each), tokenise(_text(each), lang)) for each in gold)
    texts = [_text(sentence) for sentence in gold]
    versions = texts, [text.lower() for text in texts], [" ".join(sentence.forms) for sentence in gold]
    return [sum(tokens, Counts(0, 0, 0)).f1, *(_sentence_f1(version, lang) for version in versions)]


def parsing_scores(gold: list[Sentence]) -> list[Cell]:
    """Natasha's accuracy on the gold words: UPOS, case, lemma, UAS and LAS."""
    parsed = [Sentence.of(sentence.forms) for sentence in gold]
    load_syntax("natasha", "ru").parse(parsed)
    right: Counter[int] = Counter()
    for wanted, found in zip(gold, parsed, strict=True):
        for one, other in zip(wanted.words, found.words, strict=True):
            agreements = (
                one.upos == other.upos,
                one.feature("Case") == other.feature("Case"),
                fold(one.lemma) == fold(other.lemma),
                one.head == other.head,
                one.head == other.head and one.relation == other.relation,
            )
            right.update(dict(enumerate(map(int, agreements))))
    return [percent(count, sum(len(sentence.words) for sentence in gold)) for count in right.values()]


def syntax_tables() -> list[Table]:
    """How well text is cut, in English and Russian, and how well Russian is parsed."""
    russian = {
        name: list(read_conllu(fetch(f"ud-russian-{name.lower()}") / f"ru_{name.lower()}-ud-dev.conllu"))
        for name in ("GSD", "Taiga")
    }
    cutting = [["EWT", *cutting_scores([labelled.sentence for labelled in read_ewt("dev")], "en")]]
    cutting += [[name, *cutting_scores(gold, "ru")] for name, gold in russian.items()]
    return [
        Table(
            "Tokens and sentences, F1",
            ["Dev set", "Tokens", "Sentences", "Lower-cased", "Space-tokenised"],
            cutting,
            f"Sentences are joined by spaces, {_PARAGRAPH} to a paragraph. Both ends must be right.",
        ),
        Table(
            "Natasha on gold words, accuracy",
            ["Dev set", "UPOS", "Case", "Lemma", "UAS", "LAS"],
            [[name, *parsing_scores(gold)] for name, gold in russian.items()],
            "Punctuation counts. Lemmas are compared folded, and relations without subtypes.",
        ),
    ]
