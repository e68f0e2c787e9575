//! Which text goes into which text object, and what becomes of text that Fabric cannot set.

use keyvis_scene::{
    BlendMode, Diagnostic, Element, Glyph, GlyphRun, Group, Moment, Node, Paint, Point, Rgba, Text, TextAlign,
    TextDirection, Transform,
};

use super::clip::Clip;
use super::group::changes_anything;
use super::lines::{Block, Span, blocks};
use super::object::Object;
use super::typeset::{ink, typeset};
use super::{Context, Writer};

impl Writer<'_> {
    pub(super) fn text(&mut self, text: &Text, context: &Context) -> Result<Vec<Object>, Diagnostic> {
        if text.runs.iter().all(is_horizontal) {
            let blocks = blocks(Span::all(text, context.place.element));
            let objects = blocks.iter().map(|block| self.block(block, context));
            return Ok(objects.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect());
        }
        if let Some((upright, turn)) = straightened(text) {
            let mut inner = context.clone();
            inner.place.to_canvas = inner.place.to_canvas * turn;
            inner.clips.iter_mut().for_each(|clip| *clip = clip.within(turn));
            return Ok(vec![Object::group(self.text(&upright, &inner)?).transformed(turn)]);
        }
        if let Some(runs) = self.stacked(text) {
            return self.text(&Text { runs, align: TextAlign::Center, ..text.clone() }, context);
        }
        let image = self.image_of(Node::Text(text.clone()), context.place, "vertical or curved text")?;
        Ok(Vec::from_iter(image.map(|image| context.clipped(self.scene, image))))
    }

    /// Upright vertical text as lines of one letter each, unless some letter has a form of its own for vertical text.
    fn stacked(&mut self, text: &Text) -> Option<Vec<GlyphRun>> {
        let mut letters = Vec::new();
        for run in &text.runs {
            for (index, glyph) in run.glyphs.iter().enumerate() {
                let end = run.glyphs.get(index + 1).map_or(run.text.len(), |next| next.cluster as usize);
                let letter = run.text.get(glyph.cluster as usize..end)?;
                let (ids, advance) = self.shaper.alone(self.scene, run, letter)?;
                if ids != [glyph.id] || glyph.rotate != 0.0 {
                    return None;
                }
                letters.push(GlyphRun {
                    text: letter.to_owned(),
                    origin: run.origin + Point::new(glyph.x, glyph.y),
                    advance,
                    glyphs: vec![Glyph { id: glyph.id, ..Glyph::default() }],
                    direction: TextDirection::LeftToRight,
                    letter_spacing: 0.0,
                    features: Vec::new(),
                    ..*run
                });
            }
        }
        Some(letters)
    }

    /// All the text of a text element and of the spans in it, if that can be one object.
    pub(super) fn joined_text(&mut self, group: &Group, context: &Context) -> Result<Option<Vec<Object>>, Diagnostic> {
        let own = context.place.element;
        let Some(element) = own.map(|index| &self.scene.elements[index]) else { return Ok(None) };
        let mut spans = Vec::new();
        if !is_text_element(element) || !self.gather(group, own, &mut spans) {
            return Ok(None);
        }
        // Text that the author gave a role or, inside an unnamed element, an id is an element in its own right, as is
        // a ruby annotation.
        let stands_alone = |span: &Span| {
            let inner = span.element.filter(|_| span.element != own).map(|index| &self.scene.elements[index]);
            inner.is_some_and(|inner| {
                inner.tag == "rt"
                    || ((inner.role.is_some() || inner.named) && !(element.named && element.role.is_some()))
            })
        };
        if spans.iter().any(stands_alone) {
            return Ok(None);
        }
        match blocks(spans).as_slice() {
            [block] => self.block(block, context).map(Some),
            _ => Ok(None),
        }
    }

    /// False if some of the text is not horizontal.
    fn gather<'t>(&self, group: &'t Group, element: Option<usize>, spans: &mut Vec<Span<'t>>) -> bool {
        group.children.iter().all(|node| match node {
            Node::Text(text) => {
                spans.extend(Span::all(text, element));
                text.runs.iter().all(is_horizontal)
            }
            Node::Group(inner) if self.lets_text_join(inner) => self.gather(inner, inner.element.or(element), spans),
            _ => true,
        })
    }

    /// Whether the text in `group` would look the same outside it.
    pub(super) fn lets_text_join(&self, group: &Group) -> bool {
        let pose = self.scene.pose(group, Moment::Settled);
        let mut clips = group.clip.iter().cloned().chain(pose.reveal.map(Into::into)).map(Clip::new);
        let cuts = |clip: Clip| {
            let mut cut = false;
            group.visit(&mut |node| cut |= matches!(node, Node::Text(text) if clip.cuts(ink(self.scene, &text.runs))));
            cut
        };
        (pose.transform.is_identity() && pose.opacity == 1.0 && group.blend == BlendMode::Normal)
            && (group.mask.is_empty() && !changes_anything(&pose.filters) && !clips.any(cuts))
    }

    /// The text object, after a picture of its shadows if Fabric cannot cast them.
    fn block(&mut self, block: &Block, context: &Context) -> Result<Vec<Object>, Diagnostic> {
        let runs = Vec::from_iter(block.spans().map(|span| span.run.clone()));
        runs.iter().for_each(|run| self.fonts.add(run));
        let text = block.lines[0].0[0].text;
        let (object, fill) = typeset(self.scene, &mut self.shaper, block, context.place);
        let mut object = self.painted(object, fill, text.stroke.as_deref(), context.place)?;
        object.element = context.place.element;

        let mut objects = Vec::new();
        let shaded = text.shadows.iter().fold(object.ink, |all, shadow| all.union(&shadow.grow(object.ink)));
        let opaque = block.spans().all(|span| span.text.fill.as_ref().is_some_and(crate::vector::is_opaque));
        let cast = match text.shadows.as_slice() {
            [shadow] if opaque && text.stroke.is_none() => self.cast(shadow, shaded, context),
            _ => None,
        };
        if let Some(cast) = cast {
            object.insert("shadow", cast);
            object.ink = shaded;
        } else if !text.shadows.is_empty() {
            let mut unseen = Text { runs, fill: Some(Rgba::TRANSPARENT.into()), ..text.clone() };
            unseen.stroke.iter_mut().for_each(|stroke| stroke.paint = Rgba::TRANSPARENT.into());
            objects.extend(self.image_of(Node::Text(unseen), context.place, "stacked or clipped text shadows")?);
        }
        objects.push(object);
        Ok(objects.into_iter().map(|object| context.clipped(self.scene, object)).collect())
    }
}

