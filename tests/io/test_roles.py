"""Which column is what, and what becomes of labels."""

from io import BytesIO

import numpy as np
import pandas as pd
import pytest

from milcore import BagSet, DataError
from milcore.io import positive_class, read_new_bags

BAG = np.repeat(np.arange(12), 3)
ODD = BAG % 2
X, Y = np.random.default_rng(0).normal(size=(2, 36)).round(3)
NAME = np.char.add("b", BAG.astype(str))


def csv(header=True, **columns):
    return pd.DataFrame(columns).to_csv(index=False, header=header)


@pytest.mark.parametrize(
    ("negative", "positive"),
    [("0", "1"), ("-1", "+1"), ("−1", "1.0"), ("no", "Yes"), ("negative", "POSITIVE"), ("false", "TRUE")],
)
def test_the_natural_positive_class_sorts_second(read, negative, positive):
    data = read(csv(bag=BAG, label=np.where(ODD, positive, negative), x=X))
    assert (data.labels == np.unique(data.labels)[1]).tolist() == [False, True] * 6
    assert positive_class(data.labels) == data.labels[1]


def test_any_other_pair_lets_the_user_choose(read):
    content = csv(bag=BAG, label=np.where(ODD, "faulty", "good"), x=X)
    assert read(content).labels[:2].tolist() == ["good", "faulty"]
    assert read(content, positive="good").truth.class_names == ("faulty", "good")
    chosen = read(content, positive="Faulty")
    assert chosen.labels[:2].tolist() == [0, 1] and chosen.truth.class_names == ("good", "faulty")
    with pytest.raises(DataError, match="no class 'bad'"):
        read(content, positive="bad")


def test_three_classes_stay_or_become_one_against_the_rest(read):
    content = csv(bag=BAG, label=np.array(["cat", "dog", "eel"])[BAG % 3], x=X)
    assert read(content).labels[:3].tolist() == ["cat", "dog", "eel"]
    assert read(content, positive="eel").labels[:3].tolist() == [0, 0, 1]


@pytest.mark.parametrize(("no", "yes", "positive"), [(0, 1, None), ("sound", "rotten", "rotten")])
def test_labels_that_differ_within_a_bag(read, no, yes, positive):
    content = csv(bag=NAME, label=np.where(np.isin(np.arange(36), [4, 8]), yes, no), x=X)
    with pytest.raises(DataError, match=r"2 bags: 'b1', 'b2'.*positive if any instance is"):
        read(content)
    data = read(content, mixed_labels="any", positive=positive)
    assert data.labels[:4].tolist() == [0, 1, 1, 0]
    assert data.instance_labels[1].tolist() == [no, yes, no]


@pytest.mark.parametrize("names", [("label_cat", "label_dog"), ("cat", "dog")])
def test_several_labels_are_chosen_one_at_a_time(read, names):
    content = csv(bag=BAG, x=X, **{names[0]: ODD, names[1]: (BAG < 4) * 1})
    with pytest.raises(DataError, match=f"'{names[0]}', '{names[1]}'"):
        read(content)
    with pytest.warns(UserWarning, match="another label"):
        data = read(content, label=names[1])
    assert data.labels.sum() == 4 and data.feature_names == ["x"]


