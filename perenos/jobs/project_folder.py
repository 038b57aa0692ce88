"""What every projection does: run its shards, and fill one folder with roles, trees or both."""

import json
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from filters.change import Change
from perenos.jobs.project_outputs import RoleOutputs, RoleRun, TreeOutputs, TreeRun
from perenos.views.both_reports import write_both
from perenos_core.errors import InputError
from perenos_core.files import digest, read_text, refuse_overwrite
from projection.outputs import rejected_header, rejected_rows, write_run
from projection.shards import UNFINISHED, Item, Json, LongRun, Work, long_run

REPORTS = ("rejected.tsv", "report.html", "run.json")


@dataclass
class Folder:
    out: Path
    run: RoleRun | TreeRun
    inputs: Sequence[Path | None]
    settings: Mapping[str, object]
    """As they took effect."""
    units: Sequence[str]
    """The first columns of `rejected.tsv`: `document`, `pair` or both."""
    started: float
    roles: RoleOutputs | None = None
    trees: TreeOutputs | None = None

    def fill(self, work: Work, items: Iterable[Item], total: int, ray: str | None) -> None:
        checked, parts = time.monotonic(), [part for part in (self.roles, self.trees) if part]
        with long_run(self.out / UNFINISHED, work, self.inputs) as job:
            rejected = job.open(self.out / "rejected.tsv")
            rejected.write(rejected_header(self.units))

            def reject(document: str, pair: int, changes: Iterable[Change]) -> None:
                cells = {"document": document, "pair": pair}
                rejected.write(rejected_rows([cells[unit] for unit in self.units], changes))

            def take(records: Json) -> None:
                for record in records:
                    for part in parts:
                        part.add(record)

            for part in parts:
                part.begin(job, reject)
            job.run("Projecting", items, total, take, ray)
            rejected.flush()
            sections = {name: section for part in parts for name, section in part.end().items()}
            if self.roles:
                sections["outputs"]["rejected.tsv"] = digest(Path(rejected.name))
                if "source.conllup" not in sections["outputs"]:
                    self._remove_own_source()
            self._write_report(job)
            self._write_run(job, sections, checked)
        if self.roles:
            self.roles.tell()
        if self.trees:
            self.trees.tell(required="document" in self.units)

    def _write_report(self, job: LongRun) -> None:
        run, path = self.run, job.draft(self.out / "report.html")
        parts = {title: part for title, part in (("Roles", self.roles), ("Trees", self.trees)) if part}
        pages = {title: path.with_stem(title) if len(parts) > 1 else path for title in parts}
        for title, part in parts.items():
            part.report.write(
                pages[title],
                settings=self.settings,
                counts=run.counts,
                filters=run.changes,
                tables=part.tables,
            )
        if len(pages) > 1:
            write_both(path, pages)

    def _write_run(self, job: LongRun, sections: dict[str, Json], checked: float) -> None:
        run, seconds = self.run, time.monotonic() - self.started
        timings = {"checking": round(checked - self.started, 2), "total": round(seconds, 2)}
        if isinstance(run, TreeRun):
            run.seconds, timings["seconds"] = seconds, timings["total"]
        shared = {"settings": self.settings, "counts": run.counts, "filters": run.changes, "scores": {}}
        write_run(job.draft(self.out / "run.json"), job.inputs, shared | sections | {"timings": timings})

    def _remove_own_source(self) -> None:
        """An earlier run's `source.conllup` would not match the new links. It stays if in use or edited."""
        path = self.out / "source.conllup"
        if not path.exists():
            return
        with suppress(InputError, ValueError, LookupError, TypeError):
            refuse_overwrite([path], self.inputs)
            written = json.loads(read_text(self.out / "run.json"))["outputs"]
            if written[path.name] == digest(path):
                path.unlink()
