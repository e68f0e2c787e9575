//! An edit gives the scene of a page that said so itself.

use keyvis_compile::Design;
use keyvis_scene::{Moment, Point, Source};
use serde_json::{Value, json};

use crate::support::{color_at, design, element, groups, source, try_design};

pub fn edited(body: &str, edits: Value) -> Design {
    let design = try_design(Source { edits: serde_json::from_value(edits).unwrap(), ..source(body) }).unwrap();
    assert_eq!(design.skipped_edits(), []);
    design
}

#[test]
fn each_edit_equals_the_page_with_the_change_written_in() {
    let [a, b, c] = ["a", "b", "c"].map(|id| format!("<p data-kv-id={id}>{id}</p>"));
    let with = |attributes: &str| format!("<p data-kv-id=a {attributes}>a</p>{b}{c}");
    let cases = [
        (json!({"op": "set_text", "id": "a", "text": "<i>x\ny"}), format!("<p data-kv-id=a>&lt;i>x<br>y</p>{b}{c}")),
        (
            json!({"op": "set_style", "id": "a", "css": "FONT-SIZE: 30px; opacity: .8;"}),
            with("style='font-size: 30px; opacity: .8'"),
        ),
        (json!({"op": "set_role", "id": "a", "role": "cta"}), with("data-kv-role=cta")),
        (
            json!({"op": "set_anim", "id": "a", "preset": "fade-in-up", "delay": 200}),
            with("data-kv-anim=fadeInUp data-kv-delay=200"),
        ),
        (json!({"op": "resize", "id": "a", "height": 40}), with("style='height: 40px'")),
        (json!({"op": "hide", "id": "a"}), with("style='visibility: hidden'")),
        (json!({"op": "set_icon", "id": "a", "icon": "Star"}), with("data-kv-icon=star")),
        (json!({"op": "group", "ids": ["a"], "new_id": "g"}), with("data-kv-group=g")),
        (json!({"op": "remove", "id": "b"}), format!("{a}{c}")),
        (json!({"op": "reorder", "id": "a", "index": 1}), format!("{b}{a}{c}")),
        (json!({"op": "reorder", "id": "c", "index": 0}), format!("{c}{a}{b}")),
        (json!({"op": "duplicate", "id": "a"}), format!("{a}<p data-kv-id=a-copy>a</p>{b}{c}")),
        (json!({"op": "insert", "id": "b", "position": "before", "html": "<hr>"}), format!("{a}<hr>{b}{c}")),
        (json!({"op": "set_background", "background": "teal"}), format!("<body style='background: teal'>{a}{b}{c}")),
        (json!({"op": "set_duration", "duration": 900}), format!("<meta name=kv:duration content=900>{a}{b}{c}")),
    ];
    let untouched = design(&with(""));
    for (edit, written) in cases {
        let (edited, written) = (edited(&with(""), json!([edit])), design(&written));
        assert_eq!(written.scene().diff(edited.scene()), [], "{edit}");
        assert_eq!(written.scene().root, edited.scene().root, "{edit}");
        assert_ne!(untouched.scene().diff(edited.scene()), [], "{edit}");
    }
}

#[test]
fn a_style_edit_wins_over_the_page_and_can_be_taken_back() {
    let page = "<style>#x.y { background: red !important }</style><div id=x class=y style='height: 9px'></div>";
    let blue = json!({"op": "set_style", "id": "x", "css": "background: blue ! IMPORTANT"});
    assert_eq!(color_at(&edited(page, json!([blue])), Moment::Settled, 1, 1), "#0000ff");
    let back = json!([blue, {"op": "set_style", "id": "x", "css": "background:"}]);
    assert_eq!(color_at(&edited(page, back), Moment::Settled, 1, 1), "#ff0000");
}

