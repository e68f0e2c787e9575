"""Writes color.ttf, the test font with a glyph of each colour format. Needs fonttools and pillow."""

import io
from pathlib import Path

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import newTable
from fontTools.ttLib.tables.otTables import PaintFormat
from fontTools.ttLib.tables.sbixGlyph import Glyph
from fontTools.ttLib.tables.sbixStrike import Strike
from PIL import Image

NAMES = [".notdef", "square", "half", "layers", "ramp", "cut", "bitmap"]
RED, BLUE, TEXT_COLOR = 0, 1, 0xFFFF


def box(width: int) -> object:
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    for corner in [(0, 1000), (width, 1000), (width, 0)]:
        pen.lineTo(corner)
    pen.closePath()
    return pen.glyph()


def solid(glyph: str, color: int) -> dict[str, object]:
    paint = {"Format": PaintFormat.PaintSolid, "PaletteIndex": color, "Alpha": 1.0}
    return {"Format": PaintFormat.PaintGlyph, "Glyph": glyph, "Paint": paint}


def bitmaps() -> object:
    png = io.BytesIO()
    Image.new("RGB", (16, 8), "lime").save(png, "PNG")
    strike = Strike(ppem=16)
    strike.glyphs["bitmap"] = Glyph(glyphName="bitmap", graphicType="png ", imageData=png.getvalue())
    table = newTable("sbix")
    table.strikes[16] = strike
    return table


def main() -> None:
    line = {"ColorStop": [(0.0, RED), (1.0, BLUE)]}
    ends = {"x0": 0, "y0": 0, "x1": 0, "y1": 1000, "x2": 1000, "y2": 0}
    ramp = {"Format": PaintFormat.PaintLinearGradient, "ColorLine": line, **ends}
    cut = {"CompositeMode": "dest_out", "SourcePaint": solid("half", RED), "BackdropPaint": solid("square", BLUE)}
    font = FontBuilder(1000, isTTF=True)
    font.setupGlyphOrder(NAMES)
    font.setupCharacterMap({})
    font.setupGlyf({name: box(500 if name == "half" else 1000) for name in NAMES})
    font.setupHorizontalMetrics(dict.fromkeys(NAMES, (1000, 0)))
    font.setupHorizontalHeader(ascent=1000, descent=0)
    font.setupPost()
    font.setupCPAL([[(1, 0, 0, 1), (0, 0, 1, 1)]])
    font.setupCOLR(
        {
            "layers": [("square", RED), ("half", TEXT_COLOR)],
            "ramp": {"Format": PaintFormat.PaintGlyph, "Glyph": "square", "Paint": ramp},
            "cut": {"Format": PaintFormat.PaintComposite, **cut},
        }
    )
    font.font["sbix"] = bitmaps()
    font.save(Path(__file__).with_name("color.ttf"))


if __name__ == "__main__":
    main()
