//! What the semantic SVG holds. How it looks is the business of the parity tests.

use base64::prelude::{BASE64_STANDARD, Engine};
use keyvis_export::{SvgOptions, flipbook, svg};
use keyvis_scene::{Moment, Node, Scene};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use roxmltree::Document;
use skrifa::MetadataProvider;
use skrifa::raw::TableProvider;

use crate::pages::{CARD, design};

type Tag<'a> = roxmltree::Node<'a, 'a>;

fn written(body: &str, options: SvgOptions) -> String {
    svg(design(body).scene(), &options).unwrap().text
}

fn marked<'a>(document: &'a Document, id: &str) -> Tag<'a> {
    document.descendants().find(|tag| tag.attribute("data-kv-id") == Some(id)).unwrap_or_else(|| panic!("no {id}"))
}

fn all<'a>(within: Tag<'a>, name: &'a str) -> Vec<Tag<'a>> {
    within.descendants().filter(|tag| tag.has_tag_name(name)).collect()
}

fn words(tag: Tag) -> String {
    let texts = all(tag, "text").into_iter().flat_map(|text| text.descendants());
    texts.filter(Tag::is_text).filter_map(|node| node.text()).collect()
}

#[test]
fn elements_are_named_groups_with_their_markers() {
    let text = written(CARD, SvgOptions::default());
    let document = Document::parse(&text).unwrap();
    let title = marked(&document, "title");
    assert!(title.has_tag_name("g") && title.ancestors().any(|tag| tag == marked(&document, "card")));
    let markers = ["id", "data-kv-role", "data-kv-anim", "data-kv-delay"].map(|name| title.attribute(name).unwrap());
    assert_eq!(markers, ["title", "headline", "fadeInUp", "200"]);
    assert_eq!(marked(&document, "spacer").attribute("data-kv-group"), Some("extras"));
    assert_eq!(text, written(CARD, SvgOptions::default()));
}

#[test]
fn text_is_live_and_shapes_are_native() {
    let text = written(CARD, SvgOptions::default());
    let document = Document::parse(&text).unwrap();
    assert_eq!(words(marked(&document, "title")), "Ship faster now");
    assert_eq!(words(marked(&document, "body")), "Several ordinary words wrapping naturally");
    assert_eq!(all(marked(&document, "body"), "text").len(), 1);
    assert_eq!(all(marked(&document, "cta"), "rect")[0].attribute("rx"), Some("6"));
    for absent in ["image", "foreignObject", "switch"] {
        assert!(all(document.root(), absent).is_empty(), "{absent}");
    }
}

#[test]
fn tones_can_be_read_back() {
    let text = written(CARD, SvgOptions::default());
    let document = Document::parse(&text).unwrap();
    assert_eq!(document.root_element().attribute("data-kv-accent"), Some("#cc3300"));
    assert_eq!(all(marked(&document, "cta"), "rect")[0].attribute("data-kv-fill"), Some("accent"));
    assert_eq!(all(marked(&document, "cta"), "text")[0].attribute("data-kv-fill"), Some("on accent"));
}

#[test]
fn fonts_are_cut_down_and_still_kern() {
    let text = written("<p>AVATAR</p>", SvgOptions::default());
    let encoded = text.split_once("base64,").unwrap().1.split_once(')').unwrap().0;
    let file = BASE64_STANDARD.decode(encoded).unwrap();
    let font = skrifa::FontRef::new(&file).unwrap();
    assert!(file.len() < 10_000, "{} bytes", file.len());
    assert!(font.charmap().map('V').is_some() && font.charmap().map('z').is_none());
    assert!(font.gpos().unwrap().lookup_list().unwrap().lookup_count() > 0);
}

