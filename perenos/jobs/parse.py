"""`rst parse`: texts in files, trees out."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from perenos_core.errors import InputError
from perenos_core.files import refuse_overwrite, suffix_of
from perenos_core.progress import log, task
from perenos_core.word_ends import visible
from rst.formats import (
    LINKS_SUFFIX,
    SEGMENT_SUFFIXES,
    TREE_SUFFIXES,
    read_any_format,
    require_file_name,
    source_files,
    write_document,
)
from rst.parser.model import Parser, require_parsable
from rst.tree import Document

_NAMED = 20


def input_files(source: Path) -> list[Path]:
    """A file; or a folder's plain texts, or if it has none its segmented files."""
    files = source_files(source, (".txt", *TREE_SUFFIXES, *SEGMENT_SUFFIXES))
    if not source.is_dir():
        return files
    files = [path for path in files if not path.name.endswith(LINKS_SUFFIX)]
    return [path for path in files if suffix_of(path) == ".txt"] or files


def read_inputs(source: str | Path, edus: bool = False) -> Iterator[Document]:
    """The documents of a file or folder that have text. In plain text, each line counts as an EDU."""
    for path in input_files(Path(source)):
        yield from filter(_has_text, read_any_format(path, needs_edus=edus))


def _has_text(document: Document) -> bool:
    return bool(visible(document.text)[0].strip())


def _check(files: Sequence[Path], edus: bool) -> tuple[list[str], list[str], int]:
    """Read everything once before any heavy work: the names with text, those without, and the characters."""
    names: dict[str, tuple[str, Path]] = {}
    empty, size = [], 0
    for path in files:
        for document in read_any_format(path, needs_edus=edus):
            if not _has_text(document):
                empty.append(document.name)
                continue
            require_file_name(document.name, path)
            require_parsable(document, path)
            if other := names.get(document.name.casefold()):
                raise InputError(
                    f"{document.name!r} is named as a document of {other[1].name} is; rename one", path
                )
            names[document.name.casefold()] = document.name, path
            size += len(document.text)
    return [name for name, _ in names.values()], empty, size


def parse(
    source: str | Path,
    out: str | Path,
    *,
    inventory: str | None = None,
    edus: bool = False,
    size: str = "base",
    model: str | Path | None = None,
    encoder: str | None = None,
    device: str = "auto",
) -> Counter[str]:
    """Write `STEM.rs3` into the folder `out` for each document of a file or folder, and return counts."""
    source, out = Path(source), Path(out)
    if out.exists() and not out.is_dir():
        raise InputError("a file stands where the output folder should go; choose another --out", out)
    files = input_files(source)
    names, empty, n_characters = _check(files, edus)
    if not names:
        raise InputError("there is no text here; give a document with at least one word", source)
    refuse_overwrite((out / f"{name}.rs3" for name in names), files)
    parser, counts = Parser.load(size, model, device, encoder=encoder), Counter[str]()
    with task("Parsing", n_characters) as advance:
        for tree in parser.parse(read_inputs(source, edus), inventory, edus=edus):
            for line in write_document(tree, out / f"{tree.name}.rs3"):
                log.warning("%s: %s", tree.name, line)
            counts.update({"documents": 1, "EDUs": len(tree.edus())})
            advance(len(tree.text))
    if empty:
        counts["empty documents"] = len(empty)
        log.warning("Skipped as they have no text (%d): %s", len(empty), ", ".join(empty[:_NAMED]))
    return counts
