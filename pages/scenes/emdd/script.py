"""Python that fits a model to the positive class, as the EM-DD and Regions pages do."""

from typing import Any

from pages.drawing.study import Study
from pages.kit.computing.models import held_out_code


def fitting_code(study: Study, estimator: Any, tested: bool = False) -> str:
    """It defines ``model``, fitted, and if ``tested`` its held-out ``auc``."""
    kind, usual = type(estimator).__name__, type(estimator)().get_params()
    own = ", ".join(
        f"{name}={value!r}" for name, value in estimator.get_params().items() if value != usual[name]
    )
    code = f"""
from milcore.classify import {kind}
y = data.labels == {study.classes[study.class_order[0]]!r}
model = {kind}({own}).fit(data, y)
"""
    if tested:
        code += "from milcore.evaluation import cross_validate\n"
        code += f"auc = {held_out_code(study, 'model', study.is_positive)}.auc\n"
    return code
