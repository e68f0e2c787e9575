//! Effects on a group's pixels.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Color, Point, Rect, Rgba, Transform, is_default, lerp};

/// A CSS filter function, working in sRGB, or an SVG `<filter>`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Filter {
    /// The Gaussian's standard deviation.
    Blur(f32),
    DropShadow(DropShadow),
    Brightness(f32),
    Contrast(f32),
    Grayscale(f32),
    HueRotate(f32),
    Invert(f32),
    Opacity(f32),
    Saturate(f32),
    Sepia(f32),
    Svg(Box<SvgFilter>),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DropShadow {
    pub offset: Point,
    /// The Gaussian's standard deviation: half of the blur radius of `text-shadow`.
    pub sigma: f32,
    pub color: Color,
}

/// How many standard deviations a blur reaches.
pub const BLUR_REACH: f32 = 3.0;

impl DropShadow {
    /// `content` together with its shadow.
    pub fn grow(&self, content: Rect) -> Rect {
        content.union(&content.translate(self.offset).inflate(self.sigma * BLUR_REACH))
    }
}

impl Filter {
    /// The area that the result can cover, given the area of the input.
    pub fn grow(&self, content: Rect) -> Rect {
        match self {
            Self::Svg(filter) => filter.transform.apply_rect(&filter.region),
            _ if content.is_empty() => content,
            Self::Blur(sigma) => content.inflate(sigma * BLUR_REACH),
            Self::DropShadow(shadow) => shadow.grow(content),
            _ => content,
        }
    }

    /// For a filter that only changes colours: four rows of (r, g, b, a, constant) on straight channels from 0 to 1.
    pub fn color_matrix(&self) -> Option<[[f32; 5]; 4]> {
        const LUMA: [f32; 3] = [0.213, 0.715, 0.072];
        const SEPIA: [[f32; 3]; 3] = [[0.393, 0.769, 0.189], [0.349, 0.686, 0.168], [0.272, 0.534, 0.131]];
        const QUARTER_TURN: [[f32; 3]; 3] = [[-0.213, -0.715, 0.928], [0.143, 0.140, -0.283], [-0.787, 0.715, 0.072]];
        let same = |row: usize, column: usize| f32::from(row == column);
        let matrix = |cell: &dyn Fn(usize, usize) -> f32, constant: f32, alpha: f32| {
            let row = |row| [cell(row, 0), cell(row, 1), cell(row, 2), 0.0, constant];
            Some([row(0), row(1), row(2), [0.0, 0.0, 0.0, alpha, 0.0]])
        };
        let linear = |slope: f32, constant: f32| matrix(&|r, c| same(r, c) * slope, constant, 1.0);
        let saturate = |amount: f32| matrix(&|r, c| lerp(LUMA[c], same(r, c), amount), 0.0, 1.0);
        match *self {
            Self::Brightness(amount) => linear(amount, 0.0),
            Self::Contrast(amount) => linear(amount, 0.5 - amount / 2.0),
            Self::Invert(amount) => linear(1.0 - 2.0 * amount.min(1.0), amount.min(1.0)),
            Self::Opacity(amount) => matrix(&same, 0.0, amount.min(1.0)),
            Self::Saturate(amount) => saturate(amount),
            Self::Grayscale(amount) => saturate(1.0 - amount.min(1.0)),
            Self::Sepia(amount) => matrix(&|r, c| lerp(same(r, c), SEPIA[r][c], amount.min(1.0)), 0.0, 1.0),
            Self::HueRotate(degrees) => {
                let (sin, cos) = libm::sincosf(degrees.to_radians());
                matrix(&|r, c| lerp(LUMA[c], same(r, c), cos) + sin * QUARTER_TURN[r][c], 0.0, 1.0)
            }
            Self::Blur(_) | Self::DropShadow(_) | Self::Svg(_) => None,
        }
    }

