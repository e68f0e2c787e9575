use std::f32::consts::TAU;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use ffmpeg_next::{codec, color, format, frame, media};
use image::RgbaImage;
use keyvis_export::{ExportOptions, Quality, Transition, decode_video, export, join};
use keyvis_scene::Size;

use crate::card::{Card, Folder, mean_error, number_on, patch_error, transparent};
use crate::frames::{sequence, write_sequence};

const NAMES: [&str; 3] = ["a.mp4", "a.webm", "a.mov"];

fn decode(path: &Path) -> Vec<RgbaImage> {
    decode_video(path, |_| true).unwrap().into_values().collect()
}

/// When each frame is shown and when the file ends, in milliseconds.
fn timing(path: &Path) -> (Vec<i64>, i64) {
    let mut input = format::input(path).unwrap();
    let packets = input.packets().filter(|(stream, _)| stream.index() == 0);
    let mut times: Vec<_> = packets
        .map(|(stream, packet)| (packet.pts().unwrap() as f64 * f64::from(stream.time_base()) * 1e3).round() as i64)
        .collect();
    times.sort();
    (times, input.duration() / 1000)
}

#[test]
fn every_format_decodes_to_the_rendered_frames() {
    let (folder, card) = (Folder::new(), Card::new(10));
    let cases = [("a.mp4", false), ("a.webm", false), ("a.mov", false), ("a.webm", true), ("a.mov", true)];
    for (name, transparent) in cases {
        let frames = decode(&folder.export(card, name, &ExportOptions { transparent, ..ExportOptions::default() }));
        assert_eq!(frames.len(), 10, "{name}");
        for (index, frame) in (0..).zip(&frames) {
            let expected = card.frame(index, transparent);
            let (flat, mean) = (patch_error(&expected, frame), mean_error(&expected, frame));
            assert!(
                flat <= 2 && mean < 2.5,
                "{name}, frame {index}: flat colours are off by {flat}, the mean by {mean}"
            );
            assert!(expected[(150, 60)][3].abs_diff(frame[(150, 60)][3]) <= 1, "{name}: the background's alpha");
        }
    }
}

#[test]
fn no_frame_is_lost_at_any_length() {
    let folder = Folder::new();
    for (name, length) in NAMES.into_iter().flat_map(|name| [1, 2, 3, 4, 5, 31].map(|length| (name, length))) {
        let path = folder.export(Card::new(length), name, &ExportOptions::default());
        assert!(decode(&path).iter().map(number_on).eq(0..length), "{name} of {length}");
        let (times, end) = timing(&path);
        assert!(times.into_iter().eq((0..length).map(|frame| (f64::from(frame) / 0.03).round() as i64)));
        assert!(end.abs_diff(i64::from(length) * 1000 / 30) <= 1, "{name} of {length} ends at {end}");
    }
}

#[test]
fn streams_are_tagged_bt709() {
    let folder = Folder::new();
    for name in NAMES {
        let input = format::input(&folder.export(Card::new(2), name, &ExportOptions::default())).unwrap();
        let tags =
            codec::Context::from_parameters(input.stream(0).unwrap().parameters()).unwrap().decoder().video().unwrap();
        assert_eq!((tags.color_space(), tags.color_range()), (color::Space::BT709, color::Range::MPEG), "{name}");
        assert_eq!(tags.color_primaries(), color::Primaries::BT709, "{name}");
        assert_eq!(tags.color_transfer_characteristic(), color::TransferCharacteristic::BT709, "{name}");
    }
}

#[test]
fn a_standard_mp4_is_veryfast_at_crf_18_with_its_index_first() {
    let file = fs::read(Folder::new().export(Card::new(2), "a.mp4", &ExportOptions::default())).unwrap();
    let file = String::from_utf8_lossy(&file);
    assert!([" crf=18.0 ", " subme=2 ", " bframes=3 "].iter().all(|setting| file.contains(setting)));
    assert!(file.find("moov").unwrap() < file.find("mdat").unwrap());
}

