"""Pairing source trees with their translations and gold, and checking them all before any heavy work."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from perenos_core.errors import InputError
from perenos_core.files import read_text
from rst.formats import SEGMENT_SUFFIXES, TREE_SUFFIXES, pairing_key, read_documents, source_files, tree_files
from rst.offsets import require_same_text
from rst.tree import Document, Node
from rst.treebanks import load_treebank, named_split

_SEGMENTED = (*TREE_SUFFIXES, *SEGMENT_SUFFIXES)


class TreePair(NamedTuple):
    source: Document
    target: str | Document
    """A document where the user gives the EDUs."""
    gold: Document | None


class _Place(NamedTuple):
    """Where a document can be read again, so that a large folder is not held in memory."""

    name: str
    path: Path
    number: int


def _read(path: Path) -> list[Document]:
    """A file's documents. Plain text is one document with an EDU a line."""
    if path.suffix.lower() in _SEGMENTED:
        return read_documents(path)
    text, edus, start = read_text(path), [], 0
    for line in text.split("\n"):
        if line.strip():
            edus.append(Node(start + len(line) - len(line.lstrip()), start + len(line.rstrip())))
        start += len(line) + 1
    return [Document(path.stem, text, edus)]


def _target_files(target: Path, sources: list[Path]) -> list[Path]:
    """A folder's texts, or its segmented files if it has no texts."""
    if not target.is_dir():
        return source_files(target)
    texts = [path for path in tree_files(target, [".txt"]) if not path.name.endswith(".links.txt")]
    files = texts or sorted(
        set(source_files(target, (".txt", *_SEGMENTED))) - {*sources, *target.glob("*.links.txt")}
    )
    return [file for path in files for file in source_files(path)]


class Inputs:
    def __init__(self, source: Path, target: Path, *, edus: bool, gold: str | Path | None) -> None:
        self._edus, self._read = edus, lru_cache(maxsize=2)(_read)
        source_paths = source_files(source)
        if source_paths[0].suffix.lower() not in TREE_SUFFIXES:
            raise InputError(
                f"the suffix {source.suffix!r} names no format of trees; use {', '.join(TREE_SUFFIXES)}",
                source,
            )
        target_paths = _target_files(target, source_paths)
        self.files = [*source_paths, *target_paths]
        sources, targets = self._places(source_paths), self._places(target_paths)
        if len(sources) == len(targets) == 1 and not target.is_dir():
            targets = dict(zip(sources, targets.values(), strict=True))
        self._pairs = {key: (place, targets[key]) for key, place in sources.items() if key in targets}
        if not self._pairs:
            name = next(iter(sources.values())).name
            raise InputError(
                f"no translation is named as a source is; name that of {name} {name}.txt", target
            )
        self.names = [place.name for place, _ in self._pairs.values()]
        self.unpaired = {
            place.name: f"{place.name}: no {partner} of that name in {where}"
            for places, partner, where in ((sources, "translation", target), (targets, "source", source))
            for key, place in places.items()
            if key not in self._pairs
        }
        self.gold = self._gold(gold) if gold else {}

    def _places(self, paths: Iterable[Path]) -> dict[str, _Place]:
        places: dict[str, _Place] = {}
        for path in paths:
            documents = self._read(path)
            for number, document in enumerate(documents):
                name = document.name if len(documents) > 1 else path.stem
                if len(documents) > 1 and (not name.isprintable() or not name or set(name) & set("/\\")):
                    raise InputError(f"the document's name {name!r} cannot name a file; rename it", path)
                if other := places.get(pairing_key(name)):
                    raise InputError(
                        f"{name!r} is named as a document of {other.path.name} is; rename one", path
                    )
                places[pairing_key(name)] = _Place(name, path, number)
        return places

    def _document(self, place: _Place) -> Document:
        return replace(self._read(place.path)[place.number], name=place.name)

    def _gold(self, gold: str | Path) -> dict[str, Document]:
        named = named_split(gold)
        documents = load_treebank(*named) if named else read_documents(gold)
        self.files += [] if named else source_files(Path(gold))
        found = {pairing_key(document.name): document for document in documents}
        if len(documents) == len(self._pairs) == 1:
            found = dict.fromkeys(self._pairs, documents[0])
        paired = {
            key: replace(found[key], name=pair[0].name) for key, pair in self._pairs.items() if key in found
        }
        if not paired:
            raise InputError(f"no gold tree is named as a source is; name one {self.names[0]}.rs3", gold)
        for key, document in paired.items():
            require_same_text(document.name, document.text, self._document(self._pairs[key][1]).text)
        return paired

    def pairs(self) -> Iterator[TreePair]:
        for key, (source, target) in self._pairs.items():
            document = self._document(target)
            yield TreePair(
                self._document(source), document if self._edus else document.text, self.gold.get(key)
            )
