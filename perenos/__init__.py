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

    @cache
    def _origins():
        import_module("perenos.names").claim_names(own_process=False)
        return import_module("perenos.api").origins()

    def __dir__():
        return sorted(_origins())

    def __getattr__(name):
        if name == "__all__":
            return __dir__()
        if not name.startswith("_") and (origin := _origins().get(name)):
            return getattr(import_module(origin[0]), origin[1])
        raise AttributeError(f"module 'perenos' has no attribute {name!r}")
