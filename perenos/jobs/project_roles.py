"""The main job: roles from a source corpus onto its translation, written to a folder."""

import json
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from eval.projection_scores import GoldComparison
from perenos.views.role_report import RoleReport
from perenos_core.errors import InputError
from perenos_core.files import digest, read_text, refuse_overwrite, write_whole
from perenos_core.languages import check_script
from perenos_core.progress import log, task
from perenos_core.sentence import Sentence
from perenos_core.syntax import load_syntax
from perenos_core.table import Table
from projection.align.pharaoh import format_links
from projection.corpus import Corpus
from projection.documents import document_pairs
from projection.outputs import rejected_header, rejected_rows, write_run
from projection.pair import Pair, ProjectedPair
from projection.roles.pipeline import Projector
from projection.roles.project import LOSSES
from projection.settings import Settings
from srl.formats import extra_columns_of, format_roles, roles_header
from srl.metrics import RoleScorer
from srl.texts import read_sentences


@dataclass
class RoleRun:
    """What a run did. The annotations themselves are in `out`."""

    out: Path
    counts: Counter[str] = field(default_factory=Counter)
    changes: Counter[str] = field(default_factory=Counter)
    """How many roles each filter, or each cause of loss, removed or changed."""
    tables: list[Table] = field(default_factory=list)
    """Scores against gold, if there was any."""
    scorer: RoleScorer | None = None

    def count(self, pair: ProjectedPair) -> None:
        self.counts.update({"pairs": 1, "skipped pairs": int(pair.skipped), "links": len(pair.links)})
        for side, labelled in (("source", pair.source), ("target", pair.target)):
            self.counts[f"{side} predicates"] += len(labelled.predicates)
            self.counts[f"{side} arguments"] += sum(len(each.arguments) for each in labelled.predicates)
        self.changes.update(change.filter for change in pair.changes)


@dataclass(frozen=True)
class _Input:
    """A checked input: its number of pairs, the pairs, and a way to read the target's sentences again."""

    count: int
    pairs: Iterable[Pair]
    targets: Callable[[], Iterator[Sentence]]


def _sentence_input(corpus: Corpus) -> _Input:
    count = corpus.check()
    corpus.check_languages(count)
    return _Input(
        count, corpus.pairs(count), lambda: (target.sentence for _, target in corpus.sentences(count))
    )


def _document_input(corpus: Corpus, projector: Projector) -> _Input:
    if corpus.target is None or corpus.links is not None:
        raise InputError("--documents aligns a --source with a --target itself; give both, and no --links")
    sources = list(
        read_sentences(corpus.source, "en", tokenized=corpus.tokenized, words=corpus.words, document=True)
    )
    read = read_sentences(corpus.target, corpus.lang, tokenized=corpus.tokenized, document=True)
    targets = [each.sentence for each in read if each.sentence.words]
    check_script(
        ("".join(each.sentence.forms) for each in sources), "en", corpus.source, "give the English side first"
    )
    check_script(
        ("".join(each.forms) for each in targets), corpus.lang, corpus.target, "name its language with --lang"
    )
    pairs = document_pairs(projector, sources, targets, labelled=corpus.has_roles, name=corpus.target)
    return _Input(len(targets), pairs, lambda: iter(targets))


class _Files:
    """The outputs that grow a pair at a time. They appear when `stack` closes without a fault."""

    def __init__(self, stack: ExitStack, out: Path, corpus: Corpus, names: list[str]) -> None:
        self._files = {name: stack.enter_context(write_whole(out / name)) for name in names}
        self._columns = {
            name: extra_columns_of(path) if corpus.target and path else ()
            for name, path in (("source.conllup", corpus.source), ("target.conllup", corpus.target))
            if name in names
        }
        for name, columns in self._columns.items():
            self._files[name].write(roles_header(columns))
        self._files["rejected.tsv"].write(rejected_header("pair"))

    def add(self, number: int, pair: ProjectedPair) -> None:
        for name, columns in self._columns.items():
            self._files[name].write(
                format_roles(pair.source if name == "source.conllup" else pair.target, columns)
            )
        self._files["links.txt"].write(format_links(pair.links) + "\n")
        self._files["rejected.tsv"].write(rejected_rows(number, pair.changes))


