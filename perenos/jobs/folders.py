"""Checking the place of an output before any work is done."""

from pathlib import Path

from perenos_core.errors import InputError


def require_folder(out: Path) -> None:
    """Refuse an output folder that a file is in the way of, at its own name or at a parent's."""
    nearest = next((path for path in (out, *out.parents) if path.exists()), None)
    if nearest and not nearest.is_dir():
        raise InputError("a file stands where the output folder should go; choose another --out", nearest)
