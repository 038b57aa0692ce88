import pytest

from perenos_core.errors import InputError
from projection.align.gold import read_gold
from projection.align.links import Link
from projection.align.pharaoh import check_links, format_links, read_links, read_rows


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "links.txt").write_bytes(text.encode())
        return tmp_path / "links.txt"

    return save


def test_round_trip_with_empty_lines_anywhere(saved):
    pairs = [[], [Link(0, 1, 0.25), Link(2, 0, sure=False)], [], []]
    assert (
        list(read_links(saved("".join(format_links(links, confidence=True) + "\n" for links in pairs))))
        == pairs
    )
    assert format_links(pairs[1]) == "0-1 2p0"


@pytest.mark.parametrize(
    "text", ["\ufeff1?2  0-1 \r\n", "0-1\t1P2\t0p1", "7\t0-1 1p2", "a b\tа б в\t0-1 1p2", "0–1 0-1:0.5 1p2"]
)
def test_spellings(saved, text):
    assert list(read_links(saved(text))) == [[Link(0, 1), Link(1, 2, sure=False)]]


@pytest.mark.parametrize("item", ["0:1", "a-b", "-1-2", "0-1:7", "0-1:1.5", "0-1,1-2"])
def test_bad_links(saved, item):
    with pytest.raises(InputError, match="write i-j") as fault:
        list(read_links(saved(f"0-0\n{item}\n")))
    assert fault.value.line == 2


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("1-1 2-4\n\n", {}, "link 2-4 points outside a pair of 2 and 4 words: .*add --links-one-based$"),
        ("0-0 3-1\n\n", {}, "looks target-first; add --links-target-first"),
        ("1-1 4-2\n\n", {}, "1-based and target-first"),
        ("0-0 1-3\n\n", {"target_first": True}, "link 1-3 .*drop --links-target-first"),
        ("0-0\n\n", {"one_based": True}, "not 1-based"),
        ("0-0 9-9\n\n", {}, "same words"),
        ("0-0\n", {}, "1 line for 2 pairs"),
        ("0-0\n\n0-0\n", {}, "after the last pair"),
    ],
)
def test_the_cause_is_named(saved, text, options, cause):
    with pytest.raises(InputError, match=cause):
        check_links(saved(text), [(2, 4), (1, 1)], **options)


def test_a_one_based_file_that_stays_in_range_shows_by_its_lack_of_zeros(saved):
    check_links(saved("1-1\n" * 3 + "\n\n"), [(3, 3)] * 4)
    check_links(saved("1-1\n" * 30), [(3, 3)] * 30, one_based=True)
    with pytest.raises(InputError, match="add --links-one-based"):
        check_links(saved("1-1\n" * 30), [(3, 3)] * 30)


@pytest.mark.parametrize(
    "text",
    [
        '\ufeffEnglish\tEesti\tLinks\r\n"say "" no """\tei\t2-0\t\r\n\t\t\r\n\r\n',
        '"say "" no """\t"ei"\t"2-0"\n',
        '\nsay " no "\t ei \t2-0 \n',
    ],
)
def test_gold_as_a_spreadsheet_saves_it(saved, text):
    assert read_gold(saved(text)) == [(["say", '"', "no", '"'], ["ei"], [Link(2, 0)])]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("en\tet\tlinks\na b\tc d\t1-1 2-2\n", ":2: link 2-2 .* looks 1-based; count from 0"),
        ("a b\tc d\t0-0\n7\ta b\tc d\t0-0\n", ":2: 'c' where links are due"),
        ("a b;c d;0-0\n", ":1: too few columns"),
    ],
)
def test_faulty_gold(saved, text, cause):
    with pytest.raises(InputError, match=cause):
        read_gold(saved(text))


def test_a_blank_row_of_a_table_is_no_pair(tmp_path):
    (tmp_path / "gold.tsv").write_text("\nen\tru\tlinks\na\tб\t0-0\n\t\t\nc d\tе\t1-0\n\n", encoding="utf-8")
    rows = list(read_rows(tmp_path / "gold.tsv"))
    assert [[link[:2] for link in links] for links, _ in rows] == [[(0, 0)], [(1, 0)]]
