//! Computed styles as SVG presentation attributes.

use keyvis_scene::Rgba;
use keyvis_style::{ComputedStyle, FontFamily, Keyword, Length, Name, SvgPaint, VerticalAlign};

pub(super) type Attribute = (&'static str, fn(&ComputedStyle) -> String);

/// Written where they differ from the parent's.
pub(super) const INHERITED: [Attribute; 28] = [
    ("fill", |style| paint(&style.fill)),
    ("fill-opacity", |style| style.fill_opacity.to_string()),
    ("fill-rule", |style| style.fill_rule.css().into()),
    ("clip-rule", |style| style.clip_rule.css().into()),
    ("stroke", |style| paint(&style.stroke)),
    ("stroke-opacity", |style| style.stroke_opacity.to_string()),
    ("stroke-width", |style| length(&style.stroke_width)),
    ("stroke-linecap", |style| style.stroke_linecap.css().into()),
    ("stroke-linejoin", |style| style.stroke_linejoin.css().into()),
    ("stroke-miterlimit", |style| style.stroke_miterlimit.to_string()),
    ("stroke-dasharray", |style| or_none(style.stroke_dasharray.iter().map(length).collect::<Vec<_>>().join(" "))),
    ("stroke-dashoffset", |style| length(&style.stroke_dashoffset)),
    ("paint-order", |style| if style.stroke_first { "stroke" } else { "normal" }.into()),
    ("marker-start", |style| reference(style.marker_start.as_ref())),
    ("marker-mid", |style| reference(style.marker_mid.as_ref())),
    ("marker-end", |style| reference(style.marker_end.as_ref())),
    ("visibility", |style| style.visibility.css().into()),
    ("color-interpolation-filters", |style| style.color_interpolation_filters.css().into()),
    ("text-anchor", |style| style.text_anchor.css().into()),
    ("dominant-baseline", |style| style.dominant_baseline.css().into()),
    ("font-family", |style| style.font_family.iter().map(family).collect::<Vec<_>>().join(",")),
    ("font-size", |style| style.font_size.to_string()),
    ("font-weight", |style| ((style.font_weight / 100.0).round().clamp(1.0, 9.0) * 100.0).to_string()),
    ("font-style", |style| style.font_style.css().into()),
    ("font-variant", |style| style.font_variant_caps.css().into()),
    ("letter-spacing", |style| style.letter_spacing.to_string()),
    ("word-spacing", |style| style.word_spacing.to_string()),
    ("writing-mode", |style| style.writing_mode.css().into()),
];

/// Written where they differ from the initial value.
pub(super) const OWN: [Attribute; 8] = [
    ("stop-color", |style| style.stop_color.rgba.to_string()),
    ("stop-opacity", |style| style.stop_opacity.to_string()),
    ("flood-color", |style| style.flood_color.rgba.to_string()),
    ("flood-opacity", |style| style.flood_opacity.to_string()),
    ("lighting-color", |style| style.lighting_color.rgba.to_string()),
    ("alignment-baseline", |style| style.alignment_baseline.css().into()),
    ("baseline-shift", |style| match &style.baseline_shift {
        VerticalAlign::Sub => "sub".into(),
        VerticalAlign::Super => "super".into(),
        VerticalAlign::Length(shift) => length(shift),
        _ => "baseline".into(),
    }),
    ("text-decoration", |style| {
        let lines = style.text_decoration_line;
        let all = [(lines.underline, "underline"), (lines.overline, "overline"), (lines.line_through, "line-through")];
        all.into_iter().filter_map(|(drawn, name)| drawn.then_some(name)).collect::<Vec<_>>().join(" ")
    }),
];

/// The geometry that CSS sets, which wins over the attributes of the same names.
pub(super) fn geometry(style: &ComputedStyle) -> impl Iterator<Item = (&'static str, String)> {
    let [width, height] = [style.width, style.height].map(|size| size.length().copied());
    let lengths = [
        ("x", style.x),
        ("y", style.y),
        ("cx", style.cx),
        ("cy", style.cy),
        ("r", style.r),
        ("rx", style.rx),
        ("ry", style.ry),
        ("width", width),
        ("height", height),
    ];
    let set = lengths.into_iter().filter_map(|(name, value)| Some((name, length(&value?))));
    set.chain(style.d.as_ref().map(|data| ("d", data.to_string())))
}

fn length(length: &Length) -> String {
    length.as_share().map_or_else(|| length.resolve(0.0).to_string(), |share| format!("{}%", share * 100.0))
}

fn or_none(text: String) -> String {
    if text.is_empty() { "none".into() } else { text }
}

pub(super) fn reference(id: Option<&Name>) -> String {
    or_none(id.map(|id| format!("url(#{id})")).unwrap_or_default())
}

fn paint(paint: &SvgPaint) -> String {
    match paint {
        SvgPaint::None => "none".into(),
        SvgPaint::Color(color) => color.rgba.to_string(),
        SvgPaint::Server(id, fallback) => {
            format!("url(#{id}) {}", or_none(fallback.as_ref().map(Rgba::to_string).unwrap_or_default()))
        }
        SvgPaint::ContextFill => "context-fill".into(),
        SvgPaint::ContextStroke => "context-stroke".into(),
    }
}

fn family(family: &FontFamily) -> String {
    match family {
        FontFamily::Named(name) => format!("'{}'", name.replace(['\'', '\\'], "")),
        FontFamily::SansSerif => "sans-serif".into(),
        FontFamily::Serif => "serif".into(),
        FontFamily::Monospace => "monospace".into(),
        FontFamily::Cursive => "cursive".into(),
        FontFamily::Fantasy => "fantasy".into(),
    }
}
