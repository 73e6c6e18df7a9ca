"""The README and docs/ are held to the product: their examples run, and the reference is whole.

A file's Python blocks run in order in one namespace, beside a copy of sample_data/. A block with >>> prompts
must print what it shows. A block directly after ``<!-- not run: why -->`` is only compiled.
"""

import ast
import doctest
import importlib
import inspect
import re
import shlex
import shutil

import pandas as pd
import pytest

from milcore import cli
from tests.harness import ROOT

DOCS = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"(<!-- not run: [^\n]+-->\s*)?^```(?:python|pycon)\n(.*?)^```", re.M | re.S)
REFERENCE = (ROOT / "docs" / "library.md").read_text("utf-8")
SECTIONS = dict(re.findall(r"^## (\S+)\n(.*?)(?=^## |\Z)", REFERENCE, re.M | re.S))


@pytest.fixture
def beside_samples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "sample_data", tmp_path / "sample_data")
    monkeypatch.chdir(tmp_path)


def public_names():
    """Each module that has an ``__all__``, with the names that the top package does not offer already."""
    top = importlib.import_module("milcore").__all__
    found = {"milcore": top}
    for path in sorted((ROOT / "milcore").rglob("*.py")):
        module = ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        if module != "milcore" and re.search(r"^__all__", path.read_text("utf-8"), re.M):
            found[module] = [name for name in importlib.import_module(module).__all__ if name not in top]
    return {module: names for module, names in found.items() if names}


def entries(module):
    """The first cells of the tables headed "Name": each name, and its arguments as written."""
    tables = re.findall(r"^\| Name \|.*?\n\n", SECTIONS[module] + "\n", re.M | re.S)
    cells = re.findall(r"^\| (`.*?`) \|", "".join(tables), re.M)
    return dict(re.findall(r"`(\w+)(?:\((.*?)\))?`", " ".join(cells)))


@pytest.mark.parametrize("path", DOCS, ids=lambda path: path.name)
def test_python_examples_run(path, beside_samples):
    text, names = path.read_text("utf-8"), {"__name__": "example"}
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    for block in BLOCK.finditer(text):
        code, line = block[2], text.count("\n", 0, block.start(2))
        if not code.startswith(">>>"):
            compiled = compile("\n" * line + code, path, "exec")
            if not block[1]:
                exec(compiled, names)
        elif not block[1]:
            example = doctest.DocTestParser().get_doctest(code, names, path.name, str(path), line)
            assert not runner.run(example, clear_globs=False).failed
            names = example.globs


def test_the_quickstarts_commands_run(beside_samples):
    commands = re.findall(r"^milcore (.+)", (ROOT / "docs" / "quickstart.md").read_text("utf-8"), re.M)
    assert [cli.main(shlex.split(command)) for command in commands] == [0, 0, 0]
    rejected = pd.read_csv("predictions.csv").query("prediction == 'yes'")
    assert rejected["bag"].tolist() == ["B-083", "B-089", "B-091"]


def test_the_reference_lists_exactly_the_public_names():
    listed = {module: sorted(entries(module)) for module in SECTIONS}
    assert listed == {module: sorted(names) for module, names in public_names().items()}


@pytest.mark.parametrize("module", SECTIONS)
def test_the_reference_gives_real_arguments_and_defaults(module):
    for name, arguments in entries(module).items():
        for argument, default in re.findall(r"(\w+)(?:=([^,]+))?", arguments):
            parameter = inspect.signature(getattr(importlib.import_module(module), name)).parameters[argument]
            assert default in ("", "…") or ast.literal_eval(default) == parameter.default, (name, argument)


@pytest.mark.parametrize("path", DOCS, ids=lambda path: path.name)
def test_links_between_files_lead_somewhere(path):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", path.read_text("utf-8"), flags=re.S)
    targets = re.findall(r"\]\((?!\w+:)([^)#]+)[^)]*\)", prose)
    assert not [target for target in targets if not (path.parent / target).exists()]
