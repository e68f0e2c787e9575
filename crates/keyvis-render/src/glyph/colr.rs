//! COLR glyphs as scene nodes.

use keyvis_scene::{
    BlendMode, Extend, Gradient, GradientShape, Group, MaskComposite, MaskLayer, Node, Outline, Paint, Path, Point,
    Rect, Rgba, Shape, Stop, Transform,
};
use skrifa::color::{self, Brush, ColorPainter, ColorStop, CompositeMode};
use skrifa::raw::types::BoundingBox;
use skrifa::{GlyphId, MetadataProvider};

use super::{Face, GlyphArt};

/// `to_pixels` leads from font units.
pub fn layers(face: &Face, id: GlyphId, to_pixels: Transform, ink: Rgba) -> Option<GlyphArt> {
    let glyph = face.file.color_glyphs().get(id)?;
    let palettes = face.file.color_palettes();
    let colors = |palette: color::ColorPalette| {
        palette.colors().iter().map(|color| Rgba::new(color.red, color.green, color.blue, color.alpha)).collect()
    };
    let mut builder = Builder {
        face,
        palette: palettes.get(0).map(colors).unwrap_or_default(),
        ink,
        transform: to_pixels,
        outer_transforms: Vec::new(),
        clips: Vec::new(),
        nodes: Vec::new(),
        outer_nodes: Vec::new(),
    };
    glyph.paint(&face.location, &mut builder).ok()?;
    Some(GlyphArt::Layers(builder.nodes))
}

struct Builder<'a> {
    face: &'a Face<'a>,
    palette: Vec<Rgba>,
    ink: Rgba,
    transform: Transform,
    outer_transforms: Vec<Transform>,
    clips: Vec<Outline>,
    /// What the innermost layer holds so far.
    nodes: Vec<Node>,
    outer_nodes: Vec<Vec<Node>>,
}

impl Builder<'_> {
    fn color(&self, index: u16, alpha: f32) -> Rgba {
        self.palette.get(usize::from(index)).unwrap_or(&self.ink).fade(alpha)
    }

    fn gradient(&self, shape: GradientShape, stops: &[ColorStop], extend: color::Extend, turn: Transform) -> Paint {
        let stop =
            |stop: &ColorStop| Stop { offset: stop.offset, color: self.color(stop.palette_index, stop.alpha).into() };
        let extend = match extend {
            color::Extend::Repeat => Extend::Repeat,
            color::Extend::Reflect => Extend::Reflect,
            _ => Extend::Pad,
        };
        let stops = stops.iter().map(stop).collect();
        Paint::Gradient(Box::new(Gradient { shape, stops, extend, transform: self.transform * turn }))
    }

    fn paint(&self, brush: Brush) -> Paint {
        let point = |point: skrifa::raw::types::Point<f32>| Point::new(point.x, point.y);
        match brush {
            Brush::Solid { palette_index, alpha } => self.color(palette_index, alpha).into(),
            Brush::LinearGradient { p0, p1, color_stops, extend } => {
                let shape = GradientShape::Linear { start: point(p0), end: point(p1) };
                self.gradient(shape, color_stops, extend, Transform::IDENTITY)
            }
            Brush::RadialGradient { c0, r0, c1, r1, color_stops, extend } => {
                let shape =
                    GradientShape::Radial { start: point(c0), start_radius: r0, end: point(c1), end_radius: r1 };
                self.gradient(shape, color_stops, extend, Transform::IDENTITY)
            }
            Brush::SweepGradient { c0, start_angle: start, end_angle: end, color_stops, extend } => {
                // The angles run clockwise from the x axis, where y points up.
                let upright = Transform::scale(1.0, -1.0).about(point(c0));
                self.gradient(
                    GradientShape::Conic { center: point(c0), from: 90.0, start, end },
                    color_stops,
                    extend,
                    upright,
                )
            }
        }
    }
}

