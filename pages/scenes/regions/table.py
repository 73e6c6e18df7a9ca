"""A region method's model in full, in the data's units."""

from typing import Any

import numpy as np
import pandas as pd

from pages.drawing.study import Study


def model_table(study: Study, name: str, model: Any) -> pd.DataFrame:
    names = study.data.feature_names
    index = pd.Index(names, name="feature")
    if name == "mitree":
        rows = [(rule.conditions(names), rule.explained) for rule in model.rules_]
        numbers = pd.RangeIndex(1, len(rows) + 1, name="rule")
        return pd.DataFrame(rows, numbers, ["some instance has", "bags explained"])
    if name == "apr":
        return pd.DataFrame(model.box_.T, index, ["from", "to"]).iloc[model.features_]
    if name == "miles":
        order = np.argsort(-np.abs(model.coef_))
        return pd.DataFrame(
            model.instances_[order], pd.Index(model.coef_[order].round(3), name="weight"), names
        )
    return pd.DataFrame({"h": model.concept_, "s": model.scales_}, index)
