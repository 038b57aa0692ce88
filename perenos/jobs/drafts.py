"""Jobs that write many files: all of them appear, or none."""

import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from perenos_core.files import refuse_folder, refuse_overwrite, staged


@contextmanager
def drafts(inputs: Iterable[Path | None]) -> Iterator[Callable[[Path], Path]]:
    """Yield a function from an output to the draft to write in its place, which has the same suffix.

    The drafts become the outputs if the block ends well, and if none would overwrite one of `inputs`.
    """
    files: dict[Path, Path] = {}
    with TemporaryDirectory() as scratch:
        yield lambda output: files.setdefault(output, Path(scratch, f"{len(files)}{output.suffix}"))
        refuse_overwrite(files, inputs)
        for output in files:
            refuse_folder(output)
        for output, draft in files.items():
            with staged(output) as partial:
                shutil.copyfile(draft, partial)
