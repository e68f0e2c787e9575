//! The box tree's side of taffy's traits.

use taffy::{
    BlockContext, CacheTree, CalcHandle, DetailedGridInfo, DetailedLayoutInfo, LayoutInput, LayoutOutput,
    LayoutPartialTree, Style,
};

use crate::tree::{BoxId, BoxTree};

impl BoxTree<'_> {
    fn taffy_style(&self, id: taffy::NodeId) -> &Style {
        &self.boxes[BoxId::from(id)].taffy
    }
}

impl taffy::TraversePartialTree for BoxTree<'_> {
    type ChildIter<'a>
        = std::iter::Map<std::slice::Iter<'a, BoxId>, fn(&BoxId) -> taffy::NodeId>
    where
        Self: 'a;

    fn child_ids(&self, parent: taffy::NodeId) -> Self::ChildIter<'_> {
        self.boxes[BoxId::from(parent)].children.iter().map(|&child| child.into())
    }

    fn child_count(&self, parent: taffy::NodeId) -> usize {
        self.boxes[BoxId::from(parent)].children.len()
    }

    fn get_child_id(&self, parent: taffy::NodeId, index: usize) -> taffy::NodeId {
        self.boxes[BoxId::from(parent)].children[index].into()
    }
}

/// Taffy asks for a style under a different name in each role, and gets the same one in all.
macro_rules! style_getters {
    ($($kind:ident $getter:ident),+) => {$(
        type $kind<'a> = &'a Style where Self: 'a;

        fn $getter(&self, id: taffy::NodeId) -> &Style {
            self.taffy_style(id)
        }
    )+};
}

impl LayoutPartialTree for BoxTree<'_> {
    type CustomIdent = String;
    style_getters!(CoreContainerStyle get_core_container_style);

    fn resolve_calc_value(&self, handle: CalcHandle, basis: f32) -> f32 {
        crate::convert::calc_length(&self.calcs, handle).resolve(basis)
    }

    fn set_unrounded_layout(&mut self, id: taffy::NodeId, layout: &taffy::Layout) {
        self.boxes[BoxId::from(id)].layout = *layout;
    }

    fn compute_child_layout(&mut self, id: taffy::NodeId, inputs: LayoutInput) -> LayoutOutput {
        self.compute_box(id.into(), inputs, None)
    }
}

impl taffy::LayoutBlockContainer for BoxTree<'_> {
    style_getters!(BlockContainerStyle get_block_container_style, BlockItemStyle get_block_child_style);

    fn compute_block_child_layout(
        &mut self,
        id: taffy::NodeId,
        inputs: LayoutInput,
        floats: Option<&mut BlockContext<'_>>,
    ) -> LayoutOutput {
        self.compute_box(id.into(), inputs, floats)
    }
}

impl taffy::LayoutFlexboxContainer for BoxTree<'_> {
    style_getters!(FlexboxContainerStyle get_flexbox_container_style, FlexboxItemStyle get_flexbox_child_style);
}

impl taffy::LayoutGridContainer for BoxTree<'_> {
    style_getters!(GridContainerStyle get_grid_container_style, GridItemStyle get_grid_child_style);

    fn set_detailed_grid_info(&mut self, id: taffy::NodeId, info: DetailedGridInfo) {
        self.boxes[BoxId::from(id)].grid = DetailedLayoutInfo::Grid(Box::new(info));
    }
}

impl taffy::LayoutContainingBlock for BoxTree<'_> {
    style_getters!(OofItemStyle get_oof_item_style);

    fn clear_hoisted_children(&mut self, id: taffy::NodeId) {
        self.boxes[BoxId::from(id)].hoisted.clear();
    }

    fn add_hoisted_children(&mut self, id: taffy::NodeId, hoisted: &[taffy::NodeId]) {
        self.boxes[BoxId::from(id)].hoisted.extend(hoisted.iter().copied().map(BoxId::from));
    }

    fn get_detailed_layout_info(&self, id: taffy::NodeId) -> &DetailedLayoutInfo {
        &self.boxes[BoxId::from(id)].grid
    }
}

impl CacheTree for BoxTree<'_> {
    fn cache_get(&self, id: taffy::NodeId, inputs: &LayoutInput) -> Option<LayoutOutput> {
        self.boxes[BoxId::from(id)].cache.get(inputs)
    }

    fn cache_store(&mut self, id: taffy::NodeId, inputs: &LayoutInput, output: LayoutOutput) {
        self.boxes[BoxId::from(id)].cache.store(inputs, output);
    }

    fn cache_clear(&mut self, id: taffy::NodeId) {
        self.boxes[BoxId::from(id)].cache.clear();
    }
}
