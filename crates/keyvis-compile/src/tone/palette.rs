//! Reads a page's palette from its styles.

use std::cmp::Reverse;

use keyvis_scene::{Palette, Rgba, Tone};
use keyvis_style::{BoxArea, ComputedStyle, CssImage, DomId, Element, NodeId, StyledTree, SvgPaint, parse_color};

use super::colour::{Lch, READABLE, over};

/// What `var(--kv-accent)` and its kin stand for while the palette is still being read.
pub const UNKNOWN: Rgba = Rgba::new(1, 2, 3, 254);

pub fn marked_tone(element: &Element) -> Option<Tone> {
    Tone::from_name(element.attribute("data-kv-tone")?)
}

/// Which paint of an element carries its tone.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Background,
    Text,
    /// A background that is clipped to the text.
    TextFill,
    Fill,
    Stroke,
    Border,
}

/// An element's main colour.
#[derive(Debug, Clone)]
pub struct Main {
    pub part: Part,
    pub colour: Rgba,
    /// With the other stops, if it is one of a gradient.
    pub colours: Vec<Rgba>,
    /// The element sets it, and does not merely inherit it.
    pub own: bool,
}

impl Main {
    /// Its own background, else its text colour if it has text, else its SVG fill or stroke, else its border. For ink
    /// and muted, text comes first.
    pub fn of(tree: &StyledTree, node: NodeId, tone: Tone) -> Option<Self> {
        let style = &*tree[node].style;
        let is_svg = tree[node].element().is_some_and(|element| element.is_svg);
        let solid = |part, colour: Rgba, property| {
            (colour.a > 0).then(|| Self { part, colour, colours: vec![colour], own: style.declares(property) })
        };
        let background = || background(style);
        let text = || {
            let fill = style.text_fill_color;
            let property = if fill.is_current { "color" } else { "-webkit-text-fill-color" };
            solid(Part::Text, fill.rgba, property).filter(|_| !is_svg && has_text(tree, node))
        };
        let drawing = || {
            let paint = |part, paint: &SvgPaint, property| match paint {
                SvgPaint::Color(colour) => solid(part, colour.rgba, property),
                _ => None,
            };
            let paints = [paint(Part::Fill, &style.fill, "fill"), paint(Part::Stroke, &style.stroke, "stroke")];
            paints.into_iter().flatten().min_by_key(|main| !main.own).filter(|_| is_svg)
        };
        let border = || {
            let (widths, colours) = (style.border_width(), style.border_color());
            let mut sides = widths.clockwise().into_iter().zip(colours.clockwise());
            let (_, &colour) = sides.find(|(width, colour)| **width > 0.0 && colour.a > 0)?;
            Some(Self { part: Part::Border, colour, colours: vec![colour], own: true })
        };
        // An icon's holder often sets only `color`, for the drawing inside it.
        let held = || solid(Part::Text, style.color, "color").filter(|main| main.own);
        let first = if matches!(tone, Tone::Ink | Tone::Muted) {
            text().or_else(background)
        } else {
            background().or_else(text)
        };
        first.or_else(|| drawing().filter(|main| main.own)).or_else(border).or_else(held).or_else(drawing)
    }
}

fn background(style: &ComputedStyle) -> Option<Main> {
    let gradients = style.background_image.iter().filter_map(|image| match image {
        CssImage::Gradient(gradient) => Some(gradient),
        _ => None,
    });
    let stops: Vec<_> =
        gradients.flat_map(|gradient| &gradient.stops).map(|stop| stop.color).filter(|stop| stop.a > 0).collect();
    let part = if style.background_clip.contains(&BoxArea::Text) { Part::TextFill } else { Part::Background };
    let saturation = |stop: &&Rgba| (stop.a == 255, (Lch::of(**stop).chroma * 1000.0) as u32);
    // Over a colour, gradients are glows and patterns.
    match style.background_color.rgba {
        colour if colour.a > 0 => Some(Main { part, colour, colours: vec![colour], own: true }),
        _ => Some(Main { part, colour: *stops.iter().rev().max_by_key(saturation)?, colours: stops, own: true }),
    }
}

fn has_text(tree: &StyledTree, node: NodeId) -> bool {
    let holds =
        |&child: &NodeId| tree[child].text().map_or_else(|| has_text(tree, child), |text| !text.trim().is_empty());
    tree[node].children.iter().any(holds)
}

/// Each toned element, with its tone and main colour.
pub fn toned(tree: &StyledTree) -> impl Iterator<Item = (NodeId, Tone, Main)> {
    (0..tree.nodes.len()).filter_map(|node| {
        let tone = marked_tone(tree[node].element()?)?;
        Some((node, tone, Main::of(tree, node, tone)?))
    })
}

fn is_unknown(colour: Rgba) -> bool {
    [colour.r, colour.g, colour.b] == [UNKNOWN.r, UNKNOWN.g, UNKNOWN.b]
}

/// The heaviest colour; of equals, the first.
fn commonest(votes: impl IntoIterator<Item = (Rgba, f32)>) -> Option<Rgba> {
    let mut tally = rustc_hash::FxHashMap::<Rgba, (f32, usize)>::default();
    for (order, (colour, weight)) in
        votes.into_iter().filter(|(colour, _)| colour.a > 0 && !is_unknown(*colour)).enumerate()
    {
        tally.entry(colour).or_insert((0.0, order)).0 += weight;
    }
    tally
        .into_iter()
        .min_by_key(|&(_, (weight, order))| (Reverse((weight * 16.0) as u64), order))
        .map(|(colour, _)| colour)
}

