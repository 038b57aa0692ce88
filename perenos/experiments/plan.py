"""Reading an experiment's file, and checking all of it before any step runs."""

import inspect
import re
import tomllib
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, get_type_hints

from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model

from perenos.experiments.studies import STUDIES
from perenos_core.errors import InputError
from perenos_core.files import read_text
from projection.settings import Settings

MAX_CHARACTERS = 100_000


class _WrittenStep(BaseModel, extra="allow"):
    study: str
    name: str | None = None
    plot: list[str] = []


class _Written(BaseModel, extra="forbid"):
    seeds: list[int] = Field([1], min_length=1)
    step: list[_WrittenStep] = Field(min_length=1)


@dataclass(frozen=True)
class Step:
    name: str
    study: str
    runs: list[dict[str, Any]]
    """The study's arguments, for each seed; or once, if it takes none."""
    plot: list[str]
    """The columns to draw."""


def _fault(error: ValidationError, where: str, names: list[str], path: Path) -> InputError:
    first = error.errors()[0]
    place = ".".join(str(part + 1 if isinstance(part, int) else part) for part in first["loc"][:3])
    if first["type"] in ("extra_forbidden", "unexpected_keyword_argument"):
        known = [each.name for each in fields(Settings)] if first["loc"][0] == "settings" else names
        return InputError(f"{where}there is no setting {place!r}; choose from {', '.join(known)}", path)
    found = "" if first["type"] == "missing" else f", and it is {first['input']!r:.60}"
    return InputError(f"{where}{place}: {first['msg'].lower()}{found}", path)


def _step(written: _WrittenStep, seeds: list[int], path: Path) -> Step:
    study = written.study.lower()
    if study not in STUDIES:
        raise InputError(f"there is no study {written.study!r}; choose one of {', '.join(STUDIES)}", path)
    name, kinds = written.name or study, get_type_hints(STUDIES[study])
    if not re.fullmatch(r"\w[\w-]{0,80}", name):
        raise InputError(
            f"the step's name {name!r} cannot name a file; use letters, digits and hyphens", path
        )
    parameters = inspect.signature(STUDIES[study]).parameters.values()
    wanted: dict[str, Any] = {
        each.name: (kinds[each.name], ... if each.default is each.empty else each.default)
        for each in parameters
    }
    given = {key.replace("-", "_"): value for key, value in (written.model_extra or {}).items()}
    try:
        checked = create_model("Study", __config__=ConfigDict(extra="forbid"), **wanted)(**given)
    except ValidationError as error:
        raise _fault(error, f"in the step {name}, ", list(wanted), path) from error
    settings = {key: getattr(checked, key) for key in given}
    seeded = "seed" in wanted and "seed" not in given
    return Step(
        name, study, [settings | {"seed": seed} for seed in seeds] if seeded else [settings], written.plot
    )


def read_plan(path: Path) -> list[Step]:
    if len(text := read_text(path)) > MAX_CHARACTERS:
        raise InputError(
            f"{len(text):,} characters, and the limit is {MAX_CHARACTERS:,}; split the file", path
        )
    try:
        written = _Written(**tomllib.loads(text))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"not TOML: {error}", path) from error
    except ValidationError as error:
        raise _fault(error, "", list(_Written.model_fields), path) from error
    steps = [_step(each, list(dict.fromkeys(written.seeds)), path) for each in written.step]
    names = [step.name.casefold() for step in steps]
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f"two steps are named {twice[0]!r}; give each a `name` of its own", path)
    return steps
