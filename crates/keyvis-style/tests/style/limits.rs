//! Input past a limit is refused by name.

use keyvis_style::limits::*;

use crate::support::*;

#[test]
fn each_limit_refuses() {
    let chain = |count: usize, link: fn(usize) -> String| (0..count).map(link).collect::<String>();
    let doubling_variables = chain(40, |n| format!("--v{}: var(--v{n}) var(--v{n});", n + 1));
    let chained_variables = chain(MAX_VAR_DEPTH + 2, |n| format!("--v{}: var(--v{n});", n + 1));
    let doubling_uses = chain(30, |n| format!("<g id=g{}><use href=#g{n} /><use href=#g{n} /></g>", n + 1));
    let cases = [
        (html("", &"<br>".repeat(MAX_ELEMENTS)), "too many elements"),
        (html("", &"<div>".repeat(100_000)), "nested too deeply"),
        (html("", &format!("<template>{}", "<div>".repeat(100_000))), "nested too deeply"),
        (
            html("", &format!("<p>{}{}", chain(200, |n| format!("<b id={n}>")), "<p>a".repeat(2000))),
            "too many elements",
        ),
        (html("", &format!("<p {}>", chain(MAX_ATTRIBUTES * 20, |n| format!("a{n} ")))), "too many attributes"),
        (html("", &format!("<svg><g id=g0 />{doubling_uses}</svg>")), "too many elements"),
        (html(&"p {".repeat(100_000), ""), "CSS is nested too deeply"),
        (html(&format!("{}p{} {{}}", ":is(".repeat(50_000), ")".repeat(50_000)), ""), "CSS is nested too deeply"),
        (html(&format!("body {{ top: {} }}", "calc(".repeat(50_000)), ""), "CSS is nested too deeply"),
        (html(&format!("body {{ --v0: a; {doubling_variables} }}"), ""), "too many parts"),
        (html(&format!("body {{ {chained_variables} top: var(--v{}) }}", MAX_VAR_DEPTH + 2), ""), "var() is nested"),
        (html("body { grid-template-columns: repeat(99999999, 1fr) }", ""), "too many tracks"),
        (html("body { grid-row: 1 / 99999 }", ""), "too many tracks"),
        (
            html("p { grid: repeat(1000, 1fr) / repeat(1000, 1fr) }", &chain(1000, |n| format!("<p style=order:{n}>"))),
            "too much work",
        ),
        (html(&"a,".repeat(MAX_CSS_PARTS + 1), ""), "too much CSS"),
        (html(&" ".repeat(MAX_CSS_BYTES + 1), ""), "too much CSS"),
        (" ".repeat(MAX_INPUT_BYTES + 1), "too large"),
    ];
    for (source, expected) in cases {
        let refusal = Setup::default().run(&source).err().unwrap_or_else(|| panic!("accepted, not {expected}"));
        assert!(&*refusal.code == "limit_exceeded" && refusal.message.contains(expected), "{refusal}, not {expected}");
    }
}

#[test]
fn a_long_row_of_siblings_stays_within_the_steps() {
    let page = page(
        ".a ~ i { order: 1 } .b ~ i { order: 2 }",
        &format!("<i class=a></i>{}<i id=x></i>", "<i></i>".repeat(7000)),
    );
    assert_eq!(page.style("x").order, 1);
}

#[test]
fn selectors_that_cannot_match_give_up_early() {
    let css = format!("nav {} {{ order: 1 }} {}", "div ".repeat(30), "&, & {".repeat(40));
    let page = page(&css, &format!("{}<div id=x>", "<div>".repeat(60)));
    assert_eq!(page.style("x").order, 0);
}
