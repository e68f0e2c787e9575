//! Table layout. Rows, cells and all other parts are placed as direct children of the table's box.

mod borders;
mod build;
mod tracks;

use std::ops::Range;

use keyvis_scene::{Point, Rect, Sides};
use keyvis_style::{BoxSizing, CaptionSide, Direction, Display, Sizing, TableLayout, VerticalAlign};
use taffy::{
    AvailableSpace, LayoutInput, LayoutOutput, MaybeMath, OofPositioningArea, RequestedAxis, ResolveOrZero, RunMode,
    Size, SizingMode,
};
use tracks::Demand;

use crate::convert::sides;
use crate::inline::Edges;
use crate::place::Placed;
use crate::tree::{BoxId, BoxTree, Kind};

#[derive(Debug, Default)]
pub(crate) struct Table {
    captions: Vec<BoxId>,
    /// Columns and their groups.
    columns: Vec<Band>,
    row_groups: Vec<Band>,
    rows: Vec<BoxId>,
    cells: Vec<Cell>,
    column_count: usize,
    collapsed: Option<borders::Collapsed>,
    /// The part of the box, above and below, that captions take and the table's own background does not.
    pub caption_room: Sides,
}

#[derive(Debug)]
struct Band {
    id: BoxId,
    tracks: Range<usize>,
}

#[derive(Debug)]
struct Cell {
    id: BoxId,
    rows: Range<usize>,
    columns: Range<usize>,
}

impl Table {
    fn boxes(&self) -> impl Iterator<Item = BoxId> {
        let bands = self.columns.iter().chain(&self.row_groups).map(|band| band.id);
        self.captions.iter().chain(&self.rows).copied().chain(bands).chain(self.cells.iter().map(|cell| cell.id))
    }
}

/// Where the rows, or the columns, lie.
struct Tracks {
    /// The start of each, and one gap past the end of the last.
    starts: Vec<f32>,
    gap: f32,
}

impl Tracks {
    fn new(from: f32, sizes: &[f32], gap: f32) -> Self {
        let mut starts = vec![from + gap];
        sizes.iter().for_each(|size| starts.push(starts[starts.len() - 1] + size + gap));
        Self { starts, gap }
    }

    fn span(&self, tracks: &Range<usize>) -> (f32, f32) {
        let at = |track: usize| self.starts[track.min(self.starts.len() - 1)];
        (at(tracks.start), (at(tracks.end) - self.gap - at(tracks.start)).max(0.0))
    }
}

/// The room that `count` tracks need for the gaps between and around them.
fn gaps(count: usize, gap: f32) -> f32 {
    if count == 0 { 0.0 } else { (count + 1) as f32 * gap }
}

