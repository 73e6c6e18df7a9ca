"""Multi-instance data: objects that are bags of points."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from milcore.bags import BagSet, DataError
    from milcore.dashboard import show
    from milcore.io import read_bags

__version__ = "0.2.0"
__all__ = ["BagSet", "DataError", "read_bags", "show"]

# Names load when first used, so that ``milcore --help`` waits for neither pandas nor scikit-learn.
_HOMES = {
    "BagSet": "milcore.bags",
    "DataError": "milcore.bags",
    "read_bags": "milcore.io",
    "show": "milcore.dashboard",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'milcore' has no attribute {name!r}")
    return globals().setdefault(name, getattr(import_module(_HOMES[name]), name))


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
