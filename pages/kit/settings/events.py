"""Our own components, and their events. The browser repeats numbered events until they are acknowledged."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import streamlit as st

from pages.common import Pointer
from pages.kit.layout.assets import loader
from pages.kit.settings import view

Handler: TypeAlias = Callable[[Pointer], None] | None


@dataclass
class _Acknowledged:
    latest: dict[str, dict[str, Any]] = field(default_factory=dict)


def mount(module: str, key: str, data: Mapping[str, Any], handlers: Mapping[str, Handler]) -> None:
    """Draw a module of the browser folder. Handlers run before the page does, once for each event."""
    heard = view.kept(_Acknowledged).latest.setdefault(key, {"client": None, "number": 0})
    st.components.v2.component(f"milcore_{module}", js=loader(module), isolate_styles=False)(
        key=key,
        data={**data, "heard": dict(heard)},
        on_log_change=lambda: _hear(st.session_state[key]["log"], heard, handlers),
    )


def _hear(log: dict[str, Any], heard: dict[str, Any], handlers: Mapping[str, Handler]) -> None:
    state = view.current()
    with state.lock:
        if log["client"] != heard["client"]:
            heard.update(client=log["client"], number=0)
        for event in log["events"]:
            if event["number"] > heard["number"]:
                heard["number"], state.dragging = event["number"], event.get("held", False)
                if handler := handlers.get(event["kind"]):
                    place = (float(event.get("x", 0)), float(event.get("y", 0)), event.get("figure", 0))
                    handler(Pointer(*place, event.get("id"), event.get("continued", False)))
