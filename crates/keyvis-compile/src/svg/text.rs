//! SVG text: the page's fonts for usvg, and its glyphs as scene text.

use std::sync::{Mutex, PoisonError};

use keyvis_layout::Fonts;
use keyvis_scene::{Font, Glyph, GlyphRun, Group, Node, Point, Rect, Text, TextAlign, Transform};
use keyvis_style::{ComputedStyle, FontFamily, FontStyle};
use usvg::layout::PositionedGlyph;
use usvg::{FontData, FontKey};

use super::convert::Converter;
use crate::paint::advance;

/// Lets usvg choose fonts as layout does. A key is a place in [`Fonts::used`].
pub(super) struct PageFonts<'a>(pub Mutex<&'a mut Fonts>);

impl PageFonts<'_> {
    fn select(&self, font: &usvg::Font, character: char) -> FontKey {
        let family = |family: &usvg::FontFamily| match family {
            usvg::FontFamily::Named(name) => FontFamily::Named(name.as_str().into()),
            usvg::FontFamily::SansSerif => FontFamily::SansSerif,
            usvg::FontFamily::Serif => FontFamily::Serif,
            usvg::FontFamily::Monospace => FontFamily::Monospace,
            usvg::FontFamily::Cursive => FontFamily::Cursive,
            usvg::FontFamily::Fantasy => FontFamily::Fantasy,
        };
        let mut style = ComputedStyle::clone(ComputedStyle::initial());
        style.font_family = font.families().iter().map(family).collect();
        style.font_weight = font.weight().into();
        style.font_style = if font.style() == usvg::FontStyle::Normal { FontStyle::Normal } else { FontStyle::Italic };
        FontKey(self.0.lock().unwrap_or_else(PoisonError::into_inner).select(&style, character) as u64)
    }
}

impl usvg::FontResolver for PageFonts<'_> {
    fn select_font(&self, font: &usvg::Font) -> Option<FontKey> {
        Some(self.select(font, ' '))
    }

    fn select_fallback(&self, character: char, font: &usvg::Font, _: &[FontKey]) -> Option<FontKey> {
        Some(self.select(font, character))
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        let fonts = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        fonts.used().get(key.0 as usize).map(|font| FontData::new(font.file.clone(), font.index))
    }
}

/// How much `lengthAdjust` widens an upright glyph.
fn stretch(glyph: &PositionedGlyph) -> f32 {
    let matrix = glyph.transform();
    Some(matrix.sx / matrix.sy).filter(|ratio| !matrix.has_skew() && ratio.is_normal()).unwrap_or(1.0)
}

/// Each character with the box of its glyph, which is as high as the font and as wide as the advance.
fn letter_boxes(run: &GlyphRun, font: &Font, placed: Transform) -> Vec<(char, Rect)> {
    let (ascent, descent) = ((font.ascent * run.size).round(), (font.descent * run.size).round());
    let ends = run.glyphs.iter().skip(1).map(|next| next.cluster as usize).chain([run.text.len()]);
    let letters = run.glyphs.iter().zip(ends).flat_map(|(glyph, end)| {
        let width = advance(font, run.size, glyph.id).unwrap_or(run.size) + run.letter_spacing;
        let area = (placed * run.place(glyph)).apply_rect(&Rect::from_edges(0.0, -ascent, width, descent));
        run.text[glyph.cluster as usize..end].chars().map(move |letter| (letter, area))
    });
    letters.collect()
}

impl Converter<'_> {
    pub(super) fn text(&mut self, source: &usvg::Text) -> Vec<Node> {
        let chunk = source.chunks().first();
        let align = match chunk.map(usvg::TextChunk::anchor) {
            Some(usvg::TextAnchor::Middle) => TextAlign::Center,
            Some(usvg::TextAnchor::End) => TextAlign::Right,
            _ => TextAlign::Left,
        };
        let letter_spacing = chunk.and_then(|chunk| chunk.spans().first()).map_or(0.0, usvg::TextSpan::letter_spacing);
        // A browser counts the spacing after the last letter when it anchors a line, and usvg does not.
        let shift = match align {
            _ if chunk.is_some_and(|chunk| matches!(chunk.text_flow(), usvg::TextFlow::Path(_))) => 0.0,
            TextAlign::Center => -letter_spacing / 2.0,
            TextAlign::Right => -letter_spacing,
            _ => 0.0,
        };
        let (mut nodes, mut letters) = (Vec::new(), Vec::new());
        for span in source.layouted().iter().filter(|span| span.visible && !span.positioned_glyphs.is_empty()) {
            nodes.extend([&span.underline, &span.overline].into_iter().flatten().filter_map(|line| self.path(line)));
            let (fill, stroke) =
                self.fill_and_stroke(span.fill.as_ref(), span.stroke.as_ref(), span.paint_order, Transform::IDENTITY);
            let stretches = span.positioned_glyphs.chunk_by(|a, b| a.font == b.font);
            let stretch = stretch(&span.positioned_glyphs[0]);
            let into_text = Transform::scale(1.0 / stretch, 1.0) * Transform::translate(shift, 0.0);
            let runs: Vec<_> = stretches.map(|glyphs| self.run(glyphs, letter_spacing, into_text)).collect();
            let stretched = Transform::scale(stretch, 1.0);
            for run in &runs {
                letters.extend(letter_boxes(run, &self.host.assets().fonts.used()[run.font], stretched));
            }
            let text = Node::Text(Text { runs, fill, stroke, shadows: Vec::new(), align });
            nodes.push(if stretched.is_identity() {
                text
            } else {
                Group { transform: stretched, ..Group::of(vec![text]) }.into()
            });
            nodes.extend(span.line_through.as_ref().and_then(|line| self.path(line)));
        }
        self.host.place_letters(&letters, self.outer);
        nodes
    }

    fn run(&mut self, placed: &[PositionedGlyph], letter_spacing: f32, into_text: Transform) -> GlyphRun {
        let place = |glyph: &PositionedGlyph| {
            let matrix = glyph.transform();
            (into_text.apply(Point::new(matrix.tx, matrix.ty)), libm::atan2f(matrix.ky, matrix.sx).to_degrees())
        };
        let (font, size, origin) = (placed[0].font.0 as usize, placed[0].font_size(), place(&placed[0]).0);
        let (mut text, mut cluster) = (String::new(), 0);
        let glyph = |glyph: &PositionedGlyph| {
            if !glyph.text.is_empty() {
                cluster = text.len() as u32;
                text.push_str(&glyph.text);
            }
            let (at, rotate) = place(glyph);
            Glyph { id: glyph.id.0, x: at.x - origin.x, y: at.y - origin.y, cluster, rotate }
        };
        let glyphs: Vec<_> = placed.iter().map(glyph).collect();
        let last = glyphs[glyphs.len() - 1];
        let advance =
            (last.x + advance(&self.host.assets().fonts.used()[font], size, last.id).unwrap_or(size)).max(0.0);
        GlyphRun {
            text,
            font,
            size,
            origin,
            advance,
            glyphs,
            direction: Default::default(),
            letter_spacing,
            features: Vec::new(),
        }
    }
}
