//! The scene's list of elements, with what their markers say.

use keyvis_scene::{Diagnostic, Diagnostics, Element, ElementIndex, Motion, Rect, Tone, nearest};
use keyvis_style::{Display, NodeId, Pseudo, StyledNode, StyledTree};
use rustc_hash::FxHashMap;

use crate::ids::{self, Taken};
use crate::motion::{Cue, Piece, read_cues, split_text};
use crate::page::Page;

const MARKERS: [&str; 13] = [
    ids::GIVEN,
    ids::DERIVED,
    "data-kv-role",
    "data-kv-group",
    "data-kv-layout",
    "data-kv-tone",
    "data-kv-emphasis",
    "data-kv-anim",
    "data-kv-delay",
    "data-kv-duration",
    "data-kv-keyframes",
    "data-kv-lock",
    "data-kv-ignore",
];

/// The elements of a page, and which nodes they stand for.
#[derive(Default)]
pub(crate) struct Cast {
    pub elements: Vec<Element>,
    /// The presets that markers ask for, in document order.
    pub cues: Vec<Cue>,
    /// For a text node that is revealed bit by bit.
    pub pieces: FxHashMap<NodeId, Vec<Piece>>,
    by_node: Vec<Option<ElementIndex>>,
}

impl Cast {
    pub fn new(page: &Page, diagnostics: &mut Diagnostics) -> Self {
        let mut cast = Self { by_node: vec![None; page.tree.nodes.len()], ..Self::default() };
        cast.add(page, 0, None, None, &mut Taken::default(), diagnostics);
        cast
    }

    /// `reveal` is the cue that splits the text in this part of the tree.
    fn add(
        &mut self,
        page: &Page,
        node: NodeId,
        mut parent: Option<ElementIndex>,
        mut reveal: Option<usize>,
        taken: &mut Taken,
        diagnostics: &mut Diagnostics,
    ) {
        let styled = &page.tree[node];
        if let Some(text) = styled.text() {
            return reveal
                .into_iter()
                .filter(|_| !text.trim().is_empty())
                .for_each(|cue| self.add_pieces(page, node, parent, cue, taken));
        }
        if is_unseen_options(styled) || (page.is_inside_svg(node) && !crate::svg::is_drawn_in_place(styled)) {
            return;
        }
        if is_element(page, node) {
            let id = taken.claim(self.wanted_id(styled, parent));
            let element = Element { id, parent, text: words(&page.tree, node), ..marked(page, node, diagnostics) };
            parent = Some(self.elements.len());
            self.by_node[node] = parent;
            self.elements.push(element);
            for cue in read_cues(page, node, diagnostics) {
                reveal = cue.preset.each.map(|_| self.cues.len()).or(reveal);
                self.cues.push(cue);
            }
        }
        for &child in &styled.children {
            self.add(page, child, parent, reveal, taken, diagnostics);
        }
    }

    fn wanted_id(&self, node: &StyledNode, parent: Option<ElementIndex>) -> String {
        let generated = || {
            format!("{}::{}", parent.map_or("", |parent| &self.elements[parent].id), tag(node).trim_start_matches(':'))
        };
        node.element().and_then(ids::id).map_or_else(generated, String::from)
    }

    fn add_pieces(&mut self, page: &Page, node: NodeId, parent: Option<ElementIndex>, cue: usize, taken: &mut Taken) {
        let Some((each, owner)) = self.cues[cue].preset.each.zip(self.index(self.cues[cue].node)) else { return };
        let tag = format!("::{}", each.unit.name());
        for fragment in page.layout[node].text.iter().flat_map(|fragment| split_text(fragment, each.unit)) {
            let turn = self.cues[cue].pieces;
            self.cues[cue].pieces += 1;
            self.pieces.entry(node).or_default().push(Piece::new(node, self.elements.len(), cue, turn, fragment));
            let id = taken.claim(format!("{}{tag}-{}", self.elements[owner].id, turn + 1));
            self.elements.push(Element {
                id,
                tag: tag.clone(),
                parent,
                span: page.tree.span(node),
                ..Element::default()
            });
        }
    }

    pub fn index(&self, node: NodeId) -> Option<ElementIndex> {
        self.by_node[node]
    }

    pub fn element_mut(&mut self, node: NodeId) -> Option<&mut Element> {
        self.index(node).map(|index| &mut self.elements[index])
    }

    pub fn motion(&self, node: NodeId) -> Option<&Motion> {
        self.elements[self.index(node)?].motion.as_deref()
    }

    pub fn bounds(&self, node: NodeId) -> Rect {
        self.index(node).map(|index| self.elements[index].bounds).unwrap_or_default()
    }
}

/// The hidden list that gives a `<select>` its width.
fn is_unseen_options(node: &StyledNode) -> bool {
    node.tag() == "datalist"
}

