//! Restyles a page by meaning: applies its edits, then its stance and brief.

mod fill;
mod measure;
mod scales;
mod sheet;
mod typeset;
mod unstyled;

use keyvis_scene::{Brief, Diagnostic, Diagnostics, Edit, Palette, Source, Stance, Tone};
use keyvis_style::{Document, DomId, Resources, StyledTree};
use serde::{Deserialize, Serialize};

pub(crate) use sheet::tone_variables;

use crate::edit::{self, Deferred, Earlier, Edited, SkippedEdit, Survey};
use crate::motion::MotionSettings;
use crate::survey::Surveyor;
use crate::tone::{self, Recolouring};

/// The id of the data block in which an exported page carries its [`Look`].
pub(crate) const LOOK_BLOCK: &str = "kv-look";
const VARIABLE_PREFIX: &str = "--kv-";

/// How a page is to be restyled.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct Look {
    /// Only what it states about colour, type, motion and layout.
    pub brief: Brief,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stances: Vec<Stance>,
    /// Before any edit, the page set no colour and no font.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub unstyled: bool,
    /// Before any edit, the page set colours or fonts, and left sizes and places to its stance.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    sized_by_stance: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub reduced_motion: bool,
}

/// A page with its edits written in, and what it takes to restyle it.
pub(crate) struct Restyling {
    pub look: Look,
    pub skipped: Vec<SkippedEdit>,
    /// Absent if the page neither changes its palette nor names a tone in its CSS.
    pub recolouring: Option<Recolouring>,
    /// The page's tones would not be read the same from the edited page.
    pub palette_drifted: bool,
    /// The brief with its gaps filled from `stance`.
    brief: Brief,
    stance: Option<Stance>,
    /// The edited page's styles, if they are known yet.
    styles: Option<StyledTree>,
}

impl Look {
    /// The look that the page carries, overruled by the source's brief and edits.
    fn of(document: &Document, source: &Source, resources: &dyn Resources, diagnostics: &mut Diagnostics) -> Self {
        let carried = Self::carried_by(document, diagnostics);
        let unstyled =
            carried.as_ref().map_or_else(|| unstyled::is_unstyled(document, resources), |look| look.unstyled);
        let Self { brief: carried, mut stances, sized_by_stance, reduced_motion, .. } = carried.unwrap_or_default();
        stances.retain(|carried| source.stances.iter().all(|own| own.id != carried.id));
        stances.extend(source.stances.iter().cloned());
        let Brief { stance, palette, typography, motion, layout, .. } = source.edited_brief();
        let stated = Brief { stance, palette, typography, motion, layout, ..Brief::default() };
        let restanced =
            source.brief.stance.is_some() || source.edits.iter().any(|edit| matches!(edit, Edit::SetStance { .. }));
        Self {
            brief: if restanced { stated } else { stated.over(&carried) },
            stances,
            unstyled,
            sized_by_stance,
            reduced_motion: reduced_motion || source.reduced_motion,
        }
    }

    fn carried_by(document: &Document, diagnostics: &mut Diagnostics) -> Option<Self> {
        let (block, element) = document
            .elements()
            .find(|(_, element)| element.tag == "script" && element.attribute("id") == Some(LOOK_BLOCK))?;
        let mut warn = |error: serde_json::Error| {
            let message = format!(
                "the page's {LOOK_BLOCK} block cannot be read, so its stance and palette are left out: {error}"
            );
            diagnostics.push(
                Diagnostic::warning("bad_look", message, "keep the block as it was exported").at(element.span.clone()),
            );
        };
        serde_json::from_str(&document.text_content(block)).map_err(&mut warn).ok()
    }

    pub fn restyles(&self) -> bool {
        self.brief != Brief::default()
    }

    /// Whether a stance gives the page its whole stylesheet, whatever the edits set.
    fn takes_stylesheet(&self) -> bool {
        self.unstyled || self.sized_by_stance
    }
}

