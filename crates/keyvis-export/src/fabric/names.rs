//! Ids, markers and keyframes on the objects that stand for elements.

use keyvis_scene::Scene;

use super::object::Object;
use crate::vector::markers;

/// Fabric loads any property, but saves only those that it is told of.
pub const CUSTOM_PROPERTIES: [&str; 12] = [
    "id",
    "element",
    "role",
    "layer",
    "layout",
    "tone",
    "emphasis",
    "motion",
    "fillTone",
    "strokeTone",
    "flattened",
    "objectCaching",
];

#[derive(Clone, Default)]
struct Tally {
    texts: u32,
    named: bool,
    parts: u32,
}

/// An element's id goes to its text if that is one object, else to its first group. Its other objects are `ID/1` and
/// so on.
pub fn assign(scene: &Scene, objects: &mut [Object]) {
    let mut tallies = vec![Tally::default(); scene.elements.len()];
    each(objects, &mut |object| {
        if let Some(index) = object.element {
            tallies[index].texts += u32::from(object.is_text());
        }
    });
    each(objects, &mut |object| {
        let Some(index) = object.element else { return };
        let (element, tally) = (&scene.elements[index], &mut tallies[index]);
        if !tally.named && (tally.texts != 1 || object.is_text()) {
            tally.named = true;
            // Fabric has a `group` of its own.
            markers(element)
                .for_each(|(name, value)| object.insert(if name == "group" { "layer" } else { name }, value));
        } else {
            tally.parts += 1;
            object.insert("id", format!("{}/{}", element.id, tally.parts));
        }
        object.insert("element", element.id.as_str());
    });
}

fn each(objects: &mut [Object], visit: &mut impl FnMut(&mut Object)) {
    for object in objects {
        visit(object);
        each(&mut object.children, visit);
    }
}
