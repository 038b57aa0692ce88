"""Carry semantic roles and discourse trees from English to Russian.

The public names are listed in `perenos.api`. They are imported when first used, so that `--help` is quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from perenos.api.light import *  # noqa: F403
    from perenos.api.models import *  # noqa: F403
else:
    _GROUPS = ("perenos.api.light", "perenos.api.models")

    def __dir__():
        return sorted(name for group in _GROUPS for name in import_module(group).__all__)

    def __getattr__(name):
        if name == "__all__":
            return __dir__()
        for group in () if name.startswith("_") else _GROUPS:
            if name in (module := import_module(group)).__all__:
                return getattr(module, name)
        raise AttributeError(f"module 'perenos' has no attribute {name!r}")
