//! Segments into one video, by copying their packets.

use std::path::{Path, PathBuf};

use ffmpeg_next::{Dictionary, Rescale, codec, media};
use keyvis_scene::Diagnostic;

use super::library;
use super::movie::{Contents, Movie, frame_time};
use super::segment::{self, Segment};
use crate::{Container, Exported, Format, FrameRate};

/// x264 reorders frames by at most this many. A very short segment does so by fewer, so decoding times are given anew.
const H264_DELAY: i64 = 2;

/// Joins videos without encoding them again. Segments of one video go in the order of their frames, and must neither
/// overlap nor leave a gap; whole videos go in the order given.
pub fn join(paths: &[PathBuf], output: &Path, audio: Option<&Path>) -> Result<Exported, Diagnostic> {
    let Format::Video(container) = Format::of(output)? else {
        return Err(refusal(
            "only videos can be joined".to_owned(),
            "end the output's name as the segments' names end",
        ));
    };
    let mut parts = paths.iter().map(|path| Part::survey(path)).collect::<Result<Vec<_>, _>>()?;
    let segment = arrange(&mut parts, container)?;
    let mut diagnostics = Vec::new();
    if !segment.is_whole() {
        let message = format!("the segments hold only frames {:?} of {}", segment.frames, segment.total);
        diagnostics.push(Diagnostic::warning("partial_video", message, "join the result with the rest"));
    }
    if let Some(part) = parts.iter().find(|part| part.has_sound && audio.is_none()) {
        let message = format!("the sound of {} is left out", part.path.display());
        diagnostics.push(Diagnostic::warning("sound_dropped", message, "give the whole soundtrack with --audio"));
    }

    let first = &parts[0];
    let tags = Dictionary::from_iter(first.coding.alpha.then_some(("alpha_mode", "1")));
    let contents = Contents { container, pictures: first.parameters.clone(), tags, segment, audio };
    let mut movie = Movie::create(output, contents)?;
    let mut frames = 0;
    for part in &parts {
        frames += part.copy(&mut movie, frames)?;
    }
    movie.finish()?;
    Ok(Exported { frames, diagnostics })
}

/// Puts the parts in order, and says what they add up to.
fn arrange(parts: &mut [Part], container: Container) -> Result<Segment, Diagnostic> {
    parts.sort_by_key(|part| part.segment.as_ref().map(|segment| segment.frames.start));
    let (Some(first), Some(last)) = (parts.first(), parts.last()) else {
        return Err(refusal("there is nothing to join".to_owned(), "name the segments"));
    };
    if first.coding.codec != library::encoder(container.video_encoder())?.id() {
        let message = format!("{} cannot become .{} without encoding it again", first.path.display(), container.name());
        return Err(refusal(message, "end the output's name as the segments' names end"));
    }
    for (before, after) in parts.iter().zip(&parts[1..]) {
        after.follows(before)?;
    }
    Ok(match (&first.segment, &last.segment) {
        (Some(first), Some(last)) => Segment { frames: first.frames.start..last.frames.end, ..first.clone() },
        _ => Segment { frames: 0..0, total: 0, fps: first.coding.fps },
    })
}

struct Part<'a> {
    path: &'a Path,
    segment: Option<Segment>,
    parameters: codec::Parameters,
    coding: Coding,
    has_sound: bool,
}

/// What must be equal for one decoder to play two streams in a row.
#[derive(PartialEq)]
struct Coding {
    codec: codec::Id,
    size: (i32, i32),
    pixel_format: i32,
    /// H.264's parameter sets.
    header: Vec<u8>,
    alpha: bool,
    fps: FrameRate,
}

impl<'a> Part<'a> {
    /// The file is closed again, since there may be thousands.
    fn survey(path: &'a Path) -> Result<Self, Diagnostic> {
        let (input, index) = library::open(path, media::Type::Video)?;
        let stream = input.stream(index).expect("`open` found this stream");
        let segment = input.metadata().get(segment::TAG).and_then(Segment::parse);
        let fps = match &segment {
            Some(segment) => segment.fps,
            None => FrameRate::new(stream.avg_frame_rate().into()).map_err(|cause| library::unreadable(path, cause))?,
        };
        let parameters = stream.parameters().clone();
        #[expect(unsafe_code, reason = "ffmpeg-next does not wrap these fields")]
        // SAFETY: `parameters` owns the structure, whose `extradata` is null or `extradata_size` bytes long.
        let (raw, header) = unsafe {
            let raw = &*parameters.as_ptr();
            (raw, std::ptr::slice_from_raw_parts(raw.extradata, raw.extradata_size as usize).as_ref())
        };
        let coding = Coding {
            codec: parameters.id(),
            size: (raw.width, raw.height),
            pixel_format: raw.format,
            header: header.unwrap_or_default().to_vec(),
            alpha: stream.metadata().get("alpha_mode").is_some(),
            fps,
        };
        Ok(Self { path, segment, parameters, coding, has_sound: input.streams().best(media::Type::Audio).is_some() })
    }

    fn follows(&self, before: &Self) -> Result<(), Diagnostic> {
        let both = format!("{} and {}", before.path.display(), self.path.display());
        let same_flags = "render every segment from the same input with the same flags";
        if self.coding != before.coding {
            return Err(refusal(format!("{both} differ in size, frame rate, format or quality"), same_flags));
        }
        match (&before.segment, &self.segment) {
            (None, None) => Ok(()),
            (Some(a), Some(b)) if a.total == b.total => match (a.frames.end, b.frames.start) {
                (end, start) if end < start => Err(refusal(
                    format!("frames {end}..{start} are missing between {both}"),
                    format!("render them with --frames {end}..{start}"),
                )),
                (end, start) if end > start => Err(refusal(
                    format!("{both} both hold frame {start}"),
                    "--frames A..B ends before B, so the next segment starts at B",
                )),
                _ => Ok(()),
            },
            _ => Err(refusal(format!("{both} are not segments of one video"), same_flags)),
        }
    }

    /// Appends the part to a movie that has `offset` frames, and says how many it added.
    fn copy(&self, movie: &mut Movie, offset: u32) -> Result<u32, Diagnostic> {
        let (mut input, index) = library::open(self.path, media::Type::Video)?;
        let delay = if self.coding.codec == codec::Id::H264 { H264_DELAY } else { 0 };
        let (mut count, mut start) = (0, None);
        for (stream, mut packet) in
            input.packets().filter(|(stream, packet)| stream.index() == index && !packet.is_corrupt())
        {
            let shown = packet.pts().unwrap_or_default();
            let frame = (shown - *start.get_or_insert(shown)).rescale(stream.time_base(), frame_time(self.coding.fps));
            packet.set_pts(Some(i64::from(offset) + frame));
            packet.set_dts(Some(i64::from(offset + count) - delay));
            movie.push(packet)?;
            count += 1;
        }
        match &self.segment {
            Some(Segment { frames, .. }) if frames.len() != count as usize => {
                let message =
                    format!("{} is cut short: it has {count} of its {} frames", self.path.display(), frames.len());
                Err(refusal(message, format!("render it again with --frames {frames:?}")))
            }
            _ => Ok(count),
        }
    }
}

fn refusal(message: String, hint: impl Into<String>) -> Diagnostic {
    Diagnostic::error("cannot_join", message, hint)
}
