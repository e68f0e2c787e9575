//! PNG at the speed of memory: bands of rows are drawn, filtered and deflated in parallel, then spliced into one stream.

use keyvis_render::{Frame, Pixel, Still, unpremultiply};
use keyvis_scene::Size;
use rayon::prelude::*;
use zlib_rs::adler32::adler32_combine;

/// Few enough to stay in a core's cache, and fixed, so that the file is the same on any number of threads.
const BAND_ROWS: u32 = 4 * Still::BAND;
const ZLIB_HEADER: [u8; 2] = [0x78, 0x01];
/// A stored block's length, zero, and its complement.
const NO_BYTES: [u8; 4] = [0, 0, 0xff, 0xff];
const FILTER_SUB: u8 = 1;
const FILTER_UP: u8 = 2;
const IN_MEMORY: &str = "a picture is not empty, and writing to memory succeeds";

/// RGB if every pixel is opaque, else RGBA.
pub fn encode_png(frame: &Frame) -> Vec<u8> {
    encode_rows(frame.size(), frame.is_opaque(), |top, rows| {
        rows.copy_from_slice(&frame.pixels[top as usize * frame.width as usize..][..rows.len()]);
    })
}

/// `draw` fills whole rows from the given one down. No whole picture is ever held, which saves touching its pages.
pub(crate) fn encode_rows(size: Size, opaque: bool, draw: impl Fn(u32, &mut [Pixel]) + Sync) -> Vec<u8> {
    let width = size.width as usize;
    let band = |pixels: &mut Vec<Pixel>, index| {
        let top = index * BAND_ROWS;
        pixels.resize(BAND_ROWS.min(size.height - top) as usize * width, [0; 4]);
        draw(top, pixels);
        if !opaque {
            pixels.iter_mut().for_each(|pixel| *pixel = unpremultiply(*pixel));
        }
        Band::deflate(pixels.as_flattened(), width * 4, opaque)
    };
    let bands: Vec<_> =
        (0..size.height.div_ceil(BAND_ROWS)).into_par_iter().with_max_len(1).map_init(Vec::new, band).collect();

    let mut file = Vec::with_capacity(bands.iter().map(|band| band.blocks.len() + 12).sum::<usize>() + 128);
    let mut encoder = png::Encoder::new(&mut file, size.width, size.height);
    encoder.set_color(if opaque { png::ColorType::Rgb } else { png::ColorType::Rgba });
    let mut writer = encoder.write_header().expect(IN_MEMORY);
    let checksum = bands.iter().fold(1, |sum, band| adler32_combine(sum, band.checksum, band.length));
    let last_block = [&[1][..], &NO_BYTES, &checksum.to_be_bytes()].concat();
    let blocks = bands.iter().map(|band| &band.blocks[..]);
    for part in [&ZLIB_HEADER[..]].into_iter().chain(blocks).chain([&last_block[..]]) {
        writer.write_chunk(png::chunk::IDAT, part).expect(IN_MEMORY);
    }
    writer.finish().expect(IN_MEMORY);
    file
}

/// Deflate blocks that end on a byte boundary, none of them marked as the last.
struct Band {
    blocks: Vec<u8>,
    /// Adler-32 and length of the filtered rows.
    checksum: u32,
    length: u64,
}

impl Band {
    /// Each row is stored as its difference from the row above; the first, from the pixel to the left.
    fn deflate(rgba: &[u8], stride: usize, opaque: bool) -> Self {
        let mut compressor = fdeflate::Compressor::new(Vec::with_capacity(rgba.len() / 16)).expect(IN_MEMORY);
        let mut line = vec![0; 1 + stride];
        let used = 1 + stride / 4 * if opaque { 3 } else { 4 };
        for start in (0..rgba.len()).step_by(stride) {
            let row = &rgba[start..][..stride];
            if start == 0 {
                line[0] = FILTER_SUB;
                line[1..5].copy_from_slice(&row[..4]);
                subtract(&row[4..], row, &mut line[5..]);
            } else {
                line[0] = FILTER_UP;
                subtract(row, &rgba[start - stride..], &mut line[1..]);
            }
            if opaque {
                drop_alpha(&mut line[1..]);
            }
            compressor.write_data(&line[..used]).expect(IN_MEMORY);
        }
        Self::reopen(compressor.finish().expect(IN_MEMORY), (rgba.len() / stride * used) as u64)
    }

    /// Takes fdeflate's whole zlib stream, which is one final block, and makes it one that others can follow, as
    /// zlib's sync flush does (RFC 1951, 3.2.3 and 3.2.4).
    fn reopen(mut stream: Vec<u8>, length: u64) -> Self {
        let checksum = u32::from_be_bytes(*stream.last_chunk().expect("a zlib stream ends in its checksum"));
        stream.truncate(stream.len() - 4);
        stream.drain(..ZLIB_HEADER.len());
        stream[0] &= !1;
        // fdeflate's end-of-block code ends in a set bit, so the zeros above it are padding. Three of them are the
        // header of an empty stored block, which realigns the stream.
        if stream[stream.len() - 1].leading_zeros() < 3 {
            stream.push(0);
        }
        stream.extend(NO_BYTES);
        Self { blocks: stream, checksum, length }
    }
}

fn subtract(values: &[u8], predicted: &[u8], differences: &mut [u8]) {
    for (difference, (value, predicted)) in differences.iter_mut().zip(values.iter().zip(predicted)) {
        *difference = value.wrapping_sub(*predicted);
    }
}

/// Packs RGBA into the first three quarters of `pixels` as RGB, four pixels at a time.
fn drop_alpha(pixels: &mut [u8]) {
    let pair = |bytes: &[u8]| {
        let both = u64::from_le_bytes(bytes.try_into().expect("two pixels"));
        both & 0xff_ffff | both >> 8 & 0xffff_ff00_0000
    };
    let groups = pixels.len() / 16;
    for group in 0..groups {
        let four = &pixels[group * 16..][..16];
        let packed = u128::from(pair(&four[..8])) | u128::from(pair(&four[8..])) << 48;
        pixels[group * 12..][..12].copy_from_slice(&packed.to_le_bytes()[..12]);
    }
    for pixel in groups * 4..pixels.len() / 4 {
        pixels.copy_within(pixel * 4..pixel * 4 + 3, pixel * 3);
    }
}
