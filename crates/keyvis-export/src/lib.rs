//! Writes scenes as files: SVG, Fabric.js, images and video.
//!
//! Internal to keyvis; its interface may change in any release. It guarantees that:
//! - a file appears whole or not at all, so a failure or Ctrl-C leaves the old one as it was;
//! - frame `n` shows the moment `n * 1000 / fps`, in every format and in every segment;
//! - memory does not grow with the length of a video;
//! - FFmpeg is touched only for video, and without the `video` feature nothing needs a system library.

mod atomic;
mod export;
mod fabric;
mod format;
mod gif;
mod options;
mod png;
mod reel;
mod sheet;
mod still;
mod svg;
mod vector;
#[cfg_attr(not(feature = "video"), path = "no_video.rs")]
mod video;

pub use atomic::{abandon_writes_and_exit, unwritable, write_file};
pub use export::{Exported, Progress, export, export_with, svg_of};
pub use fabric::fabric;
pub use format::{Container, Format, ImageFormat};
pub use options::{ExportOptions, FrameRate, Quality, Transition};
pub use png::encode_png;
pub use sheet::{contact_sheet, spread_moments};
pub use still::encode_image;
pub use svg::{SvgOptions, flipbook, svg};
pub use vector::{Flattened, Vectors};
#[cfg(feature = "video")]
pub use video::{FFMPEG_LIBRARIES, load_ffmpeg_with};
pub use video::{decode_video, ffmpeg_version, has_encoder, join};
