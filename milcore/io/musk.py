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

_MOST_BYTES, _TIMEOUT_SECONDS = 20_000_000, 20


def fetch_musk(
    version: int = 1, *, cache_dir: str | Path | None = None, progress: Progress | None = None
) -> BagSet:
    """Fetch Musk1 or Musk2, whose molecules are bags of their shapes, labelled 1 if they smell of musk.

    The first call downloads the archive and checks its counts. Offline, a DataError says where to get it.

    Parameters
    ----------
    version : {1, 2}
        Which of the two sets.
    cache_dir : path, optional
        Where the archive is kept, by default ``$MILCORE_CACHE`` or else ``~/.cache/milcore``.
    progress : callable, optional
        It is told the share that has been downloaded.

    Returns
    -------
    BagSet
        92 or 102 bags, with 166 features.

    References
    ----------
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
    """Say where a version's archive is kept."""
    folder = Path(cache_dir or os.environ.get("MILCORE_CACHE") or "~/.cache/milcore")
    return folder.expanduser() / f"musk+version+{version}.zip"


def _download(version: int, cached: Path, progress: Progress | None) -> bytes:
    content = bytearray()
    try:
        with urlopen(URLS[version], timeout=_TIMEOUT_SECONDS) as response:
            while len(content) <= _MOST_BYTES and (block := response.read(1 << 16)):
                content += block
                if progress:
                    progress(len(content) / (len(content) + (response.length or 0)))
    except (OSError, HTTPException) as error:
        cause = f"Musk{version} could not be downloaded ({getattr(error, 'reason', error)})."
        advice = f"Get {URLS[version]} elsewhere. Then upload that zip, or put it in {cached.parent}."
        raise DataError(f"{cause} {advice}") from error
    return bytes(content)


def _checked(content: bytes, version: int) -> BagSet:
    wrong, archive = f"What {URLS[version]} sent is not Musk{version}.", BytesIO(content)
    archive.name = f"musk+version+{version}.zip"
    try:
        data = read_bags(archive)
    except DataError as error:
        raise DataError(f"{wrong} {error}") from error
    positive = 0 if data.labels is None else int((data.labels == 1).sum())
    counts = (len(data), positive, int(data.sizes.sum()), data.n_features)
    if counts != COUNTS[version]:
        raise DataError(f"{wrong} Its bags, positive bags, instances and features number {counts}.")
    return replace(data, notes=())
