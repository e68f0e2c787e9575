//! Fabric.js 7 JSON: groups, editable text and native shapes, with pixels only for what Fabric cannot draw.
//!
//! Fabric draws a group that has a `clipPath` on a canvas of its own. That hides what lies behind from blend modes,
//! and fails outright if anything inside has an offset shadow. So clips are handed down to the leaves that they cut.

mod clip;
mod group;
mod lines;
mod names;
mod object;
mod paint;
mod shape;
mod text;
mod typeset;

use keyvis_scene::{Diagnostic, Group, Moment, Node, Rect, Scene};
use serde_json::json;

use self::clip::Clip;
use self::object::Object;
use crate::vector::fonts::FontUse;
use crate::vector::shaping::Shaper;
use crate::vector::{Picture, Place, Undrawn, Vectors};

/// Of the `keyvis` key, and of the properties that keyvis adds to objects.
const FORMAT_VERSION: u32 = 1;
const FABRIC_VERSION: &str = "7.0.0";

/// The settled scene, for `canvas.loadFromJSON`.
pub fn fabric(scene: &Scene) -> Result<Vectors, Diagnostic> {
    let mut writer = Writer {
        scene,
        open: Vec::new(),
        undrawn: Undrawn::new(scene),
        shaper: Shaper::default(),
        fonts: FontUse::default(),
        output: Vectors::default(),
    };
    let mut objects = writer.group(&scene.root, &Context::default())?;
    let undrawn = writer.undrawn.take_rest();
    objects.extend(writer.placeholders(undrawn, Place::default()));
    names::assign(scene, &mut objects);

    let Writer { mut fonts, mut output, .. } = writer;
    fonts.add_spare((' '..='~').chain('\u{a0}'..='ÿ').chain("–—‘’“”…€".chars()));
    let fonts = fonts.into_faces(scene, &mut output).into_iter();
    let fonts = fonts.map(|it| json!({"family": it.family, "weight": it.weight, "style": it.style, "src": it.url}));
    let flattened = output.flattened.iter().map(|node| json!({"id": node.id, "reason": node.reason}));
    let document = json!({
        "version": FABRIC_VERSION,
        "width": scene.size.width,
        "height": scene.size.height,
        "background": scene.matte,
        "objects": Vec::from_iter(objects.into_iter().map(|object| object.into_json(Default::default()))),
        "keyvis": {
            "version": FORMAT_VERSION,
            "title": scene.title,
            "duration": scene.duration,
            "palette": scene.palette,
            "customProperties": names::CUSTOM_PROPERTIES,
            "flattened": Vec::from_iter(flattened),
            "fonts": Vec::from_iter(fonts),
        },
    });
    Ok(Vectors { text: format!("{document}\n"), ..output })
}

struct Writer<'a> {
    scene: &'a Scene,
    /// The scene's groups that are being written, outermost first, each with how many of its children are done.
    open: Vec<(&'a Group, usize)>,
    undrawn: Undrawn,
    shaper: Shaper,
    fonts: FontUse,
    output: Vectors,
}

/// What a node inherits from the groups around it.
#[derive(Clone, Default)]
struct Context {
    place: Place,
    clips: Vec<Clip>,
    /// Some group around it has a canvas of its own.
    layered: bool,
    /// Its text is already part of an ancestor's text object.
    text_taken: bool,
}

impl Writer<'_> {
    /// Draws `area` of `nodes` as pixels, and reports that. `None` if none of it is on the canvas.
    fn flatten(
        &mut self,
        nodes: &[Node],
        area: Rect,
        place: Place,
        reason: &'static str,
    ) -> Result<Option<Picture>, Diagnostic> {
        /// Smaller pictures are drawn at twice the size, to stay sharp when zoomed.
        const LARGE_AREA: f32 = 400_000.0;
        let area = area.intersect(&place.canvas(self.scene));
        if area.is_empty() {
            return Ok(None);
        }
        let zoom = place.zoom().ceil();
        let density = if area.width * area.height * zoom * zoom < LARGE_AREA { 2.0 * zoom } else { zoom };
        self.output.report(self.scene, place, area, "Fabric.js", reason);
        Picture::draw(self.scene, nodes, area, density, Moment::Settled).map(Some)
    }

    /// `node` as an image object.
    fn image_of(&mut self, node: Node, place: Place, reason: &'static str) -> Result<Option<Object>, Diagnostic> {
        let area = self.scene.bounds(&node, Moment::Settled);
        Ok(self.flatten(&[node], area, place, reason)?.map(|picture| Object::image(picture).set("flattened", reason)))
    }
}
