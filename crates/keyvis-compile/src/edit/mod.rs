//! Edits, written into the DOM before the cascade, so that the picture is that of a page which said so itself.

mod deferred;
mod folded;
pub(crate) mod inline;
mod keyframes;
mod motion;
mod offset;
mod pictures;
mod retone;
mod structure;
mod text;
mod timing;

use std::collections::{BTreeMap, HashMap, HashSet};

use keyvis_scene::{Diagnostic, Diagnostics, Edit, Size, Source, Stance, Tone, nearest};
use keyvis_style::{Document, DomId, Resources, check_declarations};

pub(crate) use deferred::{Deferred, Survey};
pub use folded::{FOLDED, fingerprint};
pub(crate) use keyframes::keyframe_tracks;
pub(crate) use offset::is_in_drawing;
pub(crate) use text::is_void;

use crate::icon;
use crate::ids::{self, GIVEN as ID};
use crate::tone::marked_tone;

const GROUP: &str = "data-kv-group";
const LOCK: &str = "data-kv-lock";

type Applied = Result<(), Diagnostic>;

/// An edit that does not apply to the page.
#[derive(Debug, Clone, PartialEq)]
pub struct SkippedEdit {
    /// Its place in [`Source::edits`].
    pub index: usize,
    pub reason: Diagnostic,
}

/// What applying the edits leaves for the later steps.
#[derive(Default)]
pub(crate) struct Edited {
    pub skipped: Vec<SkippedEdit>,
    pub deferred: BTreeMap<DomId, Deferred>,
    /// The page as it was when it was first recoloured, if edits changed it since. The colours that are being replaced
    /// are read from this, so that no later edit shifts them.
    pub when_recoloured: Option<Earlier>,
    /// Edits are written as `!important`.
    pub forceful: bool,
}

/// The page before some edits.
pub(crate) struct Earlier {
    pub document: Document,
    /// The elements that were still to take their tone's colour.
    pub retoned: HashSet<DomId>,
}

struct Editor<'a> {
    document: &'a mut Document,
    resources: &'a dyn Resources,
    stances: &'a [Stance],
    ids: HashMap<String, DomId>,
    /// A palette is in force, so the colours that an edit writes are meant as they are.
    recoloured: bool,
    /// The page may have CSS animations.
    may_animate: bool,
    edited: Edited,
}

/// What the edits start from.
pub(crate) struct Start<'a> {
    /// Those that an edit may name, beside the built-in ones.
    pub stances: &'a [Stance],
    /// A stance or brief is in force at any point.
    pub restyled: bool,
    /// A palette is in force before the first edit.
    pub recoloured: bool,
}

/// Applies the edits of `source` in order, skipping those that cannot apply.
pub(crate) fn apply(
    document: &mut Document,
    source: &Source,
    Start { stances, restyled, recoloured }: Start,
    resources: &dyn Resources,
) -> Edited {
    if source.edits.is_empty() {
        return Edited::default();
    }
    let folded = folded::count(document, &source.edits);
    let edited = Edited { forceful: restyled || inline::has_rivals(&source.html), ..Edited::default() };
    let may_animate = ["keyframes", ".css"].iter().any(|sign| source.html.contains(sign));
    let mut editor = Editor { document, resources, stances, ids: HashMap::new(), recoloured, may_animate, edited };
    editor.index();
    for (index, edit) in source.edits.iter().enumerate().skip(folded) {
        if let Err(reason) = editor.apply(edit) {
            editor.edited.skipped.push(SkippedEdit { index, reason });
        }
    }
    editor.edited
}

impl SkippedEdit {
    pub(crate) fn warning(&self, edits: &[Edit]) -> Diagnostic {
        let message =
            format!("edit {} ({}) no longer applies: {}", self.index + 1, edits[self.index], self.reason.message);
        Diagnostic::warning("edit_skipped", message, "it is kept, and applies again to a draft that allows it")
    }
}

