"""The shipped labellers on real text, and training on top of them."""

import json

import pytest

import perenos
from perenos_core.errors import InputError
from srl.labeller.lexicon import Lexicon
from srl.labeller.shipped import load_labeller


def roles(labelled):
    forms = labelled.sentence.forms
    return {
        each.roleset: {a.role: (" ".join(forms[slice(*a.span)]), forms[a.head]) for a in each.arguments}
        for each in labelled.predicates
    }


@pytest.fixture(scope="module")
def english():
    return perenos.RoleLabeller("en")


def test_english_verbs_nouns_adjectives_and_copulas_are_predicates(english):
    texts = ["The old man gave up his job last year.", "She is proud of their decision.", "Hello!", ""]
    first, second, *empty = map(roles, english.label(texts))
    wanted = {"A0": ("The old man", "man"), "A1": ("his job", "job"), "AM-TMP": ("last year", "year")}
    assert {roleset.split(".")[0]: found for roleset, found in first.items()} == {"give_up": wanted}
    assert {"be.01", "decide.01"} < second.keys() and len(second) == 3
    assert empty == [{}, {}]


def test_russian_roles_follow_case_and_not_word_order(cli, tmp_path):
    (tmp_path / "ru.txt").write_text(
        "Учитель дал мальчику книгу.\n\nКнигу мальчику дал учитель.\n", encoding="utf-8"
    )
    cli("srl", "label", tmp_path / "ru.txt", "--lang", "RU", "--out", tmp_path / "ru.conllup")
    first, blank, second = map(roles, perenos.read_roles(tmp_path / "ru.conllup"))
    for found in (first, second):
        heads = {role: head.lower() for role, (_, head) in found["give.01"].items()}
        assert heads == {"A0": "учитель", "A1": "книгу", "A2": "мальчику"}
    assert blank == {}


def test_a_result_does_not_depend_on_the_batch(english, sample):
    texts = (sample / "en.txt").read_text().splitlines()
    assert list(map(roles, english.label(texts))) == [roles(next(english.label([text]))) for text in texts]


def test_a_thousand_word_sentence_has_each_core_role_once(english):
    (labelled,) = english.label(["the cat chased a mouse in the garden and " * 112 + "slept"])
    assert len(labelled.predicates) > 100
    for predicate in labelled.predicates:
        core = [each.role for each in predicate.arguments if each.role in {"A0", "A1", "A2"}]
        assert len(core) == len(set(core))


def test_mistaken_calls_are_named(english, sample, tmp_path):
    with pytest.raises(InputError, match="put it in a list"):
        next(english.label("One sentence."))
    with pytest.raises(InputError, match="not English"):
        english.label_file(sample / "ru.txt", tmp_path / "out")


def test_fine_tuning_learns_a_new_role_and_keeps_the_old_ones(encoder, sample, tmp_path, own_home):
    text = (sample / "en.conllup").read_text().replace("AM-TMP", "AM-WHEN")
    with_times = [block for block in text.split("\n\n") if "AM-WHEN" in block]
    assert with_times[0].startswith("# global.columns")
    (tmp_path / "own.conllup").write_text("\n\n".join(with_times[:5]) + "\n")
    card = perenos.train_labeller(
        [tmp_path / "own.conllup"], tmp_path / "m", lang="en", start="en", encoder=encoder
    )
    labeller = load_labeller("en", encoder, tmp_path / "m")
    ((found,),) = labeller.label(
        encoder([["She", "broke", "the", "vase", "last", "spring", "."]], labeller.layers)
    )
    assert (found.roleset, [each.role for each in found.arguments]) == ("break.01", ["A0", "A1", "AM-WHEN"])
    assert card.data[-1] == "own.conllup"


def test_going_on_from_a_lexicon_keeps_its_choices_and_trusts_a_single_correction():
    noisy = Lexicon("xx", {"walk": {"go.01": 5, "eat.01": 1}, "nap": {"sleep.01": 1}}, min_count=2)
    lexicon = noisy.handed_on("xx")
    assert all(lexicon.choices(form) == noisy.choices(form) for form in ("walk", "nap"))
    lexicon.count("walk", "walk.01", 1)
    assert list(lexicon.choices("walk")) == ["go.01", "walk.01"]
    assert not noisy.handed_on("yy").senses


def test_a_few_corrections_change_little_else(encoder, sample, tmp_path, own_home):
    sentences = list(perenos.read_roles(sample / "ru.gold.conllup"))
    perenos.write_roles(tmp_path / "own.conllup", sentences[:2])
    perenos.train_labeller([tmp_path / "own.conllup"], tmp_path / "m", start="RU", encoder=encoder, epochs=2)
    shipped, tuned = (load_labeller("ru", encoder, folder) for folder in (None, tmp_path / "m"))
    assert tuned.lexicon.lang == "ru"
    encoded, scorer = (
        encoder([each.sentence.forms for each in sentences], tuned.layers),
        perenos.RoleScorer(False),
    )
    for each, before, after in zip(sentences, shipped.label(encoded), tuned.label(encoded), strict=True):
        scorer.add(perenos.Labelled(each.sentence, before), perenos.Labelled(each.sentence, after))
    assert scorer.joined_spans.f1 > 90


def test_training_from_scratch_on_heads_alone(cli, tiny_encoders, tmp_path, own_home):
    rows = "1\t{}\t_\t_\t_\n2\tsees\tsee.01\tA0:1|A1:3\t_\n3\t{}\t_\t_\t_\n\n"
    names = ["ann", "bob", "cy", "di"]
    text = "".join(rows.format(one, other) for one in names for other in names)
    (tmp_path / "own.conllup").write_text(
        "# global.columns = ID FORM UP:PRED UP:ARGHEADS UP:ARGSPANS\n" + text
    )
    tiny = tiny_encoders["bert"]
    cli("srl", "train", tmp_path / "own.conllup", "--lang", "en", "--encoder", tiny, "--out", tmp_path / "m")
    (found,) = perenos.RoleLabeller("en", model=tmp_path / "m", encoder=str(tiny)).label(["bob sees ann"])
    assert roles(found) == {"see.01": {"A0": ("bob", "bob"), "A1": ("ann", "ann")}}


def test_bootstrapping_resumes_and_refuses_another_corpus(cli, sample, tmp_path):
    out = tmp_path / "work"
    command = (
        "srl",
        "bootstrap",
        "--source",
        sample / "en.txt",
        "--target",
        sample / "ru.txt",
        "--out",
        out,
        "--epochs",
        1,
    )
    assert cli(*command, "--rounds", 1).returncode == 0
    first = (out / "round-1/round.json").stat().st_mtime_ns
    assert cli(*command, "--rounds", 2).returncode == 0
    assert (out / "round-1/round.json").stat().st_mtime_ns == first
    assert sum(json.loads((out / "round-2/round.json").read_text())["counts"].values()) == 12
    (found,) = perenos.RoleLabeller("ru", model=out / "model").label(["Анна подписала карту."])
    ((roleset, arguments),) = roles(found).items()
    assert (roleset.split(".")[0], arguments["A1"]) == ("sign", ("карту", "карту"))
    assert "begun with another limit" in cli(*command, "--limit", 5).stderr
