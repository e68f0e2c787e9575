//! The box tree, and how each kind of box is computed.

use keyvis_style::{ComputedStyle, Length, NodeId, Sizing, WritingMode};
use rustc_hash::FxHashMap;
use taffy::{
    AvailableSpace, BlockContext, BoxSizing, Cache, CalcHandle, ContainingBlockClaims, DetailedLayoutInfo, LayoutInput,
    LayoutOutput, LayoutPartialTree, LengthPercentageAuto, Line, MaybeMath, MaybeResolve, OofCandidates,
    OofPositioningArea, RequestedAxis, ResolveOrZero, RunMode, Size, SizingMode, Style,
};

use crate::columns::Columns;
use crate::convert::containing_claims;
use crate::inline::Paragraph;
use crate::place::Placed;
use crate::table::Table;
use crate::{Fonts, NaturalSize};

/// A place in [`BoxTree::boxes`]. A box comes after all that it holds.
pub(crate) type BoxId = usize;

pub(crate) struct BoxTree<'a> {
    pub boxes: Vec<LayoutBox<'a>>,
    /// The lengths that taffy knows only by a handle.
    pub calcs: Vec<Length>,
    pub fonts: &'a mut Fonts,
    pub viewport: Size<f32>,
    /// Heights and baselines by cell, cell width and table width. Taffy's cache keeps one full layout a box, so without
    /// these each level of nested tables would double the work.
    pub cell_measures: FxHashMap<(BoxId, u32, u32), (f32, Option<f32>)>,
    pub has_shaped_floats: bool,
}

pub(crate) struct LayoutBox<'a> {
    /// Absent for an anonymous box, whose `style` is its parent's and good only for what is inherited.
    pub node: Option<NodeId>,
    pub style: &'a ComputedStyle,
    pub taffy: Style,
    pub kind: Kind<'a>,
    pub children: Vec<BoxId>,
    /// The positioned boxes whose containing block this is.
    pub hoisted: Vec<BoxId>,
    pub is_control: bool,
    /// A control that holds no text, and so sits on a line by its bottom border.
    pub is_gauge: bool,
    /// The inline elements that this block interrupts.
    pub inside: Vec<NodeId>,
    /// Of a fieldset: the child that stands on its top border.
    pub legend: Option<BoxId>,
    /// The width of its content box, where the content has no say.
    pub own_width: Option<f32>,
    /// It puts floats into its parent's formatting context.
    pub holds_floats: bool,
    pub cache: Cache,
    pub grid: DetailedLayoutInfo,
    /// From the box that holds it, as a child or as a hoisted box.
    pub layout: taffy::Layout,
    /// What it draws itself, from its own corner.
    pub placed: Vec<Placed>,
    pub last_baseline: Option<f32>,
    /// Of a float: its border box as last measured, which lines need before it has a layout.
    pub float_size: Size<f32>,
    /// Of an initial letter: what is added to its top margin.
    pub lowered: f32,
    /// Of a flex or grid item: it is lined up by its last line.
    pub aligns_by_last_line: bool,
    pub starts_on_whole_pixel: bool,
}

pub(crate) enum Kind<'a> {
    Block,
    Flex,
    Grid,
    Paragraph(Box<Paragraph<'a>>),
    Replaced(NaturalSize),
    Table(Box<Table>),
    Columns(Columns),
    /// Stands in a grid for a child of its subgrid, and measures as that child.
    StandIn(BoxId),
}

impl<'a> BoxTree<'a> {
    pub fn new(viewport: keyvis_scene::Rect, fonts: &'a mut Fonts) -> Self {
        let viewport = Size { width: viewport.width, height: viewport.height };
        let (boxes, calcs, cell_measures) = Default::default();
        Self { boxes, calcs, fonts, viewport, cell_measures, has_shaped_floats: false }
    }

