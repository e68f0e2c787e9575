use std::sync::Arc;

use keyvis_compile::{Design, Environment, Preset, PresetKind};
use keyvis_scene::{Moment, Node, Scene, Source, Timeline, Timing};

use crate::support::*;

fn timing(scene: &Scene, id: &str) -> Timing {
    element(scene, id).motion.as_ref().unwrap().tracks.last().unwrap().timing
}

fn shown_text(scene: &Scene) -> String {
    let mut text = String::new();
    scene.root.visit(&mut |node| {
        if let Node::Text(shown) = node {
            text.extend(shown.runs.iter().map(|run| run.text.as_str()));
        }
    });
    text
}

#[test]
fn every_preset_moves_and_leaves_the_still_alone() {
    let page = |preset: &str| {
        design(&format!(
            r#"<p data-kv-anim="{preset}" style="margin:30px;border:3px solid;font-size:20px">Up 1,200</p>"#
        ))
    };
    let still = frame(&page(""), Moment::Settled).pixels;
    for preset in Preset::all() {
        let design = page(&preset.name);
        let end = design.scene().duration;
        assert!(frame(&design, Moment::Settled).pixels == still, "{} changes the still", preset.name);
        let under_way = Moment::At(if preset.kind == PresetKind::Entrance { 100.0 } else { end - 250.0 });
        assert!(frame(&design, under_way).pixels != still, "{} does not move", preset.name);
        let ends_on_still = frame(&design, Moment::At(end)).pixels == still;
        assert!(ends_on_still || preset.kind != PresetKind::Entrance, "{} ends elsewhere", preset.name);
    }
}

#[test]
fn the_manual_lists_every_preset() {
    let manual = include_str!("../../../../docs/markers.md");
    for preset in Preset::all() {
        assert!(manual.contains(&format!("`{}`", preset.name)), "{}", preset.name);
    }
}

#[test]
fn names_and_times_are_read_as_models_type_them() {
    let motion = |markers: &str| element(&scene(&format!("<p id=a {markers}>Text")), "a").motion.clone().unwrap();
    let clean = motion("data-kv-anim=fadeInUp data-kv-delay=200 data-kv-duration=1500");
    assert_eq!((clean.tracks[0].timing.delay, clean.tracks[0].timing.duration), (200.0, 1500.0));
    assert_eq!(motion("data-kv-anim=fade-in-up data-kv-delay=0.2s data-kv-duration=1.5S"), clean);
    assert_eq!(motion("data-kv-anim=' FADEINUP, ' data-kv-delay='200 ms' data-kv-duration=1500ms"), clean);
}

#[test]
fn entrances_take_turns_in_reading_order_and_by_group() {
    let scene = scene(
        "<p id=a data-kv-anim=fadeIn data-kv-group=one><p id=b data-kv-anim=fadeIn><p id=c data-kv-anim=fadeIn data-kv-group=one>
        <p id=d data-kv-anim=fadeIn><p id=given data-kv-anim=fadeIn data-kv-delay=50><p id=loop data-kv-anim=float>",
    );
    assert_eq!(
        ["a", "c", "b", "d", "given", "loop"].map(|id| timing(&scene, id).delay),
        [0.0, 120.0, 300.0, 420.0, 50.0, 0.0]
    );
}

#[test]
fn many_entrances_still_end_within_the_video() {
    let page = "<p data-kv-anim=fadeInUp></p>".repeat(60) + "<p id=last data-kv-anim=fadeInUp>";
    for duration in [None, Some(1500.0)] {
        let design = try_design(Source { duration, ..source(&page) }).unwrap();
        let last = timing(design.scene(), "last");
        assert!(last.delay > 700.0 && last.delay <= 2400.0 && last.end().unwrap() <= design.scene().duration);
    }
}

#[test]
fn the_default_length_leaves_time_to_look() {
    for (page, duration) in [
        ("<p>Still", 3000.0),
        ("<p data-kv-anim=fadeIn data-kv-delay=4s>", 6100.0),
        ("<p data-kv-anim=spin>", 6000.0),
        ("<style>@keyframes a { to { opacity: .5 } }</style><p style='animation:a 2s 3'>", 7500.0),
        ("<meta name=kv:duration content=2.5s><p data-kv-anim=spin>", 2500.0),
    ] {
        assert_eq!(scene(page).duration, duration, "{page}");
    }
}

#[test]
fn an_exit_ends_with_the_video_unless_it_has_its_own_time() {
    let scene = scene(
        "<p id=a data-kv-anim='fadeIn fadeOut' data-kv-delay=200><p id=b data-kv-anim='fadeIn fadeOut' data-kv-delay='0 1s'>",
    );
    assert_eq!((timing(&scene, "a").end(), timing(&scene, "b").delay), (Some(scene.duration), 1000.0));
}

#[test]
fn a_reveal_adds_pieces_but_keeps_the_text() {
    let scene =
        scene("<p id=line data-kv-anim=wordsIn data-kv-delay=100 data-kv-duration=1560>One <b>two</b> three</p>");
    assert_eq!(element(&scene, "line").text.as_deref(), Some("One two three"));
    assert_eq!(shown_text(&scene), "One two three");
    let [first, second, third] = ["line::word-1", "line::word-2", "line::word-3"].map(|id| timing(&scene, id));
    assert_eq!((first.delay, second.delay, third.end()), (100.0, 280.0, Some(1660.0)));
}

#[test]
fn a_page_is_compiled_again_only_while_a_track_restyles_it() {
    let design = design(
        "<style>@keyframes grow { from { width: 0 } }</style>
        <p id=bar style='width:100px;animation:grow 1s 1s linear backwards' data-kv-anim=float>Text",
    );
    let at = |time| design.scene_at(Moment::At(time));
    assert_eq!(element(&at(1500.0), "bar").bounds.width, 50.0);
    assert!(Arc::ptr_eq(&at(0.0), &at(900.0)));
    assert!(Arc::ptr_eq(&at(2000.0), design.scene()));
}

#[test]
fn a_saved_scene_still_counts_up() {
    let json = scene("<p data-kv-anim=countUp>$1,200 raised").to_json();
    let design = Design::from_scene(Scene::from_json(&json).unwrap(), &Environment::default()).unwrap();
    assert_eq!(
        [0.0, 2000.0].map(|time| shown_text(&design.scene_at(Moment::At(time)))),
        ["$0 raised", "$1,200 raised"]
    );
}

#[test]
fn reduced_motion_only_fades() {
    let page = "<style>@keyframes a { to { rotate: 9deg } }</style><p id=a data-kv-anim='popIn float' style='animation:a 1s infinite'>Text";
    let design = try_design(Source { reduced_motion: true, ..source(page) }).unwrap();
    let tracks = &element(design.scene(), "a").motion.as_ref().unwrap().tracks;
    assert_eq!(tracks.iter().map(|track| &track.property).collect::<Vec<_>>(), [&keyvis_scene::Property::Opacity]);
}
