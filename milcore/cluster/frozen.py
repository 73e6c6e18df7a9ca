"""A base for snapshots, whose arrays must not change either."""

import numpy as np


class Frozen:
    """Makes a frozen dataclass's arrays read-only."""

    def __post_init__(self) -> None:
        for value in vars(self).values():
            if isinstance(value, np.ndarray):
                value.flags.writeable = False
