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

Variables = dict[str, Any]

_NO_BAGS = "Found no bags among the variables {}."
_EXPORT = "In MATLAB, export plain arrays: save('bags.mat', 'features', 'labels', 'bag_ids', '-v7')."


def read_matlab(content: bytes, how: Reading) -> Table:
    """Read a file's variables, and the fields of its structures."""
    from scipy.io import matlab

    if content.startswith(b"MATLAB 7.3"):
        raise DataError(f"This is a MATLAB 7.3 file, which SciPy cannot open. {_EXPORT}")
    _check_unpacked_size(content, how.limits)
    loaded = matlab.loadmat(io.BytesIO(content), spmatrix=False)
    opaque = [name for name, value in loaded.items() if isinstance(value, matlab.MatlabOpaque)]
    found = {name: value for name, value in loaded.items() if name[:2] != "__" and name not in opaque}
    for value in [value for value in found.values() if value.dtype.names and value.size == 1]:
        found |= {name: value[name].item() for name in value.dtype.names}
    if {"data", "nlab", "ident"} <= found.keys():
        return _prtools(found, how.limits)
    cause = "The file holds a MATLAB class object, which SciPy cannot open." if opaque else ""
    return _from_variables(found, how, f"{cause or _NO_BAGS.format(listing(found))} {_EXPORT}")


def read_numpy(content: bytes, how: Reading) -> Table:
    """Read one array or an archive of them, and never a pickle."""
    try:
        loaded = np.load(io.BytesIO(content), allow_pickle=False)
        found = {"data": loaded} if isinstance(loaded, np.ndarray) else dict(loaded)
    except ValueError as error:
        if "allow_pickle" not in str(error):
            raise
        raise DataError("The file holds pickled objects, which could run code. Save plain arrays.") from None
    return _from_variables(found, how, _NO_BAGS.format(listing(found)) + " Save features and bag_ids.")


def _from_variables(found: Variables, how: Reading, otherwise: str) -> Table:
    flat = [name for name in found if _is_flat(found[name])]
    labels = {name: found[name] for name in flat if "label?" in signs(name) or "y" in words(name)}
    ids = [name for name in flat if name not in labels and ("bag" in signs(name) or name == "ids")]
    matrices = [name for name in flat if name not in (*labels, *ids) and found[name].ndim == 2]
    holders = [name for name in found if name not in flat]
    if ids and not holders:
        holders = [name for name in matrices if {"features", "x", "data"} & set(words(name))] or matrices
    if not holders and len(matrices) == len(found) == 1:
        values = _dense(found[matrices[0]], how.limits)
        return matrix_table(values, {}, [""] * values.shape[1])
    if not holders and len(matrices) > 2 and len({found[name].shape[1] for name in matrices}) == 1:
        return _bag_list([found[name] for name in matrices], np.array(matrices), labels, how.limits)
    if not holders:
        raise DataError(otherwise)
    if how.part not in holders and len(holders) > 1:
        raise QuestionError(f"Several variables hold bags: {listing(holders)}.", "part", holders)
    chosen = str(how.part) if how.part in holders else holders[0]
    # The labels of train_bags are not test_labels.
    foreign = {word for name in holders for word in words(name)} - set(words(chosen))
    labels = {name: value for name, value in labels.items() if foreign.isdisjoint(words(name))}
    read = _long_arrays if chosen in flat else _cell_array
    table = read(found[chosen], _vector(found[ids[0]], how.limits) if ids else None, labels, how.limits)
    return table.noting(parts=tuple(holders) if holders[1:] else ())


def _check_unpacked_size(content: bytes, limits: Limits) -> None:
    """Measure each variable's zlib stream, which SciPy would unpack whatever its size."""
    tag, position, total = struct.Struct("<II" if content[126:128] == b"IM" else ">II"), 128, 0
    while position + tag.size <= len(content):
        kind, length = tag.unpack_from(content, position)
        start, position = position + tag.size, position + tag.size + length
        if kind == 15:
            total += len(zlib.decompressobj().decompress(content[start:position], limits.n_bytes + 1))
            limits.check_size(total)


def _cell_array(cells: Array, ids: Any, labels: Variables, limits: Limits) -> Table:
    """Read a 3-D array, or a row of cells for each bag: its instances, its label, and perhaps theirs."""
    if cells.ndim == 2 and len(cells) == 1 and (labels or all(np.size(cell) != 1 for cell in cells.flat)):
        cells = cells.T
    limits.check_count("bags", len(cells))
    bags, *more = [cells] if cells.ndim == 3 else cells.T
    names = np.arange(1, len(cells) + 1) if ids is None else ids
    table = _bag_list(list(bags), names, {"label": more[0]} if more else labels, limits)
    if len(more) > 1 and [np.size(cell) for cell in more[1]] != [len(bag) for bag in bags]:
        return table.noting("The third column of cells is not one label an instance, and is left out.")
    return table.with_columns({"concept": np.concatenate(more[1], axis=None)}) if more[1:] else table


