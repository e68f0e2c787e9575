//! Keys made from content, and the stores that keep work from one frame to the next.

use keyvis_scene::{Gradient, GradientShape, Outline, Rect, Rgba, RoundedRect, Segment, Stroke, Transform};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::grid::Area;

/// A hash of all that decides some result.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key(u64);

impl Key {
    pub fn new(kind: &str) -> Self {
        Self(0).and(kind.as_bytes())
    }

    pub fn and(self, part: &(impl Digest + ?Sized)) -> Self {
        part.digest(self)
    }

    pub fn and_all<'a, T: Digest + 'a>(self, parts: impl IntoIterator<Item = &'a T>) -> Self {
        parts.into_iter().fold(self, Self::and)
    }
}

pub trait Digest {
    fn digest(&self, key: Key) -> Key;
}

impl<T: bytemuck::Pod> Digest for [T] {
    fn digest(&self, key: Key) -> Key {
        Key(xxh3_64_with_seed(bytemuck::cast_slice(self), key.0))
    }
}

impl<T: bytemuck::Pod, const N: usize> Digest for [T; N] {
    fn digest(&self, key: Key) -> Key {
        key.and(self.as_slice())
    }
}

impl Digest for Key {
    fn digest(&self, key: Key) -> Key {
        key.and(&[self.0])
    }
}

impl Digest for Area {
    fn digest(&self, key: Key) -> Key {
        key.and(&[self.left, self.top, self.right, self.bottom])
    }
}

impl Digest for Rgba {
    fn digest(&self, key: Key) -> Key {
        key.and(&[self.r, self.g, self.b, self.a])
    }
}

impl Digest for Rect {
    fn digest(&self, key: Key) -> Key {
        key.and(&[self.x, self.y, self.width, self.height])
    }
}

impl Digest for Transform {
    fn digest(&self, key: Key) -> Key {
        key.and(&self.0)
    }
}

impl Digest for RoundedRect {
    fn digest(&self, key: Key) -> Key {
        key.and(&self.rect).and(&self.radii.map(|radius| [radius.x, radius.y]))
    }
}

impl Digest for Segment {
    fn digest(&self, key: Key) -> Key {
        match *self {
            Self::Move(a) => key.and(&[0.0, a.x, a.y]),
            Self::Line(a) => key.and(&[a.x, a.y]),
            Self::Quad(a, b) => key.and(&[a.x, a.y, b.x, b.y]),
            Self::Cubic(a, b, c) => key.and(&[a.x, a.y, b.x, b.y, c.x, c.y]),
            Self::Close => key.and(&[0.0_f32]),
        }
    }
}

impl Digest for Outline {
    fn digest(&self, key: Key) -> Key {
        match self {
            Self::Rect(shape) => key.and(shape),
            Self::Path { path, even_odd } => key.and(&[u8::from(*even_odd)]).and_all(&path.0),
        }
    }
}

/// Its shape alone.
impl Digest for Stroke {
    fn digest(&self, key: Key) -> Key {
        let Self { width, cap, join, miter_limit, ref dashes, dash_offset, paint: _, under_fill: _ } = *self;
        key.and(&[width, miter_limit, dash_offset]).and(&[cap as u8, join as u8]).and(dashes.as_slice())
    }
}

impl Digest for Gradient {
    fn digest(&self, key: Key) -> Key {
        let Self { shape, stops, extend, transform } = self;
        let key = match *shape {
            GradientShape::Linear { start, end } => key.and(&[start.x, start.y, end.x, end.y]),
            GradientShape::Radial { start, start_radius, end, end_radius } => {
                key.and(&[start.x, start.y, start_radius, end.x, end.y, end_radius])
            }
            GradientShape::Conic { center, from, start, end } => key.and(&[center.x, center.y, from, start, end]),
        };
        let key = key.and(&[*extend as u8]).and(transform);
        stops.iter().fold(key, |key, stop| key.and(&[stop.offset]).and(&stop.color.rgba))
    }
}

/// Forgets what has gone unused for `FRAMES` frames, so memory follows the picture and not the video's length.
pub struct Cache<V, const FRAMES: u32 = 1> {
    /// Each value, with the frames that have ended since its last use.
    entries: FxHashMap<Key, (V, u32)>,
}

impl<V, const FRAMES: u32> Default for Cache<V, FRAMES> {
    fn default() -> Self {
        Self { entries: FxHashMap::default() }
    }
}

impl<V: Clone, const FRAMES: u32> Cache<V, FRAMES> {
    pub fn get_or(&mut self, key: Key, make: impl FnOnce() -> V) -> V {
        let (value, idle) = self.entries.entry(key).or_insert_with(|| (make(), 0));
        *idle = 0;
        value.clone()
    }

    pub fn end_frame(&mut self) {
        self.entries.retain(|_, (_, idle)| {
            *idle += 1;
            *idle <= FRAMES
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_lasts_while_each_frame_uses_it() {
        let (mut cache, key) = (Cache::<u32>::default(), Key::new("entry"));
        for frame in 0..3 {
            assert_eq!(cache.get_or(key, || frame), 0);
            cache.end_frame();
        }
        cache.end_frame();
        assert!(cache.entries.is_empty());
    }
}
