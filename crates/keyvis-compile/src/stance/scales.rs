//! What the words of a brief mean in numbers: `protocol/restyle/scales.json`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use keyvis_scene::{Easing, Hierarchy, Personality};
use serde::Deserialize;

#[derive(Deserialize)]
struct Scales {
    personality: BTreeMap<Personality, Pace>,
    hierarchy: BTreeMap<Hierarchy, Room>,
}

#[derive(Deserialize)]
pub struct Pace {
    pub easing: Easing,
    pub speed: f32,
    /// Milliseconds between entrances.
    pub stagger: f32,
}

/// What a headline may take up.
#[derive(Deserialize)]
pub struct Room {
    /// A share of the width between the margins.
    pub width: f32,
    /// A share of the canvas's height.
    pub height: f32,
    /// A font size, in the stylesheet's units.
    pub largest: f32,
}

static SCALES: LazyLock<Scales> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../../../protocol/restyle/scales.json")).expect("the scales are tested")
});

pub fn pace(personality: Personality) -> &'static Pace {
    &SCALES.personality[&personality]
}

pub fn room(hierarchy: Hierarchy) -> &'static Room {
    &SCALES.hierarchy[&hierarchy]
}
