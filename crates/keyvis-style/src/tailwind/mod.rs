//! Tailwind's classes, for pages that load its script.

use keyvis_scene::{Diagnostic, Diagnostics};

use crate::css::collect::{Collector, Context};
use crate::css::rules::Origin;
use crate::dom::Document;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Version {
    Three,
    Four,
}

impl Version {
    pub fn of_script(url: &str) -> Option<Self> {
        if url.contains("@tailwindcss/browser") {
            Some(Self::Four)
        } else {
            url.contains("cdn.tailwindcss.com").then_some(Self::Three)
        }
    }
}

pub(crate) struct Tailwind(String);

impl Tailwind {
    pub fn of(document: &Document, _: &mut Diagnostics) -> Option<Self> {
        document.elements().find_map(|(_, element)| Version::of_script(element.attribute("src")?))?;
        let classes = document.elements().flat_map(|(_, element)| element.classes());
        Some(Self(encre_css::generate(classes, &encre_css::Config::default())))
    }

    pub fn add_to(self, collector: &mut Collector) -> Result<(), Diagnostic> {
        collector.add_text(&self.0, None, &Context::new(Origin::Author))
    }
}
