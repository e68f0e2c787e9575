//! Groups: motion, clips, masks, opacity and blending.

use keyvis_scene::{BlendMode, Filter, Group, Moment, Node, Outline, Pose, Rect, Transform};

use super::Planner;
use super::filter::{effective, recolored};
use super::view::{View, project, upright};
use crate::grid::Area;
use crate::op::{Finish, MaskOps, Op, Veil, bounds};

/// A blur this wide runs on a layer with fewer pixels than it covers, which is then the cheapest thing to fade.
const REDUCING_BLUR: f32 = 5.0;

impl Planner<'_> {
    pub(super) fn group(&mut self, group: &Group, outer: &View) -> Option<()> {
        let (mut pose, view) = self.posed(group, outer)?;
        if view.transform.as_affine().is_some() && matches!(pose.filters.last(), Some(Filter::Blur(REDUCING_BLUR..))) {
            pose.filters.push(Filter::Opacity(std::mem::replace(&mut pose.opacity, 1.0)));
        }
        let outer_element = self.element;
        self.element = group.element.or(outer_element);
        let backdrop = self.captured(|planner| planner.backdrop(group.backdrop.as_ref()?, &view));
        let draw = |planner: &mut Self| {
            if view.transform.as_affine().is_some() {
                return planner.contents(group, &pose, &view, backdrop);
            }
            planner.ops.extend(backdrop);
            planner.backdrops_within(group, &view);
            let extent = self::extent(planner, group, &pose);
            planner.in_perspective(&view, outer, extent, |planner, flat| {
                planner.contents(group, &pose, flat, Vec::new());
            })
        };
        let isolated = group.isolate || group.blend != BlendMode::Normal;
        let mut ops = if isolated { self.apart(draw) } else { self.captured(draw) };
        self.element = outer_element;
        if isolated {
            ops = contained(ops);
        }
        ops = faded(ops, pose.opacity);
        if group.blend != BlendMode::Normal {
            return self.add([Op::isolated(Finish::Blend(group.blend), ops)]);
        }
        self.add(ops)
    }

    /// How a group stands, and the view inside it, unless it cannot be seen.
    fn posed(&self, group: &Group, outer: &View) -> Option<(Pose, View)> {
        let pose = Some(self.scene.pose(group, self.moment)).filter(|pose| pose.opacity > 0.0)?;
        let settled = match self.scene.motion(group) {
            Some(_) if self.moment != Moment::Settled => {
                Some(self.scene.pose(group, Moment::Settled).transform).filter(|settled| settled.invert().is_some())
            }
            _ => Some(pose.transform),
        };
        let view = outer.enter(pose.transform, settled.unwrap_or(Transform::IDENTITY));
        Some((pose, view))
    }

    /// The backdrop and the children: filtered, clipped and masked.
    fn contents(&mut self, group: &Group, pose: &Pose, view: &View, backdrop: Vec<Op>) -> Option<()> {
        let view = match &group.clip {
            Some(clip) => view.narrowed(view.visible(&clip.bounds())?),
            None => *view,
        };
        // A reveal does not narrow the view, so that what it uncovers stays the same from frame to frame.
        if let Some(reveal) = &pose.reveal {
            view.visible(reveal)?;
        }
        let mut ops = self.captured(|planner| {
            let filters = effective(&pose.filters);
            if filters.is_empty() {
                planner.ops.extend(backdrop);
                // Glass within glass sees what the outer pane holds, and not what shows through it.
                if group.isolate {
                    planner.backdrop_root = planner.ops.len();
                }
                return planner.nodes(&group.children, &view);
            }
            let within = planner.captured(|planner| planner.backdrops_within(group, &view));
            planner.ops.extend(recolored([backdrop, within].concat(), &filters));
            planner.filtered(&filters, &view, |planner, view| planner.nodes(&group.children, view));
        });
        ops = self.framed(ops, group, pose, &view);
        if group.mask.is_empty() || ops.is_empty() {
            return self.add(ops);
        }
        let layers = group.mask.iter().map(|layer| MaskOps {
            ops: self.apart(|planner| planner.nodes(&layer.content, &view)),
            luminance: layer.luminance,
            join: layer.composite,
        });
        let masked = Op::veiled(Veil::Mask(layers.collect()), ops);
        self.add([masked])
    }

    /// Draws the backdrops that see through `group`, whose children are about to be drawn on a layer, where those
    /// would find nothing behind them.
    fn backdrops_within(&mut self, group: &Group, view: &View) {
        if group.isolate {
            return;
        }
        for child in &group.children {
            if let Node::Group(child) = child
                && let Some((pose, view)) = self.posed(child, view)
            {
                let ops = self.captured(|planner| {
                    child.backdrop.as_ref().and_then(|backdrop| planner.backdrop(backdrop, &view));
                    planner.backdrops_within(child, &view);
                });
                let ops = self.framed(ops, child, &pose, &view);
                self.ops.extend(faded(ops, pose.opacity));
            }
        }
    }

    /// Cuts `ops` to the group's clip, and to what its reveal has uncovered.
    fn framed(&mut self, ops: Vec<Op>, group: &Group, pose: &Pose, view: &View) -> Vec<Op> {
        let reveal = pose.reveal.map(Outline::from);
        group.clip.iter().chain(&reveal).fold(ops, |ops, clip| self.clipped(ops, clip, view))
    }

    pub(super) fn clipped(&mut self, ops: Vec<Op>, clip: &Outline, view: &View) -> Vec<Op> {
        if ops.is_empty() || holds(clip, view, bounds(&ops)) {
            return ops;
        }
        let clipped = self.filled(clip, view).map(|clip| Op::veiled(Veil::Clip(clip), ops));
        clipped.filter(|op| !op.bounds.is_empty()).into_iter().collect()
    }
}

/// What a group draws on, in its own coordinates.
fn extent(planner: &Planner, group: &Group, pose: &Pose) -> Rect {
    let children = group.children.iter().map(|child| planner.scene.bounds(child, planner.moment));
    let content = children.reduce(|all, child| all.union(&child)).unwrap_or_default();
    group.bounds_around(content, &Pose { transform: Transform::IDENTITY, ..pose.clone() })
}

/// Whether `clip` is plainly seen to leave all of `area`.
fn holds(clip: &Outline, view: &View, area: Area) -> bool {
    let (Outline::Rect(shape), Some(_)) = (clip, upright(&view.transform)) else { return false };
    let (clip, area) = (project(&view.transform, &shape.rect), area.rect());
    shape.is_square_cornered()
        && clip.x <= area.x
        && clip.y <= area.y
        && clip.right() >= area.right()
        && clip.bottom() >= area.bottom()
}

/// Keeps the blend modes among `ops` from seeing what is below them all.
pub fn contained(ops: Vec<Op>) -> Vec<Op> {
    if ops.iter().any(|op| op.blends) { vec![Op::isolated(Finish::Blend(BlendMode::Normal), ops)] } else { ops }
}

pub fn faded(ops: Vec<Op>, opacity: f32) -> Vec<Op> {
    match (opacity * 255.0).round() as u8 {
        0 => Vec::new(),
        opacity if opacity < 255 && !ops.is_empty() => vec![Op::veiled(Veil::Opacity(opacity), ops)],
        _ => ops,
    }
}
