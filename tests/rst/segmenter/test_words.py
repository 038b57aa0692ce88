import pytest

from perenos_core.errors import InputError
from rst.segmenter.sources import disrpt_file, treebank_corpus
from rst.segmenter.words import read_words, text_words, write_marked
from rst.text import read_any

OLD = """\
# newdoc id = um
# text = No mar chove
1-2	No	_	_	_	_	_	_	_	BeginSeg=Yes
1	Em	em	ADP	_	_	3	case	_	_
2	o	o	DET	_	_	3	det	_	_
3	mar	mar	NOUN	_	_	4	obl	_	Note=a
3.1	x	_	_	_	_	_	_	_	_
4	chove	chover	VERB	_	_	0	root	_	BeginSeg=Yes|SpaceAfter=No	own

# newdoc id = empty

# newdoc id = dois
1	Sim	sim	INTJ	_	_	0	root	_	BeginSeg=Yes

"""


def rows(forms, misc="_"):
    return "".join(f"{n}\t{form}\t" + "_\t" * 7 + f"{misc}\n" for n, form in enumerate(forms.split(), 1))


def test_a_mark_on_a_multiword_token_is_on_its_first_word(tmp_path):
    (path := tmp_path / "a.conllu").write_text(OLD)
    first, second = read_words(path)
    assert (first.name, first.starts, first.barred) == ("um", {0, 3}, {1})
    assert (second.name, second.forms) == ("dois", ["Sim"])


@pytest.mark.parametrize("saved", [OLD, "\ufeff" + OLD.replace("\n", "\r\n")])
def test_writing_the_same_marks_gives_the_same_file(tmp_path, saved):
    (path := tmp_path / "a.conllu").write_bytes(saved.encode())
    write_marked(path, [words.starts for words in read_words(path)], tmp_path / "b.conllu")
    assert (tmp_path / "b.conllu").read_text() == OLD


def test_only_marks_change(tmp_path):
    (path := tmp_path / "a.conllu").write_text(OLD)
    write_marked(path, [{0, 2}, {0}], tmp_path / "b.conllu")
    expected = OLD.replace("Note=a", "BeginSeg=Yes|Note=a").replace("BeginSeg=Yes|Space", "Space")
    assert (tmp_path / "b.conllu").read_text() == expected


def test_an_unmarked_file_gets_the_current_marks(tmp_path):
    (path := tmp_path / "a.tok").write_text(rows("Go home"))
    write_marked(path, [{0}], tmp_path / "b.tok")
    lines = (tmp_path / "b.tok").read_text().splitlines()
    assert [line.split("\t")[-1] for line in lines] == ["Seg=B-seg", "Seg=O", ""]


def test_a_file_with_no_place_for_marks_is_refused(tmp_path):
    (path := tmp_path / "a.conllu").write_text("# global.columns = ID FORM\n1\tGo\n")
    with pytest.raises(InputError, match="add MISC"):
        write_marked(path, [{0}], tmp_path / "b.conllu")


def test_tokens_are_put_in_sentences_and_kept_whole(tmp_path):
    (path := tmp_path / "A.TOK").write_text(rows("It cost 5.50 . Nobody re-paid it ."))
    (words,) = read_words(path)
    assert [each.forms for each in words.sentences] == [
        ["It", "cost", "5.50", "."],
        ["Nobody", "re-paid", "it", "."],
    ]


def test_a_heading_is_a_sentence():
    words = text_words("a", read_any("Bees\n\nThey dance (often)."))
    assert [len(each.words) for each in words.sentences] == [1, 6]
    assert words.barred == {4, 5, 6}


def test_portuguese_has_as_many_starts_as_its_file_has_marks(mirror):
    path = disrpt_file("por.cstn-2019", "test", ".conll")
    assert sum(len(words.starts) for words in read_words(path)) == path.read_text().count("BeginSeg=Yes")


def test_held_out_documents_are_not_trained_on(mirror):
    corpus = treebank_corpus("spa.sctb-2019")
    assert len(corpus.train) == 25 < len(read_words(disrpt_file(corpus.name, "train", ".conll")))
    assert corpus.train[0].sentences[0].is_parsed


def test_portuguese_is_written_back_as_it_was(mirror, tmp_path):
    path = disrpt_file("por.cstn-2019", "test", ".conll")
    write_marked(path, [words.starts for words in read_words(path)], tmp_path / "a.conll")
    assert (tmp_path / "a.conll").read_text().split() == path.read_text().split()
