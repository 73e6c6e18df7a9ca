import subprocess
import sys

import pytest

from milcore.cli import main
from tests.harness import ROOT
from tests.talks import TALK, frames_of, packed_in


def test_a_talk_on_a_folders_data_is_exported_from_anywhere_and_quietly(tmp_path):
    (tmp_path / "talk.toml").write_text(TALK.replace("two-bags", "file:concept.csv"), "utf-8")
    command = ["export", "talk.toml", "--data", ROOT / "sample_data", "-o", "talk.html", "-q"]
    start = f"import sys; sys.path[0] = {str(ROOT)!r}; from milcore.cli import main; sys.exit(main())"
    ended = subprocess.run([sys.executable, "-c", start, *command], cwd=tmp_path, capture_output=True)
    assert (ended.returncode, ended.stdout, ended.stderr) == (0, b"", b"")
    talk = packed_in((tmp_path / "talk.html").read_bytes())
    assert [screen["title"] for screen in talk["screens"]] == ["Greedy is not enough", "Cover the zeros"]
    assert frames_of(talk, talk["screens"][1])


def test_a_bundled_lesson_is_exported_by_its_name(tmp_path):
    assert main(["export", "matching", "-o", str(tmp_path / "lesson.html")]) == 0
    assert all(screen["question"] for screen in packed_in((tmp_path / "lesson.html").read_bytes())["screens"])


@pytest.mark.parametrize(("name", "message"), [("lectuer", "one of lecture, "), ("cut.toml", "valid TOML")])
def test_a_failure_is_one_line_and_keeps_the_earlier_file(name, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "cut.toml").write_text(TALK[:-20], "utf-8")
    (tmp_path / "talk.html").write_text("earlier")
    assert main(["export", name, "-o", "talk.html"]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line and (tmp_path / "talk.html").read_text() == "earlier"
