"""A drawing as an SVG file, for where no script runs: thumbnails and paper."""

from typing import Any

from markupsafe import Markup

from pages.drawing.shapes import Panel
from pages.drawing.text import sentence

_SVG = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {} {}" font-family="sans-serif" '
    'stroke-linecap="round" stroke-linejoin="round">{}</svg>'
)


def to_svg(panel: Panel) -> Markup:
    """Write a panel as SVG, without its knobs, glows and clipping.

    >>> panel = Panel(10, 10)
    >>> panel.text("name", (5, 5), "<b>")
    >>> "&lt;b&gt;</text>" in to_svg(panel)
    True
    """
    shapes = sorted(panel.shapes, key=lambda shape: shape["layer"])
    return sentence(_SVG, panel.width, panel.height, Markup().join(map(_element, shapes)))


def _element(shape: dict[str, Any]) -> Markup:
    attributes = shape["attributes"] | {"opacity": shape.get("opacity", 1)}
    written = Markup(" ").join(sentence('{}="{}"', *pair) for pair in attributes.items())
    return sentence("<{0} {1}>{2}</{0}>", shape["tag"], written, shape.get("text", ""))