impl Editor<'_> {
    fn apply(&mut self, edit: &Edit) -> Applied {
        if self.recoloured && changes_styles(edit) && self.edited.when_recoloured.is_none() {
            let retoned =
                self.edited.deferred.iter().filter(|(_, it)| it.is_retoned()).map(|(&node, _)| node).collect();
            self.edited.when_recoloured = Some(Earlier { document: self.document.clone(), retoned });
        }
        match edit {
            Edit::SetText { id, text } => self.each(id, |editor, node| editor.set_text(node, text)),
            Edit::SetStyle { id, css } => self.each(id, |editor, node| editor.set_style(node, css)),
            Edit::SetTone { id, tone } => self.each(id, |editor, node| editor.set_tone(node, *tone)),
            Edit::SetRole { id, role } => self.each(id, |editor, node| editor.mark(node, "data-kv-role", role)),
            Edit::SetAnim { id, preset, delay, duration } => {
                self.each(id, |editor, node| editor.set_anim(node, preset.as_deref(), *delay, *duration))
            }
            Edit::SetKeyframe { id, property, time, value, easing } => self.each(id, |editor, node| {
                keyframes::set(editor.document, node, *property, *time, value.as_deref(), easing.as_deref())
            }),
            Edit::SetPalette { palette } if palette.is_empty() => {
                Err(refuse("it names no tone", "give a colour for background, surface, ink, muted or accent"))
            }
            Edit::SetPalette { palette } => self.recolour(|tone| palette.contains_key(&tone)),
            Edit::SetStance { stance } if is_none(stance) => Ok(()),
            Edit::SetStance { stance } => Stance::find(stance, self.stances).and_then(|_| self.recolour(|_| true)),
            Edit::Move { id, dx, dy } => self.shift(id, *dx, *dy),
            Edit::Resize { id, width, height } => self.each(id, |editor, node| editor.resize(node, *width, *height)),
            Edit::Insert { id, position, html } => self.insert(id.as_deref(), *position, html),
            Edit::Duplicate { id, new_id } => self.duplicate(id, new_id.as_deref()),
            Edit::Remove { id } => self.each(id, Self::remove),
            Edit::Reorder { id, index } => self.reorder(id, *index),
            Edit::Group { ids, new_id } => self.group(ids, new_id),
            Edit::Ungroup { id } => self.ungroup(id),
            Edit::Hide { id, hidden } => self.each(id, |editor, node| {
                editor.set_style(node, if *hidden { "visibility: hidden" } else { "visibility:" })
            }),
            Edit::Lock { id, locked } => self.lock(id, *locked),
            Edit::SetImage { id, src } => self.each(id, |editor, node| editor.set_image(node, src)),
            Edit::SetIcon { id, icon } => self.each(id, |editor, node| editor.set_icon(node, icon)),
            Edit::SetSize { width, height } => {
                let size = Size { width: *width, height: *height }.to_string();
                size.parse::<Size>().map_err(|cause| refuse(cause, "give a width and a height above 0"))?;
                set_meta(self.document, "kv:size", &size);
                Ok(())
            }
            Edit::SetDuration { duration } => {
                set_meta(self.document, "kv:duration", &positive("duration", *duration)?.to_string());
                Ok(())
            }
            Edit::SetBackground { background } => self.set_background(background),
            Edit::SetCamera { preset, delay, duration } => self.set_camera(preset, *delay, *duration),
        }
    }

    /// Draws new icons, gives new elements their ids, and lists all ids.
    fn index(&mut self) {
        icon::expand(self.document, &mut Diagnostics::default());
        ids::assign(self.document, &mut Diagnostics::default());
        let named = self.document.elements().filter_map(|(node, _)| Some((ids::id_of(self.document, node)?, node)));
        self.ids = named.map(|(id, node)| (id.to_owned(), node)).collect();
    }

    fn attribute(&self, node: DomId, name: &str) -> Option<&str> {
        self.document.element(node)?.attribute(name)
    }

    fn find(&self, id: &str) -> Result<DomId, Diagnostic> {
        self.ids.get(id).copied().ok_or_else(|| {
            let mut known: Vec<_> = self.ids.iter().collect();
            known.sort_by_key(|&(id, &node)| (self.attribute(node, ID).is_none(), id));
            let hint = match (id.split_once("::"), nearest(id, known.iter().map(|(id, _)| id.as_str()))) {
                _ if !self.members(id).is_empty() => "it is a group, and this edit takes one of its members".to_owned(),
                (Some((owner, _)), _) => format!("CSS generates it; edit `{owner}`"),
                (None, Some(near)) => format!("did you mean `{near}`?"),
                (None, None) => "`keyvis inspect` lists the ids".to_owned(),
            };
            Diagnostic::error("unknown_id", format!("there is no element `{id}`"), hint)
        })
    }

    /// The elements that `data-kv-group` puts in a layer.
    fn members(&self, group: &str) -> Vec<DomId> {
        let members =
            self.document.elements().filter(|(_, element)| element.attribute(GROUP).map(str::trim) == Some(group));
        members.map(|(node, _)| node).collect()
    }

    /// The element with this id, or else the members of the layer with this name.
    fn find_all(&self, id: &str) -> Result<Vec<DomId>, Diagnostic> {
        let members = if self.ids.contains_key(id) { Vec::new() } else { self.members(id) };
        if members.is_empty() { Ok(vec![self.find(id)?]) } else { Ok(members) }
    }

    fn each(&mut self, id: &str, mut change: impl FnMut(&mut Self, DomId) -> Applied) -> Applied {
        let nodes = self.find_all(id)?;
        nodes.iter().try_for_each(|&node| self.unlocked(self.document.ancestors(node)))?;
        // If a later member of a group refuses, the earlier ones go back to how they were.
        let before = (nodes.len() > 1).then(|| (self.document.clone(), self.ids.clone(), self.edited.deferred.clone()));
        nodes.into_iter().try_for_each(|node| change(self, node)).inspect_err(|_| {
            if let Some(before) = before {
                (*self.document, self.ids, self.edited.deferred) = before;
            }
        })
    }

    fn unlocked(&self, mut nodes: impl Iterator<Item = DomId>) -> Applied {
        let is_off = |value: &str| ["false", "no", "0"].iter().any(|off| value.trim().eq_ignore_ascii_case(off));
        let is_locked = |&node: &DomId| self.attribute(node, LOCK).is_some_and(|value| !is_off(value));
        let Some(locked) = nodes.find(is_locked) else { return Ok(()) };
        let id = ids::id_of(self.document, locked).unwrap_or_default();
        let hint = format!(r#"unlock it first: {{"op": "lock", "id": "{id}", "locked": false}}"#);
        Err(Diagnostic::error("locked", format!("`{id}` is locked"), hint))
    }

    fn lock(&mut self, id: &str, locked: bool) -> Applied {
        self.find_all(id)?.into_iter().try_for_each(|node| {
            self.unlocked(self.document.ancestors(node).skip(1))?;
            self.mark(node, LOCK, if locked { "true" } else { "" })
        })
    }

    /// Sets a marker, or removes it if `value` is empty.
    fn mark(&mut self, node: DomId, marker: &str, value: &str) -> Applied {
        match value.trim() {
            "" => self.document.remove_attribute(node, marker),
            value => self.document.set_attribute(node, marker, value),
        }
        Ok(())
    }

    fn deferred(&mut self, node: DomId) -> &mut Deferred {
        self.edited.deferred.entry(node).or_default()
    }

    fn set_text(&mut self, node: DomId, words: &str) -> Applied {
        self.unlocked(self.document.descendants(node))?;
        let held: Vec<_> = self.document.descendants(node).collect();
        text::replace(self.document, node, words)?;
        // A styled run goes with its words.
        for gone in held.into_iter().filter(|&run| self.document.ancestors(run).all(|above| above != node)) {
            self.ids.remove(ids::id_of(self.document, gone).unwrap_or_default());
        }
        Ok(())
    }

    fn set_style(&mut self, node: DomId, css: &str) -> Applied {
        let declarations = inline::parse(css).ok_or_else(|| {
            refuse(format!("`{css}` is not a list of CSS declarations"), "write it as `font-size: 96px; opacity: .8`")
        })?;
        for (property, value) in declarations.iter().filter(|(_, value)| !value.is_empty()) {
            if let Some(fault) = check_declarations(&format!("{property}: {value}")).into_iter().next() {
                return Err(refuse(fault.message, fault.hint));
            }
        }
        inline::write(self.document, node, &declarations, self.edited.forceful);
        let recoloured = self.recoloured;
        declarations.iter().for_each(|(property, value)| self.deferred(node).note(property, value, recoloured));
        if self.may_animate && !self.edited.forceful {
            self.deferred(node).contested.extend(declarations);
        }
        Ok(())
    }

    fn set_tone(&mut self, node: DomId, tone: Tone) -> Applied {
        let had = self.document.element(node).and_then(marked_tone);
        self.deferred(node).take_tone(had != Some(tone));
        self.mark(node, "data-kv-tone", tone.name())
    }

    /// Elements of the changing tones follow them, even those that an earlier edit gave a colour of their own.
    fn recolour(&mut self, changes: impl Fn(Tone) -> bool) -> Applied {
        self.recoloured = true;
        for (&node, deferred) in self.edited.deferred.iter_mut().filter(|(_, deferred)| deferred.keeps_colours()) {
            if self.document.element(node).and_then(marked_tone).is_some_and(&changes) {
                deferred.take_tone(true);
            }
        }
        Ok(())
    }

    fn shift(&mut self, id: &str, dx: f32, dy: f32) -> Applied {
        if !(dx + dy).is_finite() {
            return Err(refuse("dx or dy is not a finite number", "give a distance in pixels"));
        }
        let members = self.find_all(id)?;
        self.each(id, |editor, node| {
            // A member of a group that is inside another goes along with it.
            if !editor.document.ancestors(node).skip(1).any(|above| members.contains(&above)) {
                editor.deferred(node).shift(dx, dy);
            }
            Ok(())
        })
    }

    fn resize(&mut self, node: DomId, width: Option<f32>, height: Option<f32>) -> Applied {
        let tag = self.document.element(node).map_or("", |element| &element.tag);
        if is_in_drawing(self.document, node)
            && !matches!(tag, "rect" | "circle" | "ellipse" | "image" | "foreignObject")
        {
            let hint = "scale it with `scale: 1.5; transform-box: fill-box; transform-origin: center`";
            return Err(refuse(format!("a <{tag}> has no size to set"), hint));
        }
        let sizes = [("width", width), ("height", height)].into_iter().filter_map(|(side, size)| Some((side, size?)));
        let mut css = String::new();
        for (side, pixels) in sizes.clone() {
            css += &format!("{side}: {}px; min-{side}: 0; max-{side}: none;", positive(side, pixels)?);
        }
        if css.is_empty() {
            return Err(refuse("it gives no size", "give a width, a height or both"));
        }
        self.set_style(node, &(css + "box-sizing: border-box"))?;
        let deferred = self.deferred(node);
        deferred.sized = true;
        deferred.sizes.extend(sizes);
        Ok(())
    }

    /// The outermost element that means the background, or else the body.
    fn set_background(&mut self, background: &str) -> Applied {
        let marked = self.document.elements().find(|(_, element)| marked_tone(element) == Some(Tone::Background));
        let node = marked.map_or(self.document.body(), |(node, _)| node);
        self.unlocked(self.document.ancestors(node))?;
        let css = format!("background: {background}");
        if inline::parse(&css).is_some_and(|declarations| declarations.len() > 1) {
            return Err(refuse(format!("`{background}` is more than a background"), "give one value of `background`"));
        }
        self.set_style(node, &css)
    }
}

