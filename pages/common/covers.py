"""The student's own covering lines in the Hungarian method, for the Matching page and the exercises."""

from collections.abc import Mapping, Sequence

from numpy.typing import ArrayLike

from milcore.matching import Step, cover_fault, hungarian_steps


def run_with_covers(cost: ArrayLike, covers: Mapping[int, Sequence[Sequence[int]]]) -> list[Step]:
    """Run the method on from each of these covers that is right. They are given by their step."""
    steps, right = hungarian_steps(cost), {}
    for index, (rows, columns) in sorted(covers.items()):
        is_due = 0 < index < len(steps) and steps[index].kind == "cover"
        if is_due and not cover_fault(steps[index].matrix, rows, columns):
            right[index] = rows, columns
            steps = hungarian_steps(cost, covers=right)
    return steps
