"""What exploring finds, as part of a report, with the code that finds it again."""

from collections.abc import Iterator, Sequence

from markupsafe import Markup

from milcore.evaluation import feature_table, outlier_table
from milcore.evaluation.differences import find_populations
from pages.common.doubts import misleading
from pages.common.script import script
from pages.drawing.study import Study
from pages.drawing.text import sentence
from pages.report.document import bullets, document, heading
from pages.scenes.explore.features import feature_sentence
from pages.scenes.explore.page import findings_code
from pages.scenes.explore.populations import population_sentence

_LISTED = 3


def findings(study: Study, selections: Sequence[str] = (), more_code: str = "") -> Iterator[Markup]:
    """``selections`` describe what the visitor has drawn a lasso around, and ``more_code`` selects it."""
    data = study.data
    populations, features = find_populations(data, random_state=study.seed), feature_table(data)
    oddest = outlier_table(data).nlargest(_LISTED, "outlier_score")
    yield heading("What differs")
    yield bullets(
        "Populations",
        [
            population_sentence(study, populations, rank)
            for rank in range(min(_LISTED, len(populations.table)))
        ],
    )
    yield bullets(
        "Features", [feature_sentence(study, features, rank) for rank in range(min(_LISTED, len(features)))]
    )
    yield bullets(
        "The oddest bags",
        [f"{bag}: {reason}" for bag, reason in zip(oddest["bag"], oddest["reason"], strict=True)],
    )
    yield bullets("Selected by eye, and so not tested", selections)
    code = script(study, findings_code(study) + more_code)
    yield sentence('<h3>The code</h3><pre style="white-space: pre-wrap; font-size: 12px">{}</pre>', code)


def findings_report(study: Study, selections: Sequence[str], more_code: str) -> str:
    """Return the findings as a report of their own."""
    cautions = bullets("These findings may mislead", misleading(study.data))
    return document(f"Findings in {study.title}", [cautions, *findings(study, selections, more_code)])
