//! Properties whose values are single words.

use keyvis_scene::{BlendMode, FillMode, LineCap, LineJoin, MaskComposite, PlayDirection};

/// A value that is one of a fixed set of words.
pub trait Keyword: Copy + PartialEq + 'static {
    /// Every word that is accepted; the first for a value is its usual name.
    const WORDS: &[(&str, Self)];

    /// The value as CSS writes it.
    fn css(self) -> &'static str {
        Self::WORDS.iter().find(|(_, value)| *value == self).map_or("", |(word, _)| word)
    }
}

macro_rules! words {
    ($($name:ident { $($variant:ident = $($word:literal)|+),+ $(,)? })+) => {$(
        impl Keyword for $name {
            const WORDS: &[(&str, Self)] = &[$($(($word, Self::$variant)),+),+];
        }
    )+};
}

macro_rules! keywords {
    ($($(#[$doc:meta])* $name:ident { $($variant:ident = $($word:literal)|+),+ $(,)? })+) => {$(
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub enum $name { $($variant),+ }
        words!($name { $($variant = $($word)|+),+ });
    )+};
}

keywords! {
    /// `-webkit-box` computes to `Flex`, or to `FlowRoot` where it clamps lines.
    Display {
        Inline = "inline" | "ruby", Block = "block", InlineBlock = "inline-block", FlowRoot = "flow-root",
        ListItem = "list-item", Flex = "flex" | "-webkit-flex" | "-webkit-box",
        InlineFlex = "inline-flex" | "-webkit-inline-flex" | "-webkit-inline-box", Grid = "grid",
        InlineGrid = "inline-grid", Table = "table", InlineTable = "inline-table", TableRowGroup = "table-row-group",
        TableHeaderGroup = "table-header-group", TableFooterGroup = "table-footer-group", TableRow = "table-row",
        TableCell = "table-cell", TableColumnGroup = "table-column-group", TableColumn = "table-column",
        TableCaption = "table-caption", RubyText = "ruby-text", Contents = "contents", None = "none",
    }
    Position { Static = "static", Relative = "relative", Absolute = "absolute", Fixed = "fixed", Sticky = "sticky" | "-webkit-sticky" }
    BoxSizing { ContentBox = "content-box", BorderBox = "border-box" }
    Float { None = "none", Left = "left" | "inline-start", Right = "right" | "inline-end" }
    Clear { None = "none", Left = "left" | "inline-start", Right = "right" | "inline-end", Both = "both" }
    Overflow { Visible = "visible", Hidden = "hidden", Clip = "clip", Scroll = "scroll", Auto = "auto" | "overlay" }
    Visibility { Visible = "visible", Hidden = "hidden", Collapse = "collapse" }
    ContentVisibility { Visible = "visible" | "auto", Hidden = "hidden" }
    ContainerType { Normal = "normal", InlineSize = "inline-size", Size = "size" }
    FlexDirection { Row = "row", RowReverse = "row-reverse", Column = "column", ColumnReverse = "column-reverse" }
    FlexWrap { NoWrap = "nowrap", Wrap = "wrap", WrapReverse = "wrap-reverse" }
    BoxOrient { Horizontal = "horizontal" | "inline-axis", Vertical = "vertical" | "block-axis" }
    /// The value of any `align-*` or `justify-*` property.
    Align {
        Auto = "auto", Normal = "normal" | "legacy", Start = "start" | "self-start", End = "end" | "self-end",
        FlexStart = "flex-start", FlexEnd = "flex-end", Center = "center", Left = "left", Right = "right",
        Baseline = "baseline", Stretch = "stretch", SpaceBetween = "space-between", SpaceAround = "space-around",
        SpaceEvenly = "space-evenly", LastBaseline = "-internal-last-baseline",
    }
    TableLayout { Auto = "auto", Fixed = "fixed" }
    BorderCollapse { Separate = "separate", Collapse = "collapse" }
    CaptionSide { Top = "top", Bottom = "bottom" }
    EmptyCells { Show = "show", Hide = "hide" }
    ColumnSpan { None = "none", All = "all" }
    ColumnFill { Balance = "balance" | "balance-all", Auto = "auto" }
    /// Page breaks mean nothing on a canvas, and compute to `Auto`.
    Break {
        Auto = "auto" | "page" | "avoid-page" | "always" | "left" | "right", Avoid = "avoid" | "avoid-column",
        Column = "column",
    }
    ListStylePosition { Outside = "outside", Inside = "inside" }
    /// In rising order of strength where collapsed table borders meet.
    BorderStyle {
        None = "none", Inset = "inset", Groove = "groove", Outset = "outset", Ridge = "ridge", Dotted = "dotted",
        Dashed = "dashed", Solid = "solid" | "auto", Double = "double", Hidden = "hidden",
    }
    BorderImageRepeat { Stretch = "stretch", Repeat = "repeat", Round = "round", Space = "space" }
    /// Which of an element's boxes is meant.
    BoxArea {
        Border = "border-box", Padding = "padding-box", Content = "content-box", Margin = "margin-box", Text = "text",
        Fill = "fill-box", Stroke = "stroke-box", View = "view-box", NoClip = "no-clip",
    }
    Repeat { Repeat = "repeat", NoRepeat = "no-repeat", Space = "space", Round = "round" }
    Attachment { Scroll = "scroll" | "local", Fixed = "fixed" }
    MaskMode { MatchSource = "match-source", Alpha = "alpha", Luminance = "luminance" }
    RadialExtent {
        ClosestSide = "closest-side", ClosestCorner = "closest-corner", FarthestSide = "farthest-side",
        FarthestCorner = "farthest-corner",
    }
    ColorSpace {
        Srgb = "srgb", SrgbLinear = "srgb-linear" | "xyz" | "xyz-d50" | "xyz-d65", Oklab = "oklab", Oklch = "oklch",
        Lab = "lab", Lch = "lch", Hsl = "hsl", Hwb = "hwb",
    }
    HueMethod { Shorter = "shorter", Longer = "longer", Increasing = "increasing", Decreasing = "decreasing" }
    Isolation { Auto = "auto", Isolate = "isolate" }
    TransformStyle { Flat = "flat", Preserve3d = "preserve-3d" }
    BackfaceVisibility { Visible = "visible", Hidden = "hidden" }
    ObjectFit { Fill = "fill", Contain = "contain", Cover = "cover", None = "none", ScaleDown = "scale-down" }
    ImageRendering {
        Auto = "auto" | "smooth" | "high-quality" | "optimizequality" | "optimizespeed" | "-webkit-optimize-contrast",
        Pixelated = "pixelated" | "crisp-edges",
    }
    Appearance { None = "none", Auto = "auto" | "button" | "textfield" | "menulist" | "menulist-button" | "checkbox" | "radio" }
    BoxDecorationBreak { Slice = "slice", Clone = "clone" }
    FontStyle { Normal = "normal", Italic = "italic", Oblique = "oblique" }
    FontVariantCaps {
        Normal = "normal", SmallCaps = "small-caps", AllSmallCaps = "all-small-caps", PetiteCaps = "petite-caps",
        AllPetiteCaps = "all-petite-caps", Unicase = "unicase", TitlingCaps = "titling-caps",
    }
    FontKerning { Auto = "auto" | "normal", None = "none" }
    AutoOrNone { Auto = "auto", None = "none" }
    WhiteSpaceCollapse {
        Collapse = "collapse", Preserve = "preserve", PreserveBreaks = "preserve-breaks", BreakSpaces = "break-spaces",
    }
    TextWrapMode { Wrap = "wrap", NoWrap = "nowrap" }
    TextWrapStyle { Auto = "auto" | "stable", Balance = "balance", Pretty = "pretty" }
    WordBreak { Normal = "normal" | "auto-phrase", BreakAll = "break-all", KeepAll = "keep-all", BreakWord = "break-word" }
    OverflowWrap { Normal = "normal", BreakWord = "break-word", Anywhere = "anywhere" }
    LineBreak { Auto = "auto", Loose = "loose", Normal = "normal", Strict = "strict", Anywhere = "anywhere" }
    Hyphens { Manual = "manual", None = "none", Auto = "auto" }
    /// `CenterBlocks` is what `<center>` and `align="center"` give: child blocks are centred too.
    /// `Spread` is for ruby, whose ideographs each get an equal share of the line.
    TextAlign {
        Start = "start", End = "end", Left = "left" | "-webkit-left", Right = "right" | "-webkit-right",
        Center = "center", Justify = "justify", CenterBlocks = "-webkit-center", Spread = "-internal-spread",
    }
    TextTransform { None = "none", Uppercase = "uppercase", Lowercase = "lowercase", Capitalize = "capitalize" }
    TextBoxTrim { None = "none", Start = "trim-start", End = "trim-end", Both = "trim-both" }
    TextEdge { Text = "text" | "auto", Cap = "cap", Ex = "ex", Alphabetic = "alphabetic" }
    ReflectionSide { Above = "above", Below = "below", Left = "left", Right = "right" }
    TextOverflow { Clip = "clip", Ellipsis = "ellipsis" }
    WritingMode { HorizontalTb = "horizontal-tb" | "lr" | "lr-tb", VerticalRl = "vertical-rl" | "tb" | "tb-rl", VerticalLr = "vertical-lr" }
    TextOrientation { Mixed = "mixed", Upright = "upright", Sideways = "sideways" }
    TextCombine { None = "none", All = "all" }
    Direction { Ltr = "ltr", Rtl = "rtl" }
    UnicodeBidi {
        Normal = "normal", Embed = "embed", Isolate = "isolate", BidiOverride = "bidi-override",
        IsolateOverride = "isolate-override", Plaintext = "plaintext",
    }
    DecorationStyle { Solid = "solid", Double = "double", Dotted = "dotted", Dashed = "dashed", Wavy = "wavy" }
    SkipInk { Auto = "auto" | "all", None = "none" }
    UnderlinePosition { Auto = "auto" | "from-font", Under = "under" }
    FillRule { NonZero = "nonzero", EvenOdd = "evenodd" }
    TextAnchor { Start = "start", Middle = "middle", End = "end" }
    DominantBaseline {
        Auto = "auto" | "baseline", Alphabetic = "alphabetic", Middle = "middle", Central = "central", Hanging = "hanging",
        Mathematical = "mathematical", Ideographic = "ideographic",
        TextBeforeEdge = "text-before-edge" | "text-top" | "before-edge",
        TextAfterEdge = "text-after-edge" | "text-bottom" | "after-edge",
    }
    VectorEffect { None = "none", NonScalingStroke = "non-scaling-stroke" }
    ShapeRendering { Auto = "auto" | "geometricprecision", CrispEdges = "crispedges" | "optimizespeed" }
    ColorInterpolation { LinearRgb = "linearRGB", Srgb = "sRGB" | "auto" }
    PlayState { Running = "running", Paused = "paused" }
}

words! {
    BlendMode {
        Normal = "normal", Multiply = "multiply", Screen = "screen", Overlay = "overlay", Darken = "darken",
        Lighten = "lighten", ColorDodge = "color-dodge", ColorBurn = "color-burn", HardLight = "hard-light",
        SoftLight = "soft-light", Difference = "difference", Exclusion = "exclusion", Hue = "hue",
        Saturation = "saturation", Color = "color", Luminosity = "luminosity", PlusLighter = "plus-lighter",
    }
    MaskComposite {
        Add = "add" | "source-over" | "destination-over", Subtract = "subtract" | "source-out",
        Intersect = "intersect" | "source-in" | "destination-in", Exclude = "exclude" | "xor" | "destination-out",
    }
    LineCap { Butt = "butt", Round = "round", Square = "square" }
    LineJoin { Miter = "miter", Round = "round", Bevel = "bevel" }
    PlayDirection { Normal = "normal", Reverse = "reverse", Alternate = "alternate", AlternateReverse = "alternate-reverse" }
    FillMode { None = "none", Forwards = "forwards", Backwards = "backwards", Both = "both" }
}

impl Display {
    /// Whether it sits in a line, as text does.
    pub fn is_inline_level(self) -> bool {
        matches!(
            self,
            Self::Inline | Self::InlineBlock | Self::InlineFlex | Self::InlineGrid | Self::InlineTable | Self::RubyText
        )
    }

    pub fn is_flex_or_grid(self) -> bool {
        matches!(self, Self::Flex | Self::InlineFlex | Self::Grid | Self::InlineGrid)
    }

    /// What it becomes when floated, taken out of flow, or made an item of a flex or grid container.
    pub(crate) fn blockified(self) -> Self {
        match self {
            Self::InlineFlex => Self::Flex,
            Self::InlineGrid => Self::Grid,
            Self::InlineTable => Self::Table,
            Self::Flex | Self::Grid | Self::Table | Self::FlowRoot | Self::ListItem | Self::Contents | Self::None => {
                self
            }
            _ => Self::Block,
        }
    }
}

impl Position {
    pub fn is_out_of_flow(self) -> bool {
        matches!(self, Self::Absolute | Self::Fixed)
    }
}
