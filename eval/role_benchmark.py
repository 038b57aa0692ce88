"""The ways of getting Russian roles, side by side against gold; and the labellers on their treebanks."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

from eval.projection_scores import SCORE_COLUMNS, SCORE_NOTE, score_cells
from eval.roles import is_partial, protocol_note
from perenos_core.batching import CHUNK_WORDS, chunks
from perenos_core.encoder.model import Encoder
from perenos_core.sentence import Sentence, Span
from perenos_core.table import Cell, Table
from projection.align.aligners import links_of, load_aligner
from projection.align.links import Link
from projection.pair import Pair
from projection.roles.pipeline import Projector
from projection.settings import Settings
from srl.corpora import read_ewt, read_up1, read_up2_russian
from srl.formats import read_roles
from srl.labeller.model import Labeller
from srl.labeller.shipped import load_labeller
from srl.metrics import RoleScorer
from srl.roles import Argument, Labelled, Predicate


def project_directly(source: Labelled, links: Sequence[Link]) -> list[Predicate]:
    """The baseline: a head goes to its first link, and a span to the stretch between its outermost links."""

    def images(span: Span) -> list[int]:
        return sorted(link.target for link in links if span.covers(link.source))

    predicates: dict[int, Predicate] = {}
    for predicate in source.predicates:
        arguments = []
        for argument in predicate.arguments:
            heads = [] if argument.head is None else images(Span(argument.head, argument.head + 1))
            if words := images(argument.extent):
                arguments.append(
                    Argument(argument.role, heads[0] if heads else None, Span(words[0], words[-1] + 1))
                )
        for word in images(Span(predicate.word, predicate.word + 1)):
            predicates.setdefault(word, Predicate(word, predicate.roleset, tuple(arguments)))
    return [predicates[word] for word in sorted(predicates)]


def _label(
    labeller: Labeller, encoder: Encoder, gold: Sequence[Labelled], *, given: bool = False
) -> list[Labelled]:
    result = []
    for chunk in chunks(gold, lambda each: len(each.sentence.words), CHUNK_WORDS):
        known = [dict.fromkeys(p.word for p in each.predicates) for each in chunk] if given else None
        found = labeller.label(
            encoder([each.sentence.forms for each in chunk], labeller.layers), known, detect=not given
        )
        result += [Labelled(each.sentence, own) for each, own in zip(chunk, found, strict=True)]
    return result


def _score(gold: Iterable[Labelled], predicted: Iterable[Labelled], *, partial: bool) -> RoleScorer:
    scorer = RoleScorer(partial)
    for wanted, found in zip(gold, predicted, strict=True):
        scorer.add(wanted, found)
    return scorer


def _direct(sources: Sequence[Labelled], targets: Sequence[Sentence], encoder: Encoder) -> list[Labelled]:
    aligner = load_aligner("simalign", encoder)
    grids = aligner.grids(
        encoder([each.sentence.forms for each in sources], ()), encoder([t.forms for t in targets], ())
    )
    links = (links_of(grid, aligner.threshold) for grid in grids)
    return list(map(Labelled, targets, map(project_directly, sources, links)))


def bench_projection(source: Path, gold_path: Path, *, baseline: bool, settings: Settings) -> Table:
    """Each step of the method in turn, from the English roles in `source` and from its raw words."""
    sources, gold, projector = list(read_roles(source)), list(read_roles(gold_path)), Projector(settings)
    targets = [Sentence.of(each.sentence.forms) for each in gold]
    systems = {"Direct, over SimAlign": _direct(sources, targets, projector.encoder)} if baseline else {}
    plain = replace(settings, relabel=False)
    steps = {
        "No filters": replace(plain, filters="none"),
        "The paper's filters": replace(plain, filters="paper"),
        "Default filters": plain,
        "+ re-labelling": settings,
        "+ Russian rolesets": replace(settings, rolesets="rupb"),
    }
    for labelled, variants in (
        (True, steps),
        (False, {"The same from raw English": steps["+ Russian rolesets"]}),
    ):
        fresh = (Sentence.of(each.forms) for each in targets)
        pairs = [Pair(each, target, labelled) for each, target in zip(sources, fresh, strict=True)]
        pairs = [pair for chunk in projector.prepare(pairs) for pair in chunk]
        for name, variant in variants.items():
            for mode in ("precise", "balanced"):
                results = projector.finish(pairs, replace(variant, mode=mode))
                systems[f"{name}, {mode}"] = [result.target for result in results]
    parsed = [Labelled(pair.target) for pair in pairs]
    for name, labeller in (("English", projector.source_labeller), ("Russian", projector.target_labeller)):
        if labeller is not None:
            systems[f"{name} labeller alone"] = found = _label(labeller, projector.encoder, parsed)
            systems[f"{name} labeller, Russian rolesets"] = [
                projector.rolesets.convert(each) for each in found
            ]
    scorers = {name: _score(gold, found, partial=is_partial(gold)) for name, found in systems.items()}
    rows: list[list[Cell]] = [[name, *score_cells(scorer)] for name, scorer in scorers.items()]
    note = f"{SCORE_NOTE}\n{protocol_note(next(iter(scorers.values())))}"
    return Table(f"Russian roles in {len(gold):,} sentences", ["System", *SCORE_COLUMNS], rows, note)


def bench_labeller(
    lang: str, split: Literal["dev", "test"], encoder: Encoder, model: Path | None = None
) -> Table:
    """English against gold; Russian against UP 2.0's own output, which is silver."""
    labeller = load_labeller(lang, encoder, model)
    if lang == "en":
        sets = {"EWT": (list(read_ewt(split)), True), "UP 1.0 EWT": (list(read_up1(split)), False)}
    else:
        sets = {
            f"UP 2.0 {name} (silver)": (list(read_up2_russian(name, split)), False)
            for name in ("gsd", "taiga")
        }
    rows: list[list[Cell]] = []
    for name, (gold, given) in sets.items():
        scorer = _score(gold, _label(labeller, encoder, gold, given=given), partial=False)
        heads, spans = scorer.arguments("heads"), scorer.joined_spans
        cells = [heads.precision, heads.recall, heads.f1, spans.f1 if given else None]
        rows.append([name, "given" if given else "found", scorer.predicates.f1, scorer.senses.f1, *cells])
    columns = ["Data", "Predicates", "Pred F1", "Sense F1", "Head P", "Head R", "Head F1", "Span F1"]
    return Table(
        f"The {lang} labeller, {split}", columns, rows, "All arguments, labelled. Spans as in CoNLL-2005."
    )
