//! The area that a node can draw on: never too small, and sometimes a little large.

use crate::{BLUR_REACH, GlyphRun, Group, LineJoin, Moment, Node, Outline, Pose, Rect, Scene, Shape, Text};

impl Scene {
    /// In the coordinates of the node's parent.
    pub fn bounds(&self, node: &Node, moment: Moment) -> Rect {
        node.bounds_with(&|group| self.pose(group, moment))
    }
}

impl Node {
    /// In the coordinates of the node's parent, with each group posed by `pose`.
    pub fn bounds_with(&self, pose: &impl Fn(&Group) -> Pose) -> Rect {
        match self {
            Self::Group(group) => {
                let content =
                    group.children.iter().fold(Rect::default(), |all, child| all.union(&child.bounds_with(pose)));
                group.bounds_around(content, &pose(group))
            }
            Self::Shape(shape) => shape.bounds(),
            Self::Shadow(shadow) if shadow.inset => shadow.frame.rect,
            Self::Shadow(shadow) => shadow.caster().rect.inflate(shadow.sigma * BLUR_REACH),
            Self::Text(text) => text.bounds(),
            Self::Image(image) => image.rect,
        }
    }
}

impl Group {
    /// In the parent's coordinates, given the bounds of the children.
    pub fn bounds_around(&self, content: Rect, pose: &Pose) -> Rect {
        let drawn = self.backdrop.as_ref().map_or(content, |backdrop| content.union(&backdrop.area.rect));
        let filtered = pose.filters.iter().fold(drawn, |area, filter| filter.grow(area));
        let clips = self.clip.iter().map(Outline::bounds).chain(pose.reveal);
        let clipped = clips.fold(filtered, |area, clip| area.intersect(&clip));
        if clipped.is_empty() { Rect::default() } else { pose.transform.apply_rect(&clipped) }
    }
}

impl Shape {
    pub fn bounds(&self) -> Rect {
        let reach = self.stroke.as_ref().map_or(0.0, |stroke| match (&self.outline, stroke.join) {
            (Outline::Rect(_), _) => stroke.width / 2.0,
            (_, LineJoin::Miter) => stroke.width / 2.0 * stroke.miter_limit.max(1.5),
            _ => stroke.width * 0.75,
        });
        self.outline.bounds().inflate(reach)
    }
}

impl Text {
    pub fn bounds(&self) -> Rect {
        let stroke = self.stroke.as_ref().map_or(0.0, |stroke| stroke.width * 2.0);
        let ink = self.runs.iter().fold(Rect::default(), |all, run| all.union(&run.bounds().inflate(stroke)));
        self.shadows.iter().fold(ink, |all, shadow| all.union(&shadow.grow(ink)))
    }
}

impl GlyphRun {
    /// From the size alone, with room for accents and swashes; the outlines give a tighter box.
    pub fn bounds(&self) -> Rect {
        let em = self.size;
        let cell = Rect::from_edges(-0.5 * em, -1.3 * em, 1.6 * em, 0.6 * em);
        let glyphs =
            self.glyphs.iter().fold(Rect::default(), |all, glyph| all.union(&self.place(glyph).apply_rect(&cell)));
        match self.direction {
            crate::TextDirection::Vertical => glyphs,
            // A ligature can be wider than any guess from the size.
            _ => glyphs.union(&Rect::new(self.origin.x, self.origin.y - em, self.advance + 0.5 * em, em)),
        }
    }
}
