"""The Hungarian method, step by step."""

from milcore.matching.cover import cover_fault
from milcore.matching.hungarian import Step, hungarian_steps, pad_to_square
from milcore.matching.latex import steps_to_latex
from milcore.matching.narration import Narration as Narration
from milcore.matching.typed import parse_matrix

__all__ = ["Step", "cover_fault", "hungarian_steps", "pad_to_square", "parse_matrix", "steps_to_latex"]
