"""Whole commands timed one after another, each in a process of its own."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from perenos_core.errors import PerenosError
from perenos_core.parallel_corpora import wmt22_pairs
from perenos_core.table import Cell, Table

# SimAlign as its users call it, with argmax, its fastest matching, on the words that we aligned.
_SIMALIGN = """
import sys
from simalign import SentenceAligner
aligner = SentenceAligner(model="bert", matching_methods="a")
for line in open(sys.argv[1], encoding="utf-8"):
    aligner.get_word_aligns(*line.split("\\t"))
"""
# Our own command line's thread settings must not reach SimAlign.
_ENVIRONMENT = {k: v for k, v in os.environ.items() if k not in {"OPENBLAS_NUM_THREADS", "GOMP_SPINCOUNT"}}
JOBS = ("align", "simalign", "project", "label")


def measure(arguments: Sequence[str | Path]) -> tuple[float, int]:
    """Run Python with these arguments. Return the seconds and the peak memory in MB."""
    started = time.perf_counter()
    with tempfile.TemporaryFile() as errors:
        command = [sys.executable, *arguments]
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=errors, env=_ENVIRONMENT)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            errors.seek(0)
            raise PerenosError(f"a timed command failed: {errors.read().decode(errors='replace')[-300:]}")
    return time.perf_counter() - started, usage.ru_maxrss // (2**20 if sys.platform == "darwin" else 2**10)


def bench_speed(jobs: Sequence[str], sizes: Sequence[int]) -> Table:
    """Time each job on WMT22's pairs, cut or repeated to each size."""
    from perenos_core.tokens import sentence_of

    pairs = wmt22_pairs()
    rows: list[list[Cell]] = []
    with tempfile.TemporaryDirectory() as name:
        source, target, words, out = (Path(name, part) for part in ("en.txt", "ru.txt", "words.tsv", "out"))
        commands: dict[str, list[str | Path]] = {
            "align": ["-m", "perenos", "align", source, target, "--out", out / "links.txt"],
            "simalign": ["-c", _SIMALIGN, words],
            "project": ["-m", "perenos", "project", "--source", source, "--target", target, "--out", out],
            "label": ["-m", "perenos", "srl", "label", target, "--lang", "ru", "--out", out / "ru.conllup"],
        }
        for size in sizes:
            chosen = [pairs[index * max(1, len(pairs) // size) % len(pairs)] for index in range(size)]
            source.write_text("".join(f"{pair.english}\n" for pair in chosen), encoding="utf-8")
            target.write_text("".join(f"{pair.russian}\n" for pair in chosen), encoding="utf-8")
            with words.open("w", encoding="utf-8") as file:
                for english, russian, _ in chosen:
                    sides = (
                        sentence_of(text, lang, tokenized=False)
                        for text, lang in ((english, "en"), (russian, "ru"))
                    )
                    print(*(" ".join(side.forms) for side in sides), sep="\t", file=file)
            for job in jobs:
                seconds, megabytes = measure(commands[job])
                rows.append([job, size, seconds, size / seconds, megabytes])
    note = f"With start-up, on {os.cpu_count()} cores. The first run on a machine also builds caches."
    return Table("Speed on WMT22", ["Job", "Pairs", "Seconds", "Pairs/s", "Peak MB"], rows, note)