    pub fn add(
        &mut self,
        node: Option<NodeId>,
        style: &'a ComputedStyle,
        taffy: Style,
        kind: Kind<'a>,
        children: Vec<BoxId>,
    ) -> BoxId {
        let floats = |child: BoxId| self.boxes[child].holds_floats || self.boxes[child].taffy.float.is_floated();
        let holds_floats = match &kind {
            Kind::Block => children.iter().copied().any(floats),
            Kind::Paragraph(paragraph) => paragraph.boxes().any(floats),
            _ => false,
        };
        self.boxes.push(LayoutBox {
            node,
            style,
            taffy,
            kind,
            children,
            hoisted: Vec::new(),
            is_control: false,
            is_gauge: false,
            inside: Vec::new(),
            legend: None,
            own_width: None,
            holds_floats,
            cache: Cache::new(),
            grid: DetailedLayoutInfo::None,
            layout: taffy::Layout::new(),
            placed: Vec::new(),
            last_baseline: None,
            float_size: Size::ZERO,
            lowered: 0.0,
            aligns_by_last_line: false,
            starts_on_whole_pixel: false,
        });
        self.boxes.len() - 1
    }

    pub fn compute(&mut self, root: BoxId) {
        self.resolve_keyword_limits();
        self.compute_from_scratch(root);
        self.align_subgrids(root);
        self.clamp_nested_lines(root);
    }

    pub fn compute_from_scratch(&mut self, root: BoxId) {
        self.cell_measures.clear();
        for own in &mut self.boxes {
            own.cache.clear();
        }
        taffy::compute_root_layout(self, root.into(), self.viewport.map(AvailableSpace::Definite));
    }

    /// Taffy takes only lengths for `min-width` and `max-width`.
    fn resolve_keyword_limits(&mut self) {
        for id in 0..self.boxes.len() {
            let style = self.boxes[id].style;
            for (limit, is_min) in [(style.min_width, true), (style.max_width, false)] {
                let space = match limit {
                    _ if self.boxes[id].node.is_none() => continue,
                    Sizing::MinContent => AvailableSpace::MinContent,
                    Sizing::FitContent if is_min => AvailableSpace::MinContent,
                    Sizing::FitContent | Sizing::MaxContent => AvailableSpace::MaxContent,
                    _ => continue,
                };
                let inputs = LayoutInput { sizing_mode: SizingMode::ContentSize, ..measuring_width(Size::NONE, space) };
                let width = self.compute_box(id, inputs, None).size.width - self.outside_sizes(id, None).width;
                let own = &mut self.boxes[id];
                *(if is_min { &mut own.taffy.min_size.width } else { &mut own.taffy.max_size.width }) =
                    LengthPercentageAuto::length(width);
                own.cache.clear();
            }
        }
    }

    /// The border box's width under a `MinContent` or `MaxContent` constraint.
    pub fn measure_width(&mut self, id: BoxId, parent: Size<Option<f32>>, space: AvailableSpace) -> f32 {
        self.compute_box(id, measuring_width(parent, space), None).size.width
    }

    /// Lays a box out as the root of its own formatting context.
    pub fn lay_out(
        &mut self,
        id: BoxId,
        known: Size<Option<f32>>,
        parent: Size<Option<f32>>,
        room: AvailableSpace,
    ) -> LayoutOutput {
        let inputs = LayoutInput {
            run_mode: RunMode::PerformLayout,
            axis: RequestedAxis::Both,
            known_dimensions: known,
            ..measuring_width(parent, room)
        };
        self.compute_box(id, inputs, None)
    }

    pub fn calc(&self) -> impl Fn(CalcHandle, f32) -> f32 + Copy {
        |handle, basis| self.resolve_calc_value(handle, basis)
    }

    pub fn padding_and_border(&self, id: BoxId, parent_width: Option<f32>) -> taffy::Rect<f32> {
        let style = &self.boxes[id].taffy;
        style.padding.resolve_or_zero(parent_width, self.calc())
            + style.border.resolve_or_zero(parent_width, self.calc())
    }

    /// What its border box has beyond the box that `width` and `height` speak of.
    pub fn outside_sizes(&self, id: BoxId, parent_width: Option<f32>) -> Size<f32> {
        let is_content_box = self.boxes[id].taffy.box_sizing == BoxSizing::ContentBox;
        if is_content_box { self.padding_and_border(id, parent_width).sum_axes() } else { Size::ZERO }
    }

    /// The preferred, least and greatest size of the border box, where the style gives them.
    pub fn styled_sizes(&self, id: BoxId, parent: Size<Option<f32>>) -> [Size<Option<f32>>; 3] {
        let (style, calc) = (&self.boxes[id].taffy, self.calc());
        let sizes = [
            style.size.maybe_resolve(parent, calc),
            style.min_size.maybe_resolve(parent, calc),
            style.max_size.maybe_resolve(parent, calc),
        ];
        sizes.map(|size| size.maybe_add(self.outside_sizes(id, parent.width)))
    }

