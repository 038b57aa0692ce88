"""What earlier code stored opens whole today. `stored/README.md` says where each file came from."""

import json
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

import perenos
from perenos_core.model_files import FILES, ModelFile
from projection.align import aligners
from projection.bootstrap import rounds
from projection.trees import network
from srl.calibration import Calibration
from srl.labeller.model import KIND, Labeller
from srl.roles import SourceRole

ENCODER = SimpleNamespace(checkpoint=SimpleNamespace(name="tiny", digest="0" * 64), device="cpu")
SETTINGS = perenos.Settings(relabel=False, syntax="none")


@pytest.fixture(autouse=True)
def stored(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).parent / "stored", tmp_path / "stored"))


def loaded(path):
    return json.loads(Path(path).read_text(encoding="utf-8"))


def holds(new, old):
    """Whether nothing of `old` is lost. Later code may add keys."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


@pytest.mark.parametrize("name", ["trees-1.json", "comment-1.rs4"])
def test_a_tree_keeps_its_spacing_confidences_edges_and_signals(name):
    document = perenos.read_document(name)
    assert document.text == "Шёл  дождь,\nи мы остались дома,\n\nпили чай.\n"
    assert [node.confidence for node in document.walk()] == [0.25, 0.75, 0.5, None, None]
    document.name = "rain"
    perenos.write_document(document, "again.json")
    assert holds(loaded("again.json")["documents"], loaded("trees-1.json")["documents"])


def test_both_layers():
    (document,) = perenos.read_layered("layered-1.json")
    argument = document.sentences[0].predicates[0].arguments[0]
    assert argument == perenos.Argument("A1", 4, perenos.Span(4, 5), 0.75, SourceRole("A1", 3), "both")
    perenos.write_layered("again.json", [document])
    assert holds(loaded("again.json")["documents"], loaded("layered-1.json")["documents"])


def test_a_calibration():
    calibration = Calibration.load(Path("calibration-1.json"))
    argument = perenos.Argument("A1", 0, confidence=0.5, origin="projected")
    assert calibration.chance(perenos.Predicate(1, "sell.01"), argument) == 0.679
    calibration.save(Path("again.json"))
    assert holds(loaded("again.json")["curves"], loaded("calibration-1.json")["curves"])


def projector(folder):
    return network.load_network(perenos.Settings(target_model=folder), ENCODER.checkpoint, "natasha")


@pytest.mark.parametrize(
    ("name", "kind", "load"),
    [
        ("aligner", aligners.KIND, lambda folder: aligners.LearnedAligner.load(folder, ENCODER).scorer),
        ("labeller", KIND, lambda folder: Labeller.load(folder, ENCODER).network),
        ("projector", network.KIND, projector),
    ],
)
def test_a_model_keeps_every_weight_and_its_card(name, kind, load):
    folder, again = Path("model-1", name), Path("again")
    ModelFile.read(folder, kind).save(again, load(folder))
    assert (again / FILES[0]).read_bytes() == (folder / FILES[0]).read_bytes()
    new, old = (loaded(each / FILES[1]) | {"format_version": None} for each in (again, folder))
    assert holds(new, old)


def test_a_stopped_bootstrap_goes_on_with_its_own_settings_only(monkeypatch):
    def run_round(job, folder, previous):
        raise InterruptedError(folder.name)

    monkeypatch.setattr(rounds, "_run_round", run_round)
    arguments = "en.txt", "ru.txt", "bootstrap-1", perenos.Settings(source_model="model-1/labeller")
    with pytest.raises(perenos.InputError, match="begun with another seed"):
        perenos.bootstrap(*arguments, tokenized=True, seed=8)
    with pytest.raises(InterruptedError, match="round-1"):
        perenos.bootstrap(*arguments, tokenized=True, seed=7)


def project(out, settings=SETTINGS):
    perenos.project("en.conllup", "ru.txt", out, settings, tokenized=True, links="links.txt")


def shape(value):
    return {key: shape(each) for key, each in value.items()} if isinstance(value, dict) else None


def test_a_run_still_writes_every_key_and_knows_the_earlier_runs_files():
    old = loaded("run-1/run.json")
    shutil.copy("run-1/source.conllup", "en.conllup")
    project("run-1")
    assert not Path("run-1/source.conllup").exists()
    del old["outputs"]["source.conllup"], old["inputs"]["en.txt"]
    new = loaded("run-1/run.json")
    assert holds(shape(new), shape(old)) and holds(new["counts"], old["counts"])


def test_an_unfinished_run_is_known_and_kept():
    """Only the release that began a run goes on with it, so any other must at least leave it alone."""
    shutil.copy("run-1/source.conllup", "en.conllup")
    folder = Path(shutil.copytree("unfinished-1", "out/.unfinished"))
    with pytest.raises(perenos.InputError, match="a run was begun here with another"):
        project("out", perenos.Settings(mode="balanced", relabel=False, syntax="none"))
    assert len(list(folder.glob("shards/*"))) == 1
