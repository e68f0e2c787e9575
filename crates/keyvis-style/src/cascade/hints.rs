//! Attributes that stand for CSS declarations.

use keyvis_scene::Property as Animated;
use unicode_bidi::get_base_direction;

use crate::Animation;
use crate::css::property::Property;
use crate::dom::{Document, DomId, Element};

/// Properties and their values, from the weakest.
pub(crate) fn hints(document: &Document, id: DomId, element: &Element) -> Vec<(String, String)> {
    let mut hints = Hints(Vec::new());
    let parent = document.parent(id).and_then(|parent| document.element(parent));
    if let Some(lang) =
        element.attribute("lang").filter(|lang| lang.chars().all(|c| c.is_ascii_alphanumeric() || c == '-'))
    {
        hints.add("-webkit-locale", format!("'{lang}'"));
    }
    if element.is_svg {
        hints.svg(element, parent.is_some_and(|parent| parent.is_svg && parent.tag != "foreignObject"));
    } else {
        hints.html(document, id, element);
    }
    hints.0
}

/// The attributes that a shape's animations start from or end on. They stand for declarations only then, since shapes
/// could otherwise share no styles.
pub(crate) fn animated_geometry(element: &Element, animations: &[Animation]) -> Vec<(String, String)> {
    let is_shape = element.is_svg && matches!(&*element.tag, "circle" | "ellipse" | "rect");
    let hint = |animation: &Animation| {
        let Animated::Style(name) = &animation.property else { return None };
        let value = match name.as_str() {
            "x" | "y" | "cx" | "cy" | "r" | "width" | "height" => element.attribute(name).unwrap_or("0"),
            "rx" | "ry" => element.attribute(name)?,
            _ => return None,
        };
        Some((name.clone(), value.to_owned()))
    };
    animations.iter().filter(|_| is_shape).filter_map(hint).collect()
}

struct Hints(Vec<(String, String)>);

/// The number at the start of an attribute, as pixels or a percentage.
fn dimension(text: &str) -> Option<String> {
    let text = text.trim();
    let (digits, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()));
    Some(format!("{}{}", digits.parse::<f32>().ok()?, if rest.starts_with('%') { "%" } else { "px" }))
}

fn color(text: &str) -> Option<String> {
    let is_bare_hex = matches!(text.len(), 3 | 6) && text.chars().all(|c| c.is_ascii_hexdigit());
    Some(if is_bare_hex { format!("#{text}") } else { text.to_owned() })
}

fn integer(element: &Element, name: &str) -> Option<i32> {
    element.attribute(name)?.trim().parse().ok()
}

impl Hints {
    fn add(&mut self, property: &str, value: impl Into<Option<String>>) {
        self.0.extend(value.into().map(|value| (property.to_owned(), value)));
    }

    fn svg(&mut self, element: &Element, is_inner: bool) {
        let is_presentational = |name: &str| {
            let topic = |prefix: &&str| name.starts_with(prefix);
            let families = [
                "fill",
                "stroke",
                "font-",
                "text-anchor",
                "text-decoration",
                "marker-",
                "stop-",
                "flood-",
                "color",
                "clip-",
                "mask",
            ];
            let others = "opacity display visibility overflow filter letter-spacing word-spacing dominant-baseline alignment-baseline \
                baseline-shift paint-order vector-effect shape-rendering image-rendering lighting-color direction writing-mode transform-origin";
            (families.iter().any(topic) || others.split_whitespace().any(|other| other == name))
                && Property::named(name).is_some()
        };
        // On an animation element, `fill` says what happens when it ends.
        let is_animation = element.tag.starts_with("animate") || element.tag == "set";
        for (name, value) in element.attributes.iter().filter(|_| !is_animation) {
            if is_presentational(name) || (!is_inner && matches!(&**name, "width" | "height") && value != "auto") {
                self.add(name, value.clone());
            }
        }
        if element.attribute("xml:space") == Some("preserve") {
            self.add("white-space", "pre".to_owned());
        }
    }

