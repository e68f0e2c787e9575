//! Writes part of the styled tree as SVG that needs no style sheet.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use keyvis_scene::{Blob, Diagnostic, Rect};
use keyvis_style::{
    ClipPath, ComputedStyle, CssFilter, CssImage, Display, Keyword, MaskMode, NodeId, Resources, StyledTree,
    TextAnchor, TextTransform, WhiteSpaceCollapse,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::convert::{MARKED_ID, WRAPPER_ID};
use super::inline::{needs_wrapper, transform_functions};
use super::properties::{Attribute, INHERITED, OWN, geometry, reference};
use super::{IMAGE_HREF, is_drawn_in_place};
use crate::paint::{Painter, fixed_transform};

/// The SVG elements of a page by their `id`: one drawing may use what another defines.
pub(crate) struct SvgIndex<'a> {
    tree: &'a StyledTree,
    by_id: OnceCell<FxHashMap<&'a str, NodeId>>,
}

impl<'a> SvgIndex<'a> {
    pub fn new(tree: &'a StyledTree) -> Self {
        Self { tree, by_id: OnceCell::new() }
    }

    pub fn find(&self, id: &str) -> Option<NodeId> {
        let index = || {
            let tree = self.tree;
            let named = (0..tree.nodes.len())
                .rev()
                .filter_map(|node| Some((tree[node].element().filter(|it| it.is_svg)?.attribute("id")?, node)));
            named.filter(|&(_, node)| !is_copy(tree, node)).collect()
        };
        self.by_id.get_or_init(index).get(id).copied()
    }
}

/// Whether the node was made by a `<use>`.
fn is_copy(tree: &StyledTree, node: NodeId) -> bool {
    tree.ancestors(node).skip(1).any(|ancestor| tree[ancestor].tag() == "use")
}

type Attributes = BTreeMap<String, String>;

pub(super) struct Writer<'a, 'p> {
    painter: &'a mut Painter<'p>,
    /// The user space, which percentages in transforms are of.
    view_box: Rect,
    markup: String,
    images: Vec<Blob>,
    written: FxHashSet<NodeId>,
    /// Ids that the markup refers to, and the nodes that do.
    wanted: Vec<(String, NodeId)>,
}

impl<'a, 'p> Writer<'a, 'p> {
    pub fn new(painter: &'a mut Painter<'p>, view_box: Rect) -> Self {
        Self {
            painter,
            view_box,
            markup: String::new(),
            images: Vec::new(),
            written: FxHashSet::default(),
            wanted: Vec::new(),
        }
    }

    /// An outermost `<svg>` at the size that layout gave it, and the images that it shows.
    pub fn drawing(mut self, root: NodeId, size: Rect) -> (String, Vec<Blob>) {
        let styled = &self.painter.page.tree[root];
        let kept = ["viewBox", "preserveAspectRatio"]
            .into_iter()
            .filter_map(|name| Some((name.into(), styled.attribute(name)?.into())));
        let mut attributes: Attributes = kept.collect();
        let zoom = styled.style.total_zoom();
        if zoom != 1.0 {
            attributes.entry("viewBox".into()).or_insert(format!("0 0 {} {}", size.width / zoom, size.height / zoom));
        }
        attributes.extend(changed(&INHERITED, &styled.style, ComputedStyle::initial()));
        self.open_root(root, size, attributes);
        styled.children.iter().for_each(|&child| self.node(child, Some(&styled.style), true));
        self.finish()
    }

    /// A box of this size with one of the page's filters, clip paths or masks on it.
    pub fn probe(mut self, node: NodeId, property: &str, id: &str) -> (String, Vec<Blob>) {
        self.open_root(node, self.view_box, Attributes::new());
        let attributes =
            [("width", "100%".to_owned()), ("height", "100%".to_owned()), (property, format!("url(#{id})"))];
        self.open("rect", node, attributes.into_iter().map(|(name, value)| (name.to_owned(), value)).collect());
        self.markup.push_str("</rect>");
        self.finish()
    }

    fn open_root(&mut self, node: NodeId, size: Rect, mut attributes: Attributes) {
        attributes.insert("xmlns".into(), "http://www.w3.org/2000/svg".into());
        attributes.extend([("width".into(), size.width.to_string()), ("height".into(), size.height.to_string())]);
        self.open("svg", node, attributes);
    }

    /// Adds what is defined in other drawings of the page.
    fn finish(mut self) -> (String, Vec<Blob>) {
        self.markup.push_str("<defs>");
        while let Some((id, user)) = self.wanted.pop() {
            match self.painter.svg_index.find(&id) {
                Some(node) if self.written.contains(&node) => {}
                Some(node) => self.node(node, None, false),
                None => {
                    let message = format!("nothing in the page's SVG has the id `{id}`");
                    self.painter.report(
                        user,
                        Diagnostic::warning("missing_reference", message, "define it in <defs>, or correct the name"),
                    );
                }
            }
        }
        (self.markup + "</defs></svg>", self.images)
    }

