//! The rules by which one computed value changes another.

use keyvis_scene::Diagnostic;

use crate::limits::{MAX_GRID_TRACKS, exceeded};
use crate::longhand::INITIAL;
use crate::parse::text::LARGEST_FONT_SIZE;
use crate::values::*;
use crate::{ComputedStyle, FontUnits};

impl ComputedStyle {
    fn lines(&mut self) -> [(BorderStyle, &mut f32); 6] {
        [
            (self.border_top_style, &mut self.border_top_width),
            (self.border_right_style, &mut self.border_right_width),
            (self.border_bottom_style, &mut self.border_bottom_width),
            (self.border_left_style, &mut self.border_left_width),
            (self.outline_style, &mut self.outline_width),
            (self.column_rule_style, &mut self.column_rule_width),
        ]
    }

    /// Gives each line the width that it has once it is given a style.
    pub(crate) fn restore_line_widths(&mut self) {
        self.lines().into_iter().for_each(|(_, width)| *width = INITIAL.border_top_width);
    }

    pub(crate) fn drop_unstyled_lines(&mut self) {
        for (style, width) in self.lines() {
            *width = if matches!(style, BorderStyle::None | BorderStyle::Hidden) { 0.0 } else { width.max(0.0) };
        }
    }

    pub(crate) fn zoom_inherited_lengths(&mut self) {
        const MOST: f32 = 1000.0;
        if self.zoom == 1.0 {
            return;
        }
        let total = (self.total_zoom() * self.zoom).clamp(MOST.recip(), MOST);
        let factor = total / self.total_zoom();
        self.origins.zoom = Some(total);
        for length in [&mut self.font_size, &mut self.letter_spacing, &mut self.word_spacing] {
            *length *= factor;
        }
        if let LineHeight::Px(height) = &mut self.line_height {
            *height *= factor;
        }
    }

    /// Makes its capitals reach from the top of the first line's down to the last line's baseline.
    pub(crate) fn enlarge_initial_letter(&mut self, parent: &Self, font_units: &dyn Fn(&Self) -> FontUnits) {
        let is_in_line = self.display == Display::Inline && !self.position.is_out_of_flow();
        self.initial_letter.take_if(|_| !is_in_line || parent.writing_mode != WritingMode::HorizontalTb);
        let Some(lines) = self.initial_letter else { return };
        let around = font_units(parent);
        let height = (lines - 1.0) * parent.line_height_in(around) + around.cap * parent.font_size;
        self.font_size = (height / font_units(self).cap).min(LARGEST_FONT_SIZE);
        self.float = if parent.direction == Direction::Ltr { Float::Left } else { Float::Right };
        self.text_indent = Length::ZERO;
    }

    /// `is_legacy_box` tells that `display` was written as `-webkit-box`.
    pub(crate) fn adjust(&mut self, parent: &Self, is_root: bool, is_legacy_box: bool) {
        self.follow_color();
        self.drop_unstyled_lines();
        self.font_size = self.font_size.max(0.0);
        self.combine_upright();
        self.adjust_display(parent, is_root, is_legacy_box);
        self.adjust_overflow();
        self.fold(parent);
        self.contain.inline_size |= self.container_type != ContainerType::Normal;
        self.contain.block_size |= self.container_type == ContainerType::Size;
        if self.text_align == TextAlign::CenterBlocks && matches!(self.display, Display::Table | Display::InlineTable) {
            self.text_align = TextAlign::Start;
        }
        self.add_decoration();
    }

    fn fold(&mut self, parent: &Self) {
        if self.content_visibility == ContentVisibility::Hidden {
            self.contain = Containment { layout: true, paint: true, inline_size: true, block_size: true };
        }
        self.origins.is_folded |= parent.content_visibility == ContentVisibility::Hidden;
        if self.origins.is_folded {
            (self.visibility, self.animation_name) = (Visibility::Hidden, INITIAL.animation_name.clone());
            (self.counter_increment, self.counter_set) = Default::default();
        }
    }

