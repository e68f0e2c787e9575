//! Fonts cut down to what a document shows.

use std::collections::{BTreeMap, BTreeSet};

use keyvis_scene::{Diagnostic, Font, FontIndex, GlyphRun, Scene};
use rayon::prelude::*;
use skera::{DEFAULT_DROP_TABLES, DEFAULT_LAYOUT_FEATURES, Plan, SubsetFlags};
use write_fonts::FontBuilder;
use write_fonts::read::FontRef;
use write_fonts::read::collections::IntSet;
use write_fonts::types::{GlyphId, NameId, Tag};

use super::{Vectors, data_url};

/// What a document's live text needs of the scene's fonts.
#[derive(Default)]
pub struct FontUse(BTreeMap<FontIndex, Need>);

#[derive(Default)]
struct Need {
    characters: BTreeSet<char>,
    glyphs: BTreeSet<u32>,
    features: BTreeSet<String>,
}

/// One font file, ready for `@font-face`.
pub struct Face<'a> {
    pub family: &'a str,
    /// One number, or the range over which a variable font is used.
    pub weight: String,
    pub style: &'static str,
    pub url: String,
}

impl FontUse {
    pub fn add(&mut self, run: &GlyphRun) {
        let need = self.0.entry(run.font).or_default();
        need.characters.extend(run.text.chars().chain([' ']));
        need.glyphs.extend(run.glyphs.iter().map(|glyph| glyph.id));
        need.features.extend(run.features.iter().map(|(tag, _)| tag.clone()));
    }

    /// Keeps these in every font, for text that will be edited.
    pub fn add_spare(&mut self, characters: impl Iterator<Item = char> + Clone) {
        self.0.values_mut().for_each(|need| need.characters.extend(characters.clone()));
    }

    /// Tells `output` of any font that cannot be embedded.
    pub fn into_faces<'a>(self, scene: &'a Scene, output: &mut Vectors) -> Vec<Face<'a>> {
        let mut files: Vec<(&Font, BTreeSet<u16>, Need)> = Vec::new();
        for (index, mut need) in self.0 {
            let font = &scene.fonts[index];
            let same = |other: &Font| {
                (&other.family, other.italic, other.index, &other.file)
                    == (&font.family, font.italic, font.index, &font.file)
            };
            if let Some((_, weights, all)) = files.iter_mut().find(|(other, ..)| same(other)) {
                weights.insert(font.weight);
                all.characters.append(&mut need.characters);
                all.glyphs.append(&mut need.glyphs);
                all.features.append(&mut need.features);
            } else {
                files.push((font, [font.weight].into(), need));
            }
        }
        let faces: Vec<_> = files.par_iter().map(|(font, weights, need)| face(font, weights, need)).collect();
        faces.into_iter().filter_map(|face| face.map_err(|warning| output.warn(warning)).ok()).collect()
    }
}

fn face<'a>(font: &'a Font, weights: &BTreeSet<u16>, need: &Need) -> Result<Face<'a>, Diagnostic> {
    let file = subset(font, need).ok_or_else(|| {
        let message = format!("the font {} could not be embedded", font.family);
        Diagnostic::warning("font_not_embedded", message, "install it wherever this file is opened, or use another")
    })?;
    let mut range = Vec::from_iter(weights.first().into_iter().chain(weights.last()).map(u16::to_string));
    range.dedup();
    let style = if font.italic { "italic" } else { "normal" };
    Ok(Face { family: &font.family, weight: range.join(" "), style, url: data_url("font/otf", &file) })
}

/// The weight and style to ask a browser for, so that it synthesises what layout did.
pub fn requested_style(font: &Font) -> (u16, &'static str) {
    let weight = if font.synthetic_bold { font.weight.max(700) } else { font.weight };
    (weight, if font.italic || font.synthetic_italic { "italic" } else { "normal" })
}

/// A family's name as a CSS string.
pub fn quoted(family: &str) -> String {
    let escape = |character: char| match character {
        plain if plain.is_alphanumeric() || " -_.".contains(plain) => plain.to_string(),
        other => format!("\\{:06x} ", u32::from(other)),
    };
    format!("'{}'", family.chars().map(escape).collect::<String>())
}

/// Keeps the layout tables, so that kerning, ligatures and joining still work.
fn subset(font: &Font, need: &Need) -> Option<Vec<u8>> {
    const CFF: Tag = Tag::new(b"CFF ");
    let whole = FontRef::from_index(&font.file, font.index).ok()?;
    if whole.table_data(Tag::new(b"CFF2")).is_some() {
        // Neither subsetter keeps these outlines variable.
        return Some(FontBuilder::new().copy_missing_tables(whole).build());
    }
    let features = need.features.iter().filter_map(|tag| Tag::new_checked(tag.as_bytes()).ok());
    // Names 13 and 14 hold the licence, which must travel with the font.
    let names = (0..=6).chain(13..=17).map(NameId::new);
    let plan = Plan::new(
        &need.glyphs.iter().copied().map(GlyphId::new).collect(),
        &need.characters.iter().copied().map(u32::from).collect(),
        &whole,
        SubsetFlags::SUBSET_FLAGS_NO_HINTING | SubsetFlags::SUBSET_FLAGS_NOTDEF_OUTLINE,
        &DEFAULT_DROP_TABLES.iter().copied().collect(),
        &IntSet::all(),
        &DEFAULT_LAYOUT_FEATURES.iter().copied().chain(features).collect(),
        &names.collect(),
        &IntSet::all(),
    );
    let tables = skera::subset_font(&whole, &plan).ok()?;
    if whole.table_data(CFF).is_none() {
        return Some(tables);
    }
    // skera leaves CFF outlines out, and subsetter leaves layout tables out. Both number the kept glyphs in order.
    let kept: Vec<u16> = plan.old_to_new_glyph_mapping().map(|(old, _)| old.to_u32() as u16).collect();
    let outlines = subsetter::subset(&font.file, font.index, &subsetter::GlyphRemapper::new_from_glyphs_sorted(&kept));
    let outlines = outlines.ok()?;
    let cff = FontRef::new(&outlines).ok()?.table_data(CFF)?;
    Some(FontBuilder::new().add_raw(CFF, cff.as_bytes()).copy_missing_tables(FontRef::new(&tables).ok()?).build())
}
