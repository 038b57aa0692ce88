import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from perenos.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def sample():
    return Path(__file__).parent.parent / "data"


@pytest.fixture(scope="session")
def mirror():
    """The folder of corpus archives. Tests that read real corpora are skipped without one."""
    folder = os.environ.get("PERENOS_MIRROR")
    if not folder or not Path(folder).is_dir():
        pytest.skip("PERENOS_MIRROR does not name a folder of corpus archives")
    return Path(folder)


@pytest.fixture
def cli(capsys):
    """Run a command in this process; the result has `returncode`, `stdout` and `stderr`."""

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return subprocess.CompletedProcess([sys.executable], stop.value.code or 0, *capsys.readouterr())

    return run
