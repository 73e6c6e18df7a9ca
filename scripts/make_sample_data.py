"""Write the files in sample_data/. Every value is generated, from fixed seeds."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from milcore.datasets import make_concept, make_concept_mixture, make_teams
from milcore.io import bags_to_csv

FOLDER = Path(__file__).resolve().parents[1] / "sample_data"

# For each measurement: a sound tablet's mean and deviation, and a faulty tablet's shift in deviations.
MEASUREMENTS = {
    "Weight (mg)": (250.0, 3.0, 0.0),
    "Hardness (N)": (85.0, 6.0, -3.5),
    "Thickness (mm)": (3.6, 0.05, 0.0),
    "Moisture (%)": (2.1, 0.25, 3.5),
    "Disintegration (s)": (420.0, 35.0, -1.0),
}

MARKERS = ["CD3", "CD4", "CD8", "CD19", "CD38", "HLA-DR"]
CELL_TYPES = {
    "helper T": (4, 4, 1, 1, 1.5, 1),
    "killer T": (4, 1, 4, 1, 1.5, 1),
    "B": (1, 1, 1, 4, 2.5, 4),
    "monocyte": (1, 2, 1, 1, 3.5, 3.5),
    "activated T": (4, 1, 4, 1, 4, 4),
}


def tablet_batches(numbers: range, seed: int) -> pd.DataFrame:
    """Tablets sampled from production batches. A rejected batch holds one or two soft, moist tablets."""
    rng = np.random.default_rng(seed)
    mean, deviation, shift = np.array(list(MEASUREMENTS.values())).T
    batches = []
    for number in numbers:
        size, rejected = rng.integers(6, 13), rng.random() < 0.4
        faulty = rng.permutation(size) < rejected * rng.integers(1, 3)
        offsets = (
            rng.normal(0, 0.4, len(mean)) + rng.normal(0, 1, (size, len(mean))) + np.outer(faulty, shift)
        )
        batch = pd.DataFrame((mean + deviation * offsets).round(2), columns=list(MEASUREMENTS))
        batch.insert(0, "Batch", f"B-{number:03}")
        batch.insert(1, "Tablet", [f"T{i}" for i in range(1, size + 1)])
        batches.append(batch.assign(Rejected="yes" if rejected else "no"))
    return pd.concat(batches)


def blood_study(patients: range, seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Cells, and a sheet with two samples a patient. In disease, activated T cells are 6%, not 0.5%."""
    rng = np.random.default_rng(seed)
    profiles, cells, samples = np.array(list(CELL_TYPES.values())), [], []
    for number in patients:
        ill, age, own = number % 2 == 0, rng.integers(25, 80), rng.normal(0, 0.2, len(MARKERS))
        rare = 0.06 if ill else 0.005
        shares = [*rng.dirichlet([24, 15, 9, 12]) * (1 - rare), rare]
        for visit in (1, 2):
            # Runs shift every marker a little, and each run holds both diagnoses.
            name, run, size = f"P{number:02}-{visit}", (number // 2 + visit) % 3, rng.integers(100, 141)
            means = profiles[rng.choice(len(shares), size, p=shares)] + own + 0.15 * (run - 1)
            cells.append(pd.DataFrame(rng.normal(means, 0.45).round(2), pd.Index([name] * size), MARKERS))
            samples.append((name, f"P{number:02}", "disease" if ill else "control", f"R{run + 1}", age))
    sheet = pd.DataFrame(samples, columns=["sample", "patient", "diagnosis", "run", "age"])
    return pd.concat(cells).reset_index(names="sample"), sheet


def as_spreadsheet(title: str, table: pd.DataFrame) -> bytes:
    """As a European spreadsheet program saves it: a title row, semicolons and decimal commas."""
    body = table.to_csv(sep=";", decimal=",", index=False, lineterminator="\n")
    return f"{title}{';' * (table.shape[1] - 1)}\n{body}".encode()


def sample_files() -> dict[str, bytes]:
    generated = {
        "concept.csv": make_concept(40, random_state=0),
        "teams.csv": make_teams(40, random_state=0),
        "videos_unlabelled.csv": replace(
            make_concept_mixture(60, "video", random_state=0), labels=None, instance_labels=None
        ),
    }
    files = {
        name: bags_to_csv(replace(data, bags=[bag.round(3) for bag in data]))
        for name, data in generated.items()
    }
    known, new = tablet_batches(range(1, 81), 0), tablet_batches(range(81, 93), 1).drop(columns="Rejected")
    files["tablet_batches.csv"] = as_spreadsheet("Tablet quality control (generated example)", known)
    files["tablet_batches_new.csv"] = as_spreadsheet("Batches awaiting release (generated example)", new)
    (cells, samples), (new_cells, _) = blood_study(range(1, 31), 0), blood_study(range(31, 35), 1)
    study = {
        "blood_study/cells.csv": cells,
        "blood_study/samples.csv": samples,
        "blood_study_new.csv": new_cells,
    }
    return files | {
        name: table.to_csv(index=False, lineterminator="\n").encode() for name, table in study.items()
    }


if __name__ == "__main__":
    for file_name, content in sample_files().items():
        (FOLDER / file_name).parent.mkdir(exist_ok=True)
        (FOLDER / file_name).write_bytes(content)
