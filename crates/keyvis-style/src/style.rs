//! Values that are read from several properties together.

use keyvis_scene::{BlendMode, MaskComposite, Point, Rgba, Sides};

use crate::FontUnits;
use crate::properties::ComputedStyle;
use crate::values::*;

/// The entry for a layer or an animation, from a list that repeats to cover them all.
pub fn cycled<T: Clone>(list: &[T], index: usize) -> T {
    list[index % list.len()].clone()
}

impl ComputedStyle {
    /// `None` is `auto`.
    pub fn margin(&self) -> Sides<Option<Length>> {
        Sides { top: self.margin_top, right: self.margin_right, bottom: self.margin_bottom, left: self.margin_left }
    }

    pub fn padding(&self) -> Sides<Length> {
        Sides { top: self.padding_top, right: self.padding_right, bottom: self.padding_bottom, left: self.padding_left }
    }

    /// `None` is `auto`.
    pub fn inset(&self) -> Sides<Option<Length>> {
        Sides { top: self.top, right: self.right, bottom: self.bottom, left: self.left }
    }

    pub fn border_width(&self) -> Sides {
        let (top, right) = (self.border_top_width, self.border_right_width);
        Sides { top, right, bottom: self.border_bottom_width, left: self.border_left_width }
    }

    pub fn border_style(&self) -> Sides<BorderStyle> {
        let (top, right) = (self.border_top_style, self.border_right_style);
        Sides { top, right, bottom: self.border_bottom_style, left: self.border_left_style }
    }

    pub fn border_color(&self) -> Sides<Rgba> {
        let (top, right) = (self.border_top_color.rgba, self.border_right_color.rgba);
        Sides { top, right, bottom: self.border_bottom_color.rgba, left: self.border_left_color.rgba }
    }

    /// The corners of a box of this size, clockwise from the top left.
    pub fn radii(&self, width: f32, height: f32) -> [Point; 4] {
        [
            &self.border_top_left_radius,
            &self.border_top_right_radius,
            &self.border_bottom_right_radius,
            &self.border_bottom_left_radius,
        ]
        .map(|corner| corner.resolve(width, height))
    }

    /// Front to back. There is always one, perhaps with no image; the colour is clipped as the last is.
    pub fn backgrounds(&self) -> impl DoubleEndedIterator<Item = Layer> {
        self.background_image.iter().enumerate().map(|(index, image)| Layer {
            image: image.clone(),
            position: Pair {
                x: cycled(&self.background_position_x, index),
                y: cycled(&self.background_position_y, index),
            },
            size: cycled(&self.background_size, index),
            repeat: cycled(&self.background_repeat, index),
            origin: cycled(&self.background_origin, index),
            clip: cycled(&self.background_clip, index),
            attachment: cycled(&self.background_attachment, index),
            blend: cycled(&self.background_blend_mode, index),
            mode: MaskMode::MatchSource,
            composite: MaskComposite::Add,
        })
    }

    pub fn has_mask(&self) -> bool {
        self.mask_image.iter().any(|image| *image != CssImage::None)
    }

    /// Front to back. They mean nothing unless [`Self::has_mask`].
    pub fn masks(&self) -> impl DoubleEndedIterator<Item = Layer> {
        self.mask_image.iter().enumerate().map(|(index, image)| Layer {
            image: image.clone(),
            position: cycled(&self.mask_position, index),
            size: cycled(&self.mask_size, index),
            repeat: cycled(&self.mask_repeat, index),
            origin: cycled(&self.mask_origin, index),
            clip: cycled(&self.mask_clip, index),
            attachment: Attachment::Scroll,
            blend: BlendMode::Normal,
            mode: cycled(&self.mask_mode, index),
            composite: cycled(&self.mask_composite, index),
        })
    }

    /// `translate`, `rotate`, `scale` and `transform` as one list, outermost first.
    pub fn transform_functions(&self) -> impl Iterator<Item = TransformFunction> {
        let translate = self.translate.map(TransformFunction::Translate);
        let (rotate, scale) = (self.rotate.map(TransformFunction::Rotate), self.scale.map(TransformFunction::Scale));
        [translate, rotate, scale].into_iter().flatten().chain(self.transform.iter().copied())
    }

    pub fn has_transform(&self) -> bool {
        self.transform_functions().next().is_some() || self.offset_path != ClipPath::None
    }

    /// In pixels, given the units of its font.
    pub(crate) fn line_height_in(&self, units: FontUnits) -> f32 {
        match self.line_height {
            LineHeight::Px(height) => height,
            LineHeight::Times(factor) => factor * self.font_size,
            LineHeight::Normal => units.line * self.font_size,
        }
    }

    /// Whether it is the containing block of all positioned descendants. Transforms do not apply to an inline box.
    pub fn contains_fixed(&self, is_transformable: bool) -> bool {
        let is_transformed = || {
            self.has_transform()
                || self.perspective.is_some()
                || self.transform_style == TransformStyle::Preserve3d
                || self.will_change.containing_block
                || self.contain.layout
                || self.contain.paint
        };
        !self.filter.is_empty() || !self.backdrop_filter.is_empty() || (is_transformable && is_transformed())
    }

    /// The OpenType features of `font-kerning`, `font-variant-*` and `font-feature-settings`. A later one wins.
    pub fn font_features(&self) -> impl Iterator<Item = FontSetting> {
        let caps: &[&[u8; 4]] = match self.font_variant_caps {
            FontVariantCaps::Normal => &[],
            FontVariantCaps::SmallCaps => &[b"smcp"],
            FontVariantCaps::AllSmallCaps => &[b"smcp", b"c2sc"],
            FontVariantCaps::PetiteCaps => &[b"pcap"],
            FontVariantCaps::AllPetiteCaps => &[b"pcap", b"c2pc"],
            FontVariantCaps::Unicase => &[b"unic"],
            FontVariantCaps::TitlingCaps => &[b"titl"],
        };
        let kerning = (self.font_kerning == FontKerning::None).then_some(FontSetting { tag: *b"kern", value: 0.0 });
        let lists = [
            &self.font_variant_ligatures,
            &self.font_variant_numeric,
            &self.font_variant_east_asian,
            &self.font_variant_position,
            &self.font_feature_settings,
        ];
        let caps = caps.iter().map(|tag| FontSetting { tag: **tag, value: 1.0 });
        kerning.into_iter().chain(caps).chain(lists.into_iter().flat_map(|list| list.iter().copied()))
    }
}
