//! Colour arithmetic in OKLCH.

use keyvis_scene::Rgba;

/// Below this chroma a colour counts as a grey, however tinted.
const GREY: f32 = 0.055;
/// WCAG's contrast for body text.
pub const READABLE: f32 = 4.5;
/// The same for large text and icons.
pub const LEGIBLE: f32 = 3.0;

#[derive(Debug, Clone, Copy)]
pub struct Lch {
    pub lightness: f32,
    pub chroma: f32,
    /// In degrees.
    pub hue: f32,
}

impl Lch {
    pub fn of(colour: Rgba) -> Self {
        Self::from_lab(colour.to_oklab())
    }

    pub fn from_lab([lightness, a, b]: [f32; 3]) -> Self {
        Self { lightness, chroma: libm::hypotf(a, b), hue: libm::atan2f(b, a).to_degrees() }
    }

    pub fn lab(self) -> [f32; 3] {
        let (sin, cos) = libm::sincosf(self.hue.to_radians());
        [self.lightness, self.chroma * cos, self.chroma * sin]
    }

    pub fn is_grey(self) -> bool {
        self.chroma < GREY
    }

    /// The shorter way round from this hue to the other's.
    pub fn turn_to(self, other: Self) -> f32 {
        (other.hue - self.hue + 540.0).rem_euclid(360.0) - 180.0
    }

    pub fn distance(self, other: Self) -> f32 {
        self.lab().iter().zip(other.lab()).map(|(a, b)| (a - b) * (a - b)).sum::<f32>().sqrt()
    }

    /// Gives up chroma, not hue or lightness, to fit into sRGB.
    pub fn to_rgba(self, alpha: u8) -> Rgba {
        let mut colour = Self { lightness: self.lightness.clamp(0.0, 1.0), ..self };
        loop {
            let clipped = Rgba::from_oklab(colour.lab(), 1.0);
            if colour.chroma < 0.004 || Self::of(clipped).distance(colour) < 0.012 {
                return clipped.with_alpha(alpha);
            }
            colour.chroma *= 0.9;
        }
    }
}

/// `top` laid over an opaque colour.
pub fn over(top: Rgba, under: Rgba) -> Rgba {
    under.mix(top.with_alpha(255), f32::from(top.a) / 255.0)
}

pub fn same_but_for_alpha(a: Rgba, b: Rgba) -> bool {
    a.with_alpha(0) == b.with_alpha(0)
}

/// The contrast that `colour` has on `ground`, see-through or not.
pub fn contrast_on(colour: Rgba, ground: Rgba) -> f32 {
    over(colour, ground).contrast(ground)
}

/// The nearest colour of the same hue that has `needed` contrast on `ground`, or else the one with the most.
pub fn readable(colour: Rgba, ground: Rgba, needed: f32) -> Rgba {
    const STEPS: u8 = 24;
    let start = Lch::of(colour);
    let end = if ground.contrast(Rgba::BLACK) > ground.contrast(Rgba::WHITE) { 0.0 } else { 1.0 };
    let step = |step: u8| {
        let share = f32::from(step) / f32::from(STEPS);
        let alpha = f32::from(colour.a) + f32::from(255 - colour.a) * share;
        Lch { lightness: start.lightness + (end - start.lightness) * share, ..start }.to_rgba(alpha as u8)
    };
    let mut tries = std::iter::once(colour).chain((1..STEPS).map(step));
    tries.find(|&colour| contrast_on(colour, ground) >= needed).unwrap_or_else(|| step(STEPS))
}

/// The value at `x` of the line through `points`, which rise in their first part, held level beyond its ends.
pub fn along<const N: usize>(points: &[(f32, [f32; N])], x: f32) -> [f32; N] {
    let next = points.partition_point(|point| point.0 < x);
    let (from, to) = (points[next.saturating_sub(1)], points[next.min(points.len() - 1)]);
    let share = if to.0 > from.0 { (x - from.0) / (to.0 - from.0) } else { 0.0 };
    std::array::from_fn(|index| from.1[index] + (to.1[index] - from.1[index]) * share)
}
