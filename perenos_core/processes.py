"""This process: its idle threads, and its place among those that `torchrun` or `accelerate launch` starts."""

import os

SPINNING = {"GOMP_SPINCOUNT": "3000", "OPENBLAS_THREAD_TIMEOUT": "16"}
"""How long torch's and NumPy's idle threads spin. Each library reads its variable when it is loaded."""
layer_seconds = [0.0]
"""The processor time that the encoder's layers have taken so far."""


def shorten_spinning() -> None:
    """Spinning takes cores from the encoder. The number of threads stays, and so do the user's own values."""
    for name, value in SPINNING.items():
        os.environ.setdefault(name, value)


def local_rank() -> int:
    """Which of its machine's GPUs is this process's."""
    return int(os.environ.get("LOCAL_RANK", 0))


def n_processes() -> int:
    return int(os.environ.get("WORLD_SIZE", 1)) if "LOCAL_RANK" in os.environ else 1


def rank() -> int:
    """The process of rank 0 writes what the processes train together."""
    return int(os.environ.get("RANK", 0)) if n_processes() > 1 else 0
