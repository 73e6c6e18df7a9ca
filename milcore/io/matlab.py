"""MATLAB files: a cell array of bags, a PRTools data set, or features with labels and bag ids."""

import io
import struct
import zlib
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from milcore.bags import Array, DataError
from milcore.io.limits import Limits
from milcore.io.names import names_the_bag, names_the_label
from milcore.io.table import Table, listing, matrix_table

_EXPORT = (
    "In MATLAB, export it as plain arrays with one row an instance: "
    "save('bags.mat', 'features', 'labels', 'bag_ids', '-v7')."
)


def read_matlab(content: bytes, limits: Limits) -> Table:
    from scipy.io import loadmat
    from scipy.io.matlab import MatlabOpaque

    if content.startswith(b"MATLAB 7.3"):
        raise DataError(f"This is a MATLAB 7.3 file, which SciPy cannot open. {_EXPORT}")
    _check_unpacked_size(content, limits)
    found = {name: value for name, value in loadmat(io.BytesIO(content)).items() if name[:2] != "__"}
    plain = {name: value for name, value in found.items() if not isinstance(value, MatlabOpaque)}
    for value in list(plain.values()):
        if value.dtype.names and value.size == 1:
            fields = {name: value[name].item() for name in value.dtype.names}
            if {"data", "nlab", "ident"} <= fields.keys():
                return _prtools(fields, limits)
            plain |= fields
    bag_ids = next((value for name, value in plain.items() if names_the_bag(name) and _is_flat(value)), None)
    labels = next((value for name, value in plain.items() if names_the_label(name) or name in "yY"), None)
    features = next(
        (value for name, value in plain.items() if name.lower() in ("features", "x", "data")), None
    )
    cells = next((value for value in plain.values() if not _is_flat(value)), None)
    if cells is not None:
        return _cell_array(cells, labels, limits)
    if bag_ids is not None and features is not None:
        return _long_arrays(features, labels, bag_ids, limits)
    if len(plain) < len(found) or any(isinstance(value, MatlabOpaque) for value in found.values()):
        raise DataError(f"The file holds a MATLAB class object, which SciPy cannot open. {_EXPORT}")
    if len(plain) == 1 and (only := next(iter(plain.values()))).dtype.kind in "fiu":
        table = matrix_table(_dense(only, limits), {}, [""] * only.shape[1])
        return replace(table, has_header=False, known_roles={})
    raise DataError(f"Found no bags among the MATLAB variables {listing(found)}. {_EXPORT}")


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


def _cell_array(cells: Array, labels: Any, limits: Limits) -> Table:
    """A row a bag: its instances, its label, and perhaps a label for each instance."""
    if cells.shape[0] == 1 and (labels is not None or all(np.size(cell) > 1 for cell in cells.flat)):
        cells = cells.T
    limits.check_count("bags", len(cells))
    sizes, width = [bag.shape[0] for bag in cells[:, 0]], cells[0, 0].shape[-1]
    limits.check_matrix(sum(sizes), width)
    for number, bag in enumerate(cells[:, 0], 1):
        if bag.shape[1:] != (width,) or 0 in bag.shape:
            raise DataError(f"Bag {number} has shape {bag.shape}. Expected instances by {width} features.")
    roles = {"bag": np.repeat(np.arange(1, len(cells) + 1), sizes)}
    labels = cells[:, 1] if cells.shape[1] > 1 else labels
    if labels is not None:
        roles["label"] = np.repeat(_vector(labels, "labels", len(cells)), sizes)
    notes: tuple[str, ...] = ()
    if cells.shape[1] > 2 and [np.size(cell) for cell in cells[:, 2]] == sizes:
        roles["concept"] = np.concatenate([np.ravel(cell) for cell in cells[:, 2]])
    elif cells.shape[1] > 2:
        notes = ("The third column of cells is not one label an instance, and is left out.",)
    return matrix_table(np.vstack([_dense(bag, limits) for bag in cells[:, 0]]), roles, notes=notes)


def _prtools(fields: dict[str, Any], limits: Limits) -> Table:
    values, ident, names = _dense(fields["data"], limits), fields["ident"], fields["lablist"]
    if "milbag" not in (ident.dtype.names or ()):
        raise DataError("The PRTools data set has no bags: its ident has no field milbag.")
    roles = {"bag": _vector(ident["milbag"].item(), "bag ids", len(values))}
    # PRTools numbers the classes from 1, with 0 for none. Of several label lists the first is used.
    names = names.flat[0] if names.dtype == object else names
    codes = fields["nlab"][:, 0].astype(int)
    if codes.any():
        roles["label"] = np.array([None, *_vector(names, "class names", None)], dtype=object)[codes]
    return matrix_table(values, roles, labels_instances=True)


def _long_arrays(features: Any, labels: Any, bag_ids: Any, limits: Limits) -> Table:
    limits.check_shape(max(bag_ids.shape), 0)
    ids = _vector(bag_ids, "bag ids", None)
    if features.shape[0] != len(ids) and features.shape[1] == len(ids):
        features = features.T
    if features.shape[0] != len(ids):
        raise DataError(f"There are {len(ids)} bag ids for {features.shape[0]} rows of features.")
    roles = {"bag": ids}
    if labels is not None:
        limits.check_shape(max(labels.shape), 0)
        codes, distinct = pd.factorize(ids, sort=True)
        per_bag = max(labels.shape) == len(distinct) < len(ids)
        given = _vector(labels, "labels", len(distinct) if per_bag else len(ids))
        roles["label"] = given[codes] if per_bag else given
    return matrix_table(_dense(features, limits), roles)


def _is_flat(value: Any) -> bool:
    """Anything but a cell array that holds matrices of instances."""
    if value.dtype != object or value.size == 0:
        return True
    return not any(np.ndim(cell) == 2 and np.prod(cell.shape) > 1 for cell in value.flat[:1000])


def _dense(matrix: Any, limits: Limits) -> Array:
    if matrix.ndim != 2 or matrix.dtype.kind not in "fiub":
        raise DataError("The features must be a 2-D matrix of real numbers.")
    limits.check_matrix(*matrix.shape)
    return np.asarray(matrix.toarray() if sparse.issparse(matrix) else matrix, dtype=float)


def _vector(value: Any, what: str, length: int | None) -> Array:
    """Numbers, a character matrix or cells of either, as one flat array."""
    several = f"Expected a single row or column of {what}. Of several labels, export one at a time."
    if sum(side > 1 for side in value.shape) > 1:
        raise DataError(several)
    flat = (value.toarray() if sparse.issparse(value) else value).ravel()
    if flat.dtype == object:
        if any(np.size(cell) != 1 for cell in flat):
            raise DataError(several)
        flat = np.array([cell.item() for cell in flat])
    if length is not None and len(flat) != length:
        raise DataError(f"Expected {length} {what}, but found {len(flat)}.")
    return np.char.strip(flat).astype(object) if flat.dtype.kind == "U" else flat.astype(float)
