//! Warnings about edits that apply, but are unlikely to do what was meant.

use keyvis_scene::{Diagnostic, Scene, Tone};

pub fn about(before: &Scene, after: &Scene) -> Option<Diagnostic> {
    no_effect(before, after).or_else(|| lost_ink(before, after))
}

fn no_effect(before: &Scene, after: &Scene) -> Option<Diagnostic> {
    let hint = "what you mean may belong to an element inside or around this one; `keyvis inspect` lists them";
    let is_same = before.root == after.root && before.images == after.images && before.diff(after).is_empty();
    is_same.then(|| Diagnostic::warning("no_effect", "the edit is stored, but changes nothing in the design", hint))
}

/// If the page's ink could be read on its background before, and no longer can.
fn lost_ink(before: &Scene, after: &Scene) -> Option<Diagnostic> {
    const LEGIBLE: f32 = 3.0;
    let contrast =
        |scene: &Scene| Some(scene.palette.get(&Tone::Ink)?.contrast(*scene.palette.get(&Tone::Background)?));
    let recolours = before.source.edited_brief().palette != after.source.edited_brief().palette;
    (contrast(before)? >= LEGIBLE && contrast(after)? < LEGIBLE && !recolours).then(|| {
        let hint = "set the palette's background instead, which text follows";
        Diagnostic::warning("ink_unreadable", "the ink can no longer be read on the background", hint)
    })
}
