"""Running an experiment's steps, or finding them done, and writing their tables and plots."""

import hashlib
import json
import shutil
from collections.abc import Iterator
from contextlib import chdir
from dataclasses import asdict, is_dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from eval.framebank import Report
from perenos.experiments.plan import Step, read_plan
from perenos.experiments.studies import STUDIES
from perenos.experiments.summary import bars, over_seeds
from perenos_core.errors import InputError
from perenos_core.files import digest, read_text, refuse_overwrite, write_whole
from perenos_core.model_files import check_writable
from perenos_core.progress import log
from perenos_core.table import Table
from perenos_core.table_files import FORMATS, write_tables

_PACKAGES = Path(__file__).parents[2]


def _files(value: object) -> Iterator[Path]:
    """The files that a setting names, itself or in its parts."""
    if is_dataclass(value) and not isinstance(value, type):
        value = asdict(value)
    if isinstance(value, dict | list | tuple):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _files(part)
    elif isinstance(value, str | Path) and str(value):
        yield from (path for path in [Path(value), *sorted(Path(value).rglob("*"))] if path.is_file())


def _key(study: str, settings: dict[str, Any]) -> str:
    """Changes with the settings, the files that they name, the shipped models and the release."""
    shipped = sorted(
        path for name in ("projection", "srl", "rst") for path in (_PACKAGES / name).rglob("model.json")
    )
    digests = [[path.name, digest(path)] for path in [*_files(settings), *shipped]]
    text = json.dumps([version("perenos"), study, settings, digests], default=repr, sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _finished(step: Step, settings: dict[str, Any], out: Path) -> Path:
    """The folder of one run. Its `tables.json` is written last."""
    folder = out / "runs" / _key(step.study, settings)
    if (folder / "tables.json").exists():
        log.info("Step %s: reusing a finished run.", step.name)
        return folder
    log.info("Step %s: running.", step.name)
    found = STUDIES[step.study](**settings)
    report = found if isinstance(found, Report) else Report(found, {})
    report.save_plots(folder)
    with write_whole(folder / "tables.json") as file:
        json.dump([asdict(table) for table in report.tables], file, ensure_ascii=False)
    return folder


def _run_step(step: Step, out: Path) -> list[Table]:
    folders = [_finished(step, settings, out) for settings in step.runs]
    runs = [[Table(**table) for table in json.loads(read_text(each / "tables.json"))] for each in folders]
    tables = [over_seeds(versions) for versions in zip(*runs, strict=True)]
    for suffix in FORMATS:
        write_tables(tables, out / f"{step.name}{suffix}")
    for path in folders[0].glob("*.png"):
        shutil.copyfile(path, out / f"{step.name}-{path.name}")
    drawn = [(table, column) for column in step.plot for table in tables if column in table.columns]
    Report([], {f"{step.name}-{n}": bars(*each) for n, each in enumerate(drawn, 1)}).save_plots(out)
    if missing := set(step.plot) - {column for _, column in drawn}:
        columns = ", ".join(dict.fromkeys(column for table in tables for column in table.columns))
        raise InputError(
            f"the step {step.name} has no column {min(missing)!r} to plot; choose from {columns}"
        )
    return tables


def experiment(
    file: str | Path, out: str | Path | None = None, *, only: list[str] | None = None
) -> dict[str, list[Table]]:
    """Run a file's steps, or those in `only`, and return each one's tables. By default `out` is `out/STEM`.

    The file's paths are relative to its folder, which is the working folder meanwhile.
    """
    file = Path(file).resolve()
    steps, out = read_plan(file), Path(out or Path("out", file.stem)).resolve()
    if unknown := set(only or ()) - {step.name for step in steps}:
        raise InputError(
            f"no step is named {min(unknown)!r}; choose from {', '.join(s.name for s in steps)}", file
        )
    steps = [step for step in steps if not only or step.name in only]
    check_writable(out)
    with chdir(file.parent):
        outputs = (out / f"{step.name}{suffix}" for step in steps for suffix in FORMATS)
        refuse_overwrite(outputs, _files([step.runs for step in steps]))
        for path in (value for step in steps for value in step.runs[0].values() if isinstance(value, Path)):
            if not path.exists():
                raise InputError(f"{path} is not there; give paths from this file's folder", file)
        return {step.name: _run_step(step, out) for step in steps}
