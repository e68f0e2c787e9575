//! A scene and a moment, to pixels that look like Chromium's.
//!
//! Internal to keyvis; its interface may change in any release. It guarantees that:
//! - a picture depends on the scene, the moment and the options alone: not on the processor, the number of threads or
//!   the frames drawn before. A [`Player`] gives the bytes that [`render`] gives, and an entrance ends on the still;
//! - no numbers in a scene make it panic. What would take too much work is refused with a diagnostic;
//! - nothing is left out in silence. [`Still`] and [`Player`] draw around an image that cannot be decoded, and keep a
//!   warning. [`render`] and [`render_nodes`], which give only pixels, fail with it.
//!
//! **Planning** (`plan`) walks the scene and turns it into ops in target pixels: fills, and wrappers for opacity, clips,
//! masks and blending. Whatever reads neighbouring pixels (blurs, backdrops, SVG filters, perspective) is drawn there
//! and then, on a layer that is as small as its detail allows, and becomes a fill with a picture. Each op, mask and
//! picture is named by a hash of what decides it, so one made for the last frame is found again, even in a new scene.
//!
//! **Drawing** (`draw`) works on blocks of 8x8 pixels, a tile of them at a time, with no surface the size of the canvas.
//! A mask stores only the blocks that an edge crosses, so a large shape costs its outline, and the blocks that it covers
//! opaquely are not drawn below it. The loops over blocks are in `kernel`.
//!
//! **Motion.** Shapes and glyphs that move are filled again at their exact place, which costs no more than resampling
//! them and keeps them sharp. What is costly to shade moves as a layer. The player compares each frame's fills with the
//! last one's, and draws and converts to YUV only the blocks that the differing ones touch.

mod cache;
mod draw;
mod frame;
mod glyph;
mod grid;
mod image_file;
mod kernel;
mod mask;
mod op;
mod outline;
mod picture;
mod plan;
mod player;
mod still;

pub use frame::{Frame, Pixel, RenderOptions, YuvFrame, unpremultiply};
pub use glyph::{GlyphArt, glyph_art};
pub use image_file::{bad_image, open_image, upright_pixels};
pub use player::{Drawn, Player};
pub use still::{Still, render, render_nodes};
