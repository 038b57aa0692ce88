"""One spelling for the names of roles."""

import re
from functools import lru_cache

_PROPBANK = re.compile(r"([RC]-)?(?:ARG|A)([0-9A](?:-[A-Z]+)?|M(?:[-_][A-Z]+)?)")


@lru_cache(maxsize=1_000)
def normalise_role(role: str) -> str:
    """UP 2.0's spelling of a PropBank role: `ARG0` is `A0`, `argm-tmp` is `AM-TMP`. Other names stay."""
    role = role.strip()
    # On a Russian keyboard, `А0` is easily typed with Cyrillic letters.
    upper = role.upper().translate(str.maketrans("АМС", "AMC"))
    if role.upper() in ("V", "C-V", "R-V"):
        return upper
    match = _PROPBANK.fullmatch(upper)
    return f"{match[1] or ''}A{match[2].replace('_', '-')}" if match else role
