//! How computed values change between keyframes.

use std::sync::Arc;

use keyvis_scene::{Easing, Filter, Point, Rgba, Sides};

use super::*;

/// What the table of properties needs of a value's type.
pub(crate) trait Mix: Clone {
    /// `None` if the two can only swap halfway.
    fn mix(&self, _to: &Self, _progress: f32) -> Option<Self> {
        None
    }

    /// The like of this value that does nothing, to stand in where the other end has `none`.
    fn neutral(&self) -> Option<Self> {
        None
    }

    /// The ends of two lists of these, from the first pair that does not mix.
    fn mix_unlike(_from: &[Self], _to: &[Self], _progress: f32) -> Option<Vec<Self>> {
        None
    }

    /// Its values, if they are a fixed set of words.
    fn words() -> Vec<&'static str> {
        Vec::new()
    }

    /// Brings `currentcolor` up to date.
    fn follow(&mut self, _color: Rgba) {}
}

macro_rules! discrete {
    ($($type:ty),+) => {$(impl Mix for $type {})+};
}

impl<K: Keyword> Mix for K {
    fn words() -> Vec<&'static str> {
        let mut words: Vec<_> =
            K::WORDS.iter().map(|(_, value)| value.css()).filter(|word| !word.starts_with('-')).collect();
        words.dedup();
        words
    }
}

discrete!(bool, Name, Easing, FontFamily, TabSize, DecorationLines, ListStyleType, ContentItem, CssImage, Containment);
discrete!(char, Reflection);
discrete!(WillChange, GridTemplate, GridAreas, GridLine, GridAutoFlow, BorderImageSlice, BorderImageSide, AspectRatio);

macro_rules! by_fields {
    ($($type:ident { $($field:ident),+ } $(or $neutral:expr)?;)+) => {$(
        impl Mix for $type {
            fn mix(&self, to: &Self, progress: f32) -> Option<Self> {
                Some(Self { $($field: self.$field.mix(&to.$field, progress)?),+ })
            }
            $(fn neutral(&self) -> Option<Self> {
                Some($neutral)
            })?
        }
    )+};
}

by_fields! {
    Point { x, y };
    Pair { x, y };
    TrackSize { min, max };
    Translation { x, y, z } or Self::default();
}

/// Mixes two values of the same variant, part by part.
macro_rules! by_variants {
    ($($type:ident { $($variant:ident($($from:ident $to:ident),+)),+ };)+) => {$(
        impl Mix for $type {
            fn mix(&self, to: &Self, progress: f32) -> Option<Self> {
                match (self, to) {
                    $((Self::$variant($($from),+), Self::$variant($($to),+)) => {
                        Some(Self::$variant($(mix_or_same($from, $to, progress)?),+))
                    })+
                    _ => None,
                }
            }
        }
    )+};
}

by_variants! {
    Sizing { Length(a b) };
    LineHeight { Times(a b), Px(a b) };
    VerticalAlign { Length(a b) };
    Breadth { Length(a b), Fr(a b) };
    LayerSize { Explicit(a b, c d) };
    ShapeRadius { Length(a b) };
    PathPart { Across(a b), Down(a b), Number(a b), Command(a b) };
    ClipPath { Shape(a b, c d) };
    BasicShape { Inset(a b, c d), Circle(a b, c d), Ellipse(a b, c d, e f), Polygon(a b, c d), Commands(a b, c d) };
}

fn mix_or_same<T: Mix + PartialEq>(from: &T, to: &T, progress: f32) -> Option<T> {
    if from == to { Some(from.clone()) } else { from.mix(to, progress) }
}

impl Mix for f32 {
    fn mix(&self, to: &Self, progress: f32) -> Option<Self> {
        Some(self + (to - self) * progress).filter(|value| value.is_finite())
    }
}

impl Mix for i32 {
    fn mix(&self, to: &Self, progress: f32) -> Option<Self> {
        Some((*self as f32).mix(&(*to as f32), progress)?.round() as i32)
    }
}

impl Mix for u32 {
    fn mix(&self, to: &Self, progress: f32) -> Option<Self> {
        Some((*self as i32).mix(&(*to as i32), progress)?.max(1).unsigned_abs())
    }
}

