//! A styled and laid-out page.

use std::cell::RefCell;
use std::collections::HashMap;

use keyvis_layout::{Layout, NaturalSize};
use keyvis_scene::{Diagnostic, Moment, Rect, Size};
use keyvis_style::{
    Conditions, ContainerType, Display, Document, DomId, Element, NodeId, Overflow, StyledNode, StyledTree, Stylist,
};
use rustc_hash::FxHashMap;

use crate::assets::Assets;
use crate::paint::has_background;
use crate::svg::{foreign_viewport, is_foreign};

/// How a page is looked at.
#[derive(Debug, Clone, Copy)]
pub(crate) struct View {
    pub viewport: Size,
    /// The one element to draw.
    pub only: Option<DomId>,
    /// The element whose corner is the canvas's.
    pub anchor: Option<DomId>,
    /// Absent: the size of the anchor's box.
    pub size: Option<Size>,
}

pub(crate) struct Page {
    pub tree: StyledTree,
    pub layout: Layout,
    pub view: View,
    replaced: FxHashMap<NodeId, NaturalSize>,
}

impl Page {
    pub fn new(
        document: &Document,
        stylist: &Stylist,
        view: View,
        moment: Moment,
        assets: &mut Assets,
    ) -> Result<Self, Diagnostic> {
        /// Each pass settles one more level of containers within containers.
        const MOST_PASSES: usize = 4;
        let (mut containers, mut first_lines) = (HashMap::new(), HashMap::new());
        let mut missing_images = described_failures(document, assets);
        let mut passes = 1;
        loop {
            let fonts = RefCell::new(&mut assets.fonts);
            let font_units = |style: &_| fonts.borrow_mut().units(style);
            let conditions = Conditions {
                moment,
                containers: &containers,
                first_lines: &first_lines,
                missing_images: &missing_images,
                only: view.only,
                font_units: &font_units,
                viewport: view.viewport,
            };
            let tree = stylist.style(document, &conditions, &mut assets.diagnostics)?;
            let page = Self::lay_out(tree, view, assets);
            let sizes = if page.tree.depends_on_containers { page.containers() } else { HashMap::new() };
            let lines = page.tree.measure_first_lines(|text| page.layout[text].text.iter().map(|it| &it.run));
            let missing = described_failures(document, assets);
            if (sizes == containers && lines == first_lines && missing == missing_images) || passes == MOST_PASSES {
                return Ok(page);
            }
            (containers, first_lines, missing_images, passes) = (sizes, lines, missing, passes + 1);
        }
    }

    fn lay_out(tree: StyledTree, view: View, assets: &mut Assets) -> Self {
        let sizes = (0..tree.nodes.len())
            .filter_map(|node| Some((node, zoomed(natural_size(&tree, node, assets)?, &tree[node]))));
        let replaced: FxHashMap<_, _> = sizes.collect();
        let natural_size = |node| replaced.get(&node).copied();
        let mut layout = Layout::empty(&tree);
        for root in (0..tree.nodes.len()).filter(|&node| node == 0 || is_foreign(&tree[node])) {
            let viewport = if root == 0 { view.viewport.rect() } else { foreign_viewport(&tree, &layout, root) };
            layout.add_root(&tree, (root, viewport), &mut assets.fonts, &natural_size, &mut assets.diagnostics);
        }
        Self { tree, layout, view, replaced }
    }

    fn containers(&self) -> HashMap<DomId, (f32, f32)> {
        let nodes =
            self.tree.nodes.iter().enumerate().filter(|(_, it)| it.style.container_type != ContainerType::Normal);
        let size = |(node, styled): (NodeId, &StyledNode)| {
            let content = self.layout[node].boxes.first()?.content_box();
            Some((styled.dom?, (content.width, content.height)))
        };
        nodes.filter_map(size).collect()
    }

    pub fn node_of(&self, dom: DomId) -> Option<NodeId> {
        self.tree.nodes.iter().position(|node| node.dom == Some(dom))
    }

    /// The box around the node's fragments, before transforms.
    pub fn frame(&self, node: NodeId) -> Rect {
        let boxes = self.layout[node].boxes.iter().map(|fragment| fragment.border_box);
        boxes.reduce(|all, next| all.union(&next)).unwrap_or_default()
    }

    pub fn is_replaced(&self, node: NodeId) -> bool {
        self.replaced.contains_key(&node)
    }

    /// Whether it is part of a drawing, which places it in place of CSS.
    pub fn is_inside_svg(&self, node: NodeId) -> bool {
        is_inside_svg(&self.tree, node)
    }

    pub fn body(&self) -> Option<NodeId> {
        self.tree[0].children.iter().copied().find(|&child| self.tree[child].tag() == "body")
    }

    /// The element whose background covers the canvas.
    pub fn canvas_painter(&self) -> NodeId {
        self.body().filter(|_| !has_background(&self.tree[0].style)).unwrap_or(0)
    }

    /// Whether the node's `overflow` applies to the viewport, and not to itself.
    pub fn clips_viewport(&self, node: NodeId) -> bool {
        let root = &self.tree[0].style;
        node == 0
            || (Some(node) == self.body()
                && (root.overflow_x, root.overflow_y) == (Overflow::Visible, Overflow::Visible))
    }

