//! A contact sheet: many moments in one picture, each with its time.

use keyvis_render::{Frame, RenderOptions, render};
use keyvis_scene::{
    BUILTIN_FONTS, Diagnostic, Font, Glyph, GlyphRun, Group, Moment, Node, Point, Rgba, Scene, Size, Text, Timeline,
};
use skrifa::MetadataProvider;

const PAPER: Rgba = Rgba::new(0x2b, 0x2b, 0x2e, 0xff);
const INK: Rgba = Rgba::new(0xe6, 0xe6, 0xe6, 0xff);
const LABEL_FAMILY: &str = "JetBrains Mono";
/// Of each of that family's glyphs, as a share of the size.
const LABEL_ADVANCE: f32 = 0.6;

/// `count` moments at even steps from the start to the end.
pub fn spread_moments(duration: f32, count: u32) -> Vec<Moment> {
    let step = duration / (count.max(2) - 1) as f32;
    (0..count).rev().map(|from_end| Moment::At((duration - step * from_end as f32).round().max(0.0))).collect()
}

/// The moments in reading order, on a sheet about `width` pixels wide.
pub fn contact_sheet(timeline: &dyn Timeline, moments: &[Moment], width: u32) -> Result<Frame, Diagnostic> {
    let canvas = timeline.scene_at(Moment::Settled).size;
    let count = moments.len().max(1) as u32;
    let columns = columns(count, canvas);
    let gap = (width / 120).max(4);
    let cell_width = (width.saturating_sub(gap) / columns).saturating_sub(gap).max(16);
    let options = RenderOptions { scale: cell_width as f32 / canvas.width as f32, transparent: false };
    let cell = options.output_size(canvas.rect())?;
    let label_size = (width as f32 / 110.0).max(11.0).round();
    let pitch = Size { width: cell.width + gap, height: cell.height + gap + (label_size * 1.4) as u32 };
    let places = (0..).map(|index| (gap + index % columns * pitch.width, gap + index / columns * pitch.height));

    let labels = moments
        .iter()
        .zip(places.clone())
        .map(|(moment, (x, y))| (*moment, Point::new(x as f32, (y + cell.height) as f32 + label_size * 1.3)));
    let size = Size { width: gap + columns * pitch.width, height: gap + count.div_ceil(columns) * pitch.height };
    let mut sheet = render(&paper(size, labels, label_size), Moment::Settled, &RenderOptions::default())?;
    for (moment, (x, y)) in moments.iter().zip(places) {
        let picture = render(&timeline.scene_at(*moment), *moment, &options)?;
        let rows = sheet.pixels.chunks_mut(size.width as usize).skip(y as usize);
        for (row, pixels) in rows.zip(picture.pixels.chunks(picture.width as usize)) {
            row[x as usize..][..pixels.len()].copy_from_slice(pixels);
        }
    }
    Ok(sheet)
}

/// The number of columns that makes the sheet nearest to a screen's shape, with few cells left empty.
fn columns(count: u32, cell: Size) -> u32 {
    let cost = |columns: u32| {
        let rows = count.div_ceil(columns);
        let shape = (columns as f32 * cell.width as f32) / (rows as f32 * cell.height as f32) / 1.6;
        shape.max(1.0 / shape) * (rows * columns) as f32
    };
    (1..=count).min_by(|a, b| cost(*a).total_cmp(&cost(*b))).unwrap_or(1)
}

/// The sheet without its pictures.
fn paper(size: Size, labels: impl Iterator<Item = (Moment, Point)>, label_size: f32) -> Scene {
    let face = BUILTIN_FONTS.iter().find(|face| face.family == LABEL_FAMILY).expect("it is built in");
    let characters = skrifa::FontRef::new(&face.file).expect("built-in fonts are sound").charmap();
    let advance = label_size * LABEL_ADVANCE;
    let runs = labels.map(|(moment, origin)| {
        let text = match moment {
            Moment::At(time) => format!("{time:.0} ms"),
            Moment::Settled => "settled".to_owned(),
        };
        let glyphs = (0..).zip(text.chars()).map(|(cluster, character)| Glyph {
            id: characters.map(character).unwrap_or_default().to_u32(),
            x: cluster as f32 * advance,
            cluster,
            ..Glyph::default()
        });
        GlyphRun {
            glyphs: glyphs.collect(),
            advance: text.len() as f32 * advance,
            text,
            font: 0,
            size: label_size,
            origin,
            direction: Default::default(),
            letter_spacing: 0.0,
            features: Vec::new(),
        }
    });
    let text = Text {
        runs: runs.collect(),
        fill: Some(INK.into()),
        stroke: None,
        shadows: Vec::new(),
        align: Default::default(),
    };
    let font = Font {
        family: face.family.to_owned(),
        weight: face.weight,
        italic: face.italic,
        file: face.file.clone(),
        index: 0,
        variations: Vec::new(),
        synthetic_bold: false,
        synthetic_italic: false,
        ascent: 1.02,
        descent: 0.3,
    };
    let root = Group::of(vec![Node::Text(text)]);
    Scene { size, matte: PAPER, root, fonts: vec![font], ..Scene::default() }
}
