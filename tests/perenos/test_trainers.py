"""What the trainers have in common."""

from pathlib import Path

import pytest

import perenos


def test_no_epochs_are_refused_and_not_taken_for_the_default(sample, encoder, tmp_path):
    with pytest.raises(perenos.InputError, match="for 0 epochs"):
        perenos.train_labeller([sample / "en.conllup"], tmp_path, lang="en", epochs=0, encoder=encoder)


@pytest.mark.parametrize(
    ("name", "name_of_files"),
    [
        ("labeller", "files"),
        ("framebank", "files"),
        ("segmenter", "sources"),
        ("parser", "treebanks"),
        ("aligner", "gold"),
    ],
)
@pytest.mark.parametrize("kind", [str, Path])
def test_a_single_path_needs_no_list(name, name_of_files, kind, tmp_path):
    with pytest.raises(perenos.InputError, match=r"absent\.txt: no such file"):
        getattr(perenos, f"train_{name}")(
            **{name_of_files: kind(tmp_path / "absent.txt")}, out=tmp_path / "model"
        )
