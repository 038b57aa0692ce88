"""Parallel text in one file: TSV or TMX."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import IO, cast

from lxml import etree

from perenos_core.cells import unquoted
from perenos_core.errors import InputError
from perenos_core.files import open_bytes, read_lines, suffix_of
from perenos_core.languages import language_code

_BARS = re.compile(r"(?:^|\s)\|\|\|(?:\s|$)")
_LINKS = re.compile(r"(?:\d+[-p?]\d+(?:\s+|$))+")
_HEADER_ROWS = 5
_FORMATTING = frozenset({"bpt", "ept", "it", "ph", "ut"})
_LANG = "{http://www.w3.org/XML/1998/namespace}lang"


def read_bitext(path: Path, source_lang: str, lang: str) -> Iterator[tuple[str, str]]:
    """Stream each pair's source and target text. A side that is missing is empty."""
    if not path.is_file():
        raise InputError("no such file; give a TSV or TMX file, or a --target beside the source", path)
    if suffix_of(path) in {".tmx", ".xml"}:
        with open_bytes(path) as file:
            yield from _read_tmx(file, path, source_lang, lang)
    else:
        yield from _read_tsv(path, source_lang, lang)


def tsv_cell(text: str) -> str:
    """A line of text as a cell that reads back the same, and that no spreadsheet takes for a formula."""
    text = f" {text}" if text[:1] in tuple("=+-@") else text
    return '"' + text.replace('"', '""') + '"' if text.startswith('"') else text


def _header_columns(cells: list[str], source_lang: str, lang: str) -> list[int] | None:
    names = [language_code(cell.strip('" ')) for cell in cells]
    sides = (source_lang, "source", "src", "original"), (lang, "target", "tgt", "trg", "translation")
    found = [next((names.index(name) for name in side if name in names), None) for side in sides]
    columns = [place for place in found if place is not None]
    return columns if len(set(columns)) == 2 else None


def _rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    """The lines that are not blank, as cells. One with no tab may be in fast_align's form."""
    for number, line in enumerate(read_lines(path), 1):
        if line.strip():
            yield number, line.split("\t") if "\t" in line else _BARS.split(line)


def _header(path: Path, source_lang: str, lang: str) -> tuple[list[int], int] | None:
    """The two sides' columns and the number of all, if the file has a header."""
    for place, (number, cells) in enumerate(islice(_rows(path), _HEADER_ROWS)):
        if columns := _header_columns(cells, source_lang, lang):
            if place:
                remedy = (
                    f"delete the rows above it, or if it is a pair head the file {source_lang} and {lang}"
                )
                raise InputError(f"this looks like the header; {remedy}", path, number)
            return columns, len(cells)
    return None


def _read_tsv(path: Path, source_lang: str, lang: str) -> Iterator[tuple[str, str]]:
    header = _header(path, source_lang, lang)
    columns, width = header or ([0, 1], 2)
    all_quoted = all(
        unquoted(cell, all_quoted=True) != cell for _, cells in _rows(path) for cell in cells if cell
    )
    for number, cells in islice(_rows(path), 1 if header else 0, None):
        cells = [unquoted(cell, all_quoted=all_quoted) for cell in cells]
        if not header and len(cells) > 2 and _LINKS.fullmatch(cells[2].strip()):
            cells[2] = ""  # XL-WA's gold has its links there.
        if len(cells) <= max(columns) or any(cell.strip() for cell in cells[width:]):
            found = "no tab" if len(cells) == 1 else f"{len(cells)} columns"
            remedy = f"give two columns, or head them {source_lang} and {lang}, or name the target's file"
            line = "\t".join(cells)
            raise InputError(f"{found} in {line[:40]!r}; {remedy}", path, number)
        yield cells[columns[0]], cells[columns[1]]


def _name(element: etree._Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def _segment_text(element: etree._Element, path: Path) -> str:
    """A segment's words, without the formatting codes that translation tools embed in it."""
    parts = [element.text or ""]
    for child in element:
        if isinstance(child, etree._Entity):
            raise InputError(
                f"the entity {child.text} is not resolved; write its text out",
                path,
                cast(int, element.sourceline),
            )
        if _name(child) and _name(child) not in _FORMATTING:
            parts.append(_segment_text(child, path))  # The parser refuses nesting past 256 levels.
        parts.append(child.tail or "")
    return "".join(parts)


def _read_tmx(file: IO[bytes], path: Path, source_lang: str, lang: str) -> Iterator[tuple[str, str]]:
    seen: set[str] = set()
    try:
        for _, unit in etree.iterparse(file, tag="{*}tu", resolve_entities=False, no_network=True):
            texts: dict[str, str] = {}
            for variant in unit.iterfind("{*}tuv"):
                code = language_code(variant.get(_LANG) or variant.get("lang") or "")
                texts.setdefault(
                    code, " ".join(_segment_text(each, path) for each in variant.iterfind("{*}seg"))
                )
            seen |= texts.keys()
            yield texts.get(source_lang, ""), texts.get(lang, "")
            unit.clear()
            while unit.getprevious() is not None:
                del unit.getparent()[0]
    except etree.XMLSyntaxError as error:
        raise InputError(
            f"not well-formed XML ({error.msg}); export the TMX again", path, error.lineno
        ) from error
    if missing := {source_lang, lang} - seen:
        found = ", ".join(sorted(seen)[:10]) or "none"
        raise InputError(f"no segment in {min(missing)!r} (languages found: {found}); set --lang", path)