fn is_text_element(element: &Element) -> bool {
    let heading = matches!(element.tag.as_str(), "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "p");
    element.text.is_some() || heading || element.role.as_deref() == Some("headline")
}

fn is_horizontal(run: &GlyphRun) -> bool {
    run.direction != TextDirection::Vertical && run.glyphs.iter().all(|glyph| glyph.rotate == 0.0)
}

/// Text whose letters all lie on the same side, as horizontal text and the turn that lays it there.
fn straightened(text: &Text) -> Option<(Text, Transform)> {
    let glyphs = || text.runs.iter().flat_map(|run| &run.glyphs);
    let angle = glyphs().next()?.rotate;
    let plain = text.shadows.is_empty() && text.fill.iter().all(|paint| matches!(paint, Paint::Solid(_)));
    if angle == 0.0 || !plain || glyphs().any(|glyph| glyph.rotate != angle) {
        return None;
    }
    let back = Transform::rotate(-angle);
    let straighten = |run: &GlyphRun| {
        let place = |glyph: &Glyph| back.apply(run.origin + Point::new(glyph.x, glyph.y));
        let origin = place(run.glyphs.first()?);
        let glyphs =
            run.glyphs.iter().map(|glyph| Glyph { x: place(glyph).x - origin.x, y: 0.0, rotate: 0.0, ..*glyph });
        Some(GlyphRun { origin, glyphs: glyphs.collect(), direction: TextDirection::LeftToRight, ..run.clone() })
    };
    Some((Text { runs: text.runs.iter().filter_map(straighten).collect(), ..text.clone() }, Transform::rotate(angle)))
}
