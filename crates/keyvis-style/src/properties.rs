//! The table of longhand properties. A line here gives a property its field, parsing, inheritance, animation and
//! entry in the docs.
//!
//! Each line reads `"name" field: Type = "initial value", parser;`. Properties are computed in the order of the
//! table, so those that others depend on come first. In a type, `None` stands for `auto`, `none` or `normal`.

use std::sync::Arc;

use keyvis_scene::{BlendMode, Easing, FillMode, LineCap, LineJoin, MaskComposite, PlayDirection, Rgba, Sides};

use crate::longhand::properties;
use crate::parse::{boxes::*, color::*, effects::*, grid::*, image::*, number::*, shape::*, text::*, *};
use crate::values::*;

properties! {
    inherited "Fonts and colour" {
        "direction" direction: Direction = "ltr", keyword;
        "writing-mode" writing_mode: WritingMode = "horizontal-tb", keyword;
        /// Whether the page asks for the dark scheme alone.
        "color-scheme" dark_scheme: bool = "normal", color_scheme;
        "font-family" font_family: List<FontFamily> = "sans-serif", commas(font_family);
        "font-weight" font_weight: f32 = "400", font_weight;
        "font-style" font_style: FontStyle = "normal", font_style;
        /// 100 is normal.
        "font-stretch" font_stretch: f32 = "normal", font_stretch;
        "font-variation-settings" font_variation_settings: List<FontSetting> = "normal", font_settings;
        "font-optical-sizing" font_optical_sizing: AutoOrNone = "auto", keyword;
        "font-size" font_size: f32 = "16px", font_size;
        "line-height" line_height: LineHeight = "normal", line_height;
        "color" color: Rgba = "black", rgba;
        /// See [`ComputedStyle::font_features`].
        "font-feature-settings" font_feature_settings: List<FontSetting> = "normal", font_settings;
        "font-variant-caps" font_variant_caps: FontVariantCaps = "normal", keyword;
        "font-variant-numeric" font_variant_numeric: List<FontSetting> = "normal", variants(NUMERIC);
        "font-variant-ligatures" font_variant_ligatures: List<FontSetting> = "normal", variants(LIGATURES);
        "font-variant-east-asian" font_variant_east_asian: List<FontSetting> = "normal", variants(EAST_ASIAN);
        "font-variant-position" font_variant_position: List<FontSetting> = "normal", variants(POSITIONS);
        "font-kerning" font_kerning: FontKerning = "auto", keyword;
        "font-synthesis-weight" font_synthesis_weight: AutoOrNone = "auto", keyword;
        "font-synthesis-style" font_synthesis_style: AutoOrNone = "auto", keyword;
        /// From the `lang` attribute.
        "-webkit-locale" lang: Option<Name> = "auto", unless("auto", string);
    }
    inherited "Text" {
        "letter-spacing" letter_spacing: f32 = "normal", spacing;
        "word-spacing" word_spacing: f32 = "normal", spacing;
        "white-space-collapse" white_space_collapse: WhiteSpaceCollapse = "collapse", keyword;
        "text-wrap-mode" text_wrap_mode: TextWrapMode = "wrap", keyword;
        "text-wrap-style" text_wrap_style: TextWrapStyle = "auto", keyword;
        "word-break" word_break: WordBreak = "normal", keyword;
        "overflow-wrap" overflow_wrap: OverflowWrap = "normal", keyword;
        "line-break" line_break: LineBreak = "auto", keyword;
        "hyphens" hyphens: Hyphens = "manual", keyword;
        "tab-size" tab_size: TabSize = "8", tab_size;
        "text-indent" text_indent: Length = "0", length;
        "text-align" text_align: TextAlign = "start", text_align;
        "text-align-last" text_align_last: Option<TextAlign> = "auto", unless("auto", keyword);
        "text-transform" text_transform: TextTransform = "none", keyword;
        "text-orientation" text_orientation: TextOrientation = "mixed", keyword;
        "text-shadow" text_shadow: List<Shadow> = "none", none_or(commas(text_shadow));
        "-webkit-text-fill-color" text_fill_color: CssColor = "currentcolor", color;
        "-webkit-text-stroke-color" text_stroke_color: CssColor = "currentcolor", color;
        "-webkit-text-stroke-width" text_stroke_width: f32 = "0", line_width;
        /// Whether the stroke is drawn under the fill.
        "paint-order" stroke_first: bool = "normal", paint_order;
        /// The mark itself.
        "text-emphasis-style" text_emphasis_style: Option<Name> = "none", unless("none", emphasis_mark);
        "text-emphasis-color" text_emphasis_color: CssColor = "currentcolor", color;
        /// Whether the marks go under horizontal text, and to the left of vertical text.
        "text-emphasis-position" text_emphasis_opposite: (bool, bool) = "over", emphasis_position;
        "text-underline-offset" text_underline_offset: Option<f32> = "auto", unless("auto", font_relative);
        "text-underline-position" text_underline_position: UnderlinePosition = "auto", keyword;
        /// Over, and under.
        "text-box-edge" text_box_edge: (TextEdge, TextEdge) = "auto", text_edges;
        "text-decoration-skip-ink" text_decoration_skip_ink: SkipInk = "auto", keyword;
    }
    reset "Text" {
        /// See [`ComputedStyle::decorations`].
        "text-decoration-line" text_decoration_line: DecorationLines = "none", decoration_lines;
        "text-decoration-style" text_decoration_style: DecorationStyle = "solid", keyword;
        "text-decoration-color" text_decoration_color: CssColor = "currentcolor", color;
        "text-decoration-thickness" text_decoration_thickness: Option<f32> = "auto", decoration_thickness;
        "vertical-align" vertical_align: VerticalAlign = "baseline", vertical_align;
        "text-overflow" text_overflow: TextOverflow = "clip", keyword;
        /// `None` too where it has no effect.
        "-webkit-line-clamp" line_clamp: Option<u32> = "none", unless("none", count);
        "-webkit-box-orient" box_orient: BoxOrient = "horizontal", keyword;
        /// Such an element computes to a horizontal inline block.
        "text-combine-upright" text_combine_upright: TextCombine = "none", keyword;
        /// How many lines deep the letter is. It has been given its size, and floats.
        "initial-letter" initial_letter: Option<f32> = "normal", unless("normal", initial_letter);
        "text-box-trim" text_box_trim: TextBoxTrim = "none", keyword;
        "unicode-bidi" unicode_bidi: UnicodeBidi = "normal", keyword;
        "box-decoration-break" box_decoration_break: BoxDecorationBreak = "slice", keyword;
    }
    reset "Boxes" {
        "display" display: Display = "inline", display;
        "position" position: Position = "static", keyword;
        "top" top: Option<Length> = "auto", unless("auto", length);
        "right" right: Option<Length> = "auto", unless("auto", length);
        "bottom" bottom: Option<Length> = "auto", unless("auto", length);
        "left" left: Option<Length> = "auto", unless("auto", length);
        "z-index" z_index: Option<i32> = "auto", unless("auto", integer);
        "float" float: Float = "none", keyword;
        "shape-outside" shape_outside: ClipPath = "none", shape_outside;
        "shape-margin" shape_margin: Length = "0", extent;
        "clear" clear: Clear = "none", keyword;
        "box-sizing" box_sizing: BoxSizing = "content-box", keyword;
        "width" width: Sizing = "auto", sizing("auto");
        "height" height: Sizing = "auto", sizing("auto");
        "min-width" min_width: Sizing = "auto", sizing("auto");
        "min-height" min_height: Sizing = "auto", sizing("auto");
        "max-width" max_width: Sizing = "none", sizing("none");
        "max-height" max_height: Sizing = "none", sizing("none");
        "aspect-ratio" aspect_ratio: AspectRatio = "auto", aspect_ratio;
        "margin-top" margin_top: Option<Length> = "0", unless("auto", length);
        "margin-right" margin_right: Option<Length> = "0", unless("auto", length);
        "margin-bottom" margin_bottom: Option<Length> = "0", unless("auto", length);
        "margin-left" margin_left: Option<Length> = "0", unless("auto", length);
        "padding-top" padding_top: Length = "0", extent;
        "padding-right" padding_right: Length = "0", extent;
        "padding-bottom" padding_bottom: Length = "0", extent;
        "padding-left" padding_left: Length = "0", extent;
        "overflow-x" overflow_x: Overflow = "visible", keyword;
        "overflow-y" overflow_y: Overflow = "visible", keyword;
        /// Includes the size containment of `container-type`.
        "contain" contain: Containment = "none", containment;
        /// See [`ComputedStyle::is_folded`].
        "content-visibility" content_visibility: ContentVisibility = "visible", keyword;
        "container-type" container_type: ContainerType = "normal", keyword;
        "container-name" container_name: List<Name> = "none", none_or(spaces(name));
        "object-fit" object_fit: ObjectFit = "fill", keyword;
        "object-position" object_position: Pair = "50% 50%", position;
        /// Its own factor. Lengths have already been multiplied by [`ComputedStyle::total_zoom`].
        "zoom" zoom: f32 = "normal", zoom;
        "appearance" appearance: Appearance = "none", keyword;
    }
    inherited "Boxes" {
        "visibility" visibility: Visibility = "visible", keyword;
        "image-rendering" image_rendering: ImageRendering = "auto", keyword;
        "accent-color" accent_color: Option<Rgba> = "auto", unless("auto", rgba);
    }
    reset "Flex and grid" {
        "flex-direction" flex_direction: FlexDirection = "row", keyword;
        "flex-wrap" flex_wrap: FlexWrap = "nowrap", keyword;
        "flex-grow" flex_grow: f32 = "0", amount;
        "flex-shrink" flex_shrink: f32 = "1", amount;
        "flex-basis" flex_basis: Sizing = "auto", flex_basis;
        "order" order: i32 = "0", integer;
        "align-content" align_content: Align = "normal", align_except(&[AUTO, LEFT_RIGHT]);
        "align-items" align_items: Align = "normal", align_except(&[AUTO, LEFT_RIGHT, SPACED]);
        "align-self" align_self: Align = "auto", align_except(&[LEFT_RIGHT, SPACED]);
        "justify-content" justify_content: Align = "normal", align_except(&[AUTO]);
        "justify-items" justify_items: Align = "normal", align_except(&[AUTO, SPACED]);
        "justify-self" justify_self: Align = "auto", align_except(&[SPACED]);
        "row-gap" row_gap: Option<Length> = "normal", unless("normal", extent);
        "column-gap" column_gap: Option<Length> = "normal", unless("normal", extent);
        "grid-template-columns" grid_template_columns: Option<Arc<GridTemplate>> = "none", unless("none", template);
        "grid-template-rows" grid_template_rows: Option<Arc<GridTemplate>> = "none", unless("none", template);
        "grid-template-areas" grid_template_areas: Option<Arc<GridAreas>> = "none", unless("none", areas);
        "grid-auto-columns" grid_auto_columns: List<TrackSize> = "auto", spaces(track_size);
        "grid-auto-rows" grid_auto_rows: List<TrackSize> = "auto", spaces(track_size);
        "grid-auto-flow" grid_auto_flow: GridAutoFlow = "row", auto_flow;
        "grid-row-start" grid_row_start: GridLine = "auto", grid_line;
        "grid-row-end" grid_row_end: GridLine = "auto", grid_line;
        "grid-column-start" grid_column_start: GridLine = "auto", grid_line;
        "grid-column-end" grid_column_end: GridLine = "auto", grid_line;
    }
    reset "Tables and columns" {
        "table-layout" table_layout: TableLayout = "auto", keyword;
        "column-count" column_count: Option<u32> = "auto", unless("auto", count);
        "column-width" column_width: Option<f32> = "auto", unless("auto", distance);
        "column-span" column_span: ColumnSpan = "none", keyword;
        "column-fill" column_fill: ColumnFill = "balance", keyword;
        "column-rule-style" column_rule_style: BorderStyle = "none", keyword;
        "column-rule-width" column_rule_width: f32 = "medium", border_width;
        "column-rule-color" column_rule_color: CssColor = "currentcolor", color;
        "break-before" break_before: Break = "auto", keyword;
        "break-after" break_after: Break = "auto", keyword;
        "break-inside" break_inside: Break = "auto", keyword;
    }
    inherited "Tables and columns" {
        "border-collapse" border_collapse: BorderCollapse = "separate", keyword;
        /// Across, and down.
        "border-spacing" border_spacing: (f32, f32) = "0", one_or_two(distance);
        "caption-side" caption_side: CaptionSide = "top", keyword;
        "empty-cells" empty_cells: EmptyCells = "show", keyword;
        "orphans" orphans: u32 = "2", count;
        "widows" widows: u32 = "2", count;
    }
    inherited "Lists and generated content" {
        "list-style-type" list_style_type: ListStyleType = "disc", list_style_type;
        "list-style-position" list_style_position: ListStylePosition = "outside", keyword;
        "list-style-image" list_style_image: Option<Name> = "none", unless("none", url);
        "quotes" quotes: Option<List<Name>> = "auto", unless("auto", none_or(spaces(string)));
    }
    reset "Lists and generated content" {
        "content" content: Option<List<ContentItem>> = "normal", unless("normal", none_or(content));
        "counter-reset" counter_reset: List<(Name, i32)> = "none", none_or(spaces(counter_change(0)));
        "counter-increment" counter_increment: List<(Name, i32)> = "none", none_or(spaces(counter_change(1)));
        "counter-set" counter_set: List<(Name, i32)> = "none", none_or(spaces(counter_change(0)));
    }
    reset "Borders" {
        "border-top-style" border_top_style: BorderStyle = "none", keyword;
        "border-right-style" border_right_style: BorderStyle = "none", keyword;
        "border-bottom-style" border_bottom_style: BorderStyle = "none", keyword;
        "border-left-style" border_left_style: BorderStyle = "none", keyword;
        /// Like every line's width, whole pixels, and 0 where its style draws nothing.
        "border-top-width" border_top_width: f32 = "medium", border_width;
        "border-right-width" border_right_width: f32 = "medium", border_width;
        "border-bottom-width" border_bottom_width: f32 = "medium", border_width;
        "border-left-width" border_left_width: f32 = "medium", border_width;
        "border-top-color" border_top_color: CssColor = "currentcolor", color;
        "border-right-color" border_right_color: CssColor = "currentcolor", color;
        "border-bottom-color" border_bottom_color: CssColor = "currentcolor", color;
        "border-left-color" border_left_color: CssColor = "currentcolor", color;
        "border-top-left-radius" border_top_left_radius: Pair = "0", radius;
        "border-top-right-radius" border_top_right_radius: Pair = "0", radius;
        "border-bottom-right-radius" border_bottom_right_radius: Pair = "0", radius;
        "border-bottom-left-radius" border_bottom_left_radius: Pair = "0", radius;
        "border-image-source" border_image_source: CssImage = "none", image;
        "border-image-slice" border_image_slice: Arc<BorderImageSlice> = "100%", border_image_slice;
        "border-image-width" border_image_width: Arc<Sides<BorderImageSide>> = "1", border_image_sides;
        "border-image-outset" border_image_outset: Arc<Sides<BorderImageSide>> = "0", border_image_sides;
        "border-image-repeat" border_image_repeat: (BorderImageRepeat, BorderImageRepeat) = "stretch", one_or_two(keyword);
        "outline-style" outline_style: BorderStyle = "none", keyword;
        "outline-width" outline_width: f32 = "medium", border_width;
        "outline-color" outline_color: CssColor = "currentcolor", color;
        "outline-offset" outline_offset: f32 = "0", pixels;
        /// Front to back.
        "box-shadow" box_shadow: List<Shadow> = "none", none_or(commas(box_shadow));
    }
    reset "Backgrounds and masks" {
        "background-color" background_color: CssColor = "transparent", color;
        /// See [`ComputedStyle::backgrounds`].
        "background-image" background_image: List<CssImage> = "none", commas(image);
        "background-position-x" background_position_x: List<Length> = "0%", commas(offset("left", "right"));
        "background-position-y" background_position_y: List<Length> = "0%", commas(offset("top", "bottom"));
        "background-size" background_size: List<LayerSize> = "auto", commas(layer_size);
        "background-repeat" background_repeat: List<(Repeat, Repeat)> = "repeat", commas(layer_repeat);
        "background-origin" background_origin: List<BoxArea> = "padding-box", commas(layer_origin);
        "background-clip" background_clip: List<BoxArea> = "border-box", commas(keyword);
        "background-attachment" background_attachment: List<Attachment> = "scroll", commas(keyword);
        "background-blend-mode" background_blend_mode: List<BlendMode> = "normal", commas(keyword);
        /// See [`ComputedStyle::masks`].
        "mask-image" mask_image: List<CssImage> = "none", commas(image);
        "mask-position" mask_position: List<Pair> = "0% 0%", commas(position);
        "mask-size" mask_size: List<LayerSize> = "auto", commas(layer_size);
        "mask-repeat" mask_repeat: List<(Repeat, Repeat)> = "repeat", commas(layer_repeat);
        "mask-origin" mask_origin: List<BoxArea> = "border-box", commas(layer_origin);
        "mask-clip" mask_clip: List<BoxArea> = "border-box", commas(keyword);
        "mask-mode" mask_mode: List<MaskMode> = "match-source", commas(keyword);
        "mask-composite" mask_composite: List<MaskComposite> = "add", commas(keyword);
    }
    reset "Effects and transforms" {
        "opacity" opacity: f32 = "1", opacity;
        "mix-blend-mode" mix_blend_mode: BlendMode = "normal", keyword;
        "isolation" isolation: Isolation = "auto", keyword;
        "filter" filter: List<CssFilter> = "none", none_or(spaces(filter));
        "backdrop-filter" backdrop_filter: List<CssFilter> = "none", none_or(spaces(filter));
        "clip-path" clip_path: ClipPath = "none", clip_path;
        /// Offsets from the top left corner of the border box.
        "clip" clip: Option<Sides<Option<f32>>> = "auto", unless("auto", clip_rect);
        "transform" transform: List<TransformFunction> = "none", none_or(spaces(transform_function));
        "translate" translate: Option<Translation> = "none", unless("none", translate);
        "rotate" rotate: Option<Rotation> = "none", unless("none", rotate);
        "scale" scale: Option<[f32; 3]> = "none", unless("none", scale);
        /// `0 0` by default for the elements inside an `<svg>`.
        "transform-origin" transform_origin: Translation = "50% 50%", transform_origin;
        "transform-box" transform_box: BoxArea = "view-box", keyword;
        "transform-style" transform_style: TransformStyle = "flat", keyword;
        "offset-path" offset_path: ClipPath = "none", clip_path;
        "offset-distance" offset_distance: Length = "0", length;
        "offset-rotate" offset_rotate: OffsetRotation = "auto", offset_rotation;
        "offset-anchor" offset_anchor: Option<Pair> = "auto", unless("auto", position);
        "-webkit-box-reflect" box_reflect: Option<Arc<Reflection>> = "none", unless("none", reflection);
        "perspective" perspective: Option<f32> = "none", unless("none", distance);
        "perspective-origin" perspective_origin: Pair = "50% 50%", position;
        "backface-visibility" backface_visibility: BackfaceVisibility = "visible", keyword;
        "will-change" will_change: WillChange = "auto", will_change;
    }
    reset "Animation" {
        /// See [`crate::StyledNode::animations`].
        "animation-name" animation_name: List<Option<Name>> = "none", commas(unless("none", name_or_string));
        "animation-duration" animation_duration: List<f32> = "0s", commas(duration);
        "animation-delay" animation_delay: List<f32> = "0s", commas(time);
        "animation-timing-function" animation_timing_function: List<Easing> = "ease", commas(easing);
        "animation-iteration-count" animation_iteration_count: List<Option<f32>> = "1", commas(unless("infinite", amount));
        "animation-direction" animation_direction: List<PlayDirection> = "normal", commas(keyword);
        "animation-fill-mode" animation_fill_mode: List<FillMode> = "none", commas(keyword);
        "animation-play-state" animation_play_state: List<PlayState> = "running", commas(keyword);
    }
    inherited "SVG" {
        "fill" fill: SvgPaint = "black", svg_paint;
        "fill-opacity" fill_opacity: f32 = "1", opacity;
        "fill-rule" fill_rule: FillRule = "nonzero", keyword;
        "clip-rule" clip_rule: FillRule = "nonzero", keyword;
        "stroke" stroke: SvgPaint = "none", svg_paint;
        "stroke-opacity" stroke_opacity: f32 = "1", opacity;
        "stroke-width" stroke_width: Length = "1", user_length;
        "stroke-linecap" stroke_linecap: LineCap = "butt", keyword;
        "stroke-linejoin" stroke_linejoin: LineJoin = "miter", keyword;
        "stroke-miterlimit" stroke_miterlimit: f32 = "4", amount;
        "stroke-dasharray" stroke_dasharray: List<Length> = "none", none_or(dashes);
        "stroke-dashoffset" stroke_dashoffset: Length = "0", user_length;
        /// Like the other two, the marker's id without the `#`.
        "marker-start" marker_start: Option<Name> = "none", unless("none", reference);
        "marker-mid" marker_mid: Option<Name> = "none", unless("none", reference);
        "marker-end" marker_end: Option<Name> = "none", unless("none", reference);
        "text-anchor" text_anchor: TextAnchor = "start", keyword;
        "dominant-baseline" dominant_baseline: DominantBaseline = "auto", keyword;
        "shape-rendering" shape_rendering: ShapeRendering = "auto", keyword;
        "color-interpolation-filters" color_interpolation_filters: ColorInterpolation = "linearRGB", keyword;
    }
    reset "SVG" {
        "alignment-baseline" alignment_baseline: DominantBaseline = "auto", keyword;
        "baseline-shift" baseline_shift: VerticalAlign = "baseline", vertical_align;
        "stop-color" stop_color: CssColor = "black", color;
        "stop-opacity" stop_opacity: f32 = "1", opacity;
        "flood-color" flood_color: CssColor = "black", color;
        "flood-opacity" flood_opacity: f32 = "1", opacity;
        "lighting-color" lighting_color: CssColor = "white", color;
        "vector-effect" vector_effect: VectorEffect = "none", keyword;
        "mask-type" mask_type: MaskMode = "luminance", keyword;
        /// Like the rest of a shape's geometry, set only by CSS, which then wins over the attribute, or to be animated.
        "x" x: Option<Length> = "auto", unless("auto", user_length);
        "y" y: Option<Length> = "auto", unless("auto", user_length);
        "cx" cx: Option<Length> = "auto", unless("auto", user_length);
        "cy" cy: Option<Length> = "auto", unless("auto", user_length);
        "r" r: Option<Length> = "auto", unless("auto", user_length);
        "rx" rx: Option<Length> = "auto", unless("auto", user_length);
        "ry" ry: Option<Length> = "auto", unless("auto", user_length);
        "d" d: Option<Name> = "none", unless("none", path_data);
    }
}