    pub fn compute_box(
        &mut self,
        id: BoxId,
        inputs: LayoutInput,
        floats: Option<&mut BlockContext<'_>>,
    ) -> LayoutOutput {
        // The cache knows nothing of floats, neither those that a box avoids nor those that it adds.
        if floats.as_ref().is_some_and(|floats| floats.has_active_floats(0.0) || self.boxes[id].holds_floats) {
            self.boxes[id].cache.clear();
            return self.compute_uncached(id, inputs, floats);
        }
        let output = taffy::compute_cached_layout(self, id.into(), inputs, |tree, _, inputs| {
            tree.compute_uncached(id, inputs, floats)
        });
        if self.has_shaped_floats && inputs.axis != RequestedAxis::Horizontal {
            self.boxes[id].float_size = output.size;
        }
        output
    }

    fn compute_uncached(
        &mut self,
        id: BoxId,
        mut inputs: LayoutInput,
        floats: Option<&mut BlockContext<'_>>,
    ) -> LayoutOutput {
        inputs.known_dimensions.width = inputs.known_dimensions.width.or_else(|| self.settle_width(id, inputs));
        if self.ratio(id).is_some() {
            inputs.known_dimensions.height =
                inputs.known_dimensions.height.or_else(|| self.height_by_ratio(id, inputs));
            inputs.known_dimensions_are_definite.height = true;
        }
        inputs.known_dimensions.height = inputs.known_dimensions.height.or_else(|| self.contained_height(id, inputs));
        // Room below limits nothing in horizontal writing, but taffy would stretch flex items to it.
        if self.boxes[id].style.writing_mode == WritingMode::HorizontalTb
            && matches!(self.boxes[id].kind, Kind::Flex | Kind::Grid)
        {
            let height = inputs.known_dimensions.height.or(self.styled_sizes(id, inputs.parent_size)[0].height);
            inputs.available_space.height =
                height.map_or(AvailableSpace::MaxContent, |_| inputs.available_space.height);
        }
        if inputs.sizing_mode == SizingMode::ContentSize && inputs.axis == RequestedAxis::Horizontal {
            return self.without_width_limits(id, |tree| tree.compute_content(id, inputs, floats));
        }
        self.compute_content(id, inputs, floats)
    }

    /// Under size containment a box is as high as if it were empty.
    fn contained_height(&self, id: BoxId, inputs: LayoutInput) -> Option<f32> {
        self.boxes[id].node.filter(|_| self.boxes[id].style.contain.block_size)?;
        let empty = self.padding_and_border(id, inputs.parent_size.width).vertical_axis_sum();
        let [size, min, max] = self.styled_sizes(id, inputs.parent_size);
        let is_open = size.height.is_none() || inputs.sizing_mode == SizingMode::ContentSize;
        is_open.then(|| empty.maybe_clamp(min.height, max.height))
    }

    /// Taffy applies `min-width` and `max-width` even to the content's size, which skews how flex items shrink.
    fn without_width_limits(&mut self, id: BoxId, measure: impl FnOnce(&mut Self) -> LayoutOutput) -> LayoutOutput {
        let swap = |style: &mut Style, [min, max]: [LengthPercentageAuto; 2]| {
            [std::mem::replace(&mut style.min_size.width, min), std::mem::replace(&mut style.max_size.width, max)]
        };
        let limits = swap(&mut self.boxes[id].taffy, [LengthPercentageAuto::auto(); 2]);
        let output = measure(self);
        swap(&mut self.boxes[id].taffy, limits);
        output
    }

    pub fn compute_content(
        &mut self,
        id: BoxId,
        inputs: LayoutInput,
        floats: Option<&mut BlockContext<'_>>,
    ) -> LayoutOutput {
        let mut output = match self.boxes[id].kind {
            Kind::Block => {
                let floats = floats.filter(|_| self.boxes[id].taffy.display == taffy::Display::Block);
                taffy::compute_block_layout(self, id.into(), inputs, floats)
            }
            Kind::Flex => taffy::compute_flexbox_layout(self, id.into(), inputs),
            Kind::Grid => taffy::compute_grid_layout(self, id.into(), inputs),
            Kind::Paragraph(_) => return self.compute_paragraph(id, inputs, floats),
            Kind::Replaced(natural) => self.compute_replaced(id, natural, inputs),
            Kind::Table(_) => self.compute_table(id, inputs),
            Kind::Columns(_) => self.compute_columns(id, inputs),
            Kind::StandIn(child) => return self.compute_stand_in(child, inputs),
        };
        if inputs.run_mode == RunMode::PerformLayout {
            let own = &mut self.boxes[id];
            own.hoisted.clear();
            own.last_baseline = output.baselines.first;
            if let (Some(area), Some(_)) = (output.oof_positioning_area, own.node) {
                let claims = containing_claims(own.style, true);
                output.oof_candidates = self.position_within(id, &output.oof_candidates, area, claims);
            }
            if self.boxes[id].aligns_by_last_line {
                output.baselines.first = self.last_baseline(id);
            }
        }
        output
    }

