//! Video, through FFmpeg's libraries in this process.

mod audio;
mod colour;
mod decode;
mod encode;
mod join;
mod library;
mod movie;
mod segment;

pub use decode::decode_video;
pub(crate) use encode::write;
pub use join::join;
pub use library::{FFMPEG_LIBRARIES, ffmpeg_version, has_encoder, load_ffmpeg_with};