/// Whether the page's own colours and sizes may differ after the edit.
pub(crate) fn changes_styles(edit: &Edit) -> bool {
    !matches!(edit, Edit::SetText { .. } | Edit::SetAnim { .. } | Edit::SetPalette { .. } | Edit::SetStance { .. })
}

fn is_none(name: &str) -> bool {
    name.trim().eq_ignore_ascii_case("none")
}

fn refuse(cause: impl Into<String>, hint: impl Into<String>) -> Diagnostic {
    Diagnostic::error("bad_edit", cause, hint)
}

fn positive(what: &str, number: f32) -> Result<f32, Diagnostic> {
    let fits = number.is_finite() && number > 0.0;
    fits.then_some(number).ok_or_else(|| refuse(format!("the {what} is {number}"), "give a number above 0"))
}

/// Adds an element at the end of the page's `<head>`.
pub(crate) fn add_to_head(document: &mut Document, tag: &str) -> DomId {
    let head = document.child_elements(document.root()).next().map_or(document.root(), |(head, _)| head);
    let element = document.create_element(tag);
    let line_break = document.create_text("\n");
    document.insert(head, usize::MAX, element);
    document.insert(head, usize::MAX, line_break);
    element
}

pub(crate) fn find_meta(document: &Document, name: &str) -> Option<DomId> {
    let is_it = |element: &keyvis_style::Element| {
        element.tag == "meta" && element.attribute("name").is_some_and(|own| own.trim().eq_ignore_ascii_case(name))
    };
    document.elements().find(|(_, element)| is_it(element)).map(|(node, _)| node)
}

pub(crate) fn set_meta(document: &mut Document, name: &str, content: &str) {
    let meta = find_meta(document, name).unwrap_or_else(|| add_to_head(document, "meta"));
    document.set_attribute(meta, "name", name);
    document.set_attribute(meta, "content", content);
}
