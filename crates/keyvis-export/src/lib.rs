//! Internal to keyvis: SVG, Fabric.js, image and video files.

mod fabric;
mod svg;

pub use fabric::fabric;
pub use svg::{Flattened, SvgOptions, Vectors, svg};
