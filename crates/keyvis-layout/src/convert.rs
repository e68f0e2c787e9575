//! Computed styles, as taffy's.

use keyvis_scene::Sides;
use keyvis_style as css;
use keyvis_style::{
    Align, Breadth, ComputedStyle, GridLine, GridTemplate, Length, Sizing, TrackEntry, TrackSize, WritingMode,
};
use taffy::prelude::*;
use taffy::{
    CalcHandle, Contain, ContainingBlockClaims, GridTemplateArea, GridTemplateAreas, GridTemplateRepetition, Overflow,
    Point,
};

/// A handle is a place in the list of lengths, kept clear of zero and of the three bits that hold taffy's tag.
pub(crate) fn calc_length(calcs: &[Length], handle: CalcHandle) -> &Length {
    &calcs[(handle.to_bits() >> 3) as usize - 1]
}

pub(crate) fn rect<T>(sides: Sides<T>) -> Rect<T> {
    Rect { left: sides.left, right: sides.right, top: sides.top, bottom: sides.bottom }
}

pub(crate) fn sides(rect: Rect<f32>) -> Sides {
    Sides { left: rect.left, right: rect.right, top: rect.top, bottom: rect.bottom }
}

/// Which positioned descendants a box is the containing block of.
pub(crate) fn containing_claims(style: &ComputedStyle, is_transformable: bool) -> ContainingBlockClaims {
    let fixed = style.contains_fixed(is_transformable);
    ContainingBlockClaims { absolute: fixed || style.position != css::Position::Static, fixed }
}

/// The style of an anonymous block inside a box of this style.
pub(crate) fn anonymous(parent: &ComputedStyle) -> Style {
    let direction = if parent.direction == css::Direction::Rtl { taffy::Direction::Rtl } else { taffy::Direction::Ltr };
    Style { display: Display::Block, direction, ..Style::DEFAULT }
}

/// Makes a block stack its children sideways, as vertical writing does. Their margins then do not collapse.
pub(crate) fn stack_sideways(style: &mut Style, mode: WritingMode) {
    style.display = Display::Flex;
    style.flex_direction = if mode == WritingMode::VerticalRl { FlexDirection::RowReverse } else { FlexDirection::Row };
    (style.flex_wrap, style.gap, style.align_items) = (FlexWrap::NoWrap, Size::zero(), AlignItems::NORMAL);
    (style.justify_content, style.align_content) = (JustifyContent::NORMAL, AlignContent::NORMAL);
}

pub(crate) struct Converter<'a> {
    pub calcs: &'a mut Vec<Length>,
}