@pytest.mark.parametrize("names", [("patient", "image"), ("site", "tray")])
def test_an_ambiguous_bag_column_names_the_candidates(read, names):
    content = csv(**{names[0]: BAG // 2 + 100, names[1]: NAME}, label=BAG // 2 % 2, x=X)
    with pytest.raises(DataError, match=f"could be the bag: '{names[0]}', '{names[1]}'"):
        read(content)
    data = read(content, bag=names[1].upper())
    assert len(data) == 12 and data.feature_names == ["x"]


def test_roles_are_found_by_their_values_in_any_language(read):
    result = np.where(ODD, "gut", "schlecht")
    with pytest.warns(UserWarning, match="running count.*Tablette"):
        data = read(csv(Charge=NAME, Tablette=np.tile([1, 2, 3], 12), Masse=X, Ergebnis=result))
    assert (len(data), data.feature_names, data.labels[1]) == (12, ["Masse"], "gut")


def test_y_is_a_coordinate_unless_it_looks_like_a_label(read):
    assert read(csv(bag=BAG, x=X, y=Y)).labels is None
    assert read(csv(bag=BAG, x=X, y=ODD)).labels.sum() == 6


def test_an_id_never_becomes_a_feature(read):
    row = np.arange(36)
    ids = {"index": row, "Sample no.": row * 3 + 7, "molecule_id": BAG + 50, "tray": BAG}
    data = read(csv(bag=BAG, label=ODD, **ids, **{"refractive index": X, "atomic number": row * 7 % 5}))
    assert data.feature_names == ["refractive index", "atomic number"]


def test_features_named_by_numbers(read):
    data = read(csv(Sample=NAME, Class=ODD, **{"400": X, "410": Y}))
    assert data.feature_names == ["400", "410"] and data.sizes.sum() == 36


def test_a_copy_of_the_label_is_left_out_unless_asked_for(read):
    content = csv(bag=BAG, label=ODD, x=X, leak=ODD * 2.5)
    with pytest.warns(UserWarning, match="copy of the label: 'leak'"):
        assert read(content).feature_names == ["x"]
    assert read(content, features=["leak", "x"]).feature_names == ["leak", "x"]


def test_concepts_text_and_unlabelled_data(read):
    content = csv(bag=BAG, label=ODD, concept=np.tile(["a", "b", "a"], 12), colour="red", x=X)
    with pytest.warns(UserWarning, match="text: 'colour'"):
        data = read(content)
    assert data.instance_labels[0].tolist() == ["a", "b", "a"]
    assert read(content, label=False, features=["x"]).labels is None
    assert read(csv(bag=BAG, label="", x=X)).labels is None
    with pytest.raises(DataError, match="no column 'z'"):
        read(content, features=["z"])
    with pytest.raises(DataError, match="given twice"):
        read(content, bag="bag", features=["bag"])


@pytest.mark.parametrize(
    "layout",
    [
        {"l": ODD, "b": BAG, "x": X, "y": Y},
        {"b": BAG, "l": ODD, "x": X, "y": Y},
        {"b": NAME, "x": X, "y": Y, "l": ODD},
        {"b": NAME, "l": np.where(ODD, "yes", "no"), "x": X, "y": Y},
        {"i": np.arange(36), "l": ODD, "b": BAG, "x": X, "y": Y},
        {"b": NAME, "i": np.char.add("i", np.arange(36).astype(str)), "x": X, "y": Y, "l": ODD},
    ],
    ids="".join,
)
def test_layouts_without_a_header(read, layout):
    data = read(csv(header=False, **layout))
    assert (data.labels == positive_class(data.labels)).tolist() == [False, True] * 6
    np.testing.assert_array_equal(np.vstack(data.bags), np.column_stack([X, Y]))


KNOWN = BagSet([[[1, 10], [2, 20], [3, 30]]], feature_names=["Mass (g)", "size"])


def new(content, **options):
    return read_new_bags(BytesIO(content.encode()), like=KNOWN, **options)


def test_new_bags_are_matched_by_name():
    data = new("Lot;SIZE;label;mass_g\nA;1,5;?;2,5\nA;3;?;4\n")
    assert data.bags[0].tolist() == [[2.5, 1.5], [4, 3]]
    assert data.labels is None and data.feature_names == KNOWN.feature_names
    with pytest.raises(DataError, match="lacks the feature 'size'"):
        new("bag,Mass (g)\nA,1\n")


def test_new_bags_are_filled_from_the_training_data():
    assert new("bag,Mass (g),size\nA,7,\n", missing="fill").bags[0].tolist() == [[7, 20]]


def test_new_bags_without_a_header_go_by_position():
    assert new("A,1.5,2.5\nA,3.5,4.5\n").bags[0].tolist() == [[1.5, 2.5], [3.5, 4.5]]
    with pytest.raises(DataError, match="3 unnamed features"):
        new("A,1.5,2.5,1.5\nA,3.5,4.5,2.5\n")


def test_new_bags_keep_labels_that_the_training_data_knows(read):
    known = read(csv(bag=BAG, label=np.where(ODD, "faulty", "good"), x=X), positive="faulty")
    data = read_new_bags(BytesIO(b"bag,label,x\na,Faulty,1\na,,2\nb,good,3\n"), like=known)
    assert data.labels.tolist() == [1, 0] and data.truth.class_names == ("good", "faulty")
    data = read_new_bags(BytesIO(b"bag,label,x\na,faulty,1\nb,odd,3\n"), like=known)
    assert data.labels is None and "training data's classes" in data.notes[-1]


def test_new_labels_follow_a_class_that_was_set_against_the_rest(read):
    known = read(csv(bag=BAG, label=np.array(["low", "mid", "high"])[BAG % 3], x=X), positive="mid")
    data = read_new_bags(BytesIO(b"bag,label,x\na,low,0\nb,mid,0.1\nc,high,0.2\n"), like=known)
    assert data.labels.tolist() == [0, 1, 0]


def test_new_bags_that_are_old_or_in_another_unit_get_a_note():
    assert not new("bag,Mass (g),size\nA,2,15\nA,9,25\n").notes
    assert "'Mass (g)' lie outside" in new("bag,Mass (g),size\nA,2000,15\nA,3000,25\n").notes[-1]
    assert "holds 1 of the 2 bags" in new("bag,Mass (g),size\nA,1,10\nA,2,20\nA,3,30\nB,2,9\n").notes[-1]


def test_one_mistyped_cell_does_not_hide_a_label_with_an_unusual_name(read):
    answers = np.where(ODD, "yes", "no")
    answers[7] = "yes"
    with pytest.raises(DataError, match="Labels differ within 1 bag: 'b2'"):
        read(csv(bag=NAME, Scrapped=answers, x=X))


def test_a_yes_or_no_of_single_instances_is_no_label(read):
    assert read(csv(bag=NAME, Scratched=(X > 0).astype(int), y1=Y)).labels is None
