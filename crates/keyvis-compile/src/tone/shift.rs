//! How one colour is tied to the page's palette, and where it goes when the palette changes.

use keyvis_scene::{Binding, Palette, Rgba, Tone};

use super::colour::{Lch, along, over, same_but_for_alpha};

/// A colour this near in hue, in degrees, is a shade of a tone.
const KINDRED_HUE: f32 = 32.0;
/// A stance draws the hues around its accent together by this much, so that they stay apart but belong to it.
const HARMONY: f32 = 0.2;

/// What a colour paints.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Usage {
    Text,
    /// An area that covers much of the canvas.
    Backdrop,
    Area,
    Line,
    Shadow,
}

impl Usage {
    /// Which tone a colour means when several have it.
    fn preference(self) -> [Tone; 5] {
        use Tone::*;
        match self {
            Self::Text | Self::Line => [Ink, Muted, Accent, Background, Surface],
            Self::Backdrop | Self::Shadow => [Background, Surface, Ink, Accent, Muted],
            Self::Area => [Surface, Background, Ink, Accent, Muted],
        }
    }
}

/// What a colour does in the design as a whole.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// It is part of an illustration, whose light and dark stay as they are.
    Depicted,
    /// It is used sparingly, and may mean something of its own, as a status colour does.
    Detail,
    /// It sets the mood: a large area, large type, a gradient or a decoration.
    Prominent,
    /// It is blended with what lies behind, as ink is with paper.
    Overprinted,
}

/// One tone before and after.
#[derive(Debug, Clone, Copy)]
struct Pair {
    tone: Tone,
    own: Rgba,
    new: Rgba,
    /// As they show on the background.
    from: Lch,
    to: Lch,
}

#[derive(Debug, Clone, Default)]
pub struct Shift {
    pairs: Vec<Pair>,
    /// The whole palette is a stance's, so the page's other colours should come to suit it.
    pub harmonise: bool,
}

impl Shift {
    /// `target` has the tones that change. If it has any, `own` has all five.
    pub fn new(own: &Palette, target: &Palette, harmonise: bool) -> Self {
        let ground = |colour: Option<&Rgba>| over(colour.copied().unwrap_or(Rgba::WHITE), Rgba::WHITE);
        let old_ground = ground(own.get(&Tone::Background));
        let new_ground = ground(target.get(&Tone::Background).or(Some(&old_ground)));
        let pair = |(&tone, &own): (&Tone, &Rgba)| {
            let new = target.get(&tone).copied().unwrap_or(own);
            Pair { tone, own, new, from: Lch::of(over(own, old_ground)), to: Lch::of(over(new, new_ground)) }
        };
        Self { pairs: own.iter().map(pair).collect(), harmonise }
    }

    fn pair(&self, tone: Tone) -> Option<&Pair> {
        self.pairs.iter().find(|pair| pair.tone == tone)
    }

    fn known(&self, tone: Tone) -> &Pair {
        self.pair(tone).expect("a palette that changes is complete")
    }

    pub fn changes_anything(&self) -> bool {
        self.pairs.iter().any(|pair| pair.own != pair.new)
    }

    pub fn changes(&self, tone: Tone) -> bool {
        self.pair(tone).is_some_and(|pair| pair.own != pair.new)
    }

    pub fn colour_of(&self, tone: Tone) -> Option<Rgba> {
        self.pair(tone).map(|pair| pair.new)
    }

    /// How much lighter the background becomes, from -1 to 1.
    pub fn lightening(&self) -> f32 {
        self.pair(Tone::Background).map_or(0.0, |page| page.to.lightness - page.from.lightness)
    }

    /// A dark page becomes a light one, or the other way round.
    pub fn flips(&self) -> bool {
        self.lightening().abs() > 0.4
    }

