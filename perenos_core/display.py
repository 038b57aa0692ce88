"""How results show themselves in a notebook. The pictures are made in a higher layer, which sets `draw`."""

from collections.abc import Callable
from typing import Literal

Form = Literal["html", "svg"]
draw: Callable[[object, Form], str | None] | None = None


class Displayed:
    """IPython calls these methods, and shows the plain `repr` where they give None."""

    __slots__ = ()

    def _repr_html_(self) -> str | None:
        return draw(self, "html") if draw else None

    def _repr_svg_(self) -> str | None:
        return draw(self, "svg") if draw else None
