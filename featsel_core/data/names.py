"""What a column's name hints at. A hint only ever decides a case that the values leave open."""

import re
from collections.abc import Collection, Sequence

_WORD = re.compile(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*|#")

_IDENTIFIERS = {"id", "uuid", "guid", "uid", "pk", "#", "编号", "序号"}
_LAST_WORDS_OF_IDENTIFIERS = {"no", "nr", "num", "number", "key", "code", "serial", "ref"}
_ROW_NUMBERS = {"index", "idx", "row", "rowid", "rownames", "unnamed", "obs", "record", "instant"}
_SAVED_INDEXES = {"X", "X.1", "...1", "level_0"}  # as R and pandas call one that had no name
_QUANTITIES = {"reynolds", "mach", "nusselt", "prandtl", "wave", "copy", "atomic", "mass", "total"}
_ENTITIES = {
    *("subject", "patient", "participant", "person", "user", "customer", "client", "respondent"),
    *("speaker", "household", "family", "animal", "device", "session", "batch", "student"),
}
_POSTAL = {"zip", "zipcode", "postal", "postcode", "postalcode", "plz"}
_TIMES = {"time", "timestamp", "date", "year", "yr", "month", "week", "day", "period", "epoch"}
_MEASURES = {
    *("age", "years", "months", "weeks", "days", "hour", "hours", "minute", "minutes", "seconds"),
    *("dose", "depth", "distance", "size", "length", "height", "weight", "temperature", "speed"),
    *("price", "score", "count", "amount"),
}
_CLASSES = {"class", "label", "type", "category", "digit", "cluster", "species", "group"}
_TARGETS = {
    *("target", "label", "outcome", "churn", "churned", "survived", "saleprice", "diagnosis"),
    *("attrition", "exited", "fraud", "isfraud", "loanstatus", "converted"),
}
_OUTCOMES = {
    *("y", "class", "classes", "response", "result", "species", "default", "quality", "price"),
    *("sales", "salary", "charges", "medv", "medianhousevalue"),
}
_AMOUNTS = {"rating", "quality", "stars", "num", "number", "n", "total"}


def words(name: str) -> list[str]:
    """The words of a name, however they are joined: "PassengerId" gives "passenger", "id"."""
    return [word.casefold() for word in _WORD.findall(name)]


def says_identifier(name: str) -> bool:
    """Such as "customerID" or "subject#", but not "# of rooms"."""
    parts = words(name)
    glued = len(parts) == 1 and parts[0].endswith("id") and parts[0][:-2] in _ENTITIES
    return glued or bool(_IDENTIFIERS.intersection(parts[-1:])) or parts[:1] == ["id"]


def may_say_identifier(name: str) -> bool:
    """Such as "Invoice no", which is one only if its values differ."""
    parts = words(name)
    last = bool(_LAST_WORDS_OF_IDENTIFIERS.intersection(parts[-1:]))
    last = last and _QUANTITIES.isdisjoint(parts)
    return last or " ".join(parts) in _ROW_NUMBERS or says_identifier(name)


def says_saved_index(name: str, others: Collection[str]) -> bool:
    """Such as a first column with no name in a table whose other columns have one."""
    if name == "Column 1":
        return "Column 2" not in others and "Column 3" not in others
    return name in _SAVED_INDEXES and "Y" not in others


def says_entity(name: str) -> bool:
    """Such as "patient" or "Patient name", but not "patient age"."""
    parts = [word for word in words(name) if word not in {"name", *_LAST_WORDS_OF_IDENTIFIERS}]
    return says_identifier(name) or (len(parts) == 1 and parts[0] in _ENTITIES)


def says_postal_code(name: str) -> bool:
    return bool(_POSTAL.intersection([word for word in words(name) if word != "code"][-1:]))


def says_time(name: str) -> bool:
    return not _TIMES.isdisjoint(words(name))


def says_measurement(name: str) -> bool:
    return name == "x" or says_time(name) or not _MEASURES.isdisjoint(words(name))


def says_class(name: str) -> bool:
    return bool(_CLASSES.intersection(words(name)[-1:]))


def says_amount(name: str) -> bool:
    return says_measurement(name) or not _AMOUNTS.isdisjoint(words(name))


def likely_targets(columns: Sequence[str]) -> list[str]:
    """The columns, from the likeliest target on: by name, and otherwise from the last."""
    glued = ["".join(words(name)) for name in columns]
    coordinates = {"x", "y", "z"} <= set(glued)

    def likelihood(j: int) -> tuple[int, int]:
        last, parts = j == len(columns) - 1, words(columns[j])
        if glued[j] in _TARGETS or parts[:1] == ["target"]:
            return 3 + last, j
        if glued[j] in _OUTCOMES and not (coordinates and glued[j] == "y"):
            return 2 + 2 * last, j
        return int(j == 0 and glued[j] in _CLASSES), j

    return [columns[j] for j in sorted(range(len(columns)), key=likelihood, reverse=True)]


def says_fold(name: str) -> bool:
    return "".join(words(name)) in {"fold", "folds", "kfold", "cvfold", "foldid"}
