"""The Hungarian method, step by step."""

from milcore.matching.hungarian import Step, cover_fault, hungarian_steps, pad_to_square
from milcore.matching.narration import Narration, steps_to_latex
from milcore.matching.typed import parse_matrix

# The other names above are for the dashboard and the command line.
__all__ = ["Step", "cover_fault", "hungarian_steps", "pad_to_square", "parse_matrix", "steps_to_latex"]
