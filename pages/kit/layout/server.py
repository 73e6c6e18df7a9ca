"""What the server does beside running pages."""

import asyncio
import gc
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from time import monotonic
from typing import Any

from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pages.kit import internals
from pages.kit.layout import assets
from pages.kit.settings import visits

_SWEEP_SECONDS = 5
# An ended session's threads and downloads hold its data a little longer, so one collection is not enough.
_COLLECT_SECONDS = 60


async def _to_start(request: Request) -> RedirectResponse:
    return RedirectResponse(f"./?{request.url.query}")


async def _hear_closing(request: Request) -> Response:
    visits.close(request.cookies.get(visits.COOKIE, ""), request.path_params["tab"])
    return Response(status_code=204)


ROUTES = [
    *assets.ROUTES,
    Route("/{prefix:path}milcore-closing/{tab}", _hear_closing, methods=["POST"]),
    # Streamlit serves the first page at the root alone.
    Route("/start", _to_start),
    Route("/{prefix:path}/start", _to_start),
]


def _with_cookie(app: ASGIApp) -> ASGIApp:
    """Give each browser a token with its first page. It has no expiry date, so it ends with the browser."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if headers.get("content-type", "").startswith("text/html"):
                    cookie = f"{visits.COOKIE}={secrets.token_urlsafe()}; Path=/; HttpOnly; SameSite=Lax"
                    headers.append("set-cookie", cookie + ("; Secure" if scope["scheme"] == "https" else ""))
                    # A cache must neither give the token to another visitor, nor spare one the request.
                    headers["cache-control"] = "no-store"
            await send(message)

        is_new = scope["type"] == "http" and visits.COOKIE not in Request(scope).cookies
        await app(scope, receive, send_with_cookie if is_new else send)

    return serve


MIDDLEWARE = [Middleware(_with_cookie)]


@asynccontextmanager
async def lifespan(_: Any) -> AsyncIterator[None]:
    internals.print_welcome()
    sweeper = asyncio.create_task(_sweep())
    yield
    sweeper.cancel()


async def _sweep() -> None:
    """End the sessions of forgotten visitors, and free their data even if the server stays idle."""
    collect_until = 0.0
    while True:
        await asyncio.sleep(_SWEEP_SECONDS)
        for session in await asyncio.to_thread(visits.sweep, internals.is_connected):
            if not internals.is_connected(session):
                internals.end_session(session)
            collect_until = monotonic() + _COLLECT_SECONDS
        internals.sweep_downloads()
        if monotonic() < collect_until:
            gc.collect()
