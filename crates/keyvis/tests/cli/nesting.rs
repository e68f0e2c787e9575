//! Layout measures boxes more than once. If that compounded with depth, these pages would never finish.

use crate::support::Sandbox;

#[test]
fn every_kind_of_box_can_nest_deeply() {
    let styles = ["display:inline-block", "display:flex", "display:grid", "float:left", "columns:2", "aspect-ratio:1"];
    let levels = styles.map(|style| format!("<div style='{style};padding:1px'>a b <div>c "));
    for level in levels.iter().map(String::as_str).chain(["<table><tr><td>a b "]) {
        let page = format!("<!doctype html><body style='color:red'>{}<b data-kv-id=core>end</b>", level.repeat(24));
        assert!(Sandbox::with_page(&page).run("inspect page.html").succeeds().stdout.contains("core"), "{level}");
    }
}
