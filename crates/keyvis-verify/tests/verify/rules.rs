//! For each rule, pages that trip it and near misses that do not. The element at fault is always `t`.

use keyvis_scene::Severity::{self, Error, Warning};
use keyvis_scene::Source;
use keyvis_verify::check::{CheckOptions, Finding, Rules, check};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{compile, design, page};

/// One rule, judged against one brief.
struct Rule(&'static str, &'static str);

impl Rule {
    fn named(name: &'static str) -> Self {
        assert!(Rules::default().names().contains(&name));
        Self(name, "{}")
    }

    fn under(&self, brief: &'static str) -> Self {
        Self(self.0, brief)
    }

    fn findings(&self, source: Source) -> Vec<Finding> {
        let options = CheckOptions { brief: Some(serde_json::from_str(self.1).unwrap()), ..CheckOptions::default() };
        check(compile(source), &options).unwrap().findings.into_iter().filter(|found| found.rule == self.0).collect()
    }

    #[track_caller]
    fn trips(&self, severity: Severity, body: &str) -> Finding {
        let findings = self.findings(Source { html: page(body), ..Source::default() });
        assert_eq!(Vec::from_iter(findings.iter().map(|found| found.severity)), [severity], "{findings:#?}");
        let found = findings[0].clone();
        assert!(!found.message.is_empty() && !found.hint.is_empty());
        if body.contains("data-kv-id=t") {
            assert_eq!(found.id.as_deref(), Some("t"));
            assert!(found.area.is_some() && found.position.as_ref().is_some_and(|at| at.line == 3), "{found:?}");
        }
        found
    }

    /// It trips, and no longer does once its fix is applied.
    #[track_caller]
    fn cures(&self, severity: Severity, body: &str) {
        let edits = vec![self.trips(severity, body).fix.expect("a fix")];
        assert_eq!(self.findings(Source { html: page(body), edits, ..Source::default() }), []);
    }

    #[track_caller]
    fn allows(&self, body: &str) {
        assert_eq!(self.findings(Source { html: page(body), ..Source::default() }), []);
    }
}

fn text(style: &str) -> String {
    format!("<p data-kv-id=t style='{style}'>Morning light</p>")
}

fn says(role: &str, words: &str) -> String {
    format!("<p data-kv-id=t data-kv-role={role}>{words}</p>")
}

fn block(style: &str) -> String {
    format!("<div data-kv-id=t style='width:200px;height:100px;{style}'></div>")
}

fn animated(animation: &str, keyframes: &str) -> String {
    format!("<style>@keyframes k{{{keyframes}}}</style>{}", text(&format!("animation:k {animation}")))
}

#[test]
fn a_clean_page_has_no_findings() {
    let body =
        "<h1 data-kv-id=title data-kv-role=headline data-kv-anim=fadeInUp style='font-size:30px'>Harbour lights</h1>";
    assert_eq!(check(design(body), &CheckOptions::default()).unwrap().findings, []);
}

#[test]
fn a_thin_strip_can_be_checked() {
    let html = page(&block("top:0;background:#111")).replace("320x180", "4000x3");
    assert!(check(compile(Source { html, ..Source::default() }), &CheckOptions::default()).unwrap().passed());
}

#[test]
fn canvas_is_not_empty() {
    let rule = Rule::named("canvas_is_not_empty");
    rule.trips(Error, "<body style='height:180px;background:linear-gradient(#123,#456)'><p style='opacity:0'>Gone</p>");
    rule.trips(Error, "<p style='left:400px'>Beyond</p>");
    rule.allows("<div style='width:8px;height:8px;background:#ddd'></div>");
}

#[test]
fn all_visible_elements_have_semantic_id() {
    let rule = Rule::named("all_visible_elements_have_semantic_id");
    rule.trips(Warning, "<main data-kv-id=page style='height:180px'><p>Morning <b>light</b></p></main>");
    rule.allows("<main><p data-kv-id=t>Morning <b>light</b></p><p style='visibility:hidden'>Later</p></main>");
}