#[test]
fn odd_sizes_are_padded_only_for_h264() {
    let (folder, card) = (Folder::new(), Card { size: Size { width: 161, height: 63 }, ..Card::new(2) });
    for (name, options, size) in [
        ("a.mp4", ExportOptions::default(), (162, 64)),
        ("a.webm", ExportOptions::default(), (161, 63)),
        ("a.webm", transparent(), (161, 63)),
        ("a.mov", transparent(), (161, 63)),
    ] {
        let exported = export(card.timeline(), &folder.path(name), &options).unwrap();
        assert_eq!(exported.diagnostics.len(), usize::from(name == "a.mp4"));
        let frame = &decode(&folder.path(name))[1];
        assert_eq!(frame.dimensions(), size, "{name}");
        assert!(patch_error(&card.frame(1, options.transparent), frame) <= 2, "{name}");
    }
}

#[test]
fn transitions_in_yuv_match_those_in_rgb() {
    let folder = Folder::new();
    for transition in [Transition::Cut, Transition::Fade, Transition::Slide] {
        write_sequence(&folder.path("a.mp4"), transition);
        let (expected, actual) = (sequence(transition), decode(&folder.path("a.mp4")));
        assert_eq!(expected.len(), actual.len());
        let worst = expected.iter().zip(&actual).map(|(a, b)| mean_error(a, b)).fold(0.0, f32::max);
        assert!(worst < 4.0, "{transition:?}: {worst}");
    }
}

fn segment(folder: &Folder, name: &str, frames: Range<u32>, options: &ExportOptions) -> PathBuf {
    folder.export(
        Card::new(20),
        &format!("{}-{name}", frames.start),
        &ExportOptions { frames: Some(frames), ..options.clone() },
    )
}

#[test]
fn joined_segments_have_the_frames_and_timing_of_one_export() {
    let folder = Folder::new();
    let cases = [("a.mp4", ExportOptions::default()), ("a.webm", transparent()), ("a.mov", transparent())];
    for (name, options) in cases {
        let segments = [11..20, 0..1, 1..9, 9..11].map(|frames| segment(&folder, name, frames, &options));
        let joined = folder.path(&format!("joined-{name}"));
        let outcome = join(&segments, &joined, None).unwrap();
        assert_eq!((outcome.frames, outcome.diagnostics), (20, Vec::new()));
        assert_eq!(timing(&joined), timing(&folder.export(Card::new(20), name, &options)), "{name}");
        let parts: Vec<_> = [1, 2, 3, 0].into_iter().flat_map(|index| decode(&segments[index])).collect();
        assert!(decode(&joined) == parts, "{name} was changed by joining");
        assert!(mean_error(&Card::new(20).frame(12, options.transparent), &parts[12]) < 2.5);
    }
}

/// Not always with the same bytes: x264's AVX-512 code can choose differently from one run to the next.
#[test]
fn a_segment_made_again_has_the_same_frames() {
    let folder = Folder::new();
    for name in NAMES {
        let [first, again] = [(); 2].map(|()| decode(&segment(&folder, name, 5..12, &ExportOptions::default())));
        assert!(again.iter().map(number_on).eq(5..12), "{name}");
        assert!(first.iter().zip(&again).all(|(first, again)| mean_error(first, again) < 2.5), "{name}");
        assert!(name == "a.mp4" || first == again, "{name}");
    }
}

#[test]
fn join_names_gaps_overlaps_and_strangers() {
    let (folder, plain) = (Folder::new(), ExportOptions::default());
    let [a, b, c, d] = [0..5, 5..10, 8..12, 15..20].map(|frames| segment(&folder, "a.mp4", frames, &plain));
    let draft = segment(&folder, "draft.mp4", 5..10, &ExportOptions { quality: Quality::Draft, ..plain.clone() });
    let (whole, cut) = (folder.export(Card::new(20), "whole.mp4", &plain), folder.path("cut.mp4"));
    fs::write(&cut, fs::read(&b).unwrap().split_last_chunk::<8>().unwrap().0).unwrap();
    for (parts, output, cause) in [
        ([&a, &d], "out.mp4", "frames 5..15 are missing"),
        ([&b, &c], "out.mp4", "both hold frame 8"),
        ([&a, &draft], "out.mp4", "differ in"),
        ([&a, &whole], "out.mp4", "not segments of one video"),
        ([&a, &cut], "out.mp4", "cut short"),
        ([&a, &b], "out.webm", "without encoding it again"),
        ([&a, &folder.path("absent.mp4")], "out.mp4", "absent.mp4"),
    ] {
        let refusal = join(&parts.map(Clone::clone), &folder.path(output), None).unwrap_err();
        assert!(refusal.message.contains(cause) && !folder.path(output).exists(), "{refusal}");
    }
    assert!(join(&[a, b], &folder.path("out.mp4"), None).unwrap().diagnostics[0].message.contains("0..10 of 20"));
    assert_eq!(join(&[whole.clone(), whole], &folder.path("out.mp4"), None).unwrap().frames, 40);
}

