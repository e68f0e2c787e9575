//! SVG files used as images.

use keyvis_layout::NaturalSize;
use keyvis_scene::{Diagnostic, Group, Node, Rect, Transform};

use crate::assets::{Assets, unreadable};

pub(crate) struct SvgFile {
    pub natural_size: NaturalSize,
    /// The markup before and after the place for the root's `width` and `height`, which are taken out.
    head: String,
    tail: String,
}

impl SvgFile {
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let mut markup = keyvis_style::decode(bytes).map_err(|_| "its format is not known")?.trim_start().to_owned();
        let document = super::read_xml(&markup)?;
        let root = Some(document.root_element()).filter(|root| root.has_tag_name("svg")).ok_or("it is not an SVG")?;
        let ends_name = |c: char| c.is_whitespace() || c == '/' || c == '>';
        let place = root.range().start + markup[root.range()].find(ends_name).unwrap_or_default();
        let natural_size = super::natural_size(|name| root.attribute(name));
        let view_box = match natural_size.width.zip(natural_size.height).filter(|_| !root.has_attribute("viewBox")) {
            Some((width, height)) => format!(" viewBox=\"0 0 {width} {height}\" preserveAspectRatio=\"none\" "),
            None => String::from(" "),
        };
        let replaced = |name: &str| matches!(name, "width" | "height") || view_box.contains(&format!(" {name}="));
        let cuts: Vec<_> = root.attributes().filter(|it| replaced(it.name())).map(|it| it.range()).collect();
        cuts.into_iter().rev().for_each(|cut| markup.replace_range(cut, ""));
        let tail = view_box + &markup.split_off(place);
        Ok(Self { natural_size, head: markup, tail })
    }

    /// Draws the file with `rect` as its viewport.
    pub fn draw(&self, rect: Rect, assets: &mut Assets) -> Result<Vec<Node>, Diagnostic> {
        let markup = format!("{} width=\"{}\" height=\"{}\"{}", self.head, rect.width, rect.height, self.tail);
        let tree = super::parse(&markup, &[], assets).map_err(|cause| unreadable("an SVG image", cause))?;
        let viewport = Group::clipped(Rect { x: 0.0, y: 0.0, ..rect }, super::convert::convert(&tree, assets));
        Ok(vec![
            Group {
                transform: Transform::translate(rect.x, rect.y),
                isolate: super::inline::blends(&viewport.children),
                ..viewport
            }
            .into(),
        ])
    }
}
