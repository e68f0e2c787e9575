//! Estimates how wide text will be, before there is a layout to ask.

use keyvis_scene::{BUILTIN_FONTS, BuiltinFont};
use skrifa::instance::{LocationRef, Size};
use skrifa::{FontRef, MetadataProvider};

/// All that decides the width of text but its size.
#[derive(Debug, Clone, PartialEq)]
pub struct Setting {
    pub family: String,
    pub weight: f32,
    /// In em.
    pub tracking: f32,
    pub uppercase: bool,
}

/// The upright built-in face of a family that is nearest in weight.
pub fn built_in(family: &str, weight: f32) -> Option<&'static BuiltinFont> {
    let faces = BUILTIN_FONTS.iter().filter(|face| !face.italic && face.family.eq_ignore_ascii_case(family));
    faces.min_by_key(|face| face.weight.abs_diff(weight as u16))
}

impl Setting {
    /// In em, without kerning. A family that is not built in is taken to be as wide as Inter, and a character that the
    /// face lacks to be square.
    pub fn width(&self, text: &str) -> f32 {
        let face =
            built_in(&self.family, self.weight).or_else(|| built_in("Inter", self.weight)).expect("Inter is built in");
        let font = FontRef::new(&face.file).expect("built-in fonts are sound");
        let (characters, metrics) = (font.charmap(), font.glyph_metrics(Size::new(1.0), LocationRef::default()));
        let text = if self.uppercase { text.to_uppercase() } else { text.to_owned() };
        let advance =
            |character| characters.map(character).and_then(|glyph| metrics.advance_width(glyph)).unwrap_or(1.0);
        text.chars().map(|character| advance(character) + self.tracking).sum()
    }

    /// The largest size up to `largest` at which `lines`, wrapped at spaces, fit in a box.
    pub fn size_to_fit(&self, lines: &[String], [width, height]: [f32; 2], largest: f32) -> f32 {
        const LINE_HEIGHT: f32 = 1.04;
        // Scripts without spaces break anywhere.
        let words_of = |line: &String| {
            let words = line.split_inclusive(|character: char| character == ' ' || character >= crate::FIRST_IDEOGRAPH);
            words.map(|word| (self.width(word.trim_end()), self.width(word))).collect()
        };
        let lines: Vec<Vec<_>> = lines.iter().map(words_of).collect();
        let fits = |size: &f32| {
            let room = width / size;
            let wrap = |(count, used): (f32, f32), &(ink, advance): &(f32, f32)| {
                if used + ink > room { (count + 1.0, advance) } else { (count, used + advance) }
            };
            let count: f32 = lines.iter().map(|words| words.iter().fold((1.0, 0.0), wrap).0).sum();
            count * size * LINE_HEIGHT <= height && lines.iter().flatten().all(|&(ink, _)| ink <= room)
        };
        let sizes = std::iter::successors(Some(largest), |size| Some(size * 0.98)).take(150);
        sizes.clone().find(fits).or(sizes.last()).unwrap_or(largest).floor().max(1.0)
    }
}
