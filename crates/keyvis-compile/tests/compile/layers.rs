use keyvis_scene::{Moment, Node, Outline, Paint};

use crate::support::*;

#[test]
fn an_element_is_one_group_though_css_paints_it_in_phases() {
    let card = |id| {
        format!(
            r#"<div id="{id}" style="background:gold;padding:8px">Text <b style="position:relative">bold</b></div>"#
        )
    };
    let scene = scene(&(card("a") + &card("b")));
    for id in ["a", "b"] {
        let [group] = groups(&scene, id)[..] else { panic!("{id} is in several parts") };
        assert!(matches!(group.children[..], [Node::Shape(_), Node::Text(_), Node::Group(_)]));
    }
}

#[test]
fn an_element_is_split_only_where_another_comes_between() {
    let design = design(
        r#"<div id="a" style="background:red;height:40px"><i style="display:inline-block;width:20px;height:40px;background:lime"></i></div>
        <div style="background:blue;height:40px;margin-top:-20px"></div>"#,
    );
    assert_eq!(groups(design.scene(), "a").len(), 2);
    assert_eq!([10, 50].map(|x| color_at(&design, Moment::Settled, x, 30)), ["#00ff00", "#0000ff"]);
}

#[test]
fn only_containing_blocks_clip() {
    let page = |position| {
        design(&format!(
            r#"<div style="overflow:hidden;width:20px;height:20px;position:{position}">
            <div style="position:absolute;width:60px;height:60px;background:red"></div></div>"#
        ))
    };
    assert_eq!(
        ["static", "relative"].map(|position| color_at(&page(position), Moment::Settled, 40, 40)),
        ["#ff0000", "#ffffff"]
    );
}

#[test]
fn groups_isolate_only_where_css_does() {
    let inside = |parent: &str, child: &str| {
        let scene = scene(&format!(r#"<div id="parent" {parent}><p style="{child}">Text</p></div>"#));
        groups(&scene, "parent")[0].isolate
    };
    assert!(inside("style='opacity:.9'", "backdrop-filter:blur(4px)"));
    assert!(inside("style='rotate:1deg'", "mix-blend-mode:multiply"));
    assert!(!inside("style='rotate:1deg'", "backdrop-filter:blur(4px)"));
    assert!(!inside("data-kv-anim=fadeInUp", "backdrop-filter:blur(4px);mix-blend-mode:screen"));
}

#[test]
fn editors_get_native_shapes_and_filled_text() {
    let scene = scene(
        r#"<div id="pill" style="height:30px;border:2px solid red;border-radius:99px;background:gold"></div>
        <p id="words" style="background:linear-gradient(red,blue);background-clip:text;color:transparent">One<br>two</p>"#,
    );
    let [Node::Shape(pill)] = &groups(&scene, "pill")[0].children[..] else { panic!("the pill is not one shape") };
    assert!(matches!(pill.outline, Outline::Rect(_)) && pill.fill.is_some() && pill.stroke.is_some());
    let [Node::Text(words)] = &groups(&scene, "words")[0].children[..] else { panic!("the words are not one text") };
    assert!(matches!(words.fill, Some(Paint::Gradient(_))) && words.runs.len() == 2);
}

#[test]
fn the_bodys_background_covers_the_canvas() {
    let design = design(
        r#"<body style="background:teal;width:10px;height:10px;overflow:hidden"><p style="width:99px;height:99px;margin:0;background:red">"#,
    );
    assert_eq!([(50, 50), (239, 119)].map(|(x, y)| color_at(&design, Moment::Settled, x, y)), ["#ff0000", "#008080"]);
}
