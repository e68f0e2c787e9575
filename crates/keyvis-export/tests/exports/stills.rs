use std::io::{Cursor, Read};

use keyvis_export::{ExportOptions, Quality, contact_sheet, encode_png, export, spread_moments};
use keyvis_render::Frame;
use keyvis_scene::{Moment, Size};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::card::{Card, Folder, PATCHES, mean_error, open, patch_error, transparent};

#[test]
fn png_and_webp_are_lossless_with_alpha() {
    let (folder, card) = (Folder::new(), Card::new(3));
    for name in ["a.png", "a.webp"] {
        for (transparent, quality) in [(false, Quality::Standard), (true, Quality::Standard), (true, Quality::High)] {
            let path = folder.export(card, name, &ExportOptions { transparent, quality, ..ExportOptions::default() });
            assert_eq!(image::open(&path).unwrap().color().has_alpha(), transparent, "{name}");
            assert!(open(&path) == card.at(Moment::Settled, transparent), "{name}");
        }
    }
    assert_eq!(open(&folder.path("a.png"))[(140, 16)][3], 128);
}

#[test]
fn jpeg_keeps_flat_colours() {
    let (folder, card) = (Folder::new(), Card::new(3));
    let options = ExportOptions { moment: Moment::At(40.0), ..ExportOptions::default() };
    let (expected, actual) = (card.at(options.moment, false), open(&folder.export(card, "a.jpg", &options)));
    assert!(patch_error(&expected, &actual) <= 2 && mean_error(&expected, &actual) < 1.0);
}

#[test]
fn scale_multiplies_the_size() {
    let folder = Folder::new();
    let picture =
        open(&folder.export(Card::new(1), "a.png", &ExportOptions { scale: 2.0, ..ExportOptions::default() }));
    assert_eq!((picture.dimensions(), picture[(63, 63)].0), ((320, 128), [0, 200, 80, 255]));
}

#[test]
fn what_a_format_cannot_hold_is_refused() {
    let folder = Folder::new();
    let plain = ExportOptions::default;
    for (name, options) in [
        ("a.jpg", transparent()),
        ("a.mp4", transparent()),
        ("a.png", ExportOptions { frames: Some(0..2), ..plain() }),
        ("a.gif", ExportOptions { audio: Some("a.wav".into()), ..plain() }),
        ("a.gif", ExportOptions { fps: "60".parse().unwrap(), ..plain() }),
        ("a.mp4", ExportOptions { moment: Moment::At(1.0), ..plain() }),
        ("a.svg", ExportOptions { contact_sheet: Some(4), ..plain() }),
        ("a.png", ExportOptions { contact_sheet: Some(4), ..transparent() }),
        ("a.webp", ExportOptions { animated: true, ..plain() }),
    ] {
        let refusal = export(Card::new(3).timeline(), &folder.path(name), &options).unwrap_err();
        assert_eq!(&*refusal.code, "conflicting_options", "{name}");
    }
    assert_eq!(folder.count(), 0);
}

#[test]
fn a_contact_sheet_shows_each_moment_with_a_label() {
    let moments = spread_moments(1000.0, 3);
    assert_eq!(moments, [0.0, 500.0, 1000.0].map(Moment::At));
    // One column, at the card's own size, with gaps of four pixels.
    let (card, sheet) = (Card::new(30), contact_sheet(&Card::new(30), &moments, 168).unwrap());
    let sheet = image::RgbaImage::from_raw(sheet.width, sheet.height, sheet.to_straight()).unwrap();
    let tops: Vec<_> =
        (1..sheet.height()).filter(|&y| sheet[(10, y)][1] == PATCHES[0].g && sheet[(10, y - 1)][0] == 0x2b).collect();
    assert_eq!(tops.len(), 3);
    for (top, moment) in tops.into_iter().zip(moments) {
        assert!(image::imageops::crop_imm(&sheet, 4, top, 160, 64).to_image() == card.at(moment, false));
        assert!(image::imageops::crop_imm(&sheet, 4, top + 64, 60, 16).to_image().pixels().any(|pixel| pixel[0] > 150));
    }
}

/// Inflates a PNG's data with zlib, which checks the checksum that image decoders skip.
fn inflate(mut chunks: &[u8]) -> Vec<u8> {
    let (mut stream, mut rows) = (Vec::new(), Vec::new());
    while let Some((length, rest)) = chunks.split_first_chunk() {
        let (kind, data) = rest[..4 + u32::from_be_bytes(*length) as usize].split_at(4);
        stream.extend(if kind == b"IDAT" { data } else { &[] });
        chunks = &rest[data.len() + 8..];
    }
    flate2::read::ZlibDecoder::new(Cursor::new(stream)).read_to_end(&mut rows).unwrap();
    rows
}

proptest! {
    #![proptest_config(Config { cases: 64, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() })]

    #[test]
    fn spliced_bands_are_one_sound_stream(
        (width, height) in (1..40_u32, 1..140_u32),
        runs in prop::collection::vec((any::<[u8; 4]>(), 1..200_usize), 1..30),
        opaque: bool,
    ) {
        let colours = runs.iter().flat_map(|&([r, g, b, a], length)| vec![[r, g, b, if opaque { 255 } else { a }]; length]);
        let bytes: Vec<_> = colours.cycle().take((width * height) as usize).flatten().collect();
        let frame = Frame::from_straight(Size { width, height }, &bytes);
        let file = encode_png(&frame);
        prop_assert_eq!(image::load_from_memory(&file).unwrap().into_rgba8().into_raw(), frame.to_straight());
        prop_assert_eq!(inflate(&file[8..]).len() as u32, height * (1 + width * if frame.is_opaque() { 3 } else { 4 }));
    }
}
