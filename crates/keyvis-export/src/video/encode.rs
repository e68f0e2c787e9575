//! One thread draws ahead through a short queue, while this one feeds the encoder.

use std::path::Path;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread;

use ffmpeg_next::format::Pixel;
use ffmpeg_next::{Dictionary, Error, Packet, codec, color, encoder, frame};
use keyvis_render::{Drawn, Frame, YuvFrame};
use keyvis_scene::{Diagnostic, Size};

use super::colour::Converter;
use super::library::{self, received};
use super::movie::{Contents, Movie, frame_time};
use super::segment::Segment;
use crate::export::Watcher;
use crate::reel::{Picture, Projector, Reel};
use crate::{Container, ExportOptions, Quality};

/// How many frames may wait for the encoder.
const QUEUE: usize = 4;
/// Each of an encoder's threads holds frames of its own, so a large machine would otherwise need gigabytes.
const MAX_THREADS: usize = 8;
/// A page is compiled again on the drawing thread when a track restyles it, and that recurses.
const DRAWING_STACK: usize = 64 << 20;
const MATRIX: color::Space = color::Space::BT709;
const RANGE: color::Range = color::Range::MPEG;

/// `None` repeats the frame before.
type Queued = Result<Option<frame::Video>, Diagnostic>;

pub(crate) fn write(
    reel: &Reel,
    container: Container,
    path: &Path,
    options: &ExportOptions,
    watcher: &mut Watcher,
) -> Result<Vec<Diagnostic>, Diagnostic> {
    let layout = Layout::new(reel, container);
    let mut diagnostics = thread::scope(|scope| {
        let (queue, frames) = sync_channel(QUEUE);
        // Started first, so that the first frame is drawn while FFmpeg loads.
        let drawing = thread::Builder::new()
            .stack_size(DRAWING_STACK)
            .spawn_scoped(scope, move || layout.draw(reel, &queue))
            .map_err(|error| Diagnostic::error("encoding_failed", format!("cannot start a thread: {error}"), ""))?;
        let encoder = open(reel, container, layout, options.quality)?;
        let contents = Contents {
            container,
            pictures: (&encoder).into(),
            tags: Dictionary::new(),
            segment: Segment { frames: reel.frames.clone(), total: reel.total(), fps: reel.fps },
            audio: options.audio.as_deref(),
        };
        encode(frames, encoder, Movie::create(path, contents)?, watcher)?;
        Ok::<_, Diagnostic>(drawing.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })?;
    let padding = (layout.size != reel.size).then(|| {
        let message = format!("H.264 needs even sides, so the video is {} instead of {}", layout.size, reel.size);
        Diagnostic::info("padded_video", message, "its last row or column is repeated; .webm and .mov keep odd sizes")
    });
    diagnostics.extend(padding);
    Ok(diagnostics)
}

/// What the encoder is given.
#[derive(Clone, Copy)]
struct Layout {
    pixels: Pixel,
    size: Size,
}

impl Layout {
    fn new(reel: &Reel, container: Container) -> Self {
        let pixels = match (container, reel.render.transparent) {
            (Container::Mp4, _) | (Container::Webm, false) => Pixel::YUV420P,
            (Container::Webm, true) => Pixel::YUVA420P,
            (Container::Mov, false) => Pixel::YUV444P10LE,
            (Container::Mov, true) => Pixel::YUVA444P10LE,
        };
        let step = if container == Container::Mp4 { 2 } else { 1 };
        let [width, height] = [reel.size.width, reel.size.height].map(|side| side.next_multiple_of(step));
        Self { pixels, size: Size { width, height } }
    }

    fn draw(self, reel: &Reel, queue: &SyncSender<Queued>) -> Vec<Diagnostic> {
        if self.pixels == Pixel::YUV420P {
            return draw_ahead(reel, queue, |yuv: &YuvFrame| {
                Ok(self.frame(self.pixels, yuv.planes.iter().map(Vec::as_slice).zip(yuv.strides)))
            });
        }
        let mut converter = None;
        draw_ahead(reel, queue, |picture: &Frame| {
            let rgba = self.frame(Pixel::RGBA, [(&picture.to_straight()[..], picture.width as usize * 4)]);
            match &mut converter {
                Some(converter) => converter,
                none => none.insert(Converter::new(&rgba, self.pixels, MATRIX, RANGE)?),
            }
            .convert(&rgba)
        })
    }

    /// Copies planes, each given with its stride, into a frame of FFmpeg's.
    fn frame<'a>(self, pixels: Pixel, planes: impl IntoIterator<Item = (&'a [u8], usize)>) -> frame::Video {
        let mut frame = frame::Video::new(pixels, self.size.width, self.size.height);
        for (index, (plane, stride)) in planes.into_iter().enumerate() {
            let pitch = frame.stride(index);
            let used = pitch.min(stride);
            for (to, from) in frame.data_mut(index).chunks_mut(pitch).zip(plane.chunks(stride)) {
                to[..used].copy_from_slice(&from[..used]);
            }
        }
        frame
    }
}