    /// The outermost box that has a size in pixels, if it holds all that the page shows.
    pub fn single_fixed_box(&self) -> Option<NodeId> {
        let is_fixed = |node: NodeId| {
            let style = &self.tree[node].style;
            let [width, height] =
                [&style.width, &style.height].map(|size| size.length().and_then(|it| it.as_px()).is_some());
            let is_drawing = self.replaced.get(&node).is_some_and(|size| size.width.is_some() && size.height.is_some());
            (is_drawing || width && (height || style.aspect_ratio.ratio.is_some())) && self.is_transformable(node)
        };
        let only_child = |&parent: &NodeId| {
            let shown = |child: &&NodeId| match self.tree[**child].text() {
                Some(text) => !text.trim().is_empty(),
                None => self.tree[**child].pseudo().is_none() && !self.is_sprite_sheet(**child),
            };
            let mut children = self.tree[parent].children.iter().filter(shown);
            children.next().copied().filter(|_| children.next().is_none())
        };
        // `100vw` and `100vh` are pixels by now, but say nothing of the canvas.
        let spans_viewport = |node: NodeId| {
            self.frame(node).width == self.view.viewport.width as f32
                && self.frame(node).height == self.view.viewport.height as f32
        };
        let mut outermost = std::iter::successors(Some(0), only_child).take(3);
        outermost.find(|&node| is_fixed(node) && !spans_viewport(node) && !self.frame(node).is_empty())
    }

    fn is_sprite_sheet(&self, node: NodeId) -> bool {
        self.tree[node].tag() == "svg"
            && (self.tree[node].style.display == Display::None || self.frame(node).is_empty())
    }

    /// The area of the page that the canvas shows, given the settled box of each node.
    pub fn canvas(&self, bounds: impl Fn(NodeId) -> Rect) -> Rect {
        let anchor = self.view.anchor.and_then(|dom| self.node_of(dom));
        let area = anchor.map_or_else(|| self.view.viewport.rect(), |node| crate::paint::snap(bounds(node)));
        self.view.size.map_or(area, |size| size.rect().translate(area.origin()))
    }
}

fn is_inside_svg(tree: &StyledTree, node: NodeId) -> bool {
    let parent = tree[node].parent.map(|parent| &tree[parent]);
    parent.is_some_and(|parent| parent.element().is_some_and(|it| it.is_svg) && !is_foreign(parent))
}

/// The images that are known to have failed, and have a description to show instead. Sorted.
fn described_failures(document: &Document, assets: &Assets) -> Vec<DomId> {
    let is_described =
        |image: &Element| image.tag == "img" && image.attribute("alt").is_some_and(|alt| !alt.is_empty());
    let has_failed = |image: &Element| picture_url(image).is_none_or(|url| assets.has_failed(url));
    let failures = document.elements().filter(|(_, element)| is_described(element) && has_failed(element));
    let mut failures: Vec<_> = failures.map(|(node, _)| node).collect();
    failures.sort_unstable();
    failures
}

/// The image that an element shows in place of content.
pub(crate) fn picture_url(element: &Element) -> Option<&str> {
    let first_candidate =
        || element.attribute("srcset")?.split_whitespace().next().map(|url| url.trim_end_matches(','));
    let url = match &*element.tag {
        "img" => element.attribute("src").or_else(first_candidate),
        "video" => element.attribute("poster"),
        _ => None,
    };
    url.map(str::trim).filter(|url| !url.is_empty())
}

/// `None` unless the node is a replaced element.
fn natural_size(tree: &StyledTree, node: NodeId, assets: &mut Assets) -> Option<NaturalSize> {
    let styled = &tree[node];
    let picture = styled.element().and_then(picture_url).and_then(|url| assets.picture(url, tree.span(node)));
    match styled.tag() {
        "svg" if !is_inside_svg(tree, node) => Some(crate::svg::natural_size(|name| styled.attribute(name))),
        "img" if !styled.children.is_empty() => None,
        "img" => Some(picture.map_or_else(|| broken_image_size(styled), |picture| picture.natural_size())),
        tag @ ("video" | "canvas" | "iframe" | "embed" | "object" | "audio") => {
            let message = format!("<{tag}> is left empty: its content is not drawn");
            let hint = "show it as an <img> or an inline <svg>";
            let warning = picture.is_none().then(|| Diagnostic::warning("unsupported_element", message, hint));
            assets.diagnostics.extend(warning.map(|warning| warning.at(tree.span(node))));
            Some(picture.map_or_else(NaturalSize::default, |picture| picture.natural_size()))
        }
        _ => None,
    }
}

fn zoomed(size: NaturalSize, node: &StyledNode) -> NaturalSize {
    let [width, height] = [size.width, size.height].map(|side| Some(side? * node.style.total_zoom()));
    NaturalSize { width, height, ..size }
}

/// The size of Chromium's broken-image icon, which is all the room that an image takes when it fails to load.
fn broken_image_size(image: &StyledNode) -> NaturalSize {
    let is_blank = image.attribute("alt") == Some("") || image.element().and_then(picture_url).is_none();
    let side = Some(if is_blank { 0.0 } else { 16.0 });
    NaturalSize { width: side, height: side, ratio: None }
}
