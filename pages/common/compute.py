"""How a scene asks for a result. The dashboard's subclass adds progress, a Stop button and a shared cache."""

import inspect
from collections.abc import Callable
from concurrent.futures import wait
from typing import Any, TypeVar

import joblib
from joblib.externals.loky import ProcessPoolExecutor

from milcore.bags import BagSet, Progress
from pages.drawing import Study

Result = TypeVar("Result")


class Compute:
    """Runs library calls directly, and each of them only once."""

    def __init__(self) -> None:
        self._results: dict[str, Any] = {}

    def __call__(
        self, label: str, function: Callable[..., Result], /, *args: Any, seconds: float = 0, **kwargs: Any
    ) -> Result:
        """Return ``function(*args, **kwargs)``. Others may get the same object, so leave it unchanged.

        The function closes over nothing, and gets ``progress`` if it takes that; only there can it be
        stopped. ``label`` says what is being done, and ``seconds`` is a rough forecast.
        """

        def work(progress: Progress) -> Result:
            if "progress" in inspect.signature(function).parameters:
                return function(*args, **kwargs, progress=progress)
            return function(*args, **kwargs)

        return self.run(self.key(function, args, kwargs), work, label, seconds)

    def without_waiting(
        self, ask: Callable[["Compute"], Result], instead: Callable[["Compute"], Any] | None = None
    ) -> Result | None:
        """Return ``ask(compute)``. The dashboard returns None while that takes long, and draws again later.

        It does the work once the screen is drawn, or does that of ``instead``.
        """
        return ask(self)

    def settled(self, study: Study) -> Study:
        """Return the study as it was before the instance that is being dragged was grabbed."""
        return study

    def run(self, key: str, work: Callable[[Progress], Result], label: str, seconds: float) -> Result:
        """Return the result that is kept under the key, after doing the work if there is none."""
        if key not in self._results:
            self._results[key] = work(lambda _: None)
        return self._results[key]

    def key(self, function: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> str:
        """Return a text that tells this call from all others."""
        if getattr(function, "__closure__", None) or inspect.ismethod(function):
            raise TypeError("compute needs a plain function, since only its arguments tell results apart.")
        named = sorted((name, self.token(value)) for name, value in kwargs.items())
        return repr((function.__module__, function.__qualname__, [*map(self.token, args)], named))

    def token(self, value: Any) -> str:
        """Return a text that tells this argument from all others."""
        if isinstance(getattr(value, "key", None), str):
            return f"{type(value).__name__} {value.key}"
        if isinstance(value, BagSet):
            return value.fingerprint
        return repr(value) if isinstance(value, str | int | float | None) else joblib.hash(value)


def in_own_process(function: Callable[..., Any], *args: Any, progress: Progress, **kwargs: Any) -> Any:
    """Run long work that reports no progress in a process, which unlike a thread can be stopped."""
    worker = ProcessPoolExecutor(1)
    try:
        future = worker.submit(function, *args, **kwargs)
        while not wait([future], timeout=0.1).done:
            progress(0)
        return future.result()
    finally:
        worker.shutdown(wait=False, kill_workers=True)
