//! `aspect-ratio` on boxes that are not replaced (CSS Sizing 4). Taffy's own would clip content and cap a set height.

use keyvis_style::Sizing;
use taffy::{LayoutInput, MaybeMath, RequestedAxis, RunMode, SizingMode};

use crate::tree::{BoxId, BoxTree, Kind};

impl BoxTree<'_> {
    pub fn ratio(&self, id: BoxId) -> Option<f32> {
        let own = &self.boxes[id];
        own.style
            .aspect_ratio
            .ratio
            .filter(|ratio| *ratio > 0.0 && own.node.is_some() && !matches!(own.kind, Kind::Replaced(_)))
    }

    /// The width that follows from a known or styled height.
    pub fn width_by_ratio(&self, id: BoxId, inputs: LayoutInput) -> Option<f32> {
        let ratio = self.ratio(id)?;
        let ([size, min, max], outside) =
            (self.styled_sizes(id, inputs.parent_size), self.outside_sizes(id, inputs.parent_size.width));
        let height = inputs.known_dimensions.height.or(size.height.maybe_clamp(min.height, max.height))?;
        Some((height - outside.height) * ratio + outside.width)
    }

    /// The height that follows from the width, or the content's if that is more.
    pub fn height_by_ratio(&mut self, id: BoxId, inputs: LayoutInput) -> Option<f32> {
        let ratio = self.ratio(id).filter(|_| inputs.axis != RequestedAxis::Horizontal)?;
        let ([size, min, max], outside) =
            (self.styled_sizes(id, inputs.parent_size), self.outside_sizes(id, inputs.parent_size.width));
        let width = inputs
            .known_dimensions
            .width
            .or(size.width.maybe_clamp(min.width, max.width))
            .filter(|_| size.height.is_none())?;
        let height = (width - outside.width) / ratio + outside.height;
        let own = &self.boxes[id];
        let may_grow = own.style.min_height == Sizing::Auto && !own.taffy.overflow.y.is_scroll_container();
        // Children sized by a share of this height must not push it out.
        let follows =
            |child: &BoxId| self.boxes[*child].style.height.length().is_some_and(|height| height.as_px().is_none());
        let inner = own.children.iter().flat_map(|&child| {
            if let Kind::Paragraph(text) = &self.boxes[child].kind { text.boxes().collect() } else { vec![child] }
        });
        if !may_grow || own.children.is_empty() || inner.into_iter().any(|child| follows(&child)) {
            return Some(height.maybe_clamp(min.height, max.height));
        }
        let known_dimensions = taffy::Size { width: Some(width), height: None };
        let measuring = LayoutInput {
            run_mode: RunMode::ComputeSize,
            sizing_mode: SizingMode::ContentSize,
            known_dimensions,
            ..inputs
        };
        Some(self.compute_content(id, measuring, None).size.height.max(height).maybe_clamp(min.height, max.height))
    }
}
