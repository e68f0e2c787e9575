//! `initial-letter`: a float that is as large as its letter's ink, and stands on the baseline of a later line.

use keyvis_scene::Rect;
use keyvis_style::{ComputedStyle, TextTransform};
use taffy::LengthPercentageAuto;

use crate::inline::{Edges, Extent};
use crate::tree::{BoxId, BoxTree};

impl BoxTree<'_> {
    /// `text` is what box `id` holds, and `lines` has the style of the lines beside it.
    pub fn seat_initial_letter(&mut self, id: BoxId, text: &str, lines: &ComputedStyle) -> Option<()> {
        let (style, paragraph) = (self.boxes[id].style, *self.boxes[id].children.first()?);
        let sink = style.initial_letter?.floor();
        let text = if style.text_transform == TextTransform::Uppercase { &text.to_uppercase() } else { text };
        let (mut ink, mut advance) = (Rect::default(), 0.0);
        for character in text.chars() {
            let font = self.fonts.select(style, character);
            let font = self.fonts.instance(font);
            let (glyph, width) = font.glyph(character)?;
            let own = font.ink(glyph, style.font_size)?;
            ink = ink.union(&Rect { x: own.x + advance, ..own });
            advance += width * style.font_size + style.letter_spacing;
        }
        let [letter, line] = [style, lines].map(|style| {
            let font = self.fonts.select(style, ' ');
            Extent::of_text(&self.fonts.instance(font).metrics(style.font_size), style)
        });
        let [left, right, top, bottom] =
            [-ink.x.max(0.0), ink.right() - advance, -ink.y - letter.above, ink.bottom() - letter.below]
                .map(LengthPercentageAuto::length);
        self.boxes[paragraph].taffy.margin = taffy::Rect { left, right, top, bottom };
        let edges = Edges::of(style, 0.0);
        let baseline = (sink - 1.0) * line.height() + line.above;
        self.boxes[id].lowered = (baseline + ink.y - edges.border.top - edges.padding.top).max(0.0);
        Some(())
    }
}
