"""Whether projected roles could improve projected EDUs, and the reverse. Projection itself uses neither."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from scipy.special import logit
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from eval.significance import INTERVAL, Estimate, estimate, estimate_of
from eval.tree_projection import gather_split
from perenos_core.counts import Counts, Tally
from perenos_core.sentence import Sentence, Span
from perenos_core.spelling import is_punctuation
from perenos_core.table import Cell, Table
from perenos_core.tokens import split_sentences
from projection.documents import document_pairs
from projection.parsing import load_parser
from projection.roles.pipeline import Projector
from projection.settings import Settings
from projection.trees.evidence import Evidence
from projection.trees.projector import TreeProjector
from rst.offsets import solid, solid_offsets
from rst.text import Text
from rst.tree import Document
from srl.formats import read_roles
from srl.metrics import UNITS, RoleScorer
from srl.roles import Argument, Labelled, Predicate, is_core
from srl.texts import as_labelled

CUES = {
    "No cut inside an argument": False,
    "No cut inside an argument without a predicate": False,
    "No cut between a predicate and a core argument": False,
    "No cut that leaves an EDU without a predicate": False,
    "A cut round a core argument with a predicate": True,
    "A cut round a modifier with a predicate": True,
    "A cut at a comma or conjunction between predicates": True,
}
"""What roles say of a boundary, and whether that speaks for one."""
_FOLDS = 5
_GAIN = ["Gain", INTERVAL, "p"]
_CUES_NOTE = (
    "Errors, Right: the wrong and the right decisions that a cue disputes. A regression weighs it against the"
    f" network's odds, in {_FOLDS} folds of documents. The ceiling lets gold settle each dispute."
)
_REPAIRS_NOTE = "Core arguments. The ceiling takes gold for each role that leaves its predicate's EDU."


def _offsets(pieces: Sequence[str]) -> np.ndarray:
    """How many non-space characters come before each piece of a text, and then how many it has."""
    return np.array([0, *accumulate(len(solid(piece)) for piece in pieces)])


def _frames(text: Text, roles: Sequence[Labelled]) -> Iterator[tuple[int, dict[Span, str]]]:
    """Each predicate with its arguments' roles, in the finer words that trees are projected in."""
    starts = _offsets([text.text[start:end] for start, end in pairwise([*text.starts, len(text.text)])])
    places = starts.searchsorted(_offsets([form for each in roles for form in each.sentence.forms]))
    for each in roles:
        for predicate in each.predicates:
            spans = {Span(*places[[*one.extent]].tolist()): one.role for one in predicate.arguments}
            yield int(places[predicate.word]), spans
        places = places[len(each.sentence.words) :]


def role_cues(evidence: Evidence, roles: Sequence[Labelled], starts: np.ndarray) -> np.ndarray:
    """Where each of `CUES` holds, (n_words, n_cues). `starts` marks the words that now start an EDU."""
    frames, words = list(_frames(evidence.target, roles)), np.arange(len(starts))
    n_before = np.bincount([word + 1 for word, _ in frames], minlength=len(words) + 1).cumsum()
    inside, in_phrase, between, core, modifier = marks = np.zeros((5, len(words) + 1), bool)
    for word, arguments in frames:
        for (start, end), role in arguments.items():
            inside[start + 1 : end] = True
            if n_before[end] > n_before[start]:
                (core if is_core(role) else modifier)[[start, end]] = True
            else:
                in_phrase[start + 1 : end] = True
                between[min(end, word + 1) : max(start, word) + 1] |= is_core(role)
    for edges in (core, modifier):  # An argument leaves out the comma that closes its EDU.
        edges[1:] |= edges[:-1] & evidence.is_mark
    inside, in_phrase, between, core, modifier = marks[:, :-1]
    cuts = np.flatnonzero([*starts, True])
    last, following = cuts[cuts.searchsorted(words) - 1], cuts[cuts.searchsorted(words, "right")]
    anchored = (n_before[last] < n_before[words]) & (n_before[words] < n_before[following])
    marked = np.roll(evidence.is_mark, 1) | [word.upos in ("CCONJ", "SCONJ") for word in evidence.words]
    cues = np.column_stack([inside, in_phrase, between, ~anchored, core, modifier, anchored & marked])
    cues[evidence.opens_sentence | ~evidence.may_start] = False
    return cues


class Segmented(NamedTuple):
    """A document whose text was read with its gold EDUs, and what projection made of it."""

    evidence: Evidence
    chances: np.ndarray
    roles: Sequence[Labelled]


