"""Labelling sentences with a trained network."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple, Self

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from perenos_core.batching import by_length, scaled
from perenos_core.crf import IMPOSSIBLE
from perenos_core.encoder.checkpoint import Checkpoint
from perenos_core.encoder.model import Encoded, Encoder
from perenos_core.layers import mask_of
from perenos_core.model_files import Card, ModelFile
from srl.labeller.lexicon import Lexicon, particle_clue
from srl.labeller.network import N_CORE, Context, Network, NetworkConfig, Senses
from srl.labeller.tags import decode, spans_of
from srl.roles import Argument, Predicate, is_core

KIND = "labeller"
_BATCH_WORDS, _BATCH_PREDICATE_WORDS = 900, 2_400

Given = Mapping[int, str | None]
"""Words that are known to be predicates, each with its roleset or None to have one picked."""


class Site(NamedTuple):
    """A predicate word in a batch of sentences."""

    row: int
    word: int


def function_names(functions: str) -> list[str]:
    """`PAG,,GOL` is `0PAG`, nothing, `2GOL`."""
    return [tag and f"{number}{tag}" for number, tag in enumerate(functions.split(",")[:N_CORE])]


class Labeller:
    def __init__(self, network: Network, lexicon: Lexicon) -> None:
        self.network, self.lexicon, config = network, lexicon, network.config
        self.layers = config.layers
        self._rolesets = {name: number for number, name in enumerate(config.rolesets)}
        self._functions = {name: number for number, name in enumerate(config.functions)}
        self._once = frozenset(number for number, role in enumerate(config.roles) if is_core(role))

    @classmethod
    def load(cls, folder: Path, encoder: Encoder) -> Self:
        described = ModelFile.read(folder, KIND)
        with described.rebuilding(folder):
            network = Network(NetworkConfig(**described.config["network"]))
            lexicon = Lexicon(**described.config["lexicon"])
        described.load_weights(folder, network, encoder.checkpoint)
        return cls(network.to(encoder.device), lexicon)

    def save(self, folder: Path, checkpoint: Checkpoint, card: Card) -> None:
        config = {"network": asdict(self.network.config), "lexicon": asdict(self.lexicon)}
        ModelFile(KIND, checkpoint.name, checkpoint.digest, config, card).save(folder, self.network)

    @property
    def device(self) -> torch.device:
        return self.network.sense_prior.device

    def tensor(self, values: object) -> Tensor:
        return torch.tensor(values, device=self.device)

    def read(self, sentences: Sequence[Encoded]) -> Context:
        vectors = [torch.stack([states[layer] for layer in self.layers], 1) for _, states in sentences]
        lengths = self.tensor([len(words) for words, _ in sentences])
        return self.network.read(pad_sequence(vectors, batch_first=True).float().to(lengths.device), lengths)

    def senses(self, rolesets: Sequence[str]) -> Senses:
        names = (function_names(self.lexicon.functions_of(roleset)) for roleset in rolesets)
        functions = [
            [self._functions.get(name, 0) for name in each] + [0] * (N_CORE - len(each)) for each in names
        ]
        return Senses(
            self.tensor([self._rolesets.get(roleset, 0) for roleset in rolesets]), self.tensor(functions)
        )

    def sense_scores(
        self,
        context: Context,
        sentences: Sequence[Encoded],
        sites: Sequence[Site],
        options: Sequence[dict[str, float]],
    ) -> Tensor:
        """(n_sites, n_options), for each site's rolesets and their counts."""
        lengths = self.tensor([len(each) for each in options])
        used = mask_of(lengths, int(lengths.max()))

        def spread(values: Tensor, padding: int) -> Tensor:
            table = values.new_full((*used.shape, *values.shape[1:]), padding)
            table[used] = values
            return table

        flat = [(site, *item) for site, each in zip(sites, options, strict=True) for item in each.items()]
        senses = Senses(*(spread(part, 0) for part in self.senses([roleset for _, roleset, _ in flat])))
        counts = spread(self.tensor([float(count) for *_, count in flat]), -1)
        clues = [particle_clue(roleset, sentences[row].words, word) for (row, word), roleset, _ in flat]
        rows, at = self.tensor(sites).T
        return self.network.sense_scores(
            context.words[rows, at], senses, counts, spread(self.tensor(clues), 0)
        )

    @torch.no_grad()
    def label(
        self, sentences: Sequence[Encoded], given: Sequence[Given] | None = None, *, detect: bool = True
    ) -> list[list[Predicate]]:
        """Each sentence's predicates in word order: the given ones and, with `detect`, those that it finds.

        A predicate's confidence is how sure the network is that the word is one.
        """
        result: list[list[Predicate]] = [[] for _ in sentences]
        usable = [index for index, (words, _) in enumerate(sentences) if words]
        budget = scaled(_BATCH_WORDS, self.device.type)
        for batch in by_length([len(sentences[index].words) for index in usable], budget):
            indices = [usable[place] for place in batch]
            known = [given[index] if given else {} for index in indices]
            for row, predicate in self._label_batch([sentences[index] for index in indices], known, detect):
                result[indices[row]].append(predicate)
        return result

    def _label_batch(
        self, sentences: list[Encoded], given: list[Given], detect: bool
    ) -> list[tuple[int, Predicate]]:
        context = self.read(sentences)
        chances = self.network.is_predicate(context.words)[..., 0].sigmoid().tolist()
        sites = [
            Site(row, word)
            for row, (words, _) in enumerate(sentences)
            for word in range(len(words))
            if word in given[row] or (detect and chances[row][word] > 0.5)
        ]
        found = []
        lengths = [len(sentences[site.row].words) for site in sites]
        for batch in by_length(lengths, scaled(_BATCH_PREDICATE_WORDS, self.device.type)):
            part = [sites[place] for place in batch]
            rolesets = self._pick_rolesets(context, sentences, part, given)
            arguments = self._arguments(context.cut(lengths[batch[-1]]), part, rolesets)
            for (row, word), roleset, its_own in zip(part, rolesets, arguments, strict=True):
                found.append((row, Predicate(word, roleset, its_own, round(chances[row][word], 3))))
        return found

    def _pick_rolesets(
        self, context: Context, sentences: list[Encoded], sites: list[Site], given: list[Given]
    ) -> list[str]:
        options = []
        for row, word in sites:
            form, known = sentences[row].words[word], given[row].get(word)
            options.append({known: 0.0} if known else self.lexicon.choices(form))
        best = self.sense_scores(context, sentences, sites, options).argmax(1).tolist()
        return [list(each)[choice] for each, choice in zip(options, best, strict=True)]

    def _arguments(
        self, context: Context, sites: list[Site], rolesets: list[str]
    ) -> list[tuple[Argument, ...]]:
        rows, at = self.tensor(sites).T
        emissions, head_scores = self.network.argument_scores(context, rows, at, self.senses(rolesets))
        emissions[torch.arange(len(at)), at, 1:] = IMPOSSIBLE  # No argument covers its own predicate.
        crf, lengths, roles = self.network.crf, context.lengths[rows], self.network.config.roles
        paths = decode(crf, emissions, lengths, self._once)
        marginals = crf.marginals(emissions, lengths).cpu().numpy()
        chances = marginals[..., 1::2] + marginals[..., 2::2]
        result = []
        for path, scores, chance in zip(paths, head_scores.cpu().numpy(), chances, strict=True):
            arguments = []
            for role, span in spans_of(path):
                head = span.start + int(scores[slice(*span)].argmax())
                arguments.append(
                    Argument(roles[role], head, span, round(min(1.0, float(chance[head, role])), 3))
                )
            result.append(tuple(arguments))
        return result
