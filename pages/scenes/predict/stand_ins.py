"""New bags for the examples, which stand in until the visitor brings a file."""

from dataclasses import replace

from milcore.bags import BagSet
from milcore.io import read_new_bags
from pages.common import Compute, Settings
from pages.common.data.generators import GENERATORS
from pages.common.data.sources import APP_FOLDER, Source, generate
from pages.drawing import Study

TABLETS = "sample:tablet_batches.csv"
_NEW_FILES = {TABLETS: "tablet_batches_new.csv", "sample:blood_study": "blood_study_new.csv"}
_FRESH_BAGS = 20


def stand_in(study: Study, settings: Settings, compute: Compute) -> Source | None:
    """Return a sample's file of new bags, or a fresh draw from the generator, if there is either."""
    name = settings.data
    if name in _NEW_FILES:
        path = f"sample_data/{_NEW_FILES[name]}"
        data = compute("Reading the new bags", _read, path, study.data)
        code = f"from milcore.io import read_new_bags\nnew = read_new_bags({path!r}, like=data)"
        return Source(data, "", code, f"in {_NEW_FILES[name]}")
    if name not in GENERATORS or settings.edits:
        return None
    draw = generate(GENERATORS[name], replace(settings, seed=study.seed + 1), compute, "new")
    data = draw.data[:_FRESH_BAGS]
    data = replace(data, ids=[f"N{number}" for number in data.ids])
    return Source(data, "", f"{draw.code}[:{_FRESH_BAGS}]", "drawn afresh from the generator")


def _read(path: str, like: BagSet) -> BagSet:
    return read_new_bags(APP_FOLDER / path, like)
