//! Reading pages as they arrive, and changing them.

use keyvis_scene::Diagnostics;
use keyvis_style::*;

const PAGE: &str = "<!DOCTYPE html>\n<html><body><h1 class=\"a\">Café</h1></body></html>";

fn read(bytes: &[u8]) -> (Document, Vec<Box<str>>) {
    let mut diagnostics = Diagnostics::default();
    let document = Document::parse(&decode(bytes).unwrap(), &mut diagnostics).unwrap();
    (document, diagnostics.into_vec().into_iter().map(|diagnostic| diagnostic.code).collect())
}

fn place(document: &Document, selector: &str) -> (u32, u32) {
    let span = document.element(document.select(selector).unwrap()[0]).unwrap().span.clone().unwrap();
    (span.line, span.column)
}

#[test]
fn every_way_of_saving_a_page_gives_the_same_page() {
    let utf16 =
        |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{PAGE}").encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    let texts = [
        format!("\u{feff}{PAGE}"),
        PAGE.replace('\n', "\r\n"),
        PAGE.replace("h1", "H1").replace("class=\"a\"", "CLASS=a"),
        format!("Here is a <b>page</b>:\n\n```html\n{PAGE}\n```\n\nIt uses `<h1>`:\n```html\n<h1>\n```"),
        format!("<think>an <h1> will do</think>\n```\n{PAGE}"),
        format!("Sure!\n{PAGE}\nEnjoy."),
        format!("{PAGE}\n```"),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]) {
        let (document, codes) = read(&bytes);
        let html = document.to_html().replace('\n', "");
        assert_eq!(html, "<!DOCTYPE html><html><head></head><body><h1 class=\"a\">Café</h1></body></html>");
        assert_eq!(codes, []);
    }
}

#[test]
fn a_block_of_css_beside_the_html_belongs_to_it() {
    let (document, _) = read(b"```html\n<p>a</p>\n```\nand\n```css\np { top: 0 }\n```");
    assert_eq!(document.text_content(document.select("style").unwrap()[0]), "p { top: 0 }\n");
}

#[test]
fn elements_know_their_line_and_column() {
    let (document, _) =
        read("Chat\r\n```html\r\n<p>é &amp<a title='<i>'\r\n>1 < 2</a><!-- <b> --><b></b>\r\n```".as_bytes());
    assert_eq!([place(&document, "p"), place(&document, "a"), place(&document, "b")], [(3, 1), (3, 10), (4, 23)]);
}

#[test]
fn output_that_was_cut_off_is_kept_with_a_warning() {
    for end in ["<div>tex", "<div cla", "<style>p { col", "<!-- a", "<h1>\u{e9}"] {
        let bytes = format!("<html><body><h2>kept</h2>{end}").into_bytes();
        let (document, codes) = read(&bytes[..bytes.len() - 1]);
        assert_eq!((document.select("h2").unwrap().len(), &*codes.concat()), (1, "truncated_input"), "{end}");
    }
    assert_eq!(read(b"<h1>A fragment</h1><p>with text").1, []);
}

#[test]
fn what_is_not_a_page_is_named() {
    assert_eq!(&*decode(b"\x89PNG\r\n\x1a\n\0\0").unwrap_err().code, "binary_input");
    assert_eq!(decode(b"<p>\ncaf\xe9 noir").unwrap_err().span.unwrap().line, 2);
    assert_eq!(&*Document::parse(" \n", &mut Diagnostics::default()).unwrap_err().code, "empty_input");
}

#[test]
fn changes_leave_clones_alone_and_text_stays_text() {
    let (original, _) = read(b"<ul><li id=a>1</li><li id=b>2</li></ul><svg></svg>");
    let mut document = original.clone();
    let [list, a, b, svg] = ["ul", "#a", "#b", "svg"].map(|selector| original.select(selector).unwrap()[0]);
    document.set_text(a, "<script>&");
    document.set_attribute(a, "id", "\"x");
    let copy = document.duplicate(b);
    document.insert(list, 0, copy);
    document.remove(b);
    document.insert(a, 0, list);
    assert_eq!(document.outer_html(list), "<ul><li id=\"b\">2</li><li id=\"&quot;x\">&lt;script&gt;&amp;</li></ul>");
    assert_eq!(original.text_content(list), "12");
    let shapes = document.parse_fragment(svg, "<clippath/><circle/>").unwrap();
    assert_eq!(
        shapes.iter().map(|&id| document.element(id).unwrap().tag.as_str()).collect::<Vec<_>>(),
        ["clipPath", "circle"]
    );
}
