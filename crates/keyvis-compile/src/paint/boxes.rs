//! What an element's own box draws: shadows, background, border and outline.

use keyvis_layout::BoxFragment;
use keyvis_scene::{BoxShadow, Diagnostic, Group, Node, Outline, Paint, Path, Point, Rect, Rgba, RoundedRect, Sides};
use keyvis_style::{
    BorderCollapse, BorderStyle, BoxArea, BoxDecorationBreak, ComputedStyle, CssColor, CssImage, Direction, Display,
    EmptyCells, NodeId, Overflow, Visibility,
};

use super::border::{Border, rule};
use super::{Painter, snap};

/// One fragment's boxes, snapped to pixels.
#[derive(Debug, Clone, Copy)]
pub(super) struct Boxes {
    pub outer: RoundedRect,
    pub border: Sides,
    content: Rect,
    /// How far an inline box goes on to the left and to the right, in other lines.
    elsewhere: Sides,
}

impl Boxes {
    pub fn new(style: &ComputedStyle, fragment: &BoxFragment) -> Self {
        let mut radii = style.radii(fragment.border_box.width, fragment.border_box.height);
        for (corner, cut) in
            [fragment.cut_left, fragment.cut_right, fragment.cut_right, fragment.cut_left].iter().enumerate()
        {
            if *cut {
                radii[corner] = Point::default();
            }
        }
        let outer = RoundedRect::new(snap(fragment.border_box), radii);
        Self { outer, border: fragment.border, content: snap(fragment.content_box()), elsewhere: Sides::default() }
    }

    /// Boxes with no border or padding.
    pub fn bare(rect: Rect) -> Self {
        Self { outer: rect.into(), border: Sides::default(), content: rect, elsewhere: Sides::default() }
    }

    pub fn area(&self, which: BoxArea) -> RoundedRect {
        let (outer, inner) = (self.outer.rect, self.content);
        match which {
            BoxArea::Padding => self.outer.inset(self.border),
            BoxArea::Content | BoxArea::Fill => self.outer.inset(Sides {
                top: inner.y - outer.y,
                right: outer.right() - inner.right(),
                bottom: outer.bottom() - inner.bottom(),
                left: inner.x - outer.x,
            }),
            _ => self.outer,
        }
    }

    /// What a background is laid out in: for an inline box, all of its lines end to end.
    pub fn positioning_area(&self, which: BoxArea) -> Rect {
        self.area(which).rect.inset(self.elsewhere.map(|length| -length))
    }
}

