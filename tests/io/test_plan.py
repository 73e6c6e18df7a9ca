"""A role is proposed only where it is certain, and files get the preparation that they need."""

import zipfile
from io import BytesIO

import flowio
import numpy as np
import pandas as pd
import pytest

from milcore import DataError, read_bags
from milcore.io import bags_to_csv, instance_rows, read_new_bags
from tests.io.test_formats import written
from tests.io.test_misreads import workbook
from tests.io.test_writing import content_of

RNG = np.random.default_rng(0)
BAG = np.repeat(np.arange(24), 5)
COUNT = np.tile(np.arange(1, 6), 24)
WELL = np.char.add("w", BAG.astype(str))
ILL = np.where(BAG // 2 % 2, "yes", "no")
POINTS = pd.DataFrame(RNG.normal(size=(120, 3)).round(3), columns=["area", "mean", "contrast"])


def table(**columns):
    return pd.concat([pd.DataFrame(columns), POINTS], axis=1)


def changed(values, row, value):
    values = np.array(values, dtype=object)
    values[row] = value
    return values


def assert_is_clean(data):
    np.testing.assert_allclose(np.vstack(data.bags), POINTS)
    assert data.sizes.tolist() == [5] * 24


@pytest.mark.parametrize("counter", [COUNT, np.char.add("obj", COUNT.astype(str))])
def test_a_counter_is_no_bag(counter):
    frame = table(**{"Object ID": counter, "Well": WELL})
    assert_is_clean(read_bags(frame))
    with pytest.raises(DataError, match="bag='Well'"):
        read_bags(frame.sample(frac=1, random_state=0))


def test_a_familiar_name_does_not_beat_a_finer_column():
    with pytest.raises(DataError, match="bag='Well' or bag='Batch'"):
        read_bags(table(Well=WELL, Batch=np.char.add("b", (BAG // 3).astype(str))))
    assert_is_clean(read_bags(table(Well=WELL, Batch=np.char.add("b", (BAG // 3).astype(str)), label=ILL)))


def test_names_that_return_are_a_question():
    frame = table(name=np.array(list("abcdef"))[BAG % 6], year=2020 + BAG // 6)
    with pytest.raises(DataError, match=r"bag=\['name', 'year'\] or bag='name'"):
        read_bags(frame)
    data = read_bags(frame, bag=["name", "year"])
    assert_is_clean(data)
    assert data.ids[7] == "b / 2021" and data.groups is None and list(data.bag_table) == ["name", "year"]
    assert "'year' tells apart" in " ".join(read_bags(frame, bag="name").notes)
    sheet = frame[["year", "name"]].drop_duplicates().assign(label=ILL[::5])[::-1]
    assert read_bags(frame, bag=["name", "year"], bag_table=sheet).labels.tolist() == ILL[::5].tolist()
    assert read_new_bags(frame[:10], data).ids == data.ids[:2]
    with pytest.raises(DataError, match="lacks the bag column 'year'"):
        read_new_bags(frame.drop(columns="year"), data)


@pytest.mark.parametrize("pattern", [r"S\d+", r"_(S\d+)_"])
def test_a_part_of_a_column_names_the_bag(pattern):
    frame = table(name=[f"rec_S{bag}_{count}" for bag, count in zip(BAG, COUNT, strict=True)], status=ILL)
    data = read_bags(frame, bag="name", bag_pattern=pattern)
    assert_is_clean(data)
    assert data.ids[3] == "S3" and read_new_bags(frame[5:15], data).ids == ["S1", "S2"]
    assert instance_rows(data)["name"].tolist() == frame["name"].tolist()
    with pytest.raises(DataError, match="Row 4 has 'x'"):
        read_bags(frame.assign(name=changed(frame["name"], 3, "x")), bag="name", bag_pattern=pattern)
    with pytest.raises(DataError, match="cannot be used"):
        read_bags(frame, bag="name", bag_pattern="(")


@pytest.mark.parametrize("n_files", [2, 6])
def test_long_tables_with_the_same_columns_are_one(tmp_path, n_files):
    def write(wells):
        for number, plate in table(well=wells, label=ILL).groupby(BAG // (24 // n_files)):
            plate.to_csv(tmp_path / f"plate{number}.csv", index=False)

    write(WELL)
    assert_is_clean(read_bags(tmp_path))
    write(np.char.add("w", (BAG % (24 // n_files)).astype(str)))
    with pytest.raises(DataError, match=r"bag=\['well', 'file name'\]"):
        read_bags(tmp_path)
    assert_is_clean(read_bags(tmp_path, bag=["well", "file name"]))


def test_bags_may_span_files(tmp_path):
    frame = table(customer=WELL, receipt=[f"r{row}" for row in range(120)])
    for number in (0, 1):
        frame[number == (COUNT > 2)].to_csv(tmp_path / f"month{number}.csv", index=False)
    data = read_bags(tmp_path, bag="customer")
    assert_is_clean(data)
    assert instance_rows(data)["receipt"].tolist() == frame["receipt"].tolist()


def test_labels_on_another_sheet(read):
    def rows(frame):
        return [list(frame), *frame.to_numpy().tolist()]

    sheet = pd.DataFrame({"Lot": WELL[::5], "Result": ILL[::5], "remarks": None})
    data = read(workbook(About=[["Made by hand"]], Results=rows(sheet), Parts=rows(table(Lot=WELL))))
    assert_is_clean(data)
    assert data.labels.tolist() == ILL[::5].tolist()


def test_a_folder_per_bag_and_names_from_a_mac(tmp_path):
    ids = [f"Müller{number}" for number in range(24)]
    with zipfile.ZipFile(file := BytesIO(), "w") as archive:
        for number, bag in POINTS.groupby(BAG):
            archive.writestr(f"study/M___ller{number}/Cells.csv", bag.to_csv(index=False))
            archive.writestr(f"study/M___ller{number}/Image.csv", "area,mean\n1,2\n")
    (tmp_path / "study.zip").write_bytes(file.getvalue().replace(b"M___ller", "Mu\u0308ller".encode()))
    data = read_bags(tmp_path / "study.zip", bag_table=pd.DataFrame({"well": ids, "label": ILL[::5]}))
    assert_is_clean(data)
    assert data.ids == ids and data.labels.tolist() == ILL[::5].tolist()


@pytest.mark.filterwarnings("ignore:Left out")
def test_a_file_per_slide_with_a_class_for_each_cell(tmp_path):
    kinds = np.where(COUNT > 2, "Tumor", "Stroma")
    for name, slide in table(Image=np.char.add(WELL, ".svs"), Name=kinds, Class=kinds).groupby("Image"):
        slide.to_csv(tmp_path / f"{name} Detections.txt", sep="\t", index=False)
    pd.DataFrame({"Image": np.char.add(WELL[::5], ".svs"), "diagnosis": ILL[::5]}).to_csv(
        tmp_path / "slides.csv"
    )
    data = read_bags(tmp_path)
    assert_is_clean(data)
    assert data.labels.tolist() == ILL[::5].tolist()


def test_a_column_that_varies_within_bags_is_no_label():
    data = read_bags(table(bag=WELL, **{"Target width": RNG.integers(5, 25, 120), "target": RNG.random(120)}))
    assert data.labels is None and data.n_features == 5


PATIENT = np.char.add("P", (BAG // 2).astype(str))


@pytest.mark.parametrize(
    ("name", "values"),
    [("patient", PATIENT), ("SUBJID", 1001 + BAG // 2), ("Tier", PATIENT), ("kod", BAG // 2)],
)
def test_groups_are_found_by_their_values(name, values):
    user = np.array(["ann", "bob", "cy"])[BAG % 3]
    data = read_bags(table(bag=WELL, label=ILL, user=user, **{name: values}))
    assert_is_clean(data)
    assert data.group_column == name and len(set(data.groups)) == 12


def test_a_number_that_may_be_an_id_or_a_measurement_is_a_question():
    frame = table(bag=WELL, label=ILL, dose=BAG // 2 * 7).sort_values("area")
    with pytest.raises(DataError, match="group='dose' or group=False"):
        read_bags(frame)
    assert "dose" in read_bags(frame, group=False).feature_names


def test_a_slip_in_the_group_is_named():
    with pytest.raises(DataError, match="Row 4 has 'PO' in column 'patient', where its bag has 'P0'"):
        read_bags(table(bag=WELL, label=ILL, patient=changed(PATIENT, 3, "PO")))


def test_two_possible_labels_are_a_question():
    frame = table(bag=WELL, response=np.where(BAG % 3, "responder", "progressor"), smoker=ILL)
    with pytest.raises(DataError, match="label='response' or label='smoker'"):
        read_bags(frame)
    assert read_bags(frame.rename(columns={"response": "site"})).plan.label == "smoker"


def test_yes_and_y_are_one_class_and_unknown_is_none():
    assert set(read_bags(table(bag=WELL, label=changed(ILL, slice(10, 15), "Y"))).labels) == {"yes", "no"}
    frame = table(bag=WELL, label=changed(ILL, slice(10, 20), "Unknown"))
    with pytest.raises(DataError, match="'w2', 'w3'"):
        read_bags(frame)
    assert len(read_bags(frame, missing="drop")) == 22


@pytest.mark.filterwarnings("ignore:Left out")
def test_categories_are_encoded_and_remarks_are_not():
    track, drive = RNG.choice(["arts", "science"], 120), RNG.choice(["4", "f", "r"], 120)
    frame = table(bag=WELL, track=track, drive=drive, remark=changed([None] * 120, slice(3, 9), "check"))
    data = read_bags(frame)
    assert data.feature_names[:5] == ["track=science", "drive=4", "drive=f", "drive=r", "area"]
    assert np.vstack(data.bags)[:, 0].tolist() == (track == "science").tolist()
    assert_is_clean(read_bags(frame, encode=False))
    slipped = read_bags(frame.assign(track=changed(track, 7, f"{track[7]}.")))
    np.testing.assert_array_equal(slipped.bags, data.bags)
    with pytest.raises(DataError, match=r"Row 8, column 'track' is empty.*encode=True"):
        read_bags(frame.assign(track=changed(track, 7, None)))


def test_declared_categories_stay_categories(read):
    head = (
        "@relation r\n@attribute bag string\n@attribute alloy {1,2,9}\n@attribute 'Young\\'s' real\n@data\n"
    )
    data = read(head + "a,1,0.5\na,9,0.7\nb,2,0.1\nb,1,0.2\n")
    assert data.feature_names == ["alloy=1", "alloy=2", "alloy=9", "Young's"]


def test_a_clock_is_left_out_and_a_growing_measurement_is_not():
    rising = pd.Series(RNG.random(120) * (1 + BAG)).groupby(BAG).cumsum()
    with pytest.warns(UserWarning, match="only rises within each bag: 'Time'"):
        assert_is_clean(read_bags(table(bag=WELL, Time=rising)))
    data = read_bags(table(bag=WELL, height=rising))
    assert data.n_features == 4 and "'height'" in " ".join(data.notes)
    assert read_bags(pd.DataFrame({"bag": WELL, "Time": 2 * COUNT, "weight": rising})).n_features == 2


def test_repeated_names_keep_the_heading_above(read):
    data = read("Image,Nuclei,,Cells\nbag,area,mean,area\na,1,2,3\na,4,5,6\n")
    assert data.feature_names == ["Nuclei area", "Nuclei mean", "Cells area"]


def test_lists_of_labels_are_named():
    with pytest.raises(DataError, match="several labels"):
        read_bags(table(bag=BAG), bag_table=BytesIO(b"bag,labels\n0,1\n1,1,3\n2,2,3\n"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "UTF8", "latin-1"])
def test_a_named_encoding_is_simply_used(read, encoding):
    assert read("bag,x\na,1\n", encoding=encoding).ids == ["a"]
    with pytest.raises(DataError, match="not text in"):
        read("bag,x\nä,1\n", encoding="ascii")


def test_a_transform_is_proposed_and_never_applied_unasked():
    amount = np.exp(RNG.normal(3, 2, 120))
    frame = table(bag=WELL, amount=amount)
    data = read_bags(frame)
    assert np.vstack(data.bags)[:, 0].tolist() == amount.tolist() and "skewed: 'amount'" in data.notes[-1]
    for how, expected in {"log": np.log(amount), "arcsinh/5": np.arcsinh(amount / 5)}.items():
        data = read_bags(frame, transform={"amount": how})
        values, feature = np.vstack(data.bags)[:, 0], data.plan.feature(data.feature_names[0])
        np.testing.assert_allclose(values, expected)
        np.testing.assert_allclose(feature.undo(values), amount)
        for like in (data, read_bags(BytesIO(bags_to_csv(data)))):
            np.testing.assert_allclose(read_new_bags(frame[:5], like).bags[0], data.bags[0])
    assert read_bags(frame.assign(amount=COUNT % 2), transform={"amount": "log"}).bags[0][1, 0] == 0
    with pytest.raises(DataError, match=r"column 'area'.*arcsinh"):
        read_bags(frame, transform="log")


DAYS = RNG.integers(0, 60, 120)


def dated(start="2026-01-01", form="%Y-%m-%d", days=DAYS):
    return table(bag=WELL, date=(pd.Timestamp(start) + pd.to_timedelta(days, "D")).strftime(form))


def test_dates_depend_neither_on_the_calendar_nor_on_other_bags():
    data = read_bags(dated())
    assert data.bags[1][:, 0].tolist() == (DAYS[5:10] - DAYS[5:10].min()).tolist()
    for later in (dated("2026-07-01"), dated("2026-07-01", "%d %b %Y"), dated().assign(date=46000 + DAYS)):
        assert read_new_bags(later[5:10], data).bags[0].tolist() == data.bags[1].tolist()
    with pytest.raises(DataError, match="not a date"):
        read_new_bags(dated().assign(date=DAYS), data)


@pytest.mark.parametrize("numbers", [46023 + DAYS, dated(form="%Y%m%d")["date"].astype(int)])
def test_numbers_under_the_name_of_a_date_are_dates(numbers):
    np.testing.assert_array_equal(read_bags(dated().assign(date=numbers)).bags, read_bags(dated()).bags)
    assert read_bags(table(bag=WELL, income=numbers)).bags[0][:, 0].tolist() == list(numbers[:5])


def test_a_cut_off_gives_recency_and_later_bags_need_their_own():
    data = read_bags(dated(), as_of="2026-03-02")
    assert np.vstack(data.bags)[:, 0].tolist() == (60 - DAYS).tolist()
    assert read_new_bags(dated()[:5], data).bags[0].tolist() == data.bags[0].tolist()
    with pytest.raises(DataError, match="as_of='2027-0"):
        read_new_bags(dated("2027-01-01"), data)
    np.testing.assert_array_equal(
        read_new_bags(dated("2027-01-01"), data, as_of="2027-03-02").bags, data.bags
    )


def test_new_dates_are_in_the_order_of_the_training_data():
    data, doubtful = read_bags(dated(form="%d/%m/%Y")), dated("2026-07-01", "%d/%m/%Y", COUNT)
    assert read_new_bags(doubtful, data).bags[0][:, 0].tolist() == [0, 1, 2, 3, 4]
    with pytest.raises(DataError, match="dayfirst=True"):
        read_bags(doubtful)
    with pytest.raises(DataError, match="not a date with the day first"):
        read_new_bags(dated(form="%m/%d/%Y"), data)


def test_new_bags_have_the_training_datas_bag_column():
    data = read_bags(table(Well=WELL, label=ILL))
    assert len(read_new_bags(table(Well=WELL, Batch=BAG // 6), data)) == 24


def test_new_bags_take_no_other_column_for_the_label():
    data = read_bags(table(bag=WELL, relapse=ILL))
    assert read_new_bags(table(bag=WELL, smoker=ILL), data).labels is None
    assert read_new_bags(table(bag=WELL, smoker=ILL[::-1], Relapse=ILL), data).labels.tolist() == [*ILL[::5]]


def test_a_split_of_the_label_holds_for_new_bags():
    data = read_bags(table(bag=WELL, target=BAG * 1.5), split=10)
    assert data.labels.tolist() == [0] * 7 + [1] * 17 and data.truth.class_names[1] == "target > 10"
    assert read_new_bags(table(bag=WELL, target=BAG)[50:60], data).labels.tolist() == [0, 1]


def test_the_training_sheet_labels_new_bags():
    sheet, cells = pd.DataFrame({"sample": WELL[::5], "status": ILL[::5]}), table(sample=WELL)
    data = read_bags(cells[:80], bag_table=sheet, positive="no")
    assert read_new_bags(cells[80:], data).labels.tolist() == (ILL[80::5] == "no").tolist()
    assert read_new_bags(cells[:10], data).labels is None


def fcs(events):
    channels, stains = ["Time", "FL1-A", "FL2-A", "FSC-A"], ["", "CD3", "CD4", ""]
    values = np.column_stack([np.arange(len(events)), events]).ravel().tolist()
    return written(lambda file: flowio.create_fcs(file, values, channels, stains))


@pytest.mark.filterwarnings("ignore:Left out")
def test_fcs_files_singly_and_with_a_sheet(tmp_path):
    for number, events in POINTS.groupby(BAG):
        (tmp_path / f"w{number}.fcs").write_bytes(fcs(events))
    pd.DataFrame({"file": np.char.add(WELL[::5], ".fcs"), "status": ILL[::5]}).to_csv(
        tmp_path / "a.csv", index=False
    )
    data = read_bags(tmp_path)
    np.testing.assert_allclose(np.vstack(data.bags), POINTS, rtol=1e-6)
    assert data.feature_names == ["CD3", "CD4", "FSC-A"] and data.labels.tolist() == ILL[::5].tolist()
    assert read_bags(tmp_path / "w3.fcs").ids == read_new_bags(tmp_path / "w3.fcs", data).ids == ["w3"]
    with pytest.raises(DataError, match="damaged"):
        read_bags(BytesIO(fcs(POINTS)[:-99]))


def test_a_cytometers_own_file(public_data):
    with pytest.warns(UserWarning, match="'Time'"):
        data = read_bags(public_data / "formats" / "G11.fcs")
    assert data.sizes.tolist() == [5785] and "GFP-A" in data.feature_names


def test_downloads_hold_the_users_own_columns():
    own = {"receipt id": [f"{row:04}" for row in range(120)], "kind": RNG.choice(["Food", "=toys"], 120)}
    frame = dated(form="%d/%m/%Y").assign(**own, amount=COUNT * 2.5).sample(frac=1, random_state=0)
    data = read_bags(frame, transform={"amount": "log"})
    expected = frame[frame["bag"] == data.ids[3]].drop(columns="bag").to_dict("list")
    again = read_bags(BytesIO(bags_to_csv(data)))
    assert instance_rows(data[[3]]).to_dict("list") == expected
    assert (
        content_of(again) == content_of(data)
        and instance_rows(again[[3]])["date"].tolist() == expected["date"]
    )


def test_a_download_without_labels_gains_none():
    data = read_bags(
        table(bag=WELL, smoker=(BAG % 2), urban=(BAG < 9) * 1), label=False, features=["smoker", "urban"]
    )
    assert content_of(read_bags(BytesIO(bags_to_csv(data)))) == content_of(data)


def test_a_students_number_is_no_feature_and_being_a_student_is():
    assert_is_clean(read_bags(table(bag=WELL, student=RNG.permutation(120) * 3)))
    assert "student" in read_bags(table(bag=WELL, student=RNG.integers(0, 2, 120))).feature_names


def test_an_invoice_number_is_no_feature_in_any_order_and_an_atomic_number_is():
    with pytest.warns(UserWarning, match="InvoiceNo"):
        assert_is_clean(read_bags(table(bag=WELL, InvoiceNo=50_000 + 7 * RNG.permutation(120))))
    atoms = table(bag=WELL, **{"atomic number": RNG.choice([1, 6, 7, 8], 120)})
    assert "atomic number" in read_bags(atoms).feature_names


def test_ids_that_pandas_made_floats_join_their_sheet():
    sheet = pd.DataFrame({"bag": np.arange(24), "label": ILL[::5]})
    data = read_bags(BytesIO(table(bag=BAG * 1.0).to_csv(index=False).encode()), bag_table=sheet)
    assert data.labels.tolist() == ILL[::5].tolist()


def test_a_plate_map_asks_for_both_of_its_columns():
    frame = table(plate=np.char.add("p", (BAG // 8).astype(str)), well=WELL[: 8 * 5].tolist() * 3)
    sheet = frame[["plate", "well"]][::5].assign(label=ILL[::5])
    with pytest.raises(DataError, match=r"bag=\['plate', 'well'\]"):
        read_bags(frame, bag_table=sheet)
    assert read_bags(frame, ["plate", "well"], bag_table=sheet).labels.tolist() == ILL[::5].tolist()


def test_a_partitioned_parquet_data_set_keeps_its_partition_column(tmp_path):
    table(bag=WELL, ill=ILL, region=np.where(BAG % 3, "N", "S")).to_parquet(tmp_path, partition_cols=["ill"])
    data = read_bags(tmp_path)
    assert dict(zip(data.ids, data.labels, strict=True)) == dict(zip(WELL, ILL, strict=True))


@pytest.mark.parametrize("unit", ["s", "ms", "ns"])
def test_durations_are_seconds(unit):
    frame = pd.DataFrame({"bag": list("AABB"), "wait": pd.to_timedelta([9, 2, 60, 4], "s").as_unit(unit)})
    assert np.vstack(read_bags(frame).bags).ravel().tolist() == [9, 2, 60, 4]


def test_a_frames_empty_rows_are_skipped():
    data = read_bags(table(bag=WELL).reindex([*range(60), -1, *range(60, 120)]))
    assert_is_clean(data)
    assert data.rows[12][0] == 62


def test_a_code_among_the_features_keeps_its_zeros_in_downloads():
    codes = RNG.choice(["01067", "04109", "10115"], 120)
    assert instance_rows(read_bags(table(bag=WELL, zip=codes)))["zip"].tolist() == codes.tolist()


MONTHS = pd.to_datetime(["2025-12-01", "2026-02-01", "2026-01-01", "2026-02-01"]).as_unit("s")
SECONDS = MONTHS.astype("int64")


@pytest.mark.parametrize(
    "times", [*map(MONTHS.strftime, ["%Y-%m", "%b-%y", "%B %Y"]), SECONDS, 1000 * SECONDS], ids=range(5)
)
def test_months_and_unix_time_do_not_bring_in_the_calendar(times):
    data = read_bags(pd.DataFrame({"bag": list("AABB"), "timestamp": times}))
    assert np.vstack(data.bags).ravel().tolist() == [0, 62, 0, 31]


def test_a_filled_category_is_the_usual_one_and_is_noted():
    frame = table(bag=WELL, paid=changed(np.where(COUNT == 1, "cash", "credit"), 0, None))
    data = read_bags(frame, missing="fill", label=False)
    assert data.feature_names[0] == "paid=credit" and data.bags[0][0, 0] == 1
    assert "Filled 1 missing or unusable value ('paid': 1)" in " ".join(data.notes)


def test_marking_gaps_is_not_offered_where_it_would_fail():
    with pytest.raises(DataError, match=r"'<5'.*missing='fill'.$"):
        read_bags(table(bag=WELL, dose=changed(COUNT * 1.5, 3, "<5")))
