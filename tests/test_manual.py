import re
from pathlib import Path

from filters.roles import ROLE_FILTERS

ROOT = Path(__file__).parent.parent


def test_the_api_pages_examples_run(tmp_path, monkeypatch, capsys):
    (tmp_path / "data").symlink_to(ROOT / "data")
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs/reference/api.md").read_text(encoding="utf-8")
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), {})
    assert "sell.01 A1 ['свою', 'машину']" in capsys.readouterr().out


def test_every_role_filter_is_in_the_manual():
    page = (ROOT / "docs/reference/projecting-roles.md").read_text(encoding="utf-8")
    assert [each.name for each in ROLE_FILTERS.filters if f"| `{each.name}` |" not in page] == []


def test_links_between_pages_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]:
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
