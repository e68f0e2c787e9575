use keyvis_scene::{Moment, Rect, Source};

use crate::support::*;

fn unsized_page(body: &str) -> Source {
    Source { size: None, ..source(body) }
}

#[test]
fn the_size_comes_from_the_flag_then_the_meta_tag_then_the_root_box() {
    let (meta, card) = (r#"<meta name="kv:size" content="300x200">"#, r#"<div style="width:90px;height:60px"></div>"#);
    for (source, size) in [
        (source(&format!("{meta}{card}")), "240x120"),
        (unsized_page(&format!("{meta}{card}")), "300x200"),
        (unsized_page(card), "90x60"),
        (unsized_page(r#"<svg width="64" height="32"></svg>"#), "64x32"),
        (unsized_page(&card.repeat(2)), "1920x1080"),
        (unsized_page(r#"<div style="width:50vw;height:50vh"></div>"#), "1920x1080"),
    ] {
        assert_eq!(try_design(source.clone()).unwrap().scene().size.to_string(), size, "{}", source.html);
    }
}

#[test]
fn a_canvas_taken_from_the_root_box_is_cropped_to_it() {
    let page = r#"<body style="padding:30px"><div data-kv-id="card" style="width:80px;height:40px;padding:5px;background:red">"#;
    let design = try_design(unsized_page(page)).unwrap();
    assert_eq!(element(design.scene(), "card").bounds, Rect::new(0.0, 0.0, 90.0, 50.0));
    assert_eq!([(0, 0), (89, 49)].map(|(x, y)| color_at(&design, Moment::Settled, x, y)), ["#ff0000"; 2]);
}

#[test]
fn a_selection_is_drawn_alone_even_if_the_deck_hides_it() {
    let deck = r#"<style>.slide { display: none; width: 100px; height: 50px; margin: 9px } .slide:first-of-type { display: block }</style>
        <div class="slide" style="background:red"></div><div class="slide" id="two" style="background:blue"></div>"#;
    let select = |selector: &str| try_design(Source { select: Some(selector.into()), ..unsized_page(deck) });
    let design = select("#two").unwrap();
    assert_eq!(design.scene().size.to_string(), "100x50");
    assert_eq!(color_at(&design, Moment::Settled, 0, 0), "#0000ff");
    assert!(select("#three").err().unwrap().message.contains("#three"));
}

#[test]
fn an_unusable_meta_tag_is_reported_and_ignored() {
    let design = try_design(unsized_page(r#"<meta name="kv:size" content="wide"><p>Text"#)).unwrap();
    assert_eq!(diagnostic(design.scene(), "invalid_meta").span.as_ref().unwrap().line, 2);
    assert_eq!(design.scene().size.to_string(), "1920x1080");
}

#[test]
fn input_past_a_limit_is_refused() {
    // The header of a GIF that is 65535 pixels square.
    let huge_image = r#"<img src="data:image/gif;base64,R0lGODlh/////wAAACwAAAAAAQABAAACADs=">"#;
    for page in [
        r#"<meta name="kv:size" content="90000x90000"><p>Text"#,
        r#"<div style="width:90000px;height:10px"></div>"#,
        r#"<meta name="kv:duration" content="99999s"><p>Text"#,
        r#"<p style="filter:blur(99999px)">Text"#,
        r#"<p style="box-shadow:0 0 99999px red">Text"#,
        huge_image,
    ] {
        assert_eq!(&*try_design(unsized_page(page)).err().expect(page).code, "limit_exceeded", "{page}");
    }
}

#[test]
fn the_deepest_page_compiles_from_a_small_stack() {
    let depth = keyvis_compile::limits::MAX_HTML_DEPTH - 4;
    let page = r#"<div style="opacity:.99;overflow:hidden">"#.repeat(depth) + "Deep";
    let thread = std::thread::Builder::new().stack_size(512 << 10).spawn(move || scene(&page).elements.len());
    assert_eq!(thread.unwrap().join().unwrap(), depth + 2);
}

#[test]
fn a_missing_image_and_undrawn_content_are_reported() {
    let scene = scene("<img src=\"gone.png\">\n<canvas></canvas>");
    assert!(scene.diagnostics.iter().any(|found| found.message.contains("gone.png")));
    assert_eq!(diagnostic(&scene, "unsupported_element").span.as_ref().unwrap().line, 3);
}

#[test]
fn a_colour_profile_other_than_srgb_is_reported() {
    use image::ImageEncoder;
    let diagnostics = |profile: &str| {
        let mut file = Vec::new();
        let mut encoder = image::codecs::png::PngEncoder::new(&mut file);
        encoder.set_icc_profile(profile.into()).unwrap();
        encoder.write_image(&[9], 1, 1, image::ExtendedColorType::L8).unwrap();
        let escaped: String = file.iter().map(|byte| format!("%{byte:02x}")).collect();
        scene(&format!("<img src='data:image/png,{escaped}'>")).diagnostics.clone()
    };
    assert_eq!(diagnostics("Display P3")[0].code.as_ref(), "drawn_differently");
    assert_eq!(diagnostics("sRGB IEC61966-2.1"), []);
}
