"""Training a relation classifier, and labelling trees and .rels files with it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import torch

from perenos.jobs.convert import Conversion
from perenos_core.encoder.model import Encoder
from perenos_core.errors import InputError
from perenos_core.files import refuse_overwrite, staged, suffix_of, uncompressed
from perenos_core.model_files import FILES, Card, ModelFile, check_writable
from perenos_core.progress import log, task
from rst.binary import binarise
from rst.formats import read_documents, write_documents
from rst.formats.losses import losses
from rst.inventory import FINE
from rst.inventory import inventory as named_inventory
from rst.leaks import HeldOut
from rst.relations.ensemble import KIND, Ensemble
from rst.relations.examples import pairs_of, read_example, read_examples
from rst.relations.pairs import Pair, Passage, inner_nodes, tree_passages
from rst.relations.rels import rels_passages, write_labels
from rst.relations.scores import accuracy, class_counts, macro_f1
from rst.relations.sources import RELS, pair_files, read_source
from rst.relations.training import classes_of, split_dev, train_ensemble
from rst.tree import Document, Label, Node
from rst.treebanks import is_masked


def _without(passages: Sequence[Passage], dev: Sequence[Passage]) -> list[Passage]:
    def whole(passage: Passage) -> Document:
        return Document(passage.document, passage.text, [])

    documents = {whole(passage): passage for passage in passages}
    return [documents[kept] for kept in HeldOut(map(whole, dev)).without(list(documents))]


def train_relations(
    source: str | Path,
    out: str | Path,
    *,
    dev: str | Path | None = None,
    inventory: str | None = None,
    epochs: int | None = None,
    seed: int = 1,
    encoder: Encoder | None = None,
    command: str = "",
) -> Card:
    """Train on a treebank, folder or file. Without `dev`, a tenth of the documents is held out."""
    main = read_source(source, inventory, training=True)
    if dev is None:
        named = [each for each in main.passages if any(pair.is_labelled for pair in each.pairs)]
        train, held = ([named[at] for at in part] for part in split_dev(named, seed))
    else:
        held = read_source(dev, main.inventory).passages
        train = _without(main.passages, held)
    classes_of(train)
    refuse_overwrite([Path(out, name) for name in FILES], main.files)
    check_writable(Path(out))
    encoder = encoder or Encoder()
    scored = read_examples(held, encoder)
    model = train_ensemble(read_examples(train, encoder), scored, epochs=epochs, seed=seed)
    counts = class_counts(pairs_of(scored), model.best(model.votes(scored).ensemble))
    scores = {"dev macro F1": round(macro_f1(counts), 1), "dev accuracy": round(accuracy(counts), 1)}
    card = Card([Path(source).resolve().name], "That of its data", scores, command)
    model.save(Path(out), encoder.checkpoint, card)
    return card


@dataclass(frozen=True)
class RelationClassifier:
    """Names the relations between units that are given."""

    model: Ensemble
    encoder: Encoder

    @classmethod
    def load(cls, model: str | Path, encoder: Encoder | None = None) -> Self:
        """`model` is a folder that `train_relations` wrote. By default, the encoder is the one it names."""
        encoder = encoder or Encoder(ModelFile.read(Path(model), KIND).encoder)
        return cls(Ensemble.load(Path(model), encoder.checkpoint), encoder)

    def _votes(self, passage: Passage) -> Iterator[tuple[Pair, torch.Tensor]]:
        if is_masked(passage.text):
            log.info("%s has underscores for words, so its relations are mere guesses.", passage.document)
        example = read_example(passage, self.encoder, cached=False)
        return zip(passage.pairs, self.model.votes([example]).ensemble, strict=True)

    def _choose(self, votes: torch.Tensor, nuclearities: Sequence[str]) -> tuple[Label, float]:
        """The best class of these nuclearities, or else the best relation of any, with its probability."""
        allowed = torch.tensor([label.nuclearity in nuclearities for label in self.model.classes])
        shares = (votes.masked_fill(~allowed, -torch.inf) if allowed.any() else votes).softmax(0)
        return self.model.classes[int(shares.argmax())], round(float(shares.max()), 4)

    def label(self, documents: Iterable[Document], *, keep_nuclearity: bool = False) -> Iterator[Document]:
        """Binary copies with new classes and confidences, without secondary edges or signals."""
        for document in documents:
            roots = [binarise(root) for root in document.roots]
            copy = Document(document.name, document.text, roots)
            votes = (
                each for one in tree_passages([copy], named_inventory(FINE)) for each in self._votes(one)
            )
            nodes = [node for root in roots for node in inner_nodes(root)]
            for node, (pair, row) in zip(nodes, votes, strict=True):
                given = pair.label.nuclearity
                label, node.confidence = self._choose(row, [given] if keep_nuclearity else ["NS", "SN", "NN"])
                left, right = node.children
                Node.join(left, right, label._replace(nuclearity=given) if keep_nuclearity else label)
            yield copy

    def _relations(self, passages: Sequence[Passage]) -> dict[int, str]:
        """By line. A row gives the direction, and writes a multinuclear relation as it does NS."""
        return {
            pair.line: self._choose(row, ["SN"] if pair.label.nuclearity == "SN" else ["NS", "NN"])[
                0
            ].relation
            for passage in passages
            for pair, row in self._votes(passage)
            if pair.line
        }

    def label_files(
        self, source: str | Path, out: str | Path, *, keep_nuclearity: bool = False
    ) -> Conversion:
        """Label a file or a folder's files, each into a file of its name in `out`. A fault writes nothing."""
        files = pair_files(source)
        result = Conversion([Path(out, uncompressed(path).name) for path in files])
        if len(set(result.written)) < len(files):
            raise InputError("a file is here both plain and compressed; keep one of them", source)
        refuse_overwrite(result.written, files)
        rows = {path: rels_passages(path) for path in files if suffix_of(path) == RELS}
        trees = {path: read_documents(path) for path in files if path not in rows}
        with ExitStack() as drafts, task("Labelling", len(files)) as advance:
            for path, target in zip(files, result.written, strict=True):
                draft = drafts.enter_context(staged(target))
                if path in rows:
                    write_labels(path, draft, self._relations(rows[path]))
                else:
                    result.notes += self._write_trees(trees[path], draft, target, keep_nuclearity)
                advance(1)
        return result

    def _write_trees(self, documents: list[Document], draft: Path, target: Path, keep: bool) -> list[str]:
        named = draft.with_suffix(target.suffix)
        lost = write_documents(list(self.label(documents, keep_nuclearity=keep)), named)
        named.replace(draft)
        lost += losses(documents, "edges", "signals")
        notes = [f"{document.name}: {repair}" for document in documents for repair in document.repairs]
        return notes + ([f"{target} does not hold: {'; '.join(lost)}"] if lost else [])
