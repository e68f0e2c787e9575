//! Writes a document back as HTML.

use std::io;

use html5ever::serialize::{HtmlSerializer, Serializer};
use html5ever::{QualName, ns};

use super::{Content, Document, DomId};

impl Document {
    pub fn to_html(&self) -> String {
        let doctype = if self.quirks { "" } else { "<!DOCTYPE html>\n" };
        format!("{doctype}{}", self.outer_html(self.root()))
    }

    pub fn outer_html(&self, id: DomId) -> String {
        let mut serializer = HtmlSerializer::new(Vec::new(), Default::default());
        self.write(id, &mut serializer).expect("writing to memory cannot fail");
        String::from_utf8_lossy(&serializer.writer).into_owned()
    }

    fn write(&self, id: DomId, out: &mut impl Serializer) -> io::Result<()> {
        let element = match &self.nodes[id].content {
            Content::Text(text) => return out.write_text(text),
            Content::Element(element) => element,
        };
        let attributes = element.attributes.iter();
        let attributes: Vec<_> = attributes
            .map(|(name, value)| (QualName::new(None, ns!(), name.as_str().into()), value.as_str()))
            .collect();
        out.start_elem(element.name(), attributes.iter().map(|(name, value)| (name, *value)))?;
        // The parser drops a line break that comes first in these.
        let first_text = self.children(id).first().and_then(|&child| self.text(child));
        if matches!(&*element.tag, "pre" | "textarea") && first_text.is_some_and(|text| text.starts_with('\n')) {
            out.write_text("\n")?;
        }
        self.children(id).iter().try_for_each(|&child| self.write(child, out))?;
        out.end_elem(element.name())
    }
}
