"""Our packages have common names, and a user's `eval.py` or `rst` folder comes earlier on the path."""

import sys
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path

from perenos_core.errors import ResourceError

_PACKAGES = ("eval", "filters", "projection", "rst", "srl")
_ROOT = Path(__file__).resolve().parent.parent


def claim_names(*, own_process: bool) -> None:
    """Make each name mean our package. In a user's program, refuse to hide a module that it may import."""
    running = getattr(sys.modules["__main__"], "__file__", None)
    for name in _PACKAGES:
        ours, found = _ROOT / name / "__init__.py", find_spec(name)
        origin = Path(found.origin).resolve() if found and found.origin else None
        if origin == ours:
            continue
        if origin and not own_process and not (running and origin == Path(running).resolve()):
            raise ResourceError(
                f"{origin} hides Perenos's own package {name!r}; rename it, or work in another folder"
            )
        spec = spec_from_file_location(name, ours)
        assert spec and spec.loader
        sys.modules[name] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])
