import json

from perenos.cli.printing import print_json, print_table
from perenos_core.table import Table


def test_cells_are_aligned_and_never_cut(capsys):
    long = "[bold]" + "x" * 100
    print_table(Table("Title", ["Name", "Score"], [[long, 1234], ["спе́лое", -0.01], ["c", None]], "A note."))
    lines = capsys.readouterr().out.splitlines()
    assert lines[3:7] == [f"{long}  1,234", "спе́лое" + " " * 104 + "0.0", "c" + " " * 111 + "-", "A note."]


def test_users_text_gives_the_terminal_no_orders(capsys):
    text, spelt = "a\x1b[2J\u202eb\x9b\udcff", r"a\u001b[2J\u202eb\u009b\udcff"
    print_table(Table(text, [text], [[f"{text}\r\n\tc"]], text))
    assert capsys.readouterr().out.splitlines() == [spelt, spelt, "-" * 31, f"{spelt} c", spelt, ""]
    print_json({text: [text]})
    printed = capsys.readouterr().out
    assert printed.isascii() and json.loads(printed) == {text: [text]}
