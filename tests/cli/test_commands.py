"""Each command gives what the library gives."""

import io
import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from milcore import read_bags
from milcore.classify import CLASSIFIERS
from milcore.cli import console, main
from milcore.cluster import MIEM, DistanceClustering
from milcore.distances import pairwise
from milcore.evaluation import compare, comparison_table
from milcore.io import read_new_bags
from tests.harness import ROOT

CONCEPT, TABLETS, NEW, VIDEOS = (
    ROOT / "sample_data" / f"{name}.csv"
    for name in ("concept", "tablet_batches", "tablet_batches_new", "videos_unlabelled")
)


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run_command(*words, status=0):
        try:
            ended = main([str(word) for word in words])
        except SystemExit as stop:
            ended = stop.code
        said = capsys.readouterr()
        assert ended == status, said.err
        return said

    return run_command


def table(text, **options):
    return pd.read_csv(io.StringIO(text), **options)


@pytest.mark.parametrize("command", ["inspect", "distances", "compare", "cluster", "predict"])
def test_help_and_the_manual_name_every_option(run, command):
    assert command in run("--help").out
    manual = (ROOT / "docs" / "command-line.md").read_text()
    words = [word.strip("[],;") for word in (run(command, "--help").out + run("--help").out).split()]
    assert [word for word in words if word.startswith("--") and word not in manual] == []


def test_inspect(run):
    said = run("inspect", TABLETS).out
    for fact in (
        "80 bags, 706 instances, 5 features",
        "'yes': 36 bags",
        "Positive class: 'yes'",
        "different scales",
    ):
        assert fact in said
    assert "no labels" in run("inspect", TABLETS, "--no-label").out
    assert "Positive class: 'no'" in run("inspect", TABLETS, "--positive", "no").out


def test_distances(run, tmp_path):
    said = run("distances", TABLETS, "--metric", "dial", "--position", 0.3, "--scale", "none", "-o", "d.csv")
    matrix, data = pd.read_csv(tmp_path / "d.csv", index_col="bag"), read_bags(TABLETS)
    assert list(matrix) == list(matrix.index) == data.ids
    np.testing.assert_allclose(matrix, pairwise(data, metric="dial", position=0.3))
    assert said.out == "" and "not scaled" in said.err and "\r" not in said.err
    assert "standardised" in run("distances", TABLETS).err
    assert run("distances", TABLETS, "-q").err == ""


def expected_aucs():
    return comparison_table(dict(compare(["minimax", "minmin-parzen"], read_bags(CONCEPT), n_folds=4))).auc


def test_compare(run):
    said = run("compare", CONCEPT, "-c", "minimax", "minmin-parzen", "--folds", 4)
    np.testing.assert_allclose(table(said.out).auc, expected_aucs())
    assert "minmin + Parzen does best" in said.err and "concept" in said.err


def test_a_sample_is_stated_and_goes_to_the_slow_methods_alone(run):
    said = run("compare", CONCEPT, "-c", "mean", "minmin-parzen", "--folds", 2, "--sample", 3)
    assert table(said.out).set_index("classifier")["sample"].dropna().to_dict() == {"minmin-parzen": 3}
    assert "3 instances of each bag go to minmin-parzen" in said.err
    assert "sample" not in table(run("compare", CONCEPT, "-qc", "minmin-parzen", "--sample", "all").out)


def test_a_log_gets_a_forecast_and_then_progress(run, monkeypatch):
    monkeypatch.setattr(console, "LONG_SECONDS", 0)
    said = run("compare", CONCEPT, "-c", "mean", "--folds", 2).err
    assert 0 <= said.index("This will take about") < said.index("Cross-validating: 50%") and "\r" not in said


def test_a_failed_write_leaves_the_earlier_file(run, tmp_path, monkeypatch):
    def fill_the_disk(*_):
        yield b"half"
        raise OSError("No space left")

    (tmp_path / "d.csv").write_text("earlier")
    monkeypatch.setattr("milcore.cli.distances.csv_pieces", fill_the_disk)
    run("distances", CONCEPT, "-o", "d.csv", status=1)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_the_matrix_keeps_odd_ids_as_text(run, tmp_path):
    (tmp_path / "a.csv").write_text('bag,x\n=1,0\n=1,0\n"é ""b"", c",0.5\n"é ""b"", c",0.5\n', "utf-8")
    matrix = table(run("distances", "a.csv").out, index_col="bag")
    assert list(matrix) == list(matrix.index) == ["'=1", 'é "b", c'] and matrix.iloc[0, 1] == 0.5


