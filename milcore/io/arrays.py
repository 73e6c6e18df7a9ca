"""MATLAB and NumPy files: a list of bags, a PRTools data set, or features with labels and bag ids."""

import io
import struct
import zlib
from typing import Any

import numpy as np
import pandas as pd

from milcore.bags import Array, DataError
from milcore.io.limits import Limits, QuestionError, Reading
from milcore.io.names import signs, words
from milcore.io.table import Table, listing, matrix_table

_EXPORT = (
    "In MATLAB, export it as plain arrays with one row an instance: "
    "save('bags.mat', 'features', 'labels', 'bag_ids', '-v7')."
)


def read_matlab(content: bytes, how: Reading) -> Table:
    from scipy.io import loadmat
    from scipy.io.matlab import MatlabOpaque

    if content.startswith(b"MATLAB 7.3"):
        raise DataError(f"This is a MATLAB 7.3 file, which SciPy cannot open. {_EXPORT}")
    _check_unpacked_size(content, how.limits)
    found = {
        name: value
        for name, value in loadmat(io.BytesIO(content), spmatrix=False).items()
        if name[:2] != "__"
    }
    plain = {name: value for name, value in found.items() if not isinstance(value, MatlabOpaque)}
    for value in list(plain.values()):
        if value.dtype.names and value.size == 1:
            fields = {name: value[name].item() for name in value.dtype.names}
            if {"data", "nlab", "ident"} <= fields.keys():
                return _prtools(fields, how.limits)
            plain |= fields
    if table := _from_variables(plain, how.part, how.limits):
        return table
    if any(isinstance(value, MatlabOpaque) for value in found.values()):
        raise DataError(f"The file holds a MATLAB class object, which SciPy cannot open. {_EXPORT}")
    raise DataError(f"Found no bags among the MATLAB variables {listing(found)}. {_EXPORT}")


def read_numpy(content: bytes, how: Reading) -> Table:
    try:
        loaded = np.load(io.BytesIO(content), allow_pickle=False)
        found = {"data": loaded} if isinstance(loaded, np.ndarray) else dict(loaded)
    except ValueError as error:
        if "allow_pickle" not in str(error):
            raise
        raise DataError("The file holds pickled objects, which could run code. Save plain arrays.") from None
    if isinstance(loaded, np.ndarray) and loaded.ndim < 2:
        raise DataError(f"The array has shape {loaded.shape}. Expected instances by features.")
    if table := _from_variables(found, how.part, how.limits):
        return table
    raise DataError(f"Found no bags among the arrays {listing(found)}. Save features, labels and bag_ids.")


def _from_variables(found: dict[str, Any], part: str | None, limits: Limits) -> Table | None:
    def called(name: str, *wanted: str) -> bool:
        return bool(set(words(name)).intersection(wanted))

    labels = [n for n in found if ("label?" in signs(n) or called(n, "y")) and _is_flat(found[n])]
    class_names = next((found[name] for name in labels if called(name, "name", "names")), None)
    labels = [name for name in labels if not called(name, "name", "names")]
    rest = {name: value for name, value in found.items() if name not in labels}
    ids = [name for name in rest if ("bag" in signs(name) or name == "ids") and _is_flat(rest[name])]
    matrices = [name for name in rest if name not in ids and rest[name].ndim == 2 and _is_flat(rest[name])]
    holders = [name for name, value in rest.items() if not _is_flat(value)]
    if ids and not holders:
        holders = [name for name in matrices if called(name, "features", "x", "data")] or matrices
    if not holders and len(matrices) == len(found) == 1:
        values = _dense(found[matrices[0]], limits)
        return matrix_table(values, {}, [""] * values.shape[1])
    if not holders and len(matrices) > 2 and len({found[name].shape[1] for name in matrices}) == 1:
        given = {name: found[name] for name in labels}
        return _bag_list([found[name] for name in matrices], matrices, given, class_names, limits)
    if not holders:
        return None
    if part not in holders and len(holders) > 1:
        raise QuestionError(f"Several variables hold bags: {listing(holders)}.", "part", holders)
    chosen = part if part and part in holders else holders[0]
    # The labels of train_bags are not test_labels.
    foreign = {word for name in holders for word in words(name)} - set(words(chosen))
    given = {name: found[name] for name in labels if not called(name, *foreign)}
    if _is_flat(found[chosen]):
        table = _long_arrays(found[chosen], found[ids[0]], given, class_names, limits)
    else:
        table = _cell_array(found[chosen], found[ids[0]] if ids else None, given, class_names, limits)
    return table.noting(parts=tuple(holders) if holders[1:] else ())


