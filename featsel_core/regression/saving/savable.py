"""What of a model is saved, and its file. A file is data only, and is checked throughout."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, Self

import msgspec

from featsel_core.data.features import Feature
from featsel_core.data.target import Outcome
from featsel_core.messages import DataError, Notice
from featsel_core.regression.saving import file_format as saved
from featsel_core.regression.saving.rules import Rule, damaged, opened_rule, require, saved_rule


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Savable:
    title: str
    settings: Mapping[str, Any]  # as used, with what cross-validation chose filled in
    outcome: Outcome  # the target, and whether `rule` gives its logarithm
    schema: tuple[Feature, ...]
    rule: Rule
    notices: tuple[Notice, ...] = ()

    def to_json(self) -> bytes:
        target = self.outcome.feature
        file = saved.File(
            saved.FORMAT,
            saved.VERSION,
            self.title,
            dict(self.settings),
            saved.Target(target.name, target.codes, self.outcome.log_shift),
            [saved.Column(f.name, f.levels, f.codes, f.date, f.part) for f in self.schema],  # type: ignore[arg-type]
            saved_rule(self.rule),
            [saved.Note(notice.kind, notice.columns, notice.message) for notice in self.notices],
            sha256="",
        )
        file.sha256 = checksum(msgspec.json.encode(file))
        return msgspec.json.format(msgspec.json.encode(file), indent=1) + b"\n"

    def save(self, path: str | PathLike[str]) -> None:
        Path(path).write_bytes(self.to_json())

    @classmethod
    def load(cls, source: str | PathLike[str] | bytes) -> Self:
        """Open a saved model, from its path or its bytes."""
        try:
            content = source if isinstance(source, bytes) else Path(source).read_bytes()
        except OSError as error:
            raise DataError(
                f"The model cannot be opened: {error.strerror}. Check the path."
            ) from error
        try:
            file = _decoded(content)
            schema = tuple(
                Feature(c.name, c.levels, c.missing_codes, c.date, c.part) for c in file.columns
            )
            require(len({f.name for f in schema}) == len(schema), "two columns share a name")
            require(all(len({*f.levels}) == len(f.levels) for f in schema), "a level is repeated")
            rule = opened_rule(file.rule, schema)
            require(file.sha256 == checksum(content), "it has changed since it was saved")
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise damaged(str(error)[:200]) from error
        target = Feature(file.target.name, codes=file.target.missing_codes)
        return cls(
            title=file.model,
            settings=file.settings,
            outcome=Outcome(target, file.target.log_shift),
            schema=schema,
            rule=rule,
            notices=tuple(Notice(note.kind, note.columns, note.message) for note in file.notes),
        )


def checksum(content: bytes) -> str:
    """It follows what the file says, and not its layout or how its numbers are spelt."""
    said = json.loads(content, parse_int=float) | {"sha256": ""}
    return hashlib.sha256(
        json.dumps(said, sort_keys=True, separators=(",", ":")).encode()
    ).hexdigest()


def _decoded(content: bytes) -> saved.File:
    if saved.FORMAT.encode() not in content:
        raise DataError("This is not a saved model. Choose a .json file made by “Save the model”.")
    whole = msgspec.json.decode(content, type=dict[str, Any])
    require(whole.get("format") == saved.FORMAT, "its format is not named")
    if isinstance(version := whole.get("version"), int) and version > saved.VERSION:
        raise DataError(
            f"This model was saved by a newer release, in format {version}; this one reads up to "
            f"{saved.VERSION}. Upgrade Feature Selection Lab to open it."
        )
    require(version == saved.VERSION, "its version is unknown")
    return msgspec.json.decode(content, type=saved.File)
