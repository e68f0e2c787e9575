//! The one way in for the command line, the library, the agent's tools and the studio.

use std::fs;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use keyvis_render::{Drawn, Still};
use keyvis_scene::{Diagnostic, Timeline};

use crate::format::Numbering;
use crate::reel::{Projector, Reel};
use crate::{
    ExportOptions, Format, ImageFormat, Quality, SvgOptions, Vectors, contact_sheet, encode_image, spread_moments, svg,
    unwritable, video, write_file,
};

const SHEET_WIDTH: f32 = 1920.0;

/// How many frames of an export are done.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Progress {
    pub done: u32,
    pub total: u32,
}

#[derive(Debug, Clone, Default)]
pub struct Exported {
    /// 1 for a still.
    pub frames: u32,
    /// What the format could not keep. The page's own diagnostics are in its scene.
    pub diagnostics: Vec<Diagnostic>,
}

/// Writes one design in the format that `path` names.
pub fn export(timeline: Arc<dyn Timeline>, path: &Path, options: &ExportOptions) -> Result<Exported, Diagnostic> {
    export_with(&[timeline], path, options, &mut |_| ControlFlow::Continue(()))
}

/// [`export`], of one design or of several in a row. `observe` hears of each frame; if it breaks, the export ends with
/// the code `cancelled`.
pub fn export_with(
    timelines: &[Arc<dyn Timeline>],
    path: &Path,
    options: &ExportOptions,
    observe: &mut dyn FnMut(Progress) -> ControlFlow<()>,
) -> Result<Exported, Diagnostic> {
    let format = Format::of(path)?;
    options.check(format)?;
    match (format, timelines) {
        (Format::Svg, [timeline]) => return write_svg(&**timeline, path, options),
        (Format::Still(image), [timeline]) => return write_still(&**timeline, image, path, options),
        _ if format.plays() && !timelines.is_empty() => {}
        _ => {
            let message = format!("{} holds one design, not {}", path.display(), timelines.len());
            return Err(Diagnostic::error("conflicting_options", message, "write a video, or one file for each"));
        }
    }
    let reel = Reel::new(timelines, options)?;
    let mut watcher = Watcher { progress: Progress { done: 0, total: reel.frames.len() as u32 }, observe };
    let diagnostics = match (format, Numbering::of(path)) {
        (Format::Video(container), _) => video::write(&reel, container, path, options, &mut watcher)?,
        (Format::Numbered(image), Some(names)) => write_numbered(&reel, image, &names, options.quality, &mut watcher)?,
        _ => crate::gif::write(&reel, path, &mut watcher)?,
    };
    Ok(Exported { frames: watcher.progress.done, diagnostics })
}

pub(crate) struct Watcher<'a> {
    progress: Progress,
    observe: &'a mut dyn FnMut(Progress) -> ControlFlow<()>,
}

impl Watcher<'_> {
    #[cfg(feature = "video")]
    pub(crate) fn is_done(&self) -> bool {
        self.progress.done == self.progress.total
    }

    /// Counts one more frame. Fails if the export is cancelled.
    pub(crate) fn advance(&mut self) -> Result<(), Diagnostic> {
        self.progress.done += 1;
        match (self.observe)(self.progress) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => Err(Diagnostic::error("cancelled", "the export was cancelled", "")),
        }
    }
}

/// The SVG that [`export`] would write, for a caller that must see its warnings first.
pub fn svg_of(timeline: &dyn Timeline, options: &ExportOptions) -> Result<Vectors, Diagnostic> {
    let ExportOptions { moment, outline_text, animated, transparent, scale, .. } = *options;
    let scene = if animated { crate::flipbook(timeline) } else { timeline.scene_at(moment) };
    svg(&scene, &SvgOptions { moment, outline_text, animated, transparent, scale })
}

fn write_svg(timeline: &dyn Timeline, path: &Path, options: &ExportOptions) -> Result<Exported, Diagnostic> {
    let vectors = svg_of(timeline, options)?;
    write_file(path, vectors.text.as_bytes())?;
    Ok(Exported { frames: 1, diagnostics: vectors.diagnostics })
}

fn write_still(
    timeline: &dyn Timeline,
    format: ImageFormat,
    path: &Path,
    options: &ExportOptions,
) -> Result<Exported, Diagnostic> {
    let scene = timeline.scene_at(options.moment);
    if let Some(count) = options.contact_sheet {
        let width = (SHEET_WIDTH * options.scale) as u32;
        let sheet = contact_sheet(timeline, &spread_moments(scene.duration, count), width)?;
        write_file(path, &encode_image(&sheet, format, options.quality)?)?;
        return Ok(Exported { frames: 1, diagnostics: Vec::new() });
    }
    let still = Still::new(&scene, options.moment, &options.render())?;
    let file = if format == ImageFormat::Png && options.quality != Quality::High {
        let opaque = !options.transparent && scene.matte.a == u8::MAX;
        crate::png::encode_rows(still.size(), opaque, |top, rows| still.draw_rows(top, rows))
    } else {
        encode_image(&still.draw(), format, options.quality)?
    };
    write_file(path, &file)?;
    Ok(Exported { frames: 1, diagnostics: still.warnings().to_vec() })
}

fn write_numbered(
    reel: &Reel,
    format: ImageFormat,
    names: &Numbering,
    quality: Quality,
    watcher: &mut Watcher,
) -> Result<Vec<Diagnostic>, Diagnostic> {
    if let Some(folder) = names.path(0).parent() {
        fs::create_dir_all(folder).map_err(|error| unwritable(folder, &error))?;
    }
    let (mut projector, mut file) = (Projector::new(reel), Vec::new());
    for index in reel.frames.clone() {
        if let Drawn { picture, changed: true } = projector.draw(index)? {
            file = encode_image(picture, format, quality)?;
        }
        write_file(&names.path(index), &file)?;
        watcher.advance()?;
    }
    let (mut warnings, beyond) = (projector.into_warnings(), names.path(reel.total()));
    if beyond.exists() {
        let message = format!("{} is not part of this export, which has {} frames", beyond.display(), reel.total());
        warnings.push(Diagnostic::warning("stale_frames", message, "remove the frames of the earlier, longer export"));
    }
    Ok(warnings)
}
