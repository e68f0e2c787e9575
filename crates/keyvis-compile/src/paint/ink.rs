//! Where glyphs really put ink.

use keyvis_scene::{Font, GlyphRun, Point, Rect};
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
        let mut pen = Crossing { heights: (origin.y - band.bottom(), origin.y - band.y), ..Crossing::default() };
        outlines
            .get(GlyphId::new(glyph.id))?
            .draw(DrawSettings::unhinted(Size::new(run.size), &location), &mut pen)
            .ok()?;
        pen.found.map(|(left, right)| (origin.x + left, origin.x + right))
    };
    run.glyphs.iter().filter_map(crossing).collect()
}

/// Follows an outline, with y upwards, and notes how far left and right it is while between two heights.
#[derive(Default)]
struct Crossing {
    heights: (f32, f32),
    at: Point,
    found: Option<(f32, f32)>,
}

impl Crossing {
    fn curve(&mut self, controls: &[Point]) {
        const STEPS: u8 = 8;
        let start = self.at;
        for step in 1..=STEPS {
            let t = f32::from(step) / f32::from(STEPS);
            let mut points = [&[start], controls].concat();
            while points.len() > 1 {
                let between = |pair: &[Point]| {
                    Point::new(pair[0].x + (pair[1].x - pair[0].x) * t, pair[0].y + (pair[1].y - pair[0].y) * t)
                };
                points = points.windows(2).map(between).collect();
            }
            self.line_to(points[0].x, points[0].y);
        }
    }
}

impl OutlinePen for Crossing {
    fn move_to(&mut self, x: f32, y: f32) {
        self.at = Point::new(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let (from, (low, high)) = (std::mem::replace(&mut self.at, Point::new(x, y)), self.heights);
        if from.y.max(y) < low || from.y.min(y) > high || from.y == y {
            return;
        }
        for height in [from.y, y] {
            let at = from.x + (x - from.x) * (height.max(low).min(high) - from.y) / (y - from.y);
            self.found = Some(self.found.map_or((at, at), |(left, right)| (left.min(at), right.max(at))));
        }
    }

    fn quad_to(&mut self, cx: f32, cy: f32, x: f32, y: f32) {
        self.curve(&[Point::new(cx, cy), Point::new(x, y)]);
    }

    fn curve_to(&mut self, cx0: f32, cy0: f32, cx1: f32, cy1: f32, x: f32, y: f32) {
        self.curve(&[Point::new(cx0, cy0), Point::new(cx1, cy1), Point::new(x, y)]);
    }

    fn close(&mut self) {}
}
