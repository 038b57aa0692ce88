from perenos.cli.printing import print_table
from perenos_core.table import Table


def test_cells_are_aligned_and_never_cut(capsys):
    long = "[bold]" + "x" * 100
    print_table(Table("Title", ["Name", "Score"], [[long, 1234], ["спе́лое", -0.01], ["c", None]], "A note."))
    lines = capsys.readouterr().out.splitlines()
    assert lines[3:7] == [f"{long}  1,234", "спе́лое" + " " * 104 + "0.0", "c" + " " * 111 + "-", "A note."]
