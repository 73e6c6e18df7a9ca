"""The script under "Show the code", which reproduces a screen's numbers."""

from textwrap import dedent

from pages.drawing import Study

_STANDARDISE = """import numpy as np
from sklearn.preprocessing import StandardScaler
scaler = StandardScaler().fit(np.vstack(data.bags))
bags = [scaler.transform(bag) for bag in data.bags]"""


def script(study: Study | None, body: str) -> str:
    """Put the definitions of ``data`` and ``bags`` before a scene's code, and all imports first."""
    parts = [dedent(body).strip()]
    if study is not None:
        if "bags" in compile(parts[0], "<scene>", "exec").co_names:
            parts.insert(0, _STANDARDISE if study.scale else "bags = data.bags")
        parts.insert(0, study.code)
    lines = "\n".join(parts).splitlines()
    imports = [line for line in lines if line.startswith(("import ", "from "))]
    rest = "\n".join(line for line in lines if line not in imports).strip().replace("\n\n\n", "\n\n")
    ordered = sorted(set(imports), key=lambda line: ("milcore" in line, line.split()[1]))
    return "\n".join([*ordered, "", rest])
