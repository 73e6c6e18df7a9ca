"""Write the recorded results into the marked places of docs/results.md."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from milcore.classify import CLASSIFIERS
from pages.scenes.paper.account import further_table, reason, shuffled_table, summary
from pages.scenes.paper.record import ALL_ROWS, COLUMNS, recorded, recorded_cells

DOCUMENT = Path(__file__).resolve().parents[1] / "docs" / "results.md"


def markdown(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    texts = [[f"{value:.1f}" if isinstance(value, float) else str(value) for value in line] for line in lines]
    return "\n".join(f"| {' | '.join(line)} |" for line in texts)


def beside_the_paper() -> str:
    rows = defaultdict(list)
    for cell in recorded_cells():
        if cell.column in COLUMNS:
            published = "" if cell.published is None else f" ({cell.published:.1f})"
            rows[cell.row.title].append(f"{cell.auc:.1f}{published}{' †' if cell.is_far_off else ''}")
    header = ["Data", *(CLASSIFIERS[column].title for column in COLUMNS)]
    return markdown(header, ([title, *figures] for title, figures in rows.items()))


def totals() -> str:
    found = summary(recorded_cells())
    return (
        f"The paper reports 80 or more in {found.n_strong} cells, and in {found.n_reached} of them we are at "
        f"most 5 points below it. {found.n_far_off} cells, marked †, are more than 10 points off."
    )


def far_cells() -> str:
    groups = {
        reason(
            cell
        ): f"{CLASSIFIERS[cell.column].title.partition(' +')[0]} on {cell.row.title.partition('-')[0]}"
        for cell in recorded_cells()
        if cell.is_far_off
    }
    return markdown(["Cells", "Why"], ([cells, why] for why, cells in groups.items()))


def auto() -> str:
    cells = recorded_cells()
    rows: list[Sequence[object]] = [
        (cell.row.title, cell.auc, cell.standard_error, cell.published)
        for cell in cells
        if cell.column == "auto" and cell.row.published
    ]
    rows.append(("**Mean of these seven**", summary(cells).auto_mean, "", summary(cells).best_mean))
    rows += [(*row, "") for row in further_table().itertuples(index=False)]
    return markdown(["Data", "AutoClassifier", "Standard error", "The paper's best"], rows)


def verdicts() -> str:
    record, rows = recorded().get("verdict", {}), []
    for name in (name for name in ALL_ROWS if name in record):
        cell = record[name]["verdict"]
        counts = Counter(cell["true_labels"])
        kinds = ", ".join(f"{kind} ({n} of {counts.total()})" for kind, n in counts.most_common())
        rows.append((ALL_ROWS[name].title, kinds))
    return markdown(["Data", "Verdict"], rows)


def refreshed(text: str) -> str:
    shuffled = shuffled_table().drop(columns="Classifier").to_numpy()
    parts = {
        "table": f"{beside_the_paper()}\n\n{totals()}",
        "far": far_cells(),
        "auto": auto(),
        "shuffled": f"Every method lies between {shuffled.min():.1f} and {shuffled.max():.1f}.",
        "verdicts": verdicts(),
    }
    marked = re.compile(r"(<!-- recorded: (\w+) -->\n).*?(<!-- end -->)", re.S)
    return marked.sub(lambda match: f"{match[1]}\n{parts[match[2]]}\n\n{match[3]}", text)


if __name__ == "__main__":
    DOCUMENT.write_text(refreshed(DOCUMENT.read_text(encoding="utf-8")), encoding="utf-8")
