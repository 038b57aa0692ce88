"""Projecting discourse trees: one in memory, or files and folders with their reports."""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, cast, get_args

from eval.trees import Scores, score_tables, score_trees
from filters.change import Change
from filters.discourse import DISCOURSE_FILTERS
from filters.wordlists import WordLists
from perenos.views.tree_report import TreeReport
from perenos_core.encoder.checkpoint import BASE
from perenos_core.encoder.model import Encoder
from perenos_core.errors import InputError
from perenos_core.files import refuse_overwrite, write_whole
from perenos_core.languages import language_code
from perenos_core.progress import task
from perenos_core.syntax import load_syntax
from perenos_core.table import Table
from projection.align.aligners import load_aligner
from projection.align.links import Link
from projection.align.pharaoh import format_links
from projection.outputs import rejected_header, rejected_rows, write_run
from projection.trees.inputs import Inputs, TreePair
from projection.trees.network import load_network
from projection.trees.projector import Mode, Projected, Refused, TreeProjector
from projection.trees.text import count_words
from rst.formats import write_document
from rst.tree import UNKNOWN, Document

_REPORTS = ("rejected.tsv", "report.html", "run.json")


@dataclass(frozen=True, kw_only=True)
class TreeSettings:
    """The options that `project_tree` and `project_trees` take."""

    mode: str = "balanced"
    lang: str = "ru"
    filters: str = "default"
    without: Sequence[str] = ()
    word_lists: str | Path | None = None
    syntax: str = "auto"
    aligner: str = "learned"
    aligner_model: str | Path | None = None
    tree_model: str | Path = "auto"
    """`auto` for the shipped network where it fits, `none` for rules alone, or a network's folder."""
    encoder: str = BASE
    device: str = "auto"

    def load(self) -> TreeProjector:
        mode, lang = self.mode.lower(), language_code(self.lang)
        if mode not in get_args(Mode):
            raise InputError(f"unknown mode {self.mode!r}; use {' or '.join(get_args(Mode))}")
        lists = WordLists(lang, Path(self.word_lists) if self.word_lists else None)
        filters = DISCOURSE_FILTERS.select(self.filters, self.without, lists)
        syntax, encoder = load_syntax(self.syntax, lang), Encoder(self.encoder, device=self.device)
        aligner = load_aligner(
            self.aligner, encoder, model=Path(self.aligner_model) if self.aligner_model else None
        )
        network = load_network(self.tree_model, encoder.checkpoint, lang, syntax.name, self.aligner)
        return TreeProjector(encoder, aligner, syntax, network, lists, filters, lang, cast(Mode, mode))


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


def project_tree(source: Document, target: str | Sequence[str], **settings: Any) -> Projected:
    """Project one tree onto a text, or onto a list of its EDUs. The settings are those of `TreeSettings`.

    For many trees, call `TreeSettings(...).load()` once and its `project` for each.
    """
    edus = target if isinstance(target, str) else Document.of_edus(source.name, filter(str.strip, target))
    return TreeSettings(**settings).load().project(source, edus)


def project_trees(
    source: str | Path,
    target: str | Path,
    out: str | Path,
    *,
    edus: bool = False,
    gold: str | Path | None = None,
    **settings: Any,
) -> TreeRun:
    """Project a file or folder of trees into `out`. The settings are those of `TreeSettings`."""
    started, out, chosen = time.monotonic(), Path(out), TreeSettings(**settings)
    inputs = Inputs(Path(source), Path(target), edus=edus, gold=gold)
    names = [f"{name}{suffix}" for name in inputs.names for suffix in (".rs3", ".links.txt")]
    if out.exists() and not out.is_dir():
        raise InputError("a file stands where the output folder should go; choose another --out", out)
    refuse_overwrite((out / name for name in [*names, *_REPORTS]), inputs.files)
    projector, report, run = chosen.load(), TreeReport(), TreeRun(unpaired=inputs.unpaired)
    run.counts.update({"documents": 0, "refused": 0, "unpaired": len(inputs.unpaired)})
    run.changes.update(dict.fromkeys((each.name for each in projector.filters), 0))
    predicted = []
    with write_whole(out / "rejected.tsv") as rejected, task("Projecting", len(inputs.names)) as advance:
        rejected.write(rejected_header("document"))
        for name, reason in inputs.unpaired.items():
            report.refuse(name, reason)
            rejected.write(rejected_rows(name, [Change("unpaired", "skipped", reason)]))
        for pair in inputs.pairs():
            tree, changes = _project_pair(projector, pair, out, run, report)
            rejected.write(rejected_rows(pair.source.name, changes))
            run.changes.update(change.filter for change in changes)
            predicted += [tree] if tree and pair.gold else []
            advance(1)
    if predicted:
        run.scores = score_trees(list(inputs.gold.values()), predicted)
        run.tables = score_tables(run.scores)
    described = asdict(chosen) | {"edus": edus, "syntax": projector.syntax.name}
    described["filters"] = ",".join(each.name for each in projector.filters) or "none"
    described["tree_model"] = chosen.tree_model if projector.network else "none"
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
    return run


def _project_pair(
    projector: TreeProjector, pair: TreePair, out: Path, run: TreeRun, report: TreeReport
) -> tuple[Document | None, list[Change]]:
    name = pair.source.name
    try:
        tree, links, changes = projector.project(pair.source, pair.target)
    except Refused as refusal:
        stale = f" ({name}.rs3 is left from an earlier run)" if (out / f"{name}.rs3").exists() else ""
        run.refused[name] = reason = f"{refusal}{stale}"
        run.counts["refused"] += 1
        report.refuse(name, reason.removeprefix(f"{name}: "))
        return None, [Change("refused", "skipped", reason)]
    lost = write_document(tree, out / f"{name}.rs3")
    with write_whole(out / f"{name}.links.txt") as file:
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
