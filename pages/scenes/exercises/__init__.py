"""Exercises drawn from a seed, small enough for paper. Their answers come from the library's own methods."""

from functools import lru_cache

from pages.scenes.exercises.distances import distance_exercise
from pages.scenes.exercises.emdd import emdd_exercise
from pages.scenes.exercises.hungarian import Covers, hungarian_exercise
from pages.scenes.exercises.miem import miem_exercise
from pages.scenes.exercises.parts import Exercise

TASKS = {"distances": "Distances", "hungarian": "Hungarian method", "emdd": "EM-DD", "miem": "MI-EM"}


@lru_cache(maxsize=64)
def make_exercise(task: str, seed: int, ground: str = "manhattan", covers: Covers = ()) -> Exercise:
    """Draw an exercise. ``ground`` matters to the distances alone, and ``covers`` to the Hungarian method."""
    if task == "distances":
        return distance_exercise(seed, ground)
    if task == "hungarian":
        return hungarian_exercise(seed, covers)
    return {"emdd": emdd_exercise, "miem": miem_exercise}[task](seed)
