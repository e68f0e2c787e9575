//! Which declaration wins, and what is inherited.

use std::collections::HashMap;
use std::sync::Arc;

use keyvis_style::*;

use crate::support::*;

#[test]
fn the_strongest_declaration_wins() {
    let cases = [
        "p { order: 2 } p { order: 1 }",
        ".a { order: 1 } p { order: 2 }",
        "#x { order: 1 } .a.a.a { order: 2 }",
        "p { order: 1 !important } #x { order: 2 }",
        ":where(#x) { order: 2 } p { order: 1 }",
        ":is(#y, p) { order: 1 } .a { order: 2 }",
        "p { order: 1 } @layer a { #x { order: 2 } }",
        "@layer b, a; @layer a { p { order: 1 } } @layer b { #x { order: 2 } }",
        "@layer a { p { order: 1 !important } } #x { order: 2 !important }",
        "@layer a { p { order: 1 } @layer inner { #x { order: 2 } } }",
        "body { .a { order: 1 } } .a { order: 2 }",
        "body { :is(& > *) { order: 1 } } * { order: 2 }",
        "body > :has(b) { order: 1 } body > * { order: 2 }",
        ":not(:has(#y)) { order: 1 } .a.a { order: 2 }",
        ":has(> .b) { order: 2 } .a { order: 1 }",
        "p { order: 2; @media (width >= 1000px) { order: 1 } }",
        "p { order: 1; order: nonsense }",
        "p { order: 1 } @media print, (max-width: 999px), (prefers-color-scheme: dark) { p { order: 2 } }",
        "@media screen and (900px < width <= 1000px) and (orientation: landscape) { p { order: 1 } }",
        "@supports (display: grid) and (not (corner-shape: bevel)) { p { order: 1 } } @supports (display: no) { p { order: 2 } }",
        "p { order: 1 } @supports (animation-timeline: auto) { p { order: 2 } }",
        "P { ORDER: 1 } p:hover { order: 2 }",
    ];
    for css in cases {
        assert_eq!(page(css, "<p id=x class=a><b class=b>").style("x").order, 1, "{css}");
    }
}

#[test]
fn selectors_match_as_in_a_browser() {
    let body =
        "<ul id=u><li id=a class=k><b id=b></b></li><li id=c data-v='x y'></li><li id=d class=k lang=fr-CA></li></ul>";
    let document = Document::parse(&html("", body), &mut Default::default()).unwrap();
    let cases = [
        ("ul > li", "acd"),
        ("ul b", "b"),
        (".k + li", "c"),
        (".k ~ li", "cd"),
        ("li:nth-child(odd)", "ad"),
        ("li:nth-last-child(-n+2)", "cd"),
        (":nth-child(2 of .k)", "d"),
        ("b:only-child", "b"),
        ("li:last-of-type", "d"),
        ("li:empty", "cd"),
        ("li:not(.k)", "c"),
        ("li:has(b)", "a"),
        ("ul:has(> b)", ""),
        ("li:has(ul b)", ""),
        ("li:has(+ .k)", "c"),
        ("[data-v~=y]", "c"),
        ("[data-v^='X' i]", "c"),
        ("li:lang(fr)", "d"),
    ];
    for (selector, expected) in cases {
        let found = document.select(selector).unwrap();
        let ids: String = found.iter().filter_map(|&id| document.element(id)?.attribute("id")).collect();
        assert_eq!(ids, expected, "{selector}");
    }
    assert_eq!(&*document.select("li >").unwrap_err().code, "bad_selector");
}

#[test]
fn inheritance_and_the_wide_keywords() {
    let css = "div { color: red; padding: 3px; font-size: 20px; line-height: 1.5em; fill: currentcolor }
        #a { padding: inherit; color: blue; font-size: 2em; border: solid } #b { color: initial; display: revert; all: unset }";
    let page = page(css, "<div><p id=a></p><p id=b></p></div>");
    let (a, b) = (page.style("a"), page.style("b"));
    assert_eq!((a.padding_top, a.font_size, a.line_height), (Length::px(3.0), 40.0, LineHeight::Px(30.0)));
    assert_eq!((a.border_top_width, a.border_top_color.rgba), (3.0, color("blue")));
    assert_eq!(a.fill, SvgPaint::Color(CssColor { rgba: color("blue"), is_current: true }));
    assert_eq!((b.color, b.display, b.border_top_width), (color("red"), Display::Inline, 0.0));
    assert!(a.declares("color") && !a.declares("margin-top"));
}

#[test]
fn custom_properties() {
    let css = ":root { --gap: 4px; --twice: calc(var(--gap) * 2); --rgb: 1, 2, 3 }
        @property --own { syntax: '<length>'; inherits: false; initial-value: 7px } body { --own: 1px }
        #x { --gap: 100px; --a: var(--b); --b: var(--a); padding: var(--twice) var(--a, 5px); color: rgba(var(--rgb), 1);
             top: var(--own); order: 3; order: var(--gap) }";
    let page = page(css, "<p id=x>");
    let style = page.style("x");
    assert_eq!((style.padding_top, style.padding_left), (Length::px(8.0), Length::px(5.0)));
    assert_eq!((style.color, style.top, style.order), (color("#010203"), Some(Length::px(7.0)), 0));
    assert_eq!(style.custom_property("--gap").as_deref(), Some("100px"));
}