    /// `in_place`: all its ancestors are drawn where they stand, so that it can have a group of its own.
    fn node(&mut self, node: NodeId, parent: Option<&ComputedStyle>, in_place: bool) {
        let tree = &self.painter.page.tree;
        let styled = &tree[node];
        if let Some(text) = styled.text() {
            let shown = match styled.style.text_transform {
                TextTransform::Uppercase => text.to_uppercase(),
                TextTransform::Lowercase => text.to_lowercase(),
                TextTransform::None | TextTransform::Capitalize => text.to_owned(),
            };
            return escape(&shown, &mut self.markup);
        }
        if !self.is_readable(node) {
            return;
        }
        let is_used_symbol =
            styled.tag() == "symbol" && styled.parent.is_some_and(|parent| tree[parent].tag() == "use");
        let in_place = in_place && (is_drawn_in_place(styled) || is_used_symbol) && styled.tag() != "tspan";
        let wrapped = in_place && needs_wrapper(self.painter, node);
        let mut attributes = self.attributes(node, parent, wrapped);
        // A clip path may hold no group, so there usvg follows a `<use>` itself.
        let expands = styled.tag() == "use" && styled.parent.is_some_and(|parent| tree[parent].tag() != "clipPath");
        let tag = match styled.tag() {
            // A box with no paint tells where the content goes.
            "foreignObject" => {
                attributes.extend(["fill", "stroke"].map(|paint| (paint.into(), "none".into())));
                "rect"
            }
            _ if expands => self.use_as_group(node, &mut attributes),
            "symbol" | "svg" if styled.parent.is_some_and(|parent| tree[parent].tag() == "use") => {
                let size = ["width", "height"]
                    .into_iter()
                    .filter_map(|name| Some((name.into(), tree[styled.parent?].attribute(name)?.into())));
                attributes.extend(size);
                "svg"
            }
            tag => tag,
        };
        if wrapped {
            self.markup.push_str(&format!("<g id=\"{WRAPPER_ID}{node}\">"));
        }
        let has_markers = in_place && styled.children.is_empty() && has_markers(&styled.style);
        if has_markers {
            self.markup.push_str(&format!("<g id=\"{MARKED_ID}\">"));
        }
        self.written.insert(node);
        self.open(tag, node, attributes);
        for &child in styled.children.iter().filter(|_| !matches!(tag, "use" | "rect")) {
            self.node(child, Some(&styled.style), in_place && tag != "text");
        }
        self.markup.push_str(&format!("</{tag}>{}", "</g>".repeat(usize::from(wrapped) + usize::from(has_markers))));
    }

    fn is_readable(&mut self, node: NodeId) -> bool {
        let tag = self.painter.page.tree[node].tag();
        let hint = match tag {
            "animate" | "animateTransform" | "animateMotion" | "set" => {
                "animate it with CSS @keyframes or data-kv-anim"
            }
            "feImage" => "draw the image with <image>",
            _ => return is_plain_name(tag) && !matches!(tag, "style" | "script" | "title" | "desc" | "metadata"),
        };
        self.painter
            .report(node, Diagnostic::warning("unsupported_element", format!("SVG's <{tag}> is not supported"), hint));
        false
    }