    /// Mixes two lists as CSS does, padding the shorter with filters that do nothing. `None` if their kinds differ.
    pub fn mix_lists(from: &[Self], to: &[Self], progress: f32) -> Option<Vec<Self>> {
        let pair = |index: usize| match (from.get(index), to.get(index)) {
            (Some(a), Some(b)) => a.mix(b, progress),
            (Some(a), None) => a.mix(&a.neutral()?, progress),
            (None, b) => b?.neutral()?.mix(b?, progress),
        };
        (0..from.len().max(to.len())).map(pair).collect()
    }

    fn neutral(&self) -> Option<Self> {
        match self {
            Self::DropShadow(_) => Some(Self::DropShadow(DropShadow::default())),
            Self::Brightness(_) | Self::Contrast(_) | Self::Opacity(_) | Self::Saturate(_) => {
                Some(self.amount()?.0(1.0))
            }
            _ => Some(self.amount()?.0(0.0)),
        }
    }

    /// The constructor and argument of a filter that takes one number.
    fn amount(&self) -> Option<(MakeFilter, f32)> {
        Some(match *self {
            Self::Blur(v) => (Self::Blur, v),
            Self::Brightness(v) => (Self::Brightness, v),
            Self::Contrast(v) => (Self::Contrast, v),
            Self::Grayscale(v) => (Self::Grayscale, v),
            Self::HueRotate(v) => (Self::HueRotate, v),
            Self::Invert(v) => (Self::Invert, v),
            Self::Opacity(v) => (Self::Opacity, v),
            Self::Saturate(v) => (Self::Saturate, v),
            Self::Sepia(v) => (Self::Sepia, v),
            Self::DropShadow(_) | Self::Svg(_) => return None,
        })
    }

    fn mix(&self, other: &Self, progress: f32) -> Option<Self> {
        if let (Self::DropShadow(a), Self::DropShadow(b)) = (self, other) {
            return Some(Self::DropShadow(DropShadow {
                offset: Point::new(lerp(a.offset.x, b.offset.x, progress), lerp(a.offset.y, b.offset.y, progress)),
                sigma: lerp(a.sigma, b.sigma, progress).max(0.0),
                color: Rgba::mix(a.color.rgba, b.color.rgba, progress).into(),
            }));
        }
        let ((make, from), (_, to)) = (self.amount()?, other.amount()?);
        let least = if matches!(self, Self::HueRotate(_)) { f32::MIN } else { 0.0 };
        (std::mem::discriminant(self) == std::mem::discriminant(other))
            .then(|| make(lerp(from, to, progress).max(least)))
    }
}

type MakeFilter = fn(f32) -> Filter;

/// An SVG `<filter>` with `filterUnits` and `primitiveUnits` of `userSpaceOnUse`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SvgFilter {
    pub region: Rect,
    pub primitives: Vec<FilterPrimitive>,
    /// From the filter's user space to the group's coordinates.
    #[serde(default, skip_serializing_if = "is_default")]
    pub transform: Transform,
}

/// An `fe…` element. Displays as markup that can neither run nor load anything, whatever a stored scene holds.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FilterPrimitive {
    pub name: String,
    pub attributes: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub children: Vec<FilterPrimitive>,
}

impl fmt::Display for FilterPrimitive {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plain = |text: &str, extra: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || extra.contains(c));
        if !self.name.starts_with("fe") || !plain(&self.name, "") {
            return Ok(());
        }
        write!(f, "<{}", self.name)?;
        for (name, value) in &self.attributes {
            let lower = name.to_ascii_lowercase();
            let active = lower.starts_with("on") || lower == "href" || lower == "style" || lower == "xmlns";
            if name.starts_with(|c: char| c.is_ascii_alphabetic())
                && !active
                && plain(name, "-")
                && plain(value, " .,+-_#%()")
            {
                write!(f, " {name}=\"{value}\"")?;
            }
        }
        f.write_str(">")?;
        self.children.iter().try_for_each(|child| child.fmt(f))?;
        write!(f, "</{}>", self.name)
    }
}
