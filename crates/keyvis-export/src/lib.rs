//! Writes scenes as files: SVG, Fabric.js, images and video.
//!
//! Internal to keyvis; its interface may change in any release. It guarantees that:
//! - a file appears whole or not at all, so a failure or Ctrl-C leaves the old one as it was;
//! - frame `n` shows the moment `n * 1000 / fps`, in every format and in every segment;
//! - memory does not grow with the length of a video;
//! - FFmpeg is touched only for video, and without the `video` feature nothing needs a system library.

mod atomic;
mod fabric;
mod svg;

pub use atomic::{abandon_writes_and_exit, unwritable, write_atomically, write_file};
pub use fabric::fabric;
pub use svg::{Flattened, SvgOptions, Vectors, svg};