impl BoxTree<'_> {
    pub fn compute_table(&mut self, id: BoxId, inputs: LayoutInput) -> LayoutOutput {
        // Taken out, so that it can be read while its cells are laid out.
        let Kind::Table(mut table) = std::mem::replace(&mut self.boxes[id].kind, Kind::Block) else {
            return LayoutOutput::HIDDEN;
        };
        let output = self.table_layout(id, &mut table, inputs);
        self.boxes[id].kind = Kind::Table(table);
        output
    }

    fn table_layout(&mut self, id: BoxId, table: &mut Table, inputs: LayoutInput) -> LayoutOutput {
        let style = self.boxes[id].style;
        let (gap_x, gap_y) = if table.collapsed.is_some() { (0.0, 0.0) } else { style.border_spacing };
        let outside = self.padding_and_border(id, inputs.parent_size.width);
        let [size, min, max] = if inputs.sizing_mode == SizingMode::InherentSize {
            self.styled_sizes(id, inputs.parent_size)
        } else {
            [Size::NONE; 3]
        };
        let spare = outside.horizontal_axis_sum() + gaps(table.column_count, gap_x);
        let demands =
            self.column_demands(table, style.table_layout == TableLayout::Fixed && style.width != Sizing::Auto, gap_x);
        let narrowest = demands.iter().map(|column| column.min).sum::<f32>() + spare;
        let content_width =
            |space| if space == AvailableSpace::MinContent { narrowest } else { tracks::max_width(&demands) + spare };
        let preferred = size.width.unwrap_or_else(|| crate::fit_content(inputs.available_space.width, content_width));
        let width = inputs.known_dimensions.width.unwrap_or(preferred.maybe_clamp(min.width, max.width)).max(narrowest);
        if inputs.run_mode == RunMode::ComputeSize && inputs.axis == RequestedAxis::Horizontal {
            return LayoutOutput::from_outer_size(Size { width, height: 0.0 });
        }

        let columns = Tracks::new(outside.left, &tracks::distribute(&demands, width - spare), gap_x);
        let mut output = LayoutOutput::from_outer_size(Size::ZERO);
        let above = self.stack_captions(table, CaptionSide::Top, 0.0, width, &mut output);
        let (mut heights, baselines) = self.row_heights(table, &columns, width, gap_y);
        let spare = outside.vertical_axis_sum() + gaps(heights.len(), gap_y);
        let below =
            self.stack_captions(table, CaptionSide::Bottom, 0.0, width, &mut LayoutOutput::from_outer_size(Size::ZERO));
        let least = inputs
            .known_dimensions
            .height
            .map(|height| height - above - below)
            .or(size.height)
            .unwrap_or(0.0)
            .maybe_max(min.height);
        self.stretch_rows(table, &mut heights, least - spare);
        let grid_height = (heights.iter().sum::<f32>() + spare).max(least);
        self.stack_captions(table, CaptionSide::Bottom, above + grid_height, width, &mut output);
        let rows = Tracks::new(above + outside.top, &heights, gap_y);

        output.size = Size { width, height: above + grid_height + below };
        output.baselines.first = heights.first().map(|&height| rows.starts[0] + baselines[0].unwrap_or(height));
        if inputs.run_mode == RunMode::PerformLayout {
            table.caption_room = Sides { top: above, bottom: below, ..Sides::default() };
            self.place_parts(id, table, &Grid { columns, rows, width, baselines }, &mut output);
            output.oof_positioning_area = Some(OofPositioningArea { size: output.size, offset: taffy::Point::ZERO });
        }
        output
    }

    /// Spare height goes to the body's rows that have no height of their own, or else to all.
    fn stretch_rows(&self, table: &Table, heights: &mut [f32], total: f32) {
        let is_header_or_footer = |group: &&Band| self.boxes[group.id].style.display != Display::TableRowGroup;
        let is_flexible = |row: usize| {
            self.boxes[table.rows[row]].style.height == Sizing::Auto
                && !table.row_groups.iter().filter(is_header_or_footer).any(|group| group.tracks.contains(&row))
        };
        let flexible = heights.iter().enumerate().map(|(row, height)| height * f32::from(is_flexible(row)));
        let weights = [flexible.collect(), heights.to_vec(), vec![1.0; heights.len()]];
        tracks::grow(heights, total, weights);
    }

    fn column_demands(&mut self, table: &Table, fixed_layout: bool, gap: f32) -> Vec<Demand> {
        let asked = |tree: &Self, id: BoxId| {
            let (own, outside) = (&tree.boxes[id], tree.padding_and_border(id, None).horizontal_axis_sum());
            let width = own.node.and(own.style.width.length());
            let pixels = width
                .and_then(|width| width.as_px())
                .map(|width| if own.style.box_sizing == BoxSizing::ContentBox { width + outside } else { width });
            Demand {
                min: 0.0,
                max: pixels.unwrap_or(0.0),
                share: width.and_then(|width| width.as_share()),
                fixed: pixels.is_some(),
            }
        };
        let columns =
            table.columns.iter().flat_map(|band| band.tracks.clone().map(|column| (column..column + 1, band.id)));
        let mut demands: Vec<_> = columns
            .filter(|(span, _)| span.end <= table.column_count)
            .map(|(span, id)| (span, asked(self, id)))
            .collect();
        for cell in table.cells.iter().filter(|cell| !fixed_layout || cell.rows.start == 0) {
            let mut demand = asked(self, cell.id);
            if !fixed_layout {
                let limit = self.boxes[cell.id]
                    .node
                    .and(self.boxes[cell.id].style.max_width.length())
                    .and_then(|limit| limit.as_px());
                let [min, max] = [AvailableSpace::MinContent, AvailableSpace::MaxContent]
                    .map(|space| self.measure_width(cell.id, Size::NONE, space).maybe_min(limit));
                demand = Demand { min, max: if demand.fixed { demand.max.max(min) } else { max }, ..demand };
            }
            demands.push((cell.columns.clone(), demand));
        }
        if fixed_layout {
            demands.iter_mut().for_each(|(_, demand)| demand.min = demand.max);
        }
        tracks::column_demands(table.column_count, demands, gap)
    }

    /// Each row's height, and the baseline that its cells share.
    fn row_heights(&mut self, table: &Table, columns: &Tracks, width: f32, gap: f32) -> (Vec<f32>, Vec<Option<f32>>) {
        let asked = |tree: &Self, id: BoxId| {
            let height =
                tree.boxes[id].node.and(tree.boxes[id].style.height.length()).and_then(|height| height.as_px());
            height.map_or(0.0, |height| height + tree.outside_sizes(id, Some(width)).height)
        };
        let mut heights: Vec<f32> = table.rows.iter().map(|&row| asked(self, row)).collect();
        let mut baselines = vec![None; heights.len()];
        let mut measured = Vec::new();
        for cell in &table.cells {
            let (height, baseline) = self.measure_cell(cell, columns, width);
            baselines[cell.rows.start] = baseline.into_iter().chain(baselines[cell.rows.start]).reduce(f32::max);
            measured.push((cell, height, baseline));
        }
        measured.sort_by_key(|(cell, ..)| cell.rows.len());
        for (cell, height, baseline) in measured {
            let lowered = baseline.zip(baselines[cell.rows.start]).map_or(0.0, |(own, shared)| shared - own);
            let rows = &mut heights[cell.rows.clone()];
            let needed = (height + lowered).max(asked(self, cell.id)) - gap * (rows.len() - 1) as f32;
            let weights = [rows.to_vec(), vec![1.0; rows.len()]];
            tracks::grow(rows, needed, weights);
        }
        (heights, baselines)
    }

    /// The height of a cell's content, and its baseline if it is aligned by that.
    fn measure_cell(&mut self, cell: &Cell, columns: &Tracks, table_width: f32) -> (f32, Option<f32>) {
        let width = columns.span(&cell.columns).1;
        let key = (cell.id, width.to_bits(), table_width.to_bits());
        if let Some(&known) = self.cell_measures.get(&key) {
            return known;
        }
        let known = Size { width: Some(width), height: None };
        let output =
            self.lay_out(cell.id, known, Size { width: Some(table_width), height: None }, AvailableSpace::MaxContent);
        let by_baseline = !matches!(
            self.boxes[cell.id].style.vertical_align,
            VerticalAlign::Top | VerticalAlign::Middle | VerticalAlign::Bottom
        );
        *self.cell_measures.entry(key).or_insert((output.size.height, output.baselines.first.filter(|_| by_baseline)))
    }

    /// Gives the height of the captions on one side.
    fn stack_captions(
        &mut self,
        table: &Table,
        side: CaptionSide,
        top: f32,
        width: f32,
        output: &mut LayoutOutput,
    ) -> f32 {
        let mut y = top;
        for &caption in &table.captions {
            if self.boxes[caption].style.caption_side == side {
                let margin = self.boxes[caption].taffy.margin.resolve_or_zero(Some(width), self.calc());
                let known = Size { width: Some(width - margin.horizontal_axis_sum()), height: None };
                y += self.put_part(caption, (margin.left, y + margin.top), known, width, output)
                    + margin.vertical_axis_sum();
            }
        }
        y - top
    }

    /// Lays out a cell or a caption at its place, and gives its height.
    fn put_part(
        &mut self,
        id: BoxId,
        (x, y): (f32, f32),
        known: Size<Option<f32>>,
        table_width: f32,
        table: &mut LayoutOutput,
    ) -> f32 {
        let mut output =
            self.lay_out(id, known, Size { width: Some(table_width), height: None }, AvailableSpace::MaxContent);
        let style = &self.boxes[id].taffy;
        let [border, padding] =
            [style.border, style.padding].map(|edges| sides(edges.resolve_or_zero(Some(table_width), self.calc())));
        self.set_frame(id, Rect::new(x, y, output.size.width, output.size.height), border, padding);
        output.oof_candidates.translate(taffy::Point { x, y });
        table.oof_candidates.append(&mut output.oof_candidates);
        output.size.height
    }

    fn relative_offset(&self, part: BoxId, table_width: f32) -> Point {
        let own = &self.boxes[part];
        own.node.map(|_| Edges::of(own.style, table_width).offset).unwrap_or_default()
    }

    fn place_parts(&mut self, id: BoxId, table: &Table, grid: &Grid, output: &mut LayoutOutput) {
        let is_rtl = self.boxes[id].style.direction == Direction::Rtl;
        let area = |rows: &Range<usize>, columns: &Range<usize>| {
            let ((x, width), (y, height)) = (grid.columns.span(columns), grid.rows.span(rows));
            Rect::new(if is_rtl { grid.width - x - width } else { x }, y, width, height)
        };
        let (all_rows, all_columns) = (0..table.rows.len(), 0..table.column_count);
        let rows = table.rows.iter().enumerate().map(|(row, &id)| (id, area(&(row..row + 1), &all_columns)));
        let groups = table.row_groups.iter().map(|group| (group.id, area(&group.tracks, &all_columns)));
        for (part, frame) in
            rows.chain(groups).chain(table.columns.iter().map(|band| (band.id, area(&all_rows, &band.tracks))))
        {
            self.set_frame(
                part,
                frame.translate(self.relative_offset(part, grid.width)),
                Sides::default(),
                Sides::default(),
            );
        }
        for cell in &table.cells {
            let [own, row] = [cell.id, table.rows[cell.rows.start]].map(|id| self.relative_offset(id, grid.width));
            let frame = area(&cell.rows, &cell.columns).translate(own + row);
            let shared = grid.baselines[cell.rows.start];
            let lowered = shared
                .and_then(|shared| Some(shared - self.measure_cell(cell, &grid.columns, grid.width).1?))
                .unwrap_or(0.0);
            self.put_part(cell.id, (frame.x, frame.y), Size::new(frame.width, frame.height), grid.width, output);
            for child in self.boxes[cell.id].children.clone().into_iter().filter(|_| lowered > 0.0) {
                self.boxes[child].layout.location.y += lowered;
                self.boxes[cell.id].cache.clear();
            }
        }
        let xs: Vec<f32> = grid.columns.starts.iter().map(|&x| if is_rtl { grid.width - x } else { x }).collect();
        let rules = table.collapsed.iter().flat_map(|collapsed| collapsed.rules(&xs, &grid.rows.starts));
        let node = self.boxes[id].node;
        self.boxes[id].placed = rules.filter_map(|rule| Some(Placed::Border(node?, rule))).collect();
    }
}

struct Grid {
    columns: Tracks,
    rows: Tracks,
    width: f32,
    baselines: Vec<Option<f32>>,
}
