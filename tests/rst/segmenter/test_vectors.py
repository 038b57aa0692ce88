import pytest

from perenos_core.errors import InputError
from rst.segmenter import vectors
from rst.segmenter.vectors import read_vectors


@pytest.mark.parametrize("text", ["2 2\nёж 1 2 \nKit 3 4 \n", "\ufeffёж\t1\t2\r\n\r\nKit 3 4\r\n"])
def test_words_are_found_by_spelling_then_by_lower_case(tmp_path, text):
    (path := tmp_path / "a.vec").write_bytes(text.encode())
    assert read_vectors(path, {"Еж"})(["Еж", "Kit", "cat"]).tolist() == [[1, 2], [3, 4], [0, 0]]


def test_past_the_first_words_only_the_corpus_s_are_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(vectors, "KEPT_WORDS", 1)
    (path := tmp_path / "a.vec").write_text("a 1\nb 2\nc 3\n")
    assert list(read_vectors(path, {"C"}).rows) == ["a", "c"]


def test_vectors_of_another_language_are_refused(tmp_path):
    (path := tmp_path / "a.vec").write_text("a 1 2\n")
    with pytest.raises(InputError, match="no word of the corpus"):
        read_vectors(path, {"кот"})
