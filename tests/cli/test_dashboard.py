"""The command starts the dashboard with settings that keep everything local."""

import asyncio
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from tempfile import SpooledTemporaryFile

import pytest
from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser

from pages.kit.internals import keep_everything_local
from tests.harness import ROOT

# Everything up to the server is real. In place of the server come the two steps that look the address up.
WITHOUT_A_SERVER = """
import json, os, sys
from unittest import mock
from streamlit import config, net_util
from streamlit.web import bootstrap
from streamlit.web.server import server_util
from milcore.cli import main

def server(*_):
    bootstrap._print_url(False)
    server_util.is_url_from_allowed_origins("http://elsewhere.invalid")

with (
    mock.patch.object(bootstrap, "run_asgi_app", server),
    mock.patch.object(bootstrap, "run", server),
    mock.patch.object(net_util, "get_internal_ip", return_value=None),
    mock.patch.object(net_util, "_make_blocking_http_get", return_value=None) as request,
):
    main(sys.argv[1:])
names = ["server.address", "server.baseUrlPath", "browser.gatherUsageStats", "client.showErrorDetails"]
print(json.dumps([request.call_count, os.environ.get("MILCORE_DATA"), *map(config.get_option, names)]))
"""
WITH_A_STUB_BROWSER = """
import json, sys, time
from unittest import mock
from milcore.cli import main

with (
    mock.patch("streamlit.web.server.starlette.starlette_server._bind_server_socket") as bind,
    mock.patch("uvicorn.Server"),
    mock.patch("streamlit.cli_util.open_browser") as browser,
):
    bind.return_value = mock.Mock(), "127.0.0.1"
    main(sys.argv[1:])
    time.sleep(1.5)
print(json.dumps([call.args[0] for call in browser.call_args_list]))
"""


def test_serving_a_class_asks_nobody_for_the_outside_address(tmp_path):
    words = ["--host", "0.0.0.0", "--no-browser", "--data", ".", "--base-path", "/course/mil/"]
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    said = subprocess.check_output(
        [sys.executable, "-c", WITHOUT_A_SERVER, *words], cwd=tmp_path, env=environment
    )
    assert json.loads(said.splitlines()[-1]) == [
        0,
        str(tmp_path.resolve()),
        "0.0.0.0",
        "course/mil",
        False,
        "none",
    ]


@pytest.mark.parametrize(("words", "opened"), [([], ["http://127.0.0.1:8765"]), (["--no-browser"], [])])
def test_the_browser_opens_and_no_advert_is_printed(words, opened):
    said = subprocess.check_output(
        [sys.executable, "-c", WITH_A_STUB_BROWSER, "--port", "8765", *words],
        env=os.environ | {"PYTHONPATH": str(ROOT), "DISPLAY": ":0"},
        text=True,
    )
    assert json.loads(said.splitlines()[-1]) == opened and "skills" not in said


def test_streamlit_run_on_all_interfaces_asks_nobody_either(monkeypatch):
    monkeypatch.delenv("MILCORE_DATA", raising=False)
    script = WITHOUT_A_SERVER.replace("from milcore.cli import main", "from streamlit.web.cli import main")
    script = script.replace("main(sys.argv[1:])", "main(sys.argv[1:], standalone_mode=False)")
    # No request reaches the server before the app has loaded.
    script = script.replace('server_util.is_url_from_allowed_origins("http://elsewhere.invalid")', "")
    words = ["run", "app.py", "--server.address=0.0.0.0", "--server.headless=true"]
    said = subprocess.check_output([sys.executable, "-c", script, *words], cwd=ROOT)
    assert json.loads(said.splitlines()[-1])[:3] == [0, None, "0.0.0.0"]


def test_a_large_upload_never_touches_the_disk(monkeypatch):
    async def body():
        yield b'--x\r\nContent-Disposition: form-data; name="f"; filename="a.csv"\r\n\r\n'
        yield b"0" * 5_000_000 + b"\r\n--x--\r\n"

    spilled = []
    monkeypatch.setattr(SpooledTemporaryFile, "rollover", lambda file: spilled.append(file))
    keep_everything_local()
    parser = MultiPartParser(Headers({"Content-Type": "multipart/form-data; boundary=x"}), body())
    # In a thread, since Playwright may be running an event loop in this one.
    with ThreadPoolExecutor() as pool:
        form = pool.submit(asyncio.run, parser.parse()).result()
    assert form["f"].size == 5_000_000 and not spilled
