"""Links in Pharaoh's format: a line a pair, `i-j` for source word i and target word j."""

import re
from collections.abc import Iterable, Iterator
from itertools import product, zip_longest
from pathlib import Path

from perenos_core.errors import InputError
from perenos_core.files import count_lines, read_lines
from projection.align.links import Link

Lengths = tuple[int, int]
"""How many words a pair's source and target have."""

_LINK = re.compile(
    r"([0-9]{1,9})([-–p?P])([0-9]{1,9})(?::((?:[01]|[01]?\.[0-9]+|[0-9](?:\.[0-9]+)?[eE]-[0-9]+)))?"
)
_NUMBERED = re.compile(r"^[0-9]+\t")
_LINES_TO_TELL = 20


def format_links(links: Iterable[Link], *, confidence: bool = False) -> str:
    """One pair's line, 0-based and source first, without a line end. A possible link is `ipj`."""
    return " ".join(
        f"{link.source}{'-' if link.sure else 'p'}{link.target}"
        + (f":{link.confidence:.3f}" if confidence else "")
        for link in sorted(links)
    )


def read_links(
    path: str | Path, *, one_based: bool = False, target_first: bool = False
) -> Iterator[list[Link]]:
    """Stream each pair's links, 0-based, source first and sorted.

    An empty line is a pair without links, at the file's end too. So a file may give more empty lists
    than there are pairs; `check_links` allows that.
    """
    return (links for links, _ in read_rows(Path(path), one_based=one_based, target_first=target_first))


def read_rows(
    path: Path, *, one_based: bool = False, target_first: bool = False
) -> Iterator[tuple[list[Link], Lengths | None]]:
    """Each line's links, and its sentences' lengths if it is XL-WA's `source<TAB>target<TAB>links`."""
    number = 0
    for number, line in enumerate(read_lines(path), 1):
        cells, lengths = line.split("\t"), None
        if len(cells) >= 3 and cells[1].strip() and not all(map(_LINK.fullmatch, cells[1].split())):
            line, lengths = " ".join(cells[2:]), (len(cells[0].split()), len(cells[1].split()))
        links = [_parse(item, one_based, path, number) for item in _NUMBERED.sub("", line).split()]
        if target_first:
            links = [link._replace(source=link.target, target=link.source) for link in links]
            lengths = lengths and (lengths[1], lengths[0])
        # Of a link that is given twice, the sure and the more confident one comes last and stays.
        links.sort(key=lambda link: (link.source, link.target, link.sure, link.confidence))
        yield list({link[:2]: link for link in links}.values()), lengths
    yield from (([], None) for _ in range(number, count_lines(path)))


def _parse(item: str, one_based: bool, path: Path, number: int) -> Link:
    match = _LINK.fullmatch(item)
    if match is None or float(match[4] or 1) > 1:
        remedy = "write i-j, ipj for a possible link, or i-j:0.9 with a confidence from 0 to 1"
        raise InputError(f"link {item[:40]!r}; {remedy}", path, number)
    source, target = int(match[1]) - one_based, int(match[3]) - one_based
    if min(source, target) < 0:
        raise InputError(
            f"link {item!r} has a 0, so the file is not 1-based; read it as 0-based", path, number
        )
    return Link(source, target, float(match[4] or 1), sure=match[2] in "-–")


def misreading(shift: bool, swap: bool, *, target_first: bool, flags: str) -> str:
    """Name the convention that a file follows, and how to change the flags, which start with `flags`."""
    causes, remedies = [], []
    if shift:
        causes.append("1-based")
        remedies.append(f"add {flags}one-based")
    if swap:
        causes.append("source-first" if target_first else "target-first")
        remedies.append(f"{'drop' if target_first else 'add'} {flags}target-first")
    return f"the file looks {' and '.join(causes)}; {' and '.join(remedies)}"


def _fits(link: Link, lengths: Lengths, shift: bool, swap: bool) -> bool:
    n_first, n_second = reversed(lengths) if swap else lengths
    return 0 <= link.source - shift < n_first and 0 <= link.target - shift < n_second


def check_links(
    path: str | Path,
    lengths: Iterable[Lengths],
    *,
    one_based: bool = False,
    target_first: bool = False,
    flags: str = "--links-",
) -> None:
    """Refuse a links file that does not fit the pairs, naming the convention that would if there is one.

    `flags` starts the command's flags for this file, as in `--links-one-based`.
    """
    path = Path(path)
    readings = list(product((False, True), repeat=2))
    outside: tuple[str, int] | None = None
    n_linked = 0
    rows = zip_longest(read_links(path, one_based=one_based, target_first=target_first), lengths)
    for number, (links, pair) in enumerate(rows, 1):
        if links is None:
            message = f"{number - 1:,} lines for {number + sum(1 for _ in rows):,} pairs"
            raise InputError(f"{message}; give a line a pair, empty where it has no links", path)
        if links and pair is None:
            raise InputError("links after the last pair; give a line a pair", path, number)
        n_linked += bool(links)
        for link in links:
            readings = [reading for reading in readings if _fits(link, pair, *reading)]
            if outside is None and not _fits(link, pair, False, False):
                ends = (link.target, link.source) if target_first else link[:2]
                written = "-".join(str(end + one_based) for end in ends)
                outside = f"link {written} points outside a pair of {pair[0]} and {pair[1]} words", number
    if one_based:
        readings = [(shift, swap) for shift, swap in readings if not shift]
    if outside is not None and not readings:
        raise InputError(
            f"{outside[0]}; give links made on these same words, with --tokenized", path, outside[1]
        )
    if outside is not None:
        cause = misreading(*min(readings, key=sum), target_first=target_first, flags=flags)
        raise InputError(f"{outside[0]}: {cause}", path, outside[1])
    if (True, False) in readings and n_linked >= _LINES_TO_TELL:
        cause = misreading(True, False, target_first=target_first, flags=flags)
        raise InputError(f"no index 0 in {n_linked:,} lines of links: {cause}", path)