    fn use_as_group(&mut self, node: NodeId, attributes: &mut Attributes) -> &'static str {
        if !self.painter.page.tree[node].children.is_empty() {
            attributes.remove("href");
        }
        let [x, y] = [("x", self.view_box.width), ("y", self.view_box.height)].map(|(name, basis)| {
            attributes.remove(name).and_then(|text| super::resolve_length(&text, basis)).unwrap_or(0.0)
        });
        attributes.entry("transform".into()).or_default().push_str(&format!(" translate({x} {y})"));
        "g"
    }

    fn attributes(&mut self, node: NodeId, parent: Option<&ComputedStyle>, wrapped: bool) -> Attributes {
        const CASCADED: [&str; 15] = [
            "style",
            "class",
            "color",
            "display",
            "font",
            "marker",
            "opacity",
            "filter",
            "clip-path",
            "mask",
            "href",
            "transform",
            "transform-origin",
            "xmlns",
            "mask-type",
        ];
        let tree = &self.painter.page.tree;
        let (styled, initial) = (&tree[node], ComputedStyle::initial());
        let style = &styled.style;
        let is_cascaded =
            |name: &str| CASCADED.contains(&name) || INHERITED.iter().chain(&OWN).any(|(known, _)| *known == name);
        let is_kept = |name: &str| {
            is_plain_name(name)
                && !name.starts_with("data-")
                && !is_cascaded(name)
                && (name != "id" || !is_copy(tree, node))
        };
        let own = styled.element().into_iter().flat_map(|element| &element.attributes);
        let mut attributes: Attributes = own.filter(|(name, _)| is_kept(name)).cloned().collect();
        attributes.extend(changed(&INHERITED, style, parent.unwrap_or(initial)).chain(changed(&OWN, style, initial)));
        let takes_geometry = matches!(styled.tag(), "rect" | "circle" | "ellipse" | "path" | "image" | "foreignObject");
        attributes.extend(geometry(style).filter(|_| takes_geometry).map(|(name, value)| (name.to_owned(), value)));
        // A browser counts the spacing after the last letter when it anchors a line, and usvg does not.
        if styled.children.iter().any(|&child| tree[child].tag() == "textPath") {
            let share =
                [TextAnchor::Start, TextAnchor::Middle].iter().position(|it| *it == style.text_anchor).unwrap_or(2);
            attributes.entry("dx".into()).or_insert((-style.letter_spacing * share as f32 / 2.0).to_string());
        }
        attributes.extend(
            self.effects(node, wrapped).into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))),
        );
        attributes
    }

    /// A wrapper takes over the transform and the effects that tracks can change.
    fn effects(&mut self, node: NodeId, wrapped: bool) -> [(&'static str, Option<String>); 10] {
        let styled = &self.painter.page.tree[node];
        let style = &styled.style;
        let transform = fixed_transform(style, self.view_box, transform_functions(styled));
        let matrix = transform.as_affine().filter(|_| !wrapped && !transform.is_identity());
        let filters = style
            .filter
            .iter()
            .filter_map(|it| if let CssFilter::Reference(id) = it { Some(reference(Some(id))) } else { None });
        let keeps_spaces = style.white_space_collapse != WhiteSpaceCollapse::Collapse
            || styled.attribute("xml:space") == Some("preserve");
        [
            ("transform", matrix.map(|[a, b, c, d, e, f]| format!("matrix({a} {b} {c} {d} {e} {f})"))),
            ("opacity", (style.opacity < 1.0 && !wrapped).then(|| style.opacity.to_string())),
            ("filter", filters.reduce(|all, next| format!("{all} {next}"))),
            (
                "clip-path",
                if let ClipPath::Reference(id) = &style.clip_path { Some(reference(Some(id))) } else { None },
            ),
            (
                "mask",
                if let [CssImage::Url(url), ..] = &*style.mask_image { Some(format!("url({url})")) } else { None },
            ),
            ("mask-type", (style.mask_type == MaskMode::Alpha).then(|| "alpha".into())),
            ("display", (style.display == Display::None && is_shape(styled.tag())).then(|| "none".into())),
            (
                "style",
                (!wrapped && style.mix_blend_mode != Default::default())
                    .then(|| format!("mix-blend-mode:{}", style.mix_blend_mode.css())),
            ),
            ("xml:space", keeps_spaces.then(|| "preserve".into())),
            ("href", self.href(node)),
        ]
    }

    /// A place in the page, or an image that is loaded here.
    fn href(&mut self, node: NodeId) -> Option<String> {
        let tree = &self.painter.page.tree;
        let href = tree[node].element()?.href()?.trim();
        match tree[node].tag() {
            "a" => None,
            "image" => {
                self.painter.assets.picture(href, tree.span(node))?;
                self.images.push(self.painter.assets.loader.load(href).ok()?);
                Some(format!("{IMAGE_HREF}{}", self.images.len() - 1))
            }
            _ => href.starts_with('#').then(|| href.to_owned()),
        }
    }

    fn open(&mut self, tag: &str, node: NodeId, attributes: Attributes) {
        self.markup.extend(["<", tag]);
        for (name, value) in attributes {
            let linked = value.strip_prefix('#').filter(|_| name == "href");
            let referred = value.split("url(#").skip(1).filter_map(|rest| rest.split(')').next());
            self.wanted.extend(linked.into_iter().chain(referred).map(|id| (id.to_owned(), node)));
            self.markup.extend([" ", &name, "=\""]);
            escape(&value, &mut self.markup);
            self.markup.push('"');
        }
        self.markup.push('>');
    }
}

fn has_markers(style: &ComputedStyle) -> bool {
    style.marker_start.is_some() || style.marker_mid.is_some() || style.marker_end.is_some()
}

/// `display: none` does nothing to a definition, and a `<symbol>` shows when it is used.
fn is_shape(tag: &str) -> bool {
    !matches!(
        tag,
        "defs" | "symbol" | "clipPath" | "mask" | "marker" | "pattern" | "filter" | "linearGradient" | "radialGradient"
    )
}

fn changed<'a>(
    table: &'a [Attribute],
    style: &'a ComputedStyle,
    base: &'a ComputedStyle,
) -> impl Iterator<Item = (String, String)> {
    table
        .iter()
        .filter_map(|(name, value)| Some(value(style)).filter(|it| *it != value(base)).map(|it| (name.to_string(), it)))
}

fn is_plain_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
}

fn escape(text: &str, markup: &mut String) {
    for character in text.chars() {
        match character {
            '&' => markup.push_str("&amp;"),
            '<' => markup.push_str("&lt;"),
            '>' => markup.push_str("&gt;"),
            '"' => markup.push_str("&quot;"),
            // XML cannot hold most of these.
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => markup.push(' '),
            _ => markup.push(character),
        }
    }
}
