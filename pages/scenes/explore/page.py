"""What differs: between bags, features, populations and instances. It needs no labels."""

import inspect
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Any

import numpy as np
import pandas as pd

from milcore.bags import Array
from milcore.evaluation import feature_table
from milcore.evaluation.differences import Populations, find_populations
from pages.common import BagSettings, Compute, Page, Pointer, Scene, Screen, csv_download
from pages.common.doubts import doubt
from pages.common.screen import Download
from pages.common.settings import SOURCE_SETTINGS, Position, ResetBy, index_of, significant
from pages.drawing import Frame, Study
from pages.scenes.explore import bags, features, instances, populations


@dataclass(frozen=True)
class ExploreSettings(BagSettings):
    colour: Annotated[str, ResetBy(*SOURCE_SETTINGS)] = ""
    """The column of the bags' table that colours the map."""
    feature: Position = None
    population: Position = None
    across: Position = None
    up: Position = None
    lasso: Annotated[tuple[float, ...], ResetBy(*SOURCE_SETTINGS, "across", "up", "population")] = ()


@dataclass(frozen=True)
class Exploration:
    """What the scenes and the widgets share. Each part is computed when it is first asked for."""

    study: Study
    settings: ExploreSettings
    compute: Compute

    @cached_property
    def survey(self) -> bags.Survey:
        return self.compute("Surveying the bags", bags.survey, self.study.data)

    @cached_property
    def bag(self) -> int:
        """The index of the picked bag. By default it is the oddest."""
        return self.settings.bag_in(self.study, int(self.survey.outliers["outlier_score"].argmax()))

    @cached_property
    def bags_table(self) -> pd.DataFrame:
        return bags.bags_table(self.study, self.survey)

    @property
    def colour(self) -> str:
        columns = self.bags_table.columns[1:]
        return self.settings.colour if self.settings.colour in columns else columns[0]

    @cached_property
    def ranking(self) -> pd.DataFrame:
        return self.compute("Ranking the features", feature_table, self.study.data)

    @property
    def feature(self) -> int:
        """The index of the picked feature. By default it is the one that differs most."""
        return index_of(self.settings.feature, len(self.ranking), int(self.ranking["position"].iloc[0]))

    @cached_property
    def best_axes(self) -> tuple[int, int]:
        return self.compute("Choosing axes", features.best_axes, self.study.data, self.ranking)

    @property
    def axes(self) -> tuple[int, int]:
        """The indices of the features across and up."""
        # Two features keep their order, as on a map. A lasso that names no axes lies on the best ones.
        count = self.study.data.n_features
        across, up = (0, 1) if count == 2 and self.lasso is None else self.best_axes
        return index_of(self.settings.across, count, across), index_of(self.settings.up, count, up)

    @cached_property
    def populations(self) -> Populations:
        return self.compute("Finding populations", find_populations, self.study.data, None, self.study.seed)

    @property
    def population(self) -> int:
        return index_of(self.settings.population, len(self.populations.table))

    @cached_property
    def lasso(self) -> Array | None:
        return instances.read_lasso(self.settings.lasso)

    @cached_property
    def inside(self) -> Array:
        """Which instances are in the lasso, or else in the picked population unless that is the only one."""
        if self.lasso is None:
            return (self.populations.members == self.population) & (len(self.populations.table) > 1)
        return instances.within(instances.columns(self.study.data, self.axes), self.lasso)

    @property
    def lasso_code(self) -> str:
        if self.lasso is None:
            return ""
        return f"""import numpy as np
from milcore.bags import Array
{inspect.getsource(instances.within)}
lasso = np.array({self.lasso.tolist()})
selected_shares = [within(bag[:, {list(self.axes)}], lasso).mean() for bag in data]"""

    def screen(self, frame: Frame, facts: dict[str, Any], download: Download, **moves: Any) -> Screen:
        caution = doubt(self.study.data, self.compute, "These findings may mislead.")
        code = findings_code(self.study) + self.lasso_code
        return Screen([frame], facts, code, downloads=[download], caution=caution, on_pick=_pick, **moves)