def test_compare_on_a_dask_cluster(run):
    distributed = pytest.importorskip("distributed")
    local = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "protocol": "tcp://",
        "processes": False,
    }
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster:
        address = cluster.scheduler_address
        said = run(
            "compare", CONCEPT, "-qc", "minimax", "minmin-parzen", "--folds", 4, "--scheduler", address
        )
        assert sum(worker.state.executed_count for worker in cluster.workers.values()) > 0
    np.testing.assert_allclose(table(said.out).auc, expected_aucs())


@pytest.mark.parametrize(
    ("words", "model"),
    [
        (["--concepts", 4, "--no-size-term"], MIEM(2, 4, 0, size_term=False)),
        (
            ["--method", "kmedoids", "-k", 3, "--metric", "emd"],
            DistanceClustering("kmedoids", "emd", n_clusters=3),
        ),
        (["--method", "dbscan", "--min-bags", 4], DistanceClustering("dbscan", min_bags=4)),
    ],
    ids=["miem", "kmedoids", "dbscan"],
)
def test_cluster(run, words, model):
    found = table(run("cluster", VIDEOS, *words).out, dtype=str).cluster.replace("noise", "0").astype(int)
    assert (found - 1).tolist() == model.fit(read_bags(VIDEOS)).labels_.tolist()


def test_predict(run, tmp_path):
    said = run("predict", TABLETS, NEW, "-c", "minimax", "--instances", "i.csv", "--neighbours", "n.csv")
    data = read_bags(TABLETS)
    new, model = read_new_bags(NEW, data), CLASSIFIERS["minimax"].make().fit(data, data.labels)
    assert table(said.out).prediction.tolist() == model.predict(new).tolist()
    np.testing.assert_allclose(table(said.out).score, model.decision_function(new))
    assert pd.read_csv(tmp_path / "i.csv").row.tolist() == list(range(3, 112))
    assert len(pd.read_csv(tmp_path / "n.csv")) == 36
    decided = table(run("predict", TABLETS, NEW, "-c", "minimax", "--threshold", 0.2).out)
    assert ((decided.prediction == "yes") == (table(said.out).probability >= 0.2)).all()


def test_predictions_keep_class_names_and_hold_no_formula(run, tmp_path):
    rows = [f"={i}+1,{'bad' if i % 2 else 'good'},{i % 2 * 9 + i / 10}\n" for i in range(8)]
    (tmp_path / "a.csv").write_text("bag,label,x\n" + "".join(rows))
    said = run("predict", "a.csv", "a.csv", "-c", "mean", "--positive", "bad")
    assert table(said.out).iloc[1, :2].tolist() == ["'=1+1", "bad"]
    assert "above 0 means 'bad'" in said.err and "8 of 8" in said.err


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        (["inspect", "absent.csv"], 1, "absent.csv: No such file"),
        (["inspect", "."], 1, "Row 3"),
        (["inspect", "gaps.csv"], 1, "Row 3, column 'x' is empty"),
        (["inspect", "gaps.csv"], 1, "--missing"),
        (["inspect", CONCEPT, "--limit", "bags=5"], 1, "limit of 5 bags"),
        (["inspect", CONCEPT, "--bag", "lot"], 1, "no column 'lot'"),
        (["inspect", CONCEPT, "--encoding", "klingon"], 1, "klingon"),
        (["inspect", "gaps.csv", "-o", "gaps.csv"], 1, "overwritten"),
        (["distances", CONCEPT, "-o", "absent/d.csv"], 1, "Cannot write"),
        (["distances", CONCEPT, "--penalty", 1], 1, "penalty"),
        (["distances", CONCEPT, "--metric", "best"], 2, "invalid choice"),
        (["compare", NEW], 1, "no labels"),
        (["compare", CONCEPT, "--folds", 30], 1, "only 20 bags"),
        (["cluster", CONCEPT, "--radius", 1], 1, "not an option of --method miem"),
        (["cluster", CONCEPT, "-k", 99], 1, "99"),
        (["predict", TABLETS, CONCEPT], 1, "concept.csv: The file lacks"),
        (["predict", TABLETS], 2, "NEW"),
        (["--data", "absent"], 1, "not a folder"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_failure_is_one_line(run, tmp_path, words, status, cause):
    (tmp_path / "gaps.csv").write_text("bag,x,y\na,1,2\nb,,3\n")
    said = run(*words, status=status)
    assert said.out == "" and said.err.count("\n") == 1 and cause in said.err


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a pseudo-terminal")
def test_a_terminal_gets_a_bar_and_a_closed_pipe_no_traceback():
    import pty
    import termios

    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    command = [sys.executable, "-m", "milcore", "distances", TABLETS]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=terminal) as process:
        process.stdout.close()
    shown = os.read(screen, 1 << 16).decode()
    os.close(screen)
    os.close(terminal)
    assert "meanmin   0% |" in shown and "Error" not in shown and process.returncode == 141