impl Restyling {
    /// Writes the edits of `source` into `document`, whose elements have their ids. A page with no edit, stance or brief
    /// is not surveyed.
    pub fn new(document: &mut Document, surveyor: &mut Surveyor) -> Result<Self, Diagnostic> {
        let source = surveyor.source;
        let mut look = Look::of(document, source, &surveyor.assets.loader, &mut surveyor.assets.diagnostics);
        let mut brief = look.brief.clone();
        if look.unstyled {
            brief.stance.get_or_insert_with(|| Stance::DEFAULT.to_owned());
        }
        let stance = brief.stance.as_deref().map(|id| Stance::find(id, &look.stances)).transpose()?.cloned();
        let brief = brief.resolved(&look.stances)?;
        // One size or place that an edit sets must not cost the page its stance's whole stylesheet.
        let may_be_unsized = || !["font-size", "tailwind"].iter().any(|sign| source.html.contains(sign));
        if stance.is_some()
            && !look.takes_stylesheet()
            && source.edits.iter().any(edit::changes_styles)
            && may_be_unsized()
        {
            look.sized_by_stance = unstyled::is_unsized(&surveyor.styles(document, &unknown_tones())?);
        }

        let starts_recoloured = source.brief.stance.is_some()
            || !source.brief.palette.tones().is_empty()
            || source.html.contains(LOOK_BLOCK) && look.restyles();
        let start = edit::Start { stances: &look.stances, restyled: look.restyles(), recoloured: starts_recoloured };
        let mut edited = edit::apply(document, source, start, &surveyor.assets.loader);
        surveyor.assets.diagnostics.extend(edited.skipped.iter().map(|skipped| skipped.warning(&source.edits)));
        let (skipped, palette_drifted) = (std::mem::take(&mut edited.skipped), edited.when_recoloured.is_some());
        let mut restyling = Self { look, skipped, recolouring: None, palette_drifted, brief, stance, styles: None };
        restyling.settle(document, edited, surveyor)?;
        Ok(restyling)
    }

    /// Reads the page's palette if anything needs it, and writes the parts of edits that waited for the page's styles.
    fn settle(&mut self, document: &mut Document, edited: Edited, surveyor: &mut Surveyor) -> Result<(), Diagnostic> {
        let Edited { mut deferred, when_recoloured, forceful, .. } = edited;
        let coloured = deferred.iter().filter(|(_, it)| it.is_coloured()).map(|(&node, _)| node).collect();
        deferred.retain(|_, deferred| deferred.needs_style());
        let mut known = self.brief.palette.tones();
        let needs_palette =
            !known.is_empty() || names_tones(document, surveyor) || deferred.values().any(Deferred::is_retoned);
        if let Some(stance) = self.stance.as_ref().filter(|_| self.look.unstyled) {
            let own = default_palette().into_iter().chain(stance.palette.tones()).collect();
            self.recolouring = Some(Recolouring { own, target: known.clone(), by_stance: false });
        } else if needs_palette || !deferred.is_empty() {
            let styles = surveyor.styles(document, &unknown_tones())?;
            let marked = tone::read(&styles, |node| deferred.get(&node).is_some_and(Deferred::is_retoned));
            if needs_palette {
                self.recolouring = Some(self.recolouring(marked.clone(), &styles, when_recoloured, surveyor)?);
            }
            known.extend(marked);
            self.styles = Some(styles);
        }
        if self.look.takes_stylesheet() && self.stance.is_some() && !deferred.is_empty() {
            let mut staged = document.clone();
            let rules = self.defaults(&mut staged, true, surveyor)?;
            self.styles = Some(surveyor.styles(&staged, &rules)?);
        }
        // Writing them leaves the styles out of date.
        let Some(styles) = self.styles.take_if(|_| !deferred.is_empty()) else { return Ok(()) };
        let mut palette = self.recolouring.as_ref().map(|recolouring| recolouring.own.clone()).unwrap_or_default();
        palette.retain(|tone, _| *tone != Tone::Accent || known.contains_key(tone));
        let is_in_drawing = |(&node, it): (&DomId, &Deferred)| it.is_placed() && edit::is_in_drawing(document, node);
        let drawings = match deferred.iter().any(is_in_drawing) {
            true => surveyor.drawing_scales(document, &self.tone_rules())?,
            false => Default::default(),
        };
        let survey = Survey { tree: &styles, palette, coloured, drawings, forceful };
        for (node, styled) in styles.nodes.iter().enumerate() {
            if let Some(deferred) = styled.dom.and_then(|dom| deferred.remove(&dom)) {
                deferred.write(document, &survey, node);
            }
        }
        Ok(())
    }

