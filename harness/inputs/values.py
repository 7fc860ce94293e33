"""Numbers, names and lists as people type them.

YAML scalars arrive as text, because only the setting that receives one knows whether `no` is a
name or a switch. The readers here take that text, or the Python value itself.
"""

import difflib
import math
import numbers
import re
import reprlib
import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Any, TypeVar, cast

from harness.errors import Faults, InputError

T = TypeVar("T")

_SPELLINGS = {"defence": "defense", "centre": "center"}
_SWITCHES = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_DECIMAL = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,4})?", re.ASCII)
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}([,' \u00a0\u202f]\d{3})+", re.ASCII)


# Arguments that a flag passes on as it was typed, for the readers below.
Whole = int | str
Real = float | str


class Unquoted(str):
    """A YAML scalar without quotes, which may stand for a number or a switch."""


@dataclass(frozen=True)
class Range:
    """The values that an option may take, as in `factor: Annotated[float, Range(above=0)]`.

    `low` and `high` are allowed themselves; `above` is not.
    """

    low: float | None = None
    high: float | None = None
    above: float | None = None

    def __contains__(self, value: float) -> bool:
        return (
            (self.low is None or value >= self.low)
            and (self.high is None or value <= self.high)
            and (self.above is None or value > self.above)
        )

    def __str__(self) -> str:
        if self.low is not None and self.high is not None:
            return f"from {self.low:,} to {self.high:,}"
        bounds = {"at least": self.low, "above": self.above, "at most": self.high}
        return " and ".join(f"{word} {at:,}" for word, at in bounds.items() if at is not None)


ANY = Range()


def shown(value: object) -> str:
    """A user's value, short and quoted, for a message."""
    if isinstance(value, str):
        return repr(value[:57] + "..." if len(value) > 60 else str(value))
    if isinstance(value, int) and value.bit_length() > 200:
        return "a huge number"
    return "nothing" if value is None else reprlib.repr(value)


def describe_value(value: object) -> str:
    """An option's value much as it would be typed, such as `3` or `[win, block]`."""
    if isinstance(value, dict):
        entries = (f"{key}: {describe_value(each)}" for key, each in value.items())
        return "{" + ", ".join(entries) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(describe_value, value)) + "]"
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def listing(names: Iterable[object], most: int = 6, last: str = "and") -> str:
    """Such as "a, b and c", or "a, b and 7 others"."""
    words = list(map(str, names))
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1} others"]
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def either(names: Collection[object]) -> str:
    """Such as "2, 4 or 6"."""
    return listing(names, len(names), "or")


def printable(text: str) -> str:
    """The text without the control characters that a terminal would obey, or lone surrogates."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "\ufffd", text)


def encodable(text: str) -> str:
    """With escapes for lone surrogates, such as those in a file name that isn't UTF-8."""
    return text.encode(errors="backslashreplace").decode()


@lru_cache(maxsize=1024)
def canonical(name: str) -> str:
    """One spelling for `Two_Ply`, `two-ply` and `two ply`, and for British and American words."""
    words = re.split(r"[\s_-]+", unicodedata.normalize("NFKC", name).strip().lower())
    return "_".join(_SPELLINGS.get(word, word) for word in words)


def read_name(value: object, known: Collection[str], kind: str) -> str:
    """The known name that `value` spells, or an error with the nearest one."""
    if not isinstance(value, str):
        raise InputError(f"expected the name of a {kind}, not {shown(value)}")
    if value in known:
        return str(value)
    by_spelling = {canonical(name): name for name in known}
    if canonical(value) in by_spelling:
        return by_spelling[canonical(value)]
    near = difflib.get_close_matches(canonical(value)[:100], by_spelling, n=1)
    hint = f"Did you mean {by_spelling[near[0]]!r}?" if near else f"Choose from: {', '.join(known)}"
    raise InputError(f"unknown {kind} {shown(value)}. {hint}")


def read_own_name(value: object, names: Collection[str]) -> str:
    """One of a config's strategies, whose name may look like a number."""
    return read_name(str(value), names, "strategy")


def read_keys(value: object, known: Collection[str], kind: str, faults: Faults) -> dict[str, Any]:
    """A mapping under its keys' proper names. Unknown and repeated keys go to `faults`."""
    if not isinstance(value, Mapping):
        raise InputError(f"expected `name: value` entries, not {shown(value)}")
    entries: dict[str, Any] = {}
    for key, entry in value.items():
        with faults.at(str(key)):
            name = read_name(key, known, kind)
            if name in entries:
                raise InputError(f"{name!r} is given twice")
            entries[name] = entry
    return entries


