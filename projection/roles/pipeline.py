"""The role pipeline: encode, label the source, parse, align, project, filter, re-label, rename."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from filters.change import Change
from filters.registry import Filter
from filters.roles import ROLE_FILTERS, apply_filters
from filters.scene import RoleRule
from filters.wordlists import WordLists
from perenos_core.batching import CHUNK_WORDS, chunks
from perenos_core.encoder.model import Encoder
from perenos_core.progress import log
from perenos_core.syntax import load_syntax
from projection.align.aligners import Aligner, grid_of, links_of, load_aligner
from projection.pair import Pair, ProjectedPair
from projection.roles.evidence import Evidence
from projection.roles.project import project_pair
from projection.roles.relabel import relabel, roleset_hints
from projection.settings import Settings
from srl.labeller.model import Labeller
from srl.labeller.shipped import fits_shipped, load_labeller, shipped_languages
from srl.roles import Labelled
from srl.texts import Text, as_labelled, paired

if TYPE_CHECKING:
    from srl.rolesets import RussianRolesets
    from srl.rolesets.notes import Note


class Projector:
    """Holds the models, each loaded when it is first needed, and projects any number of pairs."""

    def __init__(self, settings: Settings | None = None) -> None:
        self.settings = settings = settings or Settings()
        self.lists = WordLists(settings.lang, settings.word_lists)
        ROLE_FILTERS.announce(settings.filters, settings.without, self.lists)

    @cached_property
    def encoder(self) -> Encoder:
        return Encoder(self.settings.encoder, device=self.settings.device)

    @cached_property
    def aligner(self) -> Aligner:
        return load_aligner(self.settings.aligner, self.encoder, model=self.settings.aligner_model)

    @cached_property
    def source_labeller(self) -> Labeller:
        return load_labeller("en", self.encoder, self.settings.source_model)

    @cached_property
    def target_labeller(self) -> Labeller | None:
        """None where re-labelling is off, or no labeller is shipped for this language and encoder."""
        settings = self.settings
        shipped = settings.lang in shipped_languages()
        if not settings.relabel or not (settings.target_model or shipped):
            return None
        if not settings.target_model and not fits_shipped(settings.lang, self.encoder):
            log.info("Re-labelling is off: the shipped labeller was trained on another encoder.")
            return None
        return load_labeller(settings.lang, self.encoder, settings.target_model)

    @cached_property
    def rolesets(self) -> "RussianRolesets":
        from srl.rolesets import RussianRolesets

        return RussianRolesets.load()

    def filters(self, settings: Settings) -> list[Filter[RoleRule]]:
        return ROLE_FILTERS.select(settings.filters, settings.without, self.lists)

    def project(
        self, sources: Iterable[Text], targets: Iterable[Text], *, tokenized: bool = False
    ) -> Iterator[ProjectedPair]:
        """Project sentence by sentence. A source that is not `Labelled` is labelled first."""
        for chunk in self.prepare(self._pairs(sources, targets, tokenized)):
            yield from self.finish(chunk, self.settings)

    def _pairs(self, sources: Iterable[Text], targets: Iterable[Text], tokenized: bool) -> Iterator[Pair]:
        for source, target in paired(sources, targets):
            sentence = as_labelled(target, self.settings.lang, tokenized=tokenized).sentence
            yield Pair(as_labelled(source, "en", tokenized=tokenized), sentence, isinstance(source, Labelled))

    def prepare(self, pairs: Iterable[Pair]) -> Iterator[list[Pair]]:
        """The heavy work, a chunk at a time: each usable pair gets roles, a tree, a grid and links."""
        syntax = load_syntax(self.settings.syntax, self.settings.lang)
        for chunk in chunks(pairs, lambda pair: pair.size, CHUNK_WORDS):
            usable = [pair for pair in chunk if pair.fault is None]
            for pair in usable:
                pair.given_tree = pair.target.is_parsed
            syntax.parse([pair.target for pair in usable])
            self._encode_and_link(usable)
            for pair in usable:
                self._settle_links(pair)
            yield chunk

    def _encode_and_link(self, pairs: list[Pair]) -> None:
        unlinked = [i for i, pair in enumerate(pairs) if pair.links is None and pair.grid is None]
        unlabelled = [i for i, pair in enumerate(pairs) if not pair.labelled]
        shared = list(self.aligner.layers) if unlinked else []
        source_layers = [*shared, *(self.source_labeller.layers if unlabelled else ())]
        sources = self.encoder([pair.source.sentence.forms for pair in pairs], source_layers)
        bare = [pair for pair in pairs if pair.encoded is None]
        target_layers = [*shared, *(self.target_labeller.layers if self.target_labeller else ())]
        targets = self.encoder([pair.target.forms for pair in bare], target_layers)
        for pair, encoded in zip(bare, targets, strict=True):
            pair.encoded = encoded
        if unlabelled:
            found = self.source_labeller.label([sources[i] for i in unlabelled])
            for i, predicates in zip(unlabelled, found, strict=True):
                pairs[i].source, pairs[i].labelled = Labelled(pairs[i].source.sentence, predicates), True
        if unlinked:
            targets = [target for i in unlinked if (target := pairs[i].encoded)]
            grids = self.aligner.grids([sources[i] for i in unlinked], targets)
            for i, grid in zip(unlinked, grids, strict=True):
                pairs[i].grid = grid

    def _settle_links(self, pair: Pair) -> None:
        """Make the links and the grid agree. Under the user's own threshold, a link is no evidence at all."""
        threshold = self.settings.threshold
        if pair.links is None and pair.grid is not None:
            pair.links = links_of(pair.grid, self.aligner.threshold if threshold is None else threshold)
        pair.links = [link for link in pair.links or () if link.confidence >= (threshold or 0)]
        if pair.grid is None or threshold is not None:
            pair.grid = grid_of(pair.links, len(pair.source.sentence.words), len(pair.target.words))

    def finish(self, pairs: Sequence[Pair], settings: Settings) -> list[ProjectedPair]:
        """The light work on prepared pairs, which can be redone in another mode or with other filters."""
        mode, filters = settings.mode or "precise", self.filters(settings)
        results, usable, encoded = [], [], []
        for pair in pairs:
            result = ProjectedPair(pair.source, Labelled(pair.target), [], list(pair.notes))
            results.append(result)
            if fault := pair.fault:
                result.changes.append(fault)
                continue
            assert pair.grid is not None and pair.links is not None and pair.encoded is not None
            evidence = Evidence(pair.source, pair.target, pair.grid, pair.links, given_tree=pair.given_tree)
            result.links, (result.target.predicates, losses) = pair.links, project_pair(evidence, mode)
            result.changes += losses + apply_filters(result.target, filters, self.lists)
            usable.append(result)
            encoded.append(pair.encoded)
        if settings.relabel and (labeller := self.target_labeller):
            hints = [roleset_hints(result.target, labeller.lexicon) for result in usable]
            for result, found in zip(usable, labeller.label(encoded, hints), strict=True):
                result.changes += relabel(result.target, found, mode)
                result.changes += apply_filters(result.target, filters, self.lists)
        if settings.rolesets == "rupb":
            for result in usable:
                result.changes += self._rename(result)
        return results

    def _rename(self, result: ProjectedPair) -> list[Change]:
        notes: list[Note] = []
        result.target = self.rolesets.convert(result.target, notes)
        return [
            # Keeping an English roleset is no reason to call the whole pair skipped.
            Change(
                "rolesets",
                "kept" if action == "skipped" else action,
                reason,
                predicate,
                label,
                result.target.sentence.text_of(span),
                new,
                span=span,
            )
            for action, reason, predicate, label, span, new in notes
        ]
