"""Whole jobs that are killed, run out of room, read compressed files or go to a cluster."""

import bz2
import gzip
import json
import lzma
import os
import signal
import subprocess
import sys

import psutil
import pytest

import perenos
from projection import cluster, shards

SHARD_WORDS = 30
SCRIPT = f"""
import os, resource, signal, sys
from perenos.cli import main
from projection import shards
shards.SHARD_WORDS = {SHARD_WORDS}
%s
main(sys.argv[1:])
"""
KILL = """
def replace(source, target, replace=os.replace):
    if "0000003-" in str(target):
        os.kill(os.getpid(), signal.SIGKILL)
    replace(source, target)
os.replace = replace
"""


@pytest.fixture(autouse=True)
def small_shards(monkeypatch):
    monkeypatch.setattr(shards, "SHARD_WORDS", SHARD_WORDS)


@pytest.fixture
def tiny(tiny_encoders):
    return "--encoder", tiny_encoders["bert"], "--aligner", "argmax", "--device", "cpu"


@pytest.fixture
def roles(sample, tiny):
    files = {"--source": "en.conllup", "--target": "ru.txt", "--gold": "ru.gold.conllup"}
    return "project", *(word for flag, name in files.items() for word in (flag, sample / name)), *tiny


def apart(prelude, *arguments):
    command = [sys.executable, "-c", SCRIPT % prelude, *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def contents(folder):
    files = {path.name: path.read_bytes() for path in folder.iterdir()}
    if "run.json" in files:
        files["run.json"] = json.dumps(json.loads(files["run.json"]) | {"timings": None})
    return files


def test_roles_resume_to_the_same_bytes_after_a_kill_and_then_a_full_disk(cli, roles, tmp_path):
    whole, out = tmp_path / "whole", tmp_path / "out"
    printed = cli(*roles, "--out", whole).stdout
    assert apart(KILL, *roles, "--out", out).returncode == -signal.SIGKILL
    assert "another mode" in cli(*roles, "--out", out, "--mode", "balanced").stderr
    # The system refuses to write past this size, which the shards are under and the report is not.
    full = apart("resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))", *roles, "--out", out)
    assert full.returncode == 2 and "has done 2 shards" in full.stderr and "Traceback" not in full.stderr
    assert [path.name for path in out.iterdir()] == [".unfinished"]
    assert cli(*roles, "--out", out).stdout == printed.replace(str(whole), str(out))
    assert contents(out) == contents(whole)


def test_shards_change_neither_roles_nor_numbers_nor_scores(cli, roles, tmp_path, monkeypatch):
    cli(*roles, "--out", tmp_path / "many")
    monkeypatch.setattr(shards, "SHARD_WORDS", 10**6)
    cli(*roles, "--out", tmp_path / "one")
    assert contents(tmp_path / "many") == contents(tmp_path / "one")


@pytest.mark.parametrize("job", ["align", "trees"])
def test_links_and_trees_resume_to_the_same_bytes(cli, sample, tiny, tmp_path, monkeypatch, job):
    def run(out):
        if job == "align":
            files = "--out", out / "links", "--tokens", out / "words"
            return cli("align", sample / "en.txt", sample / "ru.txt", *files, *tiny)
        files = (f"--{flag}={sample / 'trees' / name}" for flag, name in (("source", "en"), ("target", "ru")))
        return cli("project", *files, "--gold", sample / "trees/gold", "--out", out)

    def staged(path, staged=shards.staged):
        if path.name.startswith("0000002-"):
            raise OSError(28, "No space left on device")
        return staged(path)

    run(tmp_path / "whole")
    with monkeypatch.context() as patch:
        patch.setattr(shards, "staged", staged)
        assert "No space left" in run(tmp_path / "out").stderr
    assert "has done 1 shards" in run(tmp_path / "out").stderr
    assert contents(tmp_path / "out") == contents(tmp_path / "whole")


@pytest.mark.parametrize(("suffix", "library"), [(".gz", gzip), (".BZ2", bz2), (".xz", lzma)])
def test_compressed_files_give_what_plain_ones_do(cli, sample, tiny, tmp_path, suffix, library):
    def packed(name, data=None):
        path = tmp_path / (name + suffix)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(library.compress(data or (sample / name).read_bytes()))
        return path

    def links(*files):
        assert cli("align", *files, "--out", tmp_path / "links", *tiny).returncode == 0
        return (tmp_path / "links").read_text()

    sides = ((sample / name).read_text(encoding="utf-8").splitlines() for name in ("en.txt", "ru.txt"))
    unit = '<tu><tuv xml:lang="en"><seg>{}</seg></tuv><tuv xml:lang="ru"><seg>{}</seg></tuv></tu>'
    tmx = packed("pairs.tmx", f"<tmx><body>{''.join(map(unit.format, *sides))}</body></tmx>".encode())
    assert (
        links(tmx) == links(packed("en.txt"), packed("ru.txt")) == links(sample / "en.txt", sample / "ru.txt")
    )
    assert list(perenos.read_roles(packed("en.conllup"))) == list(perenos.read_roles(sample / "en.conllup"))
    tree = perenos.read_document(sample / "trees/en/bees.rs3")
    for kind in ("rs3", "dis", "rsd", "json"):
        perenos.convert(sample / "trees/en/bees.rs3", tmp_path / f"bees.{kind}")
        folder = packed(f"{kind}/bees.{kind}", (tmp_path / f"bees.{kind}").read_bytes()).parent
        found = perenos.read_document(folder)
        assert (found.name, len(found.edus())) == ("bees", len(tree.edus()))
    for data in (library.compress(b"Cats\tsleep.\n" * 99)[:-9], b"Cats sleep, and are not compressed.\n"):
        tmx.write_bytes(data)
        result = cli("align", tmx.rename(tmp_path / f"bad.txt{suffix}"), "--out", tmp_path / "none", *tiny)
        assert (result.returncode, result.stderr.count("\n")) == (2, 1) and "cannot be read" in result.stderr


def test_the_limit_on_a_documents_size_counts_unpacked_bytes(tmp_path, monkeypatch):
    monkeypatch.setattr("rst.formats.MAX_BYTES", 1_000)
    (tmp_path / "large.rs3.gz").write_bytes(gzip.compress(b" " * 10_000))
    with pytest.raises(perenos.PerenosError, match="the limit is 1,000"):
        perenos.read_document(tmp_path / "large.rs3.gz")


@pytest.mark.parametrize(
    ("words", "address"),
    [(["--ray", "en"], "local"), (["en", "--ray"], "local"), (["--ray", "head:6379", "en"], "head:6379")],
)
def test_the_address_of_a_cluster_is_optional(cli, monkeypatch, words, address):
    monkeypatch.setattr("perenos.jobs.align.align", lambda source, *_, ray, **__: {f"{source} {ray}": 1})
    assert f"en {address}" in cli("align", "--out", "links", *words).stdout


def test_a_cluster_that_loses_a_worker_gives_the_same_bytes(cli, sample, roles, tmp_path, monkeypatch):
    pytest.importorskip("ray")
    monkeypatch.setattr(shards, "SHARD_WORDS", 10)
    roles, killed, ours = (*roles, "--syntax", "none"), tmp_path / "killed", psutil.Process()
    assert cli(*roles, "--out", tmp_path / "alone").returncode == 0
    fifth = json.dumps((sample / "ru.txt").read_text(encoding="utf-8").splitlines()[4])

    class Mortal(cluster._Worker):
        def __call__(self, row):
            if fifth in row["shard"] and not killed.exists():
                killed.touch()
                os.kill(os.getpid(), signal.SIGKILL)
            return super().__call__(row)

    monkeypatch.setattr(cluster, "_Worker", Mortal)
    with cluster.connected("local"):
        sockets = [socket for each in ours.children(recursive=True) for socket in each.net_connections()]
        listening = {
            socket.laddr.ip.removeprefix("::ffff:") for socket in sockets if socket.status == "LISTEN"
        }
        assert listening == {"127.0.0.1"}
        assert cli(*roles, "--out", tmp_path / "cluster", "--ray").returncode == 0
        assert not any("dashboard.py" in " ".join(each.cmdline()) for each in ours.children())
    assert killed.exists() and contents(tmp_path / "cluster") == contents(tmp_path / "alone")