def _refitted(features: Sequence[np.ndarray], gold: Sequence[np.ndarray]) -> list[np.ndarray]:
    """Each document's chances of a boundary, by a logistic regression fitted on other documents."""
    sizes = [len(each) for each in gold]
    folds = PredefinedSplit(np.repeat(np.arange(len(gold)) % _FOLDS, sizes))
    rows, due = np.concatenate(features), np.concatenate(gold)
    chances = cross_val_predict(LogisticRegression(), rows, due, cv=folds, method="predict_proba")
    return np.split(chances[:, 1], np.cumsum(sizes)[:-1])


def _starts(projector: TreeProjector, evidence: Evidence, chances: np.ndarray) -> np.ndarray:
    return np.isin(range(len(chances)), [edu.start for edu in projector.segment(evidence, chances)[0]])


def roles_for_edus(projector: TreeProjector, documents: Sequence[Segmented], title: str) -> Table:
    """Segmentation F1 with each cue, with all and with none."""
    gold = [np.isin(range(len(each.chances)), each.evidence.target.cuts) for each in documents]
    now = [_starts(projector, each.evidence, each.chances) for each in documents]
    cues = [role_cues(each.evidence, each.roles, own) for each, own in zip(documents, now, strict=True)]
    disputes = [held & (own[:, None] != [*CUES.values()]) for held, own in zip(cues, now, strict=True)]
    odds = [logit(each.chances.clip(1e-6, 1 - 1e-6)) for each in documents]
    wrong, every = np.concatenate(now) != np.concatenate(gold), list(range(len(CUES)))

    def f1(found: Iterable[np.ndarray]) -> Estimate:
        pairs = zip(found, gold, strict=True)
        return estimate_of([Counts(int((a & b).sum()), int(a.sum()), int(b.sum())) for a, b in pairs]).f1

    def weighed(columns: list[int]) -> Estimate:
        features = [np.column_stack([own, held[:, columns]]) for own, held in zip(odds, cues, strict=True)]
        pairs = zip(documents, _refitted(features, gold), strict=True)
        return f1(_starts(projector, each.evidence, chances) for each, chances in pairs)

    def row(name: str, score: Estimate, columns: list[int]) -> list[Cell]:
        disputed = np.concatenate(disputes)[:, columns].any(axis=1)
        counts = int((disputed & wrong).sum()), int((disputed & ~wrong).sum())
        return [name, *counts, score.value, *(score - f1(now)).difference_cells()]

    forms = {"No cue": list[int]()} | {name: [at] for at, name in enumerate(CUES)} | {"All cues": every}
    best = (np.where(held.any(axis=1), due, own) for held, due, own in zip(disputes, gold, now, strict=True))
    rows: list[list[Cell]] = [["As projected", int(wrong.sum()), None, f1(now).value, None, None, None]]
    rows += [row(name, weighed(columns), columns) for name, columns in forms.items()]
    rows.append(row("Ceiling", f1(best), every))
    return Table(title, ["Cue", "Errors", "Right", "Seg F1", *_GAIN], rows, _CUES_NOTE)


class _Cut(NamedTuple):
    """A sentence's EDUs, in its own words and without the marks at their ends."""

    edus: Sequence[Span]
    """One for each word."""
    elaborations: Sequence[Span]


def _cut_sentences(tree: Document, sentences: Iterable[Sentence]) -> Iterator[_Cut]:
    offsets, edus, done = solid_offsets(tree), tree.edus(), 0
    ends = np.array([offsets[edu.end] for edu in edus])
    elaborations = {node.start for node in tree.walk() if node.relation.startswith("elaboration")}
    for sentence in sentences:
        starts, spans = done + _offsets(sentence.forms), {}
        numbers, done = ends.searchsorted(starts[:-1], "right").tolist(), starts[-1]
        for word, (number, form) in enumerate(zip(numbers, sentence.forms, strict=True)):
            if number not in spans or not is_punctuation(form):
                spans[number] = Span(numbers.index(number), word + 1)
        clauses = [span for number, span in spans.items() if edus[number].start in elaborations]
        yield _Cut([spans[number] for number in numbers], clauses)


def _clipped(argument: Argument, edu: Span) -> Argument:
    if not edu.overlaps(argument.extent):
        return argument
    start, end = max(argument.extent.start, edu.start), min(argument.extent.end, edu.end)
    return replace(argument, span=Span(start, end), head=min(max(argument.head_words.start, start), end - 1))


def _filled(argument: Argument, word: int, cut: _Cut) -> Argument:
    whole = Span(cut.edus[argument.extent.start].start, cut.edus[argument.extent.end - 1].end)
    return argument if whole.covers(word) else replace(argument, span=whole)


def _elaborated(argument: Argument, word: int, cut: _Cut) -> Argument:
    start, end = argument.extent
    after = [edu.end for edu in cut.elaborations if edu.start - end in (0, 1) and not edu.covers(word)]
    return replace(argument, span=Span(start, max(after, default=end)))


