import io

import pandas as pd
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import font_manager

import eac_widgets as ew
from eac_widgets.data.export import FIGURE_FORMATS
from eac_widgets.plots.base import fonts

WORDS = {"Test Chinese": "长度", "Test Korean": "너비", "Test Hindi": "वजन"}


def write_font(path, family, letters):
    """A font that draws a triangle for each of these letters."""
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    pen.lineTo((400, 700))
    pen.lineTo((800, 0))
    pen.closePath()
    names, builder = [".notdef", *(f"uni{ord(c):04X}" for c in letters)], FontBuilder(1000)
    builder.setupGlyphOrder(names)
    builder.setupCharacterMap(dict(zip(map(ord, letters), names[1:], strict=True)))
    builder.setupGlyf(dict.fromkeys(names, pen.glyph()))
    builder.setupHorizontalMetrics(dict.fromkeys(names, (900, 0)))
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": family, "styleName": "Regular", "psName": path.stem})
    builder.setupOS2()
    builder.setupPost()
    builder.save(path)


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The only fonts of this computer, installed after matplotlib made its list."""
    folder = tmp_path_factory.mktemp("fonts")
    (folder / "damaged.ttf").write_text("No font.")
    for i, (family, letters) in enumerate(WORDS.items()):
        write_font(folder / f"font{i}.ttf", family, letters)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(font_manager, "findSystemFonts", lambda: list(map(str, folder.iterdir())))
        patch.setattr(font_manager.fontManager, "ttflist", font_manager.fontManager.ttflist[:])
        fonts._families_with.cache_clear()
        yield
    fonts._families_with.cache_clear()


def figure_of(x, y):
    table = pd.DataFrame(ew.make_dataset("moons", 40)[0], columns=[x, y])
    return ew.Explorer(table, n_partitions=5).figure()


@pytest.mark.filterwarnings("error:Glyph")
@pytest.mark.parametrize("kind", FIGURE_FORMATS)
def test_an_exported_figure_takes_each_letter_from_a_font_that_has_it(installed, kind, tmp_path):
    ew.save_figure(figure := figure_of("长度 (cm)", "너비 वजन"), tmp_path / f"figure.{kind}")
    (label,) = (ax.yaxis.label for ax in figure.axes if "너비" in ax.get_ylabel())
    assert label.get_fontfamily()[0] == "sans-serif"
    assert set(label.get_fontfamily()) >= {"Test Korean", "Test Hindi"}


def test_a_letter_that_no_font_has_is_reported(installed):
    with pytest.warns(UserWarning, match="Glyph .* missing"):
        figure_of("長", "y").savefig(io.BytesIO())
