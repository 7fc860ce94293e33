"""logs/: what each supervised entry printed, up to a cap."""

import re
from collections.abc import Mapping
from pathlib import Path

from harness.files import writing
from harness.game.streams import stream
from harness.inputs.values import printable

FOLDER = "logs"
MAX_BYTES = 100_000
_FULL = b"\n[The log is full. The rest was dropped.]\n"
_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)  # on Windows


def file_stem(name: str, is_taken: bool = False) -> str:
    """A name that isn't safe in a path is tidied, and gets a hash to keep it apart."""
    stem = re.sub(r"[^\w-]+", "_", name)[:50].lstrip("-")
    if stem != name or is_taken or _DEVICE.fullmatch(stem):
        stem = f"{stem or '_'}.{stream(name):016x}"[:-8]
    return stem


def log_path(out: Path, name: str) -> Path:
    return out / FOLDER / f"{file_stem(name)}.log"


def add_to_logs(out: Path | None, printed: Mapping[str, str]) -> None:
    for name, text in printed.items():
        if out is None or not text:
            continue
        path, data = log_path(out, name), printable(text).encode(errors="replace")
        with writing(path):
            path.parent.mkdir(exist_ok=True)
            with path.open("ab") as file:
                room = MAX_BYTES - len(_FULL) - file.tell()
                if len(data) > room >= 0:
                    data = data[:room].decode(errors="ignore").encode() + _FULL
                if room >= 0:
                    file.write(data)


def delete_log(out: Path | None, name: str) -> None:
    if out is not None:
        with writing(path := log_path(out, name)):
            path.unlink(missing_ok=True)
