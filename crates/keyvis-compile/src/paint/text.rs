//! Text, with its stroke, shadows and decorations.

use keyvis_layout::{DISCLOSURE_SIZE, TextFragment};
use keyvis_scene::{
    DropShadow, GlyphRun, Group, Node, Paint, Path, Point, Rect, RoundedRect, Shape, Stroke, Text, TextAlign,
    TextDirection,
};
use keyvis_style::{
    BoxArea, ComputedStyle, ContentVisibility, Direction, ListStylePosition, NodeId, Pseudo, Visibility,
};

use super::decoration::{decorations, line_shadows, repaint};
use super::ink::ink_bounds;
use super::{Painter, covers, snap};

impl Painter<'_> {
    /// Draws some text children of `parent`, and gives the area that they cover.
    pub(super) fn text(&mut self, parent: NodeId, children: impl Iterator<Item = NodeId>) -> (Vec<Node>, Rect) {
        let page = self.page;
        let (mut nodes, mut fragments, mut marks, mut area) = (Vec::new(), Vec::new(), Vec::new(), Rect::default());
        let style = &page.tree[parent].style;
        if style.visibility != Visibility::Visible || style.content_visibility == ContentVisibility::Hidden {
            return (nodes, area);
        }
        for child in children {
            area = page.layout[child].text.iter().fold(area, |all, fragment| all.union(&likely_ink(&fragment.run)));
            match self.cast.pieces.get(&child).cloned() {
                Some(pieces) => nodes.extend(pieces.iter().map(|piece| {
                    let children = self.fragments(parent, &[&piece.fragment]);
                    Node::from(Group { element: Some(piece.element), ..Group::of(children) })
                })),
                None => fragments.extend(&page.layout[child].text),
            }
            marks.extend(page.layout[child].emphasis.iter().cloned());
        }
        nodes.extend(
            self.bullet(parent, &fragments).map_or_else(|| self.fragments(parent, &fragments), |dot| vec![dot]),
        );
        if !marks.is_empty() {
            area = marks.iter().fold(area, |all, run| all.union(&likely_ink(run)));
            let fill = Some(page.tree[parent].style.text_emphasis_color.rgba.into());
            nodes.push(Node::Text(Text { fill, ..self.plain_text(parent, marks) }));
        }
        let shadows = page.tree[parent].style.text_shadow.iter();
        (nodes, shadows.fold(area, |all, shadow| all.union(&area.translate(shadow.offset).inflate(shadow.blur))))
    }

    fn fragments(&mut self, parent: NodeId, fragments: &[&TextFragment]) -> Vec<Node> {
        let style = &self.page.tree[parent].style;
        let (mut nodes, mut over) = (Vec::new(), Vec::new());
        for fragment in fragments {
            let lines = decorations(style, fragment, &self.assets.fonts.used()[fragment.run.font]);
            [&mut nodes, &mut over].into_iter().zip(lines).for_each(|(all, more)| all.extend(more));
        }
        let owner = self.text_background_owner(parent).filter(|_| !style.decorations.is_empty());
        if let Some(paint) = owner.and_then(|owner| self.text_background(owner, self.boxes(owner).first()?)) {
            [&mut nodes, &mut over].into_iter().for_each(|lines| repaint(lines, &paint, |color| color.a == 0));
        }
        nodes.splice(..0, line_shadows(style, &[nodes.as_slice(), &over].concat()));
        if fragments.iter().any(|fragment| !fragment.run.text.trim().is_empty()) {
            let text = self.plain_text(parent, fragments.iter().map(|fragment| fragment.run.clone()).collect());
            nodes.extend(self.over_clipped_background(parent, text));
        }
        nodes.extend(over);
        nodes
    }

    fn plain_text(&mut self, parent: NodeId, runs: Vec<GlyphRun>) -> Text {
        let style = &self.page.tree[parent].style;
        let shadows = style.text_shadow.iter().rev().filter(|shadow| shadow.color.a > 0).map(|shadow| DropShadow {
            offset: shadow.offset,
            sigma: self.checked_sigma(parent, shadow.blur / 2.0),
            color: shadow.color.into(),
        });
        let stroke = Stroke::new(style.text_stroke_color.rgba.into(), style.text_stroke_width);
        Text {
            runs,
            fill: (style.text_fill_color.rgba.a > 0).then(|| style.text_fill_color.rgba.into()),
            stroke: (stroke.width > 0.0).then(|| Box::new(Stroke { under_fill: style.stroke_first, ..stroke })),
            shadows: shadows.collect(),
            align: alignment(style),
        }
    }

    /// The nearest element with `background-clip: text`, if its background shows through the text of `parent`.
    fn text_background_owner(&self, parent: NodeId) -> Option<NodeId> {
        let tree = &self.page.tree;
        let clips =
            |style: &ComputedStyle| style.background_clip.contains(&BoxArea::Text) && super::has_background(style);
        let is_see_through = tree[parent].style.text_fill_color.rgba.a < 255;
        tree.ancestors(parent).take_while(|_| is_see_through).find(|&node| clips(&tree[node].style))
    }

    /// The text, filled with any background that is clipped to it.
    fn over_clipped_background(&mut self, parent: NodeId, text: Text) -> Vec<Node> {
        let Some(owner) = self.text_background_owner(parent) else { return vec![Node::Text(text)] };
        let lines = self.boxes(owner);
        let mut runs_by_line = vec![Vec::new(); lines.len()];
        for run in &text.runs {
            let distance = |line: usize| (lines[line].outer.rect.center().y - likely_ink(run).center().y).abs();
            if let Some(line) = (0..lines.len()).min_by(|&a, &b| distance(a).total_cmp(&distance(b))) {
                runs_by_line[line].push(run.clone());
            }
        }
        let mut nodes = Vec::new();
        for (boxes, runs) in lines.iter().zip(runs_by_line).filter(|(_, runs)| !runs.is_empty()) {
            if let Some(paint) = self.text_background(owner, boxes) {
                let line =
                    Text { runs, fill: None, stroke: text.stroke.clone(), shadows: Vec::new(), align: text.align };
                nodes.push(self.filled_within(boxes.outer.rect, paint, line));
            }
        }
        if text.fill.is_some() || !text.shadows.is_empty() || nodes.is_empty() {
            nodes.push(Node::Text(text));
        }
        nodes
    }

    /// A background ends at its box, and so cuts off whatever ink reaches further.
    fn filled_within(&self, frame: Rect, paint: Paint, mut text: Text) -> Node {
        let mut reach = 0.0;
        if let Some(stroke) = &mut text.stroke {
            reach = stroke.width / 2.0;
            if matches!(stroke.paint, Paint::Solid(color) if color.rgba.a == 0) {
                stroke.paint = paint.clone();
            }
        }
        text.fill = Some(paint);
        let ink = |run: &GlyphRun| ink_bounds(run, &self.assets.fonts.used()[run.font]);
        let fits = text
            .runs
            .iter()
            .all(|run| ink(run).is_some_and(|ink| ink.is_empty() || covers(&frame, &ink.inflate(reach))));
        if fits { Node::Text(text) } else { Group::clipped(frame, vec![Node::Text(text)]).into() }
    }

    /// Browsers draw the three plain list markers, and the triangle of a `<summary>`, as shapes.
    fn bullet(&self, marker: NodeId, fragments: &[&TextFragment]) -> Option<Node> {
        const GAP: f32 = 7.0;
        let style = &self.page.tree[marker].style;
        let is_default = self.page.tree[marker].pseudo() == Some(Pseudo::Marker) && style.content.is_none();
        let is_named = matches!(style.list_style_type, keyvis_style::ListStyleType::Named(_));
        let (sign, first) = fragments
            .iter()
            .filter(|_| is_default && is_named)
            .find_map(|fragment| Some((fragment.run.text.trim().chars().next()?, fragment)))?;
        let (frame, ascent) = (self.page.frame(marker), first.metrics.ascent);
        let (room, size) = first.metrics.bullet();
        let is_triangle = matches!(sign, '▸' | '▾');
        let size = if is_triangle { DISCLOSURE_SIZE * style.font_size } else { size };
        let x = match (style.list_style_position, style.direction) {
            (ListStylePosition::Outside, Direction::Ltr) => frame.right() - room - GAP,
            (ListStylePosition::Outside, Direction::Rtl) => frame.x + room + GAP - size,
            (ListStylePosition::Inside, Direction::Ltr) => frame.x,
            (ListStylePosition::Inside, Direction::Rtl) => frame.right() - size,
        };
        let rect = snap(Rect::new(x, first.run.origin.y - ascent + (1.5 * (ascent - room)).floor(), size, size));
        let triangle = |corners: [(f32, f32); 3]| {
            let corner =
                |(right, down): (f32, f32)| Point::new(x + right * size, first.run.origin.y + (down - 1.0) * size);
            Shape::filled(Path::polygon(corners.map(corner)), style.color)
        };
        Some(Node::Shape(match sign {
            '▾' => triangle([(0.0, 0.07), (0.5, 0.93), (1.0, 0.07)]),
            '▸' if style.direction == Direction::Rtl => triangle([(1.0, 0.0), (0.14, 0.5), (1.0, 1.0)]),
            '▸' => triangle([(0.0, 0.0), (0.86, 0.5), (0.0, 1.0)]),
            '•' => Shape::filled(RoundedRect::ellipse(rect), style.color),
            '◦' => Shape::stroked(RoundedRect::ellipse(rect), Stroke::new(style.color.into(), 1.0)),
            '▪' | '■' | '◾' => Shape::filled(rect, style.color),
            _ => return None,
        }))
    }
}

/// Where ordinary letters reach. A box that is sure to hold all ink would overlap the lines around it.
fn likely_ink(run: &GlyphRun) -> Rect {
    let Point { x, y } = run.origin;
    match run.direction {
        TextDirection::Vertical => Rect::new(x - 0.6 * run.size, y, 1.2 * run.size, run.advance),
        _ => Rect::new(x, y - 0.9 * run.size, run.advance.max(1.0), 1.15 * run.size),
    }
}

fn alignment(style: &ComputedStyle) -> TextAlign {
    use keyvis_style::TextAlign as Css;
    match (style.text_align, style.direction) {
        (Css::Center | Css::CenterBlocks | Css::Spread, _) => TextAlign::Center,
        (Css::Justify, _) => TextAlign::Justify,
        (Css::Right, _) | (Css::End, Direction::Ltr) | (Css::Start, Direction::Rtl) => TextAlign::Right,
        (Css::Left | Css::Start | Css::End, _) => TextAlign::Left,
    }
}
