//! The brief's `editableFields`: what edits may change.

use keyvis_scene::{Brief, Diagnostic, Edit, Element, Scene};

/// Refuses the first edit that the brief does not allow. An edit may name an element of either scene.
pub fn check(edits: &[Edit], brief: &Brief, scenes: [&Scene; 2]) -> Result<(), Diagnostic> {
    let fields = &brief.editable_fields;
    let allowed = |edit: &Edit| {
        let allows = |element, scene| fields.iter().any(|field| covers(field, edit, element, scene));
        let allows_id = |id: &String| {
            let scene = scenes.into_iter().find(|scene| !named(id, scene).is_empty());
            scene.is_some_and(|scene| named(id, scene).into_iter().all(|element| allows(Some(element), scene)))
        };
        allows(None, scenes[0]) || (!edit.targets().is_empty() && edit.targets().iter().all(allows_id))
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

/// Whether the brief that `scene` was made with allows `edit`.
pub fn is_editable(edit: &Edit, scene: &Scene) -> bool {
    check(std::slice::from_ref(edit), &scene.source.brief, [scene, scene]).is_ok()
}

/// The element with this id, or else the members of the layer with this name.
fn named<'a>(id: &str, scene: &'a Scene) -> Vec<&'a Element> {
    let members = || scene.elements.iter().filter(|element| element.group.as_deref() == Some(id)).collect();
    scene.element(id).map_or_else(members, |element| vec![element])
}

fn covers(field: &str, edit: &Edit, element: Option<&Element>, scene: &Scene) -> bool {
    let same = |a: &str, b: &str| a.trim().eq_ignore_ascii_case(b);
    let names_element = |name: &str| {
        let has_id = |holder: &Element| same(name, &holder.id) && !crate::is_whole_page(holder);
        let answers = |holder: &Element| has_id(holder) || holder.role.as_ref().is_some_and(|role| same(name, role));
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
