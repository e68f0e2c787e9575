//! The Lucide icons of `protocol/icons`, and the pass that draws one wherever `data-kv-icon` names it.

use keyvis_scene::{Diagnostic, Diagnostics, nearest};
use keyvis_style::{Document, DomId};

pub(crate) const MARKER: &str = "data-kv-icon";
const GRID: &str = "0 0 24 24";
/// Read in place, so that a page with no icons never touches it.
const TABLE: &str = include_str!("../../../protocol/icons/lucide.tsv");

/// A line drawing on a grid of 24 by 24.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Icon {
    pub name: &'static str,
    /// Parted by spaces.
    pub former_names: &'static str,
    /// Parted by commas.
    pub keywords: &'static str,
    shapes: &'static str,
}

impl Icon {
    /// In the order of their names.
    pub fn all() -> impl Iterator<Item = Self> {
        TABLE.lines().filter_map(|line| {
            let mut fields = line.split('\t');
            let mut field = || fields.next();
            Some(Self { name: field()?, former_names: field()?, keywords: field()?, shapes: field()? })
        })
    }

    /// By its name or a former one, written as `arrow-right`, `ArrowRight` or `lucide:arrow-right`.
    pub fn find(typed: &str) -> Result<Self, Diagnostic> {
        let name = typed.trim().trim_start_matches("lucide:");
        let letters = |name: &'_ str| name.to_lowercase().replace(|character: char| !character.is_alphanumeric(), "");
        let loosely = || {
            let wanted = letters(name);
            let answers = |known: &str| known.bytes().filter(|byte| *byte != b'-').eq(wanted.bytes());
            Self::all().find(|icon| answers(icon.name) || icon.former_names.split_whitespace().any(answers))
        };
        Self::all().find(|icon| icon.name == name).or_else(loosely).ok_or_else(|| {
            let by_keyword = Self::all().find(|icon| icon.keywords.split(',').any(|keyword| keyword == name));
            let guess = by_keyword.map(|icon| icon.name).or_else(|| nearest(name, Self::all().map(|icon| icon.name)));
            let guess = guess.map_or(String::new(), |name| format!("did you mean `{name}`? "));
            Diagnostic::error("unknown_icon", format!("there is no icon `{typed}`"), guess + "the names are Lucide's")
        })
    }
}

/// Draws each named icon. An `<svg>` becomes the icon, as does the first one inside any other element; where there is
/// none, one of 1em goes before the element's text.
pub(crate) fn expand(document: &mut Document, diagnostics: &mut Diagnostics) {
    let marked = document
        .elements()
        .filter_map(|(node, element)| Some((node, Icon::find(element.attribute(MARKER)?), element.span.clone())));
    for (node, icon, span) in marked.collect::<Vec<_>>() {
        if let Err(error) = icon.and_then(|icon| draw(document, node, icon)) {
            diagnostics.push(Diagnostic::warning(&error.code, error.message, error.hint).at(span));
        }
    }
}

/// The `<svg>` that an icon on `holder` is drawn in.
pub(crate) fn drawing_in(document: &Document, holder: DomId) -> Option<DomId> {
    document.descendants(holder).find(|&node| document.element(node).is_some_and(|element| element.tag == "svg"))
}