class Section(Faults):
    """A mapping of settings, read one by one so that all its faults are found."""

    def __init__(self, value: object, known: Collection[str], kind: str = "setting") -> None:
        super().__init__()
        self.given = read_keys({} if value is None else value, known, kind, self)

    def read(self, key: str, default: Any, reader: Callable[..., T], *arguments: Any) -> T:
        """The setting as the reader reads it, or the default if it is absent or at fault."""
        with self.at(key):
            return reader(self.given[key], *arguments) if key in self.given else cast(T, default)
        return cast(T, default)


def read_list(value: Any, read_item: Callable[..., T], *arguments: Any) -> list[T]:
    """Each item of a list; a lone value is a list of one."""
    is_list = isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)
    faults, items = Faults(), []
    for index, item in enumerate(value if is_list else [value]):
        with faults.at(index):
            items.append(read_item(item, *arguments))
    faults.raise_any()
    return items


def is_nothing(value: object) -> bool:
    return value is None or (isinstance(value, str) and value.lower() in ("none", "null", "~"))


def is_number(value: Any) -> bool:
    return isinstance(value, numbers.Real) and not isinstance(value, bool)


def read_switch(value: object) -> bool:
    if isinstance(value, bool):
        return value
    if isinstance(value, str) and value.strip().lower() in _SWITCHES:
        return _SWITCHES[value.strip().lower()]
    raise InputError(f"expected true or false, not {shown(value)}")


def read_real(value: object, allowed: Range = ANY) -> float:
    """A finite number: `2.5`, `1e-3` or `5%`."""
    number = float(_decimal(value, "a number"))
    if not math.isfinite(number):
        raise InputError(f"{shown(value)} is too large")
    if number not in allowed:
        raise InputError(f"must be {allowed}, not {number:g}")
    return number


def read_whole(value: object, allowed: Range = ANY) -> int:
    """A whole number: `10000`, `10,000`, `10_000` or `1e4`."""
    if isinstance(value, str):
        text = value.strip()
        if _THOUSANDS.fullmatch(text):
            value = re.sub(r"[^\d+-]", "", text)
        elif re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text):
            raise InputError(f"{shown(value)} is ambiguous; write a whole number without the dot")
    number = _decimal(value, "a whole number")
    if number != number.to_integral_value():
        raise InputError(f"expected a whole number, not {shown(value)}")
    if number.adjusted() > 30:
        raise InputError(f"{shown(value)} is too large")
    if int(number) not in allowed:
        raise InputError(f"must be {allowed}, not {int(number):,}")
    return int(number)


def _decimal(value: object, expected: str) -> Decimal:
    if isinstance(value, str):
        text = value.strip().replace("_", "").replace("−", "-")
        digits = text.removesuffix("%").rstrip()
        if _DECIMAL.fullmatch(digits):
            return Decimal(digits) if digits == text else Decimal(digits) / 100
        if re.fullmatch(r"[+-]?\d+,\d+", digits):
            raise InputError(
                f"the comma in {shown(value)} is ambiguous. Write {text.replace(',', '.')} for a "
                "decimal, no comma for thousands, or a space after the comma in a list"
            )
    elif isinstance(value, numbers.Integral) and not isinstance(value, bool):
        return Decimal(int(value))
    elif isinstance(value, numbers.Real) and not isinstance(value, bool) and math.isfinite(value):
        return Decimal(float(value))
    raise InputError(f"expected {expected}, not {shown(value)}")


def read_untyped(value: Any) -> Any:
    """A value whose type nothing declares: unquoted numbers and switches become Python's."""
    if isinstance(value, dict):
        return {read_untyped(key): read_untyped(entry) for key, entry in value.items()}
    if isinstance(value, list):
        return [read_untyped(item) for item in value]
    if not isinstance(value, Unquoted):
        return value
    words = {"true": True, "false": False, "null": None, "~": None}
    if value.lower() in words:
        return words[value.lower()]
    if re.fullmatch(r"[+-]?\d[\d_]*", value, re.ASCII):
        return read_whole(value)
    if _DECIMAL.fullmatch(value.removesuffix("%")) or re.fullmatch(r"[+-]?\d+,\d+", value):
        return read_real(value)
    return str(value)
