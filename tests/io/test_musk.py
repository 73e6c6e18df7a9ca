from urllib.error import URLError

import ncompress
import pytest

from milcore import DataError, read_bags
from milcore.datasets import fetch_musk
from milcore.io import musk
from tests.io.musk_server import archive, musk_server
from tests.io.test_formats import zipped
from tests.io.test_writing import content_of


@pytest.fixture(autouse=True)
def server(monkeypatch, tmp_path):
    with musk_server(monkeypatch, tmp_path) as running:
        yield running


@pytest.mark.parametrize("version", [1, 2])
def test_it_downloads_once_and_the_zip_is_readable(server, tmp_path, version):
    server.content, shares = archive(1, 2), []
    data = fetch_musk(version, progress=shares.append)
    assert (len(data), data.labels.sum(), data.sizes.sum(), data.n_features) == musk.COUNTS[version]
    assert shares[-1] == 1
    assert fetch_musk(version).fingerprint == data.fingerprint
    assert server.requests == [f"/{version}.zip"]
    (kept,) = tmp_path.iterdir()
    assert content_of(read_bags(kept)) == content_of(data)


def test_the_real_file_passes_the_counts(server, public_data):
    server.content = zipped(
        clean1_data_Z=ncompress.compress((public_data / "formats/clean1.data").read_bytes())
    )
    assert fetch_musk(1).ids[0] == "MUSK-188"


@pytest.mark.parametrize(
    ("content", "cause"),
    [(archive(1), r"not Musk2.*\(92, 47"), (b"<html>Sign in</html>", "not Musk2"), (b"", "Not Found")],
    ids=["counts", "portal", "404"],
)
def test_a_wrong_download_is_not_kept(server, tmp_path, content, cause):
    server.content = content
    with pytest.raises(DataError, match=cause):
        fetch_musk(2)
    assert not list(tmp_path.iterdir())


def test_offline_it_says_where_to_get_the_file(monkeypatch):
    def offline(*_, **__):
        raise URLError("no network")

    monkeypatch.setattr(musk, "urlopen", offline)
    with pytest.raises(DataError, match=rf"no network.*Get {musk.URLS[1]}.*upload"):
        fetch_musk(1)


def test_a_damaged_copy_is_fetched_again(server):
    musk.cache_path(1).write_bytes(b"PK\x03\x04")
    assert len(fetch_musk(1)) == 92
    assert musk.cache_path(1).read_bytes() == server.content


def test_a_cache_that_cannot_be_written_loses_nothing(tmp_path):
    (tmp_path / "file").touch()
    assert "could not be kept" in fetch_musk(1, cache_dir=tmp_path / "file" / "folder").notes[0]