    /// The width of a box that its parent left open, where taffy would not find the one that CSS gives.
    fn settle_width(&mut self, id: BoxId, inputs: LayoutInput) -> Option<f32> {
        if !matches!(self.boxes[id].kind, Kind::Block | Kind::Flex | Kind::Grid) {
            return None;
        }
        let [size, min, max] = if inputs.sizing_mode == SizingMode::InherentSize {
            self.styled_sizes(id, inputs.parent_size)
        } else {
            [Size::NONE; 3]
        };
        if size.width.is_some() {
            return None;
        }
        if let Some(width) = self.width_by_ratio(id, inputs) {
            return Some(width.maybe_clamp(min.width, max.width));
        }
        if let Some(content) = self.boxes[id].own_width {
            let is_squeezed = inputs.available_space.width == AvailableSpace::MinContent && self.is_compressible(id);
            let outside = self.padding_and_border(id, inputs.parent_size.width).horizontal_axis_sum();
            return Some((if is_squeezed { outside } else { content + outside }).maybe_clamp(min.width, max.width));
        }
        let space = match self.boxes[id].style.width {
            _ if self.boxes[id].node.is_none() || inputs.sizing_mode == SizingMode::ContentSize => {
                inputs.available_space.width
            }
            Sizing::MinContent => AvailableSpace::MinContent,
            Sizing::MaxContent => AvailableSpace::MaxContent,
            _ => inputs.available_space.width,
        };
        let mut measure = |width| {
            let available_space = Size { width, ..inputs.available_space };
            let measuring = LayoutInput {
                run_mode: RunMode::ComputeSize,
                axis: RequestedAxis::Horizontal,
                available_space,
                ..inputs
            };
            self.compute_box(id, measuring, None).size.width
        };
        let width = inputs.available_space.width.is_definite().then(|| crate::fit_content(space, &mut measure))?;
        if inputs.axis == RequestedAxis::Horizontal {
            return Some(width);
        }
        // Even the content's own height is that at the width which the box will have.
        let [_, min, max] = self.styled_sizes(id, inputs.parent_size);
        Some(width.maybe_clamp(min.width, max.width))
    }

    /// A replaced element or form control sized by a percentage may shrink to nothing (CSS Sizing 3, "compressible").
    pub fn is_compressible(&self, id: BoxId) -> bool {
        let style = self.boxes[id].style;
        [style.width, style.max_width].iter().any(|size| size.length().is_some_and(|length| length.as_px().is_none()))
    }

    /// Lays out the positioned boxes that `claims` covers within `area` of box `id`, and gives the rest.
    pub fn position_within(
        &mut self,
        id: BoxId,
        candidates: &OofCandidates,
        area: OofPositioningArea,
        claims: ContainingBlockClaims,
    ) -> OofCandidates {
        let direction = self.boxes[id].taffy.direction;
        let result =
            taffy::compute_oof_layout_for_area(self, id.into(), candidates.as_slice(), area, direction, claims);
        self.boxes[id].hoisted.extend(result.hoisted.into_iter().map(BoxId::from));
        result.unclaimed
    }
}

fn measuring_width(parent: Size<Option<f32>>, space: AvailableSpace) -> LayoutInput {
    LayoutInput {
        run_mode: RunMode::ComputeSize,
        sizing_mode: SizingMode::InherentSize,
        axis: RequestedAxis::Horizontal,
        known_dimensions: Size::NONE,
        known_dimensions_are_definite: Size { width: true, height: true },
        parent_size: parent,
        available_space: Size { width: space, height: AvailableSpace::MaxContent },
        vertical_margins_are_collapsible: Line::FALSE,
    }
}
