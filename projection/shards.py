"""A long run: work in shards, each kept once it is whole, and outputs that appear when all are done."""

import gzip
import hashlib
import json
import os
import shutil
import zlib
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, nullcontext, suppress
from dataclasses import asdict, dataclass
from operator import methodcaller
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from filelock import FileLock, Timeout

from perenos_core.batching import chunks
from perenos_core.encoder.checkpoint import Checkpoint
from perenos_core.encoder.model import choose_device
from perenos_core.errors import InputError
from perenos_core.files import digest, read_text, staged, write_whole
from perenos_core.progress import log, task
from projection.outputs import versions
from projection.settings import Settings

Json = Any
FORMAT_VERSION = 1
UNFINISHED = ".unfinished"
SHARD_WORDS = 5_000
"""Runs of non-spaces, on both sides: about one chunk for the encoder."""
_WORDS_AT_ONCE = 60_000


@dataclass
class Work:
    """What is done to each shard. The fields decide the results, and models are loaded when first used."""

    settings: Settings

    def __call__(self, items: list[Json]) -> Json:
        raise NotImplementedError

    def packed(self, items: list[Json]) -> bytes:
        """A shard's result as it is stored. Gzip's checksum will tell whether it is whole."""
        text = json.dumps(self(items), separators=(",", ":"), default=methodcaller("item"))
        return gzip.compress(text.encode(), 1, mtime=0)


class Item(NamedTuple):
    """A pair of sentences or of documents."""

    value: Json
    n_words: int


def keep_memory_flat() -> None:
    """torch keeps a plan for each shape of a convolution. Shapes seldom repeat here, and the plans lie all
    over the heap, which then cannot reuse its gaps. torch reads these variables when it makes its first plan.
    """
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "0")
    os.environ.setdefault("LRU_CACHE_CAPACITY", "1")


def _identity(work: Work, inputs: Iterable[str]) -> dict[str, Json]:
    settings = work.settings
    folders = (settings.word_lists, settings.aligner_model, settings.source_model, settings.target_model)
    files = (file for name in (*folders, settings.parser_model) if name for file in Path(name).glob("*.*"))
    found = {"format_version": FORMAT_VERSION, "input": list(inputs)} | asdict(settings) | asdict(work)
    found |= {
        "device": [choose_device(settings.device).type, settings.device == "cpu-fp32"],
        "model or word list": [digest(file) for file in sorted(files) if file.is_file()],
        "encoder": Checkpoint(settings.encoder).digest
        if Path(settings.encoder).is_dir()
        else settings.encoder,
        "version of Perenos or a library": versions(),
    }
    del found["settings"]
    return dict(json.loads(json.dumps(found, default=str)))


def _is_whole(path: Path) -> bool:
    with suppress(FileNotFoundError, gzip.BadGzipFile, EOFError, zlib.error):
        return bool(gzip.decompress(path.read_bytes()))
    return False


def _in_threads(work: Work, shards: Iterable[list[Item]]) -> Generator[bytes, None, None]:
    """Results in order, with the next under way: one shard is encoded while Python works on another."""
    waiting: deque[tuple[int, Future[bytes]]] = deque()
    pool = ThreadPoolExecutor(2)
    try:
        for shard in shards:
            size = sum(item.n_words for item in shard)
            while len(waiting) > 2 or (waiting and size + sum(n for n, _ in waiting) > _WORDS_AT_ONCE):
                yield waiting.popleft()[1].result()
            waiting.append((size, pool.submit(work.packed, [item.value for item in shard])))
        while waiting:
            yield waiting.popleft()[1].result()
    finally:
        pool.shutdown(cancel_futures=True)


