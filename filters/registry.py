"""Filters by name, and the choice of which ones run."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from perenos_core.errors import InputError

Rule = TypeVar("Rule", bound=Callable[..., Any])


@dataclass(frozen=True)
class Filter(Generic[Rule]):
    """A named rule. Its function's docstring gives the reason and, after a blank line, an example."""

    name: str
    rule: Rule
    sets: frozenset[str]
    """The named sets that it belongs to, such as `default` and `paper`."""
    lists: tuple[str, ...] = ()
    """The word lists that it reads. It runs only for a language that has them all."""

    @property
    def reason(self) -> str:
        return " ".join((self.rule.__doc__ or "").strip().split("\n\n")[0].split())


class Registry(Generic[Rule]):
    """Filters in the order in which they run."""

    def __init__(self) -> None:
        self.filters: list[Filter[Rule]] = []

    def add(self, *sets: str, lists: Sequence[str] = ()) -> Callable[[Rule], Rule]:
        """Register the decorated function under its own name, with hyphens."""

        def register(rule: Rule) -> Rule:
            self.filters.append(Filter(rule.__name__.replace("_", "-"), rule, frozenset(sets), tuple(lists)))
            return rule

        return register

    def select(self, chosen: str, without: Iterable[str], lists: Iterable[str]) -> list[Filter[Rule]]:
        """`chosen` is `none`, or sets and filters with commas between. `lists` are the word lists at hand."""
        wanted, unwanted, available = self._expand([chosen]), self._expand(without), set(lists)
        return [f for f in self.filters if f.name in wanted - unwanted and available.issuperset(f.lists)]

    def _expand(self, names: Iterable[str]) -> set[str]:
        groups = {"none": set[str]()} | {f.name: {f.name} for f in self.filters}
        for member in self.filters:
            for group in member.sets:
                groups.setdefault(group, set()).add(member.name)
        asked = [name.strip().lower() for text in names for name in text.split(",") if name.strip()]
        if unknown := [name for name in asked if name not in groups]:
            raise InputError(f"unknown filter {unknown[0]!r}; use any of {', '.join(groups)}")
        return set().union(*(groups[name] for name in asked))
