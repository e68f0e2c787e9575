//! Builds the styled tree: elements, text, and all that CSS and form controls generate.

mod content;
mod parts;

use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use keyvis_scene::Diagnostic;
use rustc_hash::FxHashMap;

use super::animation::Styled;
use super::compute::Matched;
use super::controls::{Shown, shown};
use super::counters::Counters;
use super::differences::differences;
use super::hints::animated_geometry;
use super::styler::{Container, Matches, Styler};
use crate::css::declaration::{Block, Declaration};
use crate::css::rules::Origin;
use crate::dom::{DomId, Element};
use crate::limits::{MAX_ELEMENTS, MAX_HTML_DEPTH, nested_too_deep, too_many_elements};
use crate::values::*;
use crate::{ComputedStyle, NodeId, Pseudo, StyledKind, StyledNode, StyledTree};

pub(crate) struct Walk<'a> {
    styler: Styler<'a>,
    nodes: Vec<StyledNode>,
    counters: Counters,
    /// The rules of a `::first-letter` whose letter has not come yet.
    first_letter: Option<Vec<Matched>>,
    /// The rules of a `::first-line`, and how many more characters it takes.
    first_line: Option<(Vec<Matched>, usize)>,
    first_lines: Vec<(DomId, Vec<NodeId>)>,
    /// The selected element's ancestors, each with its one child that is kept.
    path: FxHashMap<DomId, DomId>,
    ids: Option<FxHashMap<&'a str, DomId>>,
    /// The targets of the `<use>` elements being copied.
    using: Vec<DomId>,
    boxes: usize,
    text_bytes: usize,
    depth: usize,
}

impl<'a> Walk<'a> {
    pub fn run(styler: Styler<'a>) -> Result<StyledTree, Diagnostic> {
        let document = styler.document;
        let kept = styler.conditions.only.into_iter().flat_map(|only| document.ancestors(only));
        let path = kept.filter_map(|id| Some((document.parent(id)?, id))).collect();
        let (nodes, counters, first_letter, first_line, first_lines, ids, using) = Default::default();
        let mut walk = Self {
            styler,
            nodes,
            counters,
            first_letter,
            first_line,
            first_lines,
            path,
            ids,
            using,
            boxes: 0,
            text_bytes: 0,
            depth: 0,
        };
        walk.node(document.root(), None)?;
        Ok(StyledTree {
            nodes: walk.nodes,
            first_lines: walk.first_lines,
            depends_on_containers: walk.styler.depends_on_containers,
            quirks: document.is_quirks(),
        })
    }

    fn push(
        &mut self,
        parent: Option<NodeId>,
        kind: StyledKind,
        styled: &Styled,
        dom: Option<DomId>,
    ) -> Result<NodeId, Diagnostic> {
        self.boxes += 1;
        if self.boxes > MAX_ELEMENTS {
            return Err(too_many_elements());
        }
        self.styler.spend(styled.animations.iter().map(|animation| 6 * animation.keyframes.len() as u64).sum())?;
        let (style, animations) = (styled.style.clone(), styled.animations.clone());
        let id = self.attach(StyledNode { parent, children: Vec::new(), style, kind, dom, animations });
        for difference in differences(&self.nodes[id]) {
            let mut lineage = std::iter::successors(Some(id), |&id| self.nodes[id].parent);
            self.styler.diagnostics.push(difference.at(lineage.find_map(|id| self.nodes[id].element()?.span.clone())));
        }
        Ok(id)
    }

    fn attach(&mut self, node: StyledNode) -> NodeId {
        let id = self.nodes.len();
        if let Some(parent) = node.parent {
            self.nodes[parent].children.push(id);
        }
        self.nodes.push(node);
        id
    }

    fn node(&mut self, id: DomId, parent: Option<NodeId>) -> Result<(), Diagnostic> {
        let document = self.styler.document;
        match (document.shared_element(id), document.shared_text(id).zip(parent)) {
            (Some(element), _) => {
                self.depth += 1;
                let outcome = if self.depth > MAX_HTML_DEPTH {
                    Err(nested_too_deep())
                } else {
                    self.element(id, element, parent)
                };
                self.depth -= 1;
                outcome.map_err(|error| if error.span.is_none() { error.at(element.span.clone()) } else { error })
            }
            (None, Some((text, parent))) => self.text(text.clone(), parent, Some(id)),
            (None, None) => Ok(()),
        }
    }