#[test]
fn a_move_shifts_the_element_alone_however_it_is_placed() {
    let pages = [
        "<div data-kv-id=x>a</div>",
        "<p>a <b data-kv-id=x>b</b> c</p>",
        "<div data-kv-id=x style='position: absolute; right: 10%; bottom: 4px; rotate: 9deg'>a</div>",
        "<div data-kv-id=x style='position: absolute; inset: 5px'>a</div>",
        "<div data-kv-id=x style='position: absolute'>a</div>",
        "<div data-kv-id=x style='position: relative; right: 3px; translate: -50%'>a</div>",
        "<div data-kv-id=x>a<i data-kv-id=held style='position: absolute; left: 0; top: 0'>b</i></div>",
        "<div data-kv-id=x style='width: 50px; margin: 0 auto'>a<i data-kv-id=held style='position: absolute'>b</i></div>",
        "<div data-kv-id=x style='position: sticky; top: 0'>a</div>",
        "<table><tr><td data-kv-id=x>a<td>b</table>",
        "<table><tr data-kv-id=x><td>a<tr><td>b</table>",
        "<svg width=100 height=100 viewBox='0 0 50 50'><rect data-kv-id=x width=9 height=9 /></svg>",
        "<svg style='width: 50%' viewBox='0 0 30 20'><g transform='rotate(90 9 9)'><circle data-kv-id=x r=2 /></g></svg>",
        "<div style='scale: 2; rotate: 180deg'><p data-kv-id=x>a</p></div>",
    ];
    for page in pages.map(|page| format!("{page}<div data-kv-id=next>z</div>")) {
        let moves = json!([{"op": "move", "id": "x", "dx": 4, "dy": 8}, {"op": "move", "id": "x", "dx": 6}]);
        let (before, after) = (design(&page), edited(&page, moves));
        let said: Vec<_> = before
            .scene()
            .diff(after.scene())
            .into_iter()
            .filter(|change| !matches!(change.id.as_deref(), Some("held" | "body")))
            .collect();
        assert!(matches!(&said[..], [only] if only.message == "x moved 10 px right and 8 px down"), "{page}: {said:?}");
    }
}

#[test]
fn a_group_s_name_stands_for_its_members() {
    let page = "<p data-kv-id=a>a</p><p data-kv-id=b>b</p><p data-kv-id=c>c</p>";
    let edits = json!([
        {"op": "group", "ids": ["a", "c"], "new_id": "ends"}, {"op": "set_text", "id": "ends", "text": "z"},
        {"op": "ungroup", "id": "ends"},
    ]);
    let design = edited(page, edits);
    let read = |id| (element(design.scene(), id).text.as_deref().unwrap(), element(design.scene(), id).group.is_some());
    assert_eq!(["a", "b", "c"].map(read), [("z", false), ("b", false), ("z", false)]);
}

#[test]
fn single_keyframes_play() {
    let key = |time, value: Value| json!({"op": "set_keyframe", "id": "x", "property": "translate", "time": time, "value": value, "easing": "linear"});
    let keys =
        json!([key(1000, json!("40px 0")), key(200, json!("0 8px")), key(600, json!("1px")), key(600, Value::Null)]);
    let design = edited("<div data-kv-id=x>a</div>", keys);
    let place = |moment| design.scene().pose(groups(design.scene(), "x")[0], moment).transform.apply(Point::default());
    let expected = [Point::new(0.0, 8.0), Point::new(20.0, 4.0), Point::new(40.0, 0.0)];
    assert_eq!([Moment::At(0.0), Moment::At(600.0), Moment::Settled].map(place), expected);
}

#[test]
fn a_delay_retimes_a_css_animation_too() {
    let page = "<style>@keyframes in { from { opacity: 0 } }</style><p data-kv-id=x style='animation: in 1s'>a</p>";
    let design = edited(page, json!([{"op": "set_anim", "id": "x", "delay": 200}]));
    assert_eq!(element(design.scene(), "x").motion.as_ref().unwrap().tracks[0].timing.delay, 200.0);
    assert_eq!(
        element(edited(page, json!([{"op": "set_anim", "id": "x", "preset": "none"}])).scene(), "x").motion,
        None
    );
}

#[test]
fn a_group_inside_itself_moves_once() {
    let page = "<div data-kv-group=hero><p data-kv-id=inner data-kv-group=hero>a</p></div>";
    let design = edited(page, json!([{"op": "move", "id": "hero", "dx": 10}]));
    assert_eq!(element(design.scene(), "inner").bounds.x, 10.0);
}

#[test]
fn an_icon_is_swapped_through_what_holds_it_and_stays_away_once_removed() {
    let page = |icon: &str| format!("<a data-kv-id=cta>Go <i data-kv-icon={icon}></i></a>");
    let swapped = edited(&page("rocket"), json!([{"op": "set_icon", "id": "cta", "icon": "star"}]));
    assert_eq!(swapped.scene().root, design(&page("star")).scene().root);
    let edits = json!([{"op": "remove", "id": "svg"}, {"op": "insert", "html": "<p>More</p>"}]);
    assert!(edited(&page("rocket"), edits).scene().elements.iter().all(|element| element.tag != "svg"));
}