def _describe(corpus: Corpus, projector: Projector, documents: bool) -> dict[str, object]:
    """The settings as they took effect."""
    settings = projector.settings
    return asdict(settings) | asdict(corpus) | {
        "mode": settings.mode or "precise",
        "documents": documents,
        "relabel": projector.target_labeller is not None,
        "syntax": load_syntax(settings.syntax, settings.lang).name,
        "aligner": settings.aligner if corpus.links is None else "links",
        "active_filters": [each.name for each in projector.filters(settings)],
    }  # fmt: skip


def _remove_own_source(out: Path, inputs: list[Path | None]) -> None:
    """An earlier run's `source.conllup` would not match the new links. It stays if it is in use or edited."""
    path = out / "source.conllup"
    with suppress(InputError, ValueError, LookupError, TypeError):
        refuse_overwrite([path], inputs)
        if path.exists() and json.loads(read_text(out / "run.json"))["outputs"][path.name] == digest(path):
            path.unlink()


def project_roles(
    corpus: Corpus, out: Path, settings: Settings, *, documents: bool, gold: Path | None, partial: bool | None
) -> RoleRun:
    started, projector = time.monotonic(), Projector(settings)
    # Where the source's words or roles are of our making, `links.txt` means nothing without them.
    names = ["target.conllup", "links.txt", "rejected.tsv"] + ["source.conllup"] * (
        documents or not corpus.has_roles
    )
    inputs = [corpus.source, corpus.target, corpus.words, corpus.links, gold]
    refuse_overwrite([out / name for name in (*names, "report.html", "run.json")], inputs)
    if corpus.words and not corpus.has_roles:
        raise InputError(
            "--words is for a stand-off role file, and this has no roles; drop it", corpus.source
        )
    given = _document_input(corpus, projector) if documents else _sentence_input(corpus)
    comparison = gold and GoldComparison(gold, corpus.target, given.targets(), projector, partial)
    if settings.rolesets == "rupb":
        projector.rolesets  # noqa: B018  (missing frame files should stop the job before it starts)
    run, report = RoleRun(out), RoleReport(partial=bool(comparison and comparison.partial))
    run.changes.update(dict.fromkeys([*LOSSES, *(each.name for each in projector.filters(settings))], 0))
    checked, unparsed = time.monotonic(), 0
    with ExitStack() as stack:
        files = _Files(stack, out, corpus, names)
        with task("Projecting", given.count) as advance:
            for chunk in projector.prepare(given.pairs):
                results = projector.finish(chunk, settings)
                golds = comparison.add(chunk, results) if comparison else None
                for place, result in enumerate(results):
                    run.count(result)
                    files.add(run.counts["pairs"], result)
                    report.add(result, golds[place] if golds else None)
                    unparsed += not result.skipped and not result.target.sentence.is_parsed
                advance(len(chunk))
        if comparison:
            run.tables, run.scorer = comparison.tables(), comparison.scorer
        described = _describe(corpus, projector, documents)
        report.write(
            out / "report.html", settings=described, counts=run.counts, filters=run.changes, tables=run.tables
        )
    if "source.conllup" not in names:
        _remove_own_source(out, inputs)
    write_run(
        out / "run.json",
        [*inputs, *(projector.lists.paths.values() if settings.word_lists else ())],
        settings=described,
        outputs={name: digest(out / name) for name in names},
        counts=run.counts,
        filters=run.changes,
        scores=run.scorer.as_dict() if run.scorer else {},
        timings={"checking": round(checked - started, 2), "total": round(time.monotonic() - started, 2)},
    )
    if unparsed:
        log.info("%d target sentences have no tree, so their roles rest on links alone.", unparsed)
    return run