fn draw(document: &mut Document, holder: DomId, icon: Icon) -> Result<(), Diagnostic> {
    let svg = drawing_in(document, holder).map_or_else(|| add_svg(document, holder), Ok)?;
    let before = document.element(svg).cloned().unwrap_or_default();
    let paint = |name| before.attribute(name).filter(|paint| *paint != "none");
    let stroke_width = before.attribute("stroke-width").filter(|_| before.attribute("viewBox").unwrap_or(GRID) == GRID);
    // A drawing that was filled hands its colour on to the lines that replace it.
    document.set_attribute(svg, "stroke", paint("stroke").or(paint("fill")).unwrap_or("currentColor"));
    document.set_attribute(svg, "stroke-width", stroke_width.unwrap_or("2"));
    for (name, value) in
        [("viewBox", GRID), ("fill", "none"), ("stroke-linecap", "round"), ("stroke-linejoin", "round")]
    {
        document.set_attribute(svg, name, value);
    }
    if !["width", "height", "viewBox"].into_iter().any(|name| before.has_attribute(name)) {
        document.set_attribute(svg, "width", "1em");
        document.set_attribute(svg, "height", "1em");
    }
    for old in document.children(svg).to_vec() {
        document.remove(old);
    }
    for shape in document.parse_fragment(svg, icon.shapes)? {
        document.insert(svg, usize::MAX, shape);
    }
    Ok(())
}

fn add_svg(document: &mut Document, holder: DomId) -> Result<DomId, Diagnostic> {
    if let Some(element) = document.element(holder)
        && (element.is_svg || crate::edit::is_void(&element.tag))
    {
        let message = format!("<{}> cannot hold an icon", element.tag);
        return Err(Diagnostic::error("misplaced_icon", message, "put data-kv-icon on an <svg> or a <span>"));
    }
    // An emoji or a symbol stood in for the icon; words stay.
    if document.child_elements(holder).next().is_none()
        && !document.text_content(holder).contains(char::is_alphanumeric)
    {
        document.set_text(holder, "");
    }
    let svg = document.parse_fragment(holder, r#"<svg style="vertical-align: -0.125em; flex: none"></svg>"#)?.pop();
    let svg = svg.ok_or_else(|| Diagnostic::error("misplaced_icon", "an icon cannot stand here", "use a <span>"))?;
    document.insert(holder, 0, svg);
    Ok(svg)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn expanded(html: &str) -> (String, Vec<Diagnostic>) {
        let mut diagnostics = Diagnostics::default();
        let mut document = Document::parse(html, &mut diagnostics).unwrap();
        expand(&mut document, &mut diagnostics);
        (document.outer_html(document.body()), diagnostics.into_vec())
    }

    #[test]
    fn every_line_of_the_table_is_an_icon() {
        assert_eq!(Icon::all().filter(|icon| icon.shapes.starts_with('<')).count(), TABLE.lines().count());
    }

    #[test]
    fn names_are_found_as_models_write_them() {
        for typed in ["house", "home", "House", " lucide:house"] {
            assert_eq!(Icon::find(typed).unwrap().name, "house");
        }
        assert_eq!(Icon::find("ArrowRight").unwrap().name, "arrow-right");
        assert!(Icon::find("").is_err());
    }

    #[test]
    fn an_icon_replaces_a_drawing_or_an_emoji_and_keeps_words() {
        let (html, _) = expanded(r#"<p data-kv-icon="minus"><svg width="40" fill="red"><circle r="9"/></svg></p>"#);
        assert!(html.contains(r#"stroke="red""#) && html.contains("M5 12h14") && !html.contains("circle"), "{html}");
        assert!(!expanded(r#"<i data-kv-icon="minus">🚀</i>"#).0.contains('🚀'));
        assert!(expanded(r#"<a data-kv-icon="minus">Less</a>"#).0.contains("</svg>Less"));
    }

    #[test]
    fn expanding_twice_changes_nothing() {
        let (once, _) = expanded(r#"<a data-kv-icon="rocket">Go</a><svg data-kv-icon="leaf"></svg>"#);
        assert_eq!(expanded(&once).0, once);
    }

    #[test]
    fn an_unknown_name_warns_with_its_place_and_a_guess() {
        let (_, warnings) = expanded("<p>Go</p>\n<i data-kv-icon=\"rockett\"></i>");
        assert_eq!((&*warnings[0].code, warnings[0].span.as_ref().unwrap().line), ("unknown_icon", 2));
        assert!(warnings[0].hint.contains("`rocket`"));
    }
}
