"""One tree onto one translation."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple, Self

import numpy as np
import torch

from filters.change import Change
from filters.discourse import DISCOURSE_FILTERS, DiscourseRule
from filters.registry import Filter
from filters.wordlists import WordLists
from perenos_core.encoder.model import Encoder
from perenos_core.encoder.pieces import windows
from perenos_core.errors import InputError
from perenos_core.languages import check_script
from perenos_core.sentence import Sentence, Span
from perenos_core.syntax import Syntax, load_syntax
from projection.align.aligners import Aligner, load_aligner
from projection.align.sentences import LAYER, align_encoded
from projection.align.stored import stored
from projection.settings import Mode, Settings
from projection.trees import building
from projection.trees.building import Choice
from projection.trees.evidence import Evidence
from projection.trees.features import Features, word_features
from projection.trees.linking import WordLinks, link_words
from projection.trees.network import TreeNetwork, load_network
from projection.trees.segments import NETWORK_DOUBT, RULE_DOUBT, chances_by_links, find_edus
from projection.trees.structure import Structure
from rst.text import Text, read_words
from rst.tree import UNKNOWN, Document, Node
from rst.treebanks import is_masked

MAX_WORDS = 400_000
"""In one document, counting punctuation."""
VERIFIED = 0.8
"""In `precise` mode, a relation keeps its name if it is the source's and at least this likely."""
_WINDOW_WORDS = 3_000
_SHOWN_CHARACTERS = 200
_SAMPLED_WORDS = 500


class Refused(InputError):
    """A document that gets no tree. The others can go on."""


class Projected(NamedTuple):
    tree: Document
    edu_links: list[tuple[int, int]]
    """Source and target EDUs, from 0."""
    changes: list[Change]

    def _repr_html_(self) -> str | None:
        return self.tree._repr_html_()


@dataclass
class TreeProjector:
    encoder: Encoder
    aligner: Aligner
    syntax: Syntax
    network: TreeNetwork | None
    lists: WordLists
    filters: Sequence[Filter[DiscourseRule]]
    lang: str = "ru"
    mode: Mode = "balanced"

    @classmethod
    def load(cls, settings: Settings | None = None, encoder: Encoder | None = None) -> Self:
        """For trees, `target_model` is a network's folder, or `none` for links and rules alone."""
        settings = settings or Settings()
        lists = WordLists(settings.lang, Path(settings.word_lists) if settings.word_lists else None)
        filters = DISCOURSE_FILTERS.select(settings.filters, settings.without, lists)
        syntax = load_syntax(settings.syntax, settings.lang)
        encoder = encoder or Encoder(settings.encoder, device=settings.device)
        model = Path(settings.aligner_model) if settings.aligner_model else None
        aligner = load_aligner(settings.aligner, encoder, model=model)
        network = load_network(settings, encoder.checkpoint, syntax.name)
        return cls(
            encoder, aligner, syntax, network, lists, filters, settings.lang, settings.mode or "balanced"
        )

    def project(self, source: Document, target: str | Document) -> Projected:
        """A target that is a document keeps its EDUs."""
        return self.build(*self.gather(source, target), given=not isinstance(target, str))

    def gather(self, source: Document, target: str | Document) -> tuple[Evidence, torch.Tensor]:
        """Align and parse a pair. Returns the target's word vectors too. Raises `Refused`."""
        left = read_words(source.text, "en")
        if isinstance(target, str):
            right = read_words(target, self.lang)
        else:
            right = read_words(target.text, self.lang, [edu.start for edu in target.edus()])
        _check(source, left, right, self.lang)
        parsed = [Sentence.of(words) for words in right.sentence_words()]
        # The encoder releases Python's lock, so parsing can go on beside it.
        with ThreadPoolExecutor(1) as pool:
            parsing = pool.submit(self.syntax.parse, parsed)
            links, states = self._link(source.name, left, right)
            parsing.result()
        return Evidence(source, left, right, links, parsed), states

    def _link(self, name: str, left: Text, right: Text) -> tuple[WordLinks, torch.Tensor]:
        layers = [LAYER, *self.aligner.layers]
        with (
            stored(self.encoder, left.sentence_words(), layers) as left_states,
            stored(self.encoder, right.sentence_words(), layers) as right_states,
        ):
            vectors = right_states.only(LAYER)
            found = align_encoded(left_states.only(LAYER), vectors)
            if found.refusal:
                raise Refused(f"{name}: not a translation of its source: {found.refusal}; check the pair")
            links = link_words(left, right, (left_states, right_states), found.beads, self.aligner)
            states = torch.empty(len(right.words), self.encoder.checkpoint.width, dtype=torch.float16)
            for number, (start, end) in enumerate(right.sentences):
                states[start:end] = vectors[number].states[LAYER]
        return links, states

    @torch.no_grad()
    def build(self, evidence: Evidence, states: torch.Tensor, *, given: bool = False) -> Projected:
        """With `given`, the EDUs are those that the target's text was read with."""
        target, changes = evidence.target, list[Change]()
        read, chances = (
            _read(self.network, evidence, states) if self.network else (None, chances_by_links(evidence))
        )
        if given:
            edus, chances = target.edus, np.zeros(len(chances))
            chances[target.cuts] = 1
        else:
            doubt = NETWORK_DOUBT if self.network else RULE_DOUBT
            edus, changes = find_edus(evidence, chances, doubt, self.filters, self.lists)
        structure = Structure(evidence.tree, evidence.overlaps(edus))
        if self.network and read is not None:
            choices = building.choose_by_network(evidence, edus, structure, self.network, read)
        else:
            choices = building.choose_by_rules(evidence.tree, structure)
        edges, wholes = building.edu_confidences(edus, chances)
        # An EDU is no surer than the one it translates, if a parser made that.
        sure = {n: edu.confidence for n, edu in enumerate(evidence.tree.edus()) if edu.confidence is not None}
        leaves = [
            Node(*target.characters(*edu), confidence=round(p * (1 if n is None else sure.get(n, 1)), 3))
            for edu, p, n in zip(edus, wholes, structure.anchors, strict=True)
        ]
        changes += _departures(evidence.tree, target.text, leaves, structure)
        for number, choice in enumerate(choices):
            start, middle, end = choice.join[:3]
            confidence = round(choice.confidence * edges[start] * edges[middle] * edges[end], 3)
            span = Span(leaves[start].start, leaves[end - 1].end)
            choices[number], change = self._verify(choice._replace(confidence=confidence), target.text, span)
            changes += [change] if change else []
        tree = Document(evidence.tree.name, target.text, [building.assemble(leaves, choices)])
        tree.relations = evidence.tree.declarations()
        tree.check()
        return Projected(tree, building.edu_links(structure), changes)

    def _verify(self, choice: Choice, text: str, span: Span) -> tuple[Choice, Change | None]:
        label, shown = choice.label, _shown(text, span)
        if (
            self.mode == "precise"
            and label.relation != UNKNOWN
            and (choice.guessed or choice.confidence < VERIFIED)
        ):
            reason = (
                "The source has no such relation."
                if choice.guessed
                else f"Its confidence is under {VERIFIED}."
            )
            change = Change("unverified", "relabelled", reason, "", label.relation, shown, UNKNOWN, span=span)
            return choice._replace(label=label._replace(relation=UNKNOWN)), change
        if choice.guessed:
            old = choice.join.label.relation if choice.join.kind in building.FROM_SOURCE else ""
            reason = "The source has no relation that fits here, so this one is a guess."
            action: Literal["relabelled", "added"] = "relabelled" if old else "added"
            return choice, Change(
                "guessed-relation", action, reason, "", old, shown, label.relation, span=span
            )
        return choice, None


