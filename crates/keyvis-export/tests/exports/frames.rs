//! Numbered frames, sequences and GIF.

use std::fs::{self, File};
use std::io::BufReader;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use image::codecs::gif::GifDecoder;
use image::{AnimationDecoder, RgbaImage};
use keyvis_export::{ExportOptions, Transition, export, export_with};
use keyvis_scene::{Gradient, GradientShape, Group, Node, Paint, Point, Rgba, Scene, Shape, Size, Stop};

use crate::card::{Card, Folder, mean_error, number_on, open, transparent};
use crate::pages::design;

#[test]
fn numbered_frames_are_the_stills_of_their_moments() {
    let (folder, card) = (Folder::new(), Card::new(6));
    folder.export(card, "new/%03d.png", &ExportOptions { frames: Some(4..99), ..transparent() });
    assert_eq!(fs::read_dir(folder.path("new")).unwrap().count(), 2);
    for index in [4, 5] {
        assert!(open(&folder.path(&format!("new/00{index}.png"))) == card.frame(index, true));
    }
    let shorter = export(Card::new(4).timeline(), &folder.path("new/%03d.png"), &ExportOptions::default()).unwrap();
    assert!(shorter.diagnostics[0].message.contains("004.png is not part of this export"));
    let beyond = ExportOptions { frames: Some(6..9), ..ExportOptions::default() };
    assert!(export(card.timeline(), &folder.path("%d.png"), &beyond).unwrap_err().hint.contains("0..6"));
}

/// A white card of six frames, then a red one of eight, overlapping by three where they can.
pub fn write_sequence(path: &Path, transition: Transition) -> u32 {
    let cards = [Card::new(6), Card { matte: Rgba::new(255, 0, 0, 255), ..Card::new(8) }].map(Card::timeline);
    let options = ExportOptions { transition, transition_duration: 100.0, ..ExportOptions::default() };
    export_with(&cards, path, &options, &mut |_| ControlFlow::Continue(())).unwrap().frames
}

pub fn sequence(transition: Transition) -> Vec<RgbaImage> {
    let folder = Folder::new();
    (0..write_sequence(&folder.path("%d.png"), transition))
        .map(|index| open(&folder.path(&format!("{index}.png"))))
        .collect()
}

#[test]
fn a_cut_starts_each_scene_at_its_own_beginning() {
    let numbers: Vec<_> = sequence(Transition::Cut)
        .iter()
        .map(|frame| (0..40).take_while(|step| frame[(step * 4, 48)][0] == 0).count())
        .collect();
    assert_eq!(numbers, [1, 2, 3, 4, 5, 6, 1, 2, 3, 4, 5, 6, 7, 8]);
}

#[test]
fn a_fade_mixes_the_overlap_evenly() {
    let greens: Vec<_> = sequence(Transition::Fade).iter().map(|frame| frame[(150, 60)][1]).collect();
    assert_eq!(greens, [255, 255, 255, 191, 128, 64, 0, 0, 0, 0, 0]);
}

#[test]
fn a_slide_pushes_the_old_scene_out() {
    let white = |frame: &RgbaImage| (0..160).take_while(|&x| frame[(x, 60)][1] == 255).count();
    assert_eq!(
        sequence(Transition::Slide).iter().map(white).collect::<Vec<_>>(),
        [160, 160, 160, 134, 80, 24, 0, 0, 0, 0, 0]
    );
}

#[test]
fn a_sequence_needs_one_size() {
    let cards = [Card::new(2), Card { size: Size { width: 80, height: 64 }, ..Card::new(2) }].map(Card::timeline);
    let refusal =
        export_with(
            &cards,
            &Folder::new().path("a.gif"),
            &ExportOptions::default(),
            &mut |_| ControlFlow::Continue(()),
        );
    assert!(refusal.unwrap_err().hint.contains("--size 160x64"));
}

fn gif_frames(path: &Path) -> Vec<image::Frame> {
    GifDecoder::new(BufReader::new(File::open(path).unwrap())).unwrap().into_frames().collect_frames().unwrap()
}

#[test]
fn a_gif_of_few_colours_is_exact_and_keeps_time() {
    let (folder, card) = (Folder::new(), Card::new(30));
    let frames = gif_frames(&folder.export(card, "a.gif", &ExportOptions::default()));
    assert!(frames.iter().map(|frame| number_on(frame.buffer())).eq(0..30));
    assert!((0..).zip(&frames).all(|(index, frame)| *frame.buffer() == card.frame(index, false)));
    assert_eq!(frames.iter().map(|frame| std::time::Duration::from(frame.delay()).as_millis()).sum::<u128>(), 1000);
}

