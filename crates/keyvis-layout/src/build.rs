//! From styled nodes to boxes, with the anonymous ones that CSS adds.

use keyvis_scene::Diagnostics;
use keyvis_style::{
    ClipPath, ColumnSpan, ComputedStyle, Display, Float, ListStylePosition, ListStyleType, NodeId, Pseudo, StyledTree,
    WritingMode,
};
use taffy::LengthPercentageAuto;

use crate::columns::Columns;
use crate::convert::{self, Converter};
use crate::inline::Collector;
use crate::tree::{BoxId, BoxTree, Kind};
use crate::{DISCLOSURE_SIZE, Layout, Level, NaturalSize, controls, items, place, root};

/// Gives the root box, and sets each node's level in `layout`.
pub(crate) fn build<'a>(
    tree: &'a StyledTree,
    root: NodeId,
    natural_size: &dyn Fn(NodeId) -> Option<NaturalSize>,
    boxes: &mut BoxTree<'a>,
    layout: &mut Layout,
    diagnostics: &mut Diagnostics,
) -> Option<BoxId> {
    tree.nodes.get(root).filter(|root| root.style.display != Display::None)?;
    let mut builder = Builder { tree, natural_size, boxes, layout, diagnostics, marker: None };
    let root = builder.element(root, Level::Block);
    root::fit_to_viewport(tree, builder.boxes, root);
    Some(root)
}

pub(crate) struct Builder<'a, 'b> {
    pub tree: &'a StyledTree,
    natural_size: &'b dyn Fn(NodeId) -> Option<NaturalSize>,
    pub boxes: &'b mut BoxTree<'a>,
    layout: &'b mut Layout,
    diagnostics: &'b mut Diagnostics,
    /// A list marker on its way to the item's first line.
    marker: Option<BoxId>,
}

/// The children of one block container, as they are gathered.
struct Flow<'a> {
    style: &'a ComputedStyle,
    blocks: Vec<BoxId>,
    line: Collector<'a>,
    /// The first node of the paragraph being gathered, for diagnostics.
    start: Option<NodeId>,
}

