"""The result of projecting one sentence pair's roles."""

from dataclasses import dataclass, field

from filters.change import Change
from projection.align.links import Link
from srl.roles import Labelled


@dataclass(slots=True)
class ProjectedPair:
    """A source sentence, its translation with the roles it received, and how they got there."""

    source: Labelled
    target: Labelled
    links: list[Link] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    """What was lost, removed or repaired. An unusable pair has one change, `skipped`."""

    @property
    def skipped(self) -> bool:
        return any(change.action == "skipped" for change in self.changes)
