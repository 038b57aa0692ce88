"""The command line. Commands import what they need when they run, so that `--help` is quick."""

import importlib
import os
import pkgutil
import sys
from collections.abc import Sequence

from perenos.cli.app import app
from perenos_core.errors import PerenosError
from perenos_core.progress import show_progress


def main(arguments: Sequence[str] | None = None) -> None:
    """Run one command. A fault that the user can mend is one line on standard error and exit status 2."""
    # Idle threads of NumPy and torch spin, and so take cores from the encoder's.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("GOMP_SPINCOUNT", "3000")
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    try:
        with show_progress():
            app(args=arguments, prog_name="perenos")
    except (PerenosError, OSError) as error:
        print("perenos:", *str(error).splitlines(), file=sys.stderr)
        sys.exit(2)
