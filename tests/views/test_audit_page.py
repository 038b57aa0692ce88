from perenos.views import audit
from rst.inventory import inventory
from rst.relations.audit import Verdict
from rst.relations.pairs import tree_passages
from rst.tree import Label


def test_the_page_shows_text_as_text_and_is_searched(open_page, tree, hostile, tmp_path, monkeypatch):
    monkeypatch.setattr(audit, "SHOWN", 2)
    document = tree([hostile, "ёлка", "слово " * 500, "конец"], ("cause_NS", "joint_NN"))
    (passage,) = tree_passages([document], inventory("fine"))
    suspects = [Verdict(passage, pair, 0.01, [(Label("purpose", "NS"), 0.9)]) for pair in passage.pairs]
    audit.write_audit_page(tmp_path / "report.html", suspects, {"relations": 3}, {"source": hostile})
    page = open_page(tmp_path / "report.html")
    assert page.texts(".unit td[dir]")[0] == hostile.replace("\x01", "\\u0001")
    assert "[…]" in page.texts(".unit td[dir]")[1]
    assert page.texts("article .grow") == ["EDUs 1 | 2-4", "EDUs 2 | 3-4"]
    assert "2 of 3" in page.texts("#left-out")[0]
    assert page.search("joint елка") == ["2. doc"]
    page.search("")
    assert page.click("input[value=nuclearity]").texts("article h2") == ["2. doc"]
