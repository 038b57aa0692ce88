import pytest
from hypothesis import given
from hypothesis import strategies as st

from perenos_core.errors import InputError
from projection.bitext import read_bitext, tsv_cell

PAIRS = [('He said "no".', "Он сказал «нет»."), ("Yes.", "")]
TMX = """<?xml version="1.0" encoding="{encoding}"?>{doctype}<tmx version="1.4"><header/><body>
<tu><tuv xml:lang="RU-ru"><seg>Он <hi>сказал</hi> «нет».</seg></tuv><tuv xml:lang="de"><seg>Nein</seg></tuv>
<tuv xml:lang="en-GB"><note>n</note>
<seg>He <bpt i="1">&lt;b></bpt>said<ept i="1">&lt;/b></ept> "no".</seg></tuv></tu>
<tu><tuv lang="en"><seg>Yes.{entity}</seg></tuv></tu></body></tmx>"""


def read(path, text, encoding="utf-8", lang="ru"):
    path.write_bytes(text.encode(encoding))
    return list(read_bitext(path, "en", lang))


@pytest.mark.parametrize(
    "text",
    [
        'He said "no".\tОн сказал «нет».\nYes.\t',
        '\ufeffEnglish\tRussian\r\n"He said ""no""."\tОн сказал «нет».\t\r\n\t\r\nYes.\t\r\n\r\n',
        '"He said ""no""."\t"Он сказал «нет»."\n"Yes."\t""\n',
        'He said "no". ||| Он сказал «нет».\nYes. |||\n',
        'He said "no".\tОн сказал «нет».\t0-0 1p1 2?2 \nYes.\t\t\n',
        'source\tRU\tEN\n1\tОн сказал «нет».\tHe said "no".\n2\t\tYes.\n',
    ],
)
def test_tsv_as_people_save_it(tmp_path, text):
    assert read(tmp_path / "pairs.tsv", text) == PAIRS


@given(st.text('ab"=- ', min_size=1).filter(str.strip))
def test_a_written_cell_reads_back_and_is_no_formula(tmp_path_factory, text):
    ((source, _),) = read(tmp_path_factory.getbasetemp() / "cell.tsv", f"{tsv_cell(text)}\tда\n")
    assert source.strip() == text.strip()
    assert tsv_cell(text)[0] not in "=-"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a\tб\nno tab here\n", ":2: no tab"),
        ("Title\t\n\nru\ten\nб\ta\n", ":3: this looks like the header"),
        ("a\tб\tc\n", ":1: 3 columns"),
    ],
)
def test_a_ragged_tsv_is_refused_by_line(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path / "pairs.tsv", text)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_tmx_gives_the_words_without_formatting_codes(tmp_path, encoding):
    assert (
        read(tmp_path / "pairs.TMX", TMX.format(encoding=encoding, doctype="", entity=""), encoding) == PAIRS
    )


def test_tmx_faults(tmp_path):
    (tmp_path / "private.txt").write_text("private")
    doctype = f'<!DOCTYPE tmx [<!ENTITY x SYSTEM "{(tmp_path / "private.txt").as_uri()}">]>'
    with pytest.raises(InputError, match="entity &x; is not resolved"):
        read(tmp_path / "a.tmx", TMX.format(encoding="utf-8", doctype=doctype, entity="&x;"))
    whole = TMX.format(encoding="utf-8", doctype="", entity="")
    with pytest.raises(InputError, match=r"no segment in 'fr' \(languages found: de, en, ru\)"):
        read(tmp_path / "a.tmx", whole, lang="fr")
    with pytest.raises(InputError, match="not well-formed"):
        read(tmp_path / "a.tmx", whole[:-20])
