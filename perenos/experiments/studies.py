"""What an experiment's steps can run. A study's keyword arguments are its settings, and it returns tables."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from eval.framebank import Report, bench_framebank
from eval.framebank_text import bench_framebank_text
from eval.link_benchmark import bench_links
from eval.links import link_table, score_links
from eval.parser_papers import bilingual_tables, shipped_table, unirst_tables
from eval.parser_runs import Budget
from eval.relation_audit import bench_audit
from eval.relations import bench_relations
from eval.role_benchmark import bench_labeller, bench_projection
from eval.roles import role_tables, score_roles
from eval.segmentation import bench_ixa
from eval.sentence_alignment import bench_sentences
from eval.tree_projection import bench_trees, gather_split
from eval.tree_tables import score_tables
from eval.trees import score_trees
from perenos.jobs.project import project
from perenos_core.encoder.model import Encoder
from perenos_core.table import Table
from projection.settings import Settings
from projection.trees.projector import TreeProjector
from rst.parser.model import Parser
from rst.parseval import Key

Split = Literal["dev", "test"]
Size = Literal["base", "large"]
_USUAL = Settings()


def _project(
    source: Path, target: Path, gold: str, settings: Settings = _USUAL, tokenized: bool = False
) -> list[Table]:
    with TemporaryDirectory() as out:
        return project(source, target, out, settings, tokenized=tokenized, gold=gold).tables


def _score_roles(
    gold: Path, predicted: Path, against: Path | None = None, partial: bool | None = None
) -> list[Table]:
    scorer = score_roles(gold, predicted, partial=partial)
    return role_tables(scorer, score_roles(gold, against, partial=scorer.partial) if against else None)


def _score_trees(gold: str, predicted: Path, against: Path | None = None, key: Key = "span") -> list[Table]:
    scores = score_trees(gold, predicted, key=key)
    other = score_trees(gold, against, key=key, inventory=scores.inventory) if against else None
    return score_tables(scores, other)


def _score_links(gold: Path, predicted: Path, against: Path | None = None) -> list[Table]:
    return [link_table(score_links(gold, predicted), score_links(gold, against) if against else None)]


def _aligners(
    aligners: tuple[str, ...] = ("simalign", "argmax", "itermax", "learned"), split: Split = "test"
) -> list[Table]:
    return [bench_links(aligners, split, Encoder())]


def _role_projection(
    source: Path, gold: Path, baseline: bool = True, settings: Settings = _USUAL
) -> list[Table]:
    return [bench_projection(source, gold, baseline=baseline, settings=settings)]


def _labeller(lang: Literal["en", "ru"], split: Split = "test", model: Path | None = None) -> list[Table]:
    return [bench_labeller(lang, split, Encoder(), model)]


def _tree_projection(split: Split = "test") -> list[Table]:
    projector = TreeProjector.load()
    return bench_trees(projector, list(gather_split(split, projector)))


def _sentence_alignment(split: Split = "test") -> list[Table]:
    return [bench_sentences(split, Encoder())]


def _parser(size: Size = "base", model: Path | None = None, split: Split = "test") -> list[Table]:
    return [shipped_table(Parser.load(size, model), split)]


def _within_budget(tables: Callable[[Budget], list[Table]]) -> Callable[..., list[Table]]:
    def study(
        size: Size = "base",
        epochs: int = Budget.epochs,
        width: int = Budget.width,
        members: int = Budget.members,
        words: int | None = None,
        seed: int = 1,
    ) -> list[Table]:
        return tables(Budget(size, epochs, width, members, words, seed))

    return study


STUDIES: dict[str, Callable[..., list[Table] | Report]] = {
    "project": _project,
    "score-roles": _score_roles,
    "score-trees": _score_trees,
    "score-links": _score_links,
    "aligners": _aligners,
    "sentence-alignment": _sentence_alignment,
    "role-projection": _role_projection,
    "labeller": _labeller,
    "tree-projection": _tree_projection,
    "parser": _parser,
    "bilingual": _within_budget(bilingual_tables),
    "unirst": _within_budget(unirst_tables),
    "ixa": bench_ixa,
    "relations": bench_relations,
    "audit": bench_audit,
    "framebank": bench_framebank,
    "framebank-text": bench_framebank_text,
}
