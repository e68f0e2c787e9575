use keyvis_compile::{Environment, compile};
use keyvis_scene::{Moment, Node, Rect};

use crate::support::*;

#[test]
fn shapes_share_the_pages_css_and_definitions() {
    let design = design(
        r##"<style>:root { --tint: lime } .a { fill: var(--tint) } svg { display: block }</style>
        <svg style="display:none"><symbol id="tile"><rect width="20" height="20" fill="currentColor"/></symbol></svg>
        <svg width="80" height="40"><rect class="a" width="20" height="20" fill="red"/><use href="#tile" x="40" style="color:blue"/></svg>"##,
    );
    assert_eq!([10, 50].map(|x| color_at(&design, Moment::Settled, x, 10)), ["#00ff00", "#0000ff"]);
}

#[test]
fn marked_shapes_and_text_are_elements() {
    let scene = scene(
        r#"<svg id="art" style="margin:10px" width="100" height="100" viewBox="0 0 50 50"><circle r="5"/>
        <g transform="translate(10)"><rect data-kv-id="bar" y="5" width="10" height="20" data-kv-anim="fadeIn"/></g>
        <text id="label" y="40">A &amp; &lt;B&gt;</text></svg>"#,
    );
    assert_eq!(ids(&scene), ["html", "body", "art", "bar", "label"]);
    assert_eq!(element(&scene, "bar").bounds, Rect::new(30.0, 20.0, 20.0, 40.0));
    assert!(scene.motion(groups(&scene, "bar")[0]).is_some());
    assert!(matches!(&groups(&scene, "label")[0].children[..], [Node::Text(text)] if text.runs[0].text == "A & <B>"));
}

#[test]
fn html_in_a_drawing_is_laid_out_and_scaled_with_it() {
    let design = design(
        r#"<svg width="200" height="100" viewBox="0 0 100 50"><foreignObject id="note" x="10" y="10" width="40" height="20">
        <div id="inner" style="width:50%;height:200%;background:red">Hi</div></foreignObject></svg>"#,
    );
    let (note, inner) = (element(design.scene(), "note"), element(design.scene(), "inner"));
    assert_eq!(inner.text.as_deref(), Some("Hi"));
    assert_eq!(inner.bounds, Rect { width: 40.0, height: 80.0, ..note.bounds });
    let colors = [(55, 58), (65, 58), (55, 65)].map(|(x, y)| color_at(&design, Moment::Settled, x, y));
    assert_eq!(colors, ["#ff0000", "#ffffff", "#ffffff"]);
}

#[test]
fn what_svg_cannot_draw_is_reported() {
    let scene = scene("<svg><rect width='9' height='9' fill='url(#gone)'/>\n<animate/></svg>");
    assert!(diagnostic(&scene, "missing_reference").message.contains("gone"));
    assert_eq!(diagnostic(&scene, "unsupported_element").span.as_ref().unwrap().line, 3);
}

#[test]
fn no_svg_reads_a_file_outside_the_root() {
    let folder = tempfile::tempdir().unwrap();
    let (site, outside) = (folder.path().join("site"), folder.path().join("outside.svg"));
    let svg =
        |content: &str| format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40">{content}</svg>"#);
    let image = |href: &str| svg(&format!(r#"<image href="{href}" width="40" height="40"/>"#));
    let red = svg(r#"<rect width="40" height="40" fill="red"/>"#);
    std::fs::create_dir(&site).unwrap();
    std::fs::write(&outside, &red).unwrap();
    std::fs::write(site.join("inside.svg"), &red).unwrap();
    std::fs::write(site.join("relay.svg"), image(outside.to_str().unwrap())).unwrap();

    let environment = Environment { base: Some(site), ..Environment::default() };
    let color = |page: &str| color_at(&compile(source(page), &environment).unwrap(), Moment::Settled, 20, 20);
    assert_eq!(color(&image("inside.svg")), "#ff0000");
    for page in
        [&image("../outside.svg"), &image(outside.to_str().unwrap()), &image("relay.svg"), r#"<img src="relay.svg">"#]
    {
        assert_eq!(color(page), "#ffffff", "{page}");
    }
}

#[test]
fn patterns_within_patterns_cannot_expand_without_end() {
    let pattern = |id, content: String| format!(r#"<pattern id="{id}" width="1" height="1">{content}</pattern>"#);
    let filled_with = |id| format!(r#"<rect width="9" height="9" fill="url(#{id})"/>"#).repeat(30);
    let inner = pattern("inner", format!(r#"<path d="M0 0{}"/>"#, "l1 1".repeat(2000)));
    let page = format!("<svg>{inner}{}{}</svg>", pattern("outer", filled_with("inner")), filled_with("outer"));
    assert_eq!(&*try_design(source(&page)).err().unwrap().code, "limit_exceeded");
}

#[test]
fn geometry_that_would_overflow_is_reported() {
    for shape in [
        r#"<path d="M0 0A3e38 3e38 0 1 1 9 9"/>"#,
        r#"<filter id="f" width="3e38"><feFlood/></filter><rect width="90" height="90" filter="url(#f)"/>"#,
    ] {
        assert!(diagnostic(&scene(&format!("<svg>{shape}</svg>")), "invalid_svg").message.contains("too large"));
    }
}
