"""One target sentence's roles as the filters see and change them. Every change is recorded."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property

from filters.change import Change
from filters.registry import Filter, Registry
from filters.wordlists import WordLists
from perenos_core.sentence import Span, Word
from perenos_core.syntax.tree import Tree
from srl.roles import Argument, Labelled, Predicate

RoleRule = Callable[["Scene"], None]
ROLE_FILTERS: Registry[RoleRule] = Registry()


class Scene:
    """Predicates are named by their word, since their objects are replaced as they change."""

    def __init__(self, labelled: Labelled, lists: WordLists) -> None:
        self.sentence, self.words, self.lists = labelled.sentence, labelled.sentence.words, lists
        self.predicates: dict[int, Predicate] = {each.word: each for each in labelled.predicates}
        self.changes: list[Change] = []
        self.filter: Filter[RoleRule] | None = None

    @cached_property
    def tree(self) -> Tree:
        return Tree(self.sentence)

    def arguments(self) -> Iterator[tuple[int, Argument, Word]]:
        """Each argument that is still there when its turn comes, with its predicate and its head word."""
        for at, predicate in list(self.predicates.items()):
            for argument in predicate.arguments:
                if at in self.predicates and any(each is argument for each in self.predicates[at].arguments):
                    yield at, argument, self.words[head_of(argument)]

    def is_free(self, at: int, word: int) -> bool:
        """Whether a word is neither the predicate nor in one of its arguments."""
        return word != at and not any(each.extent.covers(word) for each in self.predicates[at].arguments)

    def remove(self, at: int, argument: Argument) -> None:
        self._record(Change("", "removed", ""), at, argument)
        self._swap(at, argument, None)

    def relabel(self, at: int, argument: Argument, role: str) -> None:
        self._record(Change("", "relabelled", "", result=role), at, argument)
        self._swap(at, argument, replace(argument, role=role))

    def move(self, at: int, argument: Argument, head: int, span: Span) -> None:
        result = f"{self._text(span)} (head {self.words[head].form})"
        self._record(Change("", "moved", "", result=result), at, argument)
        self._swap(at, argument, replace(argument, head=head, span=span))

    def add(self, at: int, argument: Argument) -> None:
        self._record(Change("", "added", ""), at, argument)
        self._swap(at, None, argument)

    def remove_predicate(self, at: int) -> None:
        self._record(Change("", "removed", ""), at, None)
        del self.predicates[at]

    def _swap(self, at: int, old: Argument | None, new: Argument | None) -> None:
        kept = [
            each for each in (*self.predicates[at].arguments, new) if each is not None and each is not old
        ]
        self.predicates[at] = replace(
            self.predicates[at], arguments=tuple(sorted(kept, key=lambda a: a.extent))
        )

    def _text(self, span: Span) -> str:
        return " ".join(word.form for word in self.words[slice(*span)])

    def _record(self, change: Change, at: int, argument: Argument | None) -> None:
        assert self.filter is not None
        label, span = (argument.role, argument.extent) if argument else ("", Span(at, at + 1))
        change = replace(change, filter=self.filter.name, reason=self.filter.reason, label=label, span=span)
        self.changes.append(replace(change, predicate=self.predicates[at].roleset, text=self._text(span)))


def head_of(argument: Argument) -> int:
    return argument.head_words.start


def apply_filters(labelled: Labelled, filters: Iterable[Filter[RoleRule]], lists: WordLists) -> list[Change]:
    """Run the filters in order, changing `labelled` in place."""
    scene = Scene(labelled, lists)
    for scene.filter in filters:
        scene.filter.rule(scene)
    labelled.predicates = list(scene.predicates.values())
    return scene.changes
