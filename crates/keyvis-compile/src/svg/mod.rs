//! Inline SVG and SVG images as scene nodes. usvg does the reading; it is given no way to open a file.

mod convert;
mod file;
mod foreign;
mod inline;
mod paints;
mod properties;
mod text;
mod write;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};

use keyvis_layout::NaturalSize;
use keyvis_scene::{Blob, Point, Rect, has_absurd_number};
use keyvis_style::StyledNode;
use svgtypes::{Length, LengthUnit};
use usvg::roxmltree;

pub(crate) use file::SvgFile;
pub(crate) use foreign::{foreign_viewport, is_foreign};
pub(crate) use inline::{blends, transform_functions};
pub(crate) use write::SvgIndex;

use crate::assets::Assets;
use crate::limits;

/// The `href` of an image that was loaded beforehand, before its number.
const IMAGE_HREF: &str = "kv-image-";

/// Whether an SVG element shows where it stands, unlike a gradient or a clip path.
pub(crate) fn is_drawn_in_place(node: &StyledNode) -> bool {
    const DRAWN: [&str; 16] = [
        "a",
        "foreignObject",
        "circle",
        "ellipse",
        "g",
        "image",
        "line",
        "path",
        "polygon",
        "polyline",
        "rect",
        "svg",
        "switch",
        "text",
        "tspan",
        "use",
    ];
    DRAWN.contains(&node.tag()) && node.style.display != keyvis_style::Display::None
}

/// What the attributes of an `<svg>` say of its size.
pub(crate) fn natural_size<'a>(attribute: impl Fn(&str) -> Option<&'a str>) -> NaturalSize {
    let [width, height] = ["width", "height"].map(|name| pixels(attribute(name)?.trim().parse().ok()?));
    let from_size = width.zip(height).map(|(width, height)| width / height).filter(|ratio| ratio.is_normal());
    let view_box = || attribute("viewBox")?.parse().ok().map(|area: svgtypes::ViewBox| (area.w / area.h) as f32);
    NaturalSize { width, height, ratio: from_size.or_else(view_box).filter(|ratio| ratio.is_normal()) }
}

/// What percentages are of inside an `<svg>` that fills `room`.
fn user_space(svg: &StyledNode, room: Rect) -> Rect {
    let declared = svg.attribute("viewBox").and_then(|text| text.parse::<svgtypes::ViewBox>().ok());
    let (width, height) = declared.map_or((room.width, room.height), |area| (area.w as f32, area.h as f32));
    Rect::new(0.0, 0.0, width, height)
}

/// The pixels in one unit of an `<svg>` that fills `room`, if it has a `viewBox`.
pub(crate) fn scale(svg: &StyledNode, room: Rect) -> Option<Point> {
    svg.attribute("viewBox")?;
    let units = user_space(svg, room);
    let (across, down) = (room.width / units.width, room.height / units.height);
    let fitted = match svg.attribute("preserveAspectRatio").unwrap_or_default() {
        fit if fit.contains("none") => return Some(Point::new(across, down)),
        fit if fit.contains("slice") => across.max(down),
        _ => across.min(down),
    };
    Some(Point::new(fitted, fitted))
}

/// An attribute's length in pixels. A percentage is of `basis`.
fn resolve_length(text: &str, basis: f32) -> Option<f32> {
    let length: Length = text.trim().parse().ok()?;
    Some(pixels(length).unwrap_or(length.number as f32 / 100.0 * basis))
}

/// `None` for a percentage.
fn pixels(length: Length) -> Option<f32> {
    let unit = match length.unit {
        LengthUnit::None | LengthUnit::Px => 1.0,
        LengthUnit::Em | LengthUnit::Pc => 16.0,
        LengthUnit::Ex => 8.0,
        LengthUnit::In => 96.0,
        LengthUnit::Cm => 96.0 / 2.54,
        LengthUnit::Mm => 96.0 / 25.4,
        LengthUnit::Pt => 96.0 / 72.0,
        LengthUnit::Percent => return None,
    };
    Some(length.number as f32 * unit).filter(|pixels| pixels.is_finite())
}

/// Refuses what usvg cannot read safely: XML is read recursively, and geometry is not checked for overflow.
fn read_xml(markup: &str) -> Result<roxmltree::Document<'_>, String> {
    const GEOMETRY: [&str; 14] =
        ["d", "points", "x", "y", "x1", "y1", "x2", "y2", "r", "rx", "ry", "width", "height", "viewBox"];
    let options =
        roxmltree::ParsingOptions { allow_dtd: true, nodes_limit: limits::MAX_SVG_NODES, ..Default::default() };
    let document = roxmltree::Document::parse_with_options(markup, options).map_err(|error| error.to_string())?;
    let absurd = (document.descendants().flat_map(|node| node.attributes()))
        .find(|attribute| GEOMETRY.contains(&attribute.name()) && has_absurd_number(attribute.value()))
        .map(|attribute| format!("a number in `{}` is too large", attribute.name()));
    absurd.map_or(Ok(document), Err)
}

fn read_image(bytes: Arc<Vec<u8>>, options: &usvg::Options, resolvers: &usvg::Resolvers) -> Option<usvg::ImageKind> {
    if image::guess_format(&bytes).is_err() {
        read_xml(std::str::from_utf8(&bytes).ok()?).ok()?;
    }
    // This type makes usvg tell the format from the bytes.
    usvg::ImageHrefResolver::default_data_resolver()("text/plain", bytes, options, resolvers)
}

/// `images` are all that the markup can refer to, apart from `data:` URLs.
fn parse(markup: &str, images: &[Blob], assets: &mut Assets) -> Result<usvg::Tree, String> {
    let image_href = usvg::ImageHrefResolver {
        resolve_data: Box::new(|_, bytes, options, resolvers| read_image(bytes, options, resolvers)),
        resolve_string: Box::new(|href, options, resolvers| {
            let image = images.get(href.strip_prefix(IMAGE_HREF)?.parse::<usize>().ok()?)?;
            read_image(image.to_vec().into(), options, resolvers)
        }),
    };
    let resolvers = usvg::Resolvers { image_href, font: &text::PageFonts(Mutex::new(&mut assets.fonts)) };
    let options = usvg::Options { font_family: "Inter".to_owned(), font_size: 16.0, ..usvg::Options::default() };
    let document = read_xml(markup)?;
    // Large numbers that are multiplied together can still overflow inside usvg, which then panics.
    let tree = catch_unwind(AssertUnwindSafe(|| usvg::Tree::from_xmltree(&document, &options, &resolvers)));
    tree.map_err(|_| "its sizes overflow")?.map_err(|error| error.to_string())
}
