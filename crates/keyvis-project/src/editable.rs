//! The brief's `editableFields`: what edits may change.

use keyvis_scene::{Brief, Diagnostic, Edit, Element, Scene};

/// Refuses the first edit that the brief does not allow.
pub fn check(edits: &[Edit], brief: &Brief, scene: &Scene) -> Result<(), Diagnostic> {
    let fields = &brief.editable_fields;
    let allowed = |edit: &Edit| {
        let allows = |element| fields.iter().any(|field| covers(field, edit, element, scene));
        match edit.targets() {
            [] => allows(None),
            // An unknown id is left for the compiler, which suggests the nearest; a new one is part of an allowed edit.
            ids => ids.iter().filter_map(|id| scene.element(id)).all(|element| allows(Some(element))),
        }
    };
    match edits.iter().position(|edit| !fields.is_empty() && !allowed(edit)) {
        None => Ok(()),
        Some(index) => Err(Diagnostic::error(
            "not_editable",
            format!("edit {} ({}): the brief's editableFields do not allow it", index + 1, edits[index]),
            format!("they are {}; change them in brief.json", fields.join(", ")),
        )),
    }
}

fn covers(field: &str, edit: &Edit, element: Option<&Element>, scene: &Scene) -> bool {
    let same = |a: &str, b: &str| a.trim().eq_ignore_ascii_case(b);
    let names_element = |name: &str| {
        let answers =
            |holder: &Element| same(name, &holder.id) || holder.role.as_ref().is_some_and(|role| same(name, role));
        element.is_some_and(|element| scene.lineage(element).any(answers))
    };
    let op = edit.op();
    let names_edit = |name: &str| {
        same(name, &op) || same(name, op.trim_start_matches("set_")) || kinds(edit).iter().any(|kind| same(name, kind))
    };
    let names_tone = |name: &str| match edit {
        Edit::SetPalette { palette } => palette.keys().all(|tone| same(name, tone.name())),
        _ => false,
    };
    let names_both =
        |(left, right)| names_element(left) && names_edit(right) || same(left, "palette") && names_tone(right);
    same(field, "*") || names_element(field) || names_edit(field) || field.rsplit_once('.').is_some_and(names_both)
}

/// The wider kinds that an edit belongs to, beside its own name.
fn kinds(edit: &Edit) -> &'static [&'static str] {
    match edit {
        Edit::SetTone { .. } | Edit::SetPalette { .. } | Edit::SetBackground { .. } => &["color", "colour"],
        Edit::SetAnim { .. } | Edit::SetKeyframe { .. } | Edit::SetCamera { .. } | Edit::SetDuration { .. } => {
            &["motion", "animation"]
        }
        Edit::Move { .. } | Edit::Resize { .. } | Edit::Reorder { .. } | Edit::SetSize { .. } => &["layout"],
        Edit::Insert { .. }
        | Edit::Duplicate { .. }
        | Edit::Remove { .. }
        | Edit::Group { .. }
        | Edit::Ungroup { .. }
        | Edit::Hide { .. } => &["structure"],
        Edit::SetText { .. }
        | Edit::SetStyle { .. }
        | Edit::SetRole { .. }
        | Edit::SetStance { .. }
        | Edit::Lock { .. }
        | Edit::SetImage { .. }
        | Edit::SetIcon { .. } => &[],
    }
}
