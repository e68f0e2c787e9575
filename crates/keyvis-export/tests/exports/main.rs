//! Files are written, decoded again, and compared with what the renderer draws.

mod card;
mod fabric;
mod frames;
mod pages;
mod stills;
mod svg;
#[cfg(feature = "video")]
mod video;
