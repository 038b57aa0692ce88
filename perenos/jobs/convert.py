"""Converting files of trees or of roles, one or a folder of them."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from perenos.layered.document import LayeredDocument
from perenos.layered.files import is_layered, named_sentences, read_layered
from perenos.layered.json_file import write_layered
from perenos_core.errors import InputError
from perenos_core.files import refuse_overwrite, staged, suffix_of, uncompressed
from rst.binary import binarise
from rst.formats import (
    COLLECTION_SUFFIXES,
    SUFFIXES,
    read_documents,
    require_file_name,
    source_files,
    tree_files,
    write_documents,
)
from rst.formats.losses import losses
from rst.tree import Document
from rst.treebanks import load_treebank, named_split
from srl.formats import has_roles, read_roles, write_roles
from srl.roles import Labelled

_ROLES = ".conllup"


@dataclass(slots=True)
class Conversion:
    """The files that were written, and a line for each thing that was mended, skipped or left out."""

    written: list[Path] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def convert(
    source: str | Path,
    target: str | Path,
    *,
    to: str | None = None,
    binary: bool = False,
    lang: str | None = None,
    words: str | Path | None = None,
    roles: str | Path | None = None,
) -> Conversion:
    """Convert a file, a folder or a treebank such as `rus.rrg:test`. A fault in any input writes nothing.

    With `to`, the target is a folder that gets a file for each document. `binary` binarises trees, `lang`
    tokenises for DISRPT's formats, and `words` holds the sentences of a stand-off role file.
    With `roles`, a role file over the trees' text, JSON holds both layers. Other formats take one from it.
    """
    source, target = Path(source), Path(target)
    suffix, is_folder = _format(target, to)
    result, named = Conversion(), named_split(source)
    layered = roles is not None or is_layered(source)
    inputs = source_files(source) if layered else [] if named else _inputs(source, suffix, result)
    with TemporaryDirectory() as scratch:
        outputs = _Outputs(Path(scratch), target, suffix if is_folder else None)
        if layered:
            both = read_layered(source, roles, words=words)
            for group in [[each] for each in both] if is_folder else [both]:
                result.notes += _write_layers(group, outputs, suffix, binary, lang)
        elif suffix == _ROLES:
            if named or (len(inputs) > 1 and not is_folder):
                raise InputError("only a file of roles converts to one .conllup file; name one", source)
            for path in inputs:
                write_roles(outputs.add(uncompressed(path).stem)[1], read_roles(path, words=words))
        else:
            batches = [load_treebank(*named)] if named else (_read(path) for path in inputs)
            if not is_folder:
                batches = [[document for batch in batches for document in batch]]
            for batch in batches:
                for documents in [[document] for document in batch] if is_folder else [batch]:
                    result.notes += _write(documents, outputs, binary, lang)
        refuse_overwrite(outputs.files, [*inputs, *(Path(each) for each in (words, roles) if each)])
        for path, draft in outputs.files.items():
            with staged(path) as partial:
                shutil.copyfile(draft, partial)
    result.written = list(outputs.files)
    return result


def _format(target: Path, to: str | None) -> tuple[str, bool]:
    """The suffix to write, and whether the target is a folder."""
    known = (*SUFFIXES, _ROLES)
    names = ", ".join(suffix[1:] for suffix in known)
    own = target.suffix.lower() if target.suffix.lower() in known and not target.is_dir() else None
    suffix = own if to is None else "." + to.lower().lstrip(".")
    if suffix is None:
        raise InputError(
            f"no format to write; end a file's name in one, or give a folder --to: {names}", target
        )
    if suffix not in known:
        raise InputError(f"no format is named {to!r}; choose one of {names}")
    if own not in (None, suffix) or (own is None and target.is_file()):
        raise InputError(f"--to {to} needs a folder or a {suffix} file; change one of them", target)
    return suffix, own is None


def _inputs(source: Path, suffix: str, result: Conversion) -> list[Path]:
    if not source.is_dir():
        return [source]
    files = [path for path in sorted(source.iterdir()) if not path.name.startswith(".")]
    if suffix == _ROLES:
        inputs = [path for path in files if path.is_file() and has_roles(path)]
    else:
        inputs = tree_files(source, SUFFIXES)
    if not inputs:
        raise InputError(
            f"no file directly in this folder converts to {suffix}; name one that has some", source
        )
    result.notes += [
        f"{path}: skipped, as it does not convert to {suffix}" for path in sorted({*files} - {*inputs})
    ]
    return inputs


def _read(path: Path) -> list[Document]:
    if suffix_of(path) == _ROLES:
        raise InputError("roles convert only to .conllup; end the output's name so", path)
    return read_documents(path)


class _Outputs:
    """The files to write, each with its draft. Drafts wait in a scratch folder until every input is read."""

    def __init__(self, scratch: Path, target: Path, suffix: str | None) -> None:
        self.scratch, self.target, self.suffix = scratch, target, suffix
        self.files: dict[Path, Path] = {}
        self.names: set[str] = set()

    def add(self, name: str) -> tuple[Path, Path]:
        path = self.target
        if self.suffix:
            require_file_name(name)
            if name.casefold() in self.names:
                raise InputError(f"two documents are named {name!r}; convert them to different folders")
            self.names.add(name.casefold())
            path = self.target / f"{name}{self.suffix}"
        self.files[path] = self.scratch / f"{len(self.files)}{path.suffix}"
        return path, self.files[path]


def _write_layers(
    documents: Sequence[LayeredDocument], outputs: _Outputs, suffix: str, binary: bool, lang: str | None
) -> list[str]:
    if suffix != _ROLES:
        trees = [each.tree for each in documents]
        return _write(trees, outputs, binary, lang, [each.sentences for each in documents])
    path, draft = outputs.add(documents[0].name)
    write_roles(draft, (labelled for each in documents for labelled in named_sentences(each)))
    return [f"{path} does not hold: the trees"]


def _write(
    documents: Sequence[Document],
    outputs: _Outputs,
    binary: bool,
    lang: str | None,
    sentences: Sequence[Sequence[Labelled]] = (),
) -> list[str]:
    """`sentences` are each document's, where it has roles too."""
    path, draft = outputs.add(documents[0].name)
    if len(documents) > 1 and path.suffix.lower() not in COLLECTION_SUFFIXES:
        fault = f"{len(documents)} documents, and a {path.suffix} file holds one"
        raise InputError(f"{fault}; name a folder and add --to {path.suffix[1:]}", path)
    notes = [f"{document.name}: {repair}" for document in documents for repair in document.repairs]
    lost = losses(documents, "edges", "signals") if binary else []
    if binary:
        documents = [
            replace(d, roots=[binarise(root) for root in d.roots], secondary_edges=[], signals=[])
            for d in documents
        ]
    if sentences and draft.suffix.lower() == ".json":
        write_layered(draft, map(LayeredDocument, documents, sentences))
    else:
        lost += write_documents(documents, draft, lang) + ["the sentences and their roles"] * bool(sentences)
    return notes + ([f"{path} does not hold: {'; '.join(lost)}"] if lost else [])
