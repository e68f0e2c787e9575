//! The walk over a scene that binds each colour and changes it.

use keyvis_scene::{
    Binding, BlendMode, Color, Filter, GlyphRun, Group, Moment, Node, Paint, Point, Rect, Rgba, Scene, Shape, Text,
    Tone, Transform,
};

use super::colour::{LEGIBLE, Lch, READABLE, contrast_on, readable, same_but_for_alpha};
use super::ground::{Ground, Grounds};
use super::prominent::Standings;
use super::shift::{Shift, Standing, Usage};
use super::{Marks, Part, Tones};

/// A shape up to this many pixels across that stands on the accent is an icon.
const ICON: f32 = 96.0;

/// Where in the scene the walk is.
#[derive(Clone, Copy)]
struct Place {
    element: Option<usize>,
    transform: Transform,
    clip: Rect,
    /// How much of what is painted here covers what is behind.
    cover: f32,
    /// It is inside an illustration, on a part that stays as light or dark as it was.
    depicted: bool,
}

struct Walk<'a> {
    scene: &'a Scene,
    shift: &'a Shift,
    /// For each element.
    marks: Vec<Option<&'a Marks>>,
    recolours: bool,
    standings: Standings,
    grounds: Grounds,
}

pub fn run(tones: &Tones, scene: &mut Scene) {
    let (shift, own) = (&tones.shift, scene.matte);
    let recolours = shift.changes_anything();
    let binding = shift.bind(own, Usage::Backdrop, None);
    if shift.changes(Tone::Background) && binding == Some(Binding::Tone(Tone::Background)) {
        scene.matte = super::colour::over(shift.apply(own, binding, Usage::Backdrop, Standing::Prominent), own);
    }
    let grounds = Grounds::new(scene.size, Ground { own, new: scene.matte, binding, is_picture: false });
    let standings = if recolours { Standings::of(scene) } else { Standings::default() };
    let mut root = std::mem::take(&mut scene.root);
    let marks = scene.elements.iter().map(|element| tones.marks.get(&element.id)).collect();
    let place =
        Place { element: None, transform: Transform::IDENTITY, clip: scene.size.rect(), cover: 1.0, depicted: false };
    Walk { scene, shift, marks, recolours, standings, grounds }.group(&mut root, place);
    scene.root = root;
}

fn colours(paint: &mut Paint) -> Vec<&mut Color> {
    match paint {
        Paint::Solid(colour) => vec![colour],
        Paint::Gradient(gradient) => gradient.stops.iter_mut().map(|stop| &mut stop.color).collect(),
        Paint::Pattern(_) => Vec::new(),
    }
}

fn average(colours: &[&mut Color]) -> Rgba {
    colours.iter().zip(1..).fold(Rgba::TRANSPARENT, |mean, (colour, count)| mean.mix(colour.rgba, 1.0 / count as f32))
}

