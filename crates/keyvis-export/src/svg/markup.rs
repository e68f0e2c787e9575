//! XML elements. Every value is escaped on its way in, so nothing in a scene can become markup.

use std::collections::{HashMap, HashSet};
use std::fmt::{self, Display, Write};

use keyvis_scene::{Outline, Path, Point, Rect, Segment, Transform};

use crate::vector::{is_ellipse, rounded};

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Tag {
    name: &'static str,
    id: Option<String>,
    /// Those that say what it is. They follow the id.
    markers: String,
    /// Those that say how it looks.
    attributes: String,
    content: String,
    children: Vec<Tag>,
}

impl Tag {
    pub fn new(name: &'static str) -> Self {
        Self { name, ..Self::default() }
    }

    pub fn using(id: &str) -> Self {
        Self::new("use").set("xlink:href", format_args!("#{id}"))
    }

    pub fn outline(outline: &Outline) -> Self {
        let shape = match outline {
            Outline::Rect(shape) if shape.radii.iter().all(|radius| *radius == shape.radii[0]) => shape,
            _ => return Self::path(&outline.to_path()),
        };
        let (rect, radius) = (shape.rect, shape.radii[0]);
        match (is_ellipse(shape), radius.x == radius.y) {
            (true, true) => Self::new("circle").point(["cx", "cy"], rect.center()).number("r", radius.x),
            (true, false) => Self::new("ellipse").point(["cx", "cy"], rect.center()).point(["rx", "ry"], radius),
            (false, true) => Self::new("rect").area(rect).number_unless("rx", radius.x, 0.0),
            (false, false) => Self::new("rect").area(rect).point(["rx", "ry"], radius),
        }
    }

    pub fn path(path: &Path) -> Self {
        let mut data = String::new();
        for segment in &path.0 {
            let (command, points): (char, &[Point]) = match *segment {
                Segment::Move(a) => ('M', &[a]),
                Segment::Line(a) => ('L', &[a]),
                Segment::Quad(a, b) => ('Q', &[a, b]),
                Segment::Cubic(a, b, c) => ('C', &[a, b, c]),
                Segment::Close => ('Z', &[]),
            };
            data.push(command);
            data.push_str(&numbers(points.iter().flat_map(|point| [point.x, point.y]), 3));
        }
        Self::new("path").set("d", data)
    }

    pub fn image(url: &str, area: Rect) -> Self {
        Self::new("image").area(area).set("preserveAspectRatio", "none").set("xlink:href", url)
    }

    /// `preferred` for browsers, which take every feature as met, and `fallback` for resvg, which does not claim this one.
    pub fn switch(preferred: Self, fallback: Self) -> Self {
        let preferred = preferred.set("requiredFeatures", "http://www.w3.org/TR/SVG11/feature#Font");
        Self::new("switch").child(preferred).child(fallback)
    }

    pub fn set(mut self, name: &str, value: impl Display) -> Self {
        push_attribute(&mut self.attributes, name, value);
        self
    }

    pub fn set_some(self, name: &str, value: Option<impl Display>) -> Self {
        value.into_iter().fold(self, |tag, value| tag.set(name, value))
    }

    pub fn marker(mut self, name: &str, value: impl Display) -> Self {
        push_attribute(&mut self.markers, &format!("data-kv-{name}"), value);
        self
    }

    pub fn number(self, name: &str, value: f32) -> Self {
        self.set(name, rounded(value, 3))
    }

    pub fn number_unless(self, name: &str, value: f32, default: f32) -> Self {
        if value == default { self } else { self.number(name, value) }
    }

    pub fn point(self, [x, y]: [&str; 2], point: Point) -> Self {
        self.number(x, point.x).number(y, point.y)
    }

    pub fn area(self, rect: Rect) -> Self {
        self.point(["x", "y"], rect.origin()).number("width", rect.width).number("height", rect.height)
    }

    pub fn transform(self, name: &str, transform: Transform) -> Self {
        match transform.as_affine() {
            Some([1.0, 0.0, 0.0, 1.0, 0.0, 0.0]) | None => self,
            Some([1.0, 0.0, 0.0, 1.0, x, y]) => self.set(name, format_args!("translate({})", numbers([x, y], 3))),
            Some(matrix) => self.set(name, format_args!("matrix({})", numbers(matrix, 6))),
        }
    }

    pub fn text(mut self, text: &str) -> Self {
        push_escaped(&mut self.content, text);
        self
    }

