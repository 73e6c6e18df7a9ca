"""The findings of the data check that would make a result too good to be true."""

from milcore.bags import BagSet
from milcore.io import check_data
from pages.common.compute import Compute

MISLEADING = ("label copy", "id copy", "bag size", "confounder", "possible group", "similar bags")


def misleading(data: BagSet) -> list[str]:
    """List the findings that concern labels. A generator's bags have the sizes that they are meant to."""
    kinds = set(MISLEADING) - ({"bag size"} if data.truth and not data.plan else set())
    return [] if data.labels is None else [each.message for each in check_data(data) if each.kind in kinds]


def doubt(data: BagSet, compute: Compute, lead: str = "These figures may be too good.") -> str:
    """Return a screen's caution about the data, or nothing."""
    found = compute("Checking the data", misleading, data)
    return " ".join([lead, *found]) if found else ""