#[test]
fn outlined_text_needs_no_font_and_keeps_its_words() {
    let text = written(CARD, SvgOptions { outline_text: true, ..SvgOptions::default() });
    assert!(!text.contains("<text") && !text.contains("@font-face"));
    assert!(text.contains(r#"aria-label="Start""#));
}

#[test]
fn text_that_only_a_browser_can_set_comes_with_outlines() {
    let text = written(r#"<p style="font-variant-numeric: tabular-nums">1117</p>"#, SvgOptions::default());
    let document = Document::parse(&text).unwrap();
    let choice = all(document.root(), "switch")[0];
    assert_eq!((words(choice).as_str(), all(choice, "use").len()), ("1117", 4));
}

#[test]
fn a_moment_is_posed() {
    let text = written(CARD, SvgOptions { moment: Moment::At(0.0), ..SvgOptions::default() });
    let document = Document::parse(&text).unwrap();
    let title = marked(&document, "title");
    assert_eq!((title.attribute("opacity"), title.attribute("transform")), (Some("0"), Some("translate(0 32)")));
}

#[test]
fn only_perspective_becomes_pixels_and_is_reported() {
    let tilted = CARD.replace("margin: 0; font-size", "transform: perspective(300px) rotateY(20deg); font-size");
    let vectors = svg(design(&tilted).scene(), &SvgOptions::default()).unwrap();
    let document = Document::parse(&vectors.text).unwrap();
    assert_eq!(all(document.root(), "image").len(), 1);
    assert_eq!(marked(&document, "stress").attribute("data-kv-tone"), Some("accent"));
    assert_eq!((vectors.flattened[0].id.as_deref(), vectors.flattened[0].reason), (Some("title"), "perspective"));
    assert!(vectors.diagnostics[0].message.contains("`title`") && vectors.diagnostics[0].span.is_some());
}

#[test]
fn a_stack_of_glass_does_not_double_with_each_pane() {
    let pane = r#"<div style="position: absolute; inset: 20px; background: #f001; backdrop-filter: blur(4px)"></div>"#;
    let text = written(&pane.repeat(40), SvgOptions::default());
    let tree = resvg::usvg::Tree::from_str(&text, &Default::default(), &Default::default()).unwrap();
    fn blurs(group: &resvg::usvg::Group) -> usize {
        let inner =
            group.children().iter().map(|node| if let resvg::usvg::Node::Group(it) = node { blurs(it) } else { 0 });
        group.filters().len() + inner.sum::<usize>()
    }
    assert!((40..=40 * 25).contains(&blurs(tree.root())));
}

#[test]
fn tracks_become_css_animations() {
    let text = written(CARD, SvgOptions { animated: true, ..SvgOptions::default() });
    let document = Document::parse(&text).unwrap();
    let class = marked(&document, "title").attribute("class").unwrap();
    let rule = text.split_once(&format!(".{class}{{")).unwrap().1.split_once('}').unwrap().0;
    assert!(rule.contains("700ms cubic-bezier(0.22, 1, 0.36, 1) 200ms 1 normal"), "{rule}");
    assert!(text.contains("{0%{translate:0px 32px;"));
}

#[test]
fn a_flipbook_shows_the_frames_of_tracks_that_restyle() {
    let page = design(
        r#"<style>@keyframes grow { from { width: 20px; color: red } }</style><p>Still</p>
        <div style="width: 200px; background: teal; animation: grow 400ms linear 100ms both">Two words</div>"#,
    );
    let book = flipbook(&page);
    for moment in [0.0, 200.0, 300.0, 900.0].map(Moment::At).into_iter().chain([Moment::Settled]) {
        let draw = |scene: &Scene| keyvis_render::render(scene, moment, &Default::default()).unwrap();
        assert!(draw(&book) == draw(&keyvis_scene::Timeline::scene_at(&page, moment)), "{moment:?}");
    }
    let options = SvgOptions { animated: true, ..SvgOptions::default() };
    let played = svg(&book, &options).unwrap();
    assert_eq!((played.text.matches(">Still<").count(), played.diagnostics.len()), (1, 0));
    assert_eq!(&*svg(page.scene(), &options).unwrap().diagnostics[0].code, "animation_not_kept");
}

fn retype(nodes: &mut [Node], words: &str) {
    for node in nodes {
        match node {
            Node::Group(group) => retype(&mut group.children, words),
            Node::Text(text) => text.runs.iter_mut().for_each(|run| run.text = words.to_owned()),
            _ => {}
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_string_in_a_scene_becomes_markup(words in r#"(</style>|<script>|]]>|&amp;|[\x00-\x1f"'\\{};²\u{ffff}]|\PC){0,8}"#) {
        let mut scene = Scene::clone(design(CARD).scene());
        retype(&mut scene.root.children, &words);
        scene.title = words.clone();
        scene.fonts.iter_mut().for_each(|font| font.family = words.clone());
        for element in &mut scene.elements {
            (element.id, element.role) = (format!("a{words}"), Some(words.clone()));
        }
        let text = svg(&scene, &SvgOptions::default()).unwrap().text;
        let document = Document::parse(&text).unwrap();
        prop_assert!(all(document.root(), "script").is_empty());
        let mut ids = Vec::from_iter(document.descendants().filter_map(|tag| tag.attribute("id")));
        ids.sort_unstable();
        prop_assert!(ids.windows(2).all(|pair| pair[0] != pair[1]));
        for sheet in all(document.root(), "style") {
            prop_assert_eq!(sheet.text().unwrap().matches(['{', '}', '\'']).count(), 4);
        }
    }
}