def _shown(text: str, span: Span) -> str:
    if span.end - span.start <= _SHOWN_CHARACTERS:
        return text[slice(*span)]
    half = _SHOWN_CHARACTERS // 2
    return f"{text[span.start : span.start + half]} … {text[span.end - half : span.end]}"


def _check(source: Document, left: Text, right: Text, lang: str) -> None:
    if is_masked(source.text):
        raise Refused(f"{source.name}: the source has underscores for text; restore its words first")
    for side, text in (("source", left), ("target", right)):
        if not text.words:
            raise Refused(f"{source.name}: the {side} has no text; give it some")
        if len(text.words) > MAX_WORDS:
            found = f"the {side} has {len(text.words):,} words and marks"
            raise Refused(f"{source.name}: {found}, and the limit is {MAX_WORDS:,}; split the document")
    try:
        # Spread over the whole text, so that a preface in another alphabet does not decide.
        words = right.words[:: 1 + len(right.words) // _SAMPLED_WORDS]
        check_script(words, lang, Path(source.name), "check the target, or name its language with --lang")
    except InputError as error:
        raise Refused(f"{source.name}: not a translation into {lang}: {error.message}") from error


def _read(network: TreeNetwork, evidence: Evidence, states: torch.Tensor) -> tuple[torch.Tensor, np.ndarray]:
    """The network's word vectors, and the chance that each word starts an EDU."""
    features, vectors, logits = word_features(evidence), [], []
    for start, end, keep_start, keep_end in windows(len(states), _WINDOW_WORDS):
        read, _, boundaries = network.read(
            states[start:end], Features(*(part[start:end] for part in features))
        )
        vectors.append(read[keep_start - start : keep_end - start])
        logits.append(boundaries[keep_start - start : keep_end - start])
    return torch.cat(vectors), torch.cat(logits).sigmoid().numpy()


def _departures(
    source: Document, text: str, leaves: Sequence[Node], structure: Structure
) -> Iterator[Change]:
    """The source EDUs that have no EDU of their own in the target, and the target's that have no source."""
    edus = source.edus()
    for number, edu in enumerate(edus):
        shown, owner = _shown(source.text, edu.span), structure.owners.get(number)
        if owner is None:
            reason = "Nothing in the target translates this EDU."
            yield Change("vanished-edu", "removed", reason, "", edu.relation, shown, "", "source", edu.span)
        elif structure.anchors[owner] != number:
            reason, result = "The target has one EDU for this and another.", _shown(text, leaves[owner].span)
            yield Change("merged-edu", "removed", reason, "", edu.relation, shown, result, "source", edu.span)
    for leaf, anchor in zip(leaves, structure.anchors, strict=True):
        if anchor is None:
            reason = "This EDU translates nothing in the source."
            yield Change("added-edu", "added", reason, text=_shown(text, leaf.span), span=leaf.span)