    fn element(&mut self, id: DomId, element: &'a Arc<Element>, parent: Option<NodeId>) -> Result<(), Diagnostic> {
        if matches!(&*element.tag, "head" | "script" | "style" | "title" | "template" | "link" | "meta" | "noscript") {
            return Ok(());
        }
        let matches = self.styler.matches(id, element)?;
        let inherited = parent.map_or(ComputedStyle::initial(), |parent| &self.nodes[parent].style).clone();
        let styled = self.element_style(id, element, matches.of(None), &inherited)?;
        let style = &styled.style;
        if styled.is_hidden && !element.is_svg && parent.is_some() {
            return Ok(());
        }
        let node = self.push(parent, StyledKind::Element(element.clone()), &styled, Some(id))?;
        self.styler.root.get_or_insert_with(|| style.clone());
        let outer_containers = self.styler.containers.len();
        let matches = if style.container_type == ContainerType::Normal {
            matches
        } else {
            self.styler
                .containers
                .push(Container { style: style.clone(), size: self.styler.conditions.containers.get(&id).copied() });
            // An element is a container to its own pseudo-elements.
            self.styler.matches(id, element)?
        };
        let counts_down = parent.is_some_and(|parent| self.nodes[parent].attribute("reversed").is_some());
        self.styler.spend(self.counters.cost(style))?;
        self.counters.enter(style, self.depth, if counts_down { -1 } else { 1 });

        self.with_openings(id, style, &matches, |walk| walk.contents(id, element, node, &matches))?;
        self.counters.leave(self.depth);
        self.styler.containers.truncate(outer_containers);
        Ok(())
    }

    /// Styles an element a second time if its first style calls for further declarations.
    fn element_style(
        &mut self,
        id: DomId,
        element: &Element,
        mut matched: Vec<Matched>,
        inherited: &Arc<ComputedStyle>,
    ) -> Result<Rc<Styled>, Diagnostic> {
        /// A `<select>` that keeps its native look ignores the page's line height.
        static NATIVE: LazyLock<Block> = LazyLock::new(|| block(&[("line-height", "normal")]));
        static SIZED_BY_ALT_TEXT: LazyLock<Block> = LazyLock::new(|| {
            block(&[("display", "inline-block"), ("width", "auto"), ("height", "auto"), ("aspect-ratio", "auto")])
        });
        let styled = self.styler.style(&matched, inherited)?;
        if element.tag == "select" && styled.style.appearance == Appearance::Auto {
            matched.push(Matched::whole(Origin::Inline, &NATIVE));
        } else if self.shows_alt_text(id)
            && styled.style.display == Display::Inline
            && !self.styler.document.is_quirks()
        {
            matched.push(Matched::whole(Origin::Inline, &SIZED_BY_ALT_TEXT));
        } else if let Some(geometry) = self.styler.hint_block(&animated_geometry(element, &styled.animations), element)
        {
            matched.insert(0, Matched::whole(Origin::Hints, &geometry));
        } else {
            return Ok(styled);
        }
        self.styler.style(&matched, inherited)
    }

    fn shows_alt_text(&self, id: DomId) -> bool {
        self.styler.conditions.missing_images.binary_search(&id).is_ok()
    }

    /// Runs `inside` with the element's `::first-letter` and `::first-line` waiting for their text. An ancestor's are
    /// never inside a box that stands apart from its lines.
    fn with_openings(
        &mut self,
        id: DomId,
        style: &ComputedStyle,
        matches: &Matches,
        inside: impl FnOnce(&mut Self) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let is_block = matches!(
            style.display,
            Display::Block | Display::ListItem | Display::FlowRoot | Display::InlineBlock | Display::TableCell
        );
        let is_apart = style.position.is_out_of_flow() || style.float != Float::None || style.display.is_flex_or_grid();
        let own = Some(matches.of(Some(Pseudo::FirstLetter))).filter(|rules| is_block && !rules.is_empty());
        let line = Some(matches.of(Some(Pseudo::FirstLine))).filter(|rules| is_block && !rules.is_empty());
        if own.is_none() && line.is_none() && !is_apart {
            return inside(self);
        }
        self.first_lines.extend(line.is_some().then(|| (id, Vec::new())));
        let room = self.styler.conditions.first_lines.get(&id).copied().unwrap_or(usize::MAX);
        let outer = (self.first_letter.take(), self.first_line.take());
        (self.first_letter, self.first_line) = (own, line.map(|rules| (rules, room)));
        inside(self)?;
        (self.first_letter, self.first_line) = if is_apart { outer } else { (None, None) };
        Ok(())
    }

