"""What column names say about their role."""

import re
import unicodedata

_ID = {"id", "ids", "name", "key", "uid", "uuid"}
_COUNT = {"no", "nr", "num", "number", "index", "idx", "row", "line", "rowid", "rownames", "unnamed"}
# Whoever or whatever several bags may come from. Such bags are alike, whatever their labels.
_SOURCE = {
    *("patient", "subject", "person", "participant", "donor", "case", "animal", "mouse", "family", "group"),
    *("customer", "client", "account", "user", "speaker", "author", "molecule", "mol", "compound"),
}
_GROUP = _SOURCE | {
    *("bag", "batch", "lot", "image", "slide", "scan", "video", "recording", "document", "doc", "session"),
    *("sample", "specimen", "object", "team"),
}
_MEMBER = {"instance", "inst", "conformation", "conformer", "patch", "tile", "segment", "replicate", "item"}
_LABEL = {"label", "labels", "class", "target", "targets", "outcome", "diagnosis"}


def words(name: str) -> list[str]:
    """
    >>> words(" BagID_2 ")
    ['bag', 'id', '2']
    """
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", name))
    return re.findall(r"[^\W\d_]+|\d+", spaced.casefold())


def plain(name: str) -> str:
    """The name without case, spaces or punctuation."""
    return "".join(words(name)) or name


def names_the_bag(name: str) -> bool:
    return plain(name) in {"bag", "bags", "milbag", *(f"bag{word}" for word in _ID | _COUNT)}


def suggests_bag(name: str) -> bool:
    parts = set(words(name))
    return bool(parts) and parts <= _GROUP | _ID | _COUNT and bool(parts & (_GROUP | _ID))


def names_the_group(name: str) -> bool:
    parts = set(words(name))
    return parts <= _SOURCE | _ID | _COUNT | {"code"} and bool(parts & _SOURCE)


def names_the_label(name: str) -> bool:
    return plain(name).removeprefix("bag").removesuffix("bagtable") in _LABEL | {"classlabel"}


def suggests_label(name: str) -> bool:
    return bool(_LABEL.intersection(words(name))) and not names_the_concept(name)


def names_the_concept(name: str) -> bool:
    return bool(re.fullmatch(r"(concept|witness)(id|label)?|inst(ance)?(labels?|class)", plain(name)))


def names_a_role(name: str) -> bool:
    return names_the_bag(name) or names_the_label(name) or (suggests_bag(name) and plain(name).isalpha())


def names_an_id(name: str) -> bool:
    """As "id", "row" or "Sample no." do, and "atomic number" does not."""
    parts = [word for word in words(name) if not word.isdigit()]
    if not parts:
        return name == "#"
    numbered = set(parts) <= _GROUP | _MEMBER | _COUNT and (len(parts) > 1 or plain(name).isalpha())
    return parts[-1] in _ID or parts[0] in {"id", "unnamed"} or numbered or names_the_bag(name)


def is_descriptive(name: str) -> bool:
    """Whether the name is a word, and not a stock name such as x, f1 or value."""
    return len(name) > 2 and not re.search(r"\d|^(feat|val)", name, re.IGNORECASE)
