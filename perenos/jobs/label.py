"""Labelling roles in one language, with no translation at hand."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal

from perenos_core.batching import CHUNK_WORDS, chunks
from perenos_core.encoder import BASE
from perenos_core.encoder.model import Encoder
from perenos_core.errors import InputError
from perenos_core.files import refuse_overwrite, write_whole
from perenos_core.languages import check_script
from perenos_core.progress import log, task
from perenos_core.sentence import MAX_WORDS
from perenos_core.syntax import load_syntax
from projection.settings import Rolesets, Settings
from srl.formats import extra_columns_of, format_roles, has_roles, roles_header
from srl.framebank.labelling import FrameBankRoles, beside_labellers, find_arguments
from srl.labeller.shipped import load_labeller
from srl.roles import Labelled
from srl.rolesets import RussianRolesets
from srl.rolesets.notes import Note
from srl.texts import Text, as_labelled, listed, read_sentences


def _check_scheme(scheme: str, lang: str, rolesets: str, embedding: str | None, syntax: str) -> None:
    if scheme not in ("propbank", "framebank"):
        raise InputError(f"unknown scheme {scheme!r}; use propbank or framebank")
    if scheme == "propbank":
        if embedding is not None:
            raise InputError("--embedding has no use with --scheme propbank; drop it")
    elif lang != "ru":
        raise InputError(f"FrameBank's roles are for Russian, not {lang!r}; use --lang ru")
    elif rolesets != "propbank":
        raise InputError(f"--rolesets {rolesets} has no use with --scheme framebank; drop one of them")
    elif syntax.lower() == "none":
        raise InputError("--scheme framebank needs a tree; drop --syntax none (a file's own trees are kept)")


class RoleLabeller:
    """Holds one language's labeller, and labels any number of sentences."""

    def __init__(
        self,
        lang: str,
        *,
        scheme: Literal["propbank", "framebank"] = "propbank",
        model: str | Path | None = None,
        rolesets: Rolesets = "propbank",
        embedding: str | None = None,
        syntax: str = "auto",
        encoder: str = BASE,
        device: str = "auto",
    ) -> None:
        self.lang = Settings(lang=lang, rolesets=rolesets).lang
        _check_scheme(scheme, self.lang, rolesets, embedding, syntax)
        self._encoder, folder = Encoder(encoder, device=device), Path(model) if model else None
        self._framebank: FrameBankRoles | None = None
        if scheme == "framebank":
            self._encoder, embedding = beside_labellers(self._encoder, embedding)
            self._framebank = FrameBankRoles.load(self._encoder, folder, embedding)
        self._labeller = load_labeller(self.lang, self._encoder, None if self._framebank else folder)
        self._syntax = load_syntax(syntax, self.lang)
        self.dropped = 0
        """How many roles so far had no place in Russian PropBank's rolesets."""
        self._rolesets = RussianRolesets.load() if rolesets == "rupb" else None

    def label(
        self, texts: Iterable[Text], *, tokenized: bool = False, keep_predicates: bool = False
    ) -> Iterator[Labelled]:
        """Each sentence with its roles; an overlong one has none.

        With `keep_predicates`, the words that `Labelled` sentences mark are the predicates. Their rolesets
        and arguments are found afresh.
        """
        sentences = (as_labelled(text, self.lang, tokenized=tokenized) for text in listed(texts))
        for chunk in chunks(sentences, lambda each: len(each.sentence.words), CHUNK_WORDS):
            self._syntax.parse([each.sentence for each in chunk])
            words = [each.sentence.forms if len(each.sentence.words) <= MAX_WORDS else [] for each in chunk]
            given = (
                [dict.fromkeys(p.word for p in each.predicates) for each in chunk]
                if keep_predicates
                else None
            )
            encoded = self._encoder(words, self._labeller.layers)
            if self._framebank:
                parsed = [each.sentence for each in chunk]
                yield from self._framebank.label(find_arguments(parsed, encoded, self._labeller, given))
                continue
            found = self._labeller.label(encoded, given, detect=not keep_predicates)
            for each, predicates in zip(chunk, found, strict=True):
                labelled = Labelled(each.sentence, predicates)
                yield self._renamed(labelled)

    def _renamed(self, labelled: Labelled) -> Labelled:
        if self._rolesets is None:
            return labelled
        notes: list[Note] = []
        renamed = self._rolesets.convert(labelled, notes)
        self.dropped += sum(note.action == "removed" for note in notes)
        return renamed

    def label_file(
        self,
        file: str | Path,
        out: str | Path,
        *,
        tokenized: bool = False,
        documents: bool = False,
        keep_predicates: bool = False,
    ) -> Counter[str]:
        """Write a file's roles to `out` in UP 2.0's format, and return the counts."""
        file, out = Path(file), Path(out)
        refuse_overwrite([out], [file])

        def read() -> Iterator[Labelled]:
            return read_sentences(file, self.lang, tokenized=tokenized, document=documents)

        if keep_predicates and not has_roles(file):
            raise InputError("no predicates to keep; give a role file, or drop --keep-predicates", file)
        if not (total := sum(1 for _ in read())):
            raise InputError("no sentences; give a file with some", file)
        check_script(
            ("".join(each.sentence.forms) for each in read()),
            self.lang,
            file,
            "name its language with --lang",
        )
        counts, columns = Counter({"sentences": 0, "predicates": 0, "arguments": 0}), extra_columns_of(file)
        dropped = self.dropped
        with write_whole(out) as output, task("Labelling", total) as advance:
            output.write(roles_header(columns))
            for labelled in self.label(read(), keep_predicates=keep_predicates):
                output.write(format_roles(labelled, columns))
                n_arguments = sum(len(each.arguments) for each in labelled.predicates)
                counts.update(sentences=1, predicates=len(labelled.predicates), arguments=n_arguments)
                if len(labelled.sentence.words) > MAX_WORDS:
                    counts["skipped sentences"] += 1
                    log.info(
                        "Sentence %d is over %d words, and has no roles.", counts["sentences"], MAX_WORDS
                    )
                advance(1)
        if self.dropped > dropped:
            counts["roles with no place in Russian PropBank"] = self.dropped - dropped
        return counts
