//! Swapping an image or an icon.

use keyvis_style::DomId;

use super::{Applied, Editor, inline, is_void, refuse};
use crate::icon::{self, Icon};

/// Marks an element whose background is a picture that an edit gave it.
const SWAPPED: &str = "data-kv-swapped";

impl Editor<'_> {
    pub(super) fn set_image(&mut self, node: DomId, src: &str) -> Applied {
        let file = self.resources.load(src).map_err(|fault| refuse(fault.message, fault.hint))?;
        let is_svg = || file.windows(4).take(4096).any(|window| window == b"<svg");
        if image::guess_format(&file).is_err() && !is_svg() {
            return Err(refuse("the file is not a picture", "use a PNG, JPEG, WebP, GIF or SVG file"));
        }
        let element = self.document.element(node).expect("ids name elements");
        let (tag, in_drawing) = (element.tag.clone(), element.is_svg);
        match tag.as_str() {
            "img" => ["srcset", "sizes"]
                .iter()
                .try_for_each(|name| self.mark(node, name, ""))
                .and(self.mark(node, "src", src)),
            "image" => self.mark(node, "xlink:href", "").and(self.mark(node, "href", src)),
            _ if in_drawing && tag != "svg" => Err(refuse("a shape cannot hold a picture", "swap the whole <svg>")),
            _ => {
                // What stood for the picture, a drawing or a gradient, makes way; words over it stay.
                if in_drawing || self.document.text_content(node).trim().is_empty() {
                    self.unlocked(self.document.descendants(node))?;
                    self.style_children(node, "visibility: hidden")?;
                }
                self.mark(node, SWAPPED, "true")?;
                self.set_style(node, &format!("background: url({}) center / cover no-repeat", inline::quoted(src)))
            }
        }
    }

    pub(super) fn set_icon(&mut self, node: DomId, name: &str) -> Applied {
        if self.document.element(node).is_some_and(|it| is_void(&it.tag) || (it.is_svg && it.tag != "svg")) {
            return Err(refuse("that element cannot hold an icon", "name an <svg>, or the element around it"));
        }
        let name = Icon::find(name)?.name;
        let drawing = icon::drawing_in(self.document, node).unwrap_or(node);
        self.unlocked(self.document.ancestors(drawing))?;
        if self.attribute(node, SWAPPED).is_some() {
            self.mark(node, SWAPPED, "")?;
            self.set_style(node, "background:")?;
            self.style_children(node, "visibility:")?;
        }
        // A marker further in names the same drawing, and would win.
        let inner = self.document.ancestors(drawing).take_while(|&inner| inner != node);
        let markers: Vec<_> = inner.filter(|&inner| self.attribute(inner, icon::MARKER).is_some()).collect();
        for holder in markers.into_iter().chain([node]) {
            self.document.set_attribute(holder, icon::MARKER, name);
        }
        self.index();
        Ok(())
    }

    fn style_children(&mut self, node: DomId, css: &str) -> Applied {
        let children: Vec<_> = self.document.child_elements(node).map(|(child, _)| child).collect();
        children.into_iter().try_for_each(|child| self.set_style(child, css))
    }
}
