//! What a writer hands back.

use keyvis_scene::{Diagnostic, Rect, Scene};

use super::Place;

/// A document in a vector format, and what the format could not hold.
#[derive(Debug, Clone, Default)]
pub struct Vectors {
    pub text: String,
    /// Tell of the flattened nodes, and of anything else that was lost.
    pub diagnostics: Vec<Diagnostic>,
    pub flattened: Vec<Flattened>,
}

/// A node that was embedded as pixels.
#[derive(Debug, Clone, PartialEq)]
pub struct Flattened {
    /// The element that it belongs to.
    pub id: Option<String>,
    /// On the canvas.
    pub area: Rect,
    /// What the format lacks, such as "perspective".
    pub reason: &'static str,
}

impl Vectors {
    /// Records that `area` became pixels, since `format` lacks `reason`.
    pub(crate) fn report(&mut self, scene: &Scene, place: Place, area: Rect, format: &str, reason: &'static str) {
        let element = place.element.map(|index| &scene.elements[index]);
        let subject = element.map_or("the page".to_owned(), |element| format!("`{}`", element.id));
        let diagnostic = Diagnostic::warning(
            "embedded_as_pixels",
            format!("part of {subject} is embedded as pixels, since {format} has no {reason}"),
            format!("do without the {reason} if that part must stay editable"),
        );
        self.warn(diagnostic.at(element.and_then(|element| element.span.clone())));
        let id = element.map(|element| element.id.clone());
        self.flattened.push(Flattened { id, area: place.to_canvas.apply_rect(&area), reason });
    }

    pub(crate) fn warn(&mut self, diagnostic: Diagnostic) {
        if self.diagnostics.last() != Some(&diagnostic) {
            self.diagnostics.push(diagnostic);
        }
    }
}
