//! A video file being written: one stream of pictures, perhaps one of sound.

use std::io;
use std::path::Path;

use ffmpeg_next::{Dictionary, Error, Packet, Rational, codec, format};
use keyvis_scene::Diagnostic;

use super::audio::Soundtrack;
use super::segment::{self, Segment};
use crate::atomic::Draft;
use crate::{Container, FrameRate, unwritable};

const PICTURES: usize = 0;

pub(super) struct Movie<'a> {
    output: format::context::Output,
    draft: Draft,
    path: &'a Path,
    fps: FrameRate,
    soundtrack: Option<Soundtrack<'a>>,
    /// How many frames have been written.
    length: u32,
}

/// What a movie is to hold.
pub(super) struct Contents<'a> {
    pub(super) container: Container,
    pub(super) pictures: codec::Parameters,
    pub(super) tags: Dictionary<'a>,
    pub(super) segment: Segment,
    pub(super) audio: Option<&'a Path>,
}

impl<'a> Movie<'a> {
    pub(super) fn create(path: &'a Path, contents: Contents<'a>) -> Result<Self, Diagnostic> {
        let soundtrack = contents.audio.map(|audio| Soundtrack::open(audio, contents.container)).transpose()?;
        let (_, draft) = Draft::create(path)?;
        // By name, since moving the index to the front opens the file a second time.
        let name = draft
            .path()
            .to_str()
            .ok_or_else(|| unwritable(path, &io::Error::other("its folder's name is not UTF-8")))?;
        let fps = contents.segment.fps;
        let output = begin(name, contents, soundtrack.as_ref()).map_err(failed(path))?;
        Ok(Self { output, draft, path, fps, soundtrack, length: 0 })
    }

    /// Adds one frame's packet, whose times count frames, and the sound that plays with it.
    pub(super) fn push(&mut self, mut packet: Packet) -> Result<(), Diagnostic> {
        // Without a duration the file would end where its last frame starts.
        packet.set_duration(1);
        write_packet(&mut self.output, PICTURES, packet, frame_time(self.fps)).map_err(failed(self.path))?;
        self.length += 1;
        self.add_sound(false)
    }

    pub(super) fn finish(mut self) -> Result<(), Diagnostic> {
        self.add_sound(true)?;
        self.output.write_trailer().map_err(failed(self.path))?;
        drop(self.output);
        self.draft.publish()
    }

    fn add_sound(&mut self, last: bool) -> Result<(), Diagnostic> {
        let Some(soundtrack) = &mut self.soundtrack else { return Ok(()) };
        for packet in soundtrack.until(self.fps.time(self.length), last)? {
            write_packet(&mut self.output, PICTURES + 1, packet, Soundtrack::TIME_BASE).map_err(failed(self.path))?;
        }
        Ok(())
    }
}

/// The length of a frame, in seconds.
pub(super) fn frame_time(fps: FrameRate) -> Rational {
    Rational(fps.seconds as i32, fps.frames as i32)
}

fn begin(name: &str, contents: Contents, soundtrack: Option<&Soundtrack>) -> Result<format::context::Output, Error> {
    let mut output = format::output_as(name, contents.container.name())?;
    let mut stream = output.add_stream(None)?;
    stream.set_parameters(contents.pictures);
    stream.set_metadata(contents.tags);
    stream.set_time_base(frame_time(contents.segment.fps));
    stream.set_avg_frame_rate(frame_time(contents.segment.fps).invert());
    if let Some(soundtrack) = soundtrack {
        let mut stream = output.add_stream(None)?;
        stream.set_parameters(soundtrack.parameters());
        stream.set_time_base(Soundtrack::TIME_BASE);
    }
    if !contents.segment.is_whole() {
        output.set_metadata(Dictionary::from_iter([(segment::TAG, contents.segment.to_string().as_str())]));
    }
    // `bitexact` leaves out random ids, so that a segment made twice is the same file.
    output
        .write_header_with(Dictionary::from_iter([("movflags", "+faststart+write_colr"), ("fflags", "+bitexact")]))?;
    Ok(output)
}

fn write_packet(
    output: &mut format::context::Output,
    stream: usize,
    mut packet: Packet,
    unit: Rational,
) -> Result<(), Error> {
    packet.rescale_ts(unit, output.stream(stream).ok_or(Error::StreamNotFound)?.time_base());
    packet.set_stream(stream);
    packet.write_interleaved(output)
}

fn failed(path: &Path) -> impl Fn(Error) -> Diagnostic {
    move |error| match error {
        Error::Other { errno } => unwritable(path, &io::Error::from_raw_os_error(errno)),
        other => unwritable(path, &io::Error::other(other)),
    }
}
