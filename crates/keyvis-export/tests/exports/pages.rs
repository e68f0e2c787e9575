//! Small pages to export.

use keyvis_compile::{Design, Environment, compile};
use keyvis_scene::Source;

/// A card with a headline in two colours, a paragraph that wraps, a button, and an element that draws nothing.
pub const CARD: &str = r#"
<main data-kv-id="card" data-kv-role="card" data-kv-tone="surface"
      style="margin: 10px; padding: 10px; width: 260px; background: #eef; border-radius: 12px; box-shadow: 0 4px 8px #0004">
  <h1 data-kv-id="title" data-kv-role="headline" data-kv-anim="fadeInUp" data-kv-delay="200"
      style="margin: 0; font-size: 28px">Ship <em data-kv-id="stress" data-kv-tone="accent" style="color: #c30">faster</em> now</h1>
  <p data-kv-id="body" style="margin: 0; width: 150px">Several ordinary words wrapping naturally</p>
  <a data-kv-id="cta" data-kv-role="cta" data-kv-tone="accent"
     style="display: inline-block; padding: 6px; background: #c30; color: #fff; border-radius: 6px">Start</a>
  <div data-kv-id="spacer" data-kv-group="extras"></div>
</main>"#;

/// `body` on a canvas of 320x200 that lasts a second.
pub fn design(body: &str) -> Design {
    let html = format!(
        r#"<!doctype html><meta name="kv:size" content="320x200"><meta name="kv:duration" content="1000">
        <style>body {{ margin: 0; color: #111; font: 16px Inter }}</style><body>{body}"#
    );
    compile(Source { html, ..Source::default() }, &Environment::default()).unwrap()
}