    /// For markup that is known to be safe.
    pub fn verbatim(mut self, markup: impl Display) -> Self {
        self.content += &markup.to_string();
        self
    }

    pub fn child(self, child: Self) -> Self {
        self.children([child])
    }

    pub fn children(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    pub fn has_children(&self) -> bool {
        !self.children.is_empty()
    }

    /// An empty element that draws its children in the same way, and stands for nothing.
    pub fn lookalike(&self) -> Self {
        Self { attributes: self.attributes.clone(), ..Self::new(self.name) }
    }

    /// Without `indent`, as inside `<text>` where white space shows, it stays on the line.
    fn write(&self, out: &mut fmt::Formatter<'_>, indent: Option<usize>) -> fmt::Result {
        const MAX_INDENT: usize = 24;
        write!(out, "<{}", self.name)?;
        if let Some(id) = &self.id {
            write!(out, " id=\"{id}\"")?;
        }
        write!(out, "{}{}", self.markers, self.attributes)?;
        if self.content.is_empty() && self.children.is_empty() {
            return out.write_str("/>");
        }
        write!(out, ">{}", self.content)?;
        let indent = indent.filter(|_| self.name != "text" && self.content.is_empty());
        let break_line = |out: &mut fmt::Formatter<'_>, indent: Option<usize>| {
            indent.map_or(Ok(()), |indent| write!(out, "\n{:1$}", "", indent.min(MAX_INDENT)))
        };
        let inner = indent.map(|indent| indent + 1);
        for child in &self.children {
            break_line(out, inner)?;
            child.write(out, inner)?;
        }
        break_line(out, indent)?;
        write!(out, "</{}>", self.name)
    }
}

impl Display for Tag {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(out, Some(0))
    }
}

pub fn numbers(values: impl IntoIterator<Item = f32>, decimals: i32) -> String {
    values.into_iter().map(|value| rounded(value, decimals).to_string()).collect::<Vec<_>>().join(" ")
}

fn push_attribute(out: &mut String, name: &str, value: impl Display) {
    out.extend([" ", name, "=\""]);
    push_escaped(out, &value.to_string());
    out.push('"');
}

fn push_escaped(out: &mut String, text: &str) {
    for character in text.chars() {
        match character {
            '&' => out.push_str("&amp;"),
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '"' => out.push_str("&quot;"),
            '\t' | '\n' | '\r' => _ = write!(out, "&#{};", u32::from(character)),
            // XML has no way to write these.
            '\0'..='\u{1f}' | '\u{fffe}' | '\u{ffff}' => out.push(char::REPLACEMENT_CHARACTER),
            _ => out.push(character),
        }
    }
}

/// Hands out unique ids, and holds `<defs>`.
#[derive(Default)]
pub struct Definitions {
    taken: HashSet<String>,
    last_suffix: HashMap<String, u32>,
    defined: HashMap<Tag, (usize, String)>,
}

impl Definitions {
    /// Gives `tag` an XML name as near to `wanted` as is free, unless it has one already. Returns its id.
    pub fn name(&mut self, tag: &mut Tag, wanted: &str) -> String {
        tag.id.get_or_insert_with(|| self.free_id(wanted)).clone()
    }

    /// The id of a definition, which is written once however often it is asked for.
    pub fn define(&mut self, tag: Tag) -> String {
        if let Some((_, id)) = self.defined.get(&tag) {
            return id.clone();
        }
        let id = self.free_id(&format!("kv-{}", tag.name));
        self.defined.insert(tag, (self.defined.len(), id.clone()));
        id
    }

    pub fn url(&mut self, tag: Tag) -> String {
        format!("url(#{})", self.define(tag))
    }

    pub fn into_tag(self) -> Tag {
        let mut defined = Vec::from_iter(self.defined);
        defined.sort_unstable_by_key(|(_, (order, _))| *order);
        Tag::new("defs").children(defined.into_iter().map(|(tag, (_, id))| Tag { id: Some(id), ..tag }))
    }

    fn free_id(&mut self, wanted: &str) -> String {
        let mut stem = wanted.replace(|character: char| !character.is_alphanumeric() && character != '_', "-");
        if !stem.starts_with(char::is_alphabetic) {
            stem.insert(0, '_');
        }
        let mut id = stem.clone();
        while !self.taken.insert(id.clone()) {
            let suffix = self.last_suffix.entry(stem.clone()).or_insert(1);
            *suffix += 1;
            id = format!("{stem}-{suffix}");
        }
        id
    }
}
