//! Reading a video back, as a player would.

use std::collections::BTreeMap;
use std::path::Path;

use ffmpeg_next::format::Pixel;
use ffmpeg_next::{Error, codec, decoder, format, frame, media};
use image::RgbaImage;
use keyvis_scene::Diagnostic;

use super::colour::Converter;
use super::library::{self, received};

/// The frames whose numbers are `wanted`, converted as the stream's colour tags say.
pub fn decode_video(path: &Path, wanted: impl Fn(u32) -> bool) -> Result<BTreeMap<u32, RgbaImage>, Diagnostic> {
    let (mut input, index) = library::open(path, media::Type::Video)?;
    decode(&mut input, index, &wanted).map_err(|error| library::unreadable(path, error))
}

fn decode(
    input: &mut format::context::Input,
    index: usize,
    wanted: &dyn Fn(u32) -> bool,
) -> Result<BTreeMap<u32, RgbaImage>, Error> {
    let parameters = input.stream(index).ok_or(Error::StreamNotFound)?.parameters();
    // FFmpeg's own VP9 decoder ignores alpha.
    let libvpx = decoder::find_by_name("libvpx-vp9").filter(|_| parameters.id() == codec::Id::VP9);
    let codec = libvpx.or_else(|| decoder::find(parameters.id())).ok_or(Error::DecoderNotFound)?;
    let mut decoder = codec::Context::from_parameters(parameters)?.decoder().open_as(codec)?;

    let (mut decoded, mut converter) = (frame::Video::empty(), None);
    let (mut frames, mut number) = (BTreeMap::new(), 0);
    let packets = input.packets().filter(|(stream, _)| stream.index() == index).map(|(_, packet)| Some(packet));
    for packet in packets.chain([None]) {
        match packet {
            Some(packet) => decoder.send_packet(&packet)?,
            None => decoder.send_eof()?,
        }
        while received(decoder.receive_frame(&mut decoded))? {
            let converter = match &mut converter {
                Some(converter) => converter,
                none => {
                    none.insert(Converter::new(&decoded, Pixel::RGBA, decoded.color_space(), decoded.color_range())?)
                }
            };
            if wanted(number) {
                frames.insert(number, to_image(&converter.convert(&decoded)?).ok_or(Error::InvalidData)?);
            }
            number += 1;
        }
    }
    Ok(frames)
}

fn to_image(rgba: &frame::Video) -> Option<RgbaImage> {
    let rows = rgba.data(0).chunks(rgba.stride(0)).map(|row| &row[..rgba.width() as usize * 4]);
    RgbaImage::from_raw(rgba.width(), rgba.height(), rows.collect::<Vec<_>>().concat())
}
