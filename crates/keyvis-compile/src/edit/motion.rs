//! Edits of presets and their timing.

use keyvis_scene::Diagnostic;
use keyvis_style::DomId;

use super::timing::Retiming;
use super::{Applied, Editor, is_none, positive, refuse};
use crate::{Preset, PresetKind};

const ANIM: &str = "data-kv-anim";

impl Editor<'_> {
    pub(super) fn set_anim(
        &mut self,
        node: DomId,
        presets: Option<&str>,
        delay: Option<f32>,
        duration: Option<f32>,
    ) -> Applied {
        if (presets, delay, duration) == (None, None, None) {
            return Err(refuse("it changes nothing", "give a preset, a delay or a duration"));
        }
        if delay.is_some_and(|delay| !(delay.is_finite() && delay >= 0.0)) {
            return Err(refuse("the delay is below 0", "give milliseconds from the start"));
        }
        duration.map(|duration| positive("duration", duration)).transpose()?;
        match presets {
            Some(presets) if presets.trim().is_empty() || is_none(presets) => {
                [ANIM, super::keyframes::MARKER].iter().try_for_each(|marker| self.mark(node, marker, ""))?;
                self.deferred(node).retiming = Retiming { finishes: true, stops_loops: true, ..Retiming::default() };
            }
            Some(presets) => {
                let presets = presets.split_whitespace().map(find).collect::<Result<Vec<_>, _>>()?;
                self.mark(node, ANIM, &Vec::from_iter(presets.iter().map(|preset| preset.name.as_str())).join(" "))?;
                // An element enters once.
                let enters = presets.iter().any(|preset| preset.kind == PresetKind::Entrance);
                if enters && self.may_animate {
                    self.deferred(node).retiming.finishes = true;
                }
            }
            None => {}
        }
        for (name, time) in [("delay", delay), ("duration", duration)] {
            let Some(time) = time else { continue };
            self.mark(node, &format!("data-kv-{name}"), &time.to_string())?;
        }
        // With no preset, what moves the element is a CSS animation.
        if self.attribute(node, ANIM).is_none() {
            let retiming = &mut self.deferred(node).retiming;
            (retiming.delay, retiming.duration) = (delay.or(retiming.delay), duration.or(retiming.duration));
        }
        Ok(())
    }

    /// The camera is a preset on the body, beside any others that it has.
    pub(super) fn set_camera(&mut self, preset: &str, delay: Option<f32>, duration: Option<f32>) -> Applied {
        let is_camera = |name: &&str| Preset::find(name).is_ok_and(|preset| preset.kind == PresetKind::Camera);
        if !is_none(preset) && !is_camera(&preset) {
            let moves: Vec<_> = Preset::all().iter().map(|preset| preset.name.as_str()).filter(is_camera).collect();
            return Err(refuse(
                format!("`{preset}` is not a camera move"),
                format!("use {} or none", moves.join(", ")),
            ));
        }
        let body = self.document.body();
        self.unlocked(self.document.ancestors(body))?;
        let others = self.attribute(body, ANIM).unwrap_or_default().split_whitespace().filter(|name| !is_camera(name));
        match others.chain(Some(preset).filter(is_camera)).collect::<Vec<_>>().join(" ") {
            presets if presets.is_empty() => self.mark(body, ANIM, ""),
            presets => self.set_anim(body, Some(&presets), delay, duration),
        }
    }
}

fn find(name: &str) -> Result<&'static Preset, Diagnostic> {
    Preset::find(name).map_err(|fault| Diagnostic::error(&fault.code, fault.message, fault.hint))
}
