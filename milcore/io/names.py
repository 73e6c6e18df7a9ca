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
    *("sample", "specimen", "object", "team"),
}
_MEMBER = {"instance", "inst", "conformation", "conformer", "patch", "tile", "segment", "replicate", "item"}
_LABEL = {"label", "labels", "class", "target", "targets", "outcome", "diagnosis"}
# Where, when and by whom a bag was measured, which nobody sets out to predict.
_SETTING = {
    *("site", "centre", "center", "region", "segment", "operator", "machine", "line", "shift", "supplier"),
    *("run", "plate", "batch", "fold", "split", "year", "month", "sex", "gender"),
}
_CLOCK = {"time", "timestamp", "t", "elapsed", "sec", "seconds", "frame", "event"}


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


def names_the_bag(name: str) -> bool:
    return plain(name) in ("bag", "bags", "milbag") or (
        plain(name)[:3] == "bag" and plain(name)[3:] in _ID | _COUNT
    )


def suggests_bag(name: str) -> bool:
    parts = set(words(name))
    return bool(parts & (_WHOLE | _ID)) and parts <= _WHOLE | _ID | _COUNT


def names_the_group(name: str) -> bool:
    parts = set(words(name))
    return bool(parts & _SOURCE) and parts <= _SOURCE | _ID | _COUNT | {"code"}


def names_the_label(name: str) -> bool:
    return plain(name).removeprefix("bag").removesuffix("bagtable") in _LABEL | {"classlabel"}


def suggests_label(name: str) -> bool:
    return bool(_LABEL.intersection(words(name))) and not names_the_concept(name)


def names_a_setting(name: str) -> bool:
    return bool(_SETTING.intersection(words(name)[-1:]))


def names_a_clock(name: str) -> bool:
    return bool(_CLOCK.intersection(words(name)))


def names_the_concept(name: str) -> bool:
    return bool(re.fullmatch(r"(concept|witness)(id|label)?|inst(ance)?(labels?|class)", plain(name)))


def names_a_role(name: str) -> bool:
    return names_the_bag(name) or names_the_label(name) or (suggests_bag(name) and plain(name).isalpha())


def names_an_id(name: str) -> bool:
    """Say whether the name is that of an id, as "row" and "Sample no." are, and "atomic number" is not."""
    parts = [word for word in words(name) if not word.isdigit()]
    if not parts:
        return name == "#"
    numbered = set(parts) <= _WHOLE | _MEMBER | _COUNT and (len(parts) > 1 or plain(name).isalpha())
    return parts[-1] in _ID or parts[0] in {"id", "unnamed"} or numbered or names_the_bag(name)


def is_descriptive(name: str) -> bool:
    """Say whether the name is a word, and not a stock name such as x, f1 or value."""
    return len(name) > 2 and not re.search(r"\d|^(feat|val)", name, re.IGNORECASE)
