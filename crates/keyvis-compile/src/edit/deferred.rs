//! The parts of edits that depend on an element's computed style, written once the edited page has been styled.

use std::collections::{BTreeMap, HashMap, HashSet};

use keyvis_scene::{Moment, Palette, Point, Property, Rgba};
use keyvis_style::{Animation, Document, DomId, NodeId, StyledTree};

use super::inline::{self, Declaration};
use super::timing::Retiming;
use super::{offset, retone};
use crate::tone::{KEEP, marked_tone};

/// What is known of the edited page.
pub struct Survey<'a> {
    pub tree: &'a StyledTree,
    /// The page's own. It lacks an accent that nothing defines; an element that is given that tone then defines it.
    pub palette: Palette,
    /// The elements that an edit gave a colour.
    pub coloured: HashSet<DomId>,
    /// The pixels in one unit of each drawing.
    pub drawings: HashMap<DomId, Point>,
    /// Edits are written as `!important`.
    pub forceful: bool,
}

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
    pub(super) retiming: Retiming,
    /// What edits wrote on a page with keyframes, whose last frame may be held over it.
    pub(super) contested: BTreeMap<String, String>,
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
        if property.starts_with("animation") {
            self.retiming = Retiming::default();
        }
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

    pub fn is_coloured(&self) -> bool {
        self.coloured
    }

    /// Whether it was moved or resized.
    pub fn is_placed(&self) -> bool {
        self.sized || self.offset != Point::default()
    }

    pub fn needs_style(&self) -> bool {
        let is_retimed = self.retiming != Retiming::default();
        self.retoned || self.is_placed() || self.keeps_colours() || is_retimed || !self.contested.is_empty()
    }

    pub fn write(mut self, document: &mut Document, survey: &Survey, node: NodeId) {
        let styled = &survey.tree[node];
        let Some(dom) = styled.dom else { return };
        let tone = styled.element().and_then(marked_tone).filter(|_| self.retoned);
        let toned = tone.map(|tone| retone::declarations(survey, node, tone)).unwrap_or_default();
        let mut declarations = Vec::new();
        for (target, declaration) in toned {
            if target != node {
                write_over_animations(document, survey, target, vec![declaration]);
            } else if !self.set_since.iter().any(|set| set.starts_with(&declaration.0)) {
                self.kept.retain(|set, _| !set.starts_with(&declaration.0));
                self.contested.retain(|set, _| !set.starts_with(&declaration.0));
                declarations.push(declaration);
            }
        }
        let is_shape = offset::is_in_drawing(document, dom);
        if self.sized {
            declarations.extend(offset::resized(survey, node, is_shape, &self.sizes));
        }
        declarations.extend(self.retiming.declarations(&styled.style));
        let is_lost = |(property, _): &(String, String)| is_held(&styled.animations, property);
        declarations.splice(..0, std::mem::take(&mut self.contested).into_iter().filter(is_lost));
        write_over_animations(document, survey, node, declarations);
        if self.offset != Point::default() {
            inline::write(document, dom, &offset::moved(survey, node, is_shape, self.offset), survey.forceful);
        }
        if self.keeps_colours() {
            let known = styled.attribute(KEEP).map(str::to_owned);
            let colours: Vec<_> = known.into_iter().chain(self.kept.values().flatten().map(Rgba::to_string)).collect();
            document.set_attribute(dom, KEEP, colours.join(" "));
        }
    }
}

/// Only `!important` wins over an animation.
fn write_over_animations(document: &mut Document, survey: &Survey, node: NodeId, declarations: Vec<Declaration>) {
    let styled = &survey.tree[node];
    for (dom, declaration) in styled.dom.into_iter().cycle().zip(declarations) {
        let forceful = survey.forceful || is_held(&styled.animations, &declaration.0);
        inline::write(document, dom, &[declaration], forceful);
    }
}

/// Whether an animation ends on a value of its own for `property`, or for a part of it, and holds that.
fn is_held(animations: &[Animation], property: &str) -> bool {
    animations.iter().any(|animation| {
        let name = match &animation.property {
            Property::Style(name) => name,
            Property::Opacity => "opacity",
            Property::Filter => "filter",
            Property::Transform => "transform",
            Property::Translate => "translate",
            Property::Rotate => "rotate",
            Property::Scale => "scale",
            Property::Reveal | Property::Count => "",
        };
        name.strip_prefix(property).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
            && animation.timing.phase(Moment::Settled).is_some()
            && animation.keyframes.last().is_some_and(|last| last.value.is_some())
    })
}
