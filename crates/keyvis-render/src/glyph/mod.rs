//! Glyphs from font files: outlines, colour bitmaps and colour layers.

mod colr;

use keyvis_scene::{Blob, Font, Node, Path, Point, Rect, Rgba, Segment, Stroke, Transform};
use skrifa::bitmap::{BitmapData, Origin};
use skrifa::instance::Location;
use skrifa::outline::{DrawSettings, OutlinePen};
use skrifa::prelude::Size;
use skrifa::raw::TableProvider;
use skrifa::{FontRef, GlyphId, MetadataProvider, OutlineGlyphCollection, Tag};

use crate::outline::stroked;

/// How a glyph looks, in pixels from its own origin with y downwards: see [`keyvis_scene::GlyphRun::place`].
pub enum GlyphArt {
    /// To be filled by the non-zero rule in the text's paint. Synthetic bold and italic are part of it.
    Outline(Path),
    /// A colour bitmap: a PNG file, stretched over `rect`.
    Bitmap { png: Blob, rect: Rect },
    /// A COLR glyph, as nodes that refer to nothing in a scene.
    Layers(Vec<Node>),
}

/// `None` if the font has no such glyph. `ink` is for the layers of a COLR glyph that take the text's colour.
pub fn glyph_art(font: &Font, id: u32, size: f32, ink: Rgba) -> Option<GlyphArt> {
    Face::new(font)?.art(id, size, ink)
}

/// A font, opened.
pub struct Face<'a> {
    font: &'a Font,
    file: FontRef<'a>,
    location: Location,
    outlines: OutlineGlyphCollection<'a>,
    units_per_em: f32,
    pub has_color: bool,
}

impl<'a> Face<'a> {
    pub fn new(font: &'a Font) -> Option<Self> {
        let file = FontRef::from_index(&font.file, font.index).ok()?;
        let axes =
            font.variations.iter().filter_map(|(tag, value)| Some((Tag::new_checked(tag.as_bytes()).ok()?, *value)));
        Some(Self {
            font,
            location: file.axes().location(axes),
            outlines: file.outline_glyphs(),
            units_per_em: f32::from(file.head().ok()?.units_per_em().max(1)),
            has_color: [b"COLR", b"CBDT", b"sbix"].iter().any(|tag| file.table_data(Tag::new(tag)).is_some()),
            file,
        })
    }

    pub fn art(&self, id: u32, size: f32, ink: Rgba) -> Option<GlyphArt> {
        let id = GlyphId::new(id);
        let slant = if self.font.synthetic_italic { Font::SYNTHETIC_SLANT } else { 0.0 };
        let scale = size / self.units_per_em;
        let to_pixels = Transform::affine([scale, 0.0, slant * scale, -scale, 0.0, 0.0]);
        if self.has_color
            && let Some(art) = colr::layers(self, id, to_pixels, ink).or_else(|| self.bitmap(id, size))
        {
            return Some(art);
        }
        let path = self.outline(id, &to_pixels)?;
        Some(GlyphArt::Outline(if self.font.synthetic_bold { emboldened(path, size) } else { path }))
    }

    /// `transform` leads from font units.
    fn outline(&self, id: GlyphId, transform: &Transform) -> Option<Path> {
        let mut pen = Pen { transform: transform.as_affine()?, segments: Vec::with_capacity(32) };
        self.outlines.get(id)?.draw(DrawSettings::unhinted(Size::unscaled(), &self.location), &mut pen).ok()?;
        Some(Path(pen.segments))
    }

    fn bitmap(&self, id: GlyphId, size: f32) -> Option<GlyphArt> {
        // The largest strike, since the text may be enlarged later.
        let glyph = self.file.bitmap_strikes().glyph_for_size(Size::unscaled(), id)?;
        let BitmapData::Png(png) = glyph.data else { return None };
        let (per_unit, across, down) = (size / self.units_per_em, size / glyph.ppem_x, size / glyph.ppem_y);
        let (width, height) = (glyph.width as f32 * across, glyph.height as f32 * down);
        let left = glyph.bearing_x * per_unit + glyph.inner_bearing_x * across;
        let rise = glyph.bearing_y * per_unit + glyph.inner_bearing_y * down;
        let top = if glyph.placement_origin == Origin::TopLeft { -rise } else { -rise - height };
        Some(GlyphArt::Bitmap { png: Blob::new(png.to_vec()), rect: Rect::new(left, top, width, height) })
    }
}

/// The outline together with a stroke along it that winds the same way, so that the two never cancel.
fn emboldened(mut path: Path, size: f32) -> Path {
    let stroke = Stroke::new(Rgba::BLACK.into(), Font::emboldening(size));
    let mut rim = stroked(&path, &stroke, 2.0);
    if is_clockwise(&rim) != is_clockwise(&path) {
        let mirror = Transform::scale(-1.0, 1.0);
        rim = stroked(&path.transformed(&mirror), &stroke, 2.0).transformed(&mirror);
    }
    path.0.extend(rim.0);
    path
}

/// By the signed area of the polygon through all its points.
fn is_clockwise(path: &Path) -> bool {
    let (mut start, mut pen, mut area) = (Point::default(), Point::default(), 0.0);
    for segment in &path.0 {
        let points = match *segment {
            Segment::Move(a) => {
                (start, pen) = (a, a);
                continue;
            }
            Segment::Line(a) => [a; 3],
            Segment::Quad(a, b) => [a, b, b],
            Segment::Cubic(a, b, c) => [a, b, c],
            Segment::Close => [start; 3],
        };
        for point in points {
            area += pen.x * point.y - point.x * pen.y;
            pen = point;
        }
    }
    area > 0.0
}

struct Pen {
    transform: [f32; 6],
    segments: Vec<Segment>,
}

impl Pen {
    fn point(&self, x: f32, y: f32) -> Point {
        let [a, b, c, d, e, f] = self.transform;
        Point::new(a * x + c * y + e, b * x + d * y + f)
    }
}

impl OutlinePen for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.segments.push(Segment::Move(self.point(x, y)));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.segments.push(Segment::Line(self.point(x, y)));
    }

    fn quad_to(&mut self, x0: f32, y0: f32, x: f32, y: f32) {
        self.segments.push(Segment::Quad(self.point(x0, y0), self.point(x, y)));
    }

    fn curve_to(&mut self, x0: f32, y0: f32, x1: f32, y1: f32, x: f32, y: f32) {
        self.segments.push(Segment::Cubic(self.point(x0, y0), self.point(x1, y1), self.point(x, y)));
    }

    fn close(&mut self) {
        self.segments.push(Segment::Close);
    }
}
