"""The server's peak memory while large data goes through Distances, Compare and MI-EM.

Run it as ``python -m benchmarks.large_data``.
"""

import asyncio
import shutil
import tempfile
from pathlib import Path

import psutil

from benchmarks.visitors import visit
from milcore.datasets import make_rotten_apples
from milcore.io import bags_to_csv
from tests.conftest import PUBLIC_DATA
from tests.harness import serve

LIMIT = 2 * 2**30


async def measure(address: str, name: str) -> None:
    (server,) = psutil.Process().children()
    async with visit(address) as visitor:
        for page in ("distances", "compare", "miem"):
            viewing, peak = asyncio.create_task(visitor.view(page, data=f"file:{name}")), 0
            while not viewing.done():
                peak = max(peak, server.memory_info().rss)
                await asyncio.sleep(0.02)
            outcome = f"{viewing.result():.0f} s, {visitor.errors} errors"
            print(f"{name:<22}{page:<11}{peak / LIMIT:.2f} × 2 GB at the peak, {outcome}", flush=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "200_bags_of_600.csv").write_bytes(bags_to_csv(make_rotten_apples(200, 600, 0)))
        for path in PUBLIC_DATA.glob("corel_african.csv.gz"):
            shutil.copy(path, folder)
        for path in sorted(Path(folder).iterdir()):
            with serve(MILCORE_DATA=folder) as address:
                asyncio.run(measure(address, path.name))


if __name__ == "__main__":
    main()
