"""Names in any script: the installed fonts that can draw them, or else numbers and a key."""

import unicodedata
from contextlib import suppress
from functools import cache
from pathlib import Path

from matplotlib import font_manager, ft2font

from harness.reporting.direction import has_right_to_left

_MAIN_FAMILY = "DejaVu Sans"
# Before 3.11, Matplotlib sets letters one by one from the left, which garbles many scripts.
_CAN_SHAPE = hasattr(ft2font, "__libraqm_version__")


class Lettering:
    """The fonts that some plots' names need, and the stand-ins for those that no font serves."""

    def __init__(self) -> None:
        self.families = [_MAIN_FAMILY]
        self.key: dict[str, str] = {}
        self._fonts = [ft2font.FT2Font(font_manager.findfont(_MAIN_FAMILY))]

    def legible(self, name: str) -> str:
        if name in self.key or not self._find_fonts(name):
            return self.key.setdefault(name, f"name #{len(self.key) + 1}")
        return name

    def _find_fonts(self, name: str) -> bool:
        if not _CAN_SHAPE and _needs_shaping(name):
            return False
        missing = {ord(each) for each in name if not _is_invisible(each)}
        for font in self._fonts:
            missing -= _drawn_by(font, missing)
        while missing:
            fonts = installed_fonts()
            best = max(fonts, key=lambda font: len(_drawn_by(font, missing)), default=None)
            if best is None or not _drawn_by(best, missing):
                return False
            missing -= _drawn_by(best, missing)
            _register(best.family_name)
            self._fonts.append(best)
            self.families.append(best.family_name)
        return True


@cache
def installed_fonts() -> list[ft2font.FT2Font]:
    """Plain sans-serif ones first. Matplotlib's own list misses all installed since it was made."""
    fonts = []
    for path in font_manager.findSystemFonts():
        with suppress(OSError, RuntimeError):
            fonts.append(ft2font.FT2Font(path))
    return sorted(
        filter(_is_usable, fonts),
        key=lambda font: (
            font.style_name not in ("Regular", "Book"),
            "Sans" not in font.family_name,
            Path(str(font.fname)).name,
        ),
    )


def _is_usable(font: ft2font.FT2Font) -> bool:
    """Colour fonts can't be drawn, and a last resort has only boxes."""
    is_last_resort = "lastresort" in font.family_name.replace(" ", "").lower()
    return font.scalable and ft2font.FaceFlags.COLOR not in font.face_flags and not is_last_resort


@cache
def _register(family: str) -> None:
    for font in installed_fonts():
        if font.family_name == family:
            font_manager.fontManager.addfont(str(font.fname))


def _drawn_by(font: ft2font.FT2Font, codes: set[int]) -> set[int]:
    return {code for code in codes if font.get_char_index(code)}


def _is_invisible(character: str) -> bool:
    is_selector = "\ufe00" <= character <= "\ufe0f"
    return character.isspace() or is_selector or unicodedata.category(character) == "Cf"


def _needs_shaping(name: str) -> bool:
    return has_right_to_left(name) or any(unicodedata.category(each)[0] == "M" for each in name)
