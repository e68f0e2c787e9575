//! How well each text can be read at one moment, measured on rendered pixels.

use std::collections::HashSet;
use std::ptr;

use keyvis_render::Pixel;
use keyvis_scene::{
    BlendMode, Diagnostic, DropShadow, ElementIndex, Filter, Group, Node, Point, Rect, Rgba, Scene, Shape, Text,
};
use rayon::prelude::*;

use super::ink::{Dot, Ink, Lens, alone, solid};
use super::stage::{self, Leaf};

/// What lets less than a fifth of a letter through hides it. Thinner veils only lower its contrast.
const HIDING_OPACITY: f32 = 0.8;
/// A blur of this many pixels makes letters unreadable.
const HIDING_BLUR: f32 = 3.0;
/// Contrast is that of the worst fifth of the ink, since words are read only if nearly all of them can be.
const WORST_PART: usize = 5;
/// Contrast is measured at about this many pixels of a text.
const CONTRAST_SAMPLES: usize = 200;
/// With this share of its ink hidden, too little of a text shows to tell its contrast.
const MOSTLY_HIDDEN: f32 = 0.75;

/// One text. Each share is of all its ink, and no ink is counted twice.
#[derive(Debug, Clone, Default)]
pub struct Reading {
    pub element: ElementIndex,
    pub words: String,
    pub lines: usize,
    pub area: Rect,
    /// The font size, as drawn on the canvas.
    pub size: f32,
    /// The font size, before transforms.
    pub stated_size: f32,
    pub bold: bool,
    pub outside: f32,
    pub clipped: f32,
    pub under_shapes: Cover,
    pub under_text: Cover,
    /// Absent if too little of it shows to tell.
    pub contrast: Option<Contrast>,
    /// It is masked or blurred, so it is meant to fade.
    pub softened: bool,
    /// It has one colour, which nothing fades, blends or filters.
    pub plain: bool,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Cover {
    pub share: f32,
    pub by: Option<ElementIndex>,
    /// Something lies on it, however little it hides.
    touched: bool,
}

#[derive(Debug, Clone, Copy)]
pub struct Contrast {
    pub ratio: f32,
    pub ink: Rgba,
    pub ground: Rgba,
}

/// A reading that still lacks its contrast.
struct Draft<'a> {
    reading: Reading,
    text: &'a Text,
    /// The ink that nothing hides.
    open: Vec<Dot>,
    halos: Vec<Rgba>,
}

/// Reads the text of each `wanted` element in a frozen scene, drawn at `scale`.
pub fn read(
    still: &Scene,
    scale: f32,
    wanted: impl Fn(ElementIndex) -> bool + Sync,
) -> Result<Vec<Reading>, Diagnostic> {
    let (lens, leaves) = (Lens { still, scale }, stage::leaves(still));
    let drafts = leaves.par_iter().enumerate().filter_map(|(index, leaf)| {
        Draft::new(lens, &leaves[index..], leaf.element.filter(|&element| wanted(element))?).transpose()
    });
    let drafts: Vec<Draft> = drafts.collect::<Result<_, _>>()?;
    // Text can stand on other text, so the two kinds are lifted off the picture in turn.
    let (mut below, mut above): (Vec<_>, Vec<_>) =
        drafts.into_iter().partition(|draft| draft.reading.under_text.touched);
    measure_contrast(lens, &mut above)?;
    measure_contrast(lens, &mut below)?;
    Ok(above.into_iter().chain(below).map(|draft| draft.reading).collect())
}

