//! Where taffy would size a flex or grid item otherwise than Chromium does.

use keyvis_style::{Align, ComputedStyle, Display, Length, Sizing};
use taffy::{AlignSelf, Dimension, FlexDirection};

use crate::NaturalSize;
use crate::convert::flex_direction;
use crate::tree::{Kind, LayoutBox};

pub(crate) fn adjust(item: &mut LayoutBox, container: &ComputedStyle) {
    let align = if item.style.align_self == Align::Auto { container.align_items } else { item.style.align_self };
    // In a grid, taffy asks for baselines before it knows how the text wraps.
    item.aligns_by_last_line =
        align == Align::LastBaseline && matches!(container.display, Display::Flex | Display::InlineFlex);
    match (container.display, flex_direction(container)) {
        (Display::Grid | Display::InlineGrid, _) => in_grid(item, container),
        (_, FlexDirection::Row | FlexDirection::RowReverse) => in_row(item),
        (_, FlexDirection::Column | FlexDirection::ColumnReverse) => in_column(item),
    }
}

/// With a ratio, `normal` alignment stretches only the side that the other follows from.
fn in_grid(LayoutBox { style, taffy, .. }: &mut LayoutBox, container: &ComputedStyle) {
    if style.aspect_ratio.ratio.is_none() {
        return;
    }
    let is_normal = |own, all| matches!((own, all), (Align::Normal, _) | (Align::Auto, Align::Normal));
    if is_normal(style.align_self, container.align_items) {
        taffy.align_self = Some(AlignSelf::START);
    }
    if style.height != Sizing::Auto && is_normal(style.justify_self, container.justify_items) {
        taffy.justify_self = Some(AlignSelf::START);
    }
}

/// A drawing with only a ratio starts out as wide as the row.
fn in_row(LayoutBox { style, taffy, kind, .. }: &mut LayoutBox) {
    let has_only_ratio = matches!(kind, Kind::Replaced(NaturalSize { width: None, height: None, ratio: Some(_) }));
    if has_only_ratio && [style.width, style.height, style.flex_basis] == [Sizing::Auto; 3] {
        taffy.flex_basis = Dimension::percent(1.0);
    }
}

/// An item that may be shorter than its content adds only its basis to the column's own height.
fn in_column(LayoutBox { style, taffy, .. }: &mut LayoutBox) {
    let may_be_shorter = style.min_height.length().is_some() || taffy.overflow.y.is_scroll_container();
    let has_fixed_basis = style.flex_basis.length().and_then(Length::as_px).is_some();
    if may_be_shorter && has_fixed_basis && style.aspect_ratio.ratio.is_none() && !style.position.is_out_of_flow() {
        taffy.size.height = taffy.flex_basis;
    }
}