def _check_unpacked_size(content: bytes, limits: Limits) -> None:
    """Each variable is a zlib stream, which SciPy would unpack whatever its size."""
    tag = struct.Struct("<II" if content[126:128] == b"IM" else ">II")
    position, total = 128, 0
    while position + tag.size <= len(content):
        kind, length = tag.unpack_from(content, position)
        start, position = position + tag.size, position + tag.size + length
        if kind == 15:
            total += len(zlib.decompressobj().decompress(content[start:position], limits.n_bytes + 1))
            limits.check_size(total)


def _cell_array(cells: Array, ids: Any, labels: dict[str, Any], class_names: Any, limits: Limits) -> Table:
    """A row a bag: its instances, its label, and perhaps a label for each instance. Or a 3-D array."""
    if cells.ndim == 2 and len(cells) == 1 and (labels or all(np.size(cell) != 1 for cell in cells.flat)):
        cells = cells.T
    limits.check_count("bags", len(cells))
    names = np.arange(1, len(cells) + 1) if ids is None else _vector(ids, "bag ids", len(cells))
    if cells.ndim == 3:
        return _bag_list(list(cells), names, labels, class_names, limits)
    labels = {"label": cells[:, 1]} if cells.shape[1] > 1 else labels
    table = _bag_list(list(cells[:, 0]), names, labels, class_names, limits)
    if cells.shape[1] < 3:
        return table
    if [np.size(cell) for cell in cells[:, 2]] != [len(bag) for bag in cells[:, 0]]:
        return table.noting("The third column of cells is not one label an instance, and is left out.")
    return table.with_columns({"concept": np.concatenate([np.ravel(cell) for cell in cells[:, 2]])})


def _bag_list(bags: list[Any], ids: Any, labels: dict[str, Any], class_names: Any, limits: Limits) -> Table:
    sizes = np.array([bag.shape[0] * (0 not in bag.shape) for bag in bags])
    width = bags[np.argmax(sizes > 0)].shape[-1]
    limits.check_matrix(sizes.sum(), width)
    for name, bag, size in zip(ids, bags, sizes, strict=True):
        if size and bag.shape[1:] != (width,):
            raise DataError(f"Bag {name} has shape {bag.shape}. Expected instances by {width} features.")
    columns = _label_columns(labels, class_names, {len(bags)})
    repeated = {name: np.repeat(column, sizes) for name, column in columns.items()}
    roles = {"bag": {"bag": np.repeat(ids, sizes)}, "label": repeated}
    values = np.vstack([_dense(bag, limits) for bag, size in zip(bags, sizes, strict=True) if size])
    return matrix_table(values, roles, empty_bags=tuple(map(str, np.array(ids)[sizes == 0])))


def _label_columns(variables: dict[str, Any], class_names: Any, lengths: set[int]) -> dict[str, Array]:
    """Each variable, or each row or column of a matrix of several labels, that has one of these lengths."""
    columns = {}
    for name, value in variables.items():
        if sum(side > 1 for side in value.shape) < 2:
            if np.prod(value.shape) in lengths:
                columns[name] = _vector(value, "labels")
        elif lengths.intersection(value.shape) and min(value.shape) <= 1000:
            several = value.T if value.shape[0] in lengths else value
            named = class_names is not None and class_names.size == several.shape[0]
            titles = _vector(class_names, "names") if named else range(1, several.shape[0] + 1)
            for row, title in enumerate(titles):
                columns[f"{title}" if named else f"{name} {title}"] = _vector(several[[row]], "labels")
    if variables and not columns:
        raise DataError(f"Expected {min(lengths)} labels in {listing(variables)}, one for each bag.")
    return columns


