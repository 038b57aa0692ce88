"""A BERT or XLM-R checkpoint, by name or folder, read a tensor or a row at a time."""

import hashlib
import json
from collections.abc import Sequence
from functools import cached_property
from mmap import ACCESS_READ, mmap
from pathlib import Path
from typing import Any

import torch

from perenos_core.encoder.download import locate
from perenos_core.errors import ResourceError

_TYPES = {"F32": torch.float32, "F16": torch.float16, "BF16": torch.bfloat16}
_ROWS = "embeddings.word_embeddings.weight"


def _plain_name(key: str) -> str:
    key = key.removeprefix("bert.").removeprefix("roberta.")
    return key.replace("LayerNorm.gamma", "LayerNorm.weight").replace("LayerNorm.beta", "LayerNorm.bias")


class Checkpoint:
    """Weights are never kept mapped: LaBSE's embedding table alone would come to fill 1.5 GB of memory."""

    def __init__(self, name: str) -> None:
        self.name = name
        config, self.tokenizer_path, self._path = locate(name)
        try:
            self.config: dict[str, Any] = json.loads(config.read_bytes())
            with self._path.open("rb") as file:
                size = int.from_bytes(file.read(8), "little")
                header = json.loads(file.read(min(size, 10_000_000)))
        except ValueError as error:
            raise self._damaged("are damaged") from error
        kind = self.config.get("model_type"), self.config.get("hidden_act")
        if kind not in {("bert", "gelu"), ("xlm-roberta", "gelu")}:
            raise ResourceError(f"{name} is a {kind[0]} model with {kind[1]}; give a BERT or XLM-R model")
        self._start = 8 + size
        self._entries = {_plain_name(key): entry for key, entry in header.items()}
        self.width: int = self.config["hidden_size"]
        self.n_layers: int = self.config["num_hidden_layers"]
        self.first_position: int = 0 if kind[0] == "bert" else self.config["pad_token_id"] + 1

    def _damaged(self, how: str) -> ResourceError:
        folder = self._path.parent
        if folder == Path(self.name):
            return ResourceError(f"the files of the encoder {folder} {how}; copy them again")
        # The hub's cache keeps a model's files in MODEL/blobs, and links to them in MODEL/snapshots/COMMIT.
        return ResourceError(f"the encoder's files {how}; delete {folder.parent.parent}, and run this again")

    @cached_property
    def digest(self) -> str:
        """Tells one set of weights from another, by every layer's biases and norms."""
        digest = hashlib.sha256()
        for key, entry in sorted(self._entries.items()):
            if key.startswith("encoder.") and len(entry["shape"]) == 1:
                digest.update(self.tensor(key).numpy().tobytes())
        return digest.hexdigest()

    def tensor(self, key: str) -> torch.Tensor:
        entry = self._entries[key]
        start, end = entry["data_offsets"]
        return self._read(entry["dtype"], [start], end - start).reshape(entry["shape"])

    def rows(self, pieces: Sequence[int]) -> torch.Tensor:
        """The embeddings of some pieces: (n_pieces, width)."""
        entry = self._entries[_ROWS]
        size = self.width * _TYPES[entry["dtype"]].itemsize
        starts = [entry["data_offsets"][0] + piece * size for piece in pieces]
        return self._read(entry["dtype"], starts, size).reshape(-1, self.width)

    def _read(self, dtype: str, starts: Sequence[int], size: int) -> torch.Tensor:
        # A read for each row would hand Python's lock to another thread each time, and wait to get it back.
        with self._path.open("rb") as file, mmap(file.fileno(), 0, access=ACCESS_READ) as view:
            data = bytearray().join(
                view[self._start + start : self._start + start + size] for start in starts
            )
        if len(data) != size * len(starts):
            raise self._damaged("are cut short")
        return torch.frombuffer(data, dtype=_TYPES[dtype]).float()
