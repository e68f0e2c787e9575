//! The boxes inside a slider, a progress bar or a file field, where the page can style them.

use std::sync::LazyLock;

use keyvis_scene::Diagnostic;

use super::{Walk, block};
use crate::cascade::compute::Matched;
use crate::cascade::styler::Matches;
use crate::css::declaration::Block;
use crate::css::rules::Origin;
use crate::dom::Element;
use crate::{Appearance, Direction, NodeId, Pseudo, StyledKind, WritingMode};

impl Walk<'_> {
    /// Adds nothing to a control that keeps its native look, which is painted whole.
    pub(super) fn parts(&mut self, element: &Element, node: NodeId, matches: &Matches) -> Result<(), Diagnostic> {
        let style = &self.nodes[node].style;
        let is_native = style.appearance == Appearance::Auto;
        let percent = format!("{}%", element.fullness() * 100.0);
        match element.input_type().as_deref() {
            Some("file") => {
                let button = self.part(Pseudo::FileButton, node, element, matches, &[])?;
                self.text("Choose File".into(), button, None)?;
                self.text("No file chosen".into(), node, None)
            }
            Some(_) if is_native => Ok(()),
            Some(_) => self.slider(element, node, matches, &percent),
            None => {
                let is_styled = ["background-color", "border-top-style"].iter().any(|name| style.declares(name));
                let has_rules = |part| matches.of(Some(part)).iter().any(|rule| rule.origin != Origin::Browser);
                if !is_native || is_styled || has_rules(Pseudo::ProgressBar) || has_rules(Pseudo::ProgressValue) {
                    let bar = self.part(Pseudo::ProgressBar, node, element, matches, &[])?;
                    self.part(Pseudo::ProgressValue, bar, element, matches, &[("width", &percent)])?;
                }
                Ok(())
            }
        }
    }

    fn slider(&mut self, element: &Element, node: NodeId, matches: &Matches, percent: &str) -> Result<(), Diagnostic> {
        static ROW: LazyLock<Block> = LazyLock::new(|| block(&[("display", "flex"), ("block-size", "100%")]));
        let row = self.inner_box(node, "slot", &ROW)?;
        let track = self.part(Pseudo::SliderTrack, row, element, matches, &[])?;
        let style = &self.nodes[track].style;
        let sign = if style.direction == Direction::Ltr { "-" } else { "" };
        let across = if style.writing_mode == WritingMode::HorizontalTb { "" } else { "0 " };
        let back = format!("{across}{sign}{percent}");
        let mut fixed = vec![("position", "relative"), ("inset-inline-start", percent), ("translate", &back)];
        let own = self.styler.style(&matches.of(Some(Pseudo::SliderThumb)), &self.nodes[track].style)?;
        let accent = own.style.accent_color.map_or("#0075ff".to_owned(), |color| color.to_string());
        if own.style.appearance == Appearance::Auto {
            fixed.extend([("width", "16px"), ("height", "16px"), ("border-radius", "50%"), ("background", &accent)]);
        }
        self.part(Pseudo::SliderThumb, track, element, matches, &fixed).map(drop)
    }

    /// `fixed` wins over the page's rules.
    fn part(
        &mut self,
        part: Pseudo,
        parent: NodeId,
        element: &Element,
        matches: &Matches,
        fixed: &[(&str, &str)],
    ) -> Result<NodeId, Diagnostic> {
        let fixed: Vec<_> = fixed.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())).collect();
        let mut matched = matches.of(Some(part));
        matched.extend(self.styler.hint_block(&fixed, element).map(|block| Matched::whole(Origin::Inline, &block)));
        let styled = self.styler.style(&matched, &self.nodes[parent].style)?;
        self.push(Some(parent), StyledKind::Pseudo(part), &styled, None)
    }
}
