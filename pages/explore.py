"""What differs: between bags, features, populations and instances. It needs no labels."""

import inspect

import numpy as np
import streamlit as st

from milcore.evaluation import Populations, feature_table, find_populations
from pages.kit.computing.compute import compute
from pages.kit.layout.messages import md
from pages.kit.layout.page import Presets, control_row, prose, start_page
from pages.kit.layout.scenes import Scene, show_scenes
from pages.kit.layout.takeaway import download, download_csv, show_code
from pages.kit.settings import controls, view
from pages.kit.stage import Pointer, player
from pages.scenes.compare.results import misleading
from pages.scenes.explore import bags, features, instances, populations
from pages.scenes.explore.features import best_axes
from pages.scenes.report.document import bullets, document
from pages.scenes.report.findings import findings, findings_code

PRESETS: Presets = {
    "A rare population": {"data": "sample:blood_study"},
    "Bad tablets": {"data": "sample:tablet_batches.csv"},
    "No labels": {"data": "sample:videos_unlabelled.csv"},
}

study = start_page("Explore", PRESETS)
data, identity = study.data, view.data_identity("scale", "x", "y")
view.tie(("feature", "population", "colour", "across", "up"), identity)
survey = compute(study, "Surveying the bags", bags.survey, data)
bag = controls.read_bag(study, default=int(survey.outliers["outlier_score"].argmax()))
ranking = compute(study, "Ranking the features", feature_table, data)
proposed = compute(study, "Choosing axes", best_axes, data, ranking)
plane = tuple(
    controls.read_number(name, at + 1, 1, data.n_features) - 1
    for name, at in zip(("across", "up"), proposed, strict=True)
)
names = {str(number): name for number, name in enumerate(data.feature_names, 1)}
view.tie(["lasso"], identity, plane)
lasso = instances.read_lasso(view.get("lasso"))


def pick(event: Pointer) -> None:
    name, position = event.id
    view.update(**{name: position + 1})


def pick_nearest(event: Pointer) -> None:
    if event.id == "map":
        controls.choose_bag(bag=np.linalg.norm(survey.places - (event.x, event.y), axis=1).argmin())


def pick_row() -> None:
    for row in st.session_state["bags-table"].selection.rows:
        controls.choose_bag(bag=row)


def show_bags() -> None:
    table = bags.bags_table(study, survey)
    view.publish(outlier_scores=survey.outliers["outlier_score"].to_numpy())
    left, right = st.columns((3, 5))
    with left:
        columns = {str(name): str(name) for name in table.columns[1:]}
        colour = controls.select("colour", "Colour the map by", columns)
        st.dataframe(
            table,
            hide_index=True,
            height=520,
            key="bags-table",
            on_select=pick_row,
            selection_mode="single-row",
        )
    with right:
        frame = bags.bags_frame(study, survey, table.rename(columns=str)[colour], bag)
        player([frame], "bags", on_pick=pick, on_click=pick_nearest)
    with prose("table"):
        download_csv("This table", "bags.csv", lambda: table.assign(**{"why odd": survey.outliers["reason"]}))


def use_axes() -> None:
    view.keep_example()
    view.update(x=proposed[0] + 1, y=proposed[1] + 1)


def show_features() -> None:
    with control_row():
        ranked = {str(position + 1): data.feature_names[position] for position in ranking["position"]}
        rank = list(ranked).index(controls.select("feature", "Feature", ranked, width=220))
        if data.n_features > 2:
            x, y = (md(data.feature_names[position]) for position in proposed)
            in_use = study.plane.features == proposed
            st.button(
                f"Plot {x} against {y} on every page", key="use-axes", on_click=use_axes, disabled=in_use
            )
    view.publish(strengths=ranking["strength"].to_numpy(), axes=proposed)
    player([features.features_frame(study, ranking, survey.aspects, rank, bag)], "features", on_pick=pick)
    with prose("table"):
        download_csv("All features", "features.csv", lambda: ranking.drop(columns="position"))


def choose_population() -> tuple[Populations, int]:
    found = compute(study, "Finding populations", find_populations, data, random_state=study.seed)
    numbers = {str(number): str(number) for number in found.table["population"]}
    return found, int(
        controls.select("population", "Population", numbers, setter=pick_population, width=120)
    ) - 1


def pick_population(population: int) -> None:
    view.update(population=population, lasso=None)


def show_populations() -> None:
    with control_row():
        found, chosen = choose_population()
    view.publish(shares=found.table["share"].to_numpy())
    player([populations.populations_frame(study, found, chosen, bag)], "populations", on_pick=pick)
    with prose("table"):
        download_csv("All populations", "populations.csv", lambda: found.table)


def take_lasso(event: Pointer) -> None:
    view.update(lasso=[f"{value:.6g}" for corner in event.id for value in corner])


def lassoed(corners: np.ndarray) -> instances.Selection:
    return instances.select(data, instances.within(instances.columns(data, (plane[0], plane[1])), corners))


def show_instances() -> None:
    with control_row():
        controls.select("across", "Across", names, str(plane[0] + 1), width=180)
        controls.select("up", "Up", names, str(plane[1] + 1), width=180)
        if lasso is None:
            found, chosen = choose_population()
        else:
            st.button("Clear the lasso", key="clear", on_click=view.update, kwargs={"lasso": None})
    selection = instances.select(data, found.members == chosen) if lasso is None else lassoed(lasso)
    name = f"Population {chosen + 1}, in red," if lasso is None else "The lasso"
    view.publish(selected=int(selection.inside.sum()), selected_shares=selection.shares)
    frame = instances.instances_frame(study, (plane[0], plane[1]), selection, lasso, name, bag)
    player([frame], "instances", on_pick=pick, on_lasso=take_lasso)
    with prose("table"):
        download_csv("The selected rows", "selection.csv", lambda: instances.selected_rows(study, selection))


def lasso_code() -> str:
    if lasso is None:
        return ""
    return f"""import numpy as np
from milcore.bags import Array
{inspect.getsource(instances.within)}
lasso = np.array({lasso.tolist()})
selected_shares = [within(bag[:, {list(plane)}], lasso).mean() for bag in data]"""


def report() -> str:
    drawn = [] if lasso is None else [instances.selection_sentence(study, lassoed(lasso), "The lasso")]
    cautions = bullets("These findings may mislead", misleading(data))
    return document(f"Findings in {study.title}", [cautions, *findings(study, drawn, lasso_code())])


if cautions := compute(study, "Checking the data", misleading, data):
    more = f" The Data page's check has {len(cautions) - 1} more." * (len(cautions) > 1)
    st.warning(md(cautions[0] + more), icon=":material/warning:")
show_scenes(
    Scene("bags", "Bags", show_bags),
    Scene("features", "Features", show_features),
    Scene("populations", "Populations", show_populations),
    Scene("instances", "Instances", show_instances),
)
with prose("report"):
    download("The findings as a report", "milcore-findings.html", report)
show_code(study, findings_code(study) + lasso_code())
