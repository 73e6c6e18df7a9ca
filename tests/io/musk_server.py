"""A stand-in for the UCI repository on loopback, with generated archives of Musk's shape."""

import threading
from contextlib import contextmanager
from functools import cache
from http.server import BaseHTTPRequestHandler, HTTPServer

import ncompress
import numpy as np

from milcore.io import musk
from tests.io.test_formats import zipped


@cache
def c45(version):
    n_bags, n_positive, n_rows, n_features = musk.COUNTS[version]
    values = np.random.default_rng(0).integers(-200, 200, (n_rows, n_features)).tolist()
    bags = np.sort(np.arange(n_rows) % n_bags)
    lines = [
        f"M-{b},{b}_{i}+1,{','.join(map(str, values[i]))},{int(b < n_positive)}." for i, b in enumerate(bags)
    ]
    return ncompress.compress("\n".join(lines).encode())


def archive(*versions):
    return zipped(Index="", clean1_names="", **{f"clean{v}_data_Z": c45(v) for v in versions})


@contextmanager
def musk_server(monkeypatch, cache_dir):
    """Points fetch_musk at a server that sends ``server.content`` and lists its ``server.requests``."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests.append(self.path)
            self.send_response(200 if server.content else 404)
            self.send_header("Content-Length", str(len(server.content)))
            self.end_headers()
            self.wfile.write(server.content)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.content = [], archive(1)
        monkeypatch.setattr(
            musk, "URLS", {v: f"http://127.0.0.1:{server.server_port}/{v}.zip" for v in (1, 2)}
        )
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("MILCORE_CACHE", str(cache_dir))
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()
