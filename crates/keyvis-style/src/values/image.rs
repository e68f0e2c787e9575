//! Colours, images, and the layers of backgrounds and masks.

use std::sync::Arc;

use keyvis_scene::{BlendMode, MaskComposite, Rgba};

use super::{Attachment, BoxArea, ColorSpace, HueMethod, Length, MaskMode, Name, Pair, RadialExtent, Repeat};

/// The value of a colour property.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct CssColor {
    /// Always the colour to draw.
    pub rgba: Rgba,
    /// It is `currentcolor`, and so follows `color` where it is inherited.
    pub is_current: bool,
}

impl From<Rgba> for CssColor {
    fn from(rgba: Rgba) -> Self {
        Self { rgba, is_current: false }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum CssImage {
    None,
    /// Ready for [`crate::Resources::load`], or `#id` for an element of the page.
    Url(Name),
    Gradient(Arc<CssGradient>),
}

#[derive(Debug, Clone, PartialEq)]
pub struct CssGradient {
    pub kind: GradientKind,
    /// At least one. A stop with two positions is written as two stops.
    pub stops: Vec<ColorStop>,
    pub repeating: bool,
    pub interpolation: Interpolation,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum GradientKind {
    /// Degrees clockwise from straight up; `to bottom` is 180.
    Linear(f32),
    /// Towards a corner, at an angle that depends on the box.
    LinearToCorner {
        right: bool,
        bottom: bool,
    },
    Radial {
        size: RadialSize,
        center: Pair,
    },
    /// The positions of its stops are shares of a turn.
    Conic {
        from: f32,
        center: Pair,
    },
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum RadialSize {
    Circle(RadialExtent),
    Ellipse(RadialExtent),
    /// Equal pixels for a circle.
    Radii(Pair),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ColorStop {
    pub color: Rgba,
    /// The red, green and blue of a colour outside sRGB, unclipped. A gradient is clipped only after it is mixed.
    pub wide: Option<[f32; 3]>,
    pub position: Option<Length>,
    /// Where the colour is halfway between the stop before and this one.
    pub hint: Option<Length>,
}

/// The space in which a gradient mixes its colours.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Interpolation {
    pub space: ColorSpace,
    pub hue: HueMethod,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum LayerSize {
    Cover,
    Contain,
    /// Width and height; `None` is `auto`.
    Explicit(Option<Length>, Option<Length>),
}

/// One layer of a background or a mask.
#[derive(Debug, Clone, PartialEq)]
pub struct Layer {
    pub image: CssImage,
    /// Percentages are of the room that the image leaves.
    pub position: Pair,
    pub size: LayerSize,
    /// Across, and down.
    pub repeat: (Repeat, Repeat),
    pub origin: BoxArea,
    pub clip: BoxArea,
    /// Of a background.
    pub attachment: Attachment,
    /// Of a background.
    pub blend: BlendMode,
    /// Of a mask.
    pub mode: MaskMode,
    /// Of a mask.
    pub composite: MaskComposite,
}

/// A side of `border-image-width` or `-outset`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum BorderImageSide {
    Auto,
    /// A multiple of the border's width.
    Times(f32),
    Length(Length),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct BorderImageSlice {
    /// Pixels of the image, or shares of it.
    pub offsets: keyvis_scene::Sides<Length>,
    pub fill: bool,
}

/// An SVG `fill` or `stroke`.
#[derive(Debug, Clone, PartialEq)]
pub enum SvgPaint {
    None,
    Color(CssColor),
    /// A gradient or pattern by its id, without the `#`, and the colour to use if there is none.
    Server(Name, Option<Rgba>),
    ContextFill,
    ContextStroke,
}
