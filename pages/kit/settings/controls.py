"""Widgets whose value is a setting of the view. A value from a link that makes no sense gives the default."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import streamlit as st

from pages.kit.data.study import Study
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
    value = view.get(name)
    if value not in options:
        value = next(iter(options)) if default is None else default
    bound = _bind(name, value, setter, options[value]) | widget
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
    st.select_slider(label, list(options), value, options.__getitem__, **_bind(name, value) | widget)
    return value


def select_many(
    name: str, label: str, options: Mapping[str, str], default: Sequence[str], **widget: Any
) -> list[str]:
    asked = view.get(name, view.as_text(list(default))).split(",")
    values = [value for value in dict.fromkeys(asked) if value in options]
    st.multiselect(label, list(options), values, options.__getitem__, **_bind(name, values) | widget)
    return values


def select_bag(study: Study, name: str = "bag", label: str = "Bag", default: int = 0, **widget: Any) -> int:
    def title(number: int) -> str:
        bag = number - 1
        return f"{study.data.ids[bag]} ({study.style_of(bag).name})" if study.classes else study.data.ids[bag]

    bag = read_bag(study, name, default)
    bound = _bind(name, bag + 1, title=title(bag + 1)) | widget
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
        st.slider(label, low, high, value, step, **_bind(name, value, setter) | widget)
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
    st.number_input(label, low, high, value, step, **_bind(name, value, setter) | widget)
    return value


def optional_number(name: str, label: str, low: float, high: float, **widget: Any) -> float | None:
    """A number, or None while the field is empty. Say in ``placeholder`` what then happens."""
    value = read_number(name, math.nan)
    chosen = None if math.isnan(value) else min(max(value, low), high)
    st.number_input(label, low, high, value=None, format="%g", **_bind(name, chosen) | widget)
    return chosen


def toggle(name: str, label: str, default: bool = False, **widget: Any) -> bool:
    value = {"1": True, "true": True, "0": False, "false": False}.get(view.get(name).lower(), default)
    st.toggle(label, value, **_bind(name, value) | widget)
    return value


def text_input(name: str, label: str, **widget: Any) -> str:
    value = view.get(name)
    st.text_input(label, value, **_bind(name, value) | widget)
    return value


def text_area(name: str, label: str, default: str = "", setter: Setter = view.update, **widget: Any) -> str:
    value = view.get(name, default)
    st.text_area(label, value, **_bind(name, value, setter) | widget)
    return value


def _bind(name: str, value: Any, setter: Setter = view.update, title: str = "") -> dict[str, Any]:
    # Writing only on a difference leaves a slider alone while it is being moved. The browser knows a menu's
    # choice by its title, and mounts every widget anew on another page, so those count as differences.
    # A widget gets the value as its default too, in case the run that writes it is cut short.
    shown, now = view.current().memory.setdefault("shown", {}), (view.current().page, title)
    if name not in st.session_state or (st.session_state[name], shown.get(name)) != (value, now):
        st.session_state[name], shown[name] = value, now
    return {"key": name, "on_change": lambda: setter(**{name: st.session_state[name]})}