    fn contents(&mut self, id: DomId, element: &'a Element, node: NodeId, matches: &Matches) -> Result<(), Diagnostic> {
        let document = self.styler.document;
        if element.is_svg {
            let target = (element.tag == "use").then(|| self.use_target(id, element)).flatten();
            self.using.extend(target);
            target.iter().chain(document.children(id)).try_for_each(|&child| self.node(child, Some(node)))?;
            self.using.truncate(self.using.len() - usize::from(target.is_some()));
            return Ok(());
        }
        if self.shows_alt_text(id) {
            return self.alt_text(element, node);
        }
        let (children, summary) = match shown(document, id, element) {
            Shown::Children(children) => (children, None),
            Shown::Closed(Some(summary)) => (document.children(id), Some(summary)),
            Shown::Closed(None) => return self.text("Details".into(), node, None),
            Shown::Parts => return self.parts(element, node, matches),
            Shown::Text(text) => return self.text(text.into(), node, None),
            Shown::Choice { chosen, all } => {
                static UNSEEN: LazyLock<Block> = LazyLock::new(|| {
                    block(&[("display", "block"), ("height", "0"), ("visibility", "hidden"), ("overflow", "clip")])
                });
                // They come first, since the last line gives the control its baseline.
                let options = self.inner_box(node, "datalist", &UNSEEN)?;
                self.text(all.into(), options, None)?;
                return self.text(chosen.into(), node, None);
            }
            Shown::Placeholder(text) => {
                let styled = self.styler.style(&matches.of(Some(Pseudo::Placeholder)), &self.nodes[node].style)?;
                let placeholder = self.push(Some(node), StyledKind::Pseudo(Pseudo::Placeholder), &styled, None)?;
                return self.text(text.into(), placeholder, None);
            }
        };
        if self.nodes[node].style.display == Display::ListItem {
            let waiting = self.first_letter.take();
            self.generate(Pseudo::Marker, node, element, matches)?;
            self.first_letter = waiting;
        }
        self.generate(Pseudo::Before, node, element, matches)?;
        let only = self.path.get(&id).copied();
        let holder = summary.map_or(Ok(node), |summary| self.fold_behind(summary, node))?;
        for &child in children.iter().filter(|&&child| Some(child) != summary) {
            // A drawing that is left out may still hold gradients and symbols, but only if it takes no room.
            let is_kept = only.is_none_or(|only| only == child || document.element(child).is_some_and(is_sprite_sheet));
            if is_kept {
                self.node(child, Some(holder))?;
            }
        }
        self.generate(Pseudo::After, node, element, matches)
    }

    /// Adds the summary of a closed `<details>`, and then the box for the rest, which is laid out but takes no room.
    fn fold_behind(&mut self, summary: DomId, details: NodeId) -> Result<NodeId, Diagnostic> {
        static FOLDED: LazyLock<Block> =
            LazyLock::new(|| block(&[("display", "block"), ("content-visibility", "hidden")]));
        self.node(summary, Some(details))?;
        self.inner_box(details, "slot", &FOLDED)
    }

    /// Adds a box that the browser makes inside an element.
    fn inner_box(&mut self, parent: NodeId, tag: &str, style: &Block) -> Result<NodeId, Diagnostic> {
        let styled = self.styler.style(&[Matched::whole(Origin::Browser, style)], &self.nodes[parent].style)?;
        let element = Arc::new(Element { tag: tag.into(), ..Element::default() });
        self.push(Some(parent), StyledKind::Element(element), &styled, None)
    }

    /// `None` too where copying it would never end.
    fn use_target(&mut self, id: DomId, element: &Element) -> Option<DomId> {
        let document = self.styler.document;
        let ids = self.ids.get_or_insert_with(|| {
            let named: Vec<_> =
                document.elements().filter_map(|(id, element)| Some((element.attribute("id")?, id))).collect();
            named.into_iter().rev().collect()
        });
        let target = *ids.get(element.href()?.strip_prefix('#')?)?;
        let is_cycle = self.using.contains(&target) || document.ancestors(id).any(|ancestor| ancestor == target);
        Some(target).filter(|&target| !is_cycle && document.element(target).is_some_and(|target| target.is_svg))
    }
}

fn block(declarations: &[(&str, &str)]) -> Block {
    declarations.iter().map(|(name, value)| Declaration::new(name, value, None)).collect()
}

fn is_sprite_sheet(element: &Element) -> bool {
    let style = element.attribute("style").unwrap_or_default().replace(' ', "");
    element.tag == "svg"
        && (element.attribute("width") == Some("0")
            || element.has_attribute("hidden")
            || style.contains("display:none"))
}
