import pytest

from milcore.classes import plain_positive, positive_class


@pytest.mark.parametrize(
    ("negative", "positive"),
    [
        *[(0, 1), (-1, 1), (False, True), ("no", "Yes"), ("0", "1"), ("-1", "+1"), ("false", "TRUE")],
        *[("normal", "cancer"), ("Healthy donor", "AML"), ("control", "case"), ("normal", "abnormal")],
        *[("inactive", "active"), ("non-responder", "Responder"), ("no tumour", "glioma")],
        *[("ok", "not ok"), ("healthy", "unhealthy"), ("HER2-", "HER2+"), ("untreated", "treated")],
        *[("wild type", "knockout"), ("legit", "fraud"), ("cancer-free", "cancer"), ("typical", "ADHD")],
        *[("in control", "out of control"), ("normal", "loss_of_control"), ("free of defects", "cracked")],
    ],
)
def test_the_names_settle_the_positive_class(negative, positive):
    assert plain_positive([negative, positive]) == positive_class([positive, negative, negative]) == positive


@pytest.mark.parametrize(
    "classes",
    [["east", "west"], [1, 2], ["control", "healthy"], ["landed", "loss of control"], ["a", "b", "c"]],
)
def test_other_names_leave_it_open(classes):
    assert plain_positive(classes) is None
    assert positive_class(classes) == classes[1]
