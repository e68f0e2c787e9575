//! The checks, goldens and gate, on small pages.

mod gate;
mod golden;
mod rule_data;
mod rules;

use std::sync::Arc;

use keyvis_compile::{Design, Environment};
use keyvis_scene::Source;

/// A 320x180 page, two seconds long, whose `<p>` and `<div>` are placed absolutely.
fn page(body: &str) -> String {
    format!(
        "<!doctype html><meta name=kv:size content=320x180><meta name=kv:duration content=2000>\n\
        <style>body{{margin:0;font:20px/1.2 Inter;color:#111;background:#fff}}\
        p,div,h1{{position:absolute;left:20px;top:20px;margin:0;white-space:nowrap}}</style>\n{body}"
    )
}

fn compile(source: Source) -> Arc<Design> {
    Arc::new(keyvis_compile::compile(source, &Environment::default()).unwrap())
}

fn design(body: &str) -> Arc<Design> {
    compile(Source { html: page(body), ..Source::default() })
}