    /// The tone that `colour` follows. `main_of` is the tone of the element whose main colour it is.
    pub fn bind(&self, colour: Rgba, usage: Usage, main_of: Option<Tone>) -> Option<Binding> {
        let is_tone =
            |pair: &&Pair| same_but_for_alpha(pair.own, colour) && (pair.own.a == 255 || pair.own.a == colour.a);
        if let Some(pair) = main_of.and_then(|tone| self.pair(tone)) {
            return Some(if is_tone(&pair) { Binding::Tone(pair.tone) } else { Binding::Shade(pair.tone) });
        }
        let lch = Lch::of(colour);
        // A shadow is dark because light is missing, whatever else on the page has that colour.
        if usage == Usage::Shadow && lch.is_grey() && lch.lightness < 0.4 {
            return None;
        }
        let mut exact = usage.preference().into_iter().filter_map(|tone| self.pair(tone)).filter(is_tone);
        let see_through = |pair: &Pair| colour.a < 128 && pair.tone == Tone::Surface && pair.own.a == 255;
        if let Some(pair) = exact.clone().find(|pair| !see_through(pair)).or(exact.next()) {
            return Some(Binding::Tone(pair.tone));
        }
        let nearest = |is_kin: &dyn Fn(&Pair) -> bool| {
            let kin = self.pairs.iter().filter(|pair| is_kin(pair));
            kin.min_by(|a, b| a.from.distance(lch).total_cmp(&b.from.distance(lch)))
                .map(|pair| Binding::Shade(pair.tone))
        };
        // A tint too pale to count as a colour still shows its hue beside the page's own greys.
        let greys = || self.pairs.iter().filter(|pair| pair.from.is_grey());
        let as_tinted = |pair: &Pair| pair.from.chroma > lch.chroma * 0.5 && pair.from.turn_to(lch).abs() < 45.0;
        let has_hue = !lch.is_grey() || (lch.chroma > 0.012 && !greys().any(as_tinted));
        // Palettes turn their palest tints some way from the hue.
        let reach = KINDRED_HUE * if lch.is_grey() { 1.5 } else { 1.0 };
        let of_its_hue = nearest(&|pair| has_hue && !pair.from.is_grey() && pair.from.turn_to(lch).abs() < reach);
        of_its_hue.or_else(|| nearest(&|pair| lch.is_grey() && pair.from.is_grey() && pair.tone != Tone::Accent))
    }

    /// Where a colour goes.
    pub fn apply(&self, colour: Rgba, binding: Option<Binding>, usage: Usage, standing: Standing) -> Rgba {
        let lch = Lch::of(colour);
        let depicted = standing == Standing::Depicted;
        let moved = match binding.map(|binding| (binding, self.known(binding.tone()))) {
            Some((Binding::Tone(tone), pair)) if tone == Tone::Accent || !depicted => {
                return self.replaced(colour, pair);
            }
            Some((_, pair)) if pair.tone == Tone::Accent => self.shade(lch, pair, !depicted),
            _ if depicted => return colour,
            Some((_, page)) if self.harmonise && page.tone == Tone::Background && usage == Usage::Backdrop => {
                let (own, from, to) = (lch.lab(), page.from.lab(), page.to.lab());
                Lch::from_lab([0, 1, 2].map(|axis| to[axis] + (own[axis] - from[axis]) * HARMONY))
            }
            Some((_, pair)) if !(pair.from.is_grey() || lch.is_grey()) => self.shade(lch, pair, true),
            Some(_) => self.grey(lch, usage),
            // What was a heavy shadow in the dark would be a stain in the light.
            None if usage == Usage::Shadow && lch.is_grey() => {
                return colour.fade(1.0 - 0.85 * self.lightening().max(0.0));
            }
            None if lch.is_grey() => self.grey(lch, usage),
            None => self.stranger(lch, usage, standing),
        };
        if moved.distance(lch) < 0.002 { colour } else { moved.to_rgba(colour.a) }
    }

    fn replaced(&self, colour: Rgba, pair: &Pair) -> Rgba {
        /// Frosted glass keeps this much of its new colour, so that what is behind still shows.
        const GLASS: u8 = 168;
        match pair.own.a {
            255 => pair.new.fade(f32::from(colour.a) / 255.0),
            alpha if self.harmonise && pair.tone == Tone::Surface => pair.new.with_alpha(alpha.max(GLASS)),
            _ => pair.new,
        }
    }

    /// Keeps its offset in hue, its share of the chroma, and its place between the tone and the ends of the scale.
    fn shade(&self, colour: Lch, Pair { tone, from, to, .. }: &Pair, on_page: bool) -> Lch {
        let turn = if from.is_grey() { 0.0 } else { from.turn_to(colour) * if self.harmonise { HARMONY } else { 1.0 } };
        let added = (colour.chroma + to.chroma - from.chroma).max(0.0);
        let scaled = colour.chroma * to.chroma / from.chroma.max(1e-3);
        let chroma = if from.is_grey() {
            added
        } else if to.chroma > from.chroma {
            scaled.min(added)
        } else {
            scaled
        };
        let [lightness, vividness] = match tone {
            Tone::Accent => self.around_accent(colour.lightness, on_page),
            _ => [self.grey(colour, Usage::Area).lightness, 1.0],
        };
        Lch { lightness, chroma: chroma * vividness, hue: to.hue + turn }
    }

