import pytest

from srl.corpora import read_ewt, read_up1, read_up2_russian
from srl.formats import read_roles, write_roles
from srl.metrics import RoleScorer

pytestmark = pytest.mark.usefixtures("mirror")


def test_the_ewt_join_counts():
    sizes = [len(labelled.predicates) for labelled in read_ewt("train")]
    assert (len(sizes), sum(sizes)) == (12_542, 40_482)


@pytest.mark.parametrize(
    ("split", "n_sentences", "n_predicates"), [("dev", 1_974, 4_977), ("test", 2_062, 4_799)]
)
def test_our_heads_agree_with_up1(split, n_sentences, n_predicates):
    scorer = RoleScorer()
    for theirs, ours in zip(read_up1(split), read_ewt(split), strict=True):
        scorer.add(theirs, ours)
    assert (scorer.sentences, scorer.senses.correct, scorer.senses.f1) == (n_sentences, n_predicates, 100)
    assert scorer.arguments("heads").f1 > 99


@pytest.mark.parametrize(("treebank", "n_sentences"), [("gsd", 579), ("taiga", 946)])
def test_up2_russian_survives_writing(tmp_path, treebank, n_sentences):
    sentences = list(read_up2_russian(treebank, "dev"))
    write_roles(tmp_path / "out.conllup", sentences)
    assert len(sentences) == n_sentences
    assert all(labelled.sentence.is_parsed for labelled in sentences)
    assert list(read_roles(tmp_path / "out.conllup")) == sentences
