"""Results as the JSON data that the commands print."""

import json
from dataclasses import is_dataclass
from os import PathLike
from typing import Any, ClassVar

from harness.game.board import Board
from harness.game.position import Position


class JsonData:
    """A dataclass whose fields are its JSON, with the properties that `json_extras` names."""

    json_extras: ClassVar[tuple[str, ...]] = ()

    def to_dict(self) -> dict[str, Any]:
        """What the command prints with `--json`."""
        return dict(as_json_data(self))


def as_json_data(value: Any) -> Any:
    """A number that is missing or infinite becomes None."""
    return json.loads(json.dumps(value, default=_simpler), parse_constant=lambda _: None)


def _simpler(value: Any) -> Any:
    if isinstance(value, Board | Position | PathLike):
        return str(value)
    if hasattr(value, "columns"):  # a DataFrame, without importing pandas
        return value.to_dict("records")
    if hasattr(value, "plain"):
        return value.plain()
    if not is_dataclass(value):
        return value.to_dict()
    names = (*value.__dataclass_fields__, *getattr(value, "json_extras", ()))
    return {name: getattr(value, name) for name in names if name != "json_extras"}
