"""What exploring finds with or without labels, as part of a report, with the code that finds it again."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from markupsafe import Markup

from milcore.cluster import MIEM
from milcore.distances import pairwise
from milcore.evaluation.differences import bag_aspects, feature_table, find_populations, outlier_table
from milcore.evaluation.samples import sample_instances, sample_size, stratified_sample
from pages.common.doubts import misleading
from pages.common.script import script
from pages.drawing import Panel, Study, drawing
from pages.drawing.groups import cluster_letter, distance_map
from pages.drawing.study import make_study
from pages.drawing.text import counted, sentence
from pages.report.document import bullets, document, heading, paragraph, picture, table
from pages.scenes.explore.bags import map_panel
from pages.scenes.explore.features import feature_sentence
from pages.scenes.explore.page import findings_code
from pages.scenes.explore.populations import population_sentence
from pages.scenes.explore.profiles import Profiles

_LISTED = 3
# The report is written on a click, with no progress bar.
_MOST_BAGS, _MOST_INSTANCES = 500, 10_000
_CLUSTER_CODE = """
from milcore.cluster import MIEM
clusters = MIEM("auto", "auto", {0.seed}, scale={0.scale!r}).fit(data).labels_"""


def findings(study: Study, selections: Sequence[str] = (), more_code: str = "") -> Iterator[Markup]:
    """Write the findings. ``selections`` describe the visitor's lassos, which ``more_code`` repeats."""
    data, aspects = study.data, bag_aspects(study.data)
    found, ranked = find_populations(data, random_state=study.seed), feature_table(data)
    oddest = outlier_table(data).nlargest(_LISTED, "outlier_score")
    yield heading("What differs")
    yield bullets("Populations", [population_sentence(study, found, i) for i in found.table.index[:_LISTED]])
    yield bullets("Features", [feature_sentence(study, ranked, aspects, i) for i in ranked.index[:_LISTED]])
    yield bullets("The oddest bags", list(oddest["bag"] + ": " + oddest["reason"]))
    yield bullets("Selected by eye, and so not tested", selections)
    if len(data) > _LISTED:
        yield from _alike_bags(study)
    code = script(study, findings_code(study) + more_code + _CLUSTER_CODE.format(study))
    yield sentence('<h3>The code</h3><pre style="white-space: pre-wrap; font-size: 12px">{}</pre>', code)


def _alike_bags(whole: Study) -> Iterator[Markup]:
    """Cluster the bags by MI-EM, map them by meanmin, and name the nearest of each. No label is used."""
    data = stratified_sample(whole.data, _MOST_BAGS)
    data = sample_instances(data, sample_size(data, _MOST_INSTANCES // len(data)))
    study, ids = make_study(data, whole.scale, positive=whole.positive), np.array(data.ids, dtype=object)
    model = MIEM("auto", "auto", whole.seed, scale=study.scale).fit(data)
    matrix = pairwise(study.bags, metric="meanmin")
    members = model.labels_ == np.unique(model.labels_)[:, None]
    letters = pd.Series(map(cluster_letter, members.argmax(axis=0)), name="cluster")
    profiles, rows, typical = Profiles.of(study, [own[study.owners[:, 0]] for own in members]), {}, []
    for row, bags in enumerate(map(np.flatnonzero, members)):
        typical.append(bags[matrix[np.ix_(bags, bags)].sum(axis=1).argsort()[:_LISTED]])
        classes = pd.Series(study.label_names).iloc[bags].value_counts()[:_LISTED]
        rows[row] = {"Cluster": cluster_letter(row), "Bags": len(bags), "Instances": profiles.words(row)}
        rows[row]["Most typical"] = ", ".join(ids[typical[-1]])
        rows[row] |= {"Classes": ", ".join(f"{c} ({n})" for c, n in classes.items())} if study.classes else {}
    found = f"{counted(len(rows), 'cluster')} over {counted(model.n_concepts_, 'concept')}"
    used = f" It saw {len(data):,} bags, with up to {data.sizes.max():,} random instances of each."
    yield heading("Which bags are alike")
    yield paragraph(f"Without labels, MI-EM and BIC find {found}.{'' if data is whole.data else used}")
    yield table(pd.DataFrame(rows.values()))
    means = Panel(680, 50 + 34 * len(rows))
    profiles.draw(means, means.height, {row: {"cluster": cluster_letter(row)} for row in rows}, 0)
    yield picture(drawing([means], ""), "Each cluster's instances.")
    places = map_panel(study, distance_map(matrix), letters, [bags[0] for bags in typical], 680)
    yield picture(drawing([places], ""), "The bags by meanmin, with each cluster's most typical one named.")
    nearest = (matrix + np.diag(np.full(len(data), np.inf))).argsort(axis=1, kind="stable")[:, :_LISTED]
    listed = table(pd.DataFrame({"Bag": ids, "Cluster": letters, "Nearest": map(", ".join, ids[nearest])}))
    yield sentence("<details><summary>Each bag's cluster and nearest bags</summary>{}</details>", listed)


def findings_report(study: Study, selections: Sequence[str], more_code: str) -> str:
    """Return the findings as a report of their own."""
    cautions = bullets("These findings may mislead", misleading(study.data))
    return document(f"Findings in {study.title}", [cautions, *findings(study, selections, more_code)])