class LongRun:
    """Made by `long_run`. Outputs are rebuilt from the shards' results whenever the run is started."""

    def __init__(self, folder: Path, work: Work, inputs: Iterable[Path | None]) -> None:
        self.inputs = {path: digest(path) for path in inputs if path is not None}
        """Their digests."""
        self._folder, self._work, self._identity = folder, work, _identity(work, self.inputs.values())
        self._shards, self._drafts = folder / "shards", folder / "drafts"
        self._outputs: list[tuple[Path, Path]] = []
        self._files = ExitStack()

    def draft(self, output: Path) -> Path:
        """Where to write what becomes `output` when the run ends."""
        if output.is_dir():
            raise InputError("a folder stands where this file should go; choose another name", output)
        output.parent.mkdir(parents=True, exist_ok=True)
        self._outputs.append((self._drafts / f"{len(self._outputs)}{output.suffix}", output))
        return self._outputs[-1][0]

    def open(self, output: Path) -> TextIO:
        return self._files.enter_context(self.draft(output).open("w", encoding="utf-8", newline="\n"))

    def run(
        self, title: str, items: Iterable[Item], total: int, take: Callable[[Json], None], ray: str | None
    ) -> None:
        """Give `take` each shard's result, in order. Only shards that have none yet are worked on."""
        queue: deque[tuple[str, int, bool]] = deque()

        def missing() -> Iterator[list[Item]]:
            # A shard is named after all that made it, so it cannot be taken for another run's.
            key = hashlib.sha256(json.dumps(self._identity).encode()).hexdigest()
            for number, shard in enumerate(chunks(items, lambda item: item.n_words, SHARD_WORDS), 1):
                mark = hashlib.sha256(json.dumps([key, shard]).encode()).hexdigest()
                name = f"{number:07}-{mark[:16]}.json.gz"
                queue.append((name, len(shard), _is_whole(self._shards / name)))
                if not queue[-1][2]:
                    yield shard

        def hand_over(fresh: bytes | None) -> None:
            while queue and (queue[0][2] or fresh):
                name, n_items, stored = queue.popleft()
                if fresh and not stored:
                    with staged(self._shards / name) as scratch:
                        scratch.write_bytes(fresh)
                    fresh = None
                take(json.loads(gzip.decompress((self._shards / name).read_bytes())))
                advance(n_items)

        # A single document shows the bars of its own steps.
        bar = task(title, total) if total > 1 else nullcontext(lambda steps: None)
        with bar as advance, closing(self._results(missing(), total, ray)) as results:
            for result in results:
                hand_over(result)
            hand_over(None)

    def _results(
        self, shards: Iterator[list[Item]], total: int, ray: str | None
    ) -> Generator[bytes, None, None]:
        work = self._work
        if ray is not None:
            from projection.cluster import on_cluster

            return on_cluster(work, ([item.value for item in shard] for shard in shards), ray)
        # Other libraries' parsers and aligners may not allow two threads.
        if total == 1 or work.settings.syntax.lower() == "stanza" or work.settings.aligner == "simalign":
            return (work.packed([item.value for item in shard]) for shard in shards)
        return _in_threads(work, shards)

    def _count_shards(self) -> int:
        return sum(1 for _ in self._shards.glob("*.json.gz"))

    def _begin(self) -> None:
        path = self._folder / "begun.json"
        if path.exists() and (n_shards := self._count_shards()):
            begun = json.loads(read_text(path))
            if changed := [key for key, value in self._identity.items() if begun.get(key) != value]:
                found = f"a run was begun here with another {changed[0].replace('_', '-')}"
                raise InputError(f"{found}; repeat that command, or delete this folder", self._folder)
            log.info("Going on with an unfinished run, which has done %d shards.", n_shards)
        else:
            with write_whole(path) as file:
                json.dump(self._identity, file, indent=1)
            _sync(path)
        shutil.rmtree(self._drafts, ignore_errors=True)
        self._drafts.mkdir()

    def _publish(self) -> None:
        if changed := [path for path, before in self.inputs.items() if digest(path) != before]:
            raise InputError(f"changed while it was read; delete {self._folder} and run again", changed[0])
        for draft, output in self._outputs:
            # An output may be on another disk, so it is moved under another name first.
            beside = output.with_name(f"{self._folder.name}.part")
            shutil.move(draft, beside)
            _sync(beside)
            beside.replace(output)
        shutil.rmtree(self._shards, ignore_errors=True)

    def _end(self) -> None:
        shutil.rmtree(self._drafts, ignore_errors=True)
        if n_shards := self._count_shards():
            log.info("%d finished shards are kept in %s. The same command goes on.", n_shards, self._folder)
            return
        shutil.rmtree(self._folder, ignore_errors=True)


def _sync(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())


@contextmanager
def long_run(folder: Path, work: Work, inputs: Iterable[Path | None]) -> Iterator[LongRun]:
    """Begin a run, or go on with it, in a `folder` of its own. Outputs appear if the block ends well."""
    keep_memory_flat()
    run = LongRun(folder, work, inputs)
    folder.mkdir(parents=True, exist_ok=True)
    try:
        # The system releases the lock of a process that was killed.
        lock = FileLock(folder / "lock").acquire(timeout=0)
    except Timeout:
        raise InputError(
            "another run is writing here; wait for it, or choose another --out", folder
        ) from None
    with lock:
        run._begin()
        try:
            with run._files:
                yield run
            run._publish()
        finally:
            run._end()
