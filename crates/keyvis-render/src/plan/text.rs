//! Text. The glyphs of a run are filled together, from their outlines, wherever motion has put them.

use std::sync::{Arc, LazyLock};

use keyvis_scene::{
    Blob, DropShadow, Filter, Font, GlyphRun, MaskComposite, Paint, Point, Rect, Rgba, Stroke, Text, TextDirection,
    Transform,
};

use super::Planner;
use super::filter::{effective, tint, with_matrix};
use super::group::{contained, faded};
use super::shape::{coats, stroke_reach};
use super::view::{View, largest_scale};
use crate::cache::{Cache, Key};
use crate::glyph::{Face, GlyphArt};
use crate::mask::Coverage;
use crate::op::{MaskOps, Op, Veil, bounds};
use crate::outline::{Edges, stroked};

/// Skia adjusts the coverage of glyphs to their colour, with these settings in Chromium on Linux.
const GAMMA: f32 = 1.2;
const CONTRAST: f32 = 0.2;
const SHADES: usize = 8;

/// For each shade of text from black to white, what a coverage becomes.
static WEIGHTS: LazyLock<[[u8; 256]; SHADES]> = LazyLock::new(|| {
    std::array::from_fn(|shade| {
        let ink = shade as f32 / (SHADES - 1) as f32;
        let (paper, ink_light) = (1.0 - ink, libm::powf(ink, GAMMA));
        let paper_light = libm::powf(paper, GAMMA);
        std::array::from_fn(|level| {
            let cover = level as f32 / 255.0;
            let cover = cover + (1.0 - cover) * cover * CONTRAST * paper_light;
            let mixed = libm::powf(ink_light * cover + paper_light * (1.0 - cover), 1.0 / GAMMA);
            ((mixed - paper) / (ink - paper) * 255.0).round() as u8
        })
    })
});

fn shade(color: Rgba) -> usize {
    (54 * usize::from(color.r) + 183 * usize::from(color.g) + 19 * usize::from(color.b)) * SHADES / 65536
}

/// Glyphs outlast the runs that use them, since a counter shows the same ones again.
const FRAMES_KEPT: u32 = 30;

#[derive(Default)]
pub struct Fonts {
    /// A number for each file, never given twice, by an address that stays unique because the entry holds the blob.
    /// Hashing a large font would take longer than drawing the page.
    files: Cache<(Blob, u64), FRAMES_KEPT>,
    files_seen: u64,
    glyphs: Cache<Option<(Arc<GlyphArt>, Rect)>, FRAMES_KEPT>,
    runs: Cache<Arc<Lettering>>,
}

/// The glyphs of a run, each with its place.
struct Lettering {
    key: Key,
    glyphs: Vec<(Arc<GlyphArt>, Transform)>,
    /// Around the outlines.
    extent: Rect,
    has_color: bool,
}

impl Fonts {
    pub fn end_frame(&mut self) {
        self.files.end_frame();
        self.glyphs.end_frame();
        self.runs.end_frame();
    }

    fn key(&mut self, font: &Font) -> Key {
        let (_, number) = self.files.get_or(Key::new("file").and(&[font.file.address()]), || {
            self.files_seen += 1;
            (font.file.clone(), self.files_seen)
        });
        let face = [number, font.index.into(), font.synthetic_bold.into(), font.synthetic_italic.into()];
        font.variations
            .iter()
            .fold(Key::new("font").and(&face), |key, (tag, value)| key.and(tag.as_bytes()).and(&[*value]))
    }

    fn lettering(&mut self, run: &GlyphRun, font: &Font, ink: Rgba, view: &View) -> Arc<Lettering> {
        let font_key = self.key(font).and(&[run.size]);
        let start = font_key.and(&ink).and(&view.still).and(&[run.origin.x, run.origin.y]).and(&[run.direction as u8]);
        let key = run.glyphs.iter().fold(start, |key, glyph| {
            key.and(&[glyph.id, glyph.x.to_bits(), glyph.y.to_bits(), glyph.rotate.to_bits()])
        });
        self.runs.get_or(key, || {
            let mut lettering = Lettering { key, glyphs: Vec::new(), extent: Rect::default(), has_color: false };
            let Some(face) = Face::new(font) else { return Arc::new(lettering) };
            let font_key = if face.has_color { font_key.and(&ink) } else { font_key };
            for glyph in &run.glyphs {
                let load = || face.art(glyph.id, run.size, ink).map(measured);
                let Some((art, extent)) = self.glyphs.get_or(font_key.and(&[glyph.id]), load) else { continue };
                let mut place = run.place(glyph);
                if glyph.rotate == 0.0 && run.direction != TextDirection::Vertical {
                    let origin = view.snap(run.origin + Point::new(glyph.x, glyph.y));
                    place = Transform::translate(origin.x, origin.y);
                }
                if !extent.is_empty() {
                    lettering.extent = lettering.extent.union(&place.apply_rect(&extent));
                }
                lettering.has_color |= !matches!(*art, GlyphArt::Outline(_));
                lettering.glyphs.push((art, place));
            }
            Arc::new(lettering)
        })
    }
}

fn measured(art: GlyphArt) -> (Arc<GlyphArt>, Rect) {
    let extent = if let GlyphArt::Outline(path) = &art { path.bounds() } else { Rect::default() };
    (Arc::new(art), extent)
}

