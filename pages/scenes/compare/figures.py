"""Classifiers side by side: their AUCs, and their ROC curves. Results are keyed by registry name."""

from collections.abc import Sequence

import numpy as np

from milcore.classify import CLASSIFIERS
from milcore.evaluation import comparison_table
from pages.drawing import Figure
from pages.drawing.figure import Trace, figure, line, markers
from pages.drawing.theme import MUTED, Style, group_style
from pages.scenes.compare.results import Results

_DASHES = ("solid", "dash", "dot")
_N_COLOURS, _ROW_HEIGHT = 8, 22


def auc_figure(results: Results, chosen: Sequence[str] = (), height: int = 380) -> Figure:
    """Plot each AUC, the best first. ``chosen`` fixes the colours, and lists those still to come."""
    chosen = list(chosen or results)
    table = comparison_table(results)
    traces: list[Trace] = [line([[50, -1], [50, len(chosen)]], MUTED, 1, dash="dash")]
    titles, values = [], []
    for row, result in enumerate(table.to_dict("records")):
        style = _style(result["classifier"], chosen)
        auc, error, tied = 100 * result["auc"], 100 * result["standard_error"], result["as_good_as_best"]
        traces.append(line([[auc - error, row], [min(auc + error, 100), row]], style.colour, 2.5))
        hover = [f"{style.name}: {auc:.1f} ± {error:.1f}"]
        look = Style("", style.colour, "circle" if tied else "circle-open")
        outline = {"width": 0 if tied else 2.5}
        traces.append(markers([auc, row], look, 13, hover=hover, marker={"line": outline}))
        weight = "font-weight:700" if tied else ""
        titles.append(f'<span style="color:{style.colour};{weight}">{style.name}</span>')
        values.append(f'<span style="{weight}">{auc:.1f}</span>')
    titles += [f"{CLASSIFIERS[name].title} …" for name in chosen if name not in results]
    beside = {"xref": "paper", "x": 1, "xanchor": "left", "showarrow": False, "font": {"size": 15}}
    ticks = {"tickvals": list(range(len(chosen))), "ticktext": titles, "tickfont": {"size": 15}}
    lowest = min([45, *(100 * (table["auc"] - table["standard_error"]) - 3)])
    return figure(
        traces,
        height=_height(len(chosen), height),
        title="● as good as the best, within chance    ○ clearly worse",
        x="measured AUC ± standard error; 50 is guessing",
        xaxis={"range": [lowest, 103]},
        yaxis={"range": [len(chosen) - 0.5, -0.5], "fixedrange": True, **ticks},
        annotations=[{**beside, "y": row, "text": value} for row, value in enumerate(values)],
        margin={"l": 8, "r": 48, "b": 8, "t": 32},
    )


def roc_figure(results: Results, chosen: Sequence[str] = (), height: int = 380) -> Figure:
    """Plot the ROC curves in the colours of ``auc_figure``, which serves as its legend."""
    chosen = list(chosen or results)
    traces = [line([[0, 0], [1, 1]], MUTED, 1, dash="dash")]
    for name in sorted(results, key=lambda name: results[name].auc):
        style, dash = _style(name, chosen), _DASHES[chosen.index(name) // _N_COLOURS % len(_DASHES)]
        hover = f"{style.name}<br>%{{y:.0%}} found, %{{x:.0%}} false alarms<extra></extra>"
        points = np.column_stack(results[name].roc)
        traces.append(line(points, style.colour, 2.5, dash=dash, hoverinfo=None, hovertemplate=hover))
    axis = {"range": [-0.02, 1.02], "constrain": "domain", "dtick": 0.25}
    return figure(
        traces,
        height=_height(len(chosen), height),
        title="ROC: the mean of the folds' curves",
        x="false alarms (false positive rate)",
        y="found (true positive rate)",
        equal=True,
        xaxis=axis,
        yaxis={**axis, "constraintoward": "top"},
    )


def _style(name: str, chosen: list[str]) -> Style:
    return group_style(chosen.index(name), CLASSIFIERS[name].title)


def _height(n_rows: int, least: int) -> int:
    return max(least, 80 + _ROW_HEIGHT * n_rows)
