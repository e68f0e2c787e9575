//! Where glyphs really put ink.

use keyvis_layout::reach_within;
use keyvis_scene::{Font, GlyphRun, Path, Point, Rect, Segment};
use skrifa::instance::{Location, Size};
use skrifa::outline::{DrawSettings, OutlinePen};
use skrifa::{FontRef, GlyphId, MetadataProvider};

fn open(font: &Font) -> Option<(FontRef<'_>, Location)> {
    let face = FontRef::from_index(&font.file, font.index).ok()?;
    let location = face.axes().location(font.variations.iter().map(|(axis, value)| (axis.as_str(), *value)));
    Some((face, location))
}

/// How far one glyph moves the pen.
pub(crate) fn advance(font: &Font, size: f32, glyph: u32) -> Option<f32> {
    let (face, location) = open(font)?;
    face.glyph_metrics(Size::new(size), &location).advance_width(GlyphId::new(glyph))
}

/// The box around the outlines of a run.
pub(super) fn ink_bounds(run: &GlyphRun, font: &Font) -> Option<Rect> {
    let (face, location) = open(font).filter(|_| !font.synthetic_italic)?;
    let metrics = face.glyph_metrics(Size::new(run.size), &location);
    run.glyphs.iter().try_fold(Rect::default(), |all, glyph| {
        let ink = metrics.bounds(GlyphId::new(glyph.id))?;
        Some(all.union(&run.place(glyph).apply_rect(&Rect::from_edges(ink.x_min, -ink.y_max, ink.x_max, -ink.y_min))))
    })
}

/// For each glyph that reaches into the horizontal `band`, from where to where it does.
pub(super) fn crossings(run: &GlyphRun, font: &Font, band: Rect) -> Vec<(f32, f32)> {
    let Some((face, location)) = open(font) else { return Vec::new() };
    let outlines = face.outline_glyphs();
    let crossing = |glyph: &keyvis_scene::Glyph| {
        let origin = run.origin + Point::new(glyph.x, glyph.y);
        let mut pen = Pen::default();
        outlines
            .get(GlyphId::new(glyph.id))?
            .draw(DrawSettings::unhinted(Size::new(run.size), &location), &mut pen)
            .ok()?;
        let heights = band.y - origin.y..band.bottom() - origin.y;
        let (left, right) = reach_within(&pen.0.contours(8), heights, 0.0)?;
        Some((origin.x + left, origin.x + right))
    };
    run.glyphs.iter().filter_map(crossing).collect()
}

/// Records an outline, and turns its y downwards.
#[derive(Default)]
struct Pen(Path);

impl OutlinePen for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.0.push(Segment::Move(Point::new(x, -y)));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.0.push(Segment::Line(Point::new(x, -y)));
    }

    fn quad_to(&mut self, cx: f32, cy: f32, x: f32, y: f32) {
        self.0.0.push(Segment::Quad(Point::new(cx, -cy), Point::new(x, -y)));
    }

    fn curve_to(&mut self, cx0: f32, cy0: f32, cx1: f32, cy1: f32, x: f32, y: f32) {
        self.0.0.push(Segment::Cubic(Point::new(cx0, -cy0), Point::new(cx1, -cy1), Point::new(x, -y)));
    }

    fn close(&mut self) {
        self.0.0.push(Segment::Close);
    }
}