_REPAIRS: dict[str, Callable[[Argument, int, _Cut], Argument | None]] = {
    "Clip to the predicate's EDU": lambda each, word, cut: _clipped(each, cut.edus[word]),
    "Clip to the head's EDU": lambda each, _, cut: _clipped(each, cut.edus[each.head_words.start]),
    "Drop if the head is in another EDU": lambda each, word, cut: (
        each if cut.edus[each.head_words.start] == cut.edus[word] else None
    ),
    "Fill EDUs other than the predicate's": _filled,
    "Take in an elaboration that follows": _elaborated,
}
"""What an argument becomes, given its predicate's word."""


def _mended(form: str, predicate: Predicate, gold: Labelled, cut: _Cut) -> Predicate:
    word, arguments = predicate.word, predicate.arguments
    if form in _REPAIRS:
        arguments = tuple(filter(None, (_REPAIRS[form](each, word, cut) for each in arguments)))
    elif form == "Ceiling":
        due = [each for other in gold.predicates if other.word == word for each in other.arguments]
        seen = {
            each.role for each in (*due, *arguments) if {*cut.edus[slice(*each.extent)]} != {cut.edus[word]}
        }
        taken = (replace(each, head=each.head_words.start) for each in due if each.role in seen)
        arguments = (*(each for each in arguments if each.role not in seen), *taken)
    return replace(predicate, arguments=arguments)


def edus_for_roles(gold: Sequence[Labelled], projected: Sequence[Labelled], tree: Document) -> Table:
    """`tree` is over all the sentences. Only gold's predicates are scored."""
    cuts, scores = list(_cut_sentences(tree, (each.sentence for each in gold))), {}
    for form in ("As projected", *_REPAIRS, "Ceiling"):
        scorer = RoleScorer(partial=True)
        for due, found, cut in zip(gold, projected, cuts, strict=True):
            scorer.add(due, Labelled(found.sentence, [_mended(form, p, due, cut) for p in found.predicates]))
        tallies: dict[str, Tally] = {unit: scorer.argument_tally(unit, core=True) for unit in UNITS}
        scores[form] = {unit: each.f1 for unit, each in estimate(tallies, len(gold)).items()}
    now = scores.pop("As projected")
    rows: list[list[Cell]] = [["As projected", now["heads"].value, now["spans"].value, None, None, None]]
    for form, f1 in scores.items():
        gain = f1["spans"] - now["spans"]
        rows.append([form, f1["heads"].value, f1["spans"].value, *gain.difference_cells()])
    return Table("EDUs for roles", ["Repair", "Head F1", "Span F1", *_GAIN], rows, _REPAIRS_NOTE)


def _roles_of(projector: Projector, evidence: Evidence) -> list[Labelled]:
    sources, targets = (
        [as_labelled(text[start:end], lang) for start, end in split_sentences(text, lang)]
        for text, lang in ((evidence.source.text, "en"), (evidence.target.text, "ru"))
    )
    sentences, name = [each.sentence for each in targets], Path(evidence.tree.name)
    chunks = projector.prepare(document_pairs(projector, sources, sentences, labelled=False, name=name))
    return [pair.target for chunk in chunks for pair in projector.finish(chunk, Settings())]


def bench_layer_help(source: Path, gold: Path, split: Literal["dev", "test"] = "dev") -> list[Table]:
    """Roles on the Russian `gold`, from the bare words of `source`; EDUs on a split of GUM 9.1 and RRG."""
    roles = Projector(Settings(rolesets="rupb"))
    trees, parser = TreeProjector.load(None, roles.encoder), load_parser(Settings(), roles.encoder)
    sides = [[Sentence.of(each.sentence.forms) for each in read_roles(path)] for path in (source, gold)]
    projected = [pair.target for pair in roles.project(*sides)]
    english, russian = ("\n\n".join(" ".join(each.forms) for each in side) for side in sides)
    tree = trees.project(next(parser.parse([english])), russian).tree
    tables = [edus_for_roles(list(read_roles(gold)), projected, tree)]
    documents: dict[str, list[Segmented]] = {"parsed": [], "gold": []}
    for evidence, states, _ in gather_split(split, trees):
        found, (parsed,) = _roles_of(roles, evidence), parser.parse([evidence.tree])
        for kind, each in (("parsed", replace(evidence, tree=parsed)), ("gold", evidence)):
            documents[kind].append(Segmented(each, trees.read(each, states)[1], found))
    for kind, segmented in documents.items():
        tables.append(roles_for_edus(trees, segmented, f"Roles for EDUs, from {kind} English trees"))
    return tables
