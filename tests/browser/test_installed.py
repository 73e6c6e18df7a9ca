"""The command starts the dashboard from anywhere, however it was installed."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv

import pytest

from tests.harness import ROOT, free_port, wait_until_up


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
def test_an_installed_package_serves_the_dashboard(repository, tmp_path, origin, new_visitor):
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
    (elsewhere / "pages").mkdir()
    scene = "import milcore; milcore.show('emdd', milcore.read_bags('mine.csv')).save('scene.html')"
    check(home / "bin" / "python", "-c", scene, cwd=elsewhere, env=environment)
    assert "<title>EM-DD" in (elsewhere / "scene.html").read_text("utf-8")
    with subprocess.Popen(command, cwd=elsewhere, env=environment, stdout=subprocess.DEVNULL) as server:
        try:
            address = f"http://127.0.0.1:{port}/mil"
            wait_until_up(address, server)
            visitor = new_visitor(address).open("data", data="file:mine.csv")
            visitor.shows_data("File: mine.csv")
            visitor.page.wait_for_selector(".mil-stage[data-draws]")
            visitor.open("data", tab="upload").page.get_by_text("tablet_batches.csv").wait_for()
            # An open page would log its attempts to reach the server that has ended.
            visitor.page.close()
        finally:
            server.terminate()
