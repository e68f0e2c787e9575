//! Applies a page's style sheets to its elements.

mod adjust;
mod animation;
mod compute;
mod controls;
mod counters;
mod differences;
mod hints;
mod scripts;
mod styler;
pub(crate) mod variables;
mod walk;

use std::collections::HashMap;
use std::sync::LazyLock;

use keyvis_scene::{Diagnostic, Diagnostics, Moment, Size, Span};

use crate::css::collect::{Collector, Context, Sheets};
use crate::css::rules::Origin;
use crate::dom::{Document, DomId, Element};
use crate::tailwind::Tailwind;
use crate::{ComputedStyle, FontFace, FontUnits, Loader, Resources, StyledTree, Visibility};

/// What styles depend on, besides the page.
#[derive(Clone, Copy)]
pub struct Conditions<'a> {
    pub viewport: Size,
    pub moment: Moment,
    /// The content size of each element with a `container-type`.
    pub containers: &'a HashMap<DomId, (f32, f32)>,
    /// How many characters, besides spaces, fit on the first line of each block that has a `::first-line`.
    /// Where that is not known yet, all of the block's text is styled as its first line.
    pub first_lines: &'a HashMap<DomId, usize>,
    /// The `<img>` elements that have no picture, and so show their `alt` text. Sorted.
    pub missing_images: &'a [DomId],
    /// Leaves out all that is neither inside this element nor around it, and shows it even if the page hides it.
    pub only: Option<DomId>,
    /// Is given a style in which only the font's family, weight, style and stretch are final.
    pub font_units: &'a dyn Fn(&ComputedStyle) -> FontUnits,
}

impl Conditions<'_> {
    pub fn new(viewport: Size) -> Self {
        static NONE: LazyLock<HashMap<DomId, (f32, f32)>> = LazyLock::new(HashMap::new);
        static NO_LINES: LazyLock<HashMap<DomId, usize>> = LazyLock::new(HashMap::new);
        Self {
            viewport,
            moment: Moment::Settled,
            containers: &NONE,
            first_lines: &NO_LINES,
            missing_images: &[],
            only: None,
            font_units: &|_| FontUnits::default(),
        }
    }
}

/// A page's style sheets, read once and applied any number of times.
pub struct Stylist {
    sheets: Sheets,
    /// Where the first ignored script is, if there is one.
    script: Option<Option<Span>>,
}

