//! Parity is shown faults that were made on purpose.

use std::collections::BTreeMap;

use image::Rgb;
use keyvis_compile::{Environment, compile};
use keyvis_scene::Source;

use super::*;

const PAGE: &str = r#"<meta name="kv:size" content="320x200"><meta name="kv:duration" content="600">
<style>body { margin: 0; background: #00c850 } div { position: absolute; width: 90px; height: 70px }</style>
<div data-kv-id="sun" style="left: 20px; top: 20px; background: #ffd000"></div>
<div data-kv-id="glass" style="left: 60px; top: 50px; background: #fff3; backdrop-filter: blur(6px)"></div>
<div data-kv-id="card" data-kv-anim="fadeInUp" data-kv-delay="0" data-kv-duration="600"
     style="left: 200px; top: 60px; background: #102080; color: white; font: 24px Inter">Hello</div>"#;

pub fn design(html: &str) -> Arc<dyn Timeline> {
    Arc::new(compile(Source { html: html.into(), ..Source::default() }, &Environment::default()).unwrap())
}

/// Frames 3 to 5 as a video would hold them if it showed the picture of frame `number + lead`, changed by `spoil`.
fn film(timeline: &dyn Timeline, lead: u32, spoil: impl Fn(&mut Rgb<u8>)) -> BTreeMap<u32, RgbImage> {
    let frame = |number: u32| {
        let mut picture = View::new(timeline, FrameRate::default().moment(number + lead), 1.0).unwrap().picture;
        picture.pixels_mut().for_each(&spoil);
        (number, picture)
    };
    (3..=5).map(frame).collect()
}

/// The verdict on frame 4.
fn judge(timeline: &dyn Timeline, film: &BTreeMap<u32, RgbImage>) -> Sample {
    let mut report = Parity::default();
    video::judge(timeline, &[4], 1.0, film, &mut report).unwrap();
    report.samples.remove(0)
}

#[test]
fn faithful_exports_pass_at_both_scales() {
    let report = parity(design(PAGE), &ParityOptions::default()).unwrap();
    assert!(report.passed, "{report:#?}");
    let has_video = keyvis_export::ffmpeg_version().is_ok();
    assert_eq!(report.samples.len(), if has_video { 6 } else { 4 });
    assert_eq!(report.unverified.is_empty(), has_video);
}

#[test]
fn a_wrong_layer_is_caught_and_named() {
    let view = View::new(&*design(PAGE), Moment::Settled, 1.0).unwrap();
    let faithful = keyvis_export::svg(&view.scene, &SvgOptions::default()).unwrap().text;
    let drawn = |text: &str| view.judge(Witness::Svg, &svg::draw(text, (320, 200)).unwrap(), &[]);
    assert!(drawn(&faithful).passed);
    for id in ["sun", "card"] {
        let marker = format!("data-kv-id=\"{id}\"");
        let sample = drawn(&faithful.replace(&marker, &format!("{marker} opacity=\"0.7\"")));
        assert_eq!((sample.passed, sample.id.as_deref()), (false, Some(id)));
    }
}

#[test]
fn a_video_that_is_one_frame_early_is_caught() {
    let timeline = design(PAGE);
    let judged = |lead| judge(&*timeline, &film(&*timeline, lead, |_| {}));
    assert!(judged(0).passed);
    let early = judged(1);
    assert_eq!((early.passed, early.shift, early.id.as_deref()), (false, Some(-1), Some("card")));
}

#[test]
fn a_video_converted_with_the_wrong_matrix_is_caught() {
    // Encoded by BT.601, decoded by BT.709.
    let misconvert = |Rgb(pixel): &mut Rgb<u8>| {
        let [r, g, b] = pixel.map(f32::from);
        let y = 0.299 * r + 0.587 * g + 0.114 * b;
        let (u, v) = ((b - y) / 1.772, (r - y) / 1.402);
        *pixel = [y + 1.5748 * v, y - 0.1873 * u - 0.4681 * v, y + 1.8556 * u].map(|channel| channel.round() as u8);
    };
    let timeline = design(PAGE);
    let sample = judge(&*timeline, &film(&*timeline, 0, misconvert));
    assert!(!sample.passed && sample.pixels > 0.5, "{sample:?}");
}

#[test]
fn a_missing_frame_fails() {
    assert!(!judge(&*design(PAGE), &BTreeMap::new()).passed);
}

#[test]
fn perspective_is_listed_as_unverified() {
    let tilted =
        PAGE.replace("background: #ffd000", "background: #ffd000; transform: perspective(200px) rotateY(30deg)");
    let options = ParityOptions { times: Some(Vec::new()), scales: vec![1.0], video: false };
    let unverified = parity(design(&tilted), &options).unwrap().unverified;
    assert_eq!(Vec::from_iter(unverified.iter().map(|node| node.id.as_deref())), [Some("sun")]);
}

#[test]
fn colour_too_fine_for_a_video_is_listed_and_does_not_fail() {
    let striped = PAGE.replace("#ffd000", "repeating-linear-gradient(red 0 1px, white 0 2px)");
    let report = parity(design(&striped), &ParityOptions { scales: vec![1.0], ..ParityOptions::default() }).unwrap();
    assert!(report.passed, "{report:#?}");
    let expected = keyvis_export::ffmpeg_version().ok().map(|_| "sun");
    assert_eq!(Vec::from_iter(report.unverified.iter().map(|node| node.id.as_deref())), [expected]);
}