impl Converter<'_> {
    pub fn style(&mut self, css: &ComputedStyle) -> Style {
        let mut style = Style {
            display: match css.display {
                css::Display::Flex | css::Display::InlineFlex => Display::Flex,
                css::Display::Grid | css::Display::InlineGrid => Display::Grid,
                css::Display::Block | css::Display::ListItem => Display::Block,
                _ => Display::FlowRoot,
            },
            item_is_table: matches!(css.display, css::Display::Table | css::Display::InlineTable),
            box_sizing: if css.box_sizing == css::BoxSizing::BorderBox {
                BoxSizing::BorderBox
            } else {
                BoxSizing::ContentBox
            },
            overflow: Point { x: css.overflow_x, y: css.overflow_y }.map(|overflow| match overflow {
                css::Overflow::Visible => Overflow::Visible,
                css::Overflow::Clip => Overflow::Clip,
                _ => Overflow::Hidden,
            }),
            contain: if css.contain.layout || css.contain.paint || css.contain.inline_size {
                Contain::PAINT
            } else {
                Contain::NONE
            },
            float: match css.float {
                css::Float::None => taffy::Float::None,
                css::Float::Left => taffy::Float::Left,
                css::Float::Right => taffy::Float::Right,
            },
            clear: match css.clear {
                css::Clear::None => taffy::Clear::None,
                css::Clear::Left => taffy::Clear::Left,
                css::Clear::Right => taffy::Clear::Right,
                css::Clear::Both => taffy::Clear::Both,
            },
            position: match css.position {
                css::Position::Static => Position::Static,
                css::Position::Relative => Position::Relative,
                css::Position::Absolute => Position::Absolute,
                css::Position::Fixed => Position::Fixed,
                css::Position::Sticky => Position::Sticky,
            },
            inset: rect(css.inset().map(|side| self.or_auto(side.as_ref()))),
            size: Size { width: self.dimension(&css.width), height: self.dimension(&css.height) },
            min_size: Size {
                width: self.or_auto(css.min_width.length()),
                height: self.or_auto(css.min_height.length()),
            },
            max_size: Size {
                width: self.or_auto(css.max_width.length()),
                height: self.or_auto(css.max_height.length()),
            },
            margin: rect(css.margin().map(|side| self.or_auto(side.as_ref()))),
            padding: rect(css.padding().map(|side| self.length(side))),
            border: rect(css.border_width().map(|&width| LengthPercentage::length(width))),
            align_items: align_item(css.align_items).unwrap_or(AlignItems::NORMAL),
            align_self: align_item(css.align_self),
            justify_items: align_item(css.justify_items).unwrap_or(AlignItems::NORMAL),
            justify_self: align_item(css.justify_self),
            align_content: align_content(css.align_content),
            justify_content: align_content(css.justify_content),
            gap: Size {
                width: self.length(&css.column_gap.unwrap_or_default()),
                height: self.length(&css.row_gap.unwrap_or_default()),
            },
            text_align: if css.text_align == css::TextAlign::CenterBlocks {
                taffy::TextAlign::LegacyCenter
            } else {
                taffy::TextAlign::Auto
            },
            flex_direction: flex_direction(css),
            flex_wrap: match css.flex_wrap {
                css::FlexWrap::NoWrap => FlexWrap::NoWrap,
                css::FlexWrap::Wrap => FlexWrap::Wrap,
                css::FlexWrap::WrapReverse => FlexWrap::WrapReverse,
            },
            flex_basis: self.dimension(&css.flex_basis),
            flex_grow: css.flex_grow,
            flex_shrink: css.flex_shrink,
            grid_row: Line { start: placement(&css.grid_row_start), end: placement(&css.grid_row_end) },
            grid_column: Line { start: placement(&css.grid_column_start), end: placement(&css.grid_column_end) },
            ..anonymous(css)
        };
        if let Some(ratio) = css.aspect_ratio.ratio {
            // A set height gives the width, so a block must not stretch; a greatest height caps the width too.
            style.item_is_table |= css.height != Sizing::Auto;
            let cap = css
                .max_height
                .length()
                .and_then(Length::as_px)
                .filter(|_| (css.width, css.max_width) == (Sizing::Auto, Sizing::Auto));
            style.max_size.width =
                cap.map_or(style.max_size.width, |height| LengthPercentageAuto::length(height * ratio));
        }
        if style.display == Display::Grid {
            self.add_grid(css, &mut style);
        }
        style
    }

    fn add_grid(&mut self, css: &ComputedStyle, style: &mut Style) {
        (style.grid_template_columns, style.grid_template_column_names) =
            self.template(css.grid_template_columns.as_deref());
        (style.grid_template_rows, style.grid_template_row_names) = self.template(css.grid_template_rows.as_deref());
        style.grid_auto_columns = self.tracks(&css.grid_auto_columns);
        style.grid_auto_rows = self.tracks(&css.grid_auto_rows);
        style.grid_auto_flow = match (css.grid_auto_flow.column, css.grid_auto_flow.dense) {
            (false, false) => GridAutoFlow::Row,
            (false, true) => GridAutoFlow::RowDense,
            (true, false) => GridAutoFlow::Column,
            (true, true) => GridAutoFlow::ColumnDense,
        };
        style.grid_template_areas = css.grid_template_areas.as_ref().map(|grid| {
            let areas = grid.areas.iter().map(|area| GridTemplateArea {
                name: area.name.to_string(),
                row_start: area.row_start,
                row_end: area.row_end,
                column_start: area.column_start,
                column_end: area.column_end,
            });
            GridTemplateAreas { areas: areas.collect(), row_count: grid.rows, column_count: grid.columns }
        });
    }

    fn template(&mut self, template: Option<&GridTemplate>) -> (Vec<GridTemplateComponent<String>>, Vec<Vec<String>>) {
        let Some(template) = template.filter(|template| !template.subgrid) else { return Default::default() };
        let entries = template.entries.iter().map(|entry| match entry {
            TrackEntry::Single(size) => GridTemplateComponent::Single(self.track(size)),
            TrackEntry::AutoRepeat { fit, tracks, line_names } => {
                GridTemplateComponent::Repeat(GridTemplateRepetition {
                    count: if *fit { RepetitionCount::AutoFit } else { RepetitionCount::AutoFill },
                    tracks: self.tracks(tracks),
                    line_names: names(line_names),
                })
            }
        });
        (entries.collect(), names(&template.line_names))
    }

    fn tracks(&mut self, sizes: &[TrackSize]) -> Vec<TrackSizingFunction> {
        sizes.iter().map(|size| self.track(size)).collect()
    }

    fn track(&mut self, size: &TrackSize) -> TrackSizingFunction {
        let min = match &size.min {
            Breadth::MinContent => MinTrackSizingFunction::min_content(),
            Breadth::MaxContent => MinTrackSizingFunction::max_content(),
            Breadth::Length(length) => self.length(length).into(),
            _ => MinTrackSizingFunction::auto(),
        };
        let max = match &size.max {
            Breadth::Auto => MaxTrackSizingFunction::auto(),
            Breadth::MinContent => MaxTrackSizingFunction::min_content(),
            Breadth::MaxContent => MaxTrackSizingFunction::max_content(),
            Breadth::Length(length) => self.length(length).into(),
            Breadth::Fr(share) => MaxTrackSizingFunction::fr(*share),
            Breadth::FitContent(limit) => MaxTrackSizingFunction::fit_content(self.length(limit)),
        };
        TrackSizingFunction { min, max }
    }

    fn length(&mut self, length: &Length) -> LengthPercentage {
        match (length.as_px(), length.as_share()) {
            (Some(pixels), _) => LengthPercentage::length(crate::snap(pixels)),
            (_, Some(share)) => LengthPercentage::percent(share),
            _ => {
                self.calcs.push(*length);
                LengthPercentage::calc(CalcHandle::from_bits((self.calcs.len() as u64) << 3))
            }
        }
    }

    fn or_auto(&mut self, length: Option<&Length>) -> LengthPercentageAuto {
        length.map_or(LengthPercentageAuto::AUTO, |length| self.length(length).into())
    }

    fn dimension(&mut self, sizing: &Sizing) -> Dimension {
        match sizing {
            Sizing::Auto => Dimension::AUTO,
            Sizing::Length(length) => self.length(length).into(),
            Sizing::MinContent => Dimension::min_content(),
            Sizing::MaxContent => Dimension::max_content(),
            Sizing::FitContent => Dimension::fit_content(),
            Sizing::Stretch => Dimension::stretch(),
        }
    }
}

