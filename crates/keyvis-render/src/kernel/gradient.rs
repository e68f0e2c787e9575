//! Gradients: mixed premultiplied, sampled at pixel centres so that hard stops stay hard, and dithered.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use keyvis_scene::{Extend, Gradient, GradientShape, Point, Rect, Stop, Transform};

use super::{CENTERS, clamp, from_channels};
use crate::grid::{Block, SIDE};

/// What is added to a channel before its fraction is dropped: an 8x8 Bayer matrix, as in Skia.
const DITHER: [[f32; 8]; 8] = {
    let (mut matrix, mut index) = ([[0.0; 8]; 8], 0_usize);
    while index < 64 {
        let (x, y) = (index % 8, (index / 8) ^ (index % 8));
        let rank = (y & 1) << 5 | (x & 1) << 4 | (y & 2) << 2 | (x & 2) << 1 | (y & 4) >> 1 | (x & 4) >> 2;
        matrix[index / 8][x] = (rank as f32 + 0.5) / 64.0;
        index += 1;
    }
    matrix
};

/// Offsets are kept within this of the stops, and one beyond it means that the gradient does not reach a pixel.
const MARGIN: f32 = 1.0;
const UNREACHED: f32 = -3.0;

/// A gradient prepared for drawing.
pub struct Ramp {
    /// From target pixels to the coordinates that `measure` reads.
    to_unit: [f32; 6],
    measure: Measure,
    extend: Extend,
    /// By rising start; the first starts before every offset.
    pieces: Vec<Piece>,
    pub opaque: bool,
}

/// How a point gives an offset.
#[derive(Clone, Copy)]
enum Measure {
    /// Its x.
    Across,
    /// Its distance from the origin, less `start`, times `scale`.
    Distance { start: f32, scale: f32 },
    /// Its angle in turns, less `start`, times `scale`.
    Angle { start: f32, scale: f32 },
    /// The last circle to pass through it, from one about the origin to one about `end`.
    Circles { end: Point, radius: f32, growth: f32 },
}

/// A stretch of offsets over which each channel changes evenly.
#[derive(Clone, Copy)]
struct Piece {
    start: f32,
    color: [f32; 4],
    slope: [f32; 4],
}

impl Ramp {
    /// `None` if `transform` flattens it, or it has no stops.
    pub fn new(gradient: &Gradient, transform: &Transform) -> Option<Self> {
        let from = |origin: Point| Transform::translate(-origin.x, -origin.y);
        let inverse = |length: f32| 1.0 / length.abs().max(1e-6).copysign(length);
        let (to_unit, measure) = match gradient.shape {
            GradientShape::Linear { start, end } => {
                let Point { x, y } = end - start;
                let squared = x * x + y * y;
                let along = if squared > 0.0 {
                    [x / squared, 0.0, y / squared, 0.0, 0.0, 0.0]
                } else {
                    [0., 0., 0., 0., 1., 0.]
                };
                (Transform::affine(along) * from(start), Measure::Across)
            }
            GradientShape::Radial { start, start_radius, end, end_radius } if start == end => {
                (from(start), Measure::Distance { start: start_radius, scale: inverse(end_radius - start_radius) })
            }
            GradientShape::Radial { start, start_radius: radius, end, end_radius } => {
                (from(start), Measure::Circles { end: end - start, radius, growth: end_radius - radius })
            }
            GradientShape::Conic { center, from: turn, start, end } => {
                let measure = Measure::Angle { start: start / 360.0, scale: 360.0 * inverse(end - start) };
                (Transform::rotate(-turn) * from(center), measure)
            }
        };
        let everywhere = !matches!(measure, Measure::Circles { .. });
        Some(Self {
            to_unit: (to_unit * (*transform * gradient.transform).invert()?).as_affine()?,
            measure,
            extend: gradient.extend,
            pieces: pieces(&gradient.stops)?,
            opaque: everywhere && gradient.stops.iter().all(|stop| stop.color.rgba.a == 255),
        })
    }

    /// The box, in target pixels, beyond which a radial gradient has faded to nothing.
    pub fn extent(&self) -> Option<Rect> {
        let (last, Measure::Distance { start, scale }) = (self.pieces.last()?, self.measure) else { return None };
        let fades = self.extend == Extend::Pad && scale > 0.0 && last.color == [0.0; 4];
        let circle = fades.then(|| Rect::default().inflate(start + last.start / scale))?;
        Some(Transform::affine(self.to_unit).invert()?.apply_rect(&circle).inflate(1.0))
    }

    #[inline(always)]
    fn offsets<S: Simd>(&self, simd: S, left: i32, top: i32) -> [f32x8<S>; 8] {
        let [a, b, c, d, e, f] = self.to_unit;
        let across = f32x8::load_array(simd, CENTERS) + left as f32;
        let (xs, ys) = (across * a + e, across * b + f);
        let mut offsets = [xs; 8];
        for (offset, center) in offsets.iter_mut().zip(CENTERS) {
            let down = top as f32 + center;
            let (x, y) = (xs + c * down, ys + d * down);
            *offset = match self.measure {
                Measure::Across => self.extended(x),
                Measure::Distance { start, scale } => self.extended(((x * x + y * y).sqrt() - start) * scale),
                Measure::Angle { start, scale } => self.extended((turns(x, y) - start) * scale),
                Measure::Circles { end, radius, growth } => {
                    let found = last_circle(x, y, end, radius, growth);
                    found.is_finite().select(self.extended(found), f32x8::splat(simd, UNREACHED))
                }
            };
        }
        offsets
    }

