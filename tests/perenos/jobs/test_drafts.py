import pytest

from perenos.jobs.drafts import drafts
from perenos_core.errors import InputError


def test_a_folder_in_the_way_of_one_output_stops_them_all(tmp_path):
    (tmp_path / "b.txt").mkdir()
    with pytest.raises(InputError, match="a folder stands"), drafts([]) as draft_of:
        for name in ("a.txt", "b.txt"):
            draft_of(tmp_path / name).write_text("text")
    assert not (tmp_path / "a.txt").exists()
