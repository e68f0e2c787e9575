//! CSS animations: their keyframes as computed values, and their effect at one moment.

use std::sync::Arc;

use keyvis_scene::{Diagnostic, Easing, Keyframe, Moment, Property, Timing, Track, TrackOrigin};

use super::compute::{Blends, Computer, Matched, Ranked, Winners};
use crate::css::at_rules::{Keyframes, Registration};
use crate::css::declaration::Meaning;
use crate::css::property::Flow;
use crate::css::rules::{Condition, Origin};
use crate::css::token::{Css, Token};
use crate::longhand::{LonghandId, between};
use crate::parse::color::parse_color;
use crate::properties::LONGHANDS;
use crate::style::cycled;
use crate::{Animation, ClipPath, ComputedStyle, List, Name, StyleKeyframe, Visibility};

#[derive(Clone, PartialEq)]
enum Target {
    Longhand(LonghandId),
    Custom(Name),
}

/// A style before and after its animations.
pub(crate) struct Styled {
    pub style: Arc<ComputedStyle>,
    pub animations: Vec<Animation>,
    /// Animations aside, it has `display: none`.
    pub is_hidden: bool,
}

impl Computer<'_> {
    pub fn style(&mut self, ranked: &[Ranked], moment: Moment) -> Result<Styled, Diagnostic> {
        let (base, winners) = self.compute(ranked, &Blends::default())?;
        let mut animated = Vec::new();
        for (index, name) in base.animation_name.iter().enumerate() {
            let Some(name) = name else { continue };
            let applies = |condition: &Arc<Condition>| matches!(&**condition, Condition::Media(query) if query.holds(self.surroundings.viewport));
            let defined = self.sheets.keyframes.get(name).into_iter().flatten();
            match defined.rev().find(|(conditions, _)| conditions.iter().all(applies)) {
                Some((_, frames)) => animated.extend(self.animations(name, frames, index, &base, &winners, ranked)?),
                None => {
                    let message = format!("there is no `@keyframes {name}`, so that animation does nothing");
                    let warning =
                        Diagnostic::warning("unknown_keyframes", message, "define it, or use a preset in data-kv-anim");
                    self.diagnostics.push(warning.at(self.span.cloned()));
                }
            }
        }
        let is_hidden = base.display == crate::Display::None;
        let blends = self.blends(&animated, &base, moment);
        let is_still = blends.longhands.is_empty() && blends.variables.is_empty();
        let style = if is_still { base } else { self.compute(ranked, &blends)?.0 };
        Ok(Styled {
            style: Arc::new(style),
            animations: animated.into_iter().map(|(_, animation)| animation).collect(),
            is_hidden,
        })
    }

    /// One for each property that the keyframes set.
    fn animations(
        &mut self,
        name: &Name,
        frames: &Keyframes,
        index: usize,
        base: &ComputedStyle,
        winners: &Winners,
        ranked: &[Ranked],
    ) -> Result<Vec<(Target, Animation)>, Diagnostic> {
        let default_easing = cycled(&base.animation_timing_function, index);
        let mut tracks: Vec<(Target, Vec<StyleKeyframe>)> = Vec::new();
        for (offset, blocks) in frames {
            let sources: Vec<_> = blocks.iter().map(|block| Matched::whole(Origin::Author, block)).collect();
            let own = super::compute::rank(&sources);
            let (style, values) = self.compute(&[&own, ranked].concat(), &Blends::default())?;
            let style = Arc::new(style);
            let easing = own.iter().find(|it| it.declaration.name.ends_with("animation-timing-function"));
            let easing = easing.map_or(&default_easing, |_| &style.animation_timing_function[0]);
            for target in targets(&own, base, winners) {
                let css = match &target {
                    Target::Longhand(id) => Css(values.values[*id].as_deref().unwrap_or_default()).to_string(),
                    Target::Custom(name) => style.custom_property(name).unwrap_or_default(),
                };
                let keyframe =
                    StyleKeyframe { offset: *offset, easing: easing.clone(), value: Some((style.clone(), css)) };
                match tracks.iter_mut().find(|(known, _)| *known == target) {
                    Some((_, keyframes)) if keyframes.last().is_some_and(|last| last.offset == *offset) => {}
                    Some((_, keyframes)) => keyframes.push(keyframe),
                    None => tracks.push((target, vec![keyframe])),
                }
            }
        }
        let timing = Timing {
            delay: cycled(&base.animation_delay, index),
            duration: cycled(&base.animation_duration, index),
            iterations: cycled(&base.animation_iteration_count, index),
            direction: cycled(&base.animation_direction, index),
            fill: cycled(&base.animation_fill_mode, index),
        };
        let animation = |(target, mut keyframes): (Target, Vec<StyleKeyframe>)| {
            add_ends(&mut keyframes, &default_easing);
            let property = property(&target, &keyframes, base);
            (target, Animation { name: name.clone(), property, timing, keyframes })
        };
        Ok(tracks.into_iter().map(animation).collect())
    }

    fn blends<'a>(&self, animated: &'a [(Target, Animation)], base: &ComputedStyle, moment: Moment) -> Blends<'a> {
        let mut blends = Blends::default();
        for (target, animation) in animated.iter().filter(|(_, animation)| !animation.property.composites()) {
            let Some((index, mut progress)) = animation.interval(moment) else { continue };
            let ends =
                [index, index + 1].map(|index| animation.keyframes[index].value.as_ref().map(|(style, _)| &**style));
            match target {
                Target::Longhand(id) => {
                    // Between a visible and a hidden keyframe, it is visible all the way.
                    if LONGHANDS[*id].name == "visibility" && progress > 0.0 && progress < 1.0 {
                        progress = f32::from(ends[0].unwrap_or(base).visibility != Visibility::Visible);
                    }
                    blends.longhands.push((*id, ends, progress));
                }
                Target::Custom(name) => {
                    let registration = self.sheets.registrations.get(name);
                    let [from, to] = ends.map(|end| {
                        let set = end
                            .unwrap_or(base)
                            .origins
                            .variables
                            .as_ref()
                            .and_then(|variables| variables.get(name)?.clone());
                        set.or_else(|| registration?.initial.clone())
                    });
                    let mixed = registration
                        .and_then(|registration| mix_variable(from.as_ref()?, to.as_ref()?, progress, registration));
                    blends
                        .variables
                        .extend(mixed.or(if progress < 0.5 { from } else { to }).map(|tokens| (name, tokens)));
                }
            }
        }
        blends
    }
}

