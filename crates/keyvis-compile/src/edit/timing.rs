//! What `set_anim` does to an element's CSS animations.

use keyvis_scene::FillMode;
use keyvis_style::{ComputedStyle, cycled};

use super::inline::{Declaration, quoted};

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Retiming {
    /// Those that end are over from the start. They keep their last frame, without which many elements are invisible.
    pub finishes: bool,
    pub stops_loops: bool,
    /// Of the first. The others keep their distance from it.
    pub delay: Option<f32>,
    /// Of the first.
    pub duration: Option<f32>,
}

impl Retiming {
    pub fn declarations(self, style: &ComputedStyle) -> Vec<Declaration> {
        if self == Self::default() || style.animation_name.iter().all(Option::is_none) {
            return Vec::new();
        }
        let shift = self.delay.map_or(0.0, |delay| delay - style.animation_delay[0]);
        let (mut names, mut delays, mut durations) = (Vec::new(), Vec::new(), Vec::new());
        for (index, name) in style.animation_name.iter().enumerate() {
            let ends = cycled(&style.animation_iteration_count, index).is_some();
            let holds =
                ends && matches!(cycled(&style.animation_fill_mode, index), FillMode::Forwards | FillMode::Both);
            let stops = if ends { self.finishes } else { self.stops_loops };
            let duration = self.duration.filter(|_| index == 0).unwrap_or(cycled(&style.animation_duration, index));
            let (delay, duration) =
                if stops { (0.0, 0.0) } else { (cycled(&style.animation_delay, index) + shift, duration) };
            names.push(name.as_deref().filter(|_| holds || !stops).map_or("none".to_owned(), quoted));
            delays.push(format!("{delay}ms"));
            durations.push(format!("{duration}ms"));
        }
        let lists = [("name", names), ("delay", delays), ("duration", durations)];
        lists.map(|(part, list)| (format!("animation-{part}"), list.join(", "))).into()
    }
}