impl<'a> Draft<'a> {
    /// Of the first of `leaves`, if it is text. The others are drawn after it.
    fn new(lens: Lens, leaves: &[Leaf<'a>], element: ElementIndex) -> Result<Option<Self>, Diagnostic> {
        let (leaf, canvas) = (&leaves[0], lens.still.size.rect());
        let Some(text) = leaf.text().filter(|_| !leaf.bounds.is_empty()) else { return Ok(None) };
        let mut reading = Reading::unmeasured(lens.still, leaf, text, element);
        if !leaf.bounds.overlaps(&canvas) {
            let reading = Reading { outside: 1.0, ..reading };
            return Ok(Some(Self { reading, text, open: Vec::new(), halos: Vec::new() }));
        }
        let Some(Ink { dots: mut open, area, plain }) = lens.ink(leaf, text)? else { return Ok(None) };
        let all = open.len() as f32;
        let share_of = |dots: &[Dot]| dots.len() as f32 / all;
        reading.area = area;
        reading.outside = share_of(&take(&mut open, |dot| !canvas.contains(lens.place(dot))));
        if leaf.path.iter().any(|group| group.clip.is_some()) {
            let patch = lens.draw(&[alone(plain, &leaf.path, leaf.path.len())], area)?;
            reading.clipped = share_of(&take(&mut open, |dot| patch.opacity(dot) < dot.coverage / 2.0));
        }
        let lids = leaves[1..].iter().filter(|lid| lid.shown.overlaps(&area) && lid.element != leaf.element);
        // A second copy of the same words is an effect: an outline, an echo or a glitch.
        let lids = lids.filter(|lid| lid.text().is_none_or(|other| stage::words(other) != reading.words));
        let (texts, shapes): (Vec<_>, Vec<_>) = lids.partition(|lid| lid.text().is_some());
        for (cover, lids) in [(&mut reading.under_shapes, shapes), (&mut reading.under_text, texts)] {
            let nodes: Vec<_> = lids.iter().filter_map(|lid| as_lid(lid, leaf)).collect();
            if nodes.is_empty() {
                continue;
            }
            let patch = lens.draw(&nodes, area)?;
            let touched = open.iter().any(|dot| patch.opacity(dot) > 0.0);
            let hidden = take(&mut open, |dot| patch.opacity(dot) >= HIDING_OPACITY);
            let holds = |lid: &&&Leaf| hidden.iter().filter(|dot| lid.shown.contains(lens.place(dot))).count();
            let by = lids.iter().filter(|lid| can_hide(lid, leaf)).rev().max_by_key(holds).and_then(|lid| lid.element);
            *cover = Cover { share: share_of(&hidden), by, touched };
        }
        // A line through the words is meant to hide a little of them.
        let own = leaves[1..].iter().take_while(|next| next.element == leaf.element && next.text().is_none());
        let strikes: Vec<_> = own.filter_map(|line| as_lid(line, leaf)).collect();
        if !strikes.is_empty() {
            let patch = lens.draw(&strikes, area)?;
            open.retain(|dot| patch.opacity(dot) == 0.0);
        }
        Ok(Some(Self { reading, text, open, halos: halos(text, leaf) }))
    }
}

impl Reading {
    fn unmeasured(still: &Scene, leaf: &Leaf, text: &Text, element: ElementIndex) -> Self {
        let run = text.runs.iter().max_by_key(|run| run.text.len());
        let (stated_size, origin) = run.map(|run| (run.size, run.origin)).unwrap_or_default();
        let step = |x, y| leaf.transform.apply(origin + Point::new(x, y)) - leaf.transform.apply(origin);
        let (across, down) = (step(1.0, 0.0), step(0.0, 1.0));
        let is_soft = |filter: &Filter| matches!(filter, Filter::Blur(1.0..) | Filter::Svg(_));
        let is_plain = |group: &&Group| group.blend == BlendMode::Normal && group.filters.is_empty();
        Self {
            element,
            words: stage::words(text),
            lines: text.runs.chunk_by(|a, b| a.origin.y == b.origin.y).count(),
            area: leaf.bounds,
            size: stated_size * (across.x * down.y - across.y * down.x).abs().sqrt(),
            stated_size,
            bold: run.is_some_and(|run| still.fonts[run.font].weight >= 700 || still.fonts[run.font].synthetic_bold),
            softened: leaf.path.iter().any(|group| !group.mask.is_empty() || group.filters.iter().any(is_soft)),
            plain: text.fill.as_ref().and_then(solid).is_some()
                && leaf.opacity == 1.0
                && leaf.path.iter().all(is_plain),
            ..Self::default()
        }
    }
}

/// The outline and the shadows that set the letters off.
fn halos(text: &Text, leaf: &Leaf) -> Vec<Rgba> {
    let outlines = text.stroke.iter().filter_map(|stroke| solid(&stroke.paint));
    let has_only_text = |group: &&&Group| {
        let mut only_text = true;
        group.visit(&mut |node| only_text &= matches!(node, Node::Text(_) | Node::Group(_)));
        only_text
    };
    let filters = leaf
        .path
        .iter()
        .filter(|group| !group.filters.is_empty())
        .filter(has_only_text)
        .flat_map(|group| &group.filters);
    let dropped =
        filters.filter_map(|filter| if let Filter::DropShadow(shadow) = filter { Some(shadow) } else { None });
    // A blurred shadow is half as dense at a letter's edge.
    let at_edge = |shadow: &DropShadow| shadow.color.rgba.fade(if shadow.sigma > 0.5 { 0.5 } else { 1.0 });
    outlines.chain(text.shadows.iter().chain(dropped).map(at_edge)).collect()
}

fn take(dots: &mut Vec<Dot>, lost: impl Fn(&Dot) -> bool) -> Vec<Dot> {
    dots.extract_if(.., |dot| lost(dot)).collect()
}

/// How many groups hold both. Their effects fall on both alike.
fn shared_depth(a: &Leaf, b: &Leaf) -> usize {
    a.path.iter().zip(&b.path).take_while(|(a, b)| ptr::eq(**a, **b)).count()
}

/// The depth of the frosted glass that `lid` is part of, if that lies over `text`.
fn frost_depth(lid: &Leaf, text: &Leaf) -> Option<usize> {
    let hides = |filter: &Filter| matches!(filter, Filter::Blur(HIDING_BLUR..));
    let frosts = |&depth: &usize| lid.path[depth].backdrop.iter().any(|backdrop| backdrop.filters.iter().any(hides));
    (shared_depth(lid, text)..lid.path.len()).find(frosts)
}

fn can_hide(lid: &Leaf, text: &Leaf) -> bool {
    let own = &lid.path[shared_depth(lid, text)..];
    let paints_over = !matches!(lid.node, Node::Shadow(_)) && own.iter().all(|group| group.blend == BlendMode::Normal);
    stage::opacity(own) >= HIDING_OPACITY && (paints_over || frost_depth(lid, text).is_some())
}

/// A node that is opaque wherever `lid` hides `text`.
fn as_lid(lid: &Leaf, text: &Leaf) -> Option<Node> {
    let glass = frost_depth(lid, text).and_then(|depth| Some((depth, lid.path[depth].backdrop.as_ref()?.area)));
    can_hide(lid, text).then(|| match glass {
        Some((depth, area)) => {
            alone(Node::Shape(Shape::filled(area, Rgba::BLACK)), &lid.path[..=depth], shared_depth(lid, text))
        }
        None => alone(lid.node.clone(), &lid.path, shared_depth(lid, text)),
    })
}

/// Compares the picture with and without these texts, so that every fade, blend, gradient and image counts.
fn measure_contrast(lens: Lens, drafts: &mut [Draft]) -> Result<(), Diagnostic> {
    let canvas = lens.still.size.rect();
    let areas = drafts.iter().filter(|draft| !draft.open.is_empty()).map(|draft| draft.reading.area);
    let area = areas.fold(Rect::default(), |all, area| all.union(&area)).intersect(&canvas);
    if area.is_empty() {
        return Ok(());
    }
    let picture = |lifted: HashSet<*const Text>| {
        let matte = Node::Shape(Shape::filled(canvas, lens.still.matte.with_alpha(255)));
        let mut root = lens.still.root.clone();
        lift(&mut root, &lens.still.root, &lifted);
        lens.draw(&[matte, root.into()], area)
    };
    let (with, without) =
        (picture(HashSet::new())?, picture(drafts.iter().map(|draft| ptr::from_ref(draft.text)).collect())?);
    drafts.par_iter_mut().for_each(|Draft { reading, open, halos, .. }| {
        let sampled = open.iter().step_by(open.len() / CONTRAST_SAMPLES + 1);
        let mut contrasts: Vec<_> =
            sampled.map(|dot| Contrast::at(dot, with.at(dot), without.at(dot), halos)).collect();
        contrasts.sort_by(|a, b| a.ratio.total_cmp(&b.ratio));
        let hidden = reading.outside + reading.clipped + reading.under_shapes.share;
        reading.contrast = contrasts.get(contrasts.len() / WORST_PART).copied().filter(|_| hidden < MOSTLY_HIDDEN);
    });
    Ok(())
}

/// Empties in `copy` the texts that are `lifted` in `original`.
fn lift(copy: &mut Group, original: &Group, lifted: &HashSet<*const Text>) {
    for pair in copy.children.iter_mut().zip(&original.children) {
        match pair {
            (Node::Group(copy), Node::Group(original)) => lift(copy, original, lifted),
            (Node::Text(copy), Node::Text(original)) if lifted.contains(&ptr::from_ref(original)) => copy.runs.clear(),
            _ => {}
        }
    }
}

impl Contrast {
    fn at(dot: &Dot, drawn: Pixel, behind: Pixel, halos: &[Rgba]) -> Self {
        // Thin strokes never fill a pixel, so the ink is the colour that full coverage would give.
        let full = |channel: usize| {
            let (drawn, behind) = (f32::from(drawn[channel]), f32::from(behind[channel]));
            (behind + (drawn - behind) / dot.coverage).round() as u8
        };
        let (ink, ground) =
            (Rgba::new(full(0), full(1), full(2), 255), Rgba::new(behind[0], behind[1], behind[2], 255));
        let halos = halos.iter().map(|halo| ground.mix(halo.with_alpha(255), f32::from(halo.a) / 255.0));
        Self { ratio: halos.map(|halo| ink.contrast(halo)).fold(ink.contrast(ground), f32::max), ink, ground }
    }
}
