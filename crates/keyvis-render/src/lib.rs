//! Internal to keyvis: a scene and a moment to pixels.

mod frame;

use std::sync::Arc;

use keyvis_scene::{Blob, Diagnostic, Font, Moment, Node, Path, Rect, Scene, Size, Timeline};

pub use frame::{Frame, Pixel, RenderOptions, YuvFrame, unpremultiply};

/// Draws the whole canvas.
pub fn render(scene: &Scene, _moment: Moment, options: &RenderOptions) -> Result<Frame, Diagnostic> {
    let mut frame = Frame::new(options.output_size(scene.size.rect())?);
    frame.pixels.fill(frame::premultiply(scene.matte));
    Ok(frame)
}

/// Draws `area` of `nodes` on nothing, in the coordinates of their parent.
pub fn render_nodes(
    _scene: &Scene,
    _nodes: &[Node],
    area: Rect,
    scale: f32,
    _moment: Moment,
) -> Result<Frame, Diagnostic> {
    Ok(Frame::new(RenderOptions { scale, transparent: true }.output_size(area)?))
}

/// A picture ready to be drawn a few rows at a time, from any thread, so that an encoder needs no whole frame.
pub struct Still(Size);

impl Still {
    /// Drawing is quickest in bands that start at a multiple of this many rows.
    pub const BAND: u32 = 8;

    pub fn new(scene: &Scene, _moment: Moment, options: &RenderOptions) -> Result<Self, Diagnostic> {
        options.output_size(scene.size.rect()).map(Self)
    }

    pub fn size(&self) -> Size {
        self.0
    }

    /// Fills `pixels` with as many whole rows as it holds, starting at row `top`.
    pub fn draw_rows(&self, _top: u32, pixels: &mut [Pixel]) {
        pixels.fill([255; 4]);
    }
}

/// What a [`Player`] has drawn.
pub struct Drawn<'a, T> {
    pub picture: &'a T,
    /// False if it is the picture that the same method last gave.
    pub changed: bool,
}

/// Draws the frames of a video, in any order, redrawing only what differs from the last.
pub struct Player(Frame, YuvFrame);

impl Player {
    pub fn new(timeline: Arc<dyn Timeline>, options: RenderOptions) -> Result<Self, Diagnostic> {
        let size = options.output_size(timeline.scene_at(Moment::Settled).size.rect())?;
        Ok(Self(Frame::new(size), YuvFrame::new(size)))
    }

    /// Before any padding.
    pub fn size(&self) -> Size {
        self.0.size()
    }

    pub fn rgba(&mut self, _moment: Moment) -> Result<Drawn<'_, Frame>, Diagnostic> {
        Ok(Drawn { picture: &self.0, changed: true })
    }

    pub fn yuv(&mut self, _moment: Moment) -> Result<Drawn<'_, YuvFrame>, Diagnostic> {
        Ok(Drawn { picture: &self.1, changed: true })
    }
}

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
pub fn glyph_art(_font: &Font, _id: u32, _size: f32, _ink: keyvis_scene::Rgba) -> Option<GlyphArt> {
    None
}