impl Walk<'_> {
    fn group(&mut self, group: &mut Group, outer: Place) {
        let pose = self.scene.pose(group, Moment::Settled);
        let transform = outer.transform * pose.transform;
        let clip =
            group.clip.as_ref().map_or(outer.clip, |clip| outer.clip.intersect(&transform.apply_rect(&clip.bounds())));
        let is_veil = group.blend != BlendMode::Normal
            || !group.mask.is_empty()
            || group.filters.iter().any(|filter| matches!(filter, Filter::Blur(_) | Filter::Svg(_)));
        let cover = outer.cover * pose.opacity * if is_veil { 0.4 } else { 1.0 };
        let place = Place { element: group.element.or(outer.element), transform, clip, cover, ..outer };
        if self.shift.flips() {
            group.blend = opposite(group.blend);
        }
        for filter in &mut group.filters {
            if let Filter::DropShadow(shadow) = filter {
                self.follow(&mut shadow.color, Usage::Shadow, place);
            }
        }
        self.nodes(&mut group.children, place);
    }

    fn nodes(&mut self, nodes: &mut [Node], place: Place) {
        for node in nodes {
            match node {
                Node::Group(group) => self.group(group, place),
                Node::Shape(shape) => self.shape(shape, place),
                Node::Text(text) => self.text(text, place),
                Node::Shadow(shadow) => {
                    // With no blur it is a ring or a hard offset: a line in its own colour.
                    self.follow(&mut shadow.color, if shadow.sigma > 0.0 { Usage::Shadow } else { Usage::Line }, place);
                }
                Node::Image(image) => {
                    let grey = Rgba::new(128, 128, 128, 255).fade(place.cover);
                    let ground = Ground { own: grey, new: grey, binding: None, is_picture: true };
                    self.grounds.add(None, &place.transform, shown(image.rect, place), ground);
                }
            }
        }
    }

    fn shape(&mut self, shape: &mut Shape, place: Place) {
        let bounds = shown(shape.outline.bounds(), place);
        let is_icon = bounds.width.max(bounds.height) <= ICON;
        let ground = is_icon.then(|| self.grounds.at(bounds.center())).filter(|ground| is_on(ground, Tone::Accent));
        let place = Place { depicted: place.depicted || self.is_depicted(bounds, place), ..place };
        let canvas = self.scene.size.rect();
        let fills_canvas = bounds.width * bounds.height > canvas.width * canvas.height * 0.5;
        if let Some(paint) = &mut shape.fill {
            let own = average(&colours(paint));
            self.paint(paint, if fills_canvas { Usage::Backdrop } else { Usage::Area }, place, ground);
            let stops = colours(paint);
            let binding = stops.iter().rev().max_by_key(|stop| stop.rgba.a).and_then(|stop| stop.binding);
            let ground = Ground {
                own: own.fade(place.cover),
                new: average(&stops).fade(place.cover),
                binding,
                is_picture: false,
            };
            if !bounds.is_empty() && own.a > 0 {
                self.grounds.add(Some(&shape.outline), &place.transform, bounds, ground);
            }
        }
        if let Some(stroke) = &mut shape.stroke {
            self.paint(&mut stroke.paint, Usage::Line, place, ground);
        }
    }

    fn is_depicted(&self, bounds: Rect, place: Place) -> bool {
        let role = || self.lineage(place).find_map(|element| self.scene.elements[element].role.as_deref());
        let stays = |ground: Ground| (Lch::of(ground.new).lightness - Lch::of(ground.own).lightness).abs() < 0.25;
        self.shift.flips() && role() == Some("image") && stays(self.grounds.at(bounds.center()))
    }

    fn lineage(&self, place: Place) -> impl Iterator<Item = usize> {
        std::iter::successors(place.element, |&element| self.scene.elements[element].parent)
    }

    fn text(&mut self, text: &mut Text, place: Place) {
        // The middle of a ring of text is not under any of its letters.
        let on_letters = |run: &GlyphRun| match run.glyphs.get(run.glyphs.len() / 2) {
            Some(glyph) if glyph.rotate != 0.0 => run.place(glyph).apply(Point::new(0.3 * run.size, -0.3 * run.size)),
            _ => run.bounds().center(),
        };
        let centre = text.runs.first().map(on_letters).unwrap_or_default();
        let ground = self.grounds.at(place.transform.apply(centre));
        let stroke = text.stroke.as_mut().map(|stroke| &mut stroke.paint);
        for paint in text.fill.iter_mut().chain(stroke) {
            self.paint(paint, Usage::Text, place, Some(ground));
        }
        for shadow in &mut text.shadows {
            self.follow(&mut shadow.color, if shadow.sigma > 0.0 { Usage::Shadow } else { Usage::Line }, place);
        }
    }

    /// `ground` is given for what must stay readable.
    fn paint(&mut self, paint: &mut Paint, usage: Usage, place: Place, ground: Option<Ground>) {
        if let Paint::Pattern(pattern) = paint {
            // A tile is not where its coordinates say, so nothing stands on it.
            return self.nodes(&mut pattern.content, Place { clip: Rect::default(), ..place });
        }
        for colour in colours(paint) {
            let own = colour.rgba;
            if self.follow(colour, usage, place)
                && let Some(ground) = ground
            {
                self.keep_readable(colour, own, ground);
            }
        }
    }

    /// Binds a colour and moves it with its tone. False if it is one that stays whatever happens.
    fn follow(&self, colour: &mut Color, usage: Usage, place: Place) -> bool {
        let own = colour.rgba;
        let marks = || self.lineage(place).filter_map(|element| Some((element, self.marks[element]?)));
        if own.a == 0 || marks().any(|(_, marks)| marks.kept.iter().any(|&kept| same_but_for_alpha(kept, own))) {
            return false;
        }
        let main_of = marks().find_map(|(element, marks)| {
            let (tone, main) = marks.main.as_ref()?;
            // A background is the element's alone; the other paints are inherited.
            let reaches = match main.part {
                Part::Background | Part::Border => Some(element) == place.element && usage != Usage::Text,
                Part::Text | Part::TextFill => usage == Usage::Text || *tone == Tone::Accent,
                Part::Fill | Part::Stroke => true,
            };
            let is_it =
                |&colour: &Rgba| if *tone == Tone::Accent { same_but_for_alpha(colour, own) } else { colour == own };
            (reaches && main.colours.iter().any(is_it)).then_some(*tone)
        });
        // The body's background is painted on the canvas, outside the body's own group.
        let is_page = |marks: &&Marks| {
            marks.main.as_ref().is_some_and(|(tone, main)| *tone == Tone::Background && main.colours.contains(&own))
        };
        let on_canvas = usage == Usage::Backdrop && self.marks.iter().flatten().any(is_page);
        colour.binding = self.shift.bind(own, usage, main_of.or(on_canvas.then_some(Tone::Background)));
        if self.recolours {
            let standing = if place.depicted { Standing::Depicted } else { self.standings.get(own) };
            colour.rgba = self.shift.apply(own, colour.binding, usage, standing);
        }
        true
    }

    fn keep_readable(&self, colour: &mut Color, own: Rgba, ground: Ground) {
        let had = contrast_on(own, ground.own);
        let follows = colour.binding.map(Binding::tone);
        let stands_on = [Tone::Accent, Tone::Ink, Tone::Muted].into_iter().find(|&tone| is_on(&ground, tone));
        let stands_on = stands_on.filter(|&tone| had >= 2.0 && (tone == Tone::Accent || follows != Some(Tone::Accent)));
        let is_chosen = matches!(colour.binding, Some(Binding::Tone(tone)) if self.shift.changes(tone));
        if let Some(tone) = stands_on {
            colour.binding = Some(Binding::On(tone));
            colour.rgba = if ground.new == ground.own { own } else { self.label(own, ground.new) };
        } else if ground.is_picture {
            // The picture has not changed, so neither may light text on it turn dark.
            if self.shift.harmonise && (Lch::of(colour.rgba).lightness - Lch::of(own).lightness).abs() > 0.3 {
                colour.rgba = own;
            }
        } else if self.recolours && (ground.new != ground.own || colour.rgba != own) {
            // A tone's new colour is what was asked for, and stays as it is wherever it can be read at all.
            let (has, needed) = (contrast_on(colour.rgba, ground.new), had.min(READABLE));
            let stays = has >= needed
                || is_chosen && !self.shift.harmonise && (is_on(&ground, Tone::Background) || has >= LEGIBLE);
            colour.rgba = match stays {
                true => colour.rgba,
                // Plain text that went one way while its ground did not is best as plain text again.
                false if has < LEGIBLE && had >= READABLE && Lch::of(own).is_grey() => self.label(own, ground.new),
                false => readable(colour.rgba, ground.new, needed),
            };
        }
    }

    /// The colour of words on a ground that has changed: their own if it still reads, or else one of the palette's.
    fn label(&self, own: Rgba, ground: Rgba) -> Rgba {
        let palette = [Tone::Background, Tone::Ink].into_iter().filter_map(|tone| self.shift.colour_of(tone));
        let choices = Some(own)
            .filter(|_| !self.shift.harmonise)
            .into_iter()
            .chain(palette.map(|colour| colour.with_alpha(own.a)));
        let mut choices = choices.chain([Rgba::WHITE, Rgba::BLACK]);
        choices.find(|&colour| contrast_on(colour, ground) >= READABLE).unwrap_or(Rgba::BLACK)
    }
}

fn is_on(ground: &Ground, tone: Tone) -> bool {
    matches!(ground.binding, Some(Binding::Tone(under) | Binding::Shade(under)) if under == tone)
}

fn shown(bounds: Rect, place: Place) -> Rect {
    place.transform.apply_rect(&bounds).intersect(&place.clip)
}

/// What does on a dark ground what `blend` does on a light one, and the other way round.
fn opposite(blend: BlendMode) -> BlendMode {
    use BlendMode::*;
    let pairs = [(Multiply, Screen), (Darken, Lighten), (ColorBurn, ColorDodge), (Multiply, PlusLighter)];
    pairs.into_iter().find_map(|(a, b)| (blend == a).then_some(b).or((blend == b).then_some(a))).unwrap_or(blend)
}