#[test]
fn defaults_lose_to_all_of_the_page() {
    let defaults = "#x { order: 1; z-index: 1 }";
    let source = html("@layer a { * { z-index: 2 } }", "<p id=x>");
    let page = Setup { defaults, ..Default::default() }.run(&source).unwrap();
    let style = page.style("x");
    assert_eq!((style.order, style.z_index), (1, Some(2)));
}

#[test]
fn default_styles_and_attributes() {
    let body = "<h1 id=h></h1><code id=c></code><table cellpadding=5 width=50%><tr><th id=t bgcolor=ff0000></table>
        <svg id=s width=20 fill=red style='--k: blue'><path id=p stroke='var(--k)' stroke-width=2 font-size=9 /></svg>";
    let page = page("svg { fill: green }", body);
    assert_eq!(
        (page.style("h").font_size, page.style("h").font_weight, page.style("c").font_size),
        (32.0, 700.0, 13.0)
    );
    let (cell, path) = (page.style("t"), page.style("p"));
    assert_eq!(
        (cell.padding_top, cell.text_align, cell.background_color.rgba),
        (Length::px(5.0), TextAlign::Center, color("red"))
    );
    assert_eq!(page.style("s").width, Sizing::Length(Length::px(20.0)));
    assert_eq!(
        (&path.fill, &path.stroke),
        (&SvgPaint::Color(color("green").into()), &SvgPaint::Color(color("blue").into()))
    );
    assert_eq!((path.stroke_width, path.font_size), (Length::px(2.0), 9.0));
}

#[test]
fn quirks_mode_allows_bare_numbers_for_the_oldest_properties() {
    let page = Setup::default().run("<p id=x style='width: 40; row-gap: 8'></p>").unwrap();
    assert_eq!((page.style("x").row_gap, page.codes()), (None, vec!["unsupported_value"]));
    assert!(page.tree.quirks);
    assert_eq!(page.style("x").width, Sizing::Length(Length::px(40.0)));
}

#[test]
fn items_and_floats_become_blocks() {
    let page = page(
        "",
        "<p style='display: flex'><i style='display: contents'><b id=a></b></i></p><b id=b style='float: left'></b>",
    );
    assert_eq!((page.style("a").display, page.style("b").display), (Display::Block, Display::Block));
    assert!(page.style("b").was_inline);
}

#[test]
fn logical_properties_follow_the_text() {
    let rtl = styled("direction: rtl; margin-inline: 1px 2px; border-start-start-radius: 3px; inset-inline-end: 4px");
    assert_eq!((rtl.margin_right, rtl.left), (Some(Length::px(1.0)), Some(Length::px(4.0))));
    assert_eq!(rtl.border_top_right_radius.x, Length::px(3.0));
    let vertical = styled("writing-mode: vertical-rl; inline-size: 5px; border-block-start: 2px solid");
    assert_eq!((vertical.height, vertical.border_right_width), (Sizing::Length(Length::px(5.0)), 2.0));
}

#[test]
fn containers_are_asked_once_their_size_is_known() {
    let css = "div { container: card / inline-size } p { width: 10cqw } @container card (min-width: 200px) { p { order: 1 } }";
    let first = page(css, "<div id=c><p id=x></p></div>");
    assert!(first.tree.depends_on_containers);
    let containers = HashMap::from([(first.node("c").dom.unwrap(), (300.0, 50.0))]);
    let setup = Setup { conditions: Some(Conditions { containers: &containers, ..canvas() }), ..Default::default() };
    let second = setup.run(&html(css, "<div id=c><p id=x></p></div>")).unwrap();
    assert_eq!((second.style("x").width, second.style("x").order), (Sizing::Length(Length::px(30.0)), 1));
}

#[test]
fn like_elements_share_one_style() {
    let page = page("li { color: red }", "<ul><li id=a style='order: 1'><li id=b style='order: 1'></ul>");
    assert!(Arc::ptr_eq(&page.node("a").style, &page.node("b").style));
}

#[test]
fn one_slide_of_a_deck_is_shown_as_its_script_would_show_it() {
    let source = html(
        ".s { display: none } .s.active { display: grid }",
        "<nav>menu</nav><p class='s active'>one<p class=s id=x>two",
    );
    let only = Document::parse(&source, &mut Default::default()).unwrap().select("#x").unwrap().pop();
    let page = Setup { conditions: Some(Conditions { only, ..canvas() }), ..Default::default() }.run(&source).unwrap();
    assert_eq!((page.text().as_str(), page.style("x").display), ("two", Display::Grid));
}