    fn html(&mut self, document: &Document, id: DomId, element: &Element) {
        let tag = element.tag.as_str();
        let attribute = |name| element.attribute(name);
        if attribute("dir").map_or(tag == "bdi", |dir| dir.eq_ignore_ascii_case("auto")) {
            let is_rtl = get_base_direction(document.text_content(id).as_str()) == unicode_bidi::Direction::Rtl;
            self.add("direction", if is_rtl { "rtl" } else { "ltr" }.to_owned());
        }
        if matches!(
            tag,
            "img" | "video" | "iframe" | "embed" | "object" | "table" | "td" | "th" | "tr" | "col" | "colgroup" | "hr"
        ) {
            self.add("width", attribute("width").and_then(dimension));
            self.add("height", attribute("height").and_then(dimension));
        }
        if matches!(tag, "body" | "table" | "thead" | "tbody" | "tfoot" | "tr" | "td" | "th") {
            self.add("background-color", attribute("bgcolor").and_then(color));
            self.add("vertical-align", attribute("valign").map(str::to_owned));
        }
        if let Some(align) = attribute("align") {
            self.align(tag, &align.trim().to_ascii_lowercase());
        }
        match tag {
            "html" => self.add("color-scheme", document.meta("color-scheme").map(str::to_owned)),
            "body" => self.add("color", attribute("text").and_then(color)),
            "img" | "video" => {
                let size = integer(element, "width").zip(integer(element, "height"));
                self.add(
                    "aspect-ratio",
                    size.filter(|size| size.0 > 0 && size.1 > 0)
                        .map(|(width, height)| format!("auto {width}/{height}")),
                );
            }
            "table" => {
                self.add("border-spacing", attribute("cellspacing").and_then(dimension));
                self.add("border", table_border(element).map(|width| format!("{width}px outset gray")));
            }
            "td" | "th" => {
                let table =
                    document.ancestors(id).filter_map(|id| document.element(id)).find(|above| above.tag == "table");
                self.add("padding", table.and_then(|table| dimension(table.attribute("cellpadding")?)));
                self.add("border", table.and_then(table_border).map(|_| "1px inset gray".to_owned()));
                self.add("white-space", attribute("nowrap").map(|_| "nowrap".to_owned()));
            }
            "ol" => {
                let items = || document.child_elements(id).filter(|(_, child)| child.tag == "li").count() as i32;
                let before = match integer(element, "start") {
                    start if element.has_attribute("reversed") => Some(start.unwrap_or_else(items).saturating_add(1)),
                    start => start.map(|start| start.saturating_sub(1)),
                };
                self.add("counter-reset", before.map(|before| format!("list-item {before}")));
                let styles = [("a", "lower-alpha"), ("A", "upper-alpha"), ("i", "lower-roman"), ("I", "upper-roman")];
                self.add(
                    "list-style-type",
                    styles.iter().find(|style| attribute("type") == Some(style.0)).map(|style| style.1.to_owned()),
                );
            }
            "li" => self.add("counter-set", integer(element, "value").map(|value| format!("list-item {value}"))),
            "font" => {
                self.add("color", attribute("color").and_then(color));
                self.add("font-family", attribute("face").map(str::to_owned));
                let relative = attribute("size").is_some_and(|size| size.starts_with(['+', '-']));
                let size = integer(element, "size")
                    .map(|size| size.saturating_add(if relative { 3 } else { 0 }).clamp(1, 7) as usize);
                self.add("font-size", size.map(|size| crate::parse::text::ABSOLUTE_SIZES[size].0.to_owned()));
            }
            _ => {}
        }
    }

    fn align(&mut self, tag: &str, align: &str) {
        let (property, value) = match (tag, align) {
            ("img" | "table", "left" | "right") => ("float", align),
            ("table", "center") => ("margin-inline", "auto"),
            ("img", "top" | "middle" | "bottom") => ("vertical-align", align),
            ("img" | "table", _) => return,
            ("div" | "td" | "th" | "tr", "center" | "middle") => ("text-align", "-webkit-center"),
            (_, "left" | "right" | "center" | "justify") => ("text-align", align),
            _ => return,
        };
        self.add(property, value.to_owned());
    }
}

fn table_border(table: &Element) -> Option<i32> {
    table.attribute("border").map(|_| integer(table, "border").unwrap_or(1)).filter(|&width| width > 0)
}