impl Stylist {
    /// `defaults` is CSS that loses to all of the page's own. Fails only past a limit.
    pub fn new(
        document: &Document,
        defaults: &str,
        resources: &dyn Resources,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, Diagnostic> {
        let scripts = scripts::ignored_scripts(document);
        let script = scripts.first().map(|warning| warning.span.clone());
        diagnostics.extend(scripts);
        let mut tailwind = Tailwind::of(document, diagnostics)?;
        let mut collector = Collector::new(resources, diagnostics, document.is_quirks());
        collector.add_text(defaults, None, &Context::new(Origin::Defaults))?;
        let body = document.body();
        for (id, element) in document.elements() {
            // Tailwind's script adds its sheet at the end of the head.
            if let Some(tailwind) = tailwind.take_if(|_| id == body) {
                tailwind.add_to(&mut collector)?;
            }
            add_sheet(&mut collector, document, id, element)?;
        }

        Ok(Self { sheets: collector.sheets, script })
    }

    pub fn font_faces(&self) -> &[FontFace] {
        &self.sheets.font_faces
    }

    /// Fails only past a limit. The document may have changed since [`Self::new`], except in its style sheets and its
    /// Tailwind classes.
    pub fn style(
        &self,
        document: &Document,
        conditions: &Conditions,
        diagnostics: &mut Diagnostics,
    ) -> Result<StyledTree, Diagnostic> {
        let revealed = conditions.only.map(|only| self.reveal(document, only, conditions)).transpose()?;
        let tree = self.cascade(revealed.as_ref().unwrap_or(document), conditions, diagnostics)?;
        diagnostics.extend(self.script.clone().and_then(|script| scripts::blank_page(&tree, script)));
        Ok(tree)
    }

    fn cascade(
        &self,
        document: &Document,
        conditions: &Conditions,
        diagnostics: &mut Diagnostics,
    ) -> Result<StyledTree, Diagnostic> {
        walk::Walk::run(styler::Styler::new(&self.sheets, document, conditions, diagnostics))
    }

    /// Does what a deck's script would do to show a slide: marks it as its visible sibling is marked, or else unhides it.
    fn reveal(&self, document: &Document, only: DomId, conditions: &Conditions) -> Result<Document, Diagnostic> {
        const STATES: [&str; 7] = ["active", "is-active", "current", "is-current", "visible", "is-visible", "show"];
        let mut revealed = document.clone();
        let attribute = |document: &Document, name| {
            document.element(only).and_then(|it| it.attribute(name)).unwrap_or_default().to_owned()
        };
        let siblings = document.parent(only).into_iter().flat_map(|parent| document.child_elements(parent));
        let states: Vec<&str> =
            siblings.flat_map(|(_, sibling)| sibling.classes()).filter(|class| STATES.contains(class)).collect();
        revealed.set_attribute(only, "class", format!("{} {}", attribute(document, "class"), states.join(" ")));
        revealed.remove_attribute(only, "hidden");
        let tree = self.cascade(&revealed, conditions, &mut Diagnostics::default())?;
        let unhide = match tree.nodes.iter().find(|node| node.dom == Some(only)) {
            None => "display: block !important",
            Some(node) if node.style.opacity == 0.0 && node.animations.is_empty() => {
                "opacity: 1 !important; visibility: visible !important"
            }
            Some(node) if node.style.visibility != Visibility::Visible => "visibility: visible !important",
            Some(_) => return Ok(revealed),
        };
        revealed.set_attribute(only, "style", format!("{};{unhide}", attribute(document, "style")));
        Ok(revealed)
    }
}

/// Adds what a `<style>` or `<link>` brings.
fn add_sheet(collector: &mut Collector, document: &Document, id: DomId, element: &Element) -> Result<(), Diagnostic> {
    let context = || {
        let author = Context::new(Origin::Author);
        element.attribute("media").map_or_else(|| author.clone(), |media| author.for_media(media))
    };
    let has_rel = |word| {
        element.attribute("rel").unwrap_or_default().split_whitespace().any(|rel| rel.eq_ignore_ascii_case(word))
    };
    match (element.tag.as_str(), element.href()) {
        ("style", _)
            if element
                .attribute("type")
                .is_none_or(|kind| kind.is_empty() || kind.eq_ignore_ascii_case("text/css")) =>
        {
            collector.add_text(&document.text_content(id), element.css_span.clone(), &context())
        }
        ("link", Some(url)) if has_rel("stylesheet") && !has_rel("alternate") && !element.has_attribute("disabled") => {
            collector.add_file(url, element.span.clone(), &context())
        }
        _ => Ok(()),
    }
}

/// The default styles for an element.
fn browser_sheets<'a>(is_svg: bool, quirks: bool) -> impl Iterator<Item = &'a Sheets> {
    fn read(css: &str) -> Sheets {
        let (loader, mut diagnostics) = (Loader::default(), Diagnostics::default());
        let mut collector = Collector::new(&loader, &mut diagnostics, false);
        collector
            .add_text(css, None, &Context::new(Origin::Browser))
            .expect("the default styles are within the limits");
        collector.sheets
    }
    static HTML: LazyLock<Sheets> = LazyLock::new(|| read(include_str!("../../../../protocol/css/html.css")));
    static SVG: LazyLock<Sheets> = LazyLock::new(|| read(include_str!("../../../../protocol/css/svg.css")));
    static QUIRKS: LazyLock<Sheets> = LazyLock::new(|| read(include_str!("../../../../protocol/css/quirks.css")));
    std::iter::once(if is_svg { &*SVG } else { &*HTML }).chain(quirks.then(|| &*QUIRKS))
}