#[test]
fn a_transparent_gif_is_clear_where_alpha_is_below_half() {
    let (folder, card) = (Folder::new(), Card::new(3));
    for (index, frame) in (0..).zip(gif_frames(&folder.export(card, "a.gif", &transparent()))) {
        let mut expected = card.frame(index, true);
        expected.pixels_mut().for_each(|pixel| pixel[3] = if pixel[3] < 128 { 0 } else { 255 });
        assert_eq!(mean_error(&expected, frame.buffer()), 0.0);
    }
}

#[test]
fn a_gif_keeps_a_small_flat_colour_on_a_rich_gradient() {
    let size = Size { width: 400, height: 300 };
    let stops =
        [(0.0, Rgba::new(10, 20, 90, 255)), (0.5, Rgba::new(200, 30, 160, 255)), (1.0, Rgba::new(250, 220, 40, 255))];
    let gradient = Gradient {
        shape: GradientShape::Linear { start: Point::default(), end: Point::new(400.0, 300.0) },
        stops: stops.map(|(offset, colour)| Stop { offset, color: colour.into() }).into(),
        extend: Default::default(),
        transform: Default::default(),
    };
    let shapes = [
        Shape::filled(size.rect(), Paint::Gradient(gradient.into())),
        Shape::filled(keyvis_scene::Rect::new(50.0, 50.0, 6.0, 6.0), Rgba::new(1, 201, 83, 255)),
    ];
    let root = Group { children: shapes.map(Node::Shape).into(), ..Group::default() };
    let (folder, scene) =
        (Folder::new(), Arc::new(Arc::new(Scene { size, root, matte: Rgba::WHITE, ..Scene::default() })));
    for name in ["a.gif", "a.png"] {
        export(scene.clone(), &folder.path(name), &ExportOptions::default()).unwrap();
    }
    let (gif, png) = (open(&folder.path("a.gif")), open(&folder.path("a.png")));
    assert_eq!(gif[(52, 52)].0, [1, 201, 83, 255]);
    assert!(mean_error(&png, &gif) < 1.0, "{}", mean_error(&png, &gif));
}

#[test]
fn a_jpeg_that_is_cut_short_is_reported() {
    let folder = Folder::new();
    let whole = fs::read(folder.export(Card::new(1), "whole.jpg", &ExportOptions::default())).unwrap();
    let codes = |file: &[u8]| {
        let page = design(&format!(r#"<img src="data:image/jpeg;base64,{}">"#, BASE64_STANDARD.encode(file)));
        Vec::from_iter(page.scene().diagnostics.iter().map(|diagnostic| diagnostic.code.to_string()))
    };
    assert_eq!(codes(&whole[..whole.len() - 100]), ["truncated_input"]);
    assert!(codes(&[&whole[..], b"a camera's own data"].concat()).is_empty());
}

#[test]
fn an_image_that_is_cut_short_is_left_out_with_a_warning() {
    let folder = Folder::new();
    let whole = fs::read(folder.export(Card::new(1), "whole.gif", &ExportOptions::default())).unwrap();
    let cut = BASE64_STANDARD.encode(&whole[..whole.len() - 100]);
    let page = Arc::new(design(&format!(
        r#"<div style="height: 8px; background: red"></div><img data-kv-id="photo" src="data:image/gif;base64,{cut}">"#
    )));
    let options = ExportOptions { fps: "2".parse().unwrap(), ..ExportOptions::default() };
    let names = ["a.png", "a.webp", "a.svg", "a.gif", "%d.png"];
    for name in names.into_iter().chain(cfg!(feature = "video").then_some("a.mp4")) {
        let warnings = export(page.clone(), &folder.path(name), &options).unwrap().diagnostics;
        let [warning] = &warnings[..] else { panic!("{name}: {warnings:?}") };
        assert!(&*warning.code == "bad_image" && warning.message.contains("`photo`") && warning.span.is_some());
    }
    assert_eq!(open(&folder.path("a.png"))[(4, 4)].0, [255, 0, 0, 255]);
}

#[test]
fn cancelling_leaves_the_old_file() {
    let names: &[_] = if cfg!(feature = "video") { &["a.gif", "a.mp4"] } else { &["a.gif"] };
    for name in names {
        let folder = Folder::new();
        fs::write(folder.path(name), "old").unwrap();
        let mut stop = |progress: keyvis_export::Progress| {
            assert_eq!(progress.total, 30);
            if progress.done < 3 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let stopped =
            export_with(&[Card::new(30).timeline()], &folder.path(name), &ExportOptions::default(), &mut stop);
        assert_eq!(&*stopped.unwrap_err().code, "cancelled");
        assert_eq!((fs::read_to_string(folder.path(name)).unwrap().as_str(), folder.count()), ("old", 1));
    }
}

#[cfg(not(feature = "video"))]
#[test]
fn without_the_feature_video_explains_itself() {
    let refusal = export(Card::new(1).timeline(), &Folder::new().path("a.mp4"), &ExportOptions::default()).unwrap_err();
    assert!(refusal.message.contains("without its `video` feature"));
}
