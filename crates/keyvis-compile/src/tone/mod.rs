//! Ties a scene's colours to the palette, and changes them with it.

mod colour;
mod ground;
mod palette;
mod prominent;
mod recolour;
mod shift;

use keyvis_scene::{Palette, Rgba, Scene, Tone};
use keyvis_style::{StyledTree, parse_color};
use rustc_hash::FxHashMap;

pub(crate) use colour::{READABLE, contrast_on};
pub(crate) use palette::{Main, Part, UNKNOWN, complete, marked_tone, read};
use shift::Shift;

use crate::ids;

/// Lists colours that stay as they are in an element and in what it holds, whatever the palette.
pub(crate) const KEEP: &str = "data-kv-keep";

/// A change of palette.
#[derive(Debug, Clone, Default)]
pub(crate) struct Recolouring {
    /// The colours that the page's CSS gives all five tones.
    pub own: Palette,
    /// The new colours of those that change.
    pub target: Palette,
    /// The new colours are a stance's.
    pub by_stance: bool,
}

/// What an element's markers say about its colours.
#[derive(Debug, Clone, Default)]
struct Marks {
    main: Option<(Tone, Main)>,
    kept: Vec<Rgba>,
}

/// Worked out once from the settled styles, so that colours are tied in the same way at every moment.
#[derive(Debug, Clone, Default)]
pub(crate) struct Tones {
    palette: Palette,
    shift: Shift,
    /// By element id.
    marks: FxHashMap<String, Marks>,
}

impl Tones {
    pub fn new(settled: &StyledTree, recolouring: Option<&Recolouring>) -> Self {
        let mut palette = read(settled, |_| false);
        let shift = match recolouring {
            Some(Recolouring { own, target, by_stance }) => {
                let shown = |tone: &Tone| {
                    target.contains_key(tone)
                        || settled.nodes.iter().any(|node| node.element().and_then(marked_tone) == Some(*tone))
                };
                palette = own
                    .iter()
                    .chain(target)
                    .filter(|(tone, _)| shown(tone))
                    .map(|(&tone, &colour)| (tone, colour))
                    .collect();
                Shift::new(own, target, *by_stance)
            }
            None => Shift::new(&palette, &Palette::new(), false),
        };
        let mut marks = FxHashMap::<String, Marks>::default();
        let id_of = |node: usize| Some(ids::id(settled[node].element()?)?.to_owned());
        for (node, tone, main) in palette::toned(settled).filter(|(_, tone, main)| main.own || *tone == Tone::Ink) {
            marks.extend(id_of(node).map(|id| (id, Marks { main: Some((tone, main)), kept: Vec::new() })));
        }
        for (node, styled) in settled.nodes.iter().enumerate() {
            if let Some((colours, id)) = styled.attribute(KEEP).and_then(|colours| Some((colours, id_of(node)?))) {
                marks.entry(id).or_default().kept = colours.split_whitespace().filter_map(parse_color).collect();
            }
        }
        Self { palette, shift, marks }
    }

    /// Gives a freshly painted scene its palette, its bindings, and the colours that the palette now asks for.
    pub fn apply(&self, scene: &mut Scene) {
        scene.palette = self.palette.clone();
        recolour::run(self, scene);
    }
}
