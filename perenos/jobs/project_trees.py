"""Projecting discourse trees: one in memory, or files and folders with their reports."""

import time
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from eval.trees import Scores, require_trees, score_tables, score_trees
from filters.change import Change
from perenos.views.tree_report import TreeReport
from perenos_core.errors import InputError
from perenos_core.files import refuse_overwrite, write_whole
from perenos_core.progress import log, task
from perenos_core.table import Table
from projection.align.links import Link
from projection.align.pharaoh import format_links
from projection.outputs import rejected_header, rejected_rows, write_run
from projection.settings import Settings
from projection.trees.inputs import Inputs, TreePair
from projection.trees.projector import Projected, Refused, TreeProjector
from rst.formats import LINKS_SUFFIX, write_document
from rst.text import count_words
from rst.tree import UNKNOWN, Document

_REPORTS = ("rejected.tsv", "report.html", "run.json")
_SHOWN_SETTINGS = ("lang", "word_lists", "aligner", "aligner_model", "encoder")
_NAMED = 20
_AT_ONCE, _CHARACTERS_AT_ONCE = 2, 200_000


@dataclass
class TreeRun:
    """What a run did."""

    counts: Counter[str] = field(default_factory=Counter)
    changes: Counter[str] = field(default_factory=Counter)
    """Rows of `rejected.tsv`, by filter."""
    refused: dict[str, str] = field(default_factory=dict)
    """Why each document got no tree, as a line that names it."""
    unpaired: dict[str, str] = field(default_factory=dict)
    """A line for each document that has no partner."""
    scores: Scores | None = None
    tables: list[Table] = field(default_factory=list)
    seconds: float = 0.0


def project_tree(
    source: Document, target: str | Sequence[str], settings: Settings | None = None
) -> Projected:
    """Project one tree onto a text, or onto a list of its EDUs. For many, load a `TreeProjector` once."""
    edus = target if isinstance(target, str) else Document.of_edus(source.name, filter(str.strip, target))
    return TreeProjector.load(settings).project(source, edus)


def project_trees(
    source: str | Path,
    target: str | Path,
    out: str | Path,
    settings: Settings | None = None,
    *,
    edus: bool = False,
    gold: str | Path | None = None,
) -> TreeRun:
    """Project a file or folder of trees into the folder `out`. With `edus`, the target's own are kept."""
    started, out, settings = time.monotonic(), Path(out), settings or Settings()
    inputs = Inputs(Path(source), Path(target), edus=edus, gold=gold)
    require_trees(inputs.gold.values())
    names = [f"{name}{suffix}" for name in inputs.names for suffix in (".rs3", LINKS_SUFFIX)]
    refuse_overwrite((out / name for name in [*names, *_REPORTS]), inputs.files)
    projector, report, run = TreeProjector.load(settings), TreeReport(), TreeRun(unpaired=inputs.unpaired)
    run.counts.update({"documents": 0, "refused": 0, "unpaired": len(inputs.unpaired)})
    run.changes.update(dict.fromkeys((each.name for each in projector.filters), 0))
    predicted = []
    with write_whole(out / "rejected.tsv") as rejected, task("Projecting", len(inputs.names)) as advance:
        rejected.write(rejected_header("document"))
        for name, reason in inputs.unpaired.items():
            report.refuse(name, reason)
            rejected.write(rejected_rows(name, [Change("unpaired", "skipped", reason)]))
        for pair, result in _started(projector, inputs.pairs()):
            tree, changes = _write_pair(pair, result, out, run, report)
            rejected.write(rejected_rows(pair.source.name, changes))
            run.changes.update(change.filter for change in changes)
            predicted += [tree] if tree and pair.gold else []
            advance(1)
    if predicted:
        run.scores = score_trees(list(inputs.gold.values()), predicted)
        run.tables = score_tables(run.scores)
    described = _describe(settings, projector) | {"edus": edus}
    report.write(
        out / "report.html", settings=described, counts=run.counts, filters=run.changes, tables=run.tables
    )
    run.seconds = time.monotonic() - started
    write_run(
        out / "run.json",
        inputs.files,
        settings=described,
        counts=run.counts,
        filters=run.changes,
        refused=run.refused,
        unpaired=run.unpaired,
        scores=run.scores.as_dict() if run.scores else {},
        timings={"seconds": round(run.seconds, 2)},
    )
    _tell_of_leftovers(out, {*inputs.names} - run.refused.keys())
    _tell(run)
    return run


