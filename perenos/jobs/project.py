"""`project`: roles, trees or both, as the source decides."""

from pathlib import Path
from typing import TYPE_CHECKING

from perenos.jobs.folders import require_folder
from perenos_core.errors import InputError
from perenos_core.files import suffix_of
from projection.corpus import Corpus
from projection.settings import Settings
from projection.trees.inputs import holds_plain_documents
from rst.formats import TREE_SUFFIXES

if TYPE_CHECKING:
    from perenos.jobs.project_outputs import RoleRun, TreeRun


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
    ray: str | None = None,
) -> "RoleRun | TreeRun":
    """Do what `perenos project` does. Trees give trees, plain documents both, and anything else roles.

    `ray` is the address of a Ray cluster to work on, or `local` to start one.
    """
    source, out, settings = Path(source), Path(out), settings or Settings()
    target, words, links = (None if path is None else Path(path) for path in (target, words, links))
    require_folder(out)
    parser = {"size": settings.size, "inventory": settings.inventory, "parser_model": settings.parser_model}
    if source.is_dir() or suffix_of(source) in TREE_SUFFIXES:
        plain = holds_plain_documents(source)
        _refuse("documents" if plain else "trees", words=words, links=links)
        if not plain:
            _refuse(
                "trees",
                source_model=settings.source_model,
                threshold=settings.threshold,
                rolesets=settings.rolesets == "rupb",
                **parser,
            )
        if target is None:
            raise InputError("documents need their translations; give --target", source)
        from perenos.jobs.project_trees import project_trees

        return project_trees(
            source, target, out, settings, edus=edus, gold=gold, tokenized=tokenized, ray=ray
        )
    _refuse("roles", edus=edus, **({} if documents else parser))
    from perenos.jobs.project_roles import project_roles

    corpus = Corpus(
        source, target, "en", settings.lang, tokenized, words, links, links_one_based, links_target_first
    )
    gold = Path(gold) if gold else None
    return project_roles(corpus, out, settings, documents=documents, gold=gold, partial=partial, ray=ray)
