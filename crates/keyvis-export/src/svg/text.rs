//! Text: live, as outlines, or both for the viewer to choose from.

use keyvis_render::{GlyphArt, glyph_art};
use keyvis_scene::{
    Diagnostic, DropShadow, Filter, Font, GlyphRun, Paint, Path, Point, Rgba, Text, TextDirection, Transform,
};

use super::Writer;
use super::effects::{blur, silhouette};
use super::markup::Tag;
use super::shape::{colored, stroke_geometry};
use crate::vector::fonts::{quoted, requested_style};
use crate::vector::shaping::Fit;
use crate::vector::words::{broke_at_space, shown, starts_line};
use crate::vector::{data_url, rounded};

impl Writer<'_> {
    pub(super) fn text(&mut self, text: &Text) -> Result<Tag, Diagnostic> {
        let snap = |run: &GlyphRun| {
            let y = self.place.snap_baseline(run.origin.y, self.options.scale);
            GlyphRun { origin: Point::new(run.origin.x, y), ..run.clone() }
        };
        let runs = Vec::from_iter(text.runs.iter().filter(|run| !run.glyphs.is_empty()).map(snap));
        let fits = Vec::from_iter(runs.iter().map(|run| self.shaper.fit(self.scene, run)));
        let portable = fits.iter().all(|fit| fit.portable);
        let mut glyphs = match (self.options.outline_text, portable) {
            (true, _) => self.outlines(text, &runs)?,
            (false, true) => self.live(&runs, &fits),
            (false, false) => Tag::switch(self.live(&runs, &fits), self.outlines(text, &runs)?),
        };
        let (fill, mut stroke) = (text.fill.as_ref(), text.stroke.as_deref());
        if text.shadows.is_empty() {
            return self.painted(glyphs, fill, stroke, text.bounds());
        }
        // The glyphs inherit their paint, so that each shadow can use them in its own and follow an edit.
        let id = self.definitions.name(&mut glyphs, "kv-text");
        let shadows = Vec::from_iter(text.shadows.iter().map(|shadow| self.text_shadow(&id, text, shadow, portable)));
        let under = stroke.take_if(|stroke| stroke.under_fill);
        let under = under.map(|stroke| self.painted(Tag::using(&id), None, Some(stroke), text.bounds())).transpose()?;
        let painted = self.painted(Tag::new("g"), fill, stroke, text.bounds())?;
        Ok(Tag::new("g").children(under).children(shadows).child(painted.child(glyphs)))
    }

    fn text_shadow(&mut self, id: &str, text: &Text, shadow: &DropShadow, takes_paint: bool) -> Tag {
        let area = Text { shadows: Vec::new(), ..text.clone() }.bounds();
        let moved = Transform::translate(shadow.offset.x, shadow.offset.y);
        let mut tag = Tag::using(id).marker("effect", "shadow").transform("transform", moved);
        let mut color = shadow.color;
        color.rgba.a = 255;
        tag = colored(tag, "fill", color);
        if let Some(stroke) = text.stroke.as_ref().filter(|stroke| !stroke.under_fill) {
            tag = stroke_geometry(colored(tag, "stroke", color), stroke);
        }
        let region = Filter::Blur(shadow.sigma).grow(area);
        if !takes_paint {
            // An emoji keeps its colours whatever the fill.
            return tag.set("filter", self.filter(region, [silhouette(shadow), blur(shadow.sigma)]));
        }
        let filter = (shadow.sigma > 0.0).then(|| self.filter(region, [blur(shadow.sigma)]));
        tag.set_some("filter", filter).number_unless("opacity", shadow.color.rgba.to_unit()[3], 1.0)
    }

    /// One `<text>` with a `<tspan>` for each run, unless some run reads leftwards: a viewer would reorder those.
    fn live(&mut self, runs: &[GlyphRun], fits: &[Fit]) -> Tag {
        runs.iter().for_each(|run| self.fonts.add(run));
        let fonts = &self.scene.fonts;
        let text = |run: &GlyphRun| styled(Tag::new("text"), run, &fonts[run.font]).set("xml:space", "preserve");
        if let ([run], [fit]) = (runs, fits) {
            return placed(text(run), run, fit, "");
        }
        if runs.iter().any(|run| run.direction == TextDirection::RightToLeft) {
            return Tag::new("g").children(runs.iter().zip(fits).map(|(run, fit)| placed(text(run), run, fit, "")));
        }
        let element = self.place.element.map(|index| &self.scene.elements[index]);
        let style = |run: &GlyphRun| (run.font, run.size, run.letter_spacing, run.features.clone());
        let shared = runs.first().filter(|first| runs.iter().all(|run| style(run) == style(first)));
        let spans = runs.iter().zip(fits).enumerate().map(|(index, (run, fit))| {
            let next = runs.get(index + 1).filter(|next| starts_line(run, next) && !run.text.ends_with(' '));
            let space = if next.is_some_and(|next| broke_at_space(element, &run.text, &next.text)) { " " } else { "" };
            let span = Tag::new("tspan");
            placed(if shared.is_some() { span } else { styled(span, run, &fonts[run.font]) }, run, fit, space)
        });
        shared.map_or_else(|| Tag::new("text").set("xml:space", "preserve"), text).children(spans)
    }

    fn outlines(&mut self, text: &Text, runs: &[GlyphRun]) -> Result<Tag, Diagnostic> {
        let words = Vec::from_iter(runs.iter().map(|run| run.text.trim()));
        let mut tag = Tag::new("g").set("role", "img").set("aria-label", shown(&words.join(" ")));
        // A `<use>` would move a gradient along with its glyph.
        let mut paints = text.fill.iter().chain(text.stroke.iter().map(|stroke| &stroke.paint));
        let reuse = paints.all(|paint| matches!(paint, Paint::Solid(_))) && text.stroke.is_none();
        let ink = if let Some(Paint::Solid(color)) = &text.fill { color.rgba } else { Rgba::BLACK };
        for run in runs {
            let mut joined = Path::default();
            for glyph in &run.glyphs {
                let drawing = match glyph_art(&self.scene.fonts[run.font], glyph.id, run.size, ink) {
                    Some(GlyphArt::Outline(path)) if reuse && !path.0.is_empty() => Tag::path(&path),
                    Some(GlyphArt::Outline(path)) => {
                        joined.0.extend(path.transformed(&run.place(glyph)).0);
                        continue;
                    }
                    Some(GlyphArt::Bitmap { png, rect }) => Tag::image(&data_url("image/png", &png), rect),
                    Some(GlyphArt::Layers(nodes)) => Tag::new("g").children(self.draw_apart(&nodes)?),
                    None => continue,
                };
                tag = tag.child(Tag::using(&self.definitions.define(drawing)).transform("transform", run.place(glyph)));
            }
            tag = tag.children((!joined.0.is_empty()).then(|| Tag::path(&joined)));
        }
        Ok(tag)
    }
}

