"""A language's word lists: text files with an entry a line, which a user can replace."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from perenos_core.errors import InputError
from perenos_core.files import read_lines
from perenos_core.sentence import Word
from perenos_core.spelling import fold

SHIPPED = Path(__file__).parent / "words"


def _read(path: Path) -> frozenset[str]:
    entries = (line.partition("#")[0].split() for line in read_lines(path))
    return frozenset(" ".join(map(fold, entry)) for entry in entries if entry)


class WordLists(Mapping[str, frozenset[str]]):
    """The folded entries of each list, by its file's stem. A file in `folder` replaces the shipped one."""

    def __init__(self, lang: str, folder: Path | None = None) -> None:
        self.paths = {path.stem: path for path in sorted((SHIPPED / lang).glob("*.txt"))}
        if folder is not None:
            own = {path.stem.lower(): path for path in sorted(folder.glob("*.[tT][xX][tT]"))}
            known = sorted({path.stem for path in SHIPPED.glob("*/*.txt")})
            if not own or own.keys() - known:
                found = f"an unknown list {min(own.keys() - known)}.txt" if own else "no .txt file"
                raise InputError(f"{found}; give a folder of lists named any of {', '.join(known)}", folder)
            self.paths |= own
        self._lists = {name: _read(path) for name, path in self.paths.items()}

    def __getitem__(self, name: str) -> frozenset[str]:
        return self._lists[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._lists)

    def __len__(self) -> int:
        return len(self._lists)

    def holds(self, name: str, word: Word) -> bool:
        """Whether a list has the word's form or lemma. A list that the language lacks has nothing."""
        entries = self._lists.get(name, ())
        return fold(word.form) in entries or fold(word.lemma) in entries
