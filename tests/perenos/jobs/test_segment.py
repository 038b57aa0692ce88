import random
import shutil

import pytest

import perenos
from perenos.jobs import segment as job
from rst.segmenter.words import read_words

NAMES = ["cats", "dogs", "bees", "owls", "foxes", "crows", "mice", "hens"]
VERBS = ["sleep", "sing", "run", "hide", "eat", "wait", "jump", "swim"]


def corpus(seed, n_documents):
    """An EDU starts at each sentence and at `because`."""
    rng, lines = random.Random(seed), []
    for number in range(n_documents):
        lines.append(f"# newdoc id = d{seed}-{number}")
        for _ in range(6):
            forms = [rng.choice(NAMES).title(), rng.choice(VERBS)]
            for link in rng.choices(["because", "and"], k=rng.randrange(3)):
                forms += [link, rng.choice(NAMES), rng.choice(VERBS)]
            for n, form in enumerate([*forms, "."], 1):
                mark = "Seg=B-seg" if n == 1 or form == "because" else "Seg=O"
                lines.append(f"{n}\t{form}\t_\tX\t_\t_\t{min(n - 1, 1)}\tdep\t_\t{mark}")
            lines.append("")
    return "\n".join(lines) + "\n"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("segment"), random.Random(0)
    (folder / "train.conllu").write_text(corpus(1, 8))
    words = [*NAMES, *VERBS, "because", "and", "."]
    (folder / "a.vec").write_text("".join(f"{word} {rng.random()} {rng.random()}\n" for word in words))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PERENOS_HOME", str(folder / "home"))
        perenos.train_segmenter(
            [folder / "train.conllu"], folder / "model", vectors=folder / "a.vec", epochs=3
        )
    (folder / "a.vec").unlink()
    return folder


def test_disrpt_comes_back_with_the_right_marks_and_nothing_else_changed(folder, tmp_path, cli):
    gold = corpus(2, 2)
    (tmp_path / "in.conllu").write_text(gold.replace("Seg=B-seg", "_").replace("Seg=O", "_"))
    done = cli(
        "rst", "segment", tmp_path / "in.conllu", "--out", tmp_path / "o.conllu", "--model", folder / "model"
    )
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "o.conllu").read_text() == gold


def test_a_folder_of_plain_text_gives_an_edu_a_line(folder, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "A.TXT").write_bytes(
        "\ufeffCats  sleep because\r\nowls sing. Bees run and hens eat.\r\n".encode()
    )
    (tmp_path / "in" / "b.txt").write_text("Hens")
    (tmp_path / "in" / "empty.txt").touch()
    run = perenos.segment(tmp_path / "in", tmp_path / "out", model=folder / "model")
    assert (run.n_documents, run.n_edus) == (2, 4)
    assert run.files[0].read_text() == "Cats sleep\nbecause owls sing.\nBees run and hens eat.\n"


def test_plain_text_goes_to_disrpt_and_back(folder, tmp_path):
    (tmp_path / "a.txt").write_text("Cats sleep because owls sing.")
    perenos.segment(tmp_path / "a.txt", tmp_path / "a.tok", model=folder / "model")
    assert read_words(tmp_path / "a.tok")[0].starts == {0, 2}
    perenos.segment(tmp_path / "a.tok", tmp_path / "b.txt", model=folder / "model")
    assert (tmp_path / "b.txt").read_text() == "Cats sleep\nbecause owls sing.\n"


@pytest.mark.parametrize(
    ("out", "more", "message"),
    [
        ("train.conllu", [], "would overwrite an input"),
        ("x.tok", [], "only the marks"),
        ("x.rs3", [], "cannot write '.rs3'"),
        ("x.txt", ["--inventory", "rus.rrg"], "choose one of own"),
    ],
)
def test_a_bad_request_is_one_line(folder, cli, out, more, message):
    done = cli(
        "rst", "segment", folder / "train.conllu", "--out", folder / out, "--model", folder / "model", *more
    )
    assert done.returncode == 2 and message in done.stderr
    assert not list(folder.glob("x.*"))


def test_a_tree_s_edus_are_not_named_as_a_tree_and_no_text_is_refused(folder, sample, tmp_path):
    run = perenos.segment(sample / "trees" / "en" / "bees.rs3", tmp_path, model=folder / "model")
    assert run.files == [tmp_path / "bees.txt"] and len(run.files[0].read_text().splitlines()) == run.n_edus
    (tmp_path / "empty.txt").write_text("\u200b\n")
    with pytest.raises(perenos.InputError, match="no text here"):
        perenos.segment(tmp_path / "empty.txt", tmp_path / "out", model=folder / "model")