impl Mix for Length {
    fn mix(&self, to: &Self, progress: f32) -> Option<Self> {
        self.times(1.0 - progress).plus(to.times(progress))
    }
}

impl Mix for CssColor {
    fn mix(&self, to: &Self, progress: f32) -> Option<Self> {
        Some(self.rgba.mix(to.rgba, progress).into())
    }

    fn follow(&mut self, color: Rgba) {
        if self.is_current {
            self.rgba = color;
        }
    }
}

impl Mix for Rgba {
    fn mix(&self, to: &Self, progress: f32) -> Option<Self> {
        Some(Rgba::mix(*self, *to, progress))
    }
}

impl Mix for SvgPaint {
    fn mix(&self, to: &Self, progress: f32) -> Option<Self> {
        let (Self::Color(from), Self::Color(to)) = (self, to) else { return None };
        from.mix(to, progress).map(Self::Color)
    }

    fn follow(&mut self, current: Rgba) {
        if let Self::Color(color) = self {
            color.follow(current);
        }
    }
}

impl Mix for FontSetting {
    fn mix(&self, to: &Self, progress: f32) -> Option<Self> {
        Some(Self { tag: self.tag, value: self.value.mix(&to.value, progress)? }).filter(|_| self.tag == to.tag)
    }
}

impl Mix for Shadow {
    fn mix(&self, to: &Self, progress: f32) -> Option<Self> {
        (self.inset == to.inset).then_some(Self {
            offset: self.offset.mix(&to.offset, progress)?,
            blur: self.blur.mix(&to.blur, progress)?.max(0.0),
            spread: self.spread.mix(&to.spread, progress)?,
            color: self.color.mix(to.color, progress),
            inset: self.inset,
        })
    }

    fn neutral(&self) -> Option<Self> {
        Some(Self { inset: self.inset, ..Self::default() })
    }
}

impl Mix for CssFilter {
    fn mix(&self, to: &Self, progress: f32) -> Option<Self> {
        let (Self::Function(from), Self::Function(to)) = (self, to) else { return None };
        Filter::mix_lists(std::slice::from_ref(from), std::slice::from_ref(to), progress)?.pop().map(Self::Function)
    }

    fn neutral(&self) -> Option<Self> {
        let Self::Function(filter) = self else { return None };
        Filter::mix_lists(std::slice::from_ref(filter), &[], 1.0)?.pop().map(Self::Function)
    }
}

impl Mix for Rotation {
    fn mix(&self, to: &Self, progress: f32) -> Option<Self> {
        let axis = if self.degrees == 0.0 { to.axis } else { self.axis };
        (to.degrees == 0.0 || to.axis == axis)
            .then_some(Self { axis, degrees: self.degrees.mix(&to.degrees, progress)? })
    }

    fn neutral(&self) -> Option<Self> {
        Some(Self { degrees: 0.0, ..*self })
    }
}

impl Mix for OffsetRotation {
    fn mix(&self, to: &Self, progress: f32) -> Option<Self> {
        let degrees = self.degrees.mix(&to.degrees, progress)?;
        (self.follows_path == to.follows_path).then_some(Self { degrees, ..*self })
    }
}

/// The factors of a scale.
impl Mix for [f32; 3] {
    fn mix(&self, to: &Self, progress: f32) -> Option<Self> {
        mix_slices(self, to, progress)?.try_into().ok()
    }

    fn neutral(&self) -> Option<Self> {
        Some([1.0; 3])
    }
}

impl Mix for TransformFunction {
    fn mix(&self, to: &Self, progress: f32) -> Option<Self> {
        Some(match (self, to) {
            (Self::Translate(a), Self::Translate(b)) => Self::Translate(a.mix(b, progress)?),
            (Self::Rotate(a), Self::Rotate(b)) => Self::Rotate(a.mix(b, progress)?),
            (Self::Scale(a), Self::Scale(b)) => Self::Scale(a.mix(b, progress)?),
            (Self::Skew(a, c), Self::Skew(b, d)) => Self::Skew(a.mix(b, progress)?, c.mix(d, progress)?),
            (Self::Matrix(a), Self::Matrix(b)) => Self::Matrix(mix_slices(a, b, progress)?.try_into().ok()?),
            (Self::Matrix3d(a), Self::Matrix3d(b)) => Self::Matrix3d(mix_slices(a, b, progress)?.try_into().ok()?),
            (Self::Perspective(a), Self::Perspective(b)) => {
                Self::Perspective(a.recip().mix(&b.recip(), progress)?.max(0.0).recip())
            }
            _ => return None,
        })
    }

