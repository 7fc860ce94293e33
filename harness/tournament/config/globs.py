"""One strategy for each file that a path with `*` matches."""

import glob
import re
import unicodedata
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from harness.entrants.adapters.form import Form
from harness.entrants.catalog import file_in
from harness.entrants.python.user_files import located
from harness.errors import InputError
from harness.files import user_path
from harness.inputs.values import canonical, shown

_WILDCARD = re.compile(r"(\*\*/|\*+)")


def as_mapping(entry: Any) -> dict[str, Any]:
    """A config's entry as its `use` and its options, none of them read yet."""
    if not isinstance(entry, Mapping):
        return {"use": entry}
    return {"use" if canonical(str(key)) == "use" else key: it for key, it in entry.items()}


def expanded(entry: Any, folder: Path) -> list[tuple[str, dict[str, Any]]]:
    """What the stars matched and an entry, for each file in order. Empty if it is no glob."""
    given = as_mapping(entry)
    use = given.get("use")
    if not isinstance(use, str) or "*" not in use or use.lstrip().startswith("{"):
        return []
    pattern = file_in(use)
    if not pattern:
        raise InputError('name the files and the function, as in "submissions/*.py:choose_move"')
    function = use.strip().removeprefix(pattern).replace(":", "", 1).strip()
    ending = f":{function}" if function else ""
    glue = _glue_in(given, folder)
    if user_path(pattern, folder).is_file():
        return []
    parts = _WILDCARD.split(user_path(pattern, Path()).as_posix())
    texts, stars = parts[::2], [*parts[1::2], ""]
    wanted = "".join(glob.escape(text) + star for text, star in zip(texts, stars, strict=True))
    capturing = re.compile("(.*?)".join(map(re.escape, texts)), re.DOTALL | re.IGNORECASE)
    found = []
    # Path.glob would take hidden files too, and no absolute pattern.
    for path in sorted(map(Path, glob.glob(wanted, root_dir=folder, recursive=True))):  # noqa: PTH207
        matched = capturing.fullmatch(path.as_posix())
        is_entry = not path.name.startswith("_") and located(folder / path) != glue
        if matched and is_entry and (folder / path).is_file():
            name = "/".join(filter(None, (part.strip("/ ") for part in matched.groups())))
            found.append((_readable(name or path.stem), given | {"use": path.as_posix() + ending}))
    if not found:
        raise InputError(f"no file matches {shown(pattern)} in {folder.resolve()}")
    return found


def files_entered(entries: Iterable[Any], folder: Path) -> frozenset[Path]:
    paths = filter(None, (file_in(as_mapping(entry).get("use")) for entry in entries))
    return frozenset(located(user_path(path, folder)) for path in paths)


def _glue_in(given: dict[str, Any], folder: Path) -> Path | None:
    """Glue that lies among the submissions isn't one of them."""
    for form in (it for key, it in given.items() if canonical(str(key)) == "as"):
        with suppress(InputError):  # loading each entry will say so
            if path := file_in(Form.parse(form).via):
                return located(user_path(path, folder))
    return None


def _readable(name: str) -> str:
    """A file's name may hold what a strategy's can't, and macOS stores its accents apart."""
    signs = unicodedata.normalize("NFC", name)
    return "".join("\ufffd" if unicodedata.category(it) in ("Cc", "Cs") else it for it in signs)
