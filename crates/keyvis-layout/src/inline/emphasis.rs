//! `text-emphasis`: a half-size mark beside each character.

use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory, GeneralCategoryGroup};
use keyvis_scene::{FontIndex, Glyph, GlyphRun, TextDirection};
use keyvis_style::{ComputedStyle, WritingMode};

use crate::Fonts;
use crate::font::StackId;

/// The share of an ideograph's square that lies above the alphabetic baseline.
const EM_ASCENT: f32 = 0.88;

/// How far an ideograph's square reaches over the baseline, or to the right of the centre line.
pub(super) fn em_top(style: &ComputedStyle) -> f32 {
    style.font_size * if style.writing_mode == WritingMode::HorizontalTb { EM_ASCENT } else { 0.5 }
}

pub(super) struct Mark {
    character: char,
    font: FontIndex,
    glyph: u32,
    advance: f32,
    size: f32,
    /// From the text's baseline up to the far side of the mark; negative if it is under the text.
    pub reach: f32,
}

impl Mark {
    pub fn of(style: &ComputedStyle, stack: StackId, fonts: &mut Fonts) -> Option<Self> {
        let character = style.text_emphasis_style.as_ref()?.chars().next()?;
        let (font, size) = (fonts.pick(stack, character.encode_utf8(&mut [0; 4])), (style.font_size / 2.0).round());
        let (glyph, advance) = fonts.instance(font).glyph(character)?;
        let (under, left) = style.text_emphasis_opposite;
        let is_opposite = if style.writing_mode == WritingMode::HorizontalTb { under } else { left };
        let reach =
            if is_opposite { -(style.font_size - em_top(style) + size).ceil() } else { (em_top(style) + size).ceil() };
        Some(Self { character, font, glyph, advance: advance * size, size, reach })
    }

    /// The marks for `text`, given each of its characters and how far along the run its middle lies.
    pub fn run<'t>(&self, text: &GlyphRun, characters: impl Iterator<Item = (&'t str, f32)>) -> GlyphRun {
        let is_bare = |c| {
            char::is_whitespace(c)
                || GeneralCategoryGroup::Punctuation.contains(CodePointMapData::<GeneralCategory>::new().get(c))
        };
        let across = self.reach - (self.size / 2.0).copysign(self.reach);
        let glyphs = characters.filter(|(character, _)| !character.starts_with(is_bare)).enumerate().map(
            |(index, (_, along))| {
                let (x, y) = if text.direction == TextDirection::Vertical { (across, along) } else { (along, -across) };
                let cluster = (index * self.character.len_utf8()) as u32;
                Glyph {
                    id: self.glyph,
                    x: x - self.advance / 2.0,
                    y: y + (EM_ASCENT - 0.5) * self.size,
                    cluster,
                    rotate: 0.0,
                }
            },
        );
        let glyphs: Vec<_> = glyphs.collect();
        GlyphRun {
            text: self.character.to_string().repeat(glyphs.len()),
            font: self.font,
            size: self.size,
            glyphs,
            features: Vec::new(),
            ..*text
        }
    }
}
