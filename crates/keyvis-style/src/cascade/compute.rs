//! From the declarations that apply to an element to its computed style.

use keyvis_scene::{Diagnostic, Diagnostics, Span};

use super::variables::{Failure, Resolver};
use crate::css::collect::Sheets;
use crate::css::declaration::{Block, Declaration, Meaning, Value};
use crate::css::property::{Flow, Property, WideKeyword};
use crate::css::rules::{LayerPath, Origin};
use crate::css::sheet::report;
use crate::css::token::{Css, Token};
use crate::limits::check_steps;
use crate::longhand::{INITIAL, LonghandId, LonghandSet, id_of};
use crate::parse::Surroundings;
use crate::parse::text::{ABSOLUTE_SIZES, MEDIUM};
use crate::properties::LONGHANDS;
use crate::{ComputedStyle, FontFamily, List, Name};

const STEPS_PER_STYLE: u64 = 200;
const STEPS_PER_TOKEN: u64 = 4;
const STEPS_PER_TRACK: u64 = 12;

/// How many tokens there are, at any depth.
fn size(tokens: &[Token]) -> u64 {
    tokens
        .iter()
        .map(|token| if let Token::Function(_, inner) | Token::Brackets(inner) = token { 1 + size(inner) } else { 1 })
        .sum()
}

/// A block that applies to an element.
#[derive(Clone)]
pub(crate) struct Matched {
    pub origin: Origin,
    pub layer: Option<LayerPath>,
    pub specificity: u32,
    pub block: Block,
}

impl Matched {
    /// A block that comes with no selector and no layer.
    pub fn whole(origin: Origin, block: &Block) -> Self {
        Self { origin, layer: None, specificity: 0, block: block.clone() }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Ranked<'a> {
    pub declaration: &'a Declaration,
    pub from: &'a Matched,
}

/// The declarations from the strongest to the weakest. `matched` is in the opposite order.
pub(crate) fn rank(matched: &[Matched]) -> Vec<Ranked<'_>> {
    let all = matched
        .iter()
        .rev()
        .flat_map(|from| from.block.iter().rev().map(move |declaration| Ranked { declaration, from }));
    let (mut strong, normal): (Vec<_>, Vec<_>) = all.partition(|it| it.declaration.important);
    // Among important declarations an earlier layer wins.
    let key = |it: &Ranked| (std::cmp::Reverse(it.from.origin), it.from.layer.clone());
    strong.sort_by_key(key);
    strong.extend(normal);
    strong
}

