from rst.formats import tree_files


def test_edu_links_are_not_among_a_folders_texts(tmp_path):
    for name in ("a.txt", "a.links.txt"):
        (tmp_path / name).write_text("0-0")
    assert tree_files(tmp_path, [".txt"]) == [tmp_path / "a.txt"]
