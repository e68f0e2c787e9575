//! Live text is shaped again by the viewer. This foresees whether it will arrive at the scene's glyphs.

use std::collections::HashMap;
use std::sync::Arc;

use harfrust::{Buffer, Direction, Feature, ShapeOptions, ShaperFont, Tag};
use keyvis_scene::{FontIndex, GlyphRun, Scene, TextDirection};

/// How far a glyph may lie from its place, in pixels.
const TOLERANCE: f32 = 0.4;

/// How a viewer that is given a run's characters and origin will draw it.
#[derive(Debug, Clone, Copy, Default)]
pub struct Fit {
    /// The word spacing that puts every glyph in its place, if any does.
    pub word_spacing: Option<f32>,
    /// It needs neither an embedded font nor what only browsers have: font features, synthesis and direction.
    pub portable: bool,
}

#[derive(Default)]
pub struct Shaper {
    fonts: HashMap<FontIndex, Option<harfrust::Font>>,
}

struct Shaped {
    id: u32,
    x: f32,
    spaces_before: f32,
}

impl Shaper {
    pub fn fit(&mut self, scene: &Scene, run: &GlyphRun) -> Fit {
        if run.direction == TextDirection::Vertical || run.glyphs.iter().any(|glyph| glyph.rotate != 0.0) {
            return Fit::default();
        }
        let font = &scene.fonts[run.font];
        let Some(loaded) = self.load(scene, run.font) else { return Fit::default() };
        let features = features_in_browser(run);
        let (in_browser, _) = shape(loaded, run, &run.text, &features);
        let word_spacing = word_spacing(run, &in_browser);
        let same_glyphs = |shaped: &[Shaped]| shaped.iter().map(|glyph| glyph.id).eq(run.glyphs.iter().map(|g| g.id));
        let plain = font.file.is_builtin() && !font.synthetic_bold && !font.synthetic_italic;
        let portable = plain && run.direction == TextDirection::LeftToRight && word_spacing.is_some() && {
            let shaped = if features.is_empty() { in_browser } else { shape(loaded, run, &run.text, &[]).0 };
            same_glyphs(&shaped) && lies_in_place(run, &shaped, word_spacing.unwrap_or(0.0))
        };
        Fit { word_spacing, portable }
    }

    /// The glyphs and the width of `text` on its own, in the font and size of `run`, without features or spacing.
    pub fn alone(&mut self, scene: &Scene, run: &GlyphRun, text: &str) -> Option<(Vec<u32>, f32)> {
        let plain =
            GlyphRun { text: String::new(), glyphs: Vec::new(), features: Vec::new(), letter_spacing: 0.0, ..*run };
        let (glyphs, width) = shape(self.load(scene, run.font)?, &plain, text, &[]);
        Some((glyphs.iter().map(|glyph| glyph.id).collect(), width))
    }

    fn load(&mut self, scene: &Scene, index: FontIndex) -> Option<&harfrust::Font> {
        let loaded = self.fonts.entry(index).or_insert_with(|| {
            let font = &scene.fonts[index];
            let file: Arc<dyn AsRef<[u8]> + Send + Sync> = Arc::new(font.file.clone());
            let axes = font.variations.iter().map(|(tag, value)| (tag.as_str(), *value));
            Some(harfrust::Font::new(file, font.index)?.instance_builder().variations(axes).build())
        });
        loaded.as_ref()
    }
}

fn features_in_browser(run: &GlyphRun) -> Vec<Feature> {
    let ligatures: &[&str] = if run.letter_spacing == 0.0 { &[] } else { &["liga", "clig", "calt"] };
    let given = run.features.iter().map(|(tag, value)| (tag.as_str(), *value));
    let settings = ligatures.iter().map(|&tag| (tag, 0)).chain(given);
    settings.filter_map(|(tag, value)| Some(Feature::new(Tag::new_checked(tag.as_bytes()).ok()?, value, ..))).collect()
}

/// The glyphs of `text` in the style of `run`, and how far they reach.
fn shape(font: &harfrust::Font, run: &GlyphRun, text: &str, features: &[Feature]) -> (Vec<Shaped>, f32) {
    let mut buffer = Buffer::new();
    buffer.push_str(text);
    let leftwards = run.direction == TextDirection::RightToLeft;
    buffer.set_direction(if leftwards { Direction::RightToLeft } else { Direction::LeftToRight });
    buffer.guess_segment_properties();
    if harfrust::shape(&ShaperFont::new(font), &mut buffer, ShapeOptions::new().features(features)).is_err() {
        return (Vec::new(), 0.0);
    }
    let scale = run.size / f32::from(font.units_per_em());
    let (mut pen, mut spaces) = (0.0, 0.0);
    let glyphs = buffer.glyph_infos().iter().zip(buffer.glyph_positions()).map(|(info, position)| {
        let glyph = Shaped { id: info.glyph_id, x: pen + position.x_offset as f32 * scale, spaces_before: spaces };
        if position.x_advance != 0 {
            pen += position.x_advance as f32 * scale + run.letter_spacing;
        }
        spaces += f32::from(text[info.cluster as usize..].starts_with([' ', '\u{a0}']));
        glyph
    });
    (glyphs.collect(), pen)
}

fn word_spacing(run: &GlyphRun, shaped: &[Shaped]) -> Option<f32> {
    let (last, wanted) = (shaped.last()?, run.glyphs.last()?);
    let spread = (wanted.x - last.x) / last.spaces_before.max(1.0);
    [0.0, spread].into_iter().find(|&spacing| lies_in_place(run, shaped, spacing))
}

fn lies_in_place(run: &GlyphRun, shaped: &[Shaped], word_spacing: f32) -> bool {
    let mut pairs = shaped.iter().zip(&run.glyphs);
    shaped.len() == run.glyphs.len()
        && pairs.all(|(glyph, wanted)| (glyph.x + glyph.spaces_before * word_spacing - wanted.x).abs() <= TOLERANCE)
}
