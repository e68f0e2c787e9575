//! Single pictures.

use keyvis_scene::{Diagnostic, Moment, Node, Rect, Scene, Severity, Size};

use crate::draw::{Painter, rasterize};
use crate::grid::{Area, SIDE};
use crate::plan::{Caches, Plan, plan_nodes, plan_scene};
use crate::{Frame, Pixel, RenderOptions};

/// Draws the whole canvas.
pub fn render(scene: &Scene, moment: Moment, options: &RenderOptions) -> Result<Frame, Diagnostic> {
    Still::new(scene, moment, options)?.draw_complete()
}

/// Draws `area` of `nodes` on nothing, in the coordinates of their parent.
pub fn render_nodes(
    scene: &Scene,
    nodes: &[Node],
    area: Rect,
    scale: f32,
    moment: Moment,
) -> Result<Frame, Diagnostic> {
    let pixels = Area::of_size(RenderOptions { scale, transparent: true }.output_size(area)?);
    Still { plan: plan_nodes(scene, nodes, moment, area, pixels)?, area: pixels }.draw_complete()
}

/// A picture ready to be drawn a few rows at a time, from any thread, so that an encoder needs no whole frame.
pub struct Still {
    plan: Plan,
    area: Area,
}

impl Still {
    /// Drawing is quickest in bands that start at a multiple of this many rows.
    pub const BAND: u32 = SIDE as u32;

    pub fn new(scene: &Scene, moment: Moment, options: &RenderOptions) -> Result<Self, Diagnostic> {
        let area = Area::of_size(options.output_size(scene.size.rect())?);
        Ok(Self { plan: plan_scene(scene, moment, options, area, &mut Caches::default())?, area })
    }

    pub fn size(&self) -> Size {
        self.area.size()
    }

    /// What the picture leaves out.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.plan.warnings
    }

    pub fn draw(&self) -> Frame {
        rasterize(&self.plan.ops, self.area)
    }

    /// Fails if the picture would leave anything out.
    fn draw_complete(&self) -> Result<Frame, Diagnostic> {
        match self.warnings().first() {
            Some(warning) => Err(Diagnostic { severity: Severity::Error, ..warning.clone() }),
            None => Ok(self.draw()),
        }
    }

    /// Fills `pixels` with as many whole rows as it holds, starting at row `top`.
    pub fn draw_rows(&self, top: u32, pixels: &mut [Pixel]) {
        Painter::default().rows(&self.plan.ops, self.area, top as i32, pixels);
    }
}