    fn neutral(&self) -> Option<Self> {
        Some(match self {
            Self::Translate(by) => Self::Translate(by.neutral()?),
            Self::Rotate(rotation) => Self::Rotate(rotation.neutral()?),
            Self::Scale(factors) => Self::Scale(factors.neutral()?),
            Self::Skew(..) => Self::Skew(0.0, 0.0),
            Self::Matrix(_) => Self::Matrix([1.0, 0.0, 0.0, 1.0, 0.0, 0.0]),
            Self::Matrix3d(_) => Self::Matrix3d(std::array::from_fn(|index| f32::from(index % 5 == 0))),
            Self::Perspective(_) => Self::Perspective(f32::INFINITY),
        })
    }

    /// One list fades out as the other fades in. Browsers mix their matrices, which needs the box's size.
    fn mix_unlike(from: &[Self], to: &[Self], progress: f32) -> Option<Vec<Self>> {
        Some([mix_slices(from, &[], progress)?, mix_slices(&[], to, progress)?].concat())
    }
}

impl<T: Mix> Mix for Option<T> {
    fn mix(&self, to: &Self, progress: f32) -> Option<Self> {
        match (self, to) {
            (Some(from), Some(to)) => from.mix(to, progress),
            (Some(from), None) => from.mix(&from.neutral()?, progress),
            (None, Some(to)) => to.neutral()?.mix(to, progress),
            (None, None) => return Some(None),
        }
        .map(Some)
    }
}

/// The shorter is padded with neutral values, or where there are none, repeated.
fn mix_slices<T: Mix>(from: &[T], to: &[T], progress: f32) -> Option<Vec<T>> {
    let item = |list: &[T], other: &[T], index: usize| {
        list.get(index).cloned().or_else(|| other[index].neutral()).or_else(|| list.iter().cycle().nth(index).cloned())
    };
    let mut mixed = Vec::new();
    for index in 0..from.len().max(to.len()) {
        let Some(next) = item(from, to, index)?.mix(&item(to, from, index)?, progress) else {
            let [from, to] = [from, to].map(|list| list.get(index..).filter(|rest| !rest.is_empty()));
            mixed.extend(T::mix_unlike(from?, to?, progress)?);
            break;
        };
        mixed.push(next);
    }
    Some(mixed)
}

impl<T: Mix> Mix for List<T> {
    fn words() -> Vec<&'static str> {
        T::words()
    }

    fn mix(&self, to: &Self, progress: f32) -> Option<Self> {
        mix_slices(self, to, progress).map(List::from)
    }
}

impl<T: Mix> Mix for Arc<T> {
    fn mix(&self, to: &Self, progress: f32) -> Option<Self> {
        T::mix(self, to, progress).map(Arc::new)
    }
}

impl<A: Mix, B: Mix> Mix for (A, B) {
    fn mix(&self, to: &Self, progress: f32) -> Option<Self> {
        self.0.mix(&to.0, progress).zip(self.1.mix(&to.1, progress))
    }
}

impl<T: Mix> Mix for Sides<T> {
    fn mix(&self, to: &Self, progress: f32) -> Option<Self> {
        let (from, to) = (self.clockwise(), to.clockwise());
        let [top, right, bottom, left] = std::array::from_fn(|side| from[side].mix(to[side], progress));
        Some(Self { top: top?, right: right?, bottom: bottom?, left: left? })
    }
}

impl Mix for Box<Sides<Length>> {
    fn mix(&self, to: &Self, progress: f32) -> Option<Self> {
        Sides::mix(self, to, progress).map(Box::new)
    }
}

impl Mix for Box<[Pair; 4]> {
    fn mix(&self, to: &Self, progress: f32) -> Option<Self> {
        mix_slices(&**self, &**to, progress)?.try_into().ok()
    }
}
