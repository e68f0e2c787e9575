//! Content that the page's text does not hold.

use keyvis_style::*;

use crate::support::*;

#[test]
fn lists_are_numbered() {
    let cases = [
        ("<ol start=9><li>a<ol><li>b</ol><li value=20>c</ol>", "9. |a|1. |b|20. |c"),
        ("<ol><li>a</li><li>b<ul><li>c</ul></li><li>d</ol>", "1. |a|2. |b|◦ |c|3. |d"),
        ("<ol reversed type=I><li>a<li>b</ol>", "II. |a|I. |b"),
        ("<ol start=27 style='list-style: lower-alpha'><li>a</ol>", "aa. |a"),
        ("<ul style='list-style: none'><li>a</ul><ul style='list-style: \"→\"'><li>b</ul>", "a|→|b"),
    ];
    for (body, expected) in cases {
        assert_eq!(page("", body).text(), expected);
    }
}

#[test]
fn counters_nest_and_skip_what_is_not_displayed() {
    let css = "div { counter-reset: n } p { counter-increment: n } p::before { content: counters(n, '.', decimal-leading-zero) attr(title) }";
    assert_eq!(page(css, "<div><p title=!></p><p hidden></p><div><p></p></div><p></p></div>").text(), "01!|01.01|02");
}

#[test]
fn pseudo_elements_exist_only_with_content() {
    let page = page(
        "* ::before { color: red } p::after { content: ''; color: blue } b::after { content: none } b::before:hover { content: 'no' }",
        "<p id=x><b></b></p><q>a<q>b</q></q>",
    );
    let children: Vec<_> = page.node("x").children.iter().map(|&id| page.tree[id].pseudo()).collect();
    assert_eq!((children, page.text().as_str()), (vec![None, Some(Pseudo::After)], "“|a|‘|b|’|”"));
}

#[test]
fn the_first_letter_takes_its_punctuation() {
    let page = page(
        "p::first-letter { float: left }",
        "<p> <i style='position: absolute'>no</i><em>“Well, then</em> more</p>",
    );
    assert_eq!(page.text(), " |no|“W|ell, then| more");
    let letter = page.tree.nodes.iter().find(|node| node.pseudo() == Some(Pseudo::FirstLetter)).unwrap();
    assert_eq!((letter.style.float, letter.style.font_style), (Float::Left, FontStyle::Italic));
}

#[test]
fn the_first_line_takes_as_much_text_as_layout_found_room_for() {
    let source = html("p::first-line { color: red }", "<p id=x>a <b>bc de</b> f</p>g");
    let block = Setup::default().run(&source).unwrap().node("x").dom.unwrap();
    let first_lines = [(block, 3)].into();
    let setup = Setup { conditions: Some(Conditions { first_lines: &first_lines, ..canvas() }), ..Default::default() };
    let nodes = setup.run(&source).unwrap().tree.nodes;
    assert_eq!(
        nodes.iter().filter(|node| node.style.color == color("red")).filter_map(StyledNode::text).collect::<String>(),
        "a bc "
    );
}

#[test]
fn controls_show_their_values() {
    let body = "<input value=a><input type=password value=ab><input placeholder=hint><input type=submit>\
        <select><option>no<option selected>yes</select><details><summary>s</summary>closed</details><canvas>no</canvas>";
    assert_eq!(page("", body).text(), "a|••|hint|Submit|no\nyes|yes|▸ |s|closed");
}

#[test]
fn a_use_holds_a_copy_that_inherits_from_it() {
    let page = page(
        "",
        "<svg style='display: none'><g id=g><path/><use href=#g /></g></svg><svg><use id=u href=#g fill=red /></svg>",
    );
    let copy = &page.tree[page.node("u").children[0]];
    assert_eq!((copy.tag(), &copy.style.fill), ("g", &SvgPaint::Color(color("red").into())));
}