/// Runs until the reel ends or the encoder stops listening, and tells what the frames left out.
fn draw_ahead<P: Picture>(
    reel: &Reel,
    queue: &SyncSender<Queued>,
    mut hand_over: impl FnMut(&P) -> Result<frame::Video, Error>,
) -> Vec<Diagnostic> {
    let mut projector = Projector::new(reel);
    let mut next = |index| match projector.draw(index)? {
        Drawn { picture, changed: true } => library::load().and_then(|()| hand_over(picture).map(Some).map_err(failed)),
        Drawn { changed: false, .. } => Ok(None),
    };
    let _ = reel.frames.clone().try_for_each(|index| queue.send(next(index)).ok());
    projector.into_warnings()
}

fn open(reel: &Reel, container: Container, layout: Layout, quality: Quality) -> Result<encoder::Video, Diagnostic> {
    let codec = library::encoder(container.video_encoder())?;
    let mut encoder = codec::Context::new_with_codec(codec).encoder().video().map_err(failed)?;
    encoder.set_width(layout.size.width);
    encoder.set_height(layout.size.height);
    encoder.set_aspect_ratio((1, 1));
    encoder.set_format(layout.pixels);
    encoder.set_time_base(frame_time(reel.fps));
    encoder.set_frame_rate(Some(frame_time(reel.fps).invert()));
    encoder.set_flags(codec::Flags::GLOBAL_HEADER);
    encoder.set_colorspace(MATRIX);
    encoder.set_color_range(RANGE);
    encoder.set_color_primaries(color::Primaries::BT709);
    encoder.set_color_transfer_characteristic(color::TransferCharacteristic::BT709);
    encoder.open_with(settings(container, quality)).map_err(failed)
}

fn settings(container: Container, quality: Quality) -> Dictionary<'static> {
    let mut settings = match container {
        Container::Mp4 => Dictionary::from_iter([
            ("preset", quality.pick(["ultrafast", "veryfast", "slow"])),
            ("crf", quality.pick(["23", "18", "14"])),
            // What x264's slower presets use. Without it, small coloured text loses its hue.
            ("x264-params", "chroma-qp-offset=-2"),
            // Each colour sample is the mean of four pixels. Untold, a player would shift it to the left.
            ("chroma_sample_location", "center"),
        ]),
        Container::Webm => Dictionary::from_iter([
            ("deadline", quality.pick(["realtime", "realtime", "good"])),
            ("cpu-used", quality.pick(["8", "6", "3"])),
            ("crf", quality.pick(["32", "18", "12"])),
            ("b", "0"),
            ("row-mt", "1"),
            // Hidden frames would put the alpha stream out of step, and cannot be counted when segments are joined.
            ("auto-alt-ref", "0"),
            ("lag-in-frames", "0"),
        ]),
        Container::Mov => Dictionary::from_iter([
            ("profile", "4444"),
            // A fixed quantiser spares the search for one, which takes most of the time. FFmpeg counts it in 118ths.
            ("global_quality", quality.pick(["944", "472", "236"])),
        ]),
    };
    let cores = thread::available_parallelism().map_or(1, usize::from);
    settings.set("threads", &(cores * 3 / 2).min(MAX_THREADS).to_string());
    settings
}

fn encode(
    frames: Receiver<Queued>,
    mut encoder: encoder::Video,
    mut movie: Movie,
    watcher: &mut Watcher,
) -> Result<(), Diagnostic> {
    let mut current = frame::Video::empty();
    for (number, queued) in (0..).zip(frames) {
        if let Some(frame) = queued? {
            current = frame;
            tag(&mut current);
        }
        current.set_pts(Some(number));
        encoder.send_frame(&current).map_err(failed)?;
        drain(&mut encoder, &mut movie)?;
        watcher.advance()?;
    }
    // The queue also ends if drawing panics, and a video that is cut short must not be published.
    if !watcher.is_done() {
        return Err(failed(Error::Eof));
    }
    encoder.send_eof().map_err(failed)?;
    drain(&mut encoder, &mut movie)?;
    movie.finish()
}

/// ProRes takes its tags from each frame.
fn tag(frame: &mut frame::Video) {
    frame.set_color_space(MATRIX);
    frame.set_color_range(RANGE);
    frame.set_color_primaries(color::Primaries::BT709);
    frame.set_color_transfer_characteristic(color::TransferCharacteristic::BT709);
}

fn drain(encoder: &mut encoder::Video, movie: &mut Movie) -> Result<(), Diagnostic> {
    let mut packet = Packet::empty();
    while received(encoder.receive_packet(&mut packet)).map_err(failed)? {
        movie.push(std::mem::replace(&mut packet, Packet::empty()))?;
    }
    Ok(())
}

fn failed(error: Error) -> Diagnostic {
    Diagnostic::error(
        "encoding_failed",
        format!("the video encoder failed: {error}"),
        "try a smaller --size or --scale, or another format",
    )
}
