"""`project`: roles or trees, as the source decides."""

from pathlib import Path
from typing import TYPE_CHECKING

from perenos_core.errors import InputError
from projection.corpus import Corpus
from projection.settings import Settings
from rst.formats import TREE_SUFFIXES

if TYPE_CHECKING:
    from perenos.jobs.project_roles import RoleRun
    from perenos.jobs.project_trees import TreeRun


def _refuse(job: str, **options: object) -> None:
    if given := [name for name, value in options.items() if value]:
        raise InputError(f"--{given[0].replace('_', '-')} has no use in projecting {job}; drop it")


def project(
    source: str | Path,
    target: str | Path | None,
    out: str | Path,
    settings: Settings | None = None,
    *,
    tokenized: bool = False,
    documents: bool = False,
    edus: bool = False,
    words: str | Path | None = None,
    gold: str | Path | None = None,
    partial: bool | None = None,
    links: str | Path | None = None,
    links_one_based: bool = False,
    links_target_first: bool = False,
) -> "RoleRun | TreeRun":
    """Do what `perenos project` does. A folder or a tree file gives trees, and anything else roles."""
    source, out, settings = Path(source), Path(out), settings or Settings()
    target, words, links = (None if path is None else Path(path) for path in (target, words, links))
    if out.exists() and not out.is_dir():
        raise InputError("a file stands where the output folder should go; choose another --out", out)
    if source.is_dir() or source.suffix.lower() in TREE_SUFFIXES:
        _refuse(
            "trees",
            words=words,
            source_model=settings.source_model,
            links=links,
            threshold=settings.threshold,
            rolesets=settings.rolesets == "rupb",
        )
        if target is None:
            raise InputError("trees need their translations; give --target", source)
        from perenos.jobs.project_trees import project_trees

        return project_trees(source, target, out, settings, edus=edus, gold=gold)
    _refuse("roles", edus=edus)
    from perenos.jobs.project_roles import project_roles

    corpus = Corpus(
        source, target, "en", settings.lang, tokenized, words, links, links_one_based, links_target_first
    )
    return project_roles(
        corpus, out, settings, documents=documents, gold=Path(gold) if gold else None, partial=partial
    )
