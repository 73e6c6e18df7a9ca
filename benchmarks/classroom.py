"""A class on one server: waiting times against a lone visitor's, beside a heavy job, and memory over time.

Run it as ``python -m benchmarks.classroom``. It takes about eight minutes, on loopback.
"""

import asyncio
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
import psutil

from benchmarks.visitors import visit
from tests.harness import serve

CLASS_SIZE, PAUSE_SECONDS, ACTIONS_EACH = 30, 5, 12
# Streamlit keeps a visitor's session for this long after they leave.
SESSION_SECONDS = 20


def wanderings(seed: int) -> Iterator[tuple[str, dict[str, Any]]]:
    """A student's views: a page, and on it four picks or steps. One page in five gets data of their own."""
    rng = np.random.default_rng(seed)
    while True:
        page = str(rng.choice(["start", "data", "distances", "matching", "emdd", "miem", "neighbours"]))
        own = {"seed": rng.integers(10**5)} if rng.random() < 0.2 else {}
        for _ in range(4):
            name = {"distances": "a", "matching": "step", "emdd": "step"}.get(page, "bag")
            yield page, {name: rng.integers(1, 10 if name == "step" else 100), **own}


async def student(address: str, seed: int, actions: int, pause: float) -> tuple[list[float], int]:
    await asyncio.sleep(pause * np.random.default_rng(seed).random())
    async with visit(address) as visitor:
        waits = []
        for page, settings in islice(wanderings(seed), actions):
            waits.append(await visitor.view(page, **settings))
            await asyncio.sleep(max(pause - waits[-1], 0))
    return waits, visitor.errors


async def students(address: str, seeds: range, actions: int, pause: float) -> tuple[list[float], int]:
    results = await asyncio.gather(*(student(address, seed, actions, pause) for seed in seeds))
    return [wait for waits, _ in results for wait in waits], sum(errors for _, errors in results)


def report(name: str, result: tuple[list[float], int], alone: list[float]) -> None:
    median, high = np.percentile(result[0], [50, 95]) / np.percentile(alone, [50, 95])
    print(
        f"{name}: median {median:.1f} ×, 95th percentile {high:.1f} × a lone visitor's; {result[1]} errors",
        flush=True,
    )


async def measure(address: str) -> None:
    (server,) = psutil.Process().children()
    await student(address, 0, 100, 0)
    together = await students(address, range(100, 100 + CLASS_SIZE), ACTIONS_EACH, PAUSE_SECONDS)
    # The lone visitor comes second, and so has the warmer cache.
    alone, _ = await student(address, 1, CLASS_SIZE * ACTIONS_EACH, 0)
    median, high = np.percentile(alone, [50, 95])
    print(f"A lone visitor waits {median:.2f} s at the median, {high:.2f} s at the 95th percentile")
    report(f"{CLASS_SIZE} visitors", together, alone)

    async with visit(address) as heavy:
        job = asyncio.create_task(heavy.view("distances", data="apples", bags=600, size=60, left="matching"))
        await asyncio.sleep(3)
        beside = await student(address, 2, 60, 0)
        report(f"Beside a heavy job{' that ended early' if job.done() else ''}", beside, alone)
        job.cancel()

    before = server.memory_info().rss
    # New views fill the cache of results, up to its bound. Repeated ones would show a leak.
    for views in ("of new views", "of the same views", "of the same views"):
        await students(address, range(1000, 1005), 200, 0)
        print(f"Memory after 1,000 reruns {views}: {server.memory_info().rss / before:.2f} ×", flush=True)
    await asyncio.sleep(SESSION_SECONDS + 5)
    await student(address, 3, 4, 0)
    print(
        f"After they left: {server.memory_info().rss / before:.2f} × the {before / 2**20:.0f} MB from before"
    )


def main() -> None:
    with serve(f"--server.disconnectedSessionTTL={SESSION_SECONDS}") as address:
        asyncio.run(measure(address))


if __name__ == "__main__":
    main()
