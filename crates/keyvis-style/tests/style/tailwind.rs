//! Tailwind's classes, against what its real packages give.

use keyvis_style::*;

use crate::support::*;

const THREE: &str = "<script src='https://cdn.tailwindcss.com'></script>";
const FOUR: &str = "<script src='https://cdn.jsdelivr.net/npm/@tailwindcss/browser@4'></script>";

fn run(head: &str, body: &str) -> Page {
    Setup::default().run(&format!("<!doctype html>{head}<body>{body}</body>")).unwrap()
}

/// One line for each property, without the differences that draw nothing.
fn drawn(style: &ComputedStyle) -> Vec<String> {
    let mut style = style.clone();
    style.box_shadow = style.box_shadow.iter().copied().filter(|shadow| shadow.color.a > 0).collect();
    for image in std::sync::Arc::make_mut(&mut style.background_image) {
        if let CssImage::Gradient(gradient) = image {
            let stops = std::sync::Arc::make_mut(gradient).stops.iter_mut();
            stops.filter(|stop| stop.color.a == 0).for_each(|stop| stop.color = color("transparent"));
        }
    }
    let text = format!("{style:#?}")
        .replace("\n     ", "")
        .replace("\n    ]", "]")
        .replace("\n    }", "}")
        .replace("\n    )", ")")
        .replace("-0.0,", "0.0,");
    let lines = text.lines().take_while(|line| !line.contains("origins:"));
    lines.map(|line| line.split_whitespace().collect()).collect()
}

fn assert_same_as_real(script: &str, real_css: &str) {
    let cases = include_str!("../../../../tests/tailwind/classes.txt").lines().filter(|line| !line.starts_with('#'));
    let elements = "<h1>a</h1><a href=#>a</a><hr><ul><li>a</ul><code>a</code><sup>a</sup><table><td>a</table><img>\
        <button>a</button><input placeholder=a><blockquote>a</blockquote><svg></svg><b hidden></b>";
    let cases: String = cases
        .map(|classes| format!("<div class=\"{classes}\" data-k=v aria-hidden=true><p>a</p><p>b</p></div>"))
        .collect();
    let body = format!("<main class=group style='--brand: teal; --size: 9px'>{cases}</main>{elements}");
    let (ours, real) = (run(script, &body), run(&format!("<style>{real_css}</style>"), &body));
    assert_eq!(ours.text(), real.text());
    let mut differences = Vec::new();
    for (id, (a, b)) in ours.tree.nodes.iter().zip(&real.tree.nodes).enumerate() {
        let is_repeat = a.text().is_some()
            || (a.tag() == "p"
                && ours.tree[a.parent.unwrap()]
                    .attribute("class")
                    .is_some_and(|it| !it.contains(['*', '&']) && !it.contains("space-") && !it.contains("divide-")));
        if !is_repeat {
            let class = ours.tree.ancestors(id).find_map(|id| ours.tree[id].attribute("class")).unwrap_or(a.tag());
            let lines = drawn(&a.style).into_iter().zip(drawn(&b.style)).filter(|(a, b)| a != b);
            differences.extend(lines.map(|(a, b)| format!("{class}\n  ours {a}\n  real {b}")));
            assert_eq!(a.animations.len(), b.animations.len(), "{class}");
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn version_3_matches_the_real_one() {
    assert_same_as_real(THREE, include_str!("../../../../tests/tailwind/real-3.css"));
}

#[test]
fn version_4_matches_the_real_one() {
    assert_same_as_real(FOUR, include_str!("../../../../tests/tailwind/real-4.css"));
}

#[test]
fn a_plain_config_extends_the_theme() {
    let config = r#"<script>
        // The brand
        tailwind.config = { darkMode: 'class', theme: { extend: { // it's ours
            colors: { brand: { 50: '#010203', DEFAULT: "red" } }, fontFamily: { display: ['"Space Grotesk"', 'serif'] },
            fontSize: { huge: ['100px', { lineHeight: '0.9' }] }, spacing: { 4.5: `18px` },
            animation: { rise: 'rise 1s both' }, keyframes: { rise: { '0%': { marginTop: '9px' } } }, } } };
        </script>"#;
    let body =
        "<div class=dark><p id=x class='text-brand dark:bg-brand-50 font-display text-huge p-4.5 animate-rise'></div>";
    let page = run(&format!("{THREE}{config}"), body);
    let style = page.style("x");
    assert_eq!(page.diagnostics, []);
    assert_eq!((style.color, style.background_color.rgba), (color("red"), color("#010203")));
    assert_eq!(
        (style.font_size, style.line_height, style.padding_top),
        (100.0, LineHeight::Times(0.9), Length::px(18.0))
    );
    assert_eq!(style.font_family[0], FontFamily::Named("Space Grotesk".into()));
    assert_eq!(&*page.node("x").animations[0].name, "rise");
}

#[test]
fn theme_and_apply_work_in_tailwinds_own_sheets() {
    let sheet = "<style type=text/tailwindcss>@import \"tailwindcss\";
        @theme { --color-*: initial; /* ours */ --color-ink: #123456; --spacing: 2px }
        @layer components { .card { @apply p-4 text-ink md:m-1 transition; } }</style>";
    let page = run(&format!("{FOUR}{sheet}"), "<p id=x class='card pt-1 bg-red-500'>");
    let style = page.style("x");
    assert_eq!(page.diagnostics, []);
    assert_eq!(
        (style.padding_top, style.padding_left, style.margin_top),
        (Length::px(2.0), Length::px(8.0), Some(Length::px(2.0)))
    );
    assert_eq!((style.color, style.background_color.rgba.a), (color("#123456"), 0));
}

#[test]
fn what_cannot_be_followed_is_reported() {
    let page = run(
        &format!("{THREE}<script>tailwind.config = {{ plugins: [require('x')] }}</script>"),
        "\n<p class='w-[12] mine'>a",
    );
    assert_eq!(page.codes(), ["tailwind_config", "unsupported_value"]);
    assert_eq!(page.diagnostics[1].span.as_ref().unwrap().line, 2);
    assert_eq!(run("<style type=text/tailwindcss></style>", "a").codes(), ["tailwind_missing"]);
    assert_eq!(run(FOUR, "<p class=mask-conic-45>a").codes(), ["tailwind_class"]);
}

#[test]
fn dividers_take_an_opacity() {
    let page = run(THREE, "<div class='divide-y divide-white divide-opacity-20'><p></p><p id=x></p></div>");
    assert_eq!(page.style("x").border_top_color.rgba, color("#fff3"));
}

#[test]
fn classes_mean_nothing_without_the_script() {
    assert_eq!(run("", "<p id=x class=flex>").style("x").display, Display::Block);
}
