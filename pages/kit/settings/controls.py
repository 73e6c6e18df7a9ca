"""Widgets whose value is a setting of the view. A value from a link that makes no sense gives the default."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st

from pages.drawing.study import Study
from pages.kit.settings import view

Number = TypeVar("Number", int, float)
Setter = Callable[..., None]


def read_number(name: str, default: Number, low: float = -math.inf, high: float = math.inf) -> Number:
    """A setting as a number of the default's type, brought within bounds."""
    try:
        value = float(view.get(name))
    except ValueError:
        value = default
    return type(default)(min(max(value if math.isfinite(value) else default, low), high))


def read_choice(name: str, options: Collection[str], default: str | None = None) -> str:
    """A setting that is one of ``options``. By default it is the first."""
    value = view.get(name)
    return value if value in options else next(iter(options)) if default is None else default


def read_bag(study: Study, name: str = "bag", default: int = 0) -> int:
    """The position of a chosen bag. Links count bags from 1."""
    return read_number(name, default + 1, 1, len(study.data)) - 1


def choose_bag(**bags: int) -> None:
    """For click handlers: ``choose_bag(a=3)``."""
    view.update(**{name: int(bag) + 1 for name, bag in bags.items()})


def select(
    name: str,
    label: str,
    options: Mapping[str, str],
    default: str | None = None,
    *,
    buttons: bool = False,
    setter: Setter = view.update,
    **widget: Any,
) -> str:
    """One of ``options``, which maps values in the URL to titles. ``buttons`` is for our own titles."""
    value = read_choice(name, options, default)
    bound = bind(name, value, setter, options[value]) | widget
    bound["format_func"] = options.__getitem__
    if buttons:
        bound.setdefault("size", "large")
        st.segmented_control(label, list(options), default=value, required=True, **bound)
    else:
        st.selectbox(label, list(options), list(options).index(value), **bound)
    return value


def select_slider(
    name: str, label: str, options: Mapping[float, str], default: float, **widget: Any
) -> float:
    """A slider over uneven values, which ``options`` maps to titles. A link's value goes to the nearest."""
    asked = read_number(name, float(default))
    value = min(options, key=lambda option: abs(option - asked))
    st.select_slider(label, list(options), value, options.__getitem__, **bind(name, value) | widget)
    if not widget.get("disabled"):
        ends = (min(options), max(options))
        view.run().sliders[name] = {end: f"{label}: {options[end]}" for end in ends if end != value}
    return value


def select_many(
    name: str, label: str, options: Mapping[str, str], default: Sequence[str], **widget: Any
) -> list[str]:
    asked = view.get(name, view.as_text(list(default))).split(",")
    values = [value for value in dict.fromkeys(asked) if value in options]
    st.multiselect(label, list(options), values, options.__getitem__, **bind(name, values) | widget)
    return values


def select_bag(study: Study, name: str = "bag", label: str = "Bag", default: int = 0, **widget: Any) -> int:
    def title(number: int) -> str:
        bag = number - 1
        name = study.names[bag]
        return f"{name} ({study.style_of(bag).name})" if study.classes else name

    bag = read_bag(study, name, default)
    bound = bind(name, bag + 1, title=title(bag + 1)) | widget
    st.selectbox(label, range(1, len(study.data) + 1), bag, title, **bound)
    return bag


def slider(
    name: str,
    label: str,
    low: Number,
    high: Number,
    default: Number,
    step: Number | None = None,
    *,
    setter: Setter = view.update,
    **widget: Any,
) -> Number:
    value = read_number(name, default, low, high)
    if low < high:
        st.slider(label, low, high, value, step, **bind(name, value, setter) | widget)
        view.run().sliders[name] = {end: f"{label}: {end:g}" for end in (low, high) if end != value}
    return value


def number(
    name: str,
    label: str,
    low: Number,
    high: Number,
    default: Number,
    step: Number | None = None,
    *,
    setter: Setter = view.update,
    **widget: Any,
) -> Number:
    value = read_number(name, default, low, high)
    st.number_input(label, low, high, value, step, **bind(name, value, setter) | widget)
    return value


def optional_number(name: str, label: str, low: float, high: float, **widget: Any) -> float | None:
    """A number, or None while the field is empty. Say in ``placeholder`` what then happens."""
    value = read_number(name, math.nan)
    chosen = None if math.isnan(value) else min(max(value, low), high)
    # A number field that has a value cannot be emptied.
    text = "" if chosen is None else view.as_text(float(chosen))
    st.text_input(label, text, autocomplete="off", **bind(name, text) | widget)
    return chosen


def toggle(name: str, label: str, default: bool = False, **widget: Any) -> bool:
    value = {"1": True, "true": True, "0": False, "false": False}.get(view.get(name).lower(), default)
    st.toggle(label, value, **bind(name, value) | widget)
    return value


def text_input(name: str, label: str, **widget: Any) -> str:
    value = view.get(name)
    st.text_input(label, value, **bind(name, value) | widget)
    return value


def text_area(name: str, label: str, default: str = "", setter: Setter = view.update, **widget: Any) -> str:
    value = view.get(name, default)
    st.text_area(label, value, **bind(name, value, setter) | widget)
    return value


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
    """The arguments that tie a widget to a setting. Give it ``value`` as its default too.

    Each request from the browser repeats what every widget holds. Were we to write a click's new value into a
    widget, such a repeat would look like the visitor changing it back. So a value from elsewhere gets a new
    widget, and a change in one is always the visitor's. The browser knows a menu's choice by its ``title``.
    """
    if view.run().is_rehearsal:
        return {}
    view.end_if_outdated()
    widgets, page = view.kept(_Widgets), view.current().page
    widget = widgets.by_name.get(name)
    # The title of a choice that the visitor has just made is not known yet.
    if widget is None or view.as_text(widget.value) != view.as_text(value) or widget.title not in (title, ""):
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
            if view.as_text(value) != view.as_text(widget.value):
                widget.value, widget.title = value, ""
                widget.setter(**{name: value})