fn styled(tag: Tag, run: &GlyphRun, font: &Font) -> Tag {
    let (weight, slant) = requested_style(font);
    let vertical = (run.direction == TextDirection::Vertical).then_some(("vert", 1.0));
    let features = run.features.iter().map(|(tag, value)| (tag.as_str(), *value as f32)).chain(vertical);
    let variations = font.variations.iter().map(|(tag, value)| (tag.as_str(), *value));
    let style = [settings("font-feature-settings", features), settings("font-variation-settings", variations)].concat();
    tag.set("font-family", quoted(&font.family))
        .number("font-size", run.size)
        .number_unless("font-weight", weight.into(), 400.0)
        .set_some("font-style", (slant != "normal").then_some(slant))
        .number_unless("letter-spacing", run.letter_spacing, 0.0)
        .set_some("style", (!style.is_empty()).then_some(style))
}

fn settings<'a>(property: &str, values: impl Iterator<Item = (&'a str, f32)>) -> String {
    let list = Vec::from_iter(values.map(|(tag, value)| format!("{} {}", quoted(tag), rounded(value, 3))));
    if list.is_empty() { String::new() } else { format!("{property}:{};", list.join(",")) }
}

/// Puts a run's characters and then `suffix` into `tag`: from one point if the viewer will space them rightly, else
/// each at its own.
fn placed(tag: Tag, run: &GlyphRun, fit: &Fit, suffix: &str) -> Tag {
    let whole = |tag: Tag, start: Point| {
        let tag = tag.point(["x", "y"], start).number_unless("word-spacing", fit.word_spacing.unwrap_or(0.0), 0.0);
        tag.text(&shown(&run.text)).text(suffix)
    };
    if run.direction == TextDirection::RightToLeft {
        let tag = tag.set("direction", "rtl").set("unicode-bidi", "bidi-override");
        return whole(tag, run.origin + Point::new(run.advance, 0.0));
    }
    if fit.word_spacing.is_some() {
        return whole(tag, run.origin);
    }
    let mut clusters = run.glyphs.clone();
    clusters.dedup_by_key(|glyph| glyph.cluster);
    tag.children(clusters.iter().enumerate().map(|(index, glyph)| {
        let next = clusters.get(index + 1);
        let characters =
            run.text.get(glyph.cluster as usize..next.map_or(run.text.len(), |next| next.cluster as usize));
        let span = Tag::new("tspan").point(["x", "y"], run.origin + Point::new(glyph.x, glyph.y));
        let span = span.number_unless("rotate", glyph.rotate, 0.0).text(&shown(characters.unwrap_or_default()));
        span.text(if next.is_none() { suffix } else { "" })
    }))
}
