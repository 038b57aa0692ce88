"""A BERT or XLM-R checkpoint, by name or folder, read a tensor or a row at a time."""

import hashlib
import json
from collections.abc import Sequence
from functools import cached_property
from mmap import ACCESS_READ, mmap
from pathlib import Path
from typing import Any

import torch

from perenos_core.encoder import BASE, LARGE
from perenos_core.errors import ResourceError
from perenos_core.progress import log

# A pinned revision cannot change under the shipped models, and opens from the cache with no network.
_PINNED = {
    BASE: ("836121a0533e5664b21c7aacc5d22951f2b8b25b", "1.9 GB"),
    LARGE: ("c23d21b0620b635a76227c604d44e43a9f0ee389", "2.2 GB"),
}
_FILES = ("config.json", "tokenizer.json", "model.safetensors")
_TYPES = {"F32": torch.float32, "F16": torch.float16, "BF16": torch.bfloat16}
_ROWS = "embeddings.word_embeddings.weight"


def _locate(name: str) -> list[Path]:
    if Path(name).is_dir():
        if missing := [file for file in _FILES if not Path(name, file).is_file()]:
            raise ResourceError(f"{name} lacks {', '.join(missing)}; save the model with save_pretrained")
        return [Path(name, file) for file in _FILES]
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    revision, size = _PINNED.get(name, (None, "size unknown"))
    try:
        cached = [try_to_load_from_cache(name, file, revision=revision) for file in _FILES]
        if all(isinstance(path, str) for path in cached):
            return [Path(str(path)) for path in cached]
        log.info("Downloading the encoder %s (%s), once.", name, size)
        return [Path(hf_hub_download(name, file, revision=revision)) for file in _FILES]
    except Exception as error:  # The hub client's faults share no base class.
        raise ResourceError(
            f"cannot download the encoder {name} ({type(error).__name__}); check the name and the connection,"
            f" or give --encoder a folder that holds {', '.join(_FILES)}"
        ) from error


def _plain_name(key: str) -> str:
    key = key.removeprefix("bert.").removeprefix("roberta.")
    return key.replace("LayerNorm.gamma", "LayerNorm.weight").replace("LayerNorm.beta", "LayerNorm.bias")


class Checkpoint:
    """Weights are never kept mapped: LaBSE's embedding table alone would come to fill 1.5 GB of memory."""

    def __init__(self, name: str) -> None:
        self.name = name
        config, self.tokenizer_path, self._path = _locate(name)
        try:
            self.config: dict[str, Any] = json.loads(config.read_bytes())
            with self._path.open("rb") as file:
                size = int.from_bytes(file.read(8), "little")
                header = json.loads(file.read(min(size, 10_000_000)))
        except ValueError as error:
            raise ResourceError(f"the files of the encoder {name} are damaged; fetch them again") from error
        kind = self.config.get("model_type"), self.config.get("hidden_act")
        if kind not in {("bert", "gelu"), ("xlm-roberta", "gelu")}:
            raise ResourceError(f"{name} is a {kind[0]} model with {kind[1]}; give a BERT or XLM-R model")
        self._start = 8 + size
        self._entries = {_plain_name(key): entry for key, entry in header.items()}
        self.width: int = self.config["hidden_size"]
        self.n_layers: int = self.config["num_hidden_layers"]
        self.first_position: int = 0 if kind[0] == "bert" else self.config["pad_token_id"] + 1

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
            raise ResourceError(f"the weights of the encoder {self.name} are cut short; fetch them again")
        return torch.frombuffer(data, dtype=_TYPES[dtype]).float()
