//! What the SVG and Fabric.js writers share.

mod elements;
pub mod fonts;
pub mod gradient;
pub mod images;
mod output;
pub mod shaping;
pub mod words;

use base64::prelude::{BASE64_STANDARD, Engine};
use keyvis_scene::{
    Binding, BlendMode, Color, Diagnostic, ElementIndex, Group, Moment, Node, Paint, Rect, RoundedRect, Scene,
    Transform,
};

pub use self::elements::{Undrawn, elements_below, markers};
pub use self::output::{Flattened, Vectors};

/// Where in the scene a writer stands.
#[derive(Debug, Clone, Copy, Default)]
pub struct Place {
    pub to_canvas: Transform,
    /// What `to_canvas` is once all motion has settled. Kept only for SVG, which can show any moment.
    pub settled: Transform,
    pub element: Option<ElementIndex>,
}

impl Place {
    /// The place of the children of `group`, posed with `transform`.
    pub fn enter(self, group: &Group, transform: Transform) -> Self {
        Self { to_canvas: self.to_canvas * transform, element: group.element.or(self.element), ..self }
    }

    /// The canvas, in these coordinates.
    pub fn canvas(&self, scene: &Scene) -> Rect {
        self.to_canvas.invert().map_or_else(Rect::default, |inverse| inverse.apply_rect(&scene.size.rect()))
    }

    pub fn is_moving(&self) -> bool {
        self.to_canvas != self.settled
    }

    /// About how many canvas pixels one unit covers.
    pub fn zoom(&self) -> f32 {
        let [[a, c, _], [b, d, _], _] = self.to_canvas.0;
        (a * d - b * c).abs().sqrt()
    }

    /// The renderer puts the baselines of upright text on whole device pixels of the settled picture.
    pub fn snap_baseline(&self, y: f32, scale: f32) -> f32 {
        match self.settled.as_affine() {
            Some([_, 0.0, 0.0, d, _, f]) if d > 0.0 => (((y * d + f) * scale).round() / scale - f) / d,
            _ => y,
        }
    }
}

/// Pixels that stand in for nodes.
pub struct Picture {
    pub url: String,
    pub area: Rect,
    pub width: u32,
    pub height: u32,
}

impl Picture {
    /// Draws `area` of `nodes`, grown to whole units, with up to `density` pixels to a unit.
    pub fn draw(scene: &Scene, nodes: &[Node], area: Rect, density: f32, moment: Moment) -> Result<Self, Diagnostic> {
        const MAX_PIXELS: f32 = 8e6;
        let area = whole_units(area);
        let density = density.min((MAX_PIXELS / (area.width * area.height)).sqrt());
        let density = if density > 1.0 { density.floor() } else { density };
        let frame = keyvis_render::render_nodes(scene, nodes, area, density, moment)?;
        let url = data_url("image/png", &crate::encode_png(&frame));
        Ok(Self { url, area, width: frame.width, height: frame.height })
    }
}

pub fn data_url(media_type: &str, bytes: &[u8]) -> String {
    format!("data:{media_type};base64,{}", BASE64_STANDARD.encode(bytes))
}

/// Drops the noise of `f32` arithmetic, and anything that is not a number.
pub fn rounded(value: f32, decimals: i32) -> f64 {
    let unit = 10f64.powi(decimals);
    // Adding zero turns -0 into 0.
    if value.is_finite() { (f64::from(value) * unit).round() / unit + 0.0 } else { 0.0 }
}

/// The name that a stored scene gives to a variant, which is also its name in CSS.
pub fn keyword(variant: impl serde::Serialize) -> String {
    serde_json::to_value(variant).ok().and_then(|name| name.as_str().map(str::to_owned)).unwrap_or_default()
}

/// How a colour follows the palette: `accent`, `shade accent` or `on accent`.
pub fn tone_of(color: Color) -> Option<String> {
    Some(match color.binding? {
        Binding::Tone(tone) => tone.to_string(),
        Binding::Shade(tone) => format!("shade {tone}"),
        Binding::On(tone) => format!("on {tone}"),
    })
}

/// Whether one of `nodes`, or something in them, blends with what was drawn before their parent.
pub fn blend_outwards(nodes: &[Node]) -> bool {
    nodes.iter().any(|node| match node {
        Node::Group(group) => group.blend != BlendMode::Normal || (!group.isolate && blend_outwards(&group.children)),
        _ => false,
    })
}

pub fn is_opaque(paint: &Paint) -> bool {
    match paint {
        Paint::Solid(color) => color.rgba.a == 255,
        Paint::Gradient(gradient) => gradient.stops.iter().all(|stop| stop.color.rgba.a == 255),
        Paint::Pattern(_) => false,
    }
}

/// For a shape whose corners are all alike.
pub fn is_ellipse(shape: &RoundedRect) -> bool {
    let (rect, radius) = (shape.rect, shape.radii[0]);
    (2.0 * radius.x - rect.width).abs() < 0.01 && (2.0 * radius.y - rect.height).abs() < 0.01
}

/// `area`, grown until its edges are whole numbers.
pub fn whole_units(area: Rect) -> Rect {
    Rect::from_edges(area.x.floor(), area.y.floor(), area.right().ceil(), area.bottom().ceil())
}

/// The box around all of `boxes`.
pub fn union(boxes: impl IntoIterator<Item = Rect>) -> Rect {
    boxes.into_iter().fold(Rect::default(), |all, one| all.union(&one))
}
