//! What is reported, where, and what is not.

use keyvis_scene::Severity;
use keyvis_style::*;

use crate::support::*;

#[test]
fn each_problem_is_reported_once_at_its_place() {
    let source = "<!doctype html>\n<style>p { colour: red;\n  display: flexy }\n.unused { corner-shape: bevel }</style>\n<p>a<p>b\n<p\n  style=\"top: 0; width: 20\">";
    let found = Setup::default().run(source).unwrap().diagnostics;
    let places: Vec<_> =
        found.iter().map(|it| it.span.as_ref().map(|span| (span.line, span.column)).unwrap()).collect();
    assert_eq!(places, [(2, 12), (3, 3), (7, 18)]);
    assert_eq!(found[0].hint, "did you mean `color`?");
    assert!(found[1].hint.starts_with("use one of inline, block"));
    assert_eq!(found[2].hint, "add a unit, as in 20px");
}

#[test]
fn each_kind_of_problem_has_its_code() {
    let cases = [
        ("p { anchor-name: --a }", "unsupported_property"),
        ("p { background: paint(x) }", "unsupported_value"),
        ("p { --w: red; width: var(--w) }", "unsupported_value"),
        ("p { color: var(--nowhere) }", "undefined_variable"),
        ("p { animation: gone 1s }", "unknown_keyframes"),
        ("p { color red; top: 0 }", "css_syntax"),
        ("p..a { top: 0 }", "bad_selector"),
        ("p::-webkit-meter-bar { top: 0 }", "unsupported_selector"),
        ("p::-webkit-calendar-picker-indicator { top: 0 }", "unsupported_selector"),
        ("@counter-style x { symbols: a }", "unsupported_rule"),
        ("@font-face { font-family: A }", "bad_font_face"),
        ("@keyframes k { 0 { top: 0 } }", "bad_keyframe"),
        ("@keyframes k { top: 0 }", "bad_keyframe"),
        ("@keyframes k { to { top 0 } }", "css_syntax"),
        ("@keyframes 3d { to { top: 0 } }", "unsupported_rule"),
        ("@property --a { syntax: '<angle>'; initial-value: 0deg }", "unsupported_rule"),
        ("@property --a { syntax: '<angle>'; inherits: false }", "unsupported_rule"),
        ("@starting-style { p { opacity: 0 } }", "unsupported_rule"),
        ("meter::-webkit-meter-bar { top: 0 }", "unsupported_selector"),
        ("p { hyphens: auto }", "drawn_differently"),
        ("p { animation: k 1s paused } @keyframes k { to { top: 0 } }", "drawn_differently"),
        ("p { animation: k 1s } @keyframes k { to { d: path('M0 0') } }", "drawn_differently"),
        ("p { display: list-item; list-style: dash }", "drawn_differently"),
        ("p::after { content: counter(n, katakana) }", "drawn_differently"),
        ("@import 'gone.css';", "missing_file"),
    ];
    for (css, code) in cases {
        let page = page(css, "<p>a");
        assert_eq!(page.codes(), [code], "{css}");
        assert!(page.diagnostics[0].span.is_some() && !page.diagnostics[0].hint.is_empty(), "{css}");
    }
}

#[test]
fn problems_in_attributes_are_reported() {
    assert_eq!(page("", "<p style='&:first-child { top: 0 }'>a").codes(), ["css_syntax"]);
    let chart = "<svg shape-rendering=crispEdges><text font-variant=tabular-nums>1</text></svg>";
    assert_eq!(page("", chart).codes(), ["drawn_differently"; 2]);
}

#[test]
fn harmless_things_stay_quiet() {
    let css = "p { cursor: pointer; transition: all 1s; -webkit-font-smoothing: antialiased; -moz-appearance: none; scroll-margin: 0;
        width: -moz-fit-content; position-area: none; user-select: none } p:hover { corner-shape: bevel } ::selection, ::-webkit-scrollbar { corner-shape: bevel }
        @media print { p { corner-shape: bevel } } @page { margin: 0 }";
    assert_eq!(page(css, "<p>a<script type=application/json>{}</script>").diagnostics, []);
}

#[test]
fn scripts_are_named_and_so_is_the_blank_page_they_leave() {
    assert_eq!(page("", "<p>a</p><script src=app.js></script>").codes(), ["script_ignored"]);
    for body in ["<div id=app></div>", "<p style='opacity: 0'>revealed on scroll</p>"] {
        assert_eq!(page("", &format!("{body}<script>go()</script>")).codes(), ["script_ignored", "needs_scripts"]);
    }
}

#[test]
fn remote_fonts_name_the_flag_and_matter_only_if_not_built_in() {
    for (family, severity) in
        [("Fraunces", Severity::Warning), ("Inter:wght@400;700&family=Space+Grotesk", Severity::Info)]
    {
        let found =
            page(&format!("@import url('https://fonts.googleapis.com/css2?family={family}');"), "a").diagnostics;
        assert_eq!(found[0].severity, severity);
        assert!(found[0].hint.contains("--allow-remote"));
    }
}

#[test]
fn declarations_can_be_checked_alone() {
    assert_eq!(check_declarations("font-size: 96px; opacity: .8 !important; --x: 1; color: var(--x)"), []);
    assert_eq!(check_declarations("font-size: big; p { top: 0 }").len(), 2);
}

#[test]
fn repeat_beside_area_names_gets_a_hint_of_its_own() {
    let found = page("p { grid-template: 'a b' 1fr / repeat(2, 1fr) }", "<p>").diagnostics;
    assert!(found[0].hint.starts_with("repeat() cannot"), "{found:?}");
}
