//! A look at a page's styles before it is restyled and compiled.

use std::collections::HashMap;

use keyvis_scene::{Diagnostic, Moment, Point, Size, Source};
use keyvis_style::{Conditions, Document, DomId, StyledTree, Stylist};

use crate::assets::Assets;
use crate::page::{Page, View};

/// What it finds wrong with the page goes unsaid, since compiling finds the same.
pub(crate) struct Surveyor<'a> {
    pub assets: &'a mut Assets,
    pub source: &'a Source,
}

impl Surveyor<'_> {
    /// The page's settled styles, with `defaults` below its own rules.
    pub fn styles(&mut self, document: &Document, defaults: &str) -> Result<StyledTree, Diagnostic> {
        let (canvas, stylist) = (self.canvas(document)?, self.stylist(document, defaults)?);
        let fonts = std::cell::RefCell::new(&mut self.assets.fonts);
        let font_units = |style: &_| fonts.borrow_mut().units(style);
        let conditions = Conditions { font_units: &font_units, ..Conditions::new(canvas) };
        let styles = stylist.style(document, &conditions, &mut Default::default())?;
        Ok(if styles.depends_on_containers { self.page(document, &stylist, canvas)?.tree } else { styles })
    }

    /// The size that the canvas will have.
    pub fn canvas(&mut self, document: &Document) -> Result<Size, Diagnostic> {
        match self.source.size.or_else(|| document.meta("kv:size")?.parse().ok()) {
            Some(size) => Ok(size),
            None if !self.source.html.contains("width") => Ok(Size::default()),
            None => {
                let page = self.page(document, &self.stylist(document, "")?, Size::default())?;
                Ok(page
                    .single_fixed_box()
                    .map_or(Size::default(), |root| crate::pipeline::whole_size(page.frame(root))))
            }
        }
    }

    /// For each outermost `<svg>` with a `viewBox`, the pixels in one of its units, across and down.
    pub fn drawing_scales(&mut self, document: &Document, defaults: &str) -> Result<HashMap<DomId, Point>, Diagnostic> {
        let (canvas, stylist) = (self.canvas(document)?, self.stylist(document, defaults)?);
        let page = self.page(document, &stylist, canvas)?;
        let scale = |node| {
            let room = page.layout[node].boxes.first()?.content_box();
            Some((page.tree[node].dom?, crate::svg::scale(&page.tree[node], room)?))
        };
        Ok((0..page.tree.nodes.len()).filter_map(scale).collect())
    }

    pub fn stylist(&self, document: &Document, defaults: &str) -> Result<Stylist, Diagnostic> {
        Stylist::new(document, defaults, &self.assets.loader, &mut Default::default())
    }

    fn page(&mut self, document: &Document, stylist: &Stylist, viewport: Size) -> Result<Page, Diagnostic> {
        let said = std::mem::take(&mut self.assets.diagnostics);
        let view = View { viewport, only: None, anchor: None, size: None };
        let page = Page::new(document, stylist, view, Moment::Settled, self.assets);
        self.assets.diagnostics = said;
        page
    }
}
