use keyvis_scene::{Rect, Tone};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::*;

#[test]
fn body_text_does_not_take_the_id_of_the_body() {
    let scene = scene(r#"<p data-kv-role="body">Night trains</p>"#);
    assert_eq!([element(&scene, "body").tag.as_str(), &element(&scene, "body-night-trains").tag], ["body", "p"]);
}

#[test]
fn markers_are_read_as_models_type_them() {
    let scene = scene(
        r#"<A DATA-KV-ID=go data-kv-role="CTA" data-kv-tone=" Accent " data-kv-emphasis="TRUE" data-kv-lock
            data-kv-group="hero" data-kv-ignore="text-contrast, safe_margins">Go</A>"#,
    );
    let go = element(&scene, "go");
    assert_eq!((go.role.as_deref(), go.tone, go.group.as_deref()), (Some("cta"), Some(Tone::Accent), Some("hero")));
    assert!(go.named && go.emphasis && go.locked);
    assert_eq!(go.ignored_checks, ["text_contrast", "safe_margins"]);
}

#[test]
fn slips_are_reported_with_the_nearest_name() {
    let scene =
        scene(r#"<p data-kv-tone="acent" data-kv-animation="fadeIn" data-kv-anim="fadeUp" data-kv-delay="soon">"#);
    for (code, hint) in [
        ("unknown_tone", "accent"),
        ("unknown_marker", "data-kv-anim`"),
        ("unknown_preset", "fadeInUp"),
        ("invalid_time", "200ms"),
    ] {
        let found = diagnostic(&scene, code);
        assert!(found.hint.contains(hint), "{found}");
        assert_eq!(found.span.as_ref().unwrap().line, 2);
    }
}

#[test]
fn a_repeated_id_names_both_lines_and_stays_with_the_first() {
    let scene = scene("<p data-kv-id=\"note\">First</p>\n<p data-kv-id=\"note\">Second</p>");
    let message = &diagnostic(&scene, "repeated_id").message;
    assert!(message.contains("line 2") && message.contains("line 3"), "{message}");
    assert_eq!(element(&scene, "note").text.as_deref(), Some("First"));
    assert!(!element(&scene, "p-second").named);
}

#[test]
fn derived_ids_read_well_and_survive_changes_elsewhere() {
    let page = r#"<style>h2::before { content: "x" }</style><main class="pricing"><h2>Simple plans, for all teams alike</h2>
        <div class="card"><b>Free</b><a>Start</a></div><div class="card"><b>Pro</b><a>Start</a></div></main>"#;
    let heading = "h2-simple-plans-for-all";
    let expected = [
        "html",
        "body",
        "pricing",
        heading,
        &format!("{heading}::before"),
        "card-free",
        "b-free",
        "card-free-a-start",
        "card-pro",
        "b-pro",
        "card-pro-a-start",
    ];
    assert_eq!(ids(&scene(page)), expected);

    let grown = scene(&page.replace("<h2>", r#"<h2>New</h2><div class="card"><b>Trial</b><a>Start</a></div><h2>"#));
    assert!(expected.iter().all(|id| grown.element(id).is_some()), "{:?}", ids(&grown));
}

#[test]
fn text_is_as_written_and_only_where_it_is_held() {
    let scene = scene(
        r#"<style>#a::after { content: "!" }</style><div id="outer"><p id="a" style="text-transform:uppercase">One
           <em>two</em><br>three</p><p id="b"><span>Only inline</span></p></div>"#,
    );
    let texts = ["outer", "a", "b"].map(|id| element(&scene, id).text.as_deref());
    assert_eq!(texts, [None, Some("One two three"), Some("Only inline")]);
}

#[test]
fn boxes_are_settled_and_transformed() {
    let scene = scene(
        r#"<style>@keyframes go { to { translate: 100px 0 } } div { width: 40px; height: 20px }</style>
        <div id="turned" style="rotate:90deg;margin:20px"><div id="inner" style="width:20px"></div></div>
        <div id="held" style="animation:go 1s forwards"></div><div id="endless" style="animation:go 1s infinite"></div>"#,
    );
    let [turned, inner, held, endless] = ["turned", "inner", "held", "endless"].map(|id| element(&scene, id).bounds);
    assert_eq!((turned, inner), (Rect::new(30.0, 10.0, 20.0, 40.0), Rect::new(30.0, 10.0, 20.0, 20.0)));
    assert_eq!((held.x, endless.x), (100.0, 0.0));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn ids_are_unique_whatever_the_page_repeats(
        tags in prop::collection::vec(prop::sample::select(vec![
            "<div>", "</div>", "<p>a</p>", "<i></i>", "<i id=p-a></i>", "<i data-kv-id=div></i>", "<i data-kv-id=body-i></i>",
            "<i data-kv-id=''></i>", "<li>a", "<b data-kv-id='li-a::marker'></b>", "<u data-kv-anim=wordsIn>a a</u>",
        ]), 1..24)
    ) {
        let scene = scene(&tags.concat());
        let unique: std::collections::HashSet<_> = ids(&scene).into_iter().filter(|id| !id.is_empty()).collect();
        prop_assert_eq!(unique.len(), scene.elements.len());
    }
}

#[test]
fn a_select_says_only_its_chosen_option() {
    let scene = scene("<select data-kv-id='zone'><option>London<option selected>Oslo</select>");
    let words: Vec<_> = scene.elements.iter().filter_map(|element| element.text.as_deref()).collect();
    assert!(words.contains(&"Oslo") && !words.concat().contains("London"), "{words:?}");
}
