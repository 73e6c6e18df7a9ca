"""The findings of the data check that would make a result too good to be true."""

from milcore.bags import BagSet
from milcore.io import check_data
from pages.common.compute import Compute

_MISLEADING = ("label copy", "id copy", "bag size", "confounder", "possible group", "similar bags")


def misleading(data: BagSet) -> list[str]:
    return [finding.message for finding in check_data(data) if finding.kind in _MISLEADING]


def doubt(data: BagSet, compute: Compute, lead: str = "These figures may be too good.") -> str:
    """Return a screen's caution about the data, or nothing."""
    found = compute("Checking the data", misleading, data)
    return " ".join([lead, *found]) if found else ""
