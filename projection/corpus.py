"""A parallel corpus on disk, checked whole before any heavy work and then streamed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, repeat
from pathlib import Path

from perenos_core.errors import InputError
from perenos_core.files import count_lines, read_lines
from perenos_core.languages import check_script
from projection.align.pharaoh import check_links, read_links
from projection.bitext import read_bitext
from projection.pair import Pair
from srl.formats import has_roles
from srl.roles import Labelled
from srl.texts import as_labelled, is_plain, read_sentences


@dataclass(frozen=True)
class Corpus:
    """Two files with the same number of sentences or, with no `target`, one TSV or TMX file."""

    source: Path
    target: Path | None = None
    source_lang: str = "en"
    lang: str = "ru"
    tokenized: bool = False
    words: Path | None = None
    """The sentences of a stand-off source."""
    links: Path | None = None
    links_one_based: bool = False
    links_target_first: bool = False

    @property
    def has_roles(self) -> bool:
        return self.target is not None and has_roles(self.source)

    def _side(self, path: Path, lang: str) -> Iterator[Labelled]:
        return read_sentences(
            path, lang, tokenized=self.tokenized, words=self.words if path == self.source else None
        )

    def sentences(self, count: int) -> Iterator[tuple[Labelled, Labelled]]:
        """The first `count` pairs. A plain file's last blank lines are empty sentences where one is due."""
        if self.target is None:
            texts = read_bitext(self.source, self.source_lang, self.lang)
            for source, target in islice(texts, count):
                left = as_labelled(source, self.source_lang, tokenized=self.tokenized)
                yield left, as_labelled(target, self.lang, tokenized=self.tokenized)
            return
        sources, targets = (
            chain(self._side(path, lang), (as_labelled(blank, lang) for blank in repeat("")))
            for path, lang in ((self.source, self.source_lang), (self.target, self.lang))
        )
        yield from islice(zip(sources, targets, strict=False), count)

    def pairs(self, count: int) -> Iterator[Pair]:
        links = repeat(None) if self.links is None else read_links(self.links, **self._conventions)
        labelled = self.has_roles
        for (source, target), given in zip(self.sentences(count), links, strict=False):
            yield Pair(source, target.sentence, labelled, given)

    @property
    def _conventions(self) -> dict[str, bool]:
        return {"one_based": self.links_one_based, "target_first": self.links_target_first}

    def check(self) -> int:
        """Read everything once, refuse a fault of the whole job, and return the number of pairs."""
        if self.target is None:
            count = sum(1 for _ in read_bitext(self.source, self.source_lang, self.lang))
        else:
            count = self._count([(self.source, self.source_lang), (self.target, self.lang)])
        if not count:
            raise InputError("no sentences; give a file with some", self.source)
        if self.links is not None:
            lengths = ((len(s.sentence.words), len(t.sentence.words)) for s, t in self.sentences(count))
            check_links(
                self.links, lengths, one_based=self.links_one_based, target_first=self.links_target_first
            )
        return count

    def check_languages(self, count: int) -> None:
        opening = [
            ["".join(side.sentence.forms) for side in pair] for pair in self.sentences(min(count, 500))
        ]
        check_script(
            (pair[0] for pair in opening), self.source_lang, self.source, "give the English side first"
        )
        remedy = "name its language with --lang"
        check_script((pair[1] for pair in opening), self.lang, self.target or self.source, remedy)

    def _count(self, sides: Sequence[tuple[Path, str]]) -> int:
        counts, blanks, most = [], [], []
        for path, lang in sides:
            sentences, plain = self._side(path, lang), is_plain(path)
            # Plain text has no faults that tokenising would find, so its lines are only counted.
            empty = (not line.strip() for line in read_lines(path)) if plain else (False for _ in sentences)
            count = n_blank = 0
            for is_blank in empty:
                count, n_blank = count + 1, n_blank + is_blank
            counts.append(count)
            blanks.append(f" ({n_blank:,} blank)" if n_blank else "")
            most.append(count_lines(path) if plain and count else count)
        if max(counts) > min(most):
            found = f"{counts[1]:,} sentences{blanks[1]}, but {sides[0][0]} has {counts[0]:,}{blanks[0]}"
            remedy = "give a sentence a line in both, or use project --documents or align --sentences"
            raise InputError(f"{found}; {remedy}", sides[1][0])
        return max(counts)
