"""What column names say about their role. A name only chooses among columns whose values fit."""

import re
import unicodedata
from functools import lru_cache

_ID = {"id", "ids", "name", "key", "uid", "uuid"}
_COUNT = {"no", "nr", "num", "number", "index", "idx", "row", "line", "rowid", "rownames", "unnamed"}
# Whoever or whatever several bags may come from. Such bags are alike, whatever their labels.
_SOURCE = {
    *("patient", "subject", "person", "participant", "donor", "case", "animal", "mouse", "family", "group"),
    *("customer", "client", "account", "user", "speaker", "author", "molecule", "mol", "compound"),
}
_WHOLE = _SOURCE | {
    *("bag", "batch", "lot", "image", "slide", "scan", "video", "recording", "document", "doc", "session"),
    *("sample", "specimen", "object", "team", "well"),
}
_MEMBER = {"instance", "inst", "conformation", "conformer", "patch", "tile", "segment", "replicate", "item"}
_MEMBER |= {"student", "pupil", "respondent"}
_LABEL = {"label", "labels", "class", "target", "targets", "outcome", "diagnosis"}
# Where, when and by whom a bag was measured, which nobody sets out to predict.
_SETTING = {
    *("site", "centre", "center", "region", "segment", "operator", "machine", "line", "shift", "supplier"),
    *("run", "plate", "batch", "fold", "split", "year", "month", "sex", "gender"),
}
_CLOCK = {"time", "timestamp", "clock", "t", "elapsed", "frame", "event", "zeit", "temps", "tiempo"}


@lru_cache(maxsize=20_000)
def words(name: str) -> tuple[str, ...]:
    """Split a name into its words, in lower case.

    >>> words(" BagID_2 "), words("SUBJID")
    (('bag', 'id', '2'), ('subj', 'id'))
    """
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[B-DF-HJ-NP-TV-Z])(?=ID\b)", " ", name)
    return tuple(re.findall(r"[^\W\d_]+|\d+", unicodedata.normalize("NFKC", spaced).casefold()))


def plain(name: str) -> str:
    """Return the name without case, spaces or punctuation."""
    return "".join(words(name)) or name


@lru_cache(maxsize=20_000)
def signs(name: str) -> set[str]:
    """Return all that a name may stand for. A sign that ends in a question mark is a mere hint.

    >>> sorted(signs("Sample no.")), sorted(signs("atomic number")), sorted(signs("f1"))
    (['bag?', 'id', 'id?', 'word'], ['id?', 'word'], [])
    """
    whole, parts = plain(name), set(words(name))
    letters = [word for word in words(name) if not word.isdigit()] or [""]
    is_concept = re.fullmatch(r"(concept|witness)(id|label)?|inst(ance)?(labels?|class)", whole)
    is_numbered = set(letters) <= _WHOLE | _MEMBER | _COUNT and (len(letters) > 1 or whole.isalpha())
    is_bag = whole in ("bag", "bags", "milbag") or (whole[:3] == "bag" and whole[3:] in _ID | _COUNT)
    found = {
        "bag": is_bag,
        "bag?": parts & (_WHOLE | _ID) and parts <= _WHOLE | _ID | _COUNT,
        "label": whole.removeprefix("bag").removesuffix("bagtable") in _LABEL | {"classlabel"},
        "label?": parts & _LABEL and not is_concept,
        "concept": is_concept,
        "group": parts & _SOURCE and parts <= _SOURCE | _ID | _COUNT | {"code"},
        "id": is_bag or is_numbered or letters[-1] in _ID | {"nr"} or letters[0] in ("id", "unnamed"),
        "id?": letters[-1] in ("no", "num", "number"),
        "setting": letters[-1] in _SETTING,
        "date": not {"date", "datum", "fecha"}.isdisjoint(parts) and "days" not in parts,
        "clock": parts & _CLOCK,
        # As opposed to a stock name such as x, f1 or value.
        "word": len(name) > 2 and not re.search(r"\d|^(feat|val)", name, re.IGNORECASE),
    }
    return {sign for sign, holds in found.items() if holds} | ({"id"} if name == "#" else set())


def names_a_role(name: str) -> bool:
    """Say whether a cell with this text would head a column of bags or labels."""
    return bool(signs(name) & {"bag", "label"}) or ("bag?" in signs(name) and plain(name).isalpha())
