"""``help()`` answers for every public name: what it takes, and what it gives."""

import inspect
from importlib import import_module

import pytest
from numpydoc.docscrape import NumpyDocString
from sklearn.base import BaseEstimator

PACKAGES = [
    "bags",
    "io",
    "datasets",
    "distances",
    "matching",
    "features",
    "classify",
    "cluster",
    "evaluation",
]
MODULES = [import_module(name) for name in ("milcore", *(f"milcore.{name}" for name in PACKAGES))]
PUBLIC = {name: getattr(module, name) for module in MODULES for name in module.__all__}
# scikit-learn's conventions say all there is to say about a transformer's methods.
METHODS = {
    method.__qualname__: method
    for each in PUBLIC.values()
    if inspect.isclass(each) and hasattr(each, "fit") and not hasattr(each, "transform")
    for name, method in inspect.getmembers(each, inspect.isroutine)
    if not name.startswith("_") and method.__module__.startswith("milcore") and not name.startswith("set_")
}
FUNCTIONS = {name: each for name, each in PUBLIC.items() if inspect.isfunction(each)} | METHODS
CLASSES = {
    name: each for name, each in PUBLIC.items() if inspect.isclass(each) and not issubclass(each, Exception)
}


def described(target, *sections):
    parsed = NumpyDocString(inspect.getdoc(target) or "")
    entries = [entry for section in sections for entry in parsed[section] if entry.desc]
    return {name.strip(" *") for entry in entries for name in (entry.name or entry.type).split(",")}


def arguments(target):
    return set(inspect.signature(target).parameters) - {"self"}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_describes_its_parameters_and_result(name):
    assert described(FUNCTIONS[name], "Parameters") == arguments(FUNCTIONS[name])
    assert described(FUNCTIONS[name], "Returns", "Yields")


@pytest.mark.parametrize("name", CLASSES)
def test_a_class_describes_its_parameters_and_attributes(name):
    each = CLASSES[name]
    if issubclass(each, BaseEstimator):
        assert described(each, "Parameters") == arguments(each)
        assert described(each, "Attributes")
    else:
        assert described(each, "Parameters", "Attributes") >= arguments(each)
