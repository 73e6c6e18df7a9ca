"""What the server does beside running pages."""

import asyncio
import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from starlette.requests import Request
from starlette.responses import RedirectResponse
from starlette.routing import Route
from streamlit import config, runtime
from streamlit.web import bootstrap

from pages.kit.layout import assets

_SWEEP_SECONDS = 5


async def _to_start(request: Request) -> RedirectResponse:
    return RedirectResponse(f"./?{request.url.query}")


# Streamlit serves the first page at the root alone.
ROUTES = [*assets.ROUTES, Route("/start", _to_start), Route("/{prefix:path}/start", _to_start)]


@asynccontextmanager
async def lifespan(_: Any) -> AsyncIterator[None]:
    # The welcome is held back until now, when it can no longer look up this machine's outside address.
    config.set_option("logger.hideWelcomeMessage", False)
    bootstrap._print_url(False)
    sweeper = asyncio.create_task(_sweep())
    yield
    sweeper.cancel()


async def _sweep() -> None:
    while True:
        await asyncio.sleep(_SWEEP_SECONDS)
        sessions: Any = runtime.get_instance()._session_mgr
        forget_expired(sessions._session_storage)


def forget_expired(storage: Any) -> None:
    """Streamlit lets go of a visitor who has left, and of their upload, only when another comes or goes."""
    expired = [info.session for _, info in storage._cache.expire()]
    for session in expired:
        session.shutdown()
        # Streamlit's loop holds on to the session that it served last.
        session.session_state.clear()
        session.session_state._new_widget_state.widget_metadata.clear()
    if expired:
        gc.collect()
