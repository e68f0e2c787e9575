//! Subgrids, which taffy lacks.
//!
//! A first layout finds where each subgrid and its children lie. Each child then gets a stand-in in the outer grid, so
//! that it helps to size the tracks there; the subgrid is given those tracks as lengths.

use keyvis_style::GridTemplate;
use taffy::prelude::*;
use taffy::{
    DetailedGridInfo, DetailedGridItemsInfo, DetailedGridTracksInfo, DetailedLayoutInfo, LayoutInput, LayoutOutput,
    LayoutPartialTree, RunMode,
};

use crate::tree::{BoxId, BoxTree, Kind};

#[derive(Debug, Clone, Copy, PartialEq)]
enum Axis {
    Columns,
    Rows,
}

struct Subgrid {
    id: BoxId,
    outer: BoxId,
    axis: Axis,
    area: DetailedGridItemsInfo,
}

impl Axis {
    /// Counted from 1, over implicit tracks too.
    fn lines(self, area: &DetailedGridItemsInfo) -> (u16, u16) {
        if self == Self::Rows { (area.row_start, area.row_end) } else { (area.column_start, area.column_end) }
    }

    fn tracks(self, grid: &DetailedGridInfo) -> &DetailedGridTracksInfo {
        if self == Self::Rows { &grid.rows } else { &grid.columns }
    }

    fn ends<T: Copy>(self, sides: Rect<T>) -> (T, T) {
        if self == Self::Rows { (sides.top, sides.bottom) } else { (sides.left, sides.right) }
    }
}

