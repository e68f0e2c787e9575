//! Edits that add, remove, move and group elements.

use keyvis_scene::{Diagnostic, Place};
use keyvis_style::limits::{MAX_ELEMENTS, MAX_HTML_DEPTH};
use keyvis_style::{Document, DomId};

use super::{Applied, Editor, GROUP, ID, LOCK, is_void, refuse};
use crate::icon::{self, Icon};
use crate::ids;

impl Editor<'_> {
    pub(super) fn insert(&mut self, anchor: Option<&str>, place: Place, html: &str) -> Applied {
        let anchor = anchor.map_or(Ok(self.document.body()), |id| self.find(id))?;
        let (parent, index) = match place {
            Place::Start => (anchor, 0),
            Place::End => (anchor, self.document.children(anchor).len()),
            Place::Before => self.place_of(anchor)?,
            Place::After => self.place_of(anchor).map(|(parent, index)| (parent, index + 1))?,
        };
        self.unlocked(self.document.ancestors(parent))?;
        if self.document.element(parent).is_some_and(|element| is_void(&element.tag)) {
            return Err(refuse("that element cannot hold others", "insert before or after it"));
        }
        let nodes = self.document.parse_fragment(parent, html).map_err(|fault| refuse(fault.message, fault.hint))?;
        if html.trim().is_empty() || nodes.is_empty() {
            return Err(refuse("the HTML is empty", "give marked HTML such as <p data-kv-id=\"note\">…</p>"));
        }
        let inside = || nodes.iter().flat_map(|&node| self.document.descendants(node));
        let icons = inside().filter_map(|node| self.attribute(node, icon::MARKER));
        icons.map(Icon::find).collect::<Result<Vec<_>, _>>()?;
        let mut names = std::collections::HashSet::new();
        for id in inside().filter_map(|node| self.attribute(node, ID)) {
            if self.ids.contains_key(id) || !names.insert(id) {
                return Err(taken(id));
            }
        }
        if !stays_inside(self.document, parent, &nodes) {
            let tag = self.document.element(parent).map_or("", |element| &element.tag);
            let hint =
                "insert it further out, or use tags that may stand there, such as <span> in a <p> and <td> in a <tr>";
            return Err(refuse(format!("HTML does not allow that inside this <{tag}>"), hint));
        }
        self.add(parent, index, &nodes)
    }

    pub(super) fn duplicate(&mut self, id: &str, new_id: Option<&str>) -> Applied {
        let original = self.find(id)?;
        let (parent, index) = self.place_of(original)?;
        self.unlocked(self.document.ancestors(parent))?;
        let new_id = new_id.map_or_else(|| Ok(self.copy_name(id)), |name| self.free(name).map(str::to_owned))?;
        let copy = self.document.duplicate(original);
        let pairs: Vec<_> = self.document.descendants(original).zip(self.document.descendants(copy)).collect();
        for (from, to) in pairs {
            let name =
                if to == copy { Some(new_id.clone()) } else { self.attribute(to, ID).map(|id| self.copy_name(id)) };
            [ids::DERIVED, LOCK].iter().for_each(|marker| self.document.remove_attribute(to, marker));
            if let Some(name) = name {
                self.document.set_attribute(to, ID, &name);
                self.ids.insert(name, to);
            }
            if let Some(deferred) = self.edited.deferred.get(&from).cloned() {
                self.edited.deferred.insert(to, deferred);
            }
        }
        self.add(parent, index + 1, &[copy]).inspect_err(|_| self.index())
    }

    pub(super) fn remove(&mut self, node: DomId) -> Applied {
        self.place_of(node)?;
        self.unlocked(self.document.descendants(node))?;
        for gone in self.document.descendants(node) {
            self.ids.remove(ids::id_of(self.document, gone).unwrap_or_default());
        }
        // The marker of an icon that goes would draw it again.
        let drawing = icon::drawing_in(self.document, node);
        let draws_it = |&above: &DomId| {
            drawing.is_some()
                && self.attribute(above, icon::MARKER).is_some()
                && icon::drawing_in(self.document, above) == drawing
        };
        for holder in self.document.ancestors(node).filter(draws_it).collect::<Vec<_>>() {
            self.document.remove_attribute(holder, icon::MARKER);
        }
        self.document.remove(node);
        Ok(())
    }

    pub(super) fn reorder(&mut self, id: &str, index: usize) -> Applied {
        let node = self.find(id)?;
        self.unlocked(self.document.ancestors(node))?;
        let (parent, _) = self.place_of(node)?;
        let siblings: Vec<_> = self.document.child_elements(parent).map(|(sibling, _)| sibling).collect();
        let Some(&displaced) = siblings.get(index) else {
            let hint = format!("give a place from 0 to {}", siblings.len() - 1);
            return Err(refuse(format!("`{id}` has no place {index} among its siblings"), hint));
        };
        // Once the element has left its old place, this is before a sibling that was ahead of it, and after any other.
        self.document.insert(parent, self.place_of(displaced)?.1, node);
        Ok(())
    }

    /// A wrapper would change which selectors match and how the parent lays its children out, so this only marks them.
    pub(super) fn group(&mut self, members: &[String], name: &str) -> Applied {
        self.free(name)?;
        let nodes = members.iter().map(|id| self.find(id)).collect::<Result<Vec<_>, _>>()?;
        if nodes.is_empty() {
            return Err(refuse("it names no elements", "list their ids in `ids`"));
        }
        nodes.iter().try_for_each(|&node| self.unlocked(self.document.ancestors(node)))?;
        nodes.into_iter().try_for_each(|node| self.mark(node, GROUP, name))
    }

    pub(super) fn ungroup(&mut self, id: &str) -> Applied {
        let own = self.ids.get(id).copied().filter(|&node| self.attribute(node, GROUP).is_some());
        let members = own.map_or_else(|| self.members(id), |node| vec![node]);
        if members.is_empty() {
            self.find(id)?;
            return Err(refuse(format!("`{id}` is not a group"), "name a group, or an element that is in one"));
        }
        members.iter().try_for_each(|&node| self.unlocked(self.document.ancestors(node)))?;
        members.into_iter().try_for_each(|node| self.mark(node, GROUP, ""))
    }

    /// An element's parent, and its place among all the parent's children.
    fn place_of(&self, node: DomId) -> Result<(DomId, usize), Diagnostic> {
        let parent = self.document.parent(node).filter(|&parent| parent != self.document.root());
        let place = |parent| Some((parent, self.document.children(parent).iter().position(|&child| child == node)?));
        parent.and_then(place).ok_or_else(|| refuse("that element is the whole page", "name an element inside it"))
    }

    fn add(&mut self, parent: DomId, index: usize, nodes: &[DomId]) -> Applied {
        let added: Vec<_> = nodes.iter().flat_map(|&node| self.document.descendants(node)).collect();
        let deepest = added.iter().map(|&node| self.document.ancestors(node).count()).max().unwrap_or(0);
        if self.ids.len() + added.len() > MAX_ELEMENTS
            || self.document.ancestors(parent).count() + deepest > MAX_HTML_DEPTH
        {
            let hint = format!("a page holds up to {MAX_ELEMENTS} elements, nested up to {MAX_HTML_DEPTH} deep");
            return Err(refuse("the page would grow too large", hint));
        }
        nodes.iter().enumerate().for_each(|(offset, &node)| self.document.insert(parent, index + offset, node));
        let elements = added.into_iter().filter(|&node| self.document.element(node).is_some());
        let named: Option<Vec<_>> =
            elements.map(|node| Some((ids::id_of(self.document, node)?.to_owned(), node))).collect();
        match named {
            Some(named) if named.iter().all(|&(_, node)| self.attribute(node, icon::MARKER).is_none()) => {
                self.ids.extend(named)
            }
            _ => self.index(),
        }
        Ok(())
    }

    fn free<'a>(&self, name: &'a str) -> Result<&'a str, Diagnostic> {
        match name.trim() {
            "" => Err(refuse("the new id is empty", "give a name such as `second-card`")),
            name if self.ids.contains_key(name) => Err(taken(name)),
            name => Ok(name),
        }
    }

    fn copy_name(&self, id: &str) -> String {
        let mut names = (1..).map(|count| if count == 1 { format!("{id}-copy") } else { format!("{id}-copy-{count}") });
        names.find(|name| !self.ids.contains_key(name)).expect("there are finitely many ids")
    }
}

/// Whether a page that had `nodes` written in `parent` would keep them there. A `<div>` ends a `<p>`, for one.
fn stays_inside(document: &Document, parent: DomId, nodes: &[DomId]) -> bool {
    const PROBE: &str = "data-kv-probe";
    let opening = |node| Some(format!("<{} {}>", document.element(node)?.tag, if node == parent { PROBE } else { "" }));
    let mut parts: Vec<_> = document.ancestors(parent).filter_map(opening).collect();
    parts.extend((!document.is_quirks()).then(|| "<!doctype html>".to_owned()));
    parts.reverse();
    parts.extend(nodes.iter().map(|&node| document.outer_html(node)));
    let count = |document: &Document, nodes: &[DomId]| {
        nodes.iter().flat_map(|&node| document.descendants(node)).filter_map(|node| document.element(node)).count()
    };
    Document::parse(&parts.concat(), &mut Default::default()).is_ok_and(|written| {
        let probe = written.elements().find(|(_, element)| element.has_attribute(PROBE));
        probe.is_some_and(|(probe, _)| count(&written, written.children(probe)) == count(document, nodes))
    })
}

fn taken(id: &str) -> Diagnostic {
    refuse(format!("the id `{id}` is already in use"), "choose another")
}
