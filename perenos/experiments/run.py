"""Running an experiment's steps, or finding them done, and writing their tables and plots."""

import hashlib
import inspect
import json
import shutil
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, is_dataclass, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

from eval.report import Report
from perenos.experiments.catalogue import find
from perenos.experiments.plan import Step, read_plan
from perenos.experiments.plots import bars, save_plot
from perenos.experiments.seeds import over_seeds
from perenos.experiments.settings import RUN_FOLDER
from perenos.experiments.studies import STUDIES
from perenos_core.display import DisplayedList
from perenos_core.errors import InputError, PerenosError
from perenos_core.files import digest, read_text, refuse_overwrite, staged, write_whole
from perenos_core.model_files import check_writable
from perenos_core.progress import log
from perenos_core.table import Table
from perenos_core.table_files import FORMATS, write_tables

_PACKAGES = Path(__file__).parents[2]
_TABLES, _PLOTS = "tables.json", "plots"


def _paths(value: object) -> Iterator[Path]:
    """The paths that a setting names, itself or in its parts."""
    if is_dataclass(value) and not isinstance(value, type):
        value = asdict(value)
    if isinstance(value, dict | list | tuple):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _paths(part)
    elif isinstance(value, Path):
        yield value


def _files(value: object) -> Iterator[Path]:
    return (file for path in _paths(value) for file in [path, *sorted(path.rglob("*"))] if file.is_file())


def _key(study: str, settings: dict[str, Any]) -> str:
    """Changes with the settings, the files that they name, the shipped models and the release."""
    cards = [card for name in ("projection", "srl", "rst") for card in (_PACKAGES / name).rglob("model.json")]
    digests = [[path.name, digest(path)] for path in [*_files(settings), *sorted(cards)]]
    # A path counts by its name and contents, so a project's folder can move.
    facts = [version("perenos"), study, settings, digests]
    text = json.dumps(facts, default=lambda v: v.name if isinstance(v, Path) else asdict(v), sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _signed(tables: list[Table], study: str) -> list[Table]:
    """A study with no protocol of its own to quote is still known by its name and the release."""
    release = f"|perenos:{version('perenos')}"
    if any(release in table.note for table in tables):
        return tables
    return [replace(tables[0], note=f"{tables[0].note}\nstudy:{study}{release}".lstrip()), *tables[1:]]


def _finished(step: Step, settings: dict[str, Any], out: Path) -> Path:
    """The folder of one run. Its tables are written last."""
    folder, study = out / "runs" / f"{step.study}-{_key(step.study, settings)}", STUDIES[step.study]
    seed = f", seed {settings['seed']}" if "seed" in settings else ""
    if (folder / _TABLES).exists():
        log.info("Step %s%s: reusing %s", step.name, seed, folder)
        return folder
    log.info("Step %s%s: running in %s", step.name, seed, folder)
    own = {RUN_FOLDER: folder} if RUN_FOLDER in inspect.signature(study).parameters else {}
    found = study(**settings, **own)
    report = found if isinstance(found, Report) else Report(found)
    for name, figure in report.plots.items():
        save_plot(figure, folder / _PLOTS / name)
    with write_whole(folder / _TABLES) as file:
        json.dump([asdict(table) for table in _signed(report.tables, step.study)], file)
    return folder


def _tables(folder: Path) -> list[Table]:
    try:
        return [Table(**table) for table in json.loads(read_text(folder / _TABLES))]
    except (ValueError, TypeError) as error:
        raise InputError(f"this run's tables are damaged ({error}); delete its folder", folder) from error


def _check_inputs(step: Step, folders: Mapping[str, Path]) -> None:
    for path in _paths(step.runs[0]):
        if not path.exists():
            names = [
                name for name, folder in folders.items() if path.is_relative_to(folder) and name != "sample"
            ]
            remedy = f"give --set {names[0]}=FOLDER" if names else "give paths from the experiment's folder"
            raise InputError(f"{path} is not there; {remedy}")


def _run_step(step: Step, out: Path) -> list[Table]:
    folders = [_finished(step, settings, out) for settings in step.runs]
    runs = [_tables(folder) for folder in folders]
    tables = [over_seeds(versions) for versions in zip(*runs, strict=True)]
    for suffix in FORMATS:
        write_tables(tables, out / f"{step.name}{suffix}")
    if len(runs) > 1:
        for settings, own in zip(step.runs, runs, strict=True):
            write_tables(own, out / f"{step.name}.seed-{settings['seed']}.csv")
    for path in (folders[0] / _PLOTS).glob("[!.]*"):
        with staged(out / f"{step.name}.{path.name}") as scratch:
            shutil.copyfile(path, scratch)
    for number, figure in enumerate(bars(tables, step.plot), 1):
        save_plot(figure, out / f"{step.name}.{number}")
    return DisplayedList(tables)


def run_steps(
    file: str | Path,
    out: str | Path | None = None,
    *,
    only: str | Sequence[str] = (),
    changes: Mapping[str, Any] | None = None,
) -> Iterator[tuple[str, list[Table]]]:
    """Yield each step's name and tables. A step that fails does not stop the others: the error comes last."""
    file = find(file)
    plan = read_plan(file, [only] if isinstance(only, str) else only, changes)
    out = Path(out or Path("out", file.stem))
    outputs = (out / f"{step.name}{suffix}" for step in plan.steps for suffix in FORMATS)
    refuse_overwrite(outputs, _files([step.runs[0] for step in plan.steps]))
    failed: dict[str, Exception] = {}
    for step in plan.steps:
        try:
            _check_inputs(step, plan.folders)
        except InputError as error:
            failed[step.name] = error
    ready = [step for step in plan.steps if step.name not in failed]
    if ready:
        check_writable(out)
        for name, reason in failed.items():
            log.warning("Step %s is left out: %s", name, reason)
    for step in ready:
        try:
            yield step.name, _run_step(step, out)
        except (PerenosError, OSError) as error:
            failed[step.name] = error
            if step is not ready[-1]:
                log.warning("Step %s failed: %s", step.name, error)
    if failed:
        name, reason = next(iter(failed.items()))
        others = f" (not done either: {', '.join(list(failed)[1:])})" if len(failed) > 1 else ""
        raise InputError(f"the step {name} is not done: {reason}{others}") from reason
    log.info("Tables and plots are in %s", out)


def experiment(
    file: str | Path,
    out: str | Path | None = None,
    *,
    only: str | Sequence[str] = (),
    changes: Mapping[str, Any] | None = None,
) -> dict[str, list[Table]]:
    """Run the steps of a file, or of a shipped experiment, and return each one's tables.

    By default `out` is `out/STEM`. `changes` replaces settings, as `--set` does.
    """
    return dict(run_steps(file, out, only=only, changes=changes))
