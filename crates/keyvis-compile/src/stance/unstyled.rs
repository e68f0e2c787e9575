//! Tells how much of its look a page sets itself.

use keyvis_style::{Document, Element, Resources, StyledTree};

use crate::edit::inline::colours_in;

/// Whether the page sets no colour and no font of its own. Naming a tone, as in `var(--kv-accent)`, sets neither,
/// unless the same CSS also sizes type: that page is designed, in the colours of its brief.
pub fn is_unstyled(document: &Document, resources: &dyn Resources) -> bool {
    let styles = |(node, element): (_, &Element)| match element.tag.as_str() {
        "style" => sets_look(&document.text_content(node)),
        "script" => element.attribute("src").is_some_and(|src| src.contains("tailwind")),
        "link" => {
            element.href().is_some_and(|href| href.contains("tailwind"))
                || linked_sheet(element, resources).is_some_and(|css| sets_look(&css))
        }
        _ => element.attributes.iter().any(|(name, value)| match name.as_str() {
            "style" => sets_look(value),
            "font-family" | "face" => true,
            "fill" | "stroke" | "stop-color" | "color" | "bgcolor" | "text" => !colours_in(value).is_empty(),
            _ => false,
        }),
    };
    !document.elements().any(styles)
}

/// The text of the style sheet that an element links, unless it only offers web fonts or cannot be read.
pub fn linked_sheet(element: &Element, resources: &dyn Resources) -> Option<String> {
    let is_sheet = element.tag == "link" && element.attribute("rel")?.to_ascii_lowercase().contains("stylesheet");
    let href = element.href().filter(|href| is_sheet && !href.contains("//fonts."))?;
    keyvis_style::decode(&resources.load(href).ok()?).ok()
}

fn sets_look(css: &str) -> bool {
    let declarations = css.split_inclusive(['{', '}', ';']).filter(|piece| !piece.ends_with('{'));
    let sets = |(property, value): (&str, &str)| {
        let property = property
            .rsplit([' ', '\n', '\t', '/'])
            .find(|word| !word.is_empty())
            .unwrap_or_default()
            .to_ascii_lowercase();
        let is_font =
            matches!(&*property, "font" | "font-family") && !value.contains("inherit") && !value.contains("--kv-");
        is_font || property == "color-scheme" || !colours_in(value).is_empty()
    };
    let imports =
        css.split("@import").skip(1).any(|rule| !rule.split(';').next().unwrap_or_default().contains("//fonts."));
    let is_designed_in_tones = css.contains("var(--kv-") && css.contains("font-size");
    imports || is_designed_in_tones || declarations.filter_map(|piece| piece.split_once(':')).any(sets)
}

/// Whether the page leaves the size of its type, and the size and place of its boxes, to others.
pub fn is_unsized(styles: &StyledTree) -> bool {
    styles.nodes.iter().all(|node| {
        let properties: &[_] = match node.element() {
            None => &[],
            Some(element) if element.is_svg || matches!(&*element.tag, "html" | "body" | "img") => &["font-size"],
            Some(_) => &["font-size", "position", "width", "height"],
        };
        !properties.iter().any(|property| node.style.declares(property))
    })
}
