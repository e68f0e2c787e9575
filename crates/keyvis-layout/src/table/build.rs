//! Sorting a table's children into captions, columns, rows and cells, with anonymous boxes where one is missing.

use keyvis_style::{BorderCollapse, ComputedStyle, Display, NodeId, VerticalAlign};
use taffy::{AlignContent, Dimension, LengthPercentageAuto, Size};

use super::{Band, Cell, Table, borders};
use crate::Level;
use crate::build::Builder;
use crate::convert;
use crate::tree::{BoxId, Kind};

/// As in HTML.
const MOST_COLUMNS: usize = 1000;

impl<'a> Builder<'a, '_> {
    /// How many of `nodes`, from the first, are parts of a table that is not there.
    pub fn stray_table_parts(&self, nodes: &[NodeId]) -> usize {
        let is_part = |node: &NodeId| {
            use Display::*;
            matches!(
                self.display(*node),
                TableRowGroup | TableHeaderGroup | TableFooterGroup | TableRow | TableCell | TableCaption
            )
        };
        if is_part(&nodes[0]) {
            nodes.iter().take_while(|node| is_part(node) || self.is_blank(**node)).count()
        } else {
            0
        }
    }

    fn display(&self, node: NodeId) -> Display {
        if self.tree[node].text().is_some() { Display::Inline } else { self.style(node).display }
    }

    pub fn anonymous_table(&mut self, parent: &'a ComputedStyle, nodes: &[NodeId]) -> BoxId {
        let mut taffy = taffy::Style { item_is_table: true, ..convert::anonymous(parent) };
        let (kind, children) = self.table(parent, nodes, &mut taffy);
        self.boxes.add(None, parent, taffy, kind, children)
    }

    pub fn table(
        &mut self,
        style: &'a ComputedStyle,
        nodes: &[NodeId],
        taffy: &mut taffy::Style,
    ) -> (Kind<'a>, Vec<BoxId>) {
        let mut table = Table::default();
        let mut nodes = self.parts(nodes);
        nodes.sort_by_key(|&node| match self.display(node) {
            Display::TableHeaderGroup => 0,
            Display::TableFooterGroup => 2,
            _ => 1,
        });
        let is_loose = |node: &NodeId| {
            use Display::*;
            !matches!(
                self.display(*node),
                TableRowGroup | TableHeaderGroup | TableFooterGroup | TableCaption | TableColumn | TableColumnGroup
            )
        };
        for (loose, run) in
            nodes.chunk_by(|a, b| is_loose(a) && is_loose(b)).map(|run| (is_loose(&run[0]), run)).collect::<Vec<_>>()
        {
            match self.display(run[0]) {
                _ if loose => self.add_rows(style, run, &mut table),
                Display::TableCaption => table.captions.push(self.element(run[0], Level::Block)),
                Display::TableColumn | Display::TableColumnGroup => self.add_columns(run[0], &mut table),
                _ => {
                    let first = table.rows.len();
                    self.add_rows(self.style(run[0]), &self.parts(&self.tree[run[0]].children), &mut table);
                    table.row_groups.push(Band { id: self.part(Some(run[0]), style), tracks: first..table.rows.len() });
                }
            }
        }
        if style.border_collapse == BorderCollapse::Collapse {
            table.collapsed = Some(borders::collapse(&table, style, taffy, &mut self.boxes.boxes));
        }
        let children = table.boxes().collect();
        (Kind::Table(Box::new(table)), children)
    }

    fn parts(&self, nodes: &[NodeId]) -> Vec<NodeId> {
        let mut parts = self.without_contents(nodes);
        parts.retain(|&node| !self.is_blank(node));
        parts
    }

    /// A row, a column or a group of them: a box that only shows a background.
    fn part(&mut self, node: Option<NodeId>, parent: &'a ComputedStyle) -> BoxId {
        node.into_iter().for_each(|node| self.set_level(node, Level::Block));
        self.boxes.add(
            node,
            node.map_or(parent, |node| self.style(node)),
            convert::anonymous(parent),
            Kind::Block,
            Vec::new(),
        )
    }

    fn span(&self, node: NodeId, attribute: &str) -> Option<usize> {
        self.tree[node].attribute(attribute)?.trim().parse().ok()
    }

    fn add_columns(&mut self, node: NodeId, table: &mut Table) {
        let (first, index) = (table.columns.last().map_or(0, |band| band.tracks.end), table.columns.len());
        for child in self.parts(&self.tree[node].children) {
            self.add_columns(child, table);
        }
        let own_end = (first + self.span(node, "span").unwrap_or(1).max(1)).min(MOST_COLUMNS);
        let end = table.columns.get(index..).and_then(<[Band]>::last).map_or(own_end, |band| band.tracks.end);
        table.columns.insert(index, Band { id: self.part(Some(node), self.style(node)), tracks: first..end });
    }

    /// The rows of one group. A cell spans no further than its group does.
    fn add_rows(&mut self, parent: &'a ComputedStyle, nodes: &[NodeId], table: &mut Table) {
        let rows = self.runs_of(Display::TableRow, nodes);
        let end = table.rows.len() + rows.len();
        // For each column, the first row that no cell from above covers.
        let mut free_from: Vec<usize> = Vec::new();
        for (node, loose) in rows {
            let (row, style) = (table.rows.len(), node.map_or(parent, |node| self.style(node)));
            let contents = node.map_or(loose.to_vec(), |node| self.parts(&self.tree[node].children));
            let mut column = 0;
            for (cell, loose) in self.runs_of(Display::TableCell, &contents) {
                while free_from.get(column).is_some_and(|&free| free > row) {
                    column += 1;
                }
                let span = |attribute| cell.and_then(|cell| self.span(cell, attribute)).unwrap_or(1);
                let rows = row..if span("rowspan") == 0 { end } else { row.saturating_add(span("rowspan")).min(end) };
                let columns = column..column + span("colspan").clamp(1, MOST_COLUMNS.saturating_sub(column).max(1));
                free_from.resize(free_from.len().max(columns.end), 0);
                free_from[columns.clone()].fill(rows.end);
                column = columns.end;
                table.cells.push(Cell { id: self.cell(cell, loose, style), rows, columns });
            }
            table.column_count = table.column_count.max(free_from.len());
            table.rows.push(self.part(node, parent));
        }
    }

    /// Each node of that `display` alone, and the nodes between them together.
    fn runs_of<'n>(&self, display: Display, nodes: &'n [NodeId]) -> Vec<(Option<NodeId>, &'n [NodeId])> {
        let is_proper = |node: &NodeId| self.display(*node) == display;
        nodes.chunk_by(|a, b| !is_proper(a) && !is_proper(b)).map(|run| (Some(run[0]).filter(is_proper), run)).collect()
    }

    fn cell(&mut self, node: Option<NodeId>, loose: &[NodeId], row: &'a ComputedStyle) -> BoxId {
        let Some(node) = node else { return self.anonymous_block(row, loose) };
        let id = self.element(node, Level::Block);
        let own = &mut self.boxes.boxes[id];
        // The table reads a cell's sizes from its CSS, and then imposes its own.
        (own.taffy.size, own.taffy.max_size) = (
            Size::<Dimension>::auto(),
            Size { width: LengthPercentageAuto::auto(), height: LengthPercentageAuto::auto() },
        );
        own.taffy.align_content = match own.style.vertical_align {
            VerticalAlign::Middle => AlignContent::SAFE_CENTER,
            VerticalAlign::Bottom => AlignContent::SAFE_END,
            _ => AlignContent::NORMAL,
        };
        id
    }
}
