"""One spelling for the names of roles."""

import re
from functools import lru_cache

_PROPBANK = re.compile(r"([RC]-)?(?:ARG|A)([0-9A](?:-[A-Z]+)?|M(?:[-_][A-Z]+)?)")
_TO_LATIN = str.maketrans("АВСЕКМОРТХ‐‑–", "ABCEKMOPTX---")
"""On a Russian keyboard, `АМ-ТМР` is easily typed with Cyrillic letters."""


@lru_cache(maxsize=1_000)
def normalise_role(role: str) -> str:
    """UP 2.0's spelling of a PropBank role: `ARG0` is `A0`, `argm-tmp` is `AM-TMP`. Other names stay."""
    role = role.strip()
    upper = role.upper().translate(_TO_LATIN)
    if upper in ("V", "C-V", "R-V"):
        return upper
    match = _PROPBANK.fullmatch(upper)
    return f"{match[1] or ''}A{match[2].replace('_', '-')}" if match else role
