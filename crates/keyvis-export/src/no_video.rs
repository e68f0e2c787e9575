//! What a build without the `video` feature answers in place of `video/`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use image::RgbaImage;
use keyvis_scene::Diagnostic;

use crate::export::Watcher;
use crate::reel::Reel;
use crate::{Container, ExportOptions, Exported};

fn absent<T>() -> Result<T, Diagnostic> {
    Err(Diagnostic::error(
        "video_unavailable",
        "this keyvis was built without its `video` feature, so it has no MP4, WebM or MOV",
        "write .gif or frames/%04d.png, or install FFmpeg's libraries and build without --no-default-features",
    ))
}

pub(crate) fn write(
    _: &Reel,
    _: Container,
    _: &Path,
    _: &ExportOptions,
    _: &mut Watcher,
) -> Result<Vec<Diagnostic>, Diagnostic> {
    absent()
}

pub fn join(_: &[PathBuf], _: &Path, _: Option<&Path>) -> Result<Exported, Diagnostic> {
    absent()
}

pub fn decode_video(_: &Path, _: impl Fn(u32) -> bool) -> Result<BTreeMap<u32, RgbaImage>, Diagnostic> {
    absent()
}

pub fn ffmpeg_version() -> Result<String, Diagnostic> {
    absent()
}

pub fn has_encoder(_: &str) -> bool {
    false
}
