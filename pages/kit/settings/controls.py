"""Widgets that show a setting and change it in the view. Each takes the setting's name and value."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from pages.common.settings import as_text
from pages.drawing import Study
from pages.drawing.text import shortened
from pages.kit.settings import view

Number = TypeVar("Number", int, float)
Setter = Callable[..., None]


def select(
    name: str,
    label: str,
    options: Mapping[str, str],
    value: str,
    *,
    buttons: bool = False,
    setter: Setter = view.update,
    **widget: Any,
) -> None:
    """Draw a menu of ``options``, which maps values to titles. Only our own titles may go on ``buttons``."""
    bound = bind(name, value, setter, options[value]) | widget
    bound["format_func"] = options.__getitem__
    if buttons:
        bound.setdefault("size", "large")
        st.segmented_control(label, list(options), default=value, required=True, **bound)
    else:
        st.selectbox(label, list(options), list(options).index(value), **bound)


def select_slider(name: str, label: str, options: Mapping[float, str], value: float, **widget: Any) -> None:
    """Draw a slider over uneven values, which ``options`` maps to titles."""
    st.select_slider(label, list(options), value, options.__getitem__, **bind(name, value) | widget)


def select_many(
    name: str, label: str, options: Mapping[str, str], values: Sequence[str], **widget: Any
) -> None:
    st.multiselect(label, list(options), list(values), options.__getitem__, **bind(name, values) | widget)


def select_bag(study: Study, bag: int | None, name: str = "bag", label: str = "Bag", **widget: Any) -> None:
    """Draw a menu of the study's bags, with the one at the index ``bag`` chosen, if any."""

    def title(number: int) -> str:
        own = shortened(study.data.ids[number - 1], 80)
        return f"{own} ({study.style_of(number - 1).name})" if study.classes else own

    bound = (bind(name, None) if bag is None else bind(name, bag + 1, title=title(bag + 1))) | widget
    st.selectbox(label, range(1, len(study.data) + 1), bag, title, **bound)


def select_class(study: Study) -> None:
    """Draw the menu of the class that a one-sided method sets against the rest, among three or more."""
    if len(study.classes) > 2:
        names = {str(label): style.name for label, style in zip(study.classes, study.styles, strict=True)}
        label = "Set against the other classes"
        select(
            "one", label, names, str(study.positive), setter=lambda one: view.update(positive=one), width=240
        )


def number(
    name: str,
    label: str,
    low: Number,
    high: Number,
    value: Number,
    step: Number | None = None,
    *,
    as_slider: bool = False,
    setter: Setter = view.update,
    **widget: Any,
) -> None:
    """Draw a field for a number in a range, or a slider, unless its range leaves the slider no choice."""
    value = min(max(value, low), high)
    if not as_slider:
        st.number_input(label, low, high, value, step, **bind(name, value, setter) | widget)
    elif low < high:
        st.slider(label, low, high, value, step, **bind(name, value, setter) | widget)


slider = partial(number, as_slider=True)


def optional_number(name: str, label: str, value: float | None, **widget: Any) -> None:
    """Draw a field for a number that may be left empty, which Streamlit's number field may not."""
    text_input(name, label, "" if value is None else as_text(value), autocomplete="off", **widget)


def toggle(name: str, label: str, value: bool, **widget: Any) -> None:
    st.toggle(label, value, **bind(name, value) | widget)


def text_input(name: str, label: str, value: str, **widget: Any) -> None:
    st.text_input(label, value, **bind(name, value) | widget)


def text_area(name: str, label: str, value: str, **widget: Any) -> None:
    st.text_area(label, value, **bind(name, value) | widget)


@dataclass
class _Widget:
    key: str
    value: Any
    """The latest that it is known to hold."""
    title: str
    page: str
    setter: Setter


@dataclass
class _Widgets:
    by_name: dict[str, _Widget] = field(default_factory=dict)
    made: int = 0


def bind(name: str, value: Any, setter: Setter = view.update, title: str = "") -> dict[str, Any]:
    """Return the arguments that tie a widget to a setting. Give it ``value`` as its default too.

    Each request from the browser repeats what every widget holds. Were we to write a click's new value into a
    widget, such a repeat would look like the visitor changing it back. So a value from elsewhere gets a new
    widget, and a change in one is always the visitor's. The browser knows a menu's choice by its ``title``.
    """
    view.end_if_outdated()
    widgets, page = view.kept(_Widgets), view.current().page
    widget = widgets.by_name.get(name)
    # The title of a choice that the visitor has just made is not known yet.
    if widget is None or as_text(widget.value) != as_text(value) or widget.title not in (title, ""):
        widgets.made += 1
        key = name if widget is None else f"{name}--{widgets.made}"
        widget = widgets.by_name[name] = _Widget(key, value, title, page, setter)
    widget.title, widget.page, widget.setter = title, page, setter
    return {"key": widget.key, "on_change": hear_widgets}


def hear_widgets() -> None:
    """Take over what the visitor has changed. It also finds a change whose own run was cut short."""
    state = view.current()
    for name, widget in list(view.kept(_Widgets).by_name.items()):
        value = st.session_state.get(widget.key, widget.value) if widget.page == state.page else widget.value
        with state.lock:
            if as_text(value) != as_text(widget.value):
                widget.value, widget.title = value, ""
                widget.setter(**{name: value})