impl<'a> Builder<'a, '_> {
    pub fn style(&self, node: NodeId) -> &'a ComputedStyle {
        &self.tree[node].style
    }

    pub fn set_level(&mut self, node: NodeId, level: Level) {
        self.layout.nodes[node].level = level;
    }

    pub fn element(&mut self, node: NodeId, level: Level) -> BoxId {
        let style = self.style(node);
        self.set_level(node, level);
        let mut taffy = Converter { calcs: &mut self.boxes.calcs }.style(style);
        let children = &self.tree[node].children;
        let natural = (self.natural_size)(node).or_else(|| controls::natural_size(&self.tree[node]));
        // A marker hangs beside the first line of a block in the item's own flow, or of a flex or grid item there.
        let outer_marker = if matches!(level, Level::Float | Level::OutOfFlow) || style.display.is_inline_level() {
            self.marker.take()
        } else {
            None
        };
        let legend =
            children.iter().copied().find(|&child| self.tree[node].tag() == "fieldset" && self.is_legend(child));
        let (kind, children) = match (natural, style.display) {
            (Some(natural), _) => {
                (taffy.item_is_replaced, taffy.item_is_compressible_replaced) = (true, true);
                (Kind::Replaced(natural), Vec::new())
            }
            _ if let Some(legend) = legend => (Kind::Block, self.fieldset(style, legend, children, &mut taffy)),
            _ => self.container(style, children, &mut taffy),
        };
        self.marker = self.marker.or(outer_marker);
        let id = self.boxes.add(Some(node), style, taffy, kind, children);
        self.boxes.boxes[id].legend = legend.and(self.boxes.boxes[id].children.first().copied());
        self.boxes.boxes[id].starts_on_whole_pixel = place::starts_on_whole_pixel(&self.tree[node]);
        if style.contain.inline_size {
            self.boxes.boxes[id].own_width = Some(0.0);
        }
        controls::adjust(&self.tree[node], self.tree, id, self.boxes);
        id
    }

    fn container(
        &mut self,
        style: &'a ComputedStyle,
        nodes: &[NodeId],
        taffy: &mut taffy::Style,
    ) -> (Kind<'a>, Vec<BoxId>) {
        match style.display {
            Display::Flex | Display::InlineFlex => (Kind::Flex, self.items(style, nodes)),
            Display::Grid | Display::InlineGrid => (Kind::Grid, self.items(style, nodes)),
            Display::Table | Display::InlineTable => self.table(style, nodes, taffy),
            _ => self.block_container(style, nodes, taffy),
        }
    }

    fn is_legend(&self, node: NodeId) -> bool {
        self.tree[node].tag() == "legend"
            && self.style(node).float == Float::None
            && !self.style(node).position.is_out_of_flow()
    }

    /// The legend, drawn up over the border, and then a box that lays out the rest as the fieldset's style says.
    fn fieldset(
        &mut self,
        style: &'a ComputedStyle,
        legend: NodeId,
        nodes: &[NodeId],
        taffy: &mut taffy::Style,
    ) -> Vec<BoxId> {
        let legend_box = self.element(legend, Level::Block);
        let own = &mut self.boxes.boxes[legend_box].taffy;
        (own.item_is_table, own.margin.top) = (true, LengthPercentageAuto::length(-style.border_top_width));
        let taffy::Style { size, min_size, max_size, margin, padding, border, position, float, .. } =
            convert::anonymous(style);
        let mut content =
            taffy::Style { size, min_size, max_size, margin, padding, border, position, float, ..taffy.clone() };
        std::mem::swap(&mut content.padding.top, &mut taffy.padding.top);
        taffy.display = taffy::Display::FlowRoot;
        let rest: Vec<NodeId> = nodes.iter().copied().filter(|&node| node != legend).collect();
        let (kind, children) = self.container(style, &rest, &mut content);
        vec![legend_box, self.boxes.add(None, style, content, kind, children)]
    }

    pub fn anonymous_block(&mut self, parent: &'a ComputedStyle, nodes: &[NodeId]) -> BoxId {
        let mut taffy = convert::anonymous(parent);
        let blocks = self.blocks(parent, nodes);
        let kind = self.block_kind(parent, &blocks, &mut taffy);
        self.boxes.add(None, parent, taffy, kind, blocks)
    }

    fn block_container(
        &mut self,
        style: &'a ComputedStyle,
        nodes: &[NodeId],
        taffy: &mut taffy::Style,
    ) -> (Kind<'a>, Vec<BoxId>) {
        let blocks = self.blocks(style, nodes);
        self.boxes.trim_text_box(style.text_box_trim, &blocks);
        if style.column_count.is_none() && style.column_width.is_none() {
            return (self.block_kind(style, &blocks, taffy), blocks);
        }
        taffy.display = taffy::Display::FlowRoot;
        let spans = |id: &BoxId| {
            self.boxes.boxes[*id].node.is_some() && self.boxes.boxes[*id].style.column_span == ColumnSpan::All
        };
        let rows: Vec<_> = blocks.chunk_by(|a, b| !spans(a) && !spans(b)).map(|row| (spans(&row[0]), row)).collect();
        let mut in_columns = |row: &[BoxId]| {
            let content = self.boxes.add(None, style, convert::anonymous(style), Kind::Block, row.to_vec());
            let set = taffy::Style { display: taffy::Display::FlowRoot, ..convert::anonymous(style) };
            self.boxes.add(None, style, set, Kind::Columns(Columns::default()), vec![content])
        };
        (Kind::Block, rows.into_iter().map(|(spans, row)| if spans { row[0] } else { in_columns(row) }).collect())
    }

    fn block_kind(&mut self, style: &ComputedStyle, blocks: &[BoxId], taffy: &mut taffy::Style) -> Kind<'a> {
        if style.writing_mode == WritingMode::HorizontalTb {
            return Kind::Block;
        }
        convert::stack_sideways(taffy, style.writing_mode);
        // Its width comes from its lines, as a block's height does.
        taffy.item_is_table = !taffy.position.is_out_of_flow();
        for &block in blocks {
            (self.boxes.boxes[block].taffy.flex_grow, self.boxes.boxes[block].taffy.flex_shrink) = (0.0, 0.0);
        }
        Kind::Flex
    }

    fn blocks(&mut self, style: &'a ComputedStyle, nodes: &[NodeId]) -> Vec<BoxId> {
        let mut flow = Flow {
            style,
            blocks: Vec::new(),
            line: Collector::new(style, self.boxes.fonts),
            start: nodes.first().copied(),
        };
        self.add_to_flow(nodes, &mut flow);
        let needs_line = self.marker.is_some() && style.display == Display::ListItem;
        self.end_paragraph(&mut flow, needs_line);
        flow.blocks
    }

    fn add_to_flow(&mut self, nodes: &[NodeId], flow: &mut Flow<'a>) {
        let mut rest = nodes;
        while let Some(&node) = rest.first() {
            let stray_parts = self.stray_table_parts(rest);
            if stray_parts > 0 {
                self.end_paragraph(flow, false);
                flow.blocks.push(self.anonymous_table(flow.style, &rest[..stray_parts]));
            } else {
                flow.start.get_or_insert(node);
                self.add_node(node, flow);
            }
            rest = &rest[stray_parts.max(1)..];
        }
    }

    fn add_node(&mut self, node: NodeId, flow: &mut Flow<'a>) {
        let (styled, style) = (&self.tree[node], self.style(node));
        if let Some(text) = styled.text() {
            return flow.line.text(node, text);
        }
        let is_atomic = || (self.natural_size)(node).is_some() || controls::is_control(styled);
        match (style.display, styled.tag()) {
            (Display::None | Display::TableColumn | Display::TableColumnGroup, _) => {}
            (Display::Contents, _) => self.add_inline(None, node, flow),
            _ if style.position.is_out_of_flow() => flow.line.out_of_flow(self.element(node, Level::OutOfFlow)),
            _ if style.float != Float::None => {
                let float = self.element(node, Level::Float);
                let text = styled.children.first().and_then(|&child| self.tree[child].text());
                self.boxes.seat_initial_letter(float, text.unwrap_or_default(), flow.style);
                self.boxes.has_shaped_floats |= style.shape_outside != ClipPath::None;
                flow.line.float(float);
            }
            (Display::RubyText, _) => flow.line.annotation(self.element(node, Level::Atomic)),
            _ if styled.pseudo() == Some(Pseudo::Marker) && style.list_style_position == ListStylePosition::Outside => {
                self.marker = Some(self.element(node, Level::Atomic));
            }
            _ if styled.pseudo() == Some(Pseudo::Marker) && is_bullet(style) => flow.line.atomic(self.bullet(node)),
            (_, "br") => flow.line.line_break(),
            (_, "wbr") => flow.line.wrap_point(),
            (Display::Inline, _) if !is_atomic() && style.writing_mode == flow.style.writing_mode => {
                self.set_level(node, Level::Inline);
                self.add_inline(Some(node), node, flow);
            }
            (display, _) if display.is_inline_level() => flow.line.atomic(self.element(node, Level::Atomic)),
            _ => {
                self.end_paragraph(flow, false);
                let block = self.element(node, Level::Block);
                self.boxes.boxes[block].inside = flow.line.open_elements().collect();
                flow.blocks.push(block);
            }
        }
    }

    /// A bullet inside the line is as wide as the shape that is drawn for it, and a gap.
    fn bullet(&mut self, node: NodeId) -> BoxId {
        let (style, id) = (self.style(node), self.element(node, Level::Atomic));
        let font = self.boxes.fonts.select(style, ' ');
        let (_, shape) = self.boxes.fonts.instance(font).metrics(style.font_size).bullet();
        let is_triangle =
            matches!(&style.list_style_type, ListStyleType::Named(name) if name.starts_with("disclosure"));
        let width = if is_triangle { (DISCLOSURE_SIZE + 0.4) * style.font_size } else { shape + 1.0 + style.font_size };
        self.boxes.boxes[id].own_width = Some(width);
        id
    }

    fn add_inline(&mut self, with_box: Option<NodeId>, node: NodeId, flow: &mut Flow<'a>) {
        flow.line.open(with_box, self.style(node), self.boxes.fonts);
        self.add_to_flow(&self.tree[node].children, flow);
        flow.line.close();
    }

    fn end_paragraph(&mut self, flow: &mut Flow<'a>, even_if_empty: bool) {
        let line = flow.line.interrupt(self.boxes.fonts);
        let start = flow.start.take();
        let makes_line = line.has_content() || even_if_empty;
        if !makes_line && !line.has_inline_boxes() {
            flow.blocks.extend(line.loose_boxes());
            // A font that draws nothing is not missed.
            return self.boxes.fonts.problems().for_each(drop);
        }
        let marker = if makes_line { self.marker.take() } else { None };
        let mut paragraph = line.finish(marker, flow.blocks.is_empty(), self.tree.quirks, self.boxes.fonts);
        let place = || start.and_then(|node| self.tree.span(node));
        self.diagnostics.extend(self.boxes.fonts.problems().map(|problem| problem.at(place())));
        self.boxes.fit_annotations(&mut paragraph);
        flow.blocks.push(self.boxes.add(
            None,
            flow.style,
            convert::anonymous(flow.style),
            Kind::Paragraph(Box::new(paragraph)),
            Vec::new(),
        ));
    }

    /// The children of a flex or grid container, in `order`.
    fn items(&mut self, container: &'a ComputedStyle, nodes: &[NodeId]) -> Vec<BoxId> {
        let nodes = self.without_contents(nodes);
        let is_text = |node: &NodeId| self.tree[*node].text().is_some() || self.tree[*node].tag() == "br";
        let mut items = Vec::new();
        for group in
            nodes.chunk_by(|a, b| is_text(a) && is_text(b)).map(|group| (is_text(&group[0]), group)).collect::<Vec<_>>()
        {
            match group {
                (true, texts) if texts.iter().all(|&node| self.is_blank(node)) => {}
                (true, texts) => {
                    let parent = self.tree[texts[0]].parent.map_or(container, |parent| self.style(parent));
                    items.push((0, self.anonymous_block(parent, texts)));
                }
                (false, element) => {
                    let style = self.style(element[0]);
                    let level = if style.position.is_out_of_flow() { Level::OutOfFlow } else { Level::Atomic };
                    let item = self.element(element[0], level);
                    items::adjust(&mut self.boxes.boxes[item], container);
                    items.push((style.order, item));
                }
            }
        }
        items.sort_by_key(|(order, _)| *order);
        items.into_iter().map(|(_, id)| id).collect()
    }

    /// `nodes`, with each `display: contents` element replaced by its children.
    pub fn without_contents(&self, nodes: &[NodeId]) -> Vec<NodeId> {
        let flatten = |&node: &NodeId| match self.style(node).display {
            _ if self.tree[node].text().is_some() => vec![node],
            Display::Contents => self.without_contents(&self.tree[node].children),
            Display::None => Vec::new(),
            _ => vec![node],
        };
        nodes.iter().flat_map(flatten).collect()
    }

    pub fn is_blank(&self, node: NodeId) -> bool {
        self.tree[node].text().is_some_and(|text| text.trim_ascii().is_empty())
    }
}

fn is_bullet(marker: &ComputedStyle) -> bool {
    let is_shape = |name: &str| matches!(name, "disc" | "circle" | "square" | "disclosure-open" | "disclosure-closed");
    marker.content.is_none() && matches!(&marker.list_style_type, ListStyleType::Named(name) if is_shape(name))
}
