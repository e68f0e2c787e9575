//! Lengths that may still depend on a percentage's basis.

use keyvis_scene::Point;

/// Pixels, a percentage, or any `calc()`, `min()`, `max()` or `clamp()` of the two.
#[derive(Clone, Copy, PartialEq)]
// Taffy keeps a tag in the low three bits of a pointer to a `calc()` value.
#[repr(align(8))]
pub struct Length {
    pub(crate) value: Term,
    pub(crate) floor: Term,
    pub(crate) ceiling: Term,
    pub(crate) relative: bool,
    /// Where the two cross, as in `min(a, max(b, c))`. In `clamp()` the floor wins.
    ceiling_wins: bool,
}

/// So many pixels, plus a share of the basis.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Term {
    pub px: f32,
    pub share: f32,
}

impl Term {
    const LOWEST: Self = Self { px: f32::NEG_INFINITY, share: 0.0 };
    const HIGHEST: Self = Self { px: f32::INFINITY, share: 0.0 };

    fn resolve(self, basis: f32) -> f32 {
        if self.share == 0.0 { self.px } else { self.px + self.share * basis }
    }

    fn plus(self, other: Self) -> Self {
        Self { px: self.px + other.px, share: self.share + other.share }
    }

    fn times(self, factor: f32) -> Self {
        Self { px: self.px * factor, share: self.share * factor }
    }

    /// The larger or smaller of two terms, if that is the same at every basis.
    fn extreme(self, other: Self, larger: bool) -> Option<Self> {
        let unbounded = self.px.is_infinite() || other.px.is_infinite();
        let above = self.px >= other.px && (unbounded || self.share >= other.share);
        let below = self.px <= other.px && (unbounded || self.share <= other.share);
        (above || below).then_some(if above == larger { self } else { other })
    }
}

impl std::fmt::Debug for Length {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        // Adding 0 turns -0 into 0.
        let term = |term: Term| format!("{}px + {}%", term.px + 0.0, term.share * 100.0 + 0.0);
        match self.as_px() {
            Some(px) => write!(f, "{}px", px + 0.0),
            None if self.is_bounded() => {
                write!(f, "clamp({}, {}, {})", term(self.floor), term(self.value), term(self.ceiling))
            }
            None => f.write_str(&term(self.value)),
        }
    }
}

impl Default for Length {
    fn default() -> Self {
        Self::ZERO
    }
}

impl Length {
    pub const ZERO: Self = Self::px(0.0);

    pub const fn px(px: f32) -> Self {
        Self {
            value: Term { px, share: 0.0 },
            floor: Term::LOWEST,
            ceiling: Term::HIGHEST,
            relative: false,
            ceiling_wins: false,
        }
    }

    /// `share(0.5)` is `50%`.
    pub const fn share(share: f32) -> Self {
        Self { value: Term { px: 0.0, share }, relative: true, ..Self::ZERO }
    }

    /// In pixels, with `basis` as 100%.
    pub fn resolve(&self, basis: f32) -> f32 {
        let (value, floor, ceiling) =
            (self.value.resolve(basis), self.floor.resolve(basis), self.ceiling.resolve(basis));
        if self.ceiling_wins { value.max(floor).min(ceiling) } else { value.min(ceiling).max(floor) }
    }

    /// The pixels, if no percentage takes part.
    pub fn as_px(&self) -> Option<f32> {
        (!self.relative).then_some(self.value.px)
    }

    /// 0.5 for `50%`, if it is a percentage and nothing more.
    pub fn as_share(&self) -> Option<f32> {
        (self.relative && self.value.px == 0.0 && !self.is_bounded()).then_some(self.value.share)
    }

    fn is_bounded(&self) -> bool {
        self.floor != Term::LOWEST || self.ceiling != Term::HIGHEST
    }

    fn has_both_bounds(&self) -> bool {
        self.floor != Term::LOWEST && self.ceiling != Term::HIGHEST
    }

    /// `None` if both hold a `min()` or `max()` of percentages.
    pub(crate) fn plus(self, other: Self) -> Option<Self> {
        let (base, added) = if other.is_bounded() { (other, self) } else { (self, other) };
        let shift = |term: Term| if term.px.is_finite() { term.plus(added.value) } else { term };
        (!added.is_bounded()).then(|| Self {
            value: shift(base.value),
            floor: shift(base.floor),
            ceiling: shift(base.ceiling),
            relative: self.relative || other.relative,
            ceiling_wins: base.ceiling_wins,
        })
    }

    pub(crate) fn times(self, factor: f32) -> Self {
        let (floor, ceiling) = match factor {
            0.0 => (Term::LOWEST, Term::HIGHEST),
            ..0.0 => (self.ceiling.times(factor), self.floor.times(factor)),
            _ => (self.floor.times(factor), self.ceiling.times(factor)),
        };
        let ceiling_wins = self.has_both_bounds() && factor != 0.0 && self.ceiling_wins != (factor < 0.0);
        Self { value: self.value.times(factor), floor, ceiling, ceiling_wins, ..self }
    }

    /// `max()` or `min()` of two lengths. `None` if that takes more than one floor and one ceiling.
    pub(crate) fn extreme(self, other: Self, larger: bool) -> Option<Self> {
        let (mut base, limit) = if other.is_bounded() { (other, self) } else { (self, other) };
        if limit.is_bounded() {
            return None;
        }
        base.relative |= limit.relative;
        if let Some(value) = base.value.extreme(limit.value, larger).filter(|_| !base.is_bounded()) {
            return Some(Self { value, ..base });
        }
        let had_both = base.has_both_bounds();
        let (bound, opposite) =
            if larger { (&mut base.floor, &mut base.ceiling) } else { (&mut base.ceiling, &mut base.floor) };
        *bound = bound.extreme(limit.value, larger)?;
        if !had_both {
            base.ceiling_wins = !larger && base.has_both_bounds();
        } else if base.ceiling_wins == larger {
            // The opposite bound is applied last, so it must keep within the limit too.
            *opposite = opposite.extreme(limit.value, larger)?;
        }
        Some(base)
    }
}

/// A value of `width`, `height`, their limits, or `flex-basis`.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Sizing {
    /// Also `none`, for a maximum.
    #[default]
    Auto,
    Length(Length),
    MinContent,
    /// Also `flex-basis: content`.
    MaxContent,
    FitContent,
    /// `stretch` and `-webkit-fill-available`.
    Stretch,
}

impl Sizing {
    pub fn length(&self) -> Option<&Length> {
        if let Self::Length(length) = self { Some(length) } else { None }
    }
}

/// A position, an offset or the two radii of a corner.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Pair {
    pub x: Length,
    pub y: Length,
}

impl Pair {
    pub const CENTER: Self = Self { x: Length::share(0.5), y: Length::share(0.5) };

    pub fn resolve(&self, width: f32, height: f32) -> Point {
        Point::new(self.x.resolve(width), self.y.resolve(height))
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct AspectRatio {
    /// Width over height.
    pub ratio: Option<f32>,
    /// A natural ratio wins over `ratio`.
    pub auto: bool,
}
