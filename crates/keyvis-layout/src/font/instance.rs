//! A face with its axes set: what measures and shapes text.

use std::sync::Arc;

use harfrust::{Buffer, Feature, ShapeOptions, ShapePlan, ShapePlanKey, ShaperFont, Tag};
use keyvis_scene::{Font, Rect};
use keyvis_style::{FontSetting, FontUnits, List};
use skrifa::raw::TableProvider;

use super::face::Face;
use crate::FontMetrics;

/// What a style asks of a face.
#[derive(Clone)]
pub(super) struct Request {
    pub weight: f32,
    pub italic: bool,
    pub stretch: f32,
    pub optical_size: Option<f32>,
    pub variations: List<FontSetting>,
    pub may_embolden: bool,
    pub may_slant: bool,
}

impl Request {
    pub fn key(&self) -> Vec<u32> {
        let numbers = [self.weight, self.stretch, self.optical_size.unwrap_or(-1.0)].map(f32::to_bits);
        let flags = [self.italic, self.may_embolden, self.may_slant].map(u32::from);
        let axes = self.variations.iter().flat_map(|axis| [u32::from_be_bytes(axis.tag), axis.value.to_bits()]);
        numbers.into_iter().chain(flags).chain(axes).collect()
    }
}

/// How `face` meets `request`. `None` if its file cannot be opened.
pub(super) fn describe(face: &Face, request: &Request) -> Option<Font> {
    let opened = face.open()?;
    let weight = face.nearest_weight(request.weight);
    let implied = [(*b"wght", Some(weight)), (*b"wdth", Some(request.stretch)), (*b"opsz", request.optical_size)];
    let value = |tag: [u8; 4]| {
        let set = request.variations.iter().rfind(|setting| setting.tag == tag).map(|setting| setting.value);
        set.or_else(|| implied.iter().find(|(own, _)| *own == tag)?.1)
    };
    let axes = opened.font.axes();
    let variations = axes.iter().filter_map(|axis| {
        Some((axis.tag().to_string(), value(axis.tag().to_be_bytes())?.min(axis.max_value()).max(axis.min_value())))
    });
    // Chromium thickens web fonts and installed ones by different rules.
    let too_light =
        if face.is_web_font { request.weight >= 600.0 && weight < 600.0 } else { request.weight > weight + 200.0 };
    let line = opened.font.metrics().scaled_f32(1.0).h_line();
    Some(Font {
        family: face.family.clone(),
        weight: weight as u16,
        italic: face.italic,
        file: opened.file.clone(),
        index: face.index,
        variations: variations.collect(),
        synthetic_bold: too_light && request.may_embolden && !face.is_colour(),
        synthetic_italic: request.italic && !face.italic && request.may_slant,
        ascent: line.map_or(0.8, |line| line.ascender),
        descent: line.map_or(0.2, |line| -line.descender),
    })
}

pub(crate) struct Instance {
    pub(super) face: Arc<Face>,
    font: harfrust::Font,
    plans: Vec<ShapePlan>,
}

impl Instance {
    pub(super) fn new(face: Arc<Face>, described: &Font) -> Option<Self> {
        let font = match (&face.open()?.font, &described.variations[..]) {
            (font, []) => font.clone(),
            (font, axes) => {
                font.instance_builder().variations(axes.iter().map(|(tag, value)| (tag.as_str(), *value))).build()
            }
        };
        Some(Self { face, font, plans: Vec::new() })
    }

    pub fn metrics(&self, size: f32) -> FontMetrics {
        let metrics = self.font.metrics().scaled_f32(size);
        let (ascent, descent, line_gap) = metrics
            .h_line()
            .map_or((size * 0.8, size * 0.2, 0.0), |line| (line.ascender, -line.descender, line.line_gap));
        FontMetrics {
            ascent: ascent.round(),
            descent: descent.round(),
            line_gap: line_gap.round(),
            x_height: metrics.x_height().unwrap_or(ascent * 0.56),
        }
    }

    pub(super) fn units(&self, size: f32) -> FontUnits {
        let (unit, guess) = (self.font.metrics().scaled_f32(1.0), FontUnits::default());
        let at_size = self.metrics(size);
        FontUnits {
            ch: self.glyph('0').map_or(guess.ch, |(_, advance)| advance),
            ex: unit.x_height().unwrap_or(guess.ex),
            cap: unit.cap_height().unwrap_or(guess.cap),
            line: (at_size.ascent + at_size.descent + at_size.line_gap) / size.max(0.01),
        }
    }

    /// A character's own glyph, and its advance as a share of the size.
    pub fn glyph(&self, character: char) -> Option<(u32, f32)> {
        let glyph = self.font.charmap().map_unicode(character)?.to_u32();
        Some((glyph, self.advance(glyph)))
    }

    /// Without kerning, as a share of the size.
    pub fn advance(&self, glyph: u32) -> f32 {
        self.font.glyph_metrics().scaled_f32(1.0).h_advance(glyph.into())
    }

    /// The box around a glyph's outline, from its origin, with y downwards.
    pub fn ink(&self, glyph: u32, size: f32) -> Option<Rect> {
        let ink = self.font.glyph_metrics().scaled_f32(size).extents(glyph.into())?;
        Some(Rect::new(ink.x_bearing, -ink.y_bearing, ink.width, ink.height))
    }

    pub fn has_small_caps(&self) -> bool {
        let features = || {
            let file = skrifa::FontRef::from_index(&self.face.open()?.file, self.face.index).ok()?;
            file.gsub().and_then(|substitutions| substitutions.feature_list()).ok()
        };
        features().is_some_and(|list| list.feature_records().iter().any(|record| record.feature_tag() == "smcp"))
    }

    /// The width of an average character and of the font's bounding box, by which browsers size text fields.
    pub fn character_widths(&self, size: f32) -> (f32, f32) {
        let metrics = self.font.metrics().scaled_f32(size);
        let bounds = metrics.bounds();
        (metrics.average_char_width().unwrap_or(size * 0.5), bounds.x_max - bounds.x_min)
    }

    /// Shapes in place, and gives the pixels in one of the result's units.
    pub fn shape(&mut self, buffer: &mut Buffer, features: &[(Tag, u32)], size: f32) -> f32 {
        let features: Vec<_> = features.iter().map(|&(tag, value)| Feature::new(tag, value, ..)).collect();
        buffer.guess_segment_properties();
        let (script, direction, language) = (buffer.script(), buffer.direction(), buffer.language());
        let key = ShapePlanKey::new(&self.font, script, direction).language(language).features(&features);
        let plan = self.plans.iter().position(|plan| key.matches(plan)).unwrap_or_else(|| {
            self.plans.push(ShapePlan::new(&self.font, direction, script, language, &features));
            self.plans.len() - 1
        });
        let options = ShapeOptions::new().features(&features).plan(Some(&self.plans[plan]));
        if harfrust::shape(&ShaperFont::new(&self.font), buffer, options).is_err() {
            buffer.clear();
        }
        size / f32::from(self.font.units_per_em())
    }
}