    /// The new lightness of a shade of the accent, and the share of its chroma that it keeps. A tint stays near the
    /// background wherever that goes, and a shade that then crosses over to the ink's side becomes more like ink.
    fn around_accent(&self, lightness: f32, on_page: bool) -> [f32; 2] {
        let [page, accent, ink] = [Tone::Background, Tone::Accent, Tone::Ink].map(|tone| self.known(tone));
        let point = |pair: &Pair, vividness| (pair.from.lightness, [pair.to.lightness, vividness]);
        let apart = |pair: &Pair| (pair.from.lightness - accent.from.lightness).abs() > 0.03;
        let mut points = vec![point(accent, 1.0)];
        if on_page && self.lightening().abs() > 0.1 {
            points.extend(apart(page).then(|| point(page, 1.0)));
            points.extend(apart(ink).then(|| point(ink, if self.flips() { 0.1 } else { 1.0 })));
        } else {
            points.extend([(0.0, [0.0, 1.0]), (1.0, [1.0, 1.0])]);
        }
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        along(&points, lightness)
    }

    /// Keeps its place on the scale that runs from the background through surface and muted to ink.
    fn grey(&self, colour: Lch, usage: Usage) -> Lch {
        let [page, surface, muted, ink] =
            [Tone::Background, Tone::Surface, Tone::Muted, Tone::Ink].map(|tone| self.known(tone));
        let span = ink.from.lightness - page.from.lightness;
        let place = |lightness: f32| (lightness - page.from.lightness) / if span.abs() < 0.05 { 0.05 } else { span };
        let mut stops = vec![page, ink];
        let near_surface = usage != Usage::Text && surface.from.distance(colour) < 0.03;
        if near_surface && surface.from.distance(colour) < page.from.distance(colour) {
            stops = vec![surface];
        } else {
            stops.extend(Some(surface).filter(|_| {
                (-0.3..0.3).contains(&place(surface.from.lightness)) && surface.from.distance(page.from) > 0.01
            }));
            stops.extend(Some(muted).filter(|_| (0.3..0.95).contains(&place(muted.from.lightness))));
        }
        stops.sort_by(|a, b| a.from.lightness.total_cmp(&b.from.lightness));
        let scale = |end: fn(&Pair) -> Lch| {
            along(
                &stops.iter().map(|pair| (pair.from.lightness, end(pair).lab())).collect::<Vec<_>>(),
                colour.lightness,
            )
        };
        let (from, to, own) = (scale(|pair| pair.from), scale(|pair| pair.to), colour.lab());
        if from == to {
            return colour;
        }
        // Past the end of the scale it stays lighter or darker than that end if there is room, and else turns back.
        let beyond = own[0] - from[0];
        let lightness = if (0.0..=1.0).contains(&(to[0] + beyond * 0.5)) { to[0] + beyond } else { to[0] - beyond };
        // A true grey beside a coloured tone is no shade of it, and must not be given the opposite hue.
        let tinted = Lch::from_lab(from).is_grey() || !colour.is_grey();
        let kept = if self.harmonise { HARMONY } else { 1.0 };
        let axis = |index: usize| if tinted { to[index] + (own[index] - from[index]) * kept } else { own[index] };
        Lch::from_lab([lightness, axis(1), axis(2)])
    }

    /// A colour that belongs to no tone stays, but for two cases: a wash that lay close to a background which has moved
    /// far follows it, and under a stance what sets the mood comes to suit the accent.
    fn stranger(&self, colour: Lch, usage: Usage, standing: Standing) -> Lch {
        let (page, accent) = (self.known(Tone::Background), self.known(Tone::Accent));
        let gap = colour.lightness - page.from.lightness;
        let is_faint = colour.chroma < 0.13 || standing == Standing::Overprinted;
        let is_wash = usage != Usage::Text && gap.abs() < 0.22 && is_faint && self.lightening().abs() > 0.15;
        let mut moved = colour;
        if is_wash {
            moved.lightness = page.to.lightness + gap.abs() * if page.to.lightness > 0.5 { -0.5 } else { 1.0 };
            moved.chroma = colour.chroma.min(0.06);
        }
        if self.harmonise && standing >= Standing::Prominent {
            moved.hue = accent.to.hue + accent.from.turn_to(colour) * HARMONY;
            moved.chroma = moved.chroma.min(accent.to.chroma);
        }
        moved
    }
}
