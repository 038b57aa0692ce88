"""What the trainers have in common."""

import pytest

import perenos


def test_no_epochs_are_refused_and_not_taken_for_the_default(sample, encoder, tmp_path):
    with pytest.raises(perenos.InputError, match="for 0 epochs"):
        perenos.train_labeller([sample / "en.conllup"], tmp_path, lang="en", epochs=0, encoder=encoder)