    /// From the page's own palette to the brief's. The tones that change are read from `earlier`, if there is one.
    fn recolouring(
        &self,
        marked: Palette,
        styles: &StyledTree,
        earlier: Option<Earlier>,
        surveyor: &mut Surveyor,
    ) -> Result<Recolouring, Diagnostic> {
        let (target, by_stance) = (self.brief.palette.tones(), self.stance.is_some());
        let spare_accent = target.get(&Tone::Accent).copied().unwrap_or(default_palette()[&Tone::Accent]);
        if !marked.contains_key(&Tone::Background) && surveyor.source.html.contains("var(--kv-background") {
            // The page is written in tones. Given the brief's colours from the start, its mixes of them are exact.
            let stated = target.clone().into_iter().chain(marked).collect();
            return Ok(Recolouring {
                own: tone::complete(stated, styles, spare_accent, false),
                target,
                by_stance: false,
            });
        }
        let mut own = tone::complete(marked, styles, spare_accent, by_stance);
        if let Some(earlier) = earlier.filter(|_| !target.is_empty()) {
            let styles = surveyor.styles(&earlier.document, &unknown_tones())?;
            let marked = tone::read(&styles, |node| earlier.retoned.contains(&node));
            let then = tone::complete(marked, &styles, spare_accent, by_stance);
            own.extend(then.into_iter().filter(|(tone, _)| target.contains_key(tone)));
        }
        Ok(Recolouring { own, target, by_stance })
    }

    /// Restyles the type and fills in what the author left unset. Gives the rules that go below the page's own.
    pub fn dress(&mut self, document: &mut Document, surveyor: &mut Surveyor) -> Result<String, Diagnostic> {
        let sets_type = self.brief.typography.display.is_some() || self.brief.typography.body.is_some();
        let fills_in = self.brief.layout != Default::default();
        if self.look.unstyled || !(sets_type || fills_in) {
            return self.defaults(document, self.look.unstyled, surveyor);
        }
        let styles = match self.styles.take() {
            Some(styles) => styles,
            None => surveyor.styles(document, &self.tone_rules())?,
        };
        let wholly = self.stance.is_some() && (self.look.sized_by_stance || unstyled::is_unsized(&styles));
        typeset::restyle(document, &styles, &self.brief, self.stance.as_ref(), wholly);
        if fills_in && !wholly {
            fill::unset(document, &styles, &self.brief);
        }
        self.defaults(document, wholly, surveyor)
    }

    /// The tones by name and, if `wholly`, the stance's whole stylesheet.
    fn defaults(&self, document: &mut Document, wholly: bool, surveyor: &mut Surveyor) -> Result<String, Diagnostic> {
        let Some(stance) = self.stance.as_ref().filter(|_| wholly) else { return Ok(self.tone_rules()) };
        let canvas = surveyor.canvas(document)?;
        Ok(self.tone_rules() + &sheet::stylesheet(document, canvas, &self.brief, stance))
    }

    fn tone_rules(&self) -> String {
        self.recolouring.as_ref().map_or(String::new(), |recolouring| tone_variables(&recolouring.own))
    }

    pub fn motion(&self) -> MotionSettings {
        let stated = &self.look.brief.motion;
        // The default stance gives a page a look that it lacks; the page's motion is its own.
        let stance = self.stance.as_ref().filter(|_| self.look.brief.stance.is_some());
        let motion = if stance.is_some() { &self.brief.motion } else { stated };
        let mut settings = MotionSettings {
            reduced: self.look.reduced_motion,
            latest_end: motion.max_duration_ms,
            ..Default::default()
        };
        if let Some(pace) = motion.personality.map(scales::pace) {
            let own = stance.filter(|_| stated.personality.is_none()).map(|stance| stance.motion.easing.clone());
            (settings.easing, settings.speed, settings.stagger) =
                (own.or(Some(pace.easing.clone())), pace.speed, pace.stagger);
        }
        if let Some(intensity) = motion.intensity {
            settings.intensity = f32::from(intensity.0) / 3.0;
        }
        settings
    }
}

fn unknown_tones() -> String {
    tone_variables(&Tone::ALL.map(|tone| (tone, tone::UNKNOWN)).into())
}

fn default_palette() -> Palette {
    Stance::find(Stance::DEFAULT, &[]).expect("it is built in").palette.tones()
}

/// Whether the page, its style sheets or its edits may use `var(--kv-accent)` and its kin.
fn names_tones(document: &Document, Surveyor { source, assets }: &Surveyor) -> bool {
    let in_edit = |edit: &Edit| match edit {
        Edit::SetStyle { css: text, .. }
        | Edit::Insert { html: text, .. }
        | Edit::SetBackground { background: text } => text.contains(VARIABLE_PREFIX),
        _ => false,
    };
    let mut sheets = document.elements().filter_map(|(_, element)| unstyled::linked_sheet(element, &assets.loader));
    source.html.contains(VARIABLE_PREFIX)
        || source.edits.iter().any(in_edit)
        || sheets.any(|css| css.contains(VARIABLE_PREFIX))
}
