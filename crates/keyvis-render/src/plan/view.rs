//! Where a node's coordinates lie on the target.

use keyvis_scene::{Point, Rect, Transform};

use crate::grid::{Area, SIDE};

#[derive(Debug, Clone, Copy)]
pub struct View {
    /// To the target's pixels.
    pub transform: Transform,
    /// What `transform` is once all motion has settled.
    pub settled: Transform,
    /// To the pixels of the settled still, even where the target is a layer.
    pub still: Transform,
    /// The whole target.
    pub surface: Area,
    /// The blocks that can show.
    pub window: Area,
}

impl View {
    pub fn new(transform: Transform, surface: Area) -> Self {
        Self { transform, settled: transform, still: transform, surface, window: surface.aligned(SIDE) }
    }

    /// Inside a group that has `transform` now, and `settled` in the end.
    pub fn enter(&self, transform: Transform, settled: Transform) -> Self {
        if transform.is_identity() && settled.is_identity() {
            return *self;
        }
        let (transform, still) = (self.transform * transform, self.still * settled);
        Self { transform, settled: self.settled * settled, still, ..*self }
    }

    pub fn narrowed(&self, clip: Area) -> Self {
        Self { window: self.window.intersect(clip.aligned(SIDE)), ..*self }
    }

    pub fn is_moving(&self) -> bool {
        self.transform != self.settled
    }

    /// The pixels of the window that `rect` touches.
    pub fn visible(&self, rect: &Rect) -> Option<Area> {
        Some(Area::around(project(&self.transform, rect)).intersect(self.window)).filter(|area| !area.is_empty())
    }

    /// How much larger than settled to draw what is kept while it moves. It changes in steps, so that a growing layer
    /// is seldom drawn again, and is never enlarged.
    pub fn zoom(&self) -> f32 {
        let steps = libm::log2f(largest_scale(&self.transform) / largest_scale(&self.settled));
        if steps > 0.001 { libm::exp2f((steps * 4.0).ceil() / 4.0) } else { libm::exp2f((steps - 0.001).ceil()) }
    }

    /// Moves a glyph's origin to where the still has it: on a quarter of a pixel across, and on a whole one down.
    /// Motion starts from there, so text glides and lands without a jump.
    pub fn snap(&self, origin: Point) -> Point {
        let Some([across, down, x, y]) = upright(&self.still) else { return origin };
        let round = |value: f32, scale: f32, shift: f32, steps: f32| {
            (((value * scale + shift) * steps + 0.5).floor() / steps - shift) / scale
        };
        Point::new(round(origin.x, across, x, 4.0), round(origin.y, down, y, 1.0))
    }
}

/// The box around a transformed one; everywhere, if a part of it is behind the viewer.
pub fn project(transform: &Transform, rect: &Rect) -> Rect {
    let [p, q, w] = transform.0[2];
    let in_front = rect.corners().iter().filter(|corner| p * corner.x + q * corner.y + w > 1e-4).count();
    match in_front {
        0 => Rect::default(),
        4 => Rect::around(rect.corners().map(|corner| transform.apply(corner)).map(within_reach)),
        _ => Rect::UNBOUNDED,
    }
}

/// Keeps a far corner from swallowing the near one when a box is stored as a place and a size.
fn within_reach(point: Point) -> Point {
    Point::new(point.x.clamp(-1e6, 1e6), point.y.clamp(-1e6, 1e6))
}

/// Stretches a box at the origin over another.
pub fn fit(from: Rect, to: Rect) -> Transform {
    Transform::affine([to.width / from.width, 0.0, 0.0, to.height / from.height, to.x, to.y])
}

/// How much a step across and a step down are lengthened.
pub fn scales(transform: &Transform) -> [f32; 2] {
    let [[a, c, _], [b, d, _], [_, _, w]] = transform.0;
    [(a * a + b * b).sqrt() / w.abs(), (c * c + d * d).sqrt() / w.abs()]
}

pub fn largest_scale(transform: &Transform) -> f32 {
    let [across, down] = scales(transform);
    across.max(down)
}

/// The scales and shifts of a transform that neither turns, leans nor mirrors.
pub fn upright(transform: &Transform) -> Option<[f32; 4]> {
    let [a, b, c, d, e, f] = transform.as_affine()?;
    (b == 0.0 && c == 0.0 && a > 0.0 && d > 0.0).then_some([a, d, e, f])
}

/// Whether circles stay circles, as near as a blur can tell.
pub fn keeps_circles(transform: &Transform) -> bool {
    let [across, down] = scales(transform);
    let square = |[a, b, c, d, _, _]: [f32; 6]| (a * c + b * d).abs() < 0.02 * across * down;
    transform.as_affine().is_some_and(square) && (across - down).abs() < 0.02 * across
}