impl ColorPainter for Builder<'_> {
    fn push_transform(&mut self, by: color::Transform) {
        self.outer_transforms.push(self.transform);
        self.transform = self.transform * Transform::affine([by.xx, by.yx, by.xy, by.yy, by.dx, by.dy]);
    }

    fn pop_transform(&mut self) {
        self.transform = self.outer_transforms.pop().unwrap_or(self.transform);
    }

    fn push_clip_glyph(&mut self, id: GlyphId) {
        self.clips.push(self.face.outline(id, &self.transform).unwrap_or_default().into());
    }

    fn push_clip_box(&mut self, clip: BoundingBox<f32>) {
        let corners = Rect::from_edges(clip.x_min, clip.y_min, clip.x_max, clip.y_max).corners();
        self.clips.push(Path::polygon(corners).transformed(&self.transform).into());
    }

    fn pop_clip(&mut self) {
        self.clips.pop();
    }

    fn fill(&mut self, brush: Brush<'_>) {
        if let Some((innermost, outer)) = self.clips.split_last() {
            let shape = Node::Shape(Shape::filled(innermost.clone(), self.paint(brush)));
            self.nodes.push(outer.iter().fold(shape, |node, clip| Group::clipped(clip.clone(), vec![node]).into()));
        }
    }

    fn push_layer(&mut self, _: CompositeMode) {
        self.outer_nodes.push(std::mem::take(&mut self.nodes));
    }

    fn pop_layer_with_mode(&mut self, mode: CompositeMode) {
        let below = self.outer_nodes.pop().unwrap_or_default();
        self.nodes = composite(below, std::mem::take(&mut self.nodes), mode);
    }
}

fn composite(below: Vec<Node>, above: Vec<Node>, mode: CompositeMode) -> Vec<Node> {
    let layer = |content: &[Node], composite| MaskLayer { content: content.to_vec(), luminance: false, composite };
    let masked = |nodes: &[Node], mask| vec![Node::from(Group { mask, ..Group::of(nodes.to_vec()) })];
    let inside = |nodes: &[Node], other: &[Node]| masked(nodes, vec![layer(other, MaskComposite::Add)]);
    let outside = |nodes: &[Node], other: &[Node]| {
        let everything = [Node::Shape(Shape::filled(Rect::UNBOUNDED, Rgba::BLACK))];
        masked(nodes, vec![layer(other, MaskComposite::Add), layer(&everything, MaskComposite::Subtract)])
    };
    let (below, above, blend) = match mode {
        CompositeMode::Clear => return Vec::new(),
        CompositeMode::Src => return above,
        CompositeMode::Dest => return below,
        CompositeMode::SrcIn => return inside(&above, &below),
        CompositeMode::DestIn => return inside(&below, &above),
        CompositeMode::SrcOut => return outside(&above, &below),
        CompositeMode::DestOut => return outside(&below, &above),
        CompositeMode::DestOver => (above, below, BlendMode::Normal),
        CompositeMode::SrcAtop => (outside(&below, &above), inside(&above, &below), BlendMode::PlusLighter),
        CompositeMode::DestAtop => (outside(&above, &below), inside(&below, &above), BlendMode::PlusLighter),
        CompositeMode::Xor => (outside(&below, &above), outside(&above, &below), BlendMode::PlusLighter),
        other => (below, above, blend_mode(other)),
    };
    below.into_iter().chain([Group { blend, isolate: true, ..Group::of(above) }.into()]).collect()
}

fn blend_mode(mode: CompositeMode) -> BlendMode {
    match mode {
        CompositeMode::Plus => BlendMode::PlusLighter,
        CompositeMode::Screen => BlendMode::Screen,
        CompositeMode::Overlay => BlendMode::Overlay,
        CompositeMode::Darken => BlendMode::Darken,
        CompositeMode::Lighten => BlendMode::Lighten,
        CompositeMode::ColorDodge => BlendMode::ColorDodge,
        CompositeMode::ColorBurn => BlendMode::ColorBurn,
        CompositeMode::HardLight => BlendMode::HardLight,
        CompositeMode::SoftLight => BlendMode::SoftLight,
        CompositeMode::Difference => BlendMode::Difference,
        CompositeMode::Exclusion => BlendMode::Exclusion,
        CompositeMode::Multiply => BlendMode::Multiply,
        CompositeMode::HslHue => BlendMode::Hue,
        CompositeMode::HslSaturation => BlendMode::Saturation,
        CompositeMode::HslColor => BlendMode::Color,
        CompositeMode::HslLuminosity => BlendMode::Luminosity,
        _ => BlendMode::Normal,
    }
}