/// In vertical writing a row runs downwards, and a column the way that lines are stacked.
pub(crate) fn flex_direction(style: &ComputedStyle) -> FlexDirection {
    use FlexDirection::{Column, ColumnReverse, Row, RowReverse};
    let directions = match style.writing_mode {
        WritingMode::HorizontalTb => [Row, RowReverse, Column, ColumnReverse],
        WritingMode::VerticalRl => [Column, ColumnReverse, RowReverse, Row],
        WritingMode::VerticalLr => [Column, ColumnReverse, Row, RowReverse],
    };
    directions[match style.flex_direction {
        css::FlexDirection::Row => 0,
        css::FlexDirection::RowReverse => 1,
        css::FlexDirection::Column => 2,
        css::FlexDirection::ColumnReverse => 3,
    }]
}

fn names(lines: &[Vec<css::Name>]) -> Vec<Vec<String>> {
    lines.iter().map(|names| names.iter().map(ToString::to_string).collect()).collect()
}

fn placement(line: &GridLine) -> GridPlacement {
    match line {
        GridLine::Auto => GridPlacement::Auto,
        GridLine::Line(index) => GridPlacement::from_line_index(*index),
        GridLine::Span(count) => GridPlacement::Span(*count),
        GridLine::NamedLine(name, index) => GridPlacement::NamedLine(name.to_string(), *index),
        GridLine::NamedSpan(name, count) => GridPlacement::NamedSpan(name.to_string(), *count),
    }
}

fn align_item(align: Align) -> Option<AlignItems> {
    Some(match align {
        Align::Auto => return None,
        Align::Start | Align::Left => AlignItems::START,
        Align::End | Align::Right => AlignItems::END,
        Align::FlexStart => AlignItems::FLEX_START,
        Align::FlexEnd => AlignItems::FLEX_END,
        Align::Center => AlignItems::CENTER,
        Align::Baseline | Align::LastBaseline => AlignItems::BASELINE,
        Align::Stretch => AlignItems::STRETCH,
        Align::Normal | Align::SpaceBetween | Align::SpaceAround | Align::SpaceEvenly => AlignItems::NORMAL,
    })
}

fn align_content(align: Align) -> AlignContent {
    match align {
        Align::Auto | Align::Normal => AlignContent::NORMAL,
        Align::Start | Align::Left | Align::Baseline => AlignContent::START,
        Align::End | Align::Right | Align::LastBaseline => AlignContent::END,
        Align::FlexStart => AlignContent::FLEX_START,
        Align::FlexEnd => AlignContent::FLEX_END,
        Align::Center => AlignContent::CENTER,
        Align::Stretch => AlignContent::STRETCH,
        Align::SpaceBetween => AlignContent::SPACE_BETWEEN,
        Align::SpaceAround => AlignContent::SPACE_AROUND,
        Align::SpaceEvenly => AlignContent::SPACE_EVENLY,
    }
}
