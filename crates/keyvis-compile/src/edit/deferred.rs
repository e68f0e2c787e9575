//! The parts of edits that depend on an element's computed style, written once the edited page has been styled.

use std::collections::BTreeMap;

use keyvis_scene::{Point, Rgba, Tone};
use keyvis_style::{Display, Document, NodeId, StyledTree};

use super::inline::{self, Declaration};
use crate::tone::{KEEP, Main, Part, marked_tone};

#[derive(Debug, Clone, Default)]
pub struct Deferred {
    /// It is to take its tone's colour.
    retoned: bool,
    /// The properties that edits set since, which stay as they were set.
    set_since: Vec<String>,
    /// By property, the colours that edits wrote while a palette was in force.
    kept: BTreeMap<String, Vec<Rgba>>,
    /// An edit gave it a colour.
    coloured: bool,
    offset: Point,
    pub(super) sized: bool,
    /// By property, the sizes that `resize` gave, in pixels of the canvas.
    pub(super) sizes: BTreeMap<&'static str, f32>,
}

impl Deferred {
    /// Takes note of a declaration that an edit wrote.
    pub(super) fn note(&mut self, property: &str, value: &str, recoloured: bool) {
        if self.retoned && !self.set_since.iter().any(|known| known == property) {
            self.set_since.push(property.to_owned());
        }
        let colours = inline::colours_in(value);
        self.coloured |= !colours.is_empty();
        self.kept.remove(property);
        self.sizes.remove(property);
        if recoloured && !colours.is_empty() {
            self.kept.insert(property.to_owned(), colours);
        }
        if matches!(property, "left" | "right" | "inset") {
            self.offset.x = 0.0;
        }
        if matches!(property, "top" | "bottom" | "inset") {
            self.offset.y = 0.0;
        }
    }

    pub(super) fn take_tone(&mut self, tone_is_new: bool) {
        self.retoned |= tone_is_new || self.coloured;
        self.set_since.clear();
    }

    pub(super) fn shift(&mut self, dx: f32, dy: f32) {
        self.offset = self.offset + Point::new(dx, dy);
    }

    pub(super) fn keeps_colours(&self) -> bool {
        !self.kept.is_empty()
    }

    pub fn is_retoned(&self) -> bool {
        self.retoned
    }

    pub fn needs_style(&self) -> bool {
        self.retoned || self.sized || self.offset != Point::default() || self.keeps_colours()
    }

    /// `has_colour` says whether the design has a colour for a tone. Without one, the element's own defines it.
    pub fn write(
        mut self,
        document: &mut Document,
        tree: &StyledTree,
        node: NodeId,
        has_colour: impl Fn(Tone) -> bool,
        forceful: bool,
    ) {
        let Some(dom) = tree[node].dom else { return };
        let mut declarations = Vec::new();
        let tone = tree[node].element().and_then(marked_tone).filter(|&tone| self.retoned && has_colour(tone));
        if let Some(tone) = tone {
            declarations.extend(self.tone_declarations(tree, node, tone));
        }
        if self.sized {
            let zoom = tree[node].style.total_zoom();
            let unzoomed = self.sizes.iter().map(|(side, pixels)| (side.to_string(), format!("{}px", pixels / zoom)));
            declarations.extend(unzoomed.filter(|_| zoom != 1.0).chain(size_declarations(tree, node)));
        }
        if self.offset != Point::default() {
            declarations.extend(super::offset::declarations(tree, node, self.offset));
        }
        inline::write(document, dom, &declarations, forceful);
        if self.keeps_colours() {
            let known = tree[node].attribute(KEEP).map(str::to_owned);
            let colours: Vec<_> = known.into_iter().chain(self.kept.values().flatten().map(Rgba::to_string)).collect();
            document.set_attribute(dom, KEEP, colours.join(" "));
        }
    }

    fn tone_declarations(&mut self, tree: &StyledTree, node: NodeId, tone: Tone) -> Vec<Declaration> {
        let part = Main::of(tree, node, tone).map_or(Part::Background, |main| main.part);
        let is_area =
            matches!(tone, Tone::Background | Tone::Surface) && !tree[node].element().is_some_and(|e| e.is_svg);
        let property = match part {
            _ if is_area => "background",
            Part::Background => "background",
            Part::Text | Part::TextFill => "color",
            Part::Fill => "fill",
            Part::Stroke => "stroke",
            Part::Border => "border-color",
        };
        if self.set_since.iter().any(|set| set.starts_with(property)) {
            return Vec::new();
        }
        self.kept.retain(|set, _| !set.starts_with(property));
        let mut declarations = vec![(property.to_owned(), format!("var(--kv-{tone})"))];
        let label = match tone {
            Tone::Accent => "var(--kv-on-accent)",
            Tone::Ink | Tone::Muted => "var(--kv-background)",
            Tone::Background | Tone::Surface => "var(--kv-ink)",
        };
        let has_label = Main::of(tree, node, Tone::Ink).is_some_and(|main| main.part == Part::Text);
        if property == "background" && has_label && !self.set_since.iter().any(|set| set == "color") {
            self.kept.remove("color");
            declarations.push(("color".to_owned(), label.to_owned()));
        } else if part == Part::TextFill {
            declarations.push(("-webkit-text-fill-color".to_owned(), "currentcolor".to_owned()));
        }
        declarations
    }
}

fn size_declarations(tree: &StyledTree, node: NodeId) -> Vec<Declaration> {
    let in_flex = tree[node]
        .parent
        .is_some_and(|parent| matches!(tree[parent].style.display, Display::Flex | Display::InlineFlex));
    let in_line = tree[node].style.display == Display::Inline && !tree[node].element().is_some_and(|e| e.is_svg);
    let wanted = [(in_flex, "flex", "none"), (in_line, "display", "inline-block")];
    wanted
        .into_iter()
        .filter(|(needed, ..)| *needed)
        .map(|(_, name, value)| (name.to_owned(), value.to_owned()))
        .collect()
}
