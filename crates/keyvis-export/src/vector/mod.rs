//! What the SVG and Fabric.js writers share.

pub mod fonts;
pub mod gradient;
pub mod images;
pub mod shaping;
pub mod words;

use std::collections::{HashMap, HashSet};

use base64::prelude::{BASE64_STANDARD, Engine};
use keyvis_scene::{
    Binding, BlendMode, Color, Diagnostic, Element, ElementIndex, Group, Moment, Node, Outline, Paint, Path, Rect,
    RoundedRect, Scene, Transform,
};

/// A document in a vector format, and what the format could not hold.
#[derive(Debug, Clone, Default)]
pub struct Vectors {
    pub text: String,
    /// Tell of the flattened nodes, and of anything else that was lost.
    pub diagnostics: Vec<Diagnostic>,
    pub flattened: Vec<Flattened>,
}

/// A node that was embedded as pixels.
#[derive(Debug, Clone, PartialEq)]
pub struct Flattened {
    /// The element that it belongs to.
    pub id: Option<String>,
    /// On the canvas.
    pub area: Rect,
    /// What the format lacks, such as "perspective".
    pub reason: &'static str,
}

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
        let area = Rect::from_edges(area.x.floor(), area.y.floor(), area.right().ceil(), area.bottom().ceil());
        let density = density.min((MAX_PIXELS / (area.width * area.height)).sqrt());
        let density = if density > 1.0 { density.floor() } else { density };
        let frame = keyvis_render::render_nodes(scene, nodes, area, density, moment)?;
        let url = data_url("image/png", &crate::encode_png(&frame));
        Ok(Self { url, area, width: frame.width, height: frame.height })
    }
}

impl Vectors {
    /// Records that `area` became pixels, since `format` lacks `reason`.
    pub(crate) fn report(&mut self, scene: &Scene, place: Place, area: Rect, format: &str, reason: &'static str) {
        let element = place.element.map(|index| &scene.elements[index]);
        let subject = element.map_or("the page".to_owned(), |element| format!("`{}`", element.id));
        let diagnostic = Diagnostic::warning(
            "embedded_as_pixels",
            format!("part of {subject} is embedded as pixels, since {format} has no {reason}"),
            format!("do without the {reason} if that part must stay editable"),
        );
        self.warn(diagnostic.at(element.and_then(|element| element.span.clone())));
        let id = element.map(|element| element.id.clone());
        self.flattened.push(Flattened { id, area: place.to_canvas.apply_rect(&area), reason });
    }

    pub(crate) fn warn(&mut self, diagnostic: Diagnostic) {
        if self.diagnostics.last() != Some(&diagnostic) {
            self.diagnostics.push(diagnostic);
        }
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

/// An element's `data-kv-*` markers, without that prefix.
pub fn markers(element: &Element) -> impl Iterator<Item = (&'static str, &str)> {
    let all = [
        ("id", Some(element.id.as_str())),
        ("role", element.role.as_deref()),
        ("group", element.group.as_deref()),
        ("layout", element.layout.as_deref()),
        ("tone", element.tone.map(|tone| tone.name())),
        ("emphasis", element.emphasis.then_some("true")),
    ];
    all.into_iter().filter_map(|(name, value)| Some((name, value?)))
}

/// How a colour follows the palette: `accent`, `shade accent` or `on accent`.
pub fn tone_of(color: Color) -> Option<String> {
    Some(match color.binding? {
        Binding::Tone(tone) => tone.to_string(),
        Binding::Shade(tone) => format!("shade {tone}"),
        Binding::On(tone) => format!("on {tone}"),
    })
}

/// The elements drawn below `group`, which would go unnamed if it became one picture.
pub fn elements_below(group: &Group) -> Vec<ElementIndex> {
    let mut elements = Vec::new();
    group.visit(&mut |node| {
        if let Node::Group(inner) = node {
            elements.extend(inner.element);
        }
    });
    elements.sort_unstable();
    elements.dedup();
    elements
}

/// The marked elements that draw nothing, under the nearest element around them that does.
pub struct Undrawn(HashMap<Option<ElementIndex>, Vec<ElementIndex>>);

impl Undrawn {
    pub fn new(scene: &Scene) -> Self {
        let drawn = HashSet::<_>::from_iter(elements_below(&scene.root).into_iter().chain(scene.root.element));
        let mut under = HashMap::<_, Vec<_>>::new();
        for (index, element) in scene.elements.iter().enumerate().filter(|(index, _)| !drawn.contains(index)) {
            if element.named || markers(element).count() > 1 {
                let holder = scene.lineage(element).filter_map(|it| it.parent).find(|parent| drawn.contains(parent));
                under.entry(holder).or_default().push(index);
            }
        }
        Self(under)
    }

    pub fn take(&mut self, group: &Group) -> Vec<ElementIndex> {
        group.element.and_then(|holder| self.0.remove(&Some(holder))).unwrap_or_default()
    }

    /// Those that no group has taken.
    pub fn take_rest(&mut self) -> Vec<ElementIndex> {
        let mut rest = Vec::from_iter(self.0.drain().flat_map(|(_, elements)| elements));
        rest.sort_unstable();
        rest
    }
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

/// All of `area` but `hole`.
pub fn around(hole: Path, area: Rect) -> Outline {
    let mut path = Path::polygon(area.union(&hole.bounds()).corners());
    path.0.extend(hole.0);
    Outline::Path { path, even_odd: true }
}