#[test]
fn an_edit_that_cannot_hold_is_skipped_and_says_why() {
    let page = "<p data-kv-id=a data-kv-group=g data-kv-lock=no>Hi <em>there</em></p>
        <a data-kv-id=b><svg data-kv-lock></svg></a><table><tr data-kv-id=row><td>c</table>";
    let insert = |id: &str, html: &str| json!({"op": "insert", "id": id, "html": html});
    edited(page, json!([insert("a", "x <b>y</b>"), insert("row", "<td>d"), insert("body", "<style></style><p>e")]));
    for (edits, cause) in [
        (json!([{"op": "set_text", "id": "a", "text": "Other"}, {"op": "hide", "id": "em-there"}]), "no element"),
        (json!([insert("a", "<div>x</div>")]), "inside this <p>"),
        (json!([insert("row", "<p>x</p>")]), "inside this <tr>"),
        (json!([{"op": "duplicate", "id": "g"}]), "it is a group"),
        (json!([{"op": "set_icon", "id": "b", "icon": "star"}]), "is locked"),
        (json!([{"op": "set_background", "background": "red; display: none"}]), "more than a background"),
    ] {
        let design = try_design(Source { edits: serde_json::from_value(edits).unwrap(), ..source(page) }).unwrap();
        let skipped = design.skipped_edits();
        assert!(matches!(skipped, [only] if only.reason.to_string().contains(cause)), "{cause}: {skipped:?}");
    }
}

#[test]
fn an_icon_takes_the_place_of_a_swapped_picture() {
    let page = |icon: &str| format!("<i data-kv-id=mark data-kv-icon={icon}></i>");
    let picture = "data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'><rect width='9' height='9'/></svg>";
    let edits =
        json!([{"op": "set_image", "id": "mark", "src": picture}, {"op": "set_icon", "id": "mark", "icon": "star"}]);
    assert_eq!(edited(&page("rocket"), edits).scene().root, design(&page("star")).scene().root);
}

#[test]
fn an_edit_that_one_member_of_a_group_refuses_changes_none() {
    let page = "<p data-kv-group=g>a</p><p data-kv-group=g>b <i data-kv-lock>c</i></p>";
    let edits = serde_json::from_value(json!([{"op": "set_text", "id": "g", "text": "New"}])).unwrap();
    let skipped = try_design(Source { edits, ..source(page) }).unwrap();
    assert_eq!(skipped.skipped_edits().len(), 1);
    assert_eq!(skipped.scene().root, design(page).scene().root);
}

#[test]
fn an_icon_leaves_the_page_s_own_background_alone() {
    let page =
        |icon| format!("<i data-kv-id=mark data-kv-icon={icon} style='background: red center / cover no-repeat'></i>");
    let swapped = edited(&page("rocket"), json!([{"op": "set_icon", "id": "mark", "icon": "star"}]));
    assert_eq!(swapped.scene().root, design(&page("star")).scene().root);
}

#[test]
fn moves_and_sizes_are_in_pixels_of_the_canvas_under_zoom() {
    let page =
        "<div data-kv-id=x style='zoom: 2; position: absolute; left: 5px; top: 0; width: 9px; height: 10px'></div>";
    let edits = json!([{"op": "move", "id": "x", "dx": 30}, {"op": "resize", "id": "x", "width": 100}]);
    assert_eq!(element(edited(page, edits).scene(), "x").bounds, keyvis_scene::Rect::new(40.0, 0.0, 100.0, 20.0));
}

#[test]
fn a_shape_is_resized_in_pixels_of_the_canvas() {
    let page = "<svg style='width: 50%' viewBox='0 0 30 20'><circle data-kv-id=dot r=2 /><rect data-kv-id=bar width=2 height=2 />";
    let resize = |id| json!({"op": "resize", "id": id, "width": 40, "height": 40});
    let design = edited(page, json!([resize("dot"), resize("bar")]));
    assert_eq!(["dot", "bar"].map(|id| element(design.scene(), id).bounds.width.round()), [40.0; 2]);
}

const ANIMATED: &str = "<style>@keyframes show { to { opacity: 1 } } @keyframes turn { to { rotate: 1deg } }</style>
    <div data-kv-id=x style='height: 99px; background: #000; opacity: 0; animation: show 1s 2s forwards, turn 1s 3s infinite'></div>";

#[test]
fn a_new_entrance_or_none_leaves_an_element_as_its_css_entrance_ended() {
    for preset in ["none", "fadeIn"] {
        let design = edited(ANIMATED, json!([{"op": "set_anim", "id": "x", "preset": preset}]));
        assert_eq!(color_at(&design, Moment::At(1500.0), 50, 50), "#000000", "{preset}");
    }
}

#[test]
fn a_delay_moves_a_sequence_of_css_animations_as_one() {
    let design = edited(ANIMATED, json!([{"op": "set_anim", "id": "x", "delay": 500}]));
    let tracks = &element(design.scene(), "x").motion.as_ref().unwrap().tracks;
    assert_eq!(Vec::from_iter(tracks.iter().map(|track| track.timing.delay)), [500.0, 1500.0]);
}

#[test]
fn a_style_edit_wins_over_the_last_frame_of_an_animation() {
    let design = edited(ANIMATED, json!([{"op": "set_style", "id": "x", "css": "opacity: .2"}]));
    assert_eq!(color_at(&design, Moment::Settled, 50, 50), "#cccccc");
}