impl BoxTree<'_> {
    pub fn align_subgrids(&mut self, root: BoxId) {
        for axis in [Axis::Columns, Axis::Rows] {
            let subgrids = self.find_subgrids(axis);
            if subgrids.is_empty() {
                continue;
            }
            for subgrid in &subgrids {
                let (start, end) = axis.lines(&subgrid.area);
                self.set_tracks(subgrid, vec![auto(); usize::from(end - start)]);
            }
            self.compute_from_scratch(root);
            subgrids.iter().for_each(|subgrid| self.add_stand_ins(subgrid));
            self.compute_from_scratch(root);
            subgrids.iter().for_each(|subgrid| self.adopt_tracks(subgrid));
            self.compute_from_scratch(root);
        }
    }

    fn grid_info(&self, id: BoxId) -> Option<&DetailedGridInfo> {
        if let DetailedLayoutInfo::Grid(info) = &self.boxes[id].grid { Some(info) } else { None }
    }

    fn items(&self, id: BoxId) -> Vec<(BoxId, DetailedGridItemsInfo)> {
        let in_flow =
            self.boxes[id].children.iter().copied().filter(|&child| !self.boxes[child].taffy.position.is_out_of_flow());
        in_flow.zip(self.grid_info(id).into_iter().flat_map(|info| info.items.iter().cloned())).collect()
    }

    fn find_subgrids(&self, axis: Axis) -> Vec<Subgrid> {
        let is_subgrid = |id: BoxId| {
            let style = self.boxes[id].style;
            let template: Option<&GridTemplate> =
                if axis == Axis::Rows { &style.grid_template_rows } else { &style.grid_template_columns }.as_deref();
            matches!(self.boxes[id].kind, Kind::Grid) && template.is_some_and(|template| template.subgrid)
        };
        let within = |outer| {
            self.items(outer).into_iter().filter(move |(id, _)| is_subgrid(*id)).map(move |(id, area)| Subgrid {
                id,
                outer,
                axis,
                area,
            })
        };
        (0..self.boxes.len()).filter(|&id| self.grid_info(id).is_some()).flat_map(within).collect()
    }

    /// Gives the subgrid these tracks, and the outer grid's gap unless it has its own.
    fn set_tracks(&mut self, subgrid: &Subgrid, tracks: Vec<GridTemplateComponent<String>>) {
        let gap = self.boxes[subgrid.outer].taffy.gap;
        let own = &mut self.boxes[subgrid.id];
        if subgrid.axis == Axis::Rows {
            own.taffy.grid_template_rows = tracks;
            own.taffy.gap.height = own.style.row_gap.map_or(gap.height, |_| own.taffy.gap.height);
        } else {
            own.taffy.grid_template_columns = tracks;
            own.taffy.gap.width = own.style.column_gap.map_or(gap.width, |_| own.taffy.gap.width);
        }
    }

    /// How much smaller than the outer track each of the subgrid's tracks is, before and after.
    fn track_insets(&self, subgrid: &Subgrid) -> impl Fn(u16, u16) -> (f32, f32) + use<> {
        let (axis, own) = (subgrid.axis, &self.boxes[subgrid.id]);
        let (before, after) = axis.ends(own.layout.margin + own.layout.border + own.layout.padding);
        let gap = |id: BoxId| {
            let style = self.boxes[id].style;
            if axis == Axis::Rows { style.row_gap } else { style.column_gap }.map(|gap| gap.resolve(0.0))
        };
        let half_gap = gap(subgrid.id).map_or(0.0, |own| (own - gap(subgrid.outer).unwrap_or(0.0)) / 2.0);
        let (first, last) = axis.lines(&subgrid.area);
        move |start, end| {
            (if start == 1 { before } else { half_gap }, if end > last - first { after } else { half_gap })
        }
    }

    fn add_stand_ins(&mut self, subgrid: &Subgrid) {
        let Some(outer) = self.grid_info(subgrid.outer) else { return };
        let implicit = [Axis::Columns, Axis::Rows].map(|axis| (axis, axis.tracks(outer).negative_implicit_tracks));
        let place = |style: &mut Style, lines: &dyn Fn(Axis) -> (u16, u16)| {
            let line_pair = |(axis, before): (Axis, u16)| {
                let (start, end) = lines(axis);
                Line { start: line(start.saturating_sub(before).max(1) as i16), end: span(end - start) }
            };
            [style.grid_column, style.grid_row] = implicit.map(line_pair);
        };
        // Pinned, so that the stand-ins do not push automatically placed items aside.
        for (item, area) in self.items(subgrid.outer) {
            if !matches!(self.boxes[item].kind, Kind::StandIn(_)) {
                place(&mut self.boxes[item].taffy, &|axis| axis.lines(&area));
            }
        }
        let insets = self.track_insets(subgrid);
        for (child, area) in self.items(subgrid.id) {
            let ((start, end), (first, last)) = (subgrid.axis.lines(&area), subgrid.axis.lines(&subgrid.area));
            let shifted = ((first + start - 1).min(last - 1), (first + end - 1).min(last));
            let mut style = Style { display: Display::Block, ..Style::DEFAULT };
            place(&mut style, &|axis| if axis == subgrid.axis { shifted } else { axis.lines(&subgrid.area) });
            let ((before, after), layout) = (insets(start, end), self.boxes[child].layout);
            let (margin_before, margin_after) = subgrid.axis.ends(layout.margin);
            let extra = before + after + margin_before + margin_after;
            if subgrid.axis == Axis::Rows {
                let content = self.lay_out(
                    child,
                    Size { width: Some(layout.size.width), height: None },
                    Size::NONE,
                    AvailableSpace::MaxContent,
                );
                style.size = Size::from_lengths(0.0, content.size.height + extra);
            } else {
                (style.margin.left, style.size.height, style.overflow) =
                    (length(extra), length(0.0), self.boxes[child].taffy.overflow);
            }
            let stand_in = self.add(None, self.boxes[child].style, style, Kind::StandIn(child), Vec::new());
            self.boxes[subgrid.outer].children.push(stand_in);
        }
        // Until it adopts the outer tracks, only the stand-ins speak for its content.
        let (first, last) = subgrid.axis.lines(&subgrid.area);
        self.set_tracks(subgrid, vec![length(0.0); usize::from(last - first)]);
    }

    fn adopt_tracks(&mut self, subgrid: &Subgrid) {
        let Some(outer) = self.grid_info(subgrid.outer) else { return };
        let ((first, last), insets) = (subgrid.axis.lines(&subgrid.area), self.track_insets(subgrid));
        let tracks =
            subgrid.axis.tracks(outer).positions.iter().take(usize::from(last - 1)).skip(usize::from(first - 1));
        let sizes = tracks.zip(1..).map(|(track, index)| {
            let (before, after) = insets(index, index + 1);
            length(((track.end - track.start).abs() - before - after).max(0.0))
        });
        self.set_tracks(subgrid, sizes.collect());
    }

    /// A stand-in only ever measures its child's width; its height is in its style.
    pub fn compute_stand_in(&mut self, child: BoxId, inputs: LayoutInput) -> LayoutOutput {
        let measuring =
            LayoutInput { run_mode: RunMode::ComputeSize, axis: taffy::RequestedAxis::Horizontal, ..inputs };
        let width = inputs
            .known_dimensions
            .width
            .unwrap_or_else(|| self.compute_child_layout(child.into(), measuring).size.width);
        LayoutOutput::from_outer_size(Size { width, height: inputs.known_dimensions.height.unwrap_or(0.0) })
    }
}
