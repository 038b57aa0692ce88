"""Faults that a user can mend. Each message gives the value found and the remedy."""

from pathlib import Path

_LONGEST, _KEPT = 1_500, 300


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """A number with its noun, for a message: `1 word`, `2,000 words`."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


class PerenosError(Exception):
    """Base of every fault that is reported without a traceback."""


class InputError(PerenosError):
    """A file or value that cannot be used as it is. The message is one line, whatever value it quotes."""

    def __init__(self, message: str, path: Path | str | None = None, line: int | None = None) -> None:
        message = " ".join(message.splitlines())
        if len(message) > _LONGEST:
            message = f"{message[:_KEPT]} … {message[-_KEPT:]}"
        self.message, self.path, self.line = message, path, line
        place = ":".join(str(part) for part in (path, line) if part is not None)
        super().__init__(f"{place}: {message}" if place else message)


class ResourceError(PerenosError):
    """A model, corpus or optional library that is missing or does not fit."""