def odd_bags(study: Study, settings: ExploreSettings, compute: Compute) -> Screen:
    """Map the bags, and say what is odd about the picked one."""
    found = Exploration(study := bags.without_quantity(study), settings, compute)
    survey, table = found.survey, found.bags_table

    def pick_nearest(settings: ExploreSettings, event: Pointer) -> ExploreSettings:
        nearest = int(np.linalg.norm(survey.places - (event.x, event.y), axis=1).argmin())
        return replace(settings, bag=nearest + 1) if event.id == "map" else settings

    frame = bags.bags_frame(study, survey, table[found.colour], found.bag)
    file = csv_download("This table", "bags.csv", lambda: table.assign(reason=survey.outliers["reason"]))
    facts = {"outlier_scores": survey.outliers["outlier_score"].to_numpy()}
    return found.screen(frame, facts, file, on_click=pick_nearest)


def ranked_features(study: Study, settings: ExploreSettings, compute: Compute) -> Screen:
    """Rank the features by how much they differ, and show the picked one."""
    found = Exploration(study := bags.without_quantity(study), settings, compute)
    ranking = found.ranking
    rank = ranking["position"].tolist().index(found.feature)
    return found.screen(
        features.features_frame(study, ranking, found.survey.aspects, rank, found.bag),
        {"strengths": ranking["strength"].to_numpy(), "axes": found.best_axes},
        csv_download("All features", "features.csv", lambda: ranking.drop(columns="position")),
    )


def ranked_populations(study: Study, settings: ExploreSettings, compute: Compute) -> Screen:
    """Rank the populations of instances by how much their shares differ, and show the picked one."""
    found = Exploration(study := bags.without_quantity(study), settings, compute)
    table = found.populations.table
    return found.screen(
        populations.populations_frame(study, found.populations, found.population, found.bag),
        {"shares": table["share"].to_numpy()},
        csv_download("All populations", "populations.csv", lambda: table),
    )


def selected_instances(study: Study, settings: ExploreSettings, compute: Compute) -> Screen:
    """Show a population or a lasso's instances, and each bag's share of them."""
    found = Exploration(study := bags.without_quantity(study), settings, compute)
    inside, (across, up) = found.inside, found.axes

    def keep_lasso(settings: ExploreSettings, event: Pointer) -> ExploreSettings:
        return replace(settings, lasso=significant(np.ravel(event.id), 6), across=across + 1, up=up + 1)

    name = f"Population {found.population + 1}, in red," if found.lasso is None else "The lasso"
    return found.screen(
        instances.instances_frame(study, found.axes, inside, found.lasso, name, found.bag),
        {"selected": int(inside.sum()), "selected_shares": instances.shares_of(study.data, inside)},
        csv_download("The selected rows", "selection.csv", lambda: instances.rows(study.data, inside)),
        on_lasso=keep_lasso,
    )


def findings_code(study: Study) -> str:
    return f"""
from milcore.evaluation import feature_table, outlier_table, population_table
outliers, features = outlier_table(data), feature_table(data)
populations = population_table(data, random_state={study.seed})
outlier_scores, strengths, shares = outliers["outlier_score"], features["strength"], populations["share"]
print(outliers.nlargest(3, "outlier_score"), features.head(3), populations.head(3), sep="\\n")
"""


def _pick(settings: ExploreSettings, event: Pointer) -> ExploreSettings:
    name, index = event.id
    return replace(settings, **{name: index + 1})


PAGE = Page(
    "Explore",
    ExploreSettings,
    scenes=[
        Scene("bags", "Bags", odd_bags),
        Scene("features", "Features", ranked_features),
        Scene("populations", "Populations", ranked_populations),
        Scene("instances", "Instances", selected_instances),
    ],
    presets={
        "A rare population": {"data": "sample:blood_study"},
        "Bad tablets": {"data": "sample:tablet_batches.csv"},
        "No labels": {"data": "sample:videos_unlabelled.csv"},
    },
)
