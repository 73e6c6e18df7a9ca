"""Programs written against release 0.1 keep working. The files in library/ were recorded from it.

Names, keyword-only arguments, last fields and flags may be added. Nothing may be removed or reordered,
and no default may change.
"""

import argparse
import dataclasses
import doctest
import importlib
import inspect
import json
import re
import shlex
import shutil
from ast import literal_eval
from pathlib import Path

import pandas as pd
import pytest

from milcore import cli, datasets
from milcore.classify import CLASSIFIERS
from milcore.distances import DISTANCES, GROUNDS

FROZEN = Path(__file__).parent / "library"
DRAWS, SIGNATURES, FLAGS, NAMES = (
    json.loads((FROZEN / f"{name}.json").read_text("utf-8"))
    for name in ("draws", "signatures", "flags", "names")
)


def parameters(function):
    """Each parameter's name, kind and default."""
    found = inspect.signature(function).parameters.values()
    return [
        [each.name, each.kind.name, None if each.default is each.empty else repr(each.default)]
        for each in found
    ]


def flags(parser, command="milcore"):
    """For each command, each flag or positional argument with its count of values, default and choices."""
    found = {command: {}}
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for name, subparser in action.choices.items():
                found |= flags(subparser, name)
            continue
        position = f"argument {sum(name.startswith('argument') for name in found[command]) + 1}"
        for name in action.option_strings or [position]:
            found[command][name] = {
                "values": action.nargs,
                "default": repr(action.default),
                "required": action.required,
                "choices": action.choices and list(action.choices),
            }
    return found


def resolve(path):
    module, _, names = path.partition(":")
    found = importlib.import_module(module)
    assert names.split(".")[0] in found.__all__
    getattr(found, names.split(".")[0])  # The package loads its names when they are first used.
    for name in names.split("."):
        found = inspect.getattr_static(found, name)
    return getattr(found, "fn", found)  # scikit-learn's available_if wraps a method


@pytest.fixture
def beside_samples(tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).parents[2] / "sample_data", tmp_path / "sample_data")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("draw", DRAWS, ids=lambda draw: draw["generator"])
def test_a_seed_gives_the_same_bags(draw):
    data = getattr(datasets, draw["generator"])(**draw["arguments"])
    assert data.labels[:8].tolist() == draw["first labels"]
    assert data.sizes[:8].tolist() == draw["first sizes"]
    assert data.sizes.sum() == draw["instances"]
    assert data[0][0][:4] == pytest.approx(draw["first instance"], abs=1e-6)
    assert data[len(data) - 1].mean() == pytest.approx(draw["mean of the last bag"], abs=1e-6)
    assert draw["its bag's marks"] is None or data.instance_labels[0].tolist() == draw["its bag's marks"]


@pytest.mark.parametrize("path", SIGNATURES)
def test_a_released_call_means_the_same(path):
    target, released = resolve(path), SIGNATURES[path]
    if released is None:
        return
    # What was required may become optional.
    required = {name for name, _, default in released if default is None}
    is_record = dataclasses.is_dataclass(target) and not hasattr(target, "fit")
    now = [[name, kind, None if name in required else default] for name, kind, default in parameters(target)]
    assert [each for each in released if each not in now] == []
    positional = [[each for each in listed if "POSITIONAL" in each[1]] for listed in (released, now)]
    assert positional[1][: len(positional[0])] == positional[0]
    for name, kind, default in (each for each in now if each not in released):
        assert default is not None or kind.startswith("VAR"), f"{name} is new and has no default"
        assert kind != "POSITIONAL_OR_KEYWORD" or is_record, f"{name} is not keyword-only"


@pytest.mark.parametrize("command", FLAGS)
def test_a_released_flag_means_the_same(command):
    now = flags(cli.make_parser())[command]
    for name, released in FLAGS[command].items():
        assert now[name]["values"] == released["values"], name
        if name in ("-c", "--classifiers"):  # The default comparison may grow.
            assert set(literal_eval(released["default"])) <= set(literal_eval(now[name]["default"]))
        else:
            assert now[name]["default"] == released["default"], name
        assert released["required"] or not now[name]["required"], name
        assert not now[name]["choices"] or set(released["choices"]) <= set(now[name]["choices"]), name
    assert not [name for name in now.keys() - FLAGS[command].keys() if now[name]["required"]]


def test_the_registries_keep_their_names():
    for name, registry in {"CLASSIFIERS": CLASSIFIERS, "DISTANCES": DISTANCES, "GROUNDS": GROUNDS}.items():
        assert set(NAMES[name]) <= set(registry)


@pytest.mark.parametrize("name", ["library.txt", "quickstart.txt"])
def test_the_released_examples_print_what_they_did(name, beside_samples):
    text, names = (FROZEN / name).read_text("utf-8"), {"__name__": "example"}
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    for block in re.finditer(r"^```python\n(.*?)^```", text, re.M | re.S):
        if block[1].startswith(">>>"):
            line = text.count("\n", 0, block.start(1))
            example = doctest.DocTestParser().get_doctest(block[1], names, name, name, line)
            assert not runner.run(example, clear_globs=False).failed
            names = example.globs
        else:
            exec(block[1], names)
    assert runner.tries > 10


def test_the_released_commands_run(beside_samples):
    commands = re.findall(r"^milcore (.+)", (FROZEN / "quickstart.txt").read_text("utf-8"), re.M)
    assert [cli.main(shlex.split(command)) for command in commands] == [0, 0, 0]
    predictions, instances = pd.read_csv("predictions.csv"), pd.read_csv("why.csv")
    assert predictions.query("prediction == 'yes'")["bag"].tolist() == ["B-083", "B-089", "B-091"]
    assert list(predictions)[:3] == ["bag", "prediction", "score"]
    assert list(instances)[:4] == ["bag", "row", "score", "rank"]