impl Animation {
    fn interval(&self, moment: Moment) -> Option<(usize, f32)> {
        let bare = |keyframe: &StyleKeyframe| Keyframe {
            offset: keyframe.offset,
            value: None,
            easing: keyframe.easing.clone(),
        };
        let keyframes = self.keyframes.iter().map(bare).collect();
        Track { property: self.property.clone(), origin: TrackOrigin::Edit, timing: self.timing, keyframes }
            .interval(moment)
    }
}

/// What a keyframe's declarations animate. An `!important` value stays as it is.
fn targets(own: &[Ranked], base: &ComputedStyle, winners: &Winners) -> Vec<Target> {
    let flow = Flow(base.writing_mode, base.direction);
    let mut targets = Vec::new();
    for Ranked { declaration, .. } in own.iter().rev().filter(|it| it.declaration.is_supported()) {
        match declaration.meaning() {
            Meaning::Custom(_) => targets.push(Target::Custom(declaration.name.clone())),
            Meaning::Known { property, logical, .. } if !declaration.name.contains("animation") => {
                let ids = property.longhands.iter().map(|&id| if *logical { flow.physical(id) } else { id });
                targets.extend(ids.filter(|&id| !winners.important.contains(id)).map(Target::Longhand));
            }
            _ => {}
        }
    }
    targets
}

fn add_ends(keyframes: &mut Vec<StyleKeyframe>, easing: &Easing) {
    let end = |offset| StyleKeyframe { offset, easing: easing.clone(), value: None };
    if keyframes.first().is_some_and(|first| first.offset > 0.0) {
        keyframes.insert(0, end(0.0));
    }
    if keyframes.last().is_some_and(|last| last.offset < 1.0) {
        keyframes.push(end(1.0));
    }
}

/// A property composites if the renderer can play it without the cascade.
fn property(target: &Target, keyframes: &[StyleKeyframe], base: &ComputedStyle) -> Property {
    let name = match target {
        Target::Longhand(id) => LONGHANDS[*id].name,
        Target::Custom(name) => name,
    };
    let mut styles = keyframes.iter().filter_map(|keyframe| Some(&*keyframe.value.as_ref()?.0)).chain([base]);
    let is_flat = base.offset_path == ClipPath::None
        && styles.all(|style| style.transform_functions().all(|function| function.is_flat()));
    match name {
        "opacity" => Property::Opacity,
        "filter" => Property::Filter,
        "transform" if is_flat => Property::Transform,
        "translate" if is_flat => Property::Translate,
        "rotate" if is_flat => Property::Rotate,
        "scale" if is_flat => Property::Scale,
        _ => Property::Style(name.to_owned()),
    }
}

fn mix_variable(from: &[Token], to: &[Token], progress: f32, registration: &Registration) -> Option<List<Token>> {
    if !registration.is_typed {
        return None;
    }
    let (from_css, to_css) = (Css(from).to_string(), Css(to).to_string());
    if let (Some(from), Some(to)) = (parse_color(&from_css), parse_color(&to_css)) {
        return Some([Token::Color { rgba: from.mix(to, progress), legacy: true, wide: None }].into());
    }
    if let ([Token::Number(from)], [Token::Number(to)]) = (from, to) {
        let mixed = between([from, to], progress);
        return Some([Token::Number(if registration.is_integer { mixed.round() } else { mixed })].into());
    }
    // A bare 0 would not add up with the other end's unit.
    let term = |css: &str, share: f32| (css != "0").then(|| format!("({css}) * {share}"));
    let terms: Vec<_> = [term(&from_css, 1.0 - progress), term(&to_css, progress)].into_iter().flatten().collect();
    crate::css::token::tokenize(&format!("calc({})", terms.join(" + ")), None)
        .ok()
        .filter(|_| from.len() == 1 && to.len() == 1)
}
