//! Files are written, decoded again, and compared with what the renderer draws.

mod card;
mod frames;
mod stills;
#[cfg(feature = "video")]
mod video;
