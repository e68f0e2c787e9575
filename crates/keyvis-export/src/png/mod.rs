//! PNG at the speed of memory: bands of rows are drawn, filtered and deflated in parallel, then spliced into one stream.

mod deflate;

use fearless_simd::{Level, dispatch};
use keyvis_render::{Frame, Pixel, Still, unpremultiply};
use keyvis_scene::Size;
use rayon::prelude::*;
use zlib_rs::adler32::{adler32, adler32_combine};

use self::deflate::{Block, LAST_BLOCK};

/// Few enough to stay in a core's cache, and fixed, so that the file is the same on any number of threads.
const BAND_ROWS: u32 = 4 * Still::BAND;
const ZLIB_HEADER: [u8; 2] = [0x78, 0x01];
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
    let band = |(pixels, room): &mut (Vec<Pixel>, Vec<u8>), index| {
        let top = index * BAND_ROWS;
        pixels.resize(BAND_ROWS.min(size.height - top) as usize * width, [0; 4]);
        draw(top, pixels);
        room.resize(Block::room_for(pixels.len() * 4 + BAND_ROWS as usize), 0);
        if opaque {
            return dispatch!(Level::new(), _ => Band::deflate::<3>(pixels, width, room));
        }
        pixels.iter_mut().for_each(|pixel| *pixel = unpremultiply(*pixel));
        dispatch!(Level::new(), _ => Band::deflate::<4>(pixels, width, room))
    };
    let bands: Vec<_> = (0..size.height.div_ceil(BAND_ROWS)).into_par_iter().map_init(Default::default, band).collect();

    let mut file = Vec::with_capacity(bands.iter().map(|band| band.blocks.len() + 12).sum::<usize>() + 128);
    let mut encoder = png::Encoder::new(&mut file, size.width, size.height);
    encoder.set_color(if opaque { png::ColorType::Rgb } else { png::ColorType::Rgba });
    let mut writer = encoder.write_header().expect(IN_MEMORY);
    let checksum = bands.iter().fold(1, |sum, band| adler32_combine(sum, band.checksum, band.length));
    let last_block = [&LAST_BLOCK[..], &checksum.to_be_bytes()].concat();
    let blocks = bands.iter().map(|band| &band.blocks[..]);
    for part in [&ZLIB_HEADER[..]].into_iter().chain(blocks).chain([&last_block[..]]) {
        writer.write_chunk(png::chunk::IDAT, part).expect(IN_MEMORY);
    }
    writer.finish().expect(IN_MEMORY);
    file
}

struct Band {
    blocks: Vec<u8>,
    /// Adler-32 and length of the filtered rows.
    checksum: u32,
    length: u64,
}

impl Band {
    /// Each row is stored as its difference from the row above; the first, from the pixel to the left. Inlined, so
    /// that it is compiled for each level of CPU.
    #[inline(always)]
    fn deflate<const CHANNELS: usize>(pixels: &[Pixel], width: usize, room: &mut [u8]) -> Self {
        let (mut block, mut checksum) = (Block::begin(room), 1);
        let mut line = vec![[0; CHANNELS]; width];
        for start in (0..pixels.len()).step_by(width) {
            let row = &pixels[start..][..width];
            let filter = if start == 0 {
                subtract(row, &[[0; 4]], &mut line);
                subtract(&row[1..], row, &mut line[1..]);
                FILTER_SUB
            } else {
                subtract(row, &pixels[start - width..], &mut line);
                FILTER_UP
            };
            for bytes in [&[filter], line.as_flattened()] {
                block.write(bytes);
                checksum = adler32(checksum, bytes);
            }
        }
        Self { blocks: block.finish(), checksum, length: (pixels.len() * CHANNELS + pixels.len() / width) as u64 }
    }
}

#[inline(always)]
fn subtract<const CHANNELS: usize>(pixels: &[Pixel], predicted: &[Pixel], differences: &mut [[u8; CHANNELS]]) {
    for (difference, (pixel, predicted)) in differences.iter_mut().zip(pixels.iter().zip(predicted)) {
        for channel in 0..CHANNELS {
            difference[channel] = pixel[channel].wrapping_sub(predicted[channel]);
        }
    }
}
