import threading
import time

import numpy as np
import psutil
import pytest

from pages.common.compute import in_own_process
from pages.kit.computing import jobs
from pages.kit.computing.jobs import Abandoned, Results


def test_visitors_who_ask_at_once_share_one_computation():
    results, release, calls = Results(10**6), threading.Event(), []

    def work(_):
        calls.append(release.wait())
        return 42

    first, second = results.job("key", work), results.job("key", work)
    release.set()
    assert first.future.result() == second.future.result() == results.job("key", work).future.result() == 42
    assert len(calls) == 1


def test_the_least_recently_used_results_go_when_memory_is_full():
    results = Results(5_000_000)
    for key in "abcdeaf":
        results.job(key, lambda _: np.zeros(120_000)).future.result()
    assert [key for key in "abcdef" if key not in results] == ["b"]


def test_a_job_that_nobody_waits_for_ends_and_is_not_kept(monkeypatch):
    monkeypatch.setattr(jobs, "_PATIENCE", 0.01)

    def endless(progress):
        while True:
            progress(0.5)

    results = Results(10**6)
    with pytest.raises(Abandoned):
        results.job("key", endless).future.result()
    assert "key" not in results


def test_work_in_its_own_process_gives_its_result_or_is_killed():
    assert in_own_process(pow, 2, 5, progress=lambda _: None) == 32
    workers = []

    def stop(_):
        workers.extend(
            each for each in psutil.Process().children() if "LokyProcess" in " ".join(each.cmdline())
        )
        raise Abandoned

    earlier = set(psutil.Process().children())
    with pytest.raises(Abandoned):
        in_own_process(time.sleep, 600, progress=stop)
    own = set(workers) - earlier
    assert own and not psutil.wait_procs(own, timeout=60)[1]
