"""Training a labeller on a user's role files."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from perenos_core.encoder.model import Encoder
from perenos_core.errors import InputError
from perenos_core.files import refuse_overwrite
from perenos_core.languages import language_code
from perenos_core.model_files import FILES, Card, ModelFile, check_writable
from perenos_core.training import Schedule
from srl.formats import lacks_words, read_roles
from srl.labeller.model import KIND, Labeller
from srl.labeller.network import default_layers
from srl.labeller.shipped import SHIPPED, shipped_languages
from srl.labeller.training import examples_of, inherited_lexicon, train_labeller
from srl.roles import Labelled

_FROM_SCRATCH = Schedule(epochs=15, learning_rate=2e-3, weight_decay=0.05)
_FINE_TUNING = Schedule(epochs=10, learning_rate=7e-4, patience=6)
_FEW_SENTENCES = 100


def train_from_files(
    files: Sequence[str | Path],
    out: str | Path,
    *,
    lang: str,
    dev: str | Path | None = None,
    start: str | Path | None = None,
    partial: bool = False,
    words: str | Path | None = None,
    epochs: int | None = None,
    seed: int = 1,
    encoder: Encoder | None = None,
    command: str = "perenos.train_labeller",
) -> Card:
    """Train, and write the model to `out`. `start` is `en`, `ru`, or a labeller's folder to go on from."""

    def read(path: str | Path) -> list[Labelled]:
        return list(read_roles(path, words=words if lacks_words(path) else None))

    train, out = [each for path in files for each in read(path)], Path(out)
    if not any(predicate.arguments for each in train for predicate in each.predicates):
        raise InputError("no arguments to learn from; give a file with roles", files[0] if files else None)
    if dev is not None:
        held_out, scored = read(dev), Path(dev).name
    elif len(train) < _FEW_SENTENCES:  # A handful of corrections has none to spare.
        held_out, scored = train, "The training sentences themselves"
    else:
        train, held_out, scored = (
            [each for n, each in enumerate(train) if n % 10],
            train[::10],
            "A held-out tenth",
        )
    encoder, data, licence, parent = (
        encoder or Encoder(),
        [Path(path).name for path in files],
        "As the training data",
        None,
    )
    if start is not None:
        folder = SHIPPED / start if start in shipped_languages() else Path(start)
        refuse_overwrite([out / name for name in FILES], [folder / name for name in FILES])
        parent, inherited = Labeller.load(folder, encoder), ModelFile.read(folder, KIND).card
        data, licence = [*inherited.data, *data], f"{inherited.licence}, and as the training data"
    check_writable(out)
    layers = parent.layers if parent else default_layers(encoder.checkpoint.n_layers)
    schedule = _FINE_TUNING if parent else _FROM_SCRATCH
    labeller, scores = train_labeller(
        examples_of(train, encoder, layers, complete=not partial),
        examples_of(held_out, encoder, layers),
        inherited_lexicon(parent, language_code(lang)),
        encoder,
        replace(schedule, epochs=epochs or schedule.epochs, seed=seed),
        start=parent,
    )
    card = Card(data, licence, {f"{scored}, span F1, predicates given": round(max(scores), 1)}, command)
    labeller.save(out, encoder.checkpoint, card)
    return card
