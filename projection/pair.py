"""One sentence pair, before and after its roles are projected."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from filters.change import Change
from perenos_core.display import Displayed
from perenos_core.sentence import MAX_WORDS, Sentence
from projection.align.links import Link
from srl.roles import Labelled

if TYPE_CHECKING:
    import numpy as np

    from perenos_core.encoder.model import Encoded


@dataclass(slots=True)
class Pair:
    """A source sentence and its translation. The pipeline fills in whatever is missing."""

    source: Labelled
    target: Sentence
    labelled: bool = True
    """Whether the source's roles are there, or have yet to be found."""
    links: list[Link] | None = None
    grid: "np.ndarray | None" = None
    """Link confidences, (n_source, n_target)."""
    encoded: "Encoded | None" = None
    """The target's vectors."""
    given_tree: bool = False
    notes: list[Change] = field(default_factory=list)

    @property
    def size(self) -> int:
        return len(self.source.sentence.words) + len(self.target.words)

    @property
    def fault(self) -> Change | None:
        """Why the pair cannot be used, if it cannot."""
        for side, sentence in (("source", self.source.sentence), ("target", self.target)):
            if not sentence.words:
                return Change("empty-side", "skipped", f"The {side} has no words.")
            if len(sentence.words) > MAX_WORDS:
                reason = f"The {side} has {len(sentence.words):,} words, and the limit is {MAX_WORDS:,}."
                return Change("too-long", "skipped", reason)
        return None


@dataclass(slots=True)
class ProjectedPair(Displayed):
    """A source sentence, its translation with the roles it received, and how they got there."""

    source: Labelled
    target: Labelled
    links: list[Link] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    """What was lost, removed or repaired. An unusable pair has a change `skipped`."""

    @property
    def skipped(self) -> bool:
        return any(change.action == "skipped" for change in self.changes)
