//! The semantic SVG: a named group for each element, live text, native shapes, and everything that it needs inside it.

mod animation;
mod backdrop;
mod effects;
mod flipbook;
mod group;
mod markup;
mod shape;
mod text;

use std::collections::HashMap;

use keyvis_scene::{AssetIndex, Diagnostic, Moment, Node, Rect, Scene, Shape};

use self::animation::Animations;
use self::backdrop::{Level, Piece};
pub use self::flipbook::flipbook;
use self::markup::{Definitions, Tag};
use crate::vector::fonts::{FontUse, quoted};
use crate::vector::shaping::Shaper;
use crate::vector::{Place, Undrawn, Vectors};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SvgOptions {
    /// Ignored when `animated`.
    pub moment: Moment,
    /// Glyphs as paths, for programs that lack the fonts.
    pub outline_text: bool,
    /// Tracks as CSS animations, which play in a browser. Those that restyle need the scene to be a [`flipbook`].
    pub animated: bool,
    /// Leaves out the matte.
    pub transparent: bool,
    /// Multiplies the stated width and height; coordinates stay canvas pixels.
    pub scale: f32,
}

impl Default for SvgOptions {
    fn default() -> Self {
        Self { moment: Moment::Settled, outline_text: false, animated: false, transparent: false, scale: 1.0 }
    }
}

/// The same scene and options give the same bytes.
pub fn svg(scene: &Scene, options: &SvgOptions) -> Result<Vectors, Diagnostic> {
    let options = SvgOptions { moment: if options.animated { Moment::Settled } else { options.moment }, ..*options };
    let mut writer = Writer {
        scene,
        options,
        place: Place::default(),
        undrawn: Undrawn::new(scene),
        levels: vec![Level::isolated()],
        definitions: Definitions::default(),
        animations: Animations::default(),
        shaper: Shaper::default(),
        fonts: FontUse::default(),
        images: HashMap::new(),
        output: Vectors::default(),
    };
    if !options.transparent && scene.matte.a > 0 {
        writer.draw(&[Node::Shape(Shape::filled(scene.size.rect(), scene.matte))])?;
    }
    writer.group(&scene.root)?;
    let undrawn = writer.undrawn.take_rest();
    writer.add_empty(undrawn);
    Ok(writer.finish())
}

struct Writer<'a> {
    scene: &'a Scene,
    options: SvgOptions,
    place: Place,
    undrawn: Undrawn,
    /// What has been drawn so far in each open group, outermost first.
    levels: Vec<Level>,
    definitions: Definitions,
    animations: Animations,
    shaper: Shaper,
    fonts: FontUse,
    /// The id and natural size of each image that has been embedded; `None` if it could not be.
    images: HashMap<AssetIndex, Option<(String, Rect)>>,
    output: Vectors,
}

impl Writer<'_> {
    /// Adds `nodes` to the innermost open group.
    fn draw(&mut self, nodes: &[Node]) -> Result<(), Diagnostic> {
        for node in nodes {
            let tag = match node {
                Node::Group(group) => {
                    self.group(group)?;
                    continue;
                }
                Node::Shape(shape) => self.shape(shape)?,
                Node::Shadow(shadow) => self.box_shadow(shadow),
                Node::Text(text) => self.text(text)?,
                Node::Image(image) => self.image(image),
            };
            self.add(Piece::leaf(tag, self.scene.bounds(node, self.options.moment)).covering(node));
        }
        Ok(())
    }

    fn add(&mut self, piece: Piece) {
        self.levels.last_mut().expect("the canvas stays open").pieces.push(piece);
    }

    /// What `draw` adds, at `place` and within `level`.
    fn collect(
        &mut self,
        level: Level,
        place: Place,
        draw: impl FnOnce(&mut Self) -> Result<(), Diagnostic>,
    ) -> Result<Vec<Piece>, Diagnostic> {
        let outer = std::mem::replace(&mut self.place, place);
        self.levels.push(level);
        draw(self)?;
        self.place = outer;
        Ok(self.levels.pop().map_or_else(Vec::new, |level| level.pieces))
    }

    /// The content of a mask or a pattern.
    fn draw_apart(&mut self, nodes: &[Node]) -> Result<Vec<Tag>, Diagnostic> {
        let pieces = self.collect(Level::isolated(), self.place, |writer| writer.draw(nodes))?;
        Ok(pieces.into_iter().map(Piece::into_tag).collect())
    }

    fn finish(mut self) -> Vectors {
        let (scene, scale) = (self.scene, self.options.scale);
        let faces = self.fonts.into_faces(scene, &mut self.output).into_iter().map(|face| {
            let (family, weight, style, url) = (quoted(face.family), face.weight, face.style, face.url);
            format!("@font-face{{font-family:{family};font-weight:{weight};font-style:{style};src:url({url})}}")
        });
        let sheets = faces.chain(self.animations.into_sheet()).map(|sheet| Tag::new("style").text(&sheet));
        let root = Tag::new("svg")
            .set("xmlns", "http://www.w3.org/2000/svg")
            .set("xmlns:xlink", "http://www.w3.org/1999/xlink")
            .number("width", (scene.size.width as f32 * scale).round())
            .number("height", (scene.size.height as f32 * scale).round())
            .set("viewBox", format_args!("0 0 {} {}", scene.size.width, scene.size.height))
            .set("text-rendering", "geometricPrecision");
        let root = scene.palette.iter().fold(root, |root, (tone, color)| root.set(&format!("data-kv-{tone}"), color));
        let root = root
            .children((!scene.title.is_empty()).then(|| Tag::new("title").text(&scene.title)))
            .children(self.levels.into_iter().flat_map(|level| level.pieces).map(Piece::into_tag))
            .child(self.definitions.into_tag().children(sheets));
        Vectors { text: format!("{root}\n"), ..self.output }
    }
}
