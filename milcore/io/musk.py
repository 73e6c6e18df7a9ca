"""Musk, the field's benchmark, downloaded on request from the UCI Machine Learning Repository."""

import os
from contextlib import suppress
from dataclasses import replace
from http.client import HTTPException
from io import BytesIO
from pathlib import Path
from urllib.request import urlopen

from milcore.bags import BagSet, DataError, Progress, check_name
from milcore.io.reading import read_bags
from milcore.io.writing import whole_file

URLS = {
    1: "https://archive.ics.uci.edu/static/public/74/musk+version+1.zip",
    2: "https://archive.ics.uci.edu/static/public/75/musk+version+2.zip",
}
# Bags, positive bags, instances and features, as published.
COUNTS = {1: (92, 47, 476, 166), 2: (102, 39, 6598, 166)}

_MOST_BYTES = 20_000_000
_TIMEOUT_SECONDS = 20


def fetch_musk(
    version: int = 1, *, cache_dir: str | Path | None = None, progress: Progress | None = None
) -> BagSet:
    """Musk1 or Musk2: molecules as bags of their shapes, labelled 1 if they smell of musk.

    The first call downloads the archive, checks its counts and keeps it in ``cache_dir``, by default
    ``$MILCORE_CACHE`` or else ``~/.cache/milcore``. Offline, a DataError says where to get it.

    Dietterich, Lathrop and Lozano-Pérez (1997), "Solving the multiple instance problem with axis-parallel
    rectangles", Artificial Intelligence 89.
    """
    check_name(version, URLS, "version")
    cached = cache_path(version, cache_dir)
    with suppress(OSError, DataError):  # A damaged copy is fetched again.
        return _checked(cached.read_bytes(), version)
    content = _download(version, cached, progress)
    data = _checked(content, version)
    try:
        cached.parent.mkdir(parents=True, exist_ok=True)
        with whole_file(cached) as file:
            file.write(content)
    except OSError as error:
        return replace(data, notes=(f"The download could not be kept for next time: {error.strerror}.",))
    return data


def cache_path(version: int, cache_dir: str | Path | None = None) -> Path:
    folder = Path(cache_dir or os.environ.get("MILCORE_CACHE") or "~/.cache/milcore")
    return folder.expanduser() / f"musk+version+{version}.zip"


def _download(version: int, cached: Path, progress: Progress | None) -> bytes:
    content = bytearray()
    try:
        with urlopen(URLS[version], timeout=_TIMEOUT_SECONDS) as response:
            total = response.length or _MOST_BYTES
            while len(content) <= _MOST_BYTES and (block := response.read(1 << 16)):
                content += block
                if progress:
                    progress(min(1.0, len(content) / total))
    except (OSError, HTTPException) as error:
        raise DataError(
            f"Musk{version} could not be downloaded ({getattr(error, 'reason', error)}). "
            f"Get {URLS[version]} on another machine, then upload that zip, read it with read_bags, "
            f"or put it in {cached.parent}."
        ) from error
    return bytes(content)


def _checked(content: bytes, version: int) -> BagSet:
    wrong = f"What {URLS[version]} sent is not Musk{version}."
    archive = BytesIO(content)
    archive.name = f"musk+version+{version}.zip"
    try:
        data = read_bags(archive)
    except DataError as error:
        raise DataError(f"{wrong} {error}") from error
    positive = 0 if data.labels is None else int((data.labels == 1).sum())
    counts = (len(data), positive, int(data.sizes.sum()), data.n_features)
    if counts != COUNTS[version]:
        raise DataError(
            f"{wrong} Its bags, positive bags, instances and features number {counts}, not {COUNTS[version]}."
        )
    return replace(data, notes=())