    #[inline(always)]
    fn extended<S: Simd>(&self, offset: f32x8<S>) -> f32x8<S> {
        let offset = match self.extend {
            Extend::Pad => offset,
            Extend::Repeat => offset - offset.floor(),
            Extend::Reflect => (offset - (offset * 0.5).round_ties_even() * 2.0).abs(),
        };
        clamp(offset, -MARGIN, 1.0 + MARGIN)
    }

    /// The index of the piece that holds `offset`, which is most often `guess`.
    #[inline(always)]
    fn find(&self, offset: f32, guess: usize) -> usize {
        let right = self.pieces[guess].start <= offset && self.pieces.get(guess + 1).is_none_or(|p| offset < p.start);
        if right { guess } else { self.pieces.partition_point(|piece| piece.start <= offset) - 1 }
    }
}

fn pieces(stops: &[Stop]) -> Option<Vec<Piece>> {
    let channels = |stop: &Stop| {
        let [red, green, blue, alpha] = stop.color.rgba.to_unit();
        [red * alpha, green * alpha, blue * alpha, alpha].map(|channel| channel * 255.0)
    };
    let flat = |start, color| Piece { start, color, slope: [0.0; 4] };
    let mut pieces = vec![flat(UNREACHED, [0.0; 4]), flat(-MARGIN, channels(stops.first()?))];
    let mut start = 0.0_f32.max(stops[0].offset).min(1.0);
    for [from, to] in stops.array_windows() {
        let (color, next, end) = (channels(from), channels(to), start.max(to.offset).min(1.0));
        if end - start > 1e-9 {
            pieces.push(Piece { start, color, slope: std::array::from_fn(|i| (next[i] - color[i]) / (end - start)) });
            start = end;
        }
    }
    pieces.push(flat(start, channels(stops.last()?)));
    Some(pieces)
}

/// Clockwise from straight up, from 0 to 1.
#[inline(always)]
fn turns<S: Simd>(x: f32x8<S>, y: f32x8<S>) -> f32x8<S> {
    let (wide, tall) = (x.abs(), y.abs());
    let ratio = wide.min(tall) / wide.max(tall).max(1e-20);
    let square = ratio * ratio;
    // A polynomial for atan(ratio) in turns, good to two millionths.
    let eighth = ((((square * 0.003_316_01 - 0.013_549_34) * square + 0.028_670_33) * square - 0.052_568_8) * square
        + 0.159_133_62)
        * ratio;
    let quarter = wide.simd_gt(tall).select(-eighth + 0.25, eighth);
    let half = y.simd_gt(0.0).select(-quarter + 0.5, quarter);
    x.simd_lt(0.0).select(-half + 1.0, half)
}

/// The greatest offset whose circle has a radius and passes through the point; not finite if there is none.
#[inline(always)]
fn last_circle<S: Simd>(x: f32x8<S>, y: f32x8<S>, end: Point, radius: f32, growth: f32) -> f32x8<S> {
    let a = end.x * end.x + end.y * end.y - growth * growth;
    let (b, c) = (x * end.x + y * end.y + radius * growth, x * x + y * y - radius * radius);
    // This form of the two roots stays accurate as `a` nears zero.
    let q = b + (b * b - c * a).sqrt().copysign(b);
    let mut best = f32x8::splat(x.simd, f32::NEG_INFINITY);
    for root in [q / a, c / q] {
        best = (root.is_finite() & (root * growth + radius).simd_ge(0.0) & root.simd_gt(best)).select(root, best);
    }
    best
}

impl Piece {
    #[inline(always)]
    fn channels<S: Simd>(&self, offset: f32x8<S>, dither: f32x8<S>) -> [f32x8<S>; 4] {
        let (along, mut channels) = (offset - self.start, [dither; 4]);
        for (index, channel) in channels.iter_mut().enumerate() {
            *channel += along * self.slope[index] + self.color[index];
        }
        channels
    }
}

#[inline(always)]
pub fn shade<S: Simd>(simd: S, ramp: &Ramp, target: &mut [Block], left: i32, top: i32) {
    let (mut first, mut last) = (0, 0);
    for (block, x) in target.iter_mut().zip((left..).step_by(SIDE as usize)) {
        let offsets = ramp.offsets(simd, x, top);
        let (mut low, mut high) = (offsets[0], offsets[0]);
        for offset in offsets {
            (low, high) = (low.min(offset), high.max(offset));
        }
        (first, last) = (ramp.find(low.reduce_min(), first), ramp.find(high.reduce_max(), last));
        let (piece, others) = (ramp.pieces[first], &ramp.pieces[first + 1..last + 1]);
        if others.is_empty() && piece.color == [0.0; 4] && piece.slope == [0.0; 4] {
            *block = [[0; 32]; 8];
            continue;
        }
        for ((row, offset), dither) in block.iter_mut().zip(offsets).zip(&DITHER) {
            let dither = f32x8::load_array_ref(simd, dither);
            let mut channels = piece.channels(offset, dither);
            for other in others {
                let reached = offset.simd_ge(other.start);
                for (channel, value) in channels.iter_mut().zip(other.channels(offset, dither)) {
                    *channel = reached.select(value, *channel);
                }
            }
            *row = from_channels(channels);
        }
    }
}