def _prtools(fields: dict[str, Any], limits: Limits) -> Table:
    values, ident, names = _dense(fields["data"], limits), fields["ident"], fields["lablist"]
    if "milbag" not in (ident.dtype.names or ()):
        raise DataError("The PRTools data set has no bags: its ident has no field milbag.")
    roles = {"bag": {"bag": _vector(ident["milbag"].item(), "bag ids", len(values))}, "label": {}}
    # PRTools numbers the classes from 1, with 0 for none. Of several label lists the first is used.
    names = names.flat[0] if names.dtype == object else names
    codes = fields["nlab"][:, 0].astype(int)
    if codes.any():
        roles["label"]["label"] = np.array([None, *_vector(names, "class names")], dtype=object)[codes]
    return matrix_table(values, roles, labels_instances=True)


def _long_arrays(
    features: Any, bag_ids: Any, labels: dict[str, Any], class_names: Any, limits: Limits
) -> Table:
    limits.check_shape(max(bag_ids.shape), 0)
    ids = _vector(bag_ids, "bag ids")
    if features.shape[0] != len(ids) and features.shape[1] == len(ids):
        features = features.T
    if features.shape[0] != len(ids):
        raise DataError(f"There are {len(ids)} bag ids for {features.shape[0]} rows of features.")
    (met, distinct), ranks = pd.factorize(ids), pd.factorize(ids, sort=True)[0]
    scattered = ids.dtype != object and (np.diff(met) < 0).any()
    columns = {}
    for name, given in _label_columns(labels, class_names, {len(ids), len(distinct)}).items():
        if len(given) == len(ids):
            columns[name] = given
        elif scattered or (given[met] == given[ranks]).all():
            columns[name] = given[ranks]
        else:  # Nothing says which order one label a bag is in, so the user is asked.
            columns |= {f"{name} in file order": given[met], f"{name} in sorted order": given[ranks]}
    return matrix_table(_dense(features, limits), {"bag": {"bag": ids}, "label": columns})


def _is_flat(value: Any) -> bool:
    """Anything but a 3-D array, or a cell array that holds matrices of instances."""
    if value.dtype != object or value.size == 0:
        return bool(value.ndim != 3)
    return not any(np.ndim(cell) == 2 and np.prod(cell.shape) > 1 for cell in value.flat[:1000])


def _dense(matrix: Any, limits: Limits) -> Array:
    if matrix.ndim != 2 or matrix.dtype.kind not in "fiub":
        raise DataError("The features must be a 2-D matrix of real numbers.")
    limits.check_matrix(*matrix.shape)
    return np.asarray(matrix.toarray() if hasattr(matrix, "toarray") else matrix, dtype=float)


def _vector(value: Any, what: str, length: int | None = None) -> Array:
    """Numbers, a character matrix or cells of either, as one flat array."""
    several = f"Expected a single row or column of {what}. Of several labels, export one at a time."
    if sum(side > 1 for side in value.shape) > 1:
        raise DataError(several)
    flat = (value.toarray() if hasattr(value, "toarray") else value).ravel()
    if flat.dtype == object:
        if any(np.size(cell) != 1 for cell in flat):
            raise DataError(several)
        flat = np.array([cell.item() for cell in flat])
    if length is not None and len(flat) != length:
        raise DataError(f"Expected {length} {what}, but found {len(flat)}.")
    if flat.dtype.kind in "US":
        return np.char.strip(flat.astype(str)).astype(object)
    return flat if flat.dtype.kind in "iu" else flat.astype(float)
