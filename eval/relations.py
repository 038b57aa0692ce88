"""The relation classifier on RRT and RRG, and the comparison of their inventories."""

from collections import Counter
from collections.abc import Sequence

from perenos_core.counts import Counts, percent
from perenos_core.encoder import BASE
from perenos_core.encoder.model import Encoder
from perenos_core.table import Cell, Table
from rst.relations.ensemble import Ensemble, Votes
from rst.relations.examples import Example, pairs_of, read_examples
from rst.relations.scores import accuracy, class_counts, macro_f1
from rst.relations.sources import read_source
from rst.relations.training import train_ensemble
from rst.tree import Label

PUBLISHED = {"rus.rrt": 48.9, "rus.rrg": 46.3}
_CONFIDENT_SHARE, _FREQUENT = 0.25, 2.5


def _summary(models: dict[str, Ensemble], scored: dict[str, list[Example]], split: str) -> list[Table]:
    columns, by_class = ["Classifier"], []
    names = ["Features", "Neural", "Ensemble", "Ensemble, no prior correction"]
    rows: list[list[Cell]] = [[name] for name in names]
    for name, model in models.items():
        votes = (*model.votes(scored[name]), model.votes(scored[name], correction=0).ensemble)
        counts = [class_counts(pairs_of(scored[name]), model.best(each)) for each in votes]
        columns += [f"{name} macro F1", "Accuracy"]
        for row, each in zip(rows, counts, strict=True):
            row += [macro_f1(each), accuracy(each)]
        by_class.append(_class_table(name, counts[Votes._fields.index("ensemble")]))
    if split == "test":
        rows.append(["Published", *(cell for name in models for cell in (PUBLISHED[name], None))])
    note = (
        "A class is a coarse relation with its nuclearity. The mean is over the classes that the split has."
    )
    return [Table(f"Relations between given units, {split}", columns, rows, note), *by_class]


def _class_table(name: str, counts: dict[Label, Counts]) -> Table:
    rows: list[list[Cell]] = [
        [str(label), each.precision, each.recall, each.f1, each.gold] for label, each in counts.items()
    ]
    note = f"{len(rows)} classes, {sum(each.gold for each in counts.values()):,} pairs."
    return Table(f"The ensemble on {name}", ["Class", "P", "R", "F1", "Pairs"], rows, note)


def inventory_table(title: str, model: Ensemble, examples: Sequence[Example]) -> Table:
    """Which of a model's classes each class of another inventory becomes, where the model is sure."""
    votes = model.votes(examples, correction=0).ensemble
    entropy = -(votes.exp() * votes).sum(1)
    is_sure = (entropy <= entropy.quantile(_CONFIDENT_SHARE)).tolist()
    golds = [pair.label for pair in pairs_of(examples)]
    moves = Counter(
        (gold, guess) for gold, guess, sure in zip(golds, model.best(votes), is_sure, strict=True) if sure
    )
    rows: list[list[Cell]] = []
    for gold, total in sorted(Counter(golds).items()):
        shares = [
            (guess, percent(count, total)) for (own, guess), count in moves.most_common() if own == gold
        ]
        becomes = ", ".join(f"{guess} {share:.0f}%" for guess, share in shares if share > _FREQUENT)
        rows.append([str(gold), total, becomes or None])
    note = (
        "Only the quarter of all pairs with the lowest entropy is counted."
        f" Shares are of the whole gold class, and those of {_FREQUENT}% or less are left out."
    )
    return Table(title, ["Gold class", "Pairs", "Confidently predicted as"], rows, note)


def bench_relations(
    split: str = "test", *, epochs: int | None = None, seed: int = 1, encoder: str = BASE
) -> list[Table]:
    """Train on each treebank by itself, then score one split."""
    loaded = Encoder(encoder)

    def read(source: str) -> list[Example]:
        return read_examples(read_source(source, training=True).passages, loaded)

    dev = {name: read(f"{name}:dev") for name in PUBLISHED}
    models = {name: train_ensemble(read(name), dev[name], epochs=epochs, seed=seed) for name in PUBLISHED}
    scored = dev if split == "dev" else {name: read(f"{name}:{split}") for name in PUBLISHED}
    crossed = [
        inventory_table(f"The classifier of {name} on {other}", models[name], scored[other])
        for name, other in zip(PUBLISHED, reversed(PUBLISHED), strict=True)
    ]
    return [*_summary(models, scored, split), *crossed]