/// What animations do to a style at one moment.
#[derive(Default)]
pub(crate) struct Blends<'a> {
    /// A longhand, its two keyframes, and the progress between them.
    pub longhands: Vec<(LonghandId, [Option<&'a ComputedStyle>; 2], f32)>,
    pub variables: Vec<(&'a Name, List<Token>)>,
}

/// The value that wins for each longhand.
pub(crate) struct Winners {
    pub values: Vec<Option<List<Token>>>,
    pub important: LonghandSet,
    declared: LonghandSet,
}

pub(crate) struct Computer<'a> {
    pub sheets: &'a Sheets,
    pub parent: &'a ComputedStyle,
    pub surroundings: Surroundings<'a>,
    pub diagnostics: &'a mut Diagnostics,
    /// Of the element.
    pub span: Option<&'a Span>,
    pub steps: u64,
}

impl Computer<'_> {
    pub fn compute(&mut self, ranked: &[Ranked], blends: &Blends) -> Result<(ComputedStyle, Winners), Diagnostic> {
        let mut resolver = Resolver::new(self.parent.origins.variables.as_ref(), &self.sheets.registrations);
        for Ranked { declaration, .. } in ranked.iter().rev() {
            match declaration.meaning() {
                Meaning::Custom(tokens) => _ = resolver.declared.insert(&declaration.name, tokens.clone()),
                Meaning::Refused(problem) => {
                    self.spend(STEPS_PER_STYLE)?;
                    report(self.diagnostics, problem.clone())?;
                }
                _ => {}
            }
        }
        resolver.declared.extend(blends.variables.iter().cloned());
        // Logical properties need the flow, which few elements change.
        let inherited_flow = Flow(self.parent.writing_mode, self.parent.direction);
        let mut winners = self.winners(ranked, &mut resolver, inherited_flow)?;
        let mut style = ComputedStyle::inheriting(self.parent);
        let flow_ids = const { [id_of("direction"), id_of("writing-mode")] };
        if flow_ids.iter().any(|&id| winners.values[id].is_some()) {
            flow_ids.iter().for_each(|&id| self.apply(&mut style, id, winners.values[id].as_deref()));
            winners = self.winners(ranked, &mut resolver, Flow(style.writing_mode, style.direction))?;
        }
        self.spend(STEPS_PER_STYLE + STEPS_PER_TOKEN * resolver.declared.len() as u64)?;
        let custom_span = || ranked.iter().find(|it| it.declaration.is_custom())?.declaration.span.clone();
        style.origins.variables = resolver.finish().map_err(|error| error.at(custom_span()))?;
        self.spend(STEPS_PER_TOKEN * resolver.tokens_copied)?;
        style.origins.declared = winners.declared;
        style.restore_line_widths();
        let zoom = const { id_of("zoom") };
        self.apply(&mut style, zoom, winners.values[zoom].as_deref());
        style.zoom_inherited_lengths();
        for (id, value) in winners.values.iter().enumerate() {
            self.spend(STEPS_PER_TOKEN * value.as_deref().map_or(0, size))?;
            self.apply(&mut style, id, value.as_deref());
            if id == const { id_of("font-size") } {
                self.size_monospace(&mut style, value.as_deref());
            }
            for (_, ends, progress) in blends.longhands.iter().filter(|blend| blend.0 == id) {
                (LONGHANDS[id].mix)(&mut style, *ends, *progress);
            }
        }
        let display = winners.values[const { id_of("display") }].as_deref();
        let is_legacy_box =
            matches!(display, Some([word]) if word.is_word("-webkit-box") || word.is_word("-webkit-inline-box"));
        style.enlarge_initial_letter(self.parent, self.surroundings.font_units);
        style.adjust(self.parent, self.surroundings.root.is_none(), is_legacy_box);
        self.spend(STEPS_PER_TRACK * style.checked_tracks()? as u64)?;
        Ok((style, winners))
    }

    fn spend(&mut self, steps: u64) -> Result<(), Diagnostic> {
        self.steps += steps;
        check_steps(self.steps)
    }

    fn winners(&mut self, ranked: &[Ranked], resolver: &mut Resolver, flow: Flow) -> Result<Winners, Diagnostic> {
        let (important, declared, mut reverted) = <(LonghandSet, LonghandSet, LonghandSet)>::default();
        let mut winners = Winners { values: vec![None; LONGHANDS.len()], important, declared };
        self.spend(2 * ranked.len() as u64)?;
        for Ranked { declaration, from } in ranked {
            let Meaning::Known { property, logical, value } = declaration.meaning() else { continue };
            let ids = property.longhands.iter().map(|&id| if *logical { flow.physical(id) } else { id });
            if ids.clone().all(|id| winners.values[id].is_some()) {
                continue;
            }
            let substituted;
            let parts = match value {
                Value::Split(parts) => parts,
                Value::Pending(tokens) => {
                    substituted = self.substitute(declaration, property, tokens, resolver)?;
                    &substituted
                }
                Value::Invalid => {
                    self.spend(STEPS_PER_STYLE)?;
                    self.diagnostics.push(declaration.invalid(&declaration.text));
                    continue;
                }
            };
            for (id, part) in ids.zip(parts) {
                match WideKeyword::of(part) {
                    _ if winners.values[id].is_some() || (reverted.contains(id) && from.origin != Origin::Browser) => {}
                    Some(WideKeyword::Revert) => reverted.insert(id),
                    Some(WideKeyword::RevertLayer) => {}
                    keyword => {
                        winners.values[id] = Some(part.clone());
                        if from.origin > Origin::Defaults && keyword.is_none() {
                            winners.declared.insert(id);
                        }
                        if declaration.important {
                            winners.important.insert(id);
                        }
                    }
                }
            }
        }
        Ok(winners)
    }

    /// A value that turns out not to be valid still wins, as `unset`.
    fn substitute(
        &mut self,
        declaration: &Declaration,
        property: &Property,
        tokens: &List<Token>,
        resolver: &mut Resolver,
    ) -> Result<Vec<List<Token>>, Diagnostic> {
        let problem = match resolver.substitute(tokens) {
            Ok(tokens) => match declaration.split(property, &tokens) {
                Some(parts) => return Ok(parts),
                None => (!tokens.is_empty()).then(|| declaration.invalid(&Css(&tokens).to_string())),
            },
            Err(Failure::Limit(error)) => return Err(error.at(declaration.span.clone())),
            // Tailwind leaves its own variables unset on purpose.
            Err(Failure::Undefined(name)) => (!name.starts_with("--tw-")).then(|| {
                let hint = format!("define {name} on :root, or give a fallback: var({name}, …)");
                Diagnostic::warning("undefined_variable", format!("`{name}` has no value where it is used"), hint)
            }),
        };
        self.diagnostics.extend(problem.map(|problem| problem.at(declaration.span.clone())));
        Ok(vec![List::from([Token::ident("unset")]); property.longhands.len()])
    }

    /// Until now the field holds what `unset` gives.
    fn apply(&self, style: &mut ComputedStyle, id: LonghandId, value: Option<&[Token]>) {
        let Some(tokens) = value else { return };
        let longhand = &LONGHANDS[id];
        match WideKeyword::of(tokens) {
            Some(WideKeyword::Inherit) if !longhand.inherited => (longhand.copy)(style, self.parent),
            Some(WideKeyword::Initial) => (longhand.copy)(style, &INITIAL),
            Some(_) => {}
            None => _ = (longhand.set)(style, tokens, &self.surroundings),
        }
    }

    /// Browsers make `medium` smaller for text whose only family is `monospace`.
    fn size_monospace(&self, style: &mut ComputedStyle, value: Option<&[Token]>) {
        let scale =
            |style: &ComputedStyle| if *style.font_family == [FontFamily::Monospace] { 13.0 / MEDIUM } else { 1.0 };
        let inherited = (self.parent.origins.has_fixed_font_size, scale(self.parent));
        let (is_fixed, old_scale) = match value {
            Some([word]) if word.is_word("initial") || ABSOLUTE_SIZES.iter().any(|(size, _)| word.is_word(size)) => {
                (false, 1.0)
            }
            Some([Token::Dimension(_, unit)]) if &**unit == "em" => inherited,
            None | Some([Token::Percent(_) | Token::Ident(_)]) => inherited,
            Some(_) => (true, 1.0),
        };
        style.origins.has_fixed_font_size = is_fixed;
        if !is_fixed {
            style.font_size *= scale(style) / old_scale;
        }
    }
}