impl Painter<'_> {
    pub(super) fn boxes(&self, node: NodeId) -> Vec<Boxes> {
        let (style, fragments) = (&self.page.tree[node].style, &self.page.layout[node].boxes);
        let mut all: Vec<_> = fragments.iter().map(|fragment| Boxes::new(style, fragment)).collect();
        if self.page.is_inline(node) && style.box_decoration_break == BoxDecorationBreak::Slice {
            let (mut before, mut after) = (0.0, all.iter().map(|boxes| boxes.outer.rect.width).sum::<f32>());
            for boxes in &mut all {
                after -= boxes.outer.rect.width;
                (boxes.elsewhere.left, boxes.elsewhere.right) =
                    if style.direction == Direction::Ltr { (before, after) } else { (after, before) };
                before += boxes.outer.rect.width;
            }
        }
        all
    }

    pub(super) fn box_decorations(&mut self, node: NodeId) -> Vec<Node> {
        let styled = &self.page.tree[node];
        let style = &styled.style;
        let is_hidden_cell =
            style.display == Display::TableCell && style.empty_cells == EmptyCells::Hide && styled.children.is_empty();
        if style.visibility != Visibility::Visible || is_hidden_cell || !is_decorated(style) {
            return Vec::new();
        }
        let mut nodes = Vec::new();
        for boxes in
            self.boxes(node).iter().filter(|boxes| !boxes.outer.rect.is_empty() || !style.box_shadow.is_empty())
        {
            nodes.extend(self.shadows(node, boxes.outer, false));
            if let Some(themed) = self.themed_box(node, boxes.outer.rect) {
                nodes.extend(themed);
                continue;
            }
            let mut background = self.own_background(node, boxes);
            background.extend(self.shadows(node, boxes.area(BoxArea::Padding), true));
            let mut border = self.border(node, boxes);
            if let Some(gap) = self.page.layout[node].border_gap.filter(|_| !border.is_empty()) {
                let path = Path(
                    [boxes.outer.rect.union(&gap), gap]
                        .iter()
                        .flat_map(|rect| Path::polygon(snap(*rect).corners()).0)
                        .collect(),
                );
                border = vec![Group::clipped(Outline::Path { path, even_odd: true }, border).into()];
            }
            join_fill_and_stroke(&mut background, &mut border, boxes.outer);
            nodes.extend(background.into_iter().chain(border));
        }
        nodes
    }

    fn own_background(&mut self, node: NodeId, boxes: &Boxes) -> Vec<Node> {
        if node == self.page.canvas_painter() {
            return Vec::new();
        }
        match self.cell_areas(node, boxes.outer.rect) {
            Some(cells) => cells.into_iter().flat_map(|cell| self.background(node, boxes, Some(cell))).collect(),
            None => self.background(node, boxes, None),
        }
    }

    /// A row's background shows only behind its cells. `None` if they fill it exactly, or it is no row.
    fn cell_areas(&self, node: NodeId, row: Rect) -> Option<Vec<RoundedRect>> {
        let tree = &self.page.tree;
        let children = |parent: NodeId| tree[parent].children.iter().copied();
        let cells: Vec<_> = match tree[node].style.display {
            Display::TableRow => children(node).collect(),
            display if is_row_group(display) => children(node).flat_map(children).collect(),
            _ => return None,
        };
        let areas: Vec<_> = cells.into_iter().flat_map(|cell| self.boxes(cell)).map(|boxes| boxes.outer).collect();
        let covered: f32 = areas.iter().map(|area| area.rect.width * area.rect.height).sum();
        let is_plain = |area: &RoundedRect| area.is_square_cornered() && super::covers(&row, &area.rect);
        let fills_row = covered == row.width * row.height && areas.iter().all(is_plain);
        (!fills_row).then_some(areas)
    }

    fn shadows(&mut self, node: NodeId, frame: RoundedRect, inset: bool) -> Vec<Node> {
        let shadows = self.page.tree[node].style.box_shadow.iter().rev();
        let drawn = shadows.filter(|shadow| shadow.inset == inset && shadow.color.a > 0).map(|shadow| {
            let sigma = self.checked_sigma(node, shadow.blur / 2.0);
            BoxShadow { frame, offset: shadow.offset, sigma, spread: shadow.spread, color: shadow.color.into(), inset }
        });
        let shows =
            |shadow: &BoxShadow| shadow.sigma > 0.0 || shadow.spread != 0.0 || shadow.offset != Point::default();
        drawn.filter(shows).map(Node::Shadow).collect()
    }

    fn border(&mut self, node: NodeId, boxes: &Boxes) -> Vec<Node> {
        let style = &self.page.tree[node].style;
        let is_table = matches!(style.display, Display::Table | Display::InlineTable | Display::TableCell);
        let is_track = style.display == Display::TableRow || is_row_group(style.display);
        if is_track || (is_table && style.border_collapse == BorderCollapse::Collapse) {
            return Vec::new();
        }
        if let Some(nodes) = self.border_image(node, boxes) {
            return nodes;
        }
        let colors =
            [style.border_top_color, style.border_right_color, style.border_bottom_color, style.border_left_color];
        let styles = style.border_style().clockwise().map(|style| *style);
        let colors = std::array::from_fn(|side| line_color(styles[side], colors[side]));
        Border { shape: boxes.outer, widths: boxes.border, styles, colors }.nodes()
    }

    pub(super) fn outline(&mut self, node: NodeId) -> Vec<Node> {
        let style = &self.page.tree[node].style;
        if style.outline_width <= 0.0 || style.visibility != Visibility::Visible {
            return Vec::new();
        }
        if self.page.is_inline(node) && self.page.layout[node].boxes.len() > 1 {
            let message = "the outline of text that wraps is drawn around each line, not around all of them";
            self.report(node, Diagnostic::info("drawn_differently", message, "give it display: inline-block"));
        }
        let around = |boxes: &Boxes| Border {
            shape: boxes.outer.inset(Sides::all(-style.outline_width - style.outline_offset.trunc())),
            widths: Sides::all(style.outline_width),
            styles: [style.outline_style; 4],
            colors: [style.outline_color.rgba; 4],
        };
        self.boxes(node).iter().flat_map(|boxes| around(boxes).nodes()).collect()
    }

    /// Collapsed table borders and column rules.
    pub(super) fn rules(&self, node: NodeId) -> Vec<Node> {
        let layout = &self.page.layout[node];
        let visible = self.page.tree[node].style.visibility == Visibility::Visible;
        let rules = layout.collapsed_borders.iter().chain(&layout.column_rules).filter(|_| visible);
        rules.flat_map(|line| rule(snap(line.rect), line.style, line.color)).collect()
    }

    /// What the node clips its content to.
    pub(super) fn overflow_clip(&self, node: NodeId) -> Option<RoundedRect> {
        let style = &self.page.tree[node].style;
        let [across, down] =
            [style.overflow_x, style.overflow_y].map(|it| it != Overflow::Visible || style.contain.paint);
        let is_track = style.display == Display::TableRow || is_row_group(style.display);
        if !(across || down) || is_track || !self.page.is_transformable(node) || self.page.clips_viewport(node) {
            return None;
        }
        let padding = Boxes::new(style, self.page.layout[node].boxes.first()?).area(BoxArea::Padding);
        let (rect, all) = (padding.rect, Rect::UNBOUNDED);
        Some(match (across, down) {
            (true, false) => Rect { y: all.y, height: all.height, ..rect }.into(),
            (false, true) => Rect { x: all.x, width: all.width, ..rect }.into(),
            _ => padding,
        })
    }
}

fn is_row_group(display: Display) -> bool {
    matches!(display, Display::TableRowGroup | Display::TableHeaderGroup | Display::TableFooterGroup)
}

fn is_decorated(style: &ComputedStyle) -> bool {
    super::background::has_background(style)
        || !style.box_shadow.is_empty()
        || style.border_width() != Sides::default()
        || style.border_image_source != CssImage::None
}

/// Bevelled borders with no colour of their own are grey.
fn line_color(style: BorderStyle, color: CssColor) -> Rgba {
    let bevelled = matches!(style, BorderStyle::Inset | BorderStyle::Outset | BorderStyle::Groove | BorderStyle::Ridge);
    if bevelled && color.is_current { Rgba::new(238, 238, 238, 255) } else { color.rgba }
}

/// Makes a background and an opaque border one shape, which is what an editor expects. It also keeps the background
/// from bleeding through the border's smoothed outer edge.
fn join_fill_and_stroke(background: &mut Vec<Node>, border: &mut [Node], outer: RoundedRect) {
    if let ([Node::Shape(filled)], [Node::Shape(stroked)]) = (background.as_mut_slice(), border)
        && filled.outline == Outline::Rect(outer)
        && let Some(stroke) = &stroked.stroke
        && stroke.dashes.is_empty()
        && matches!(stroke.paint, Paint::Solid(color) if color.rgba.a == 255)
    {
        stroked.fill = filled.fill.take();
        background.clear();
    }
}
