//! Any sound file, as 48 kHz stereo packets that end with the pictures.

use std::collections::VecDeque;
use std::path::Path;

use ffmpeg_next::format::sample::Type::{Packed, Planar};
use ffmpeg_next::format::{self, Sample};
use ffmpeg_next::software::resampling;
use ffmpeg_next::{ChannelLayout, Codec, Error, Packet, Rational, codec, decoder, encoder, frame, media};
use keyvis_scene::Diagnostic;

use super::library::{self, received};
use crate::Container;

const RATE: u32 = 48_000;
const BIT_RATE: usize = 192_000;

pub(super) struct Soundtrack<'a> {
    path: &'a Path,
    source: Source,
    encoder: encoder::Audio,
    /// How many samples the encoder has been given.
    sent: usize,
}

impl<'a> Soundtrack<'a> {
    pub(super) const TIME_BASE: Rational = Rational(1, RATE as i32);

    pub(super) fn open(path: &'a Path, container: Container) -> Result<Self, Diagnostic> {
        let codec = library::encoder(container.audio_encoder())?;
        let (input, stream) = library::open(path, media::Type::Audio)?;
        let layout = if container == Container::Webm { Packed } else { Planar };
        let opened =
            Source::new(input, stream).and_then(|source| Ok((source, open_encoder(codec, Sample::F32(layout))?)));
        let (source, encoder) = opened.map_err(|error| library::unreadable(path, error))?;
        Ok(Self { path, source, encoder, sent: 0 })
    }

    pub(super) fn parameters(&self) -> codec::Parameters {
        (&self.encoder).into()
    }

    /// The packets that are ready once the pictures reach `time` milliseconds. Silence follows a short file.
    pub(super) fn until(&mut self, time: f64, last: bool) -> Result<Vec<Packet>, Diagnostic> {
        let end = (time * f64::from(RATE) / 1000.0).round() as usize;
        self.encode(end, last).map_err(|error| library::unreadable(self.path, error))
    }

    fn encode(&mut self, end: usize, last: bool) -> Result<Vec<Packet>, Error> {
        let (block, mut packets) = (self.encoder.frame_size() as usize, Vec::new());
        while self.sent + block <= end || (last && self.sent < end) {
            let samples = self.source.take(block.min(end - self.sent))?;
            let frame = self.frame_of(&samples);
            self.encoder.send_frame(&frame)?;
            self.sent += samples.len();
            self.collect(&mut packets)?;
        }
        if last {
            self.encoder.send_eof()?;
            self.collect(&mut packets)?;
        }
        Ok(packets)
    }

    fn frame_of(&self, samples: &[(f32, f32)]) -> frame::Audio {
        let mut frame = frame::Audio::new(self.encoder.format(), samples.len(), ChannelLayout::STEREO);
        frame.set_rate(RATE);
        frame.set_pts(Some(self.sent as i64));
        if frame.is_packed() {
            frame.plane_mut(0).copy_from_slice(samples);
        } else {
            let (left, right): (Vec<f32>, Vec<f32>) = samples.iter().copied().unzip();
            frame.plane_mut(0).copy_from_slice(&left);
            frame.plane_mut(1).copy_from_slice(&right);
        }
        frame
    }

    fn collect(&mut self, packets: &mut Vec<Packet>) -> Result<(), Error> {
        let mut packet = Packet::empty();
        while received(self.encoder.receive_packet(&mut packet))? {
            packets.push(std::mem::replace(&mut packet, Packet::empty()));
        }
        Ok(())
    }
}

fn open_encoder(codec: Codec, format: Sample) -> Result<encoder::Audio, Error> {
    let mut encoder = codec::Context::new_with_codec(codec).encoder().audio()?;
    encoder.set_rate(RATE as i32);
    encoder.set_format(format);
    encoder.set_channel_layout(ChannelLayout::STEREO);
    encoder.set_bit_rate(BIT_RATE);
    encoder.set_time_base(Soundtrack::TIME_BASE);
    encoder.set_flags(codec::Flags::GLOBAL_HEADER);
    encoder.open()
}

/// Decodes and resamples only as far as it is asked to.
struct Source {
    input: format::context::Input,
    stream: usize,
    decoder: decoder::Audio,
    resampler: Option<resampling::Context>,
    ready: VecDeque<(f32, f32)>,
    ended: bool,
}

impl Source {
    const FORMAT: Sample = Sample::F32(Packed);

    fn new(input: format::context::Input, stream: usize) -> Result<Self, Error> {
        let parameters = input.stream(stream).ok_or(Error::StreamNotFound)?.parameters();
        let decoder = codec::Context::from_parameters(parameters)?.decoder().audio()?;
        Ok(Self { input, stream, decoder, resampler: None, ready: VecDeque::new(), ended: false })
    }

    fn take(&mut self, count: usize) -> Result<Vec<(f32, f32)>, Error> {
        while self.ready.len() < count && !self.ended {
            self.decode_packet()?;
        }
        Ok((0..count).map(|_| self.ready.pop_front().unwrap_or_default()).collect())
    }

    fn decode_packet(&mut self) -> Result<(), Error> {
        let packet = self.input.packets().find(|(stream, _)| stream.index() == self.stream).map(|(_, packet)| packet);
        self.ended = packet.is_none();
        match packet.map(|packet| self.decoder.send_packet(&packet)) {
            // Players skip a damaged packet too; MP3 files often end in one, made of tags.
            Some(Ok(()) | Err(Error::InvalidData)) => {}
            Some(Err(error)) => return Err(error),
            None => self.decoder.send_eof()?,
        }
        let mut decoded = frame::Audio::empty();
        while received(self.decoder.receive_frame(&mut decoded))? {
            self.resample(&mut decoded)?;
        }
        Ok(())
    }

    fn resample(&mut self, decoded: &mut frame::Audio) -> Result<(), Error> {
        // WAV files give only a number of channels.
        if decoded.channel_layout().is_empty() {
            decoded.set_channel_layout(ChannelLayout::default(decoded.channels().into()));
        }
        let (format, channel_layout, rate) = (decoded.format(), decoded.channel_layout(), decoded.rate());
        let resampler = match self.resampler.take() {
            Some(fitting) if *fitting.input() == (resampling::context::Definition { format, channel_layout, rate }) => {
                fitting
            }
            _ => resampling::Context::get(format, channel_layout, rate, Self::FORMAT, ChannelLayout::STEREO, RATE)?,
        };
        let room = (decoded.samples() + 64) * RATE as usize / rate as usize + 1;
        let mut converted = frame::Audio::new(Self::FORMAT, room, ChannelLayout::STEREO);
        self.resampler.insert(resampler).run(decoded, &mut converted)?;
        self.ready.extend(converted.plane::<(f32, f32)>(0));
        Ok(())
    }
}
