"""A projection run against gold, in both modes and with and without filters."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from eval.roles import check_same_words, is_partial, protocol_note, role_tables
from perenos_core.errors import InputError
from perenos_core.sentence import Sentence
from perenos_core.table import Cell, Table
from projection.settings import Mode, Settings
from srl.formats import lacks_words, read_roles
from srl.metrics import RoleScorer
from srl.roles import Labelled

SCORE_COLUMNS = ("Pred R", "Head P", "Head R", "Head F1", "Unlab F1", "Span P", "Span R", "Span F1", "All F1")
SCORE_NOTE = (
    "Pred R: predicates found. Head and Span: core arguments. Unlab: their heads, labels ignored."
    " All: heads of all arguments."
)


def score_cells(scorer: RoleScorer) -> list[Cell]:
    heads, spans = scorer.arguments("heads", core=True), scorer.arguments("spans", core=True)
    unlabelled = scorer.arguments("heads", core=True, labelled=False)
    cells = [heads.precision, heads.recall, heads.f1, unlabelled.f1, spans.precision, spans.recall, spans.f1]
    return [scorer.predicates.recall, *cells, scorer.arguments("heads").f1]


class GoldComparison:
    """Scores a run's sentences as they come. Gold is checked against the target's words first."""

    def __init__(
        self,
        path: Path,
        target_path: Path | None,
        targets: Iterable[Sentence],
        own: Settings,
        partial: bool | None,
    ) -> None:
        words = target_path if lacks_words(path) else None
        for number, (gold, target) in enumerate(zip_longest(read_roles(path, words=words), targets), 1):
            if gold is None or target is None:
                more = "fewer" if gold is None else "more"
                raise InputError(
                    f"{more} sentences than the target: they part at {number:,}; give one for each", path
                )
            check_same_words(gold.sentence, target, number, path)
        self.partial = is_partial(read_roles(path, words=words)) if partial is None else partial
        self._gold = read_roles(path, words=words)
        self._own = replace(own, mode=own.mode or "precise")
        modes: tuple[Mode, ...] = ("precise", "balanced")
        filters = ("none", own.filters if own.filters != "none" else "default")
        self._scorers = [
            (replace(own, mode=mode, filters=chosen), RoleScorer(self.partial))
            for mode in modes
            for chosen in filters
        ]
        self.scorer = next(scorer for settings, scorer in self._scorers if settings == self._own)
        self.variants = [settings for settings, scorer in self._scorers if scorer is not self.scorer]
        """The settings that the run has to try beside its own."""

    def add(self, target: Labelled, variants: Sequence[Labelled]) -> Labelled:
        """Score the next sentence, as the run's settings and each variant gave it, and return its gold."""
        gold, others = next(self._gold), iter(variants)
        for _, scorer in self._scorers:
            scorer.add(gold, target if scorer is self.scorer else next(others))
        return gold

    def _row(self, settings: Settings, scorer: RoleScorer) -> list[Cell]:
        return [f"{settings.mode}{'*' * (scorer is self.scorer)}", settings.filters, *score_cells(scorer)]

    def tables(self) -> list[Table]:
        rows = [self._row(*each) for each in self._scorers]
        note = f"* This run, which the other tables describe. {SCORE_NOTE}\n{protocol_note(self.scorer)}"
        return [
            Table("Both modes, with and without filters", ["Mode", "Filters", *SCORE_COLUMNS], rows, note),
            *role_tables(self.scorer),
        ]