    fn combine_upright(&mut self) {
        if self.text_combine_upright == TextCombine::All
            && self.writing_mode != WritingMode::HorizontalTb
            && self.display == Display::Inline
        {
            (self.display, self.writing_mode) = (Display::InlineBlock, WritingMode::HorizontalTb);
            (self.line_height, self.letter_spacing, self.text_wrap_mode) =
                (LineHeight::Times(1.0), 0.0, TextWrapMode::NoWrap);
            self.text_indent = Length::ZERO;
        }
    }

    fn adjust_display(&mut self, parent: &Self, is_root: bool, is_legacy_box: bool) {
        if !is_legacy_box || self.box_orient == BoxOrient::Horizontal {
            self.line_clamp = None;
        } else if self.line_clamp.is_some() {
            self.display = if self.display == Display::Flex { Display::FlowRoot } else { Display::InlineBlock };
        } else {
            self.flex_direction = FlexDirection::Column;
        }
        if self.position.is_out_of_flow() || parent.origins.has_items {
            self.float = Float::None;
        }
        self.was_inline = self.display.is_inline_level();
        if is_root && self.display == Display::Contents {
            self.display = Display::Block;
        }
        if is_root || self.position.is_out_of_flow() || self.float != Float::None || parent.origins.has_items {
            self.display = self.display.blockified();
        }
        self.origins.has_items =
            if self.display == Display::Contents { parent.origins.has_items } else { self.display.is_flex_or_grid() };
    }

    /// A box cannot scroll along one axis and spill along the other.
    fn adjust_overflow(&mut self) {
        let scrolls = |overflow| !matches!(overflow, Overflow::Visible | Overflow::Clip);
        if scrolls(self.overflow_x) || scrolls(self.overflow_y) {
            for overflow in [&mut self.overflow_x, &mut self.overflow_y] {
                *overflow = match *overflow {
                    Overflow::Visible => Overflow::Auto,
                    Overflow::Clip => Overflow::Hidden,
                    other => other,
                };
            }
        }
    }

    fn add_decoration(&mut self) {
        let is_atomic = self.display.is_inline_level() && self.display != Display::Inline;
        if is_atomic || self.position.is_out_of_flow() || self.float != Float::None {
            self.decorations = List::default();
        }
        if self.text_decoration_line != DecorationLines::default() {
            let own = Decoration {
                lines: self.text_decoration_line,
                style: self.text_decoration_style,
                color: self.text_decoration_color.rgba,
                thickness: self.text_decoration_thickness,
                underline_offset: self.text_underline_offset,
                font_size: self.font_size,
            };
            self.decorations = self.decorations.iter().copied().chain([own]).collect();
        }
    }

    /// How many tracks its templates hold, unless its grid is past the limit.
    pub(crate) fn checked_tracks(&self) -> Result<usize, Diagnostic> {
        let templates = [&self.grid_template_columns, &self.grid_template_rows]
            .into_iter()
            .flatten()
            .map(|template| template.entries.len());
        let areas = self.grid_template_areas.iter().map(|areas| usize::from(areas.rows.max(areas.columns)));
        let lines =
            [&self.grid_row_start, &self.grid_row_end, &self.grid_column_start, &self.grid_column_end].map(|line| {
                match line {
                    GridLine::Auto => 0,
                    GridLine::Line(index) | GridLine::NamedLine(_, index) => {
                        usize::from(index.unsigned_abs()).saturating_sub(1)
                    }
                    GridLine::Span(count) | GridLine::NamedSpan(_, count) => usize::from(*count),
                }
            });
        let columns = self.column_count.map(|count| count as usize);
        let tracks: usize = templates.clone().sum();
        if templates.chain(areas).chain(lines).chain(columns).any(|tracks| tracks > MAX_GRID_TRACKS) {
            return Err(exceeded("a grid has too many tracks", MAX_GRID_TRACKS, "use fewer rows and columns"));
        }
        Ok(tracks)
    }
}
