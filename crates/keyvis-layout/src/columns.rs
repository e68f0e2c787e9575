//! Columns: the content is laid out as one long column, which is then cut and dealt out.

use keyvis_scene::{Point, Rect};
use keyvis_style::{Break, ColumnFill, ComputedStyle, Direction};
use taffy::{AvailableSpace, LayoutInput, LayoutOutput, RequestedAxis, RunMode, Size};

use crate::place::{Placed, Surroundings};
use crate::tree::{BoxId, BoxTree, Kind};
use crate::{BoxFragment, Rule, TextFragment};

#[derive(Debug, Clone, Default)]
pub(crate) struct Columns {
    /// Where each column starts in the long one.
    starts: Vec<f32>,
    width: f32,
    gap: f32,
}

/// A place to cut: a column may end at `end`, and the next then starts at `start`, past any margins.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Cut {
    end: f32,
    start: f32,
    forced: bool,
}

impl BoxTree<'_> {
    pub fn compute_columns(&mut self, id: BoxId, inputs: LayoutInput) -> LayoutOutput {
        let (style, content) = (self.boxes[id].style, self.boxes[id].children[0]);
        let gap =
            style.column_gap.map_or(style.font_size, |gap| gap.resolve(inputs.known_dimensions.width.unwrap_or(0.0)));
        let width = inputs.known_dimensions.width.unwrap_or_else(|| {
            let count = style.column_count.unwrap_or(1) as f32;
            crate::fit_content(inputs.available_space.width, |space| {
                (self.measure_width(content, Size::NONE, space) + gap) * count - gap
            })
        });
        if inputs.run_mode == RunMode::ComputeSize && inputs.axis == RequestedAxis::Horizontal {
            return LayoutOutput::from_outer_size(Size { width, height: 0.0 });
        }
        let fitting = style.column_width.map(|least| ((width + gap) / (least + gap).max(1.0)) as u32);
        let count = fitting.into_iter().chain(style.column_count).min().unwrap_or(1).max(1);
        let column = Size { width: Some(((width + gap) / count as f32 - gap).max(0.0)), height: None };
        let mut output = self.lay_out(content, column, column, AvailableSpace::MaxContent);
        self.boxes[content].layout.size = output.size;

        let cuts = self.cuts(content, output.size.height);
        let limit = inputs.parent_size.height;
        let balanced = || least_height(&cuts, count as usize);
        let height = limit
            .filter(|_| style.column_fill == ColumnFill::Auto)
            .unwrap_or_else(|| balanced().min(limit.unwrap_or(f32::MAX)));
        let (starts, tallest) = fill(&cuts, height);
        if inputs.run_mode == RunMode::PerformLayout {
            self.boxes[id].kind = Kind::Columns(Columns { starts, width: output.size.width, gap });
        }
        output.size = Size { width, height: tallest };
        LayoutOutput {
            baselines: output.baselines,
            oof_candidates: output.oof_candidates,
            ..LayoutOutput::from_outer_size(output.size)
        }
    }

    /// From the top down. The last is the end of the content.
    fn cuts(&self, content: BoxId, height: f32) -> Vec<Cut> {
        let mut placed = Vec::new();
        let nowhere = Rect::default();
        self.place(
            content,
            &Surroundings { node: None, frame: nowhere, content: nowhere, scrollport: Rect::UNBOUNDED },
            &mut placed,
        );
        let mut whole: Vec<Rect> = placed
            .iter()
            .filter_map(|item| if let Placed::Unbroken(rect) = item { Some(*rect) } else { None })
            .collect();
        whole.sort_by(|a, b| a.y.total_cmp(&b.y));
        let mut cuts = Vec::new();
        self.add_cuts(content, 0.0, &mut cuts);
        cuts.sort_by(|a, b| a.end.total_cmp(&b.end));
        let (mut whole, mut reached) = (whole.into_iter().peekable(), 0.0_f32);
        cuts.retain(|cut| {
            while let Some(rect) = whole.next_if(|rect| rect.y < cut.end - 0.01) {
                reached = reached.max(rect.bottom());
            }
            cut.forced || reached <= cut.start + 0.01
        });
        cuts.push(Cut { end: height, start: height, forced: true });
        cuts
    }

    /// Between sibling blocks, and between lines that leave no widows or orphans.
    fn add_cuts(&self, id: BoxId, top: f32, cuts: &mut Vec<Cut>) {
        let own = &self.boxes[id];
        if let Kind::Paragraph(_) = own.kind {
            let lines: Vec<f32> = own
                .placed
                .iter()
                .filter_map(|item| if let Placed::Unbroken(line) = item { Some(top + line.y) } else { None })
                .collect();
            // Where too few lines are left to spare both, Chromium keeps the orphans and lets the widows go.
            let (orphans, widows) = (own.style.orphans as usize, own.style.widows as usize);
            let allowed = lines.iter().take(lines.len().saturating_sub(widows).max(orphans) + 1).skip(orphans);
            return cuts.extend(allowed.map(|&y| Cut { end: y, start: y, forced: false }));
        }
        let in_flow =
            || own.children.iter().copied().filter(|&child| !self.boxes[child].taffy.position.is_out_of_flow());
        for (before, after) in
            in_flow().zip(in_flow().skip(1)).map(|(before, after)| (&self.boxes[before], &self.boxes[after]))
        {
            let asked = [before.node.map(|_| before.style.break_after), after.node.map(|_| after.style.break_before)];
            let (end, start) =
                (top + before.layout.location.y + before.layout.size.height, top + after.layout.location.y);
            let forced = asked.contains(&Some(Break::Column));
            if start >= end - 0.01 && (forced || !asked.contains(&Some(Break::Avoid))) {
                cuts.push(Cut { end, start, forced });
            }
        }
        in_flow().for_each(|child| self.add_cuts(child, top + self.boxes[child].layout.location.y, cuts));
    }
}

