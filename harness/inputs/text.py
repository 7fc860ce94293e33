"""Reading users' text files."""

import json
from importlib.util import decode_source
from pathlib import Path

from harness.errors import InputError


def read_text(path: Path, max_bytes: int) -> str:
    """The file's text with plain newlines. A Python file follows its own coding line."""
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except FileNotFoundError:
        raise InputError(f"{path}: there is no such file") from None
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: can't be read: {getattr(error, 'strerror', error)}") from None
    if len(data) > max_bytes:
        raise InputError(f"{path}: the file is over the limit of {max_bytes:,} bytes")
    encoding = json.detect_encoding(data)  # YAML tells UTF-8, -16 and -32 apart as JSON does
    try:
        is_source = path.suffix.lower() == ".py" and encoding == "utf-8"
        text = decode_source(data) if is_source else data.decode(encoding)
    except (UnicodeDecodeError, SyntaxError) as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(f"{path}, line {line}: this isn't UTF-8 text; save it as UTF-8") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")
