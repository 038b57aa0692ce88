import pytest
from lxml import etree

from perenos.views.view import view
from rst.formats import write_document
from srl.formats import write_roles
from srl.roles import Argument, Labelled, Predicate

ENGLISH, RUSSIAN = ["It rained,", "so we left."], ["Шёл дождь,", "и мы <b> ушли."]


def shapes(path, kind):
    groups = etree.parse(path).iterfind(".//{*}g")
    chosen = [group for group in groups if kind in group.get("class", "").split()]
    return [" ".join(text.text for text in group.iterfind("{*}text")) for group in chosen]


@pytest.fixture
def files(tmp_path, monkeypatch, pair, tree):
    monkeypatch.chdir(tmp_path)
    pairs = [pair(), pair("дом")]
    write_roles("en.conllup", [each.source for each in pairs])
    write_roles("out/target.conllup", [each.target for each in pairs])
    golden = [Predicate(1, "sell.01", (Argument("A0", 0), Argument("A2", 3)))]
    write_roles("gold.conllup", [Labelled(each.target.sentence, golden) for each in pairs])
    write_roles("short.conllup", [pairs[0].target])
    write_roles("other.conllup", [pairs[1].target] * 2)
    for name in "ab":
        write_document(tree(ENGLISH), tmp_path / "en" / f"{name}.dis")
        write_document(tree(RUSSIAN), tmp_path / "out" / f"{name}.rs3")
        write_document(tree(RUSSIAN, ["cause_SN"]), tmp_path / "gold" / f"{name}_RU.rs3")
    texts = {
        "out/links.txt": "0-0 1-1\n3-3\n",
        "out/a.links.txt": "0-0 1-1\n",
        "one.txt": "1-1\n4-4\n",
        "far.txt": "1-1 2-2\n",
        "en.txt": "Anna sold a fir\nAnna sold a fir\n",
        "roles.html": (tmp_path / "gold.conllup").read_text("utf-8"),
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text, "utf-8")
    return tmp_path


def test_a_role_file_with_its_source_links_and_gold(files, cli, open_page):
    result = cli("view", "out/target.conllup", "--source", "en.conllup", "--gold", "gold.conllup")
    assert (result.returncode, result.stdout) == (0, "out/target.html\n")
    page = open_page(files / "out/target.html")
    assert page.texts("article .link") == ["Anna – Анна: 1.00", "sold – продала: 1.00", "fir – дом: 1.00"]
    assert len(page.texts(".difference")) == 2


def test_a_role_file_alone_from_a_later_sentence(files, open_page):
    page = open_page(files / view("out/target.conllup", sentence=2))
    assert page.texts("article h2") == ["Sentence 2"]
    assert page.texts("article .word") == ["Анна", "продала", "эту", "дом"]


def test_a_picture_of_one_pair_from_plain_text_and_one_based_links(files):
    out = view(
        "out/target.conllup", "p.SVG", source="en.txt", links="one.txt", links_one_based=True, sentence=2
    )
    assert shapes(out, "word") == ["Anna", "sold", "a", "fir", "Анна", "продала", "эту", "дом"]
    assert len(shapes(out, "link")) == 1


def test_a_picture_of_trees_carries_its_own_style(files, open_page):
    out = view("out/a.rs3", files / "a.svg", source="en/b.dis", gold="gold")
    assert shapes(out, "edu") == ENGLISH + RUSSIAN
    assert len(shapes(out, "band")) == 2 and len(shapes(out, "wrong")) == 1
    assert open_page(out).tab.locator(".bar").first.evaluate("bar => getComputedStyle(bar).stroke") != "none"


def test_an_excerpt_keeps_the_subtrees_and_links_within_it(files, tree):
    write_document(tree(["a", "b", "c"], ["cause_NS", "means_NS"]), "s.rs3")
    write_document(tree(["а", "б", "в", "г"], ["cause_NS", "means_NS", "result_NS"]), "t.rs3")
    (files / "t.links.txt").write_text("0-0 0-1 1-2 2-3")
    out = view("t.rs3", "t.svg", source="s.rs3", edus="3-4")
    assert shapes(out, "edu") == ["b", "c", "в", "г"] and len(shapes(out, "band")) == 2
    assert sorted(shapes(out, "node")) == ["1", "1", "1–2", "1–2", "2 means", "2 result"]
    assert shapes(view("t.rs3", "t.svg", edus="2-3"), "node") == ["1", "2"]


def test_a_folder_is_paired_by_name(files, open_page):
    assert view("out", source="en", gold="gold") == files / "out.html"
    page = open_page(files / "out.html")
    assert page.texts("article h2") == ["a"] and not page.texts(".remark")
    assert page.click("#next").texts(".remark") == ["No EDU links were given."]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("missing.rs3", "no such file"),
        ("en.txt", "no roles in a known format"),
        ("roles.html", "would overwrite an input"),
        ("gold.conllup --out a.png", "use .html or .svg"),
        ("gold.conllup --links one.txt", "add --source"),
        ("gold.conllup --source en.conllup --links one.txt", "add --links-one-based"),
        ("gold.conllup --gold short.conllup", "short.conllup: 1 sentence, but gold.conllup has more"),
        ("short.conllup --source en.conllup", "short.conllup: 1 sentence, but en.conllup has more"),
        ("gold.conllup --gold other.conllup", "word 4 of sentence 1"),
        ("gold.conllup --sentence 3", "--sentence 3, and 2 sentences"),
        ("gold.conllup --sentence 0 --out a.svg", "--sentence 0"),
        ("out --out a.svg", "a picture holds one"),
        ("out --source en/a.dis", "no document is named 'b'"),
        ("out --source en --links far.txt", "one file for many documents"),
        ("out/a.rs3 --source en --links far.txt", "joins EDUs 3 and 3 of trees that have 2 and 2"),
        ("out/a.rs3 --source en --links one.txt", "2 lines of links"),
        ("out/a.rs3 --gold en", "the texts differ"),
        ("out/a.rs3 --edus 1-2", "--out NAME.svg"),
        ("out/a.rs3 --edus 2-3 --out a.svg", "within 1-2"),
        ("out/b.rs3 --edus 1-2 --out a.svg --source en", "have no links"),
        ("out/a.rs3 --sentence 2", "are for roles"),
    ],
)
def test_bad_input_is_one_line_and_writes_nothing(files, cli, arguments, message):
    before = {path: path.read_bytes() for path in files.rglob("*") if path.is_file()}
    result = cli("view", *arguments.split())
    assert result.returncode == 2 and message in result.stderr and result.stderr.count("\n") == 1
    assert {path: path.read_bytes() for path in files.rglob("*") if path.is_file()} == before
