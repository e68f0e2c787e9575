//! `keyvis doctor`: what this installation can do.

use std::collections::BTreeSet;

use clap::Args;
use keyvis_export::Container;
use keyvis_scene::BUILTIN_FONTS;
use serde::Serialize;

use super::{Outcome, output};

const BUILT_IN_FORMATS: [&str; 5] = ["png", "svg", "jpg", "webp", "gif"];

/// List the encoders and fonts that keyvis finds here
#[derive(Args)]
#[command(after_help = "Example:\n  keyvis doctor")]
pub struct Doctor {
    /// Print JSON, with every installed family
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Health {
    version: &'static str,
    /// Its version, or why there is none.
    ffmpeg: String,
    encoders: Vec<Encoder>,
    embedded_fonts: BTreeSet<&'static str>,
    installed_fonts: Vec<String>,
}

#[derive(Serialize)]
struct Encoder {
    format: &'static str,
    stream: &'static str,
    name: &'static str,
    available: bool,
}

impl Doctor {
    pub fn run(self) -> Outcome {
        let encoders =
            Container::ALL.into_iter().flat_map(|container| {
                [("video", container.video_encoder()), ("audio", container.audio_encoder())].map(|(stream, name)| {
                    Encoder { format: container.name(), stream, name, available: keyvis_export::has_encoder(name) }
                })
            });
        let health = Health {
            version: env!("CARGO_PKG_VERSION"),
            ffmpeg: keyvis_export::ffmpeg_version().unwrap_or_else(|absence| absence.to_string()),
            encoders: encoders.collect(),
            embedded_fonts: BUILTIN_FONTS.iter().map(|font| font.family).collect(),
            installed_fonts: keyvis_compile::installed_families(),
        };
        if self.json { output::json(&health) } else { output::line(health.lines().join("\n")) }
    }
}

impl Health {
    fn lines(&self) -> Vec<String> {
        let mut lines = vec![format!("keyvis {}", self.version), format!("FFmpeg: {}", self.ffmpeg), String::new()];
        lines.extend(["Encoders".to_owned(), format!("  built in: {}", BUILT_IN_FORMATS.join(", "))]);
        lines.extend(self.encoders.iter().map(|Encoder { format, stream, name, available }| {
            format!("  {format:<4} {stream}  {name:<11} {}", if *available { "ok" } else { "missing" })
        }));

        let (noto, others): (Vec<_>, Vec<_>) =
            self.installed_fonts.iter().map(String::as_str).partition(|family| family.starts_with("Noto"));
        lines.extend([String::new(), "Fonts".to_owned()]);
        lines.push(format!("  embedded: {}", Vec::from_iter(self.embedded_fonts.iter().copied()).join(", ")));
        lines.push(format!("  installed Noto families: {}", noto.len()));
        let needs = [
            ("Noto Sans Arabic", "most scripts", "core"),
            ("CJK", "Chinese, Japanese, Korean", "cjk"),
            ("Color Emoji", "emoji", "color-emoji"),
        ];
        lines.extend(needs.map(|(family, purpose, package)| match noto.iter().any(|name| name.contains(family)) {
            true => format!("    {purpose}: ok"),
            false => format!("    {purpose}: missing (on Debian and Ubuntu: apt install fonts-noto-{package})"),
        }));
        lines.push(format!(
            "  with --system-fonts: {}",
            if others.is_empty() { "no more".to_owned() } else { others.join(", ") }
        ));
        lines
    }
}