/// A mono WAV of 440 Hz at 22050 samples a second.
fn tone(folder: &Folder, seconds: f32) -> PathBuf {
    let samples =
        (0..(22050.0 * seconds) as u32).map(|index| (libm::sinf(index as f32 * 440.0 * TAU / 22050.0) * 16e3) as i16);
    let data: Vec<_> = samples.flat_map(i16::to_le_bytes).collect();
    let numbers = |values: &[u32]| values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>();
    let (length, layout) = (data.len() as u32, numbers(&[16, 1 << 16 | 1, 22050, 44100, 16 << 16 | 2]));
    let file = [b"RIFF", &numbers(&[length + 36])[..], b"WAVEfmt ", &layout, b"data", &numbers(&[length]), &data];
    fs::write(folder.path("tone.wav"), file.concat()).unwrap();
    folder.path("tone.wav")
}

/// The left channel, at 48 kHz.
fn listen(path: &Path) -> Vec<f32> {
    let mut input = format::input(path).unwrap();
    let parameters = input.streams().best(media::Type::Audio).unwrap().parameters();
    let mut decoder = codec::Context::from_parameters(parameters).unwrap().decoder().audio().unwrap();
    let (mut samples, mut block) = (Vec::new(), frame::Audio::empty());
    for (_, packet) in input.packets().filter(|(stream, _)| stream.index() == 1) {
        decoder.send_packet(&packet).unwrap();
        while decoder.receive_frame(&mut block).is_ok() {
            samples.extend(block.plane::<f32>(0));
        }
    }
    samples
}

#[test]
fn audio_keeps_its_pitch_and_ends_with_the_pictures() {
    let folder = Folder::new();
    for (name, seconds) in [("a.mp4", 3.0), ("a.webm", 3.0), ("a.mov", 0.6)] {
        let path = folder.export(
            Card::new(30),
            name,
            &ExportOptions { audio: Some(tone(&folder, seconds)), ..Default::default() },
        );
        let sound = listen(&path);
        assert!(sound.len().abs_diff(48_000) <= 1024, "{name} has {} samples", sound.len());
        let waves = sound[2400..26_400].windows(2).filter(|pair| pair[0] < 0.0 && pair[1] >= 0.0).count();
        assert!(waves.abs_diff(220) <= 1, "{name} has {waves} waves in half a second");
        assert_eq!(sound[40_000..44_000].iter().any(|sample| sample.abs() > 0.1), seconds > 1.0, "{name}");
        assert!(decode(&path).iter().map(number_on).eq(0..30));
    }
}

#[test]
fn join_adds_the_soundtrack() {
    let folder = Folder::new();
    let segments = [0..10, 10..20].map(|frames| segment(&folder, "a.mp4", frames, &ExportOptions::default()));
    join(&segments, &folder.path("out.mp4"), Some(&tone(&folder, 1.0))).unwrap();
    assert!(listen(&folder.path("out.mp4")).len().abs_diff(32_000) <= 1024);
}

#[test]
fn a_file_without_sound_is_named() {
    let folder = Folder::new();
    fs::write(folder.path("words.mp3"), "not sound").unwrap();
    fs::write(
        folder.path("list.ffconcat"),
        format!("ffconcat version 1.0\nfile {}", tone(&folder, 0.1).file_name().unwrap().display()),
    )
    .unwrap();
    folder.export(Card::new(1), "silent.mp4", &ExportOptions::default());
    for name in ["words.mp3", "absent.mp3", "silent.mp4", "list.ffconcat"] {
        let options = ExportOptions { audio: Some(folder.path(name)), ..ExportOptions::default() };
        let refusal = export(Card::new(2).timeline(), &folder.path("a.mp4"), &options).unwrap_err();
        assert!(refusal.message.contains(name) && !folder.path("a.mp4").exists(), "{refusal}");
    }
}