/// For each tone, the colour that the page declares as `--kv-TONE`, or else the commonest that elements of the tone set
/// themselves. Those that `ignored` names have no say.
pub fn read(tree: &StyledTree, ignored: impl Fn(DomId) -> bool) -> Palette {
    let mains: Vec<_> = toned(tree).filter(|(node, ..)| !tree[*node].dom.is_some_and(&ignored)).collect();
    let body = tree.nodes.iter().find(|node| node.tag() == "body");
    let commonest_of = |tone: Tone, own: bool| {
        let mains = mains.iter().filter(|(_, marked, main)| *marked == tone && main.own == own);
        // A see-through accent is a tint of it, whereas see-through ink or surface is a colour in its own right.
        commonest(
            mains.map(|(.., main)| (if tone == Tone::Accent { main.colour.with_alpha(255) } else { main.colour }, 1.0)),
        )
    };
    // Ink is usually set once, on the body, and inherited. What sets its own is then the exception: light on a dark card.
    let ink = || {
        let page = commonest_of(Tone::Background, true).unwrap_or(Rgba::WHITE);
        let inks = [true, false].into_iter().filter_map(|own| commonest_of(Tone::Ink, own));
        inks.min_by_key(|ink| !shows_on(*ink, page))
    };
    let colour_of = |tone: Tone| {
        let declared = body.and_then(|body| parse_color(&body.style.custom_property(&format!("--kv-{tone}"))?));
        let marked = || if tone == Tone::Ink { ink() } else { commonest_of(tone, true) };
        declared.filter(|colour| !is_unknown(*colour)).or_else(marked)
    };
    Tone::ALL.into_iter().filter_map(|tone| Some((tone, colour_of(tone)?))).collect()
}

fn shows_on(ink: Rgba, page: Rgba) -> bool {
    ink.contrast(page) >= 2.0
}

/// `palette` with the tones that no element is marked with worked out from the page's other colours.
/// A stance needs the ink that reads on the page itself, whatever is marked.
pub fn complete(mut palette: Palette, tree: &StyledTree, spare_accent: Rgba, for_stance: bool) -> Palette {
    let elements = || (0..tree.nodes.len()).filter(|&node| tree[node].element().is_some());
    let is_only_child = |node: NodeId| {
        tree[node].parent.is_none_or(|parent| {
            tree[parent].children.iter().all(|&other| other == node || tree[other].element().is_none())
        })
    };
    let is_wrapper = |node: NodeId| {
        let holds_elements = tree[node].children.iter().any(|&child| tree[child].element().is_some());
        let is_content = ["data-kv-role", "data-kv-tone"].iter().any(|marker| tree[node].attribute(marker).is_some());
        matches!(tree[node].tag(), "html" | "body") || (is_only_child(node) && holds_elements && !is_content)
    };
    let wrappers = elements().take_while(|&node| is_wrapper(node));
    let page_colour = wrappers.filter_map(|node| background(&tree[node].style)).map(|main| main.colour);
    let page = page_colour.filter(|colour| !is_unknown(*colour)).last().unwrap_or(if tree[0].style.dark_scheme {
        Rgba::BLACK
    } else {
        Rgba::WHITE
    });
    let page = *palette.entry(Tone::Background).or_insert(over(page, Rgba::WHITE));

    palette.retain(|tone, ink| !for_stance || *tone != Tone::Ink || shows_on(*ink, page));
    let words = || {
        let texts =
            tree.nodes.iter().filter_map(|node| Some((node.text()?.trim().chars().count() as f32, &node.style)));
        texts.filter(|(length, _)| *length > 0.0).map(|(length, style)| (style.color, length.sqrt() * style.font_size))
    };
    let readable = words()
        .filter(|(colour, _)| colour.contrast(page) >= READABLE)
        .map(|(colour, weight)| (colour, weight * colour.contrast(page)));
    let plain = if page.contrast(Rgba::BLACK) > page.contrast(Rgba::WHITE) { Rgba::BLACK } else { Rgba::WHITE };
    let ink = *palette.entry(Tone::Ink).or_insert_with(|| commonest(readable).unwrap_or(plain));

    let fills = elements().filter_map(|node| {
        let weight = if tree[node].attribute("data-kv-role") == Some("cta") { 4.0 } else { 1.0 };
        Some((background(&tree[node].style)?.colour, weight))
    });
    let vivid = fills
        .chain(words().map(|(colour, prominence)| (colour, prominence / 100.0)))
        .map(|(colour, weight)| (colour.with_alpha(255), weight));
    let vivid = vivid.filter(|(colour, _)| Lch::of(*colour).chroma > 0.08 && *colour != page && *colour != ink);
    palette.entry(Tone::Accent).or_insert_with(|| commonest(vivid).unwrap_or(spare_accent));
    palette.entry(Tone::Muted).or_insert(page.mix(ink, 0.66));
    palette.entry(Tone::Surface).or_insert(page.mix(ink, 0.07));
    palette
}