/// Fills columns of `height` one after another. Gives where each starts, and the height of the tallest.
fn fill(cuts: &[Cut], height: f32) -> (Vec<f32>, f32) {
    let (mut starts, mut tallest) = (vec![0.0], 0.0_f32);
    for (index, cut) in cuts.iter().enumerate() {
        let start = starts[starts.len() - 1];
        let next = cuts.get(index + 1);
        if cut.forced || next.is_some_and(|next| next.end - start > height + 0.01) {
            tallest = tallest.max(cut.end - start);
            starts.extend(next.map(|_| cut.start));
        }
    }
    (starts, tallest)
}

fn least_height(cuts: &[Cut], count: usize) -> f32 {
    let total = cuts[cuts.len() - 1].end;
    let narrow = |(low, high): (f32, f32), _| match (low + high) / 2.0 {
        middle if fill(cuts, middle).0.len() <= count => (low, middle),
        middle => (middle, high),
    };
    (0..24).fold((0.0, total), narrow).1
}

impl Columns {
    /// Moves what was placed in the long column to the column that holds it, cutting boxes that lie in several.
    pub fn deal(&self, content: Vec<Placed>, style: &ComputedStyle, within: &Surroundings, placed: &mut Vec<Placed>) {
        let frame = within.frame;
        let column_at = |y: f32| self.starts.iter().rposition(|start| frame.y + start <= y + 0.01).unwrap_or(0);
        let left = |column: usize| match column as f32 * (self.width + self.gap) {
            x if style.direction == Direction::Rtl => frame.width - self.width - x,
            x => x,
        };
        let shift = |column: usize| Point::new(left(column), -self.starts[column]);
        for mut item in content {
            let middle = match &item {
                Placed::Box(node, fragment) => {
                    let whole = fragment.border_box;
                    // An inline box may reach a little past its line without lying in the next column.
                    let overhang = (style.font_size / 2.0).min(whole.height / 2.0);
                    let (first, last) = (column_at(whole.y + overhang), column_at(whole.bottom() - overhang));
                    for column in first..=last.max(first) {
                        let mut part = BoxFragment { border_box: whole.translate(shift(column)), ..*fragment };
                        let (mut top, mut bottom) = (part.border_box.y, part.border_box.bottom());
                        if column > first {
                            (top, part.border.top, part.padding.top) = (frame.y, 0.0, 0.0);
                        }
                        if column < last {
                            (bottom, part.border.bottom, part.padding.bottom) = (frame.bottom(), 0.0, 0.0);
                        }
                        part.border_box = Rect::from_edges(part.border_box.x, top, part.border_box.right(), bottom);
                        placed.push(Placed::Box(*node, part));
                    }
                    continue;
                }
                Placed::Text(_, TextFragment { run, .. }) | Placed::Emphasis(_, run) => run.origin.y - run.size / 4.0,
                Placed::Border(_, Rule { rect, .. })
                | Placed::ColumnRule(_, Rule { rect, .. })
                | Placed::Reach(_, rect)
                | Placed::Gap(_, rect)
                | Placed::Unbroken(rect) => rect.center().y,
            };
            item.translate(shift(column_at(middle)));
            placed.push(item);
        }
        for (column, node) in
            (1..self.starts.len()).zip(within.node.into_iter().cycle()).filter(|_| style.column_rule_width > 0.0)
        {
            let middle = frame.x + (left(column - 1) + left(column) + self.width) / 2.0;
            let rect =
                Rect::new(middle - style.column_rule_width / 2.0, frame.y, style.column_rule_width, frame.height);
            placed.push(Placed::ColumnRule(
                node,
                Rule { rect, style: style.column_rule_style, color: style.column_rule_color.rgba },
            ));
        }
    }
}
