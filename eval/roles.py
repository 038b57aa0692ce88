"""A file of predicted roles against a file of gold ones."""

from collections.abc import Iterable
from itertools import zip_longest
from pathlib import Path

from eval.significance import INTERVAL, Estimate, as_json, estimate, signed
from perenos_core.conllu import line_of
from perenos_core.counts import Tally
from perenos_core.errors import InputError
from perenos_core.sentence import Sentence
from perenos_core.spelling import fold
from perenos_core.table import Cell, Table
from srl.formats import lacks_words, read_roles
from srl.matching import Unit
from srl.metrics import UNITS, RoleScorer
from srl.roles import Labelled


def is_partial(gold: Iterable[Labelled]) -> bool:
    """Whether gold is taken as partial when the user does not say: it is if no argument has a head."""
    predicates = (predicate for labelled in gold for predicate in labelled.predicates)
    return all(argument.head is None for predicate in predicates for argument in predicate.arguments)


def check_same_words(gold: Sentence, other: Sentence, number: int, gold_path: Path) -> None:
    """Refuse sentence `number` (from 1) unless it has gold's words, spelling apart.

    A sentence with no words stands for an unusable pair, and passes.
    """
    if not other.words:
        return
    for index, forms in enumerate(zip_longest(gold.forms, other.forms)):
        if None in forms or fold(forms[0]) != fold(forms[1]):
            wanted, found = ("missing" if form is None else repr(form[:40]) for form in forms)
            message = (
                f"word {index + 1} of sentence {number:,} is {wanted} in gold and {found} in the prediction"
            )
            remedy = "predict on gold's own words, with --tokenized"
            raise InputError(f"{message}; {remedy}", gold_path, line_of(gold, index))


def score_roles(
    gold: str | Path, predicted: str | Path, *, partial: bool | None = None, words: str | Path | None = None
) -> RoleScorer:
    """Score two role files with the same sentences. `words` holds the sentences of whichever is stand-off."""
    gold, predicted = Path(gold), Path(predicted)
    gold_words, predicted_words = (
        words if words and lacks_words(path) else None for path in (gold, predicted)
    )
    scorer = RoleScorer(is_partial(read_roles(gold, words=gold_words)) if partial is None else partial)
    pairs = zip_longest(read_roles(gold, words=gold_words), read_roles(predicted, words=predicted_words))
    for number, (wanted, found) in enumerate(pairs, 1):
        if wanted is None or found is None:
            short, long = (gold, predicted) if wanted is None else (predicted, gold)
            message = f"{number - 1:,} sentences, but {number + sum(1 for _ in pairs):,} in {long}"
            raise InputError(f"{message}; give both files the same sentences", short)
        check_same_words(wanted.sentence, found.sentence, number, gold)
        scorer.add(wanted, found)
    if not scorer.predicates.gold:
        raise InputError("no predicate to score against; give the gold file first", gold)
    return scorer


def protocol_note(scorer: RoleScorer) -> str:
    """The protocol in words, for the foot of a table."""
    note = "Full gold: every predicate is scored."
    if scorer.partial:
        note = "Partial gold: only gold's predicates are scored (--full scores all)."
    if not scorer.gold_has_heads:
        note += " Gold has no heads: a head is right when it lies in a gold span."
    return f"{note}{' Core is A0 to A5.' if _has_core(scorer) else ''}\n{signed(scorer.signature)}"


def _units(scorers: list[RoleScorer]) -> list[Unit]:
    """Heads, spans or both: those that gold can judge and that some system has."""
    return [
        unit
        for unit in UNITS
        if any(scorer.arguments(unit).gold and scorer.arguments(unit).predicted for scorer in scorers)
    ] or ["heads"]


def _has_core(scorer: RoleScorer) -> bool:
    """Whether "core" means anything: it does not where every role has a Russian name, as in FrameBank."""
    roles = [role for unit in UNITS for role in scorer.by_role(unit)]
    return not roles or any(role.isascii() for role in roles)


def _measures(scorer: RoleScorer, units: list[Unit]) -> dict[str, Tally]:
    measures = {
        f"{scope} {unit}{'' if labelled else ', unlabelled'}": scorer.argument_tally(
            unit, core=scope == "Core", labelled=labelled
        )
        for scope in (("Core", "All") if _has_core(scorer) else ("All",))
        for unit in units
        for labelled in (True, False)
    }
    if "spans" in units:
        measures["All spans, CoNLL-2005"] = scorer.tallies["joined_spans"]
    return measures | {"Predicates": scorer.tallies["predicates"], "Senses": scorer.tallies["senses"]}


def _tables(
    title: str,
    first: str,
    systems: list[dict[str, Tally]],
    n_sentences: int,
    recall_only: str | None = None,
    note: str = "",
) -> list[Table]:
    """One system's scores with their interval; or two systems' scores, and then their intervals apart."""
    names = dict.fromkeys(name for system in systems for name in system)
    estimates = [estimate({name: each.get(name, Tally()) for name in names}, n_sentences) for each in systems]
    rows, tests = [], []
    for name in names:
        row: list[Cell] = [name, systems[0].get(name, Tally()).total.gold]
        for each in estimates:
            values = [score.value for score in each[name]]
            row += [None, values[1], None] if name == recall_only else values
        leads = [each[name].recall if name == recall_only else each[name].f1 for each in estimates]
        gain, *test = (leads[0] - leads[-1]).difference_cells()
        rows.append([*row, gain if len(leads) > 1 else leads[0].interval_cell()])
        tests.append([name, *(lead.interval_cell() for lead in leads), *test])
    columns = [first, "Gold", "P", "R", "F1"]
    if len(systems) == 1:
        return [Table(title, [*columns, INTERVAL], rows, note)]
    return [
        Table(title, [*columns, "vs P", "vs R", "vs F1", "Gain"], rows, note),
        Table(f"{title}: {INTERVAL}s", [first, "F1", "vs F1", "Gain", "p"], tests),
    ]


def role_tables(scorer: RoleScorer, against: RoleScorer | None = None) -> list[Table]:
    """The summary, core arguments first, then each role. `against` adds a second system."""
    scorers = [scorer] if against is None else [scorer, against]
    units, n_sentences = _units(scorers), scorer.sentences
    note = "Intervals are of F1, or of recall where it stands alone.\n"
    note += "vs: the second system. Gain: F1 less vs F1, with a paired test.\n" * bool(against)
    # Partial gold cannot say that a predicate is wrong, so precision would always be 100.
    recall_only, summary = (
        "Predicates" if scorer.partial else None,
        [_measures(each, units) for each in scorers],
    )
    title = f"Roles in {n_sentences:,} sentences"
    tables = _tables(title, "Measure", summary, n_sentences, recall_only, note + protocol_note(scorer))
    for unit in units:
        by_role = [each.role_tallies(unit) for each in scorers]
        tables += _tables(f"{unit.capitalize()} by role", "Role", by_role, n_sentences)
    return tables


def role_json(scorer: RoleScorer, against: RoleScorer | None = None) -> dict[str, object]:
    """Every score and count, with the summary's intervals."""
    units = _units([scorer] if against is None else [scorer, against])

    def estimates(each: RoleScorer) -> dict[str, dict[str, Estimate]]:
        return {name: row._asdict() for name, row in estimate(_measures(each, units), each.sentences).items()}

    intervals = as_json(estimates(scorer), estimates(against) if against else None)
    return scorer.as_dict() | intervals | ({"against": against.as_dict()} if against else {})
