"""Carry semantic roles and discourse trees from English to Russian.

The public names are listed in `perenos.api`. They are imported when first used, so that `--help` is quick.
"""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from perenos.api.light import *  # noqa: F403
    from perenos.api.models import *  # noqa: F403
    from perenos.api.studies import *  # noqa: F403
else:
    _GROUPS = ("perenos.api.light", "perenos.api.models", "perenos.api.studies")

    @cache
    def _group(name):
        import_module("perenos.names").claim_names(own_process=False)
        return import_module(name)

    def __dir__():
        return sorted(name for group in _GROUPS for name in _group(group).__all__)

    def __getattr__(name):
        if name == "__all__":
            return __dir__()
        for group in () if name.startswith("_") else _GROUPS:
            if name in (module := _group(group)).__all__:
                return getattr(module, name)
        raise AttributeError(f"module 'perenos' has no attribute {name!r}")