def test_a_segmenter_takes_strings(folder):
    segmenter = perenos.Segmenter.load(folder / "model")
    (found,) = segmenter.segment(["Cats sleep because owls sing."])
    assert [found.text_of(edu) for edu in found.edus()] == ["Cats sleep", "because owls sing."]
    with pytest.raises(perenos.InputError, match="put it in a list"):
        next(segmenter.segment("Cats sleep."))


def test_one_bad_file_stops_a_folder_before_any_output(folder, tmp_path):
    (tmp_path / "a.txt").write_text("Cats sleep.")
    (tmp_path / "b.tok").write_text("1\tCats\n")
    with pytest.raises(perenos.InputError, match=r"b\.tok:1"):
        perenos.segment(tmp_path, tmp_path / "out", model=folder / "model")
    assert not (tmp_path / "out").exists()


def test_a_segmenter_on_an_encoder_scores_as_its_card_says(folder, tmp_path, tiny_encoders, own_home, cli):
    (dev := tmp_path / "dev.conllu").write_text(corpus(3, 2))
    encoder = shutil.copytree(tiny_encoders["bert"], tmp_path / "encoder")
    arguments = ["--dev", dev, "--epochs", 2, "--encoder", encoder, "--out", tmp_path / "m"]
    done = cli("rst", "train-segmenter", folder / "train.conllu", *arguments)
    moved = encoder.rename(tmp_path / "moved")
    cli("rst", "segment", dev, "--out", tmp_path / "o.conllu", "--model", tmp_path / "m", "--encoder", moved)
    f1 = perenos.score_segments(dev, tmp_path / "o.conllu").counts["seg"].f1
    assert f1 > 90 and f"Development F1, own: {f1:.1f}." in done.stdout


def test_training_refuses_what_it_cannot_learn_from_or_must_not(folder, tmp_path):
    (bare := tmp_path / "bare.conllu").write_text(corpus(1, 2).replace("B-seg", "O"))
    train = folder / "train.conllu"
    for sources, dev, message in [
        ([bare], None, "starts an EDU"),
        ([train], train, "repeats a development document"),
        (["rus.rrg:test"], None, "held out"),
    ]:
        with pytest.raises(perenos.InputError, match=message):
            perenos.train_segmenter(sources, tmp_path / "m", dev=dev)


def test_a_parser_s_cuts_move_to_the_edges_of_tokens(tmp_path):
    class Cutter:
        def segment(self, documents, inventory):
            return [perenos.Document.of_edus("a", ["aa b", "-bbb cc dddd-", "d ee ff-", "f"])]

    blocks = ["aa b-bbb", "cc dddd-d ee ff-f"]
    rows = ("".join(f"{n}\t{form}" + "\t_" * 8 + "\n" for n, form in enumerate(b.split(), 1)) for b in blocks)
    (path := tmp_path / "a.conllu").write_text("\n".join(rows))
    assert list(job._parser_starts(Cutter(), read_words(path), None, True)) == [{0, 1, 4}]
    assert list(job._parser_starts(Cutter(), read_words(path), None, False)) == [{0, 1, 2, 4}]


def test_the_shipped_parser_segments_by_default(tmp_path):
    (tmp_path / "a.txt").write_text("Мост закрыли, потому что река поднялась. Жители ждали паром.")
    perenos.segment(tmp_path / "a.txt", tmp_path / "b.txt")
    expected = ["Мост закрыли,", "потому что река поднялась.", "Жители ждали паром."]
    assert (tmp_path / "b.txt").read_text().splitlines() == expected


def test_trees_can_be_learnt_from(sample, tmp_path, tiny_encoders, own_home):
    trees, encoder = sample / "trees" / "en", str(tiny_encoders["bert"])
    card = perenos.train_segmenter([trees], tmp_path / "m", epochs=1, encoder=encoder)
    gold = perenos.read_documents(trees)[:1]
    found = list(perenos.Segmenter.load(tmp_path / "m").segment(gold))
    found[0].check()
    assert [round(perenos.score_segments(gold, found).counts["seg"].f1, 1)] == list(card.scores.values())
