"""The command starts the dashboard from anywhere, however it was installed."""

import asyncio
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from concurrent.futures import ThreadPoolExecutor
from tempfile import SpooledTemporaryFile

import pytest
from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser

from milcore.ui.privacy import keep_everything_local
from tests.harness import ROOT, Visitor, chromium, free_port, wait_until_up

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


def check(*command, **options):
    subprocess.run([str(word) for word in command], check=True, stdout=subprocess.DEVNULL, **options)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The checkout as it stands, committed to a repository of its own."""
    folder = tmp_path_factory.mktemp("repository")
    for name in ("milcore", "pages", "sample_data", ".streamlit"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("app.py", "pyproject.toml", "requirements.txt", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    check("git", "init", "-q", cwd=folder)
    check("git", "add", ".", cwd=folder)
    check(
        "git", "-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "-qm", "Test", cwd=folder
    )
    return folder


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_package_serves_the_dashboard(repository, tmp_path, origin):
    package = f"git+{repository.as_uri()}"
    if origin == "wheel":
        check(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, repository)
        (package,) = tmp_path.glob("*.whl")
    home = tmp_path / "environment"
    venv.create(home, symlinks=True)
    check(sys.executable, "-m", "pip", "--python", home / "bin" / "python", "install", "--no-deps", package)
    # The dependencies are borrowed. A path added like this does not bring an editable milcore with it.
    (next(home.glob("lib/*/site-packages")) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))

    elsewhere = tmp_path / "elsewhere"
    elsewhere.mkdir()
    (elsewhere / "app.py").write_text("raise SystemExit('this is some other app')")
    shutil.copy(ROOT / "sample_data" / "teams.csv", elsewhere / "mine.csv")
    port = free_port()
    command = [
        home / "bin" / "milcore",
        "--port",
        str(port),
        "--no-browser",
        "--data",
        ".",
        "--base-path",
        "mil",
    ]
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    with subprocess.Popen(command, cwd=elsewhere, env=environment, stdout=subprocess.DEVNULL) as server:
        try:
            address = f"http://127.0.0.1:{port}/mil"
            wait_until_up(address, server)
            with chromium() as browser:
                visitor = Visitor(browser, address).open("data", data="file:mine.csv")
                visitor.page.get_by_text("mine.csv: 40 bags, 428 instances").wait_for()
                visitor.page.wait_for_selector(".mil-stage[data-draws]")
                visitor.open("data", tab="upload").page.get_by_text("tablet_batches.csv").wait_for()
                assert not visitor.errors
                assert all(url.startswith((address, "blob:", "data:")) for url in visitor.requests)
        finally:
            server.terminate()
