//! `border-collapse: collapse`: which border wins each edge of the grid (CSS 2, "border conflict resolution").

use std::ops::Range;

use keyvis_scene::{Rect, Rgba, Sides};
use keyvis_style::{BorderStyle, ComputedStyle};
use rustc_hash::FxHashMap;
use taffy::LengthPercentage;

use super::Table;
use crate::Rule;
use crate::convert::rect;
use crate::tree::LayoutBox;

#[derive(Debug, Clone, Copy)]
struct Border {
    width: f32,
    style: BorderStyle,
    color: Rgba,
}

/// One side of one slot: the line above it, or the line before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Edge {
    row: usize,
    column: usize,
    horizontal: bool,
}

#[derive(Debug, Default)]
pub(super) struct Collapsed {
    edges: FxHashMap<Edge, Border>,
}

/// The edges along each side of an area.
fn outline(rows: &Range<usize>, columns: &Range<usize>) -> [Vec<Edge>; 4] {
    let along = |row| columns.clone().map(|column| Edge { row, column, horizontal: true }).collect();
    let down = |column| rows.clone().map(|row| Edge { row, column, horizontal: false }).collect();
    [along(rows.start), down(columns.end), along(rows.end), down(columns.start)]
}

/// Settles every edge, and leaves each cell and the table half of the borders around them.
pub(super) fn collapse(
    table: &Table,
    style: &ComputedStyle,
    taffy: &mut taffy::Style,
    boxes: &mut [LayoutBox],
) -> Collapsed {
    let (all_rows, all_columns) = (0..table.rows.len(), 0..table.column_count);
    let cells = table.cells.iter().map(|cell| (cell.id, cell.rows.clone(), cell.columns.clone()));
    let rows = table.rows.iter().enumerate().map(|(row, &id)| (id, row..row + 1, all_columns.clone()));
    let groups = table.row_groups.iter().map(|group| (group.id, group.tracks.clone(), all_columns.clone()));
    let columns = table
        .columns
        .iter()
        .filter(|band| band.tracks.end <= table.column_count)
        .map(|band| (band.id, all_rows.clone(), band.tracks.clone()));
    let parts = cells.chain(rows).chain(groups).chain(columns).filter(|(id, ..)| boxes[*id].node.is_some());

    // On a tie the first to claim an edge keeps it, so cells come first.
    let mut collapsed = Collapsed::default();
    for (style, rows, columns) in parts.map(|(id, rows, columns)| (boxes[id].style, rows, columns)).chain([(
        style,
        all_rows.clone(),
        all_columns.clone(),
    )]) {
        let (widths, styles, colors) = (style.border_width(), style.border_style(), style.border_color());
        for (side, edges) in outline(&rows, &columns).into_iter().enumerate() {
            let border = Border {
                width: *widths.clockwise()[side],
                style: *styles.clockwise()[side],
                color: *colors.clockwise()[side],
            };
            edges
                .into_iter()
                .filter(|_| border.style != BorderStyle::None)
                .for_each(|edge| collapsed.claim(edge, border));
        }
    }
    // No line runs through a cell that spans several slots.
    for cell in &table.cells {
        for (row, column) in cell.rows.clone().flat_map(|row| cell.columns.clone().map(move |column| (row, column))) {
            for (horizontal, _) in [(true, row > cell.rows.start), (false, column > cell.columns.start)]
                .into_iter()
                .filter(|(_, inside)| *inside)
            {
                collapsed.edges.remove(&Edge { row, column, horizontal });
            }
        }
        boxes[cell.id].taffy.border = collapsed.half_borders(&cell.rows, &cell.columns);
    }
    (taffy.border, taffy.padding) = (collapsed.half_borders(&all_rows, &all_columns), taffy::Rect::zero());
    collapsed
}

impl Collapsed {
    fn claim(&mut self, edge: Edge, border: Border) {
        let strength = |border: &Border| (border.style == BorderStyle::Hidden, border.width, border.style as u8);
        let held = self.edges.entry(edge).or_insert(border);
        if strength(&border) > strength(held) {
            *held = border;
        }
    }

    fn width(&self, edge: Edge) -> f32 {
        self.edges.get(&edge).map_or(0.0, |border| border.width)
    }

    fn half_borders(&self, rows: &Range<usize>, columns: &Range<usize>) -> taffy::Rect<LengthPercentage> {
        let half = |edges: Vec<Edge>| {
            LengthPercentage::length(edges.into_iter().map(|edge| self.width(edge)).fold(0.0, f32::max) / 2.0)
        };
        let [top, right, bottom, left] = outline(rows, columns).map(half);
        rect(Sides { top, right, bottom, left })
    }

    /// The lines to draw, given where the grid's lines lie. Wider ones come later, so they win the corners.
    pub fn rules(&self, xs: &[f32], ys: &[f32]) -> Vec<Rule> {
        let mut edges: Vec<_> = self.edges.iter().filter(|(_, border)| border.width > 0.0).collect();
        edges.sort_by(|a, b| a.1.width.total_cmp(&b.1.width).then(b.0.cmp(a.0)));
        let rule = |(&Edge { row, column, horizontal }, border): (&Edge, &Border)| {
            // Each end reaches across the lines that it meets.
            let crossing = |row: usize, column: usize| {
                let earlier = if horizontal {
                    row.checked_sub(1).map(|row| (row, column))
                } else {
                    column.checked_sub(1).map(|column| (row, column))
                };
                let widths = earlier
                    .into_iter()
                    .chain([(row, column)])
                    .map(|(row, column)| self.width(Edge { row, column, horizontal: !horizontal }));
                widths.fold(0.0, f32::max) / 2.0
            };
            let (x, y, half) = (xs[column], ys[row], border.width / 2.0);
            let rect = if horizontal {
                let (from, to) = (x.min(xs[column + 1]), x.max(xs[column + 1]));
                Rect::from_edges(from - crossing(row, column), y - half, to + crossing(row, column + 1), y + half)
            } else {
                Rect::from_edges(x - half, y - crossing(row, column), x + half, ys[row + 1] + crossing(row + 1, column))
            };
            Rule { rect, style: border.style, color: border.color }
        };
        edges.into_iter().map(rule).collect()
    }
}