def _describe(settings: Settings, projector: TreeProjector) -> dict[str, object]:
    """The settings that bear on trees, as they were resolved."""
    return {name: getattr(settings, name) for name in _SHOWN_SETTINGS} | {
        "mode": projector.mode,
        "syntax": projector.syntax.name,
        "filters": ",".join(each.name for each in projector.filters) or "none",
        "target_model": (settings.target_model or "shipped") if projector.network else "none",
        "device": projector.encoder.device.type,
    }


def _tell_of_leftovers(out: Path, written: set[str]) -> None:
    """An earlier run's trees would pass for this one's in `eval` and `view`. They may have been corrected."""
    earlier = sorted(
        {path.name.removesuffix(LINKS_SUFFIX) for path in out.glob(f"*{LINKS_SUFFIX}")} - written
    )
    if files := [f"{name}.rs3" for name in earlier if (out / f"{name}.rs3").exists()]:
        log.warning("Left in %s from an earlier run (%d): %s", out, len(files), ", ".join(files[:_NAMED]))


def _tell(run: TreeRun) -> None:
    """Name the documents that got no tree. If none got one, the job has failed."""
    reasons = [*run.refused.values(), *run.unpaired.values()]
    if not run.counts["documents"]:
        others = f" ({len(reasons) - 1:,} more are in rejected.tsv)" if len(reasons) > 1 else ""
        raise InputError(reasons[0] + others)
    for reason in reasons[:_NAMED]:
        log.warning("Skipped %s", reason)
    if len(reasons) > _NAMED:
        log.warning("Skipped %d more documents; rejected.tsv names them.", len(reasons) - _NAMED)


def _started(
    projector: TreeProjector, pairs: Iterable[TreePair]
) -> Iterator[tuple[TreePair, Future[Projected]]]:
    """Pairs in order, with the next ones under way: one is encoded while Python works on another."""
    waiting: deque[tuple[TreePair, Future[Projected]]] = deque()
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        for pair in pairs:
            waiting.append((pair, pool.submit(projector.project, pair.source, pair.target)))
            while (
                len(waiting) > _AT_ONCE
                or sum(len(each.source.text) for each, _ in waiting) > _CHARACTERS_AT_ONCE
            ):
                yield waiting.popleft()
        yield from waiting


def _write_pair(
    pair: TreePair, result: Future[Projected], out: Path, run: TreeRun, report: TreeReport
) -> tuple[Document | None, list[Change]]:
    name = pair.source.name
    try:
        tree, links, changes = result.result()
    except Refused as refusal:
        run.refused[name] = reason = str(refusal)
        run.counts["refused"] += 1
        report.refuse(name, reason.removeprefix(f"{name}: "))
        return None, [Change("refused", "skipped", reason)]
    lost = write_document(tree, out / f"{name}.rs3")
    with write_whole(out / f"{name}{LINKS_SUFFIX}") as file:
        file.write(format_links(Link(*link) for link in links) + "\n")
    changes += [Change("source-repair", "moved", line, side="source") for line in pair.source.repairs]
    changes += [Change("not-in-rs3", "skipped", line) for line in lost]
    if extras := len(pair.source.secondary_edges) + len(pair.source.signals):
        reason = f"Secondary edges and signals are not projected, and the source has {extras:,}."
        changes.append(Change("not-projected", "skipped", reason, side="source"))
    report.add(name, pair.source, tree, edu_links=links, changes=changes, gold=pair.gold)
    run.counts.update(
        {
            "documents": 1,
            "target words": count_words(tree.text),
            "source EDUs": len(pair.source.edus()),
            "target EDUs": len(tree.edus()),
            "unknown relations": sum(
                any(c.relation == UNKNOWN for c in node.children) for node in tree.walk()
            ),
        }
    )
    return tree, changes