#[test]
fn headline_uses_stance_display_font() {
    let rule = Rule::named("headline_uses_stance_display_font");
    let poster = rule.under(r#"{"stance": "kinetic-poster"}"#);
    poster.cures(Error, &says("headline", "Night run"));
    poster.allows(&says("headline", "<span style='font-family:Anton'>Night run</span>"));
    poster.allows(&says("body", "Night run"));
    rule.allows(&says("headline", "Night run"));
}

#[test]
fn no_default_ai_indigo() {
    let rule = Rule::named("no_default_ai_indigo");
    rule.trips(Warning, &block("background:#6366f1"));
    rule.allows(&block("background:#2563eb"));
    rule.under(r##"{"palette": {"accent": "#6366f1"}}"##).allows(&block("background:#6366f1"));
    let toned = "<div data-kv-id=t data-kv-tone=accent style='width:90px;height:40px;background:#4f46e5'></div>";
    rule.under(r##"{"palette": {"accent": "#0a7f5a"}}"##).cures(Warning, toned);
}

#[test]
fn no_placeholder_copy() {
    let rule = Rule::named("no_placeholder_copy");
    for words in ["LOREM <b>ipsum</b> dolor", "Your headline here", "Meet [Product Name]", "Hi {{name}}", "Subtitle"] {
        rule.trips(Error, &says("subtitle", words));
    }
    rule.trips(Warning, &says("label", "Todo"));
    for words in ["Your team is here", "Visit Loremberg", "A subtitle for every film", "See note [3]"] {
        rule.allows(&says("subtitle", words));
    }
}

#[test]
fn animation_duration_within_budget() {
    let rule = Rule::named("animation_duration_within_budget");
    let entrance = |timing: &str| format!("<p data-kv-id=t data-kv-anim=fadeIn {timing}>Morning light</p>");
    let brisk = rule.under(r#"{"motion": {"maxDurationMs": 800}}"#);
    brisk.cures(Error, &entrance("data-kv-duration=900"));
    brisk.cures(Error, &animated("900ms", "from{opacity:0}"));
    brisk.allows(&entrance("data-kv-duration=800"));
    brisk.allows("<p data-kv-anim=float>Morning light</p>");
    rule.trips(Warning, &entrance("data-kv-delay=1800"));
    rule.trips(Warning, &animated("1500ms", "50%{scale:1.1}"));
    rule.allows(&animated("1500ms", "from{scale:1.1}"));
}

#[test]
fn no_flash_more_than_3_times_per_second() {
    let rule = Rule::named("no_flash_more_than_3_times_per_second");
    let flashing = |period: u32, [a, b]: [&str; 2], size: &str| {
        let style = format!("background:{a};animation:k {period}ms step-end infinite;{size}");
        format!("<style>@keyframes k{{50%{{background:{b}}}}}</style>{}", block(&style))
    };
    assert!(rule.trips(Error, &flashing(200, ["#000", "#fff"], "")).time.is_some());
    rule.trips(Error, &flashing(250, ["#f00", "#808080"], ""));
    rule.allows(&flashing(334, ["#000", "#fff"], ""));
    rule.allows(&flashing(200, ["#000", "#333"], ""));
    rule.allows(&flashing(200, ["#000", "#fff"], "width:30px;height:30px"));
}

#[test]
fn keyframes_exist_for_animated_elements() {
    let rule = Rule::named("keyframes_exist_for_animated_elements");
    rule.trips(Error, "<p data-kv-id=t data-kv-anim=teleport>Morning light</p>");
    rule.trips(Error, &text("animation:rise 1s"));
    rule.allows(&animated("1s", "from{opacity:0}"));
}

#[test]
fn editor_preview_matches_export_snapshot() {
    let rule = Rule::named("editor_preview_matches_export_snapshot");
    // SVG has no conic gradients, and its wedges cannot be finer than a pixel.
    let rays = |degrees: f32| {
        block(&format!("background:repeating-conic-gradient(#000 0 {}deg,#fff 0 {degrees}deg)", degrees / 2.0))
    };
    rule.trips(Warning, &rays(0.05));
    rule.allows(&rays(90.0));
}

#[test]
fn text_contrast() {
    let rule = Rule::named("text_contrast");
    rule.cures(Error, &text("color:#ccc"));
    rule.cures(Warning, &text("color:#aaa"));
    rule.trips(Warning, "<button data-kv-id=t disabled style='color:#bbb;background:#fff'>Cancel</button>");
    rule.trips(Warning, &format!("<style>p::before{{content:'1 ';color:#bbb}}</style>{}", says("body", "let x")));
    rule.cures(Error, "<p data-kv-id=t data-kv-role=body style='color:#aaa'>Morning light</p>");
    rule.cures(Warning, &text("color:#7a7a7a;font-size:12px"));
    rule.allows(&text("color:#747474;font-size:12px"));
    rule.allows(&text("color:#8f8f8f;font-size:24px"));
    rule.trips(Error, &text("opacity:.15"));
    rule.trips(Error, &text("color:#eee;scale:-1 1"));
    rule.trips(Error, &text("color:#fff;background:linear-gradient(90deg,#000 50%,#eee 50%)"));
    rule.allows(&text("color:#fff;text-shadow:2px 2px #000"));
    rule.allows(&text("color:#fff;filter:drop-shadow(2px 2px #000)"));
    rule.allows(&text("color:#fff;-webkit-text-stroke:4px #000;paint-order:stroke;text-shadow:2px 2px #eee"));
    rule.allows(&text("text-decoration:line-through 4px #f33"));
    rule.allows(&text("-webkit-box-reflect:below 0 linear-gradient(#0000,#0002)"));
    rule.allows("<p data-kv-role=decoration style='color:#eee'>2026</p>");
    rule.allows(&format!("<p style='font:900 600px/0 Inter;left:-30px'>I</p>{}", text("color:#fff;font-size:12px")));
}

#[test]
fn contrast_is_watched_over_time() {
    let rule = Rule::named("text_contrast");
    let found = rule.trips(Warning, &animated("2s", "40%,60%{background:#111}"));
    assert!(found.time.is_some_and(|time| (500.0..1500.0).contains(&time)), "{found:?}");
    rule.allows("<p data-kv-anim='fadeIn fadeOut' data-kv-duration=900>Morning light</p>");
}

#[test]
fn text_not_clipped() {
    let rule = Rule::named("text_not_clipped");
    rule.trips(Error, &text("width:90px;overflow:hidden"));
    rule.trips(Error, &text("height:12px;overflow:hidden"));
    rule.trips(Warning, &text("width:90px;overflow:hidden;text-overflow:ellipsis"));
    let reel = "<style>@keyframes roll{to{translate:0 -50%}}</style><div style='height:20px;overflow:hidden'>\
        <p data-kv-id=t style='position:static;line-height:20px;animation:roll 1s forwards'>2025<br>2026</p></div>";
    rule.trips(Warning, reel);
    let lifted = text("width:90px;overflow:hidden;animation:lift 1s forwards");
    rule.trips(Error, &format!("<style>@keyframes lift{{to{{translate:0 -4px}}}}</style>{lifted}"));
    rule.allows(&text("width:130px;overflow:hidden"));
    rule.allows(&text("width:90px"));
    rule.allows(&text("width:1px;height:1px;overflow:hidden"));
}

#[test]
fn text_not_covered() {
    let rule = Rule::named("text_not_covered");
    let under = |lid: &str| format!("{}<div data-kv-id=lid style='width:70px;height:30px;{lid}'></div>", text(""));
    assert!(rule.trips(Error, &under("background:#c33")).message.starts_with("lid covers"));
    rule.trips(Error, &under("background:#fff2;backdrop-filter:blur(8px)"));
    rule.trips(Error, &format!("{}<p style='font-weight:700'>Evening shadows</p>", text("")));
    for lid in [
        "background:#c333",
        "background:#c33;z-index:-1",
        "background:#c33;top:44px",
        "background:#fd0;mix-blend-mode:multiply",
    ] {
        rule.allows(&under(lid));
    }
    rule.allows(&text("text-decoration:line-through"));
}

#[test]
fn covering_is_watched_over_time() {
    let rule = Rule::named("text_not_covered");
    let lid = |keyframes: &str| {
        let style = "width:200px;height:40px;background:#c33;opacity:0;animation:k 2s";
        format!("<style>@keyframes k{{{keyframes}}}</style>{}<div style='{style}'></div>", text(""))
    };
    assert!(rule.trips(Warning, &lid("30%,90%{opacity:0}40%,80%{opacity:1}")).time.is_some());
    rule.allows(&lid("0%,50%{opacity:1}"));
}

#[test]
fn inside_canvas() {
    let rule = Rule::named("inside_canvas");
    for place in ["left:230px", "left:-30px", "top:168px", "left:900px"] {
        rule.trips(Error, &text(place));
    }
    rule.trips(Warning, "<div data-kv-id=t data-kv-role=card style='width:400px;height:90px;background:#ddd'></div>");
    rule.trips(Warning, &says("subtitle", "Three nights / forty artists / three nights"));
    rule.trips(Warning, "<p style='left:400px'>Second slide</p><p style='left:800px'>Third slide</p>");
    rule.allows(&text("left:auto;right:0"));
    rule.allows("<div data-kv-role=decoration style='width:400px;height:90px;background:#ddd'></div>");
}

#[test]
fn text_large_enough() {
    let rule = Rule::named("text_large_enough");
    rule.cures(Error, &text("font-size:6px"));
    rule.cures(Warning, &text("scale:.5"));
    rule.allows(&text("font-size:11px"));
}

#[test]
fn no_purple_blue_gradient() {
    let rule = Rule::named("no_purple_blue_gradient");
    rule.trips(Warning, &block("background:linear-gradient(135deg,#667eea,#764ba2)"));
    rule.trips(Warning, &text("background:linear-gradient(#8b5cf6,#3b82f6);background-clip:text;color:transparent"));
    rule.allows(&block("background:linear-gradient(#3b82f6,#1e3a8a)"));
    rule.allows(&block("background:linear-gradient(#f97316,#764ba2)"));
}

#[test]
fn no_emoji_as_icon() {
    let rule = Rule::named("no_emoji_as_icon");
    rule.trips(Warning, &says("icon", "🚀"));
    rule.trips(Warning, &says("feature", "⚡ Fast builds"));
    for words in ["See you there 🎉", "★ 4.8", "© 2026", "1 day"] {
        rule.allows(&says("caption", words));
    }
}

#[test]
fn no_invented_metrics() {
    let rule = Rule::named("no_invented_metrics");
    rule.trips(Warning, &says("body", "Ship 10x faster"));
    rule.trips(Warning, &says("body", "Trusted by 10,000+ teams"));
    rule.allows(&says("body", "Open 7 days, 20% off"));
    let briefed = rule.under(r#"{"goal": "Report 4,120 km run", "constraints": ["uptime is 99.9%"]}"#);
    briefed.trips(Warning, &says("metric", "5,000 km"));
    briefed.allows(&says("metric", "4120 km"));
    briefed.allows(&says("body", "99.9% uptime"));
}

#[test]
fn colours_from_palette() {
    let rule = Rule::named("colours_from_palette");
    let green = rule.under(
        r##"{"palette": {"background": "#fff", "surface": "#eee", "ink": "#111", "muted": "#666", "accent": "#0a7f5a"}}"##,
    );
    green.trips(Error, &block("background:#e11d8f"));
    green.cures(Error, "<p data-kv-id=t data-kv-tone=accent style='color:#c2410c'>Morning light</p>");
    green.allows(&block("background:#075c41;border:4px solid #bfe8d8;outline:2px solid #999"));
    rule.under(r#"{"stance": "organic-nature"}"#).trips(Warning, &block("background:#e11d8f"));
    rule.allows(&block("background:#e11d8f"));
}

#[test]
fn motion_within_intensity() {
    let rule = Rule::named("motion_within_intensity");
    let calm = rule.under(r#"{"motion": {"intensity": 1}}"#);
    calm.trips(Error, &animated("500ms", "from{translate:200px}"));
    calm.trips(Error, &animated("1s linear infinite", "to{rotate:360deg}"));
    calm.trips(Error, "<p data-kv-id=t data-kv-anim=popIn>Morning light</p>");
    calm.trips(Error, "<p data-kv-anim=float>One</p><p data-kv-id=t data-kv-anim=float style='top:90px'>Two</p>");
    calm.allows("<p data-kv-anim=fadeInUp>Morning light</p>");
    rule.under(r#"{"motion": {"intensity": 3}}"#).allows(&animated("500ms", "from{translate:200px}"));
}

#[test]
fn no_redundant_keyframes() {
    let rule = Rule::named("no_redundant_keyframes");
    rule.trips(Warning, &animated("1s", "from{opacity:1}to{opacity:1}"));
    rule.trips(Warning, &animated("1s", "0%{opacity:0}50%,75%,100%{opacity:1}"));
    rule.trips(Warning, &animated("1s linear", "0%{opacity:0}50%{opacity:.5}100%{opacity:1}"));
    rule.allows(&animated("1s", "0%{opacity:0}50%,100%{opacity:1}"));
    rule.allows(&animated("1s", "0%{opacity:0;scale:1}50%,100%{opacity:1;scale:1}75%{opacity:1;scale:1.1}"));
}

#[test]
fn a_spare_keyframe_of_an_edit_is_removed() {
    let rule = Rule::named("no_redundant_keyframes");
    let keys = [(0, 0), (300, 1), (600, 1), (900, 1)].map(|(time, value)| {
        serde_json::json!({"op": "set_keyframe", "id": "t", "property": "opacity", "time": time, "value": value.to_string()})
    });
    let edits = serde_json::from_value(keys.to_vec().into()).unwrap();
    let mut source = Source { html: page(&text("")), edits, ..Source::default() };
    source.edits.extend(rule.findings(source.clone()).remove(0).fix);
    assert_eq!(rule.findings(source), []);
}

#[test]
fn a_marker_opts_an_element_and_its_parts_out() {
    let rule = Rule::named("text_contrast");
    let faint = |ignored: &str| format!("<section data-kv-ignore='{ignored}'>{}</section>", text("color:#eee"));
    rule.allows(&faint("inside_canvas text_contrast"));
    rule.allows(&faint("all"));
    rule.trips(Error, &faint("inside_canvas"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn measured_contrast_is_the_colours_own_and_its_fix_cures_it(ink: [u8; 3], ground: [u8; 3], size in 11..18) {
        let [ink, ground] = [ink, ground].map(|[r, g, b]| keyvis_scene::Rgba::new(r, g, b, 255));
        let body = text(&format!("color:{ink};background:{ground};font-size:{size}px"));
        match ink.contrast(ground) {
            ..1.9 => Rule::named("text_contrast").cures(Error, &body),
            2.1..4.4 => Rule::named("text_contrast").cures(Warning, &body),
            4.6.. => Rule::named("text_contrast").allows(&body),
            _ => {}
        }
    }
}
