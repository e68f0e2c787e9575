//! The size of images, drawings and the like (CSS 2, "inline, replaced elements").

use taffy::{AvailableSpace, LayoutInput, LayoutOutput, MaybeMath, RequestedAxis, Size, SizingMode};

use crate::NaturalSize;
use crate::tree::{BoxId, BoxTree};

const DEFAULT_SIZE: Size<f32> = Size { width: 300.0, height: 150.0 };

impl BoxTree<'_> {
    pub fn compute_replaced(&self, id: BoxId, natural: NaturalSize, inputs: LayoutInput) -> LayoutOutput {
        let outside = self.padding_and_border(id, inputs.parent_size.width).sum_axes();
        let [mut size, mut min, mut max] =
            self.styled_sizes(id, inputs.parent_size).map(|size| size.maybe_sub(outside));
        // Asked for its content's size on one axis, it still keeps to its style on the other.
        for limit in
            [&mut size, &mut min, &mut max].into_iter().filter(|_| inputs.sizing_mode == SizingMode::ContentSize)
        {
            *(if inputs.axis == RequestedAxis::Vertical { &mut limit.height } else { &mut limit.width }) = None;
        }
        let known = inputs.known_dimensions.maybe_sub(outside);
        let given = known.or(size.maybe_clamp(min, max));
        let wanted = self.boxes[id].style.aspect_ratio;
        let ratio = if wanted.auto { natural.ratio.or(wanted.ratio) } else { wanted.ratio.or(natural.ratio) }
            .filter(|ratio| *ratio > 0.0);
        let clamp_width = |width: f32| width.maybe_clamp(min.width, max.width);
        let clamp_height = |height: f32| height.maybe_clamp(min.height, max.height);

        let room = match inputs.available_space.width {
            AvailableSpace::Definite(room) => room,
            AvailableSpace::MaxContent => {
                inputs.parent_size.width.unwrap_or(if self.is_compressible(id) { DEFAULT_SIZE.width } else { 0.0 })
            }
            AvailableSpace::MinContent => 0.0,
        };
        let is_squeezed = inputs.available_space.width == AvailableSpace::MinContent
            && inputs.parent_size.width.is_none()
            && self.is_compressible(id);
        // A height that flexing gave it says nothing about the width that it needs.
        let is_flexed =
            size.height.is_none() && inputs.parent_size.width.is_none() && !inputs.available_space.width.is_definite();
        let width = given.width.unwrap_or_else(|| {
            match (ratio, given.height.filter(|_| !is_flexed || natural.width.is_some())) {
                _ if is_squeezed => clamp_width(0.0),
                (Some(ratio), Some(height)) => clamp_width(height * ratio),
                // With a ratio and no size, a drawing fills the room.
                (Some(ratio), None) => {
                    let width =
                        natural.width.or(natural.height.map(|height| height * ratio)).unwrap_or(room - outside.width);
                    clamp_width(clamp_height(clamp_width(width) / ratio) * ratio)
                }
                (None, _) => clamp_width(natural.width.unwrap_or(DEFAULT_SIZE.width)),
            }
        });
        let height = given.height.unwrap_or_else(|| {
            clamp_height(ratio.map(|ratio| width / ratio).or(natural.height).unwrap_or(DEFAULT_SIZE.height))
        });
        LayoutOutput::from_outer_size(Size { width, height }.map(|side| side.max(0.0)) + outside)
    }
}