def _bag_list(bags: list[Any], ids: Array, labels: Variables, limits: Limits) -> Table:
    if len(ids) != len(bags):
        raise DataError(f"There are {len(ids)} bag ids for {len(bags)} bags.")
    sizes = np.array([0 if 0 in bag.shape else bag.shape[0] for bag in bags])
    width = bags[np.argmax(sizes > 0)].shape[-1]
    limits.check_matrix(sizes.sum(), width)
    for i in [i for i in np.flatnonzero(sizes) if bags[i].shape[1:] != (width,)]:
        raise DataError(f"Bag {ids[i]} has shape {bags[i].shape}. Expected instances by {width} features.")
    columns = {name: each.repeat(sizes) for name, each in _label_columns(labels, {len(bags)}, limits).items()}
    values = np.vstack([_dense(bags[i], limits) for i in np.flatnonzero(sizes)])
    roles = {"bag": {"bag": ids.repeat(sizes)}, "label": columns}
    return matrix_table(values, roles, empty_bags=tuple(map(str, ids[sizes == 0])))


def _label_columns(variables: Variables, lengths: set[int], limits: Limits) -> dict[str, Array]:
    """Collect each variable, or each row or column of a matrix of several labels, of one of these lengths."""
    named = [name for name in variables if {"name", "names"} & set(words(name))]
    columns = {}
    for name, value in [pair for pair in variables.items() if pair[0] not in named]:
        if np.prod(value.shape) == max(value.shape, default=0) and max(value.shape) in lengths:
            columns[name] = _vector(value, limits)
        elif lengths.intersection(value.shape) and 1 < min(value.shape) <= 1000:
            rows = value.T if value.shape[0] in lengths else value
            given = [_vector(variables[n], limits) for n in named if variables[n].size == rows.shape[0]]
            titles = given[0] if given else [f"{name} {row + 1}" for row in range(rows.shape[0])]
            columns |= {str(title): _vector(rows[[row]], limits) for row, title in enumerate(titles)}
    if len(variables) > len(named) and not columns:
        raise DataError(f"Expected {min(lengths)} labels in {listing(variables)}, one for each bag.")
    return columns


def _prtools(fields: Variables, limits: Limits) -> Table:
    if "milbag" not in (fields["ident"].dtype.names or ()):
        raise DataError("The PRTools data set has no bags: its ident has no field milbag.")
    # PRTools numbers the classes from 1, with 0 for none. Of several label lists the first is used.
    names, codes = fields["lablist"], fields["nlab"][:, 0].astype(int)
    names = names.flat[0] if names.dtype == object and names.size else names
    labels = {"label": np.array([None, *_vector(names, limits)], dtype=object)[codes]} if codes.any() else {}
    ids = _vector(fields["ident"]["milbag"].item(), limits)
    return _long_arrays(fields["data"], ids, labels, limits).noting(labels_instances=True)


def _long_arrays(features: Any, ids: Any, labels: Variables, limits: Limits) -> Table:
    if len(ids) not in features.shape:
        raise DataError(f"There are {len(ids)} bag ids for {features.shape[0]} rows of features.")
    (met, distinct), ranks = pd.factorize(ids), pd.factorize(ids, sort=True)[0]
    scattered, columns = ids.dtype != object and (np.diff(met) < 0).any(), {}
    for name, given in _label_columns(labels, {len(ids), len(distinct)}, limits).items():
        if len(given) == len(ids) or scattered or (given[met] == given[ranks]).all():
            columns[name] = given if len(given) == len(ids) else given[ranks]
        else:  # Nothing says which order one label a bag is in, so the user is asked.
            columns |= {f"{name} in file order": given[met], f"{name} in sorted order": given[ranks]}
    values = _dense(features if features.shape[0] == len(ids) else features.T, limits)
    return matrix_table(values, {"bag": {"bag": ids}, "label": columns})


def _is_flat(value: Any) -> bool:
    """Say whether it is neither a 3-D array nor a cell array that holds matrices of instances."""
    cells = value.flat[:1000] if value.dtype == object else ()
    return value.ndim != 3 and not any(np.ndim(cell) == 2 and np.prod(cell.shape) > 1 for cell in cells)


def _dense(matrix: Any, limits: Limits) -> Array:
    if matrix.ndim != 2 or matrix.dtype.kind not in "fiub":
        raise DataError("The features must be a 2-D matrix of real numbers.")
    limits.check_matrix(*matrix.shape)
    return np.asarray(matrix.toarray() if hasattr(matrix, "toarray") else matrix, dtype=float)


def _vector(value: Any, limits: Limits) -> Array:
    """Turn numbers, a character matrix or cells of either into one flat array."""
    limits.check_shape(np.prod(value.shape), 0)
    flat = (value.toarray() if hasattr(value, "toarray") else value).ravel()
    if len(flat) > max(value.shape) or (flat.dtype == object and any(np.size(cell) != 1 for cell in flat)):
        raise DataError("Expected one id or label in each place. Of several labels, export one at a time.")
    flat = np.array([np.asarray(cell).item() for cell in flat]) if flat.dtype == object else flat
    if flat.dtype.kind in "US":
        return np.char.strip(flat.astype(str)).astype(object)
    return flat if flat.dtype.kind in "iuO" else flat.astype(float)
