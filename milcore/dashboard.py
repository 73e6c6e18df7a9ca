"""The library's door to the dashboard's code, which is loaded only when it is asked for."""

import sys
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

_PACKAGE = Path(__file__).parent
# A wheel carries the dashboard inside the package, and a checkout has it beside.
APP_FOLDER = _PACKAGE / "_app" if (_PACKAGE / "_app" / "app.py").is_file() else _PACKAGE.parent


def load(module: str) -> ModuleType:
    """Import a module of the dashboard, without putting its folder on the user's ``sys.path``."""
    if "pages" not in sys.modules:
        spec: Any = spec_from_file_location("pages", APP_FOLDER / "pages" / "__init__.py")
        sys.modules["pages"] = module_from_spec(spec)
    if Path(sys.modules["pages"].__file__ or "").parent != APP_FOLDER / "pages":
        raise ImportError("Another module called 'pages' is imported. Rename it, as milcore needs that name.")
    return import_module(module)


def show(page: str, data: Any = None, *, scene: str | None = None, **settings: Any) -> Any:
    """Put one of the dashboard's scenes into a notebook's cell, with its steps, motion and hover.

    The cell needs no server, makes no request, and is saved with the notebook.

    Parameters
    ----------
    page : str
        A page's name in the dashboard's address, such as "distances", "matching", "emdd" or "miem".
    data : BagSet, sequence of arrays or str, optional
        Your bags, or a data set's name in the address, such as "countries". By default the scene shows its
        own example.
    scene : str, optional
        The scene's name in the address, such as "steps". By default it is the one that the page opens on.
    **settings
        Any settings of the page's links, such as ``start=(3, 6)`` or ``frame=4``. Bags and frames count from
        1. A distance, such as ``metric``, may also be a function of two arrays.

    Returns
    -------
    Shown
        A notebook displays it. ``facts`` holds the scene's numbers, and ``save(path)`` writes an HTML file.

    Raises
    ------
    ValueError
        For a page, scene or setting that does not exist. The message lists those that do.

    Examples
    --------
    >>> shown = show("emdd", scene="steps", start=(3, 6))
    >>> shown.facts["concept"].round(1)
    array([7. , 7.2])
    """
    from milcore.bags import BagSet

    bags = data if isinstance(data, BagSet | str | None) else BagSet(data)
    return load("pages.kit.notebook").show(page, bags, scene, settings)
