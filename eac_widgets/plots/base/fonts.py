"""Installed fonts for the letters that a figure's own font lacks, such as Chinese or Hindi."""

from collections import defaultdict
from contextlib import suppress
from functools import lru_cache

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text


def add_fallback_fonts(figure: Figure) -> None:
    """Give each text further families, which matplotlib tries in turn for every letter."""
    lacking = {text: _lacking(text) for text in figure.findobj(Text)}
    families = _families_with(frozenset().union(*lacking.values()))
    for text, letters in lacking.items():
        if letters:
            text.set_fontfamily(list(dict.fromkeys([*text.get_fontfamily(), *families])))


def _lacking(text: Text) -> set[str]:
    if text.get_text().isascii():
        return set()
    font = font_manager.get_font(font_manager.findfont(text.get_fontproperties()))
    return {c for c in text.get_text() if c.isprintable() and not font.get_char_index(ord(c))}


@lru_cache(64)
def _families_with(letters: frozenset[str]) -> tuple[str, ...]:
    """A few families that have these letters between them, as far as any does."""
    if not letters:
        return ()
    has: dict[str, set[str]] = {}
    files = defaultdict(list)
    # Not matplotlib's own list, which misses whatever was installed after its first run.
    for path in font_manager.findSystemFonts():
        with suppress(OSError, RuntimeError, ValueError):  # Damaged, or made of bitmaps.
            font = FT2Font(path)
            name = font_manager.ttfFontProperty(font).name
            if "lastresort" not in name.lower().replace(" ", ""):  # It has a box for any letter.
                has[name] = {c for c in letters if font.get_char_index(ord(c))}
                files[name].append(path)

    chosen, left = [], set(letters)
    sans_first = sorted(has, key=lambda name: ("Sans" not in name, name))
    while any(left & found for found in has.values()):
        chosen.append(best := max(sans_first, key=lambda name: len(left & has[name])))
        left -= has[best]
    known = {entry.fname for entry in font_manager.fontManager.ttflist}
    for path in {path for name in chosen for path in files[name]} - known:
        font_manager.fontManager.addfont(path)
    return tuple(chosen)
