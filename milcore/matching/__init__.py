"""The Hungarian method, step by step."""

# ruff: noqa: F401
from milcore.matching.cover import cover_fault
from milcore.matching.hungarian import Step, hungarian_steps, pad_to_square
from milcore.matching.latex import steps_to_latex
from milcore.matching.narration import Narration
from milcore.matching.typed import parse_matrix

# The other names above are for the dashboard and the command line.
__all__ = ["Step", "cover_fault", "hungarian_steps", "pad_to_square", "parse_matrix", "steps_to_latex"]