/// Line breaks, and the plain shapes of a drawing, are part of the element around them.
fn is_element(page: &Page, node: NodeId) -> bool {
    let styled = &page.tree[node];
    let is_marked = || MARKERS.iter().any(|&name| name != ids::DERIVED && styled.attribute(name).is_some());
    match styled.tag() {
        "br" | "wbr" => is_marked(),
        // A box that the browser adds.
        "slot" if styled.dom.is_none() => false,
        tag if page.is_inside_svg(node) => {
            matches!(tag, "text" | "foreignObject") || !styled.animations.is_empty() || is_marked()
        }
        _ => true,
    }
}

fn tag(node: &StyledNode) -> &str {
    node.pseudo().map_or(node.tag(), |pseudo| pseudo.name())
}

fn marked(page: &Page, node: NodeId, diagnostics: &mut Diagnostics) -> Element {
    let (styled, span) = (&page.tree[node], page.tree.span(node));
    let value = |name| styled.attribute(name).map(str::trim).filter(|value| !value.is_empty());
    let word = |name| value(name).map(str::to_lowercase);
    let flag = |name| styled.attribute(name).is_some() && !matches!(word(name).as_deref(), Some("false" | "no" | "0"));
    let mut check = |what: &str, typed: Option<&str>, known: &[&str]| {
        let problem = typed.filter(|typed| !known.contains(typed)).map(|typed| unknown(what, typed, known));
        diagnostics.extend(problem.map(|problem| problem.at(span.clone())));
    };
    let (tone, layout) = (word("data-kv-tone"), word("data-kv-layout"));
    check("tone", tone.as_deref(), &Tone::ALL.map(Tone::name));
    check("layout", layout.as_deref(), &["stack", "row", "grid", "free"]);
    for (name, _) in styled.element().into_iter().flat_map(|element| &element.attributes) {
        let is_slip = name.starts_with("data-kv-")
            && MARKERS.iter().any(|known| {
                name.starts_with(known)
                    || known.starts_with(name.as_str())
                    || strsim::damerau_levenshtein(name, known) <= 1
            });
        check("marker", Some(name.as_str()).filter(|_| is_slip), &MARKERS);
    }
    let checks = word("data-kv-ignore").unwrap_or_default();
    Element {
        named: value(ids::GIVEN).is_some() && value(ids::DERIVED).is_none(),
        tag: tag(styled).to_lowercase(),
        role: word("data-kv-role"),
        group: value("data-kv-group").map(String::from),
        layout,
        tone: tone.as_deref().and_then(Tone::from_name),
        emphasis: flag("data-kv-emphasis"),
        locked: flag("data-kv-lock"),
        ignored_checks: checks.replace(',', " ").split_whitespace().map(|check| check.replace('-', "_")).collect(),
        span,
        ..Element::default()
    }
}

fn unknown(what: &str, typed: &str, known: &[&str]) -> Diagnostic {
    let hint = match nearest(typed, known.iter().copied()) {
        Some(name) => format!("did you mean `{name}`?"),
        None => format!("use one of {}", known.join(", ")),
    };
    Diagnostic::warning(&format!("unknown_{what}"), format!("unknown {what} `{typed}`"), hint)
}

/// The node's text, if it has some of its own or holds only inline text.
fn words(tree: &StyledTree, node: NodeId) -> Option<String> {
    fn is_generated(node: &StyledNode) -> bool {
        matches!(node.pseudo(), Some(Pseudo::Before | Pseudo::After | Pseudo::Marker))
            || node.tag() == "svg"
            || is_unseen_options(node)
    }
    fn collect(tree: &StyledTree, node: NodeId, text: &mut String) {
        for child in tree[node].children.iter().copied().filter(|&child| !is_generated(&tree[child])) {
            let breaks = tree[child].element().is_some()
                && (tree[child].tag() == "br" || !tree[child].style.display.is_inline_level());
            text.push_str(tree[child].text().unwrap_or(if breaks { " " } else { "" }));
            collect(tree, child, text);
            text.push_str(if breaks { " " } else { "" });
        }
    }
    let children = || tree[node].children.iter().map(|&child| &tree[child]).filter(|child| !is_generated(child));
    let has_own = children().any(|child| child.text().is_some_and(|text| !text.trim().is_empty()));
    let is_drawing = tree[node].element().is_some_and(|element| element.is_svg && element.tag != "text");
    let all_inline =
        !is_drawing && children().all(|child| child.element().is_none() || child.style.display == Display::Inline);
    let mut text = String::new();
    if has_own || all_inline {
        collect(tree, node, &mut text);
    }
    Some(text.split_ascii_whitespace().collect::<Vec<_>>().join(" ")).filter(|text| !text.is_empty())
}