/// A generous box around a run and its shadows, which spares loading the glyphs of text that is out of sight.
fn rough_extent(text: &Text, run: &GlyphRun) -> Rect {
    const EMS: f32 = 10.0;
    let origins = Rect::around(run.glyphs.iter().map(|glyph| run.origin + Point::new(glyph.x, glyph.y)));
    let ink = origins.inflate(run.size * EMS + text.stroke.as_deref().map_or(0.0, stroke_reach));
    text.shadows.iter().fold(ink, |all, shadow| all.union(&shadow.grow(ink)))
}

impl Planner<'_> {
    pub(super) fn text(&mut self, text: &Text, view: &View) -> Option<()> {
        let ink = if let Some(Paint::Solid(color)) = &text.fill { color.rgba } else { Rgba::BLACK };
        self.spend(text.runs.iter().map(|run| run.glyphs.len() as u64 * 256).sum())?;
        let shown = text.runs.iter().filter(|run| view.visible(&rough_extent(text, run)).is_some());
        let fonts = shown.filter_map(|run| Some((run, self.scene.fonts.get(run.font)?)));
        let runs: Vec<_> = fonts.map(|(run, font)| self.caches.fonts.lettering(run, font, ink, view)).collect();
        let mut outline = text.stroke.as_deref();
        if let Some(under) = outline.take_if(|stroke| stroke.under_fill) {
            runs.iter().for_each(|run| _ = self.outlines(run, &under.paint, Some(under), view));
        }
        for shadow in &text.shadows {
            self.text_shadow(&runs, outline, shadow, view);
        }
        for (paint, stroke) in coats(text.fill.as_ref(), outline) {
            for run in &runs {
                self.outlines(run, paint, stroke, view);
                if stroke.is_none() {
                    self.painted_pictures(run, paint, view);
                }
            }
        }
        Some(())
    }

    fn text_shadow(
        &mut self,
        runs: &[Arc<Lettering>],
        stroke: Option<&Stroke>,
        shadow: &DropShadow,
        view: &View,
    ) -> Option<()> {
        let (shift, color) = (Transform::translate(shadow.offset.x, shadow.offset.y), shadow.color.rgba);
        self.spend(runs.iter().map(|run| run.glyphs.len() as u64 * 256).sum())?;
        // With a stroke, the two coats overlap, and must not darken each other.
        let (paint, opacity) = match stroke {
            Some(_) => (color.with_alpha(255), color.to_unit()[3]),
            None => (color, 1.0),
        };
        let draw = |planner: &mut Self, view: &View| {
            for run in runs {
                planner.outlines(run, &paint.into(), None, view);
                stroke.and_then(|stroke| planner.outlines(run, &paint.into(), Some(stroke), view));
                let pictures = planner.pictures(run, view);
                planner.ops.extend(with_matrix(pictures, tint(paint)));
            }
        };
        let blur = [Filter::Blur(shadow.sigma)];
        let ops = self.captured(|planner| planner.filtered(&effective(&blur), &view.enter(shift, shift), draw));
        self.add(faded(ops, opacity))
    }

    fn outlines(&mut self, run: &Arc<Lettering>, paint: &Paint, stroke: Option<&Stroke>, view: &View) -> Option<()> {
        let (transform, scale) = (view.transform, largest_scale(&view.transform));
        // A layer drawn small for a blur needs true coverage.
        let reduced = largest_scale(&view.settled) < 0.99 * largest_scale(&view.still);
        let shade = (!reduced).then(|| if let Paint::Solid(color) = paint { shade(color.rgba) } else { 0 });
        let key = run.key.and(&[shade.unwrap_or(SHADES)]).and_all(stroke);
        let extent = Some(run.extent).filter(|extent| !extent.is_empty())?.inflate(stroke.map_or(0.0, stroke_reach));
        let coverage = self.coverage(key, &extent, view, || {
            let (run, stroke) = (run.clone(), stroke.cloned());
            move |area| {
                let mut edges = Edges::new(area);
                for (art, place) in &run.glyphs {
                    match (&**art, &stroke) {
                        (GlyphArt::Outline(path), None) => edges.add(path, &(transform * *place)),
                        (GlyphArt::Outline(path), Some(stroke)) => {
                            edges.add(&stroked(path, stroke, scale), &(transform * *place))
                        }
                        _ => {}
                    }
                }
                let mask = edges.fill(false);
                if let Some(shade) = shade { mask.mapped(&WEIGHTS[shade]) } else { mask }
            }
        })?;
        self.paint(coverage, paint, view)
    }

    /// Colour glyphs take only the alpha of a plain colour, and give only their own to any other paint.
    fn painted_pictures(&mut self, run: &Lettering, paint: &Paint, view: &View) -> Option<()> {
        let ops = Some(self.pictures(run, view)).filter(|ops| !ops.is_empty())?;
        if let Paint::Solid(color) = paint {
            return self.add(faded(ops, color.rgba.to_unit()[3]));
        }
        let painted = self.captured(|planner| planner.paint(Coverage::blocks(bounds(&ops)), paint, view));
        self.add([Op::veiled(Veil::Mask(vec![MaskOps { ops, luminance: false, join: MaskComposite::Add }]), painted)])
    }

    /// The run's colour glyphs.
    fn pictures(&mut self, run: &Lettering, view: &View) -> Vec<Op> {
        contained(self.apart(|planner| {
            for (art, place) in run.glyphs.iter().take_while(|_| run.has_color) {
                let view = view.enter(*place, *place);
                match &**art {
                    GlyphArt::Bitmap { png, rect } => _ = planner.image_file(png, *rect, false, &view),
                    GlyphArt::Layers(nodes) => planner.nodes(nodes, &view),
                    GlyphArt::Outline(_) => {}
                }
            }
        }))
    }
}
