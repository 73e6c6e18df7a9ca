"""Where reading stops: at a limit, or at a question that only the user can answer."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from milcore.bags import DataError


class QuestionError(DataError):
    """Reading goes on once ``option`` of ``read_bags`` is given, as one of the ``choices``.

    The message ends with the argument to type. A page or a command words that itself, after ``cause``.

    >>> print(QuestionError("Which is it?", "label", ["age", "sex"]))
    Which is it? Pass label='age' or label='sex'.
    """

    def __init__(self, cause: str, option: str = "", choices: Iterable[Any] = (), **also: Any) -> None:
        super().__init__(cause)
        self.option = option
        self.answers = [*((option, choice) for choice in list(choices)[:8]), *also.items()]

    @property
    def cause(self) -> str:
        """The message without the argument to type."""
        return str(self.args[0])

    def __str__(self) -> str:
        if self.option == "limits":
            return f"{self.cause} Or pass limits=Limits({self.answers[0][1]}=...)."
        return f"{self.cause} Pass {' or '.join(f'{option}={value!r}' for option, value in self.answers)}."


@dataclass(frozen=True)
class Limits:
    """How much the files of one study may hold together. More is refused, under the limit's name.

    Parameters
    ----------
    megabytes : float
        The size after decompression. A packed or sparse number counts as eight bytes.
    instances, bags, features : int
        The most of each.

    Examples
    --------
    >>> Limits(bags=50_000)
    Limits(megabytes=200, instances=500000, bags=50000, features=5000)
    """

    megabytes: float = 200
    instances: int = 500_000
    bags: int = 10_000
    features: int = 5_000

    @property
    def n_bytes(self) -> int:
        return int(self.megabytes * 1_000_000)

    def check_size(self, n_bytes: float) -> None:
        self.check_count("megabytes", n_bytes / 1_000_000)

    def check_count(self, what: str, count: float) -> None:
        if count > getattr(self, what):
            raise self.error(what)

    def check_shape(self, n_rows: int, n_columns: int) -> None:
        """Check early, with room for titles and for columns that will not be features."""
        self.check_count("instances", n_rows - 1000)
        self.check_count("features", n_columns - 100)

    def check_matrix(self, n_rows: int, n_columns: int) -> None:
        """Check numbers that are stored sparse or packed, and take eight bytes each once unpacked."""
        self.check_shape(n_rows, n_columns)
        self.check_size(8 * n_rows * n_columns)

    def error(self, what: str) -> DataError:
        limit = f"{getattr(self, what):,} {'MB after decompression' if what == 'megabytes' else what}"
        return QuestionError(f"The data is over the limit of {limit}. Use a part of it.", "limits", [what])


DEFAULT_LIMITS = Limits()


@dataclass(frozen=True)
class Reading:
    """The arguments of ``read_bags`` that bear on opening a file."""

    part: str | None = None
    encoding: str | None = None
    limits: Limits = DEFAULT_LIMITS

    def __post_init__(self) -> None:
        try:
            "".encode(self.encoding or "utf-8")
        except LookupError:
            raise DataError(f"There is no text encoding called {self.encoding!r}.") from None
