//! `keyvis history`, `undo`, `redo`, `rollback`, `name` and `diff`: a project's versions.

use std::path::{Path, PathBuf};

use clap::Args;
use image::{DynamicImage, Rgb, RgbImage, imageops};
use keyvis_export::{Format, Quality};
use keyvis_project::{Project, Version};
use keyvis_render::Frame;
use keyvis_scene::{Diagnostic, Moment, Size};
use keyvis_verify::compare::{Comparison, on_white};

use super::project::{ChangeFlags, ProjectFlags};
use super::{Outcome, output, values};

/// List a project's versions, oldest first. `*` marks the current one
#[derive(Args)]
#[command(after_help = "Example:\n  keyvis history launch")]
pub struct History {
    #[command(flatten)]
    project: ProjectFlags,
}

impl History {
    pub fn run(self) -> Outcome {
        let versions = self.project.open()?.history()?;
        if self.project.json {
            let current = versions.iter().find(|entry| entry.current).map(|entry| entry.version);
            return output::json(&serde_json::json!({ "current": current, "versions": versions }));
        }
        versions.iter().try_for_each(|Version { version, name, author, time, summary, current, .. }| {
            let (mark, name) = (if *current { '*' } else { ' ' }, name.as_ref().map(|name| format!("[{name}] ")));
            let line = format!("{mark}{version:>4}  {time}  {author:<6}  {}{summary}", name.unwrap_or_default());
            output::line(output::printable(&line))
        })
    }
}

/// Go back one version
#[derive(Args)]
#[command(after_help = "Example:\n  keyvis undo launch")]
pub struct Undo {
    #[command(flatten)]
    flags: ChangeFlags,
}

impl Undo {
    pub fn run(self) -> Outcome {
        self.flags.apply(self.flags.dir(), Project::undo)
    }
}

/// Go forward to the version that was undone
#[derive(Args)]
#[command(after_help = "Example:\n  keyvis redo launch")]
pub struct Redo {
    #[command(flatten)]
    flags: ChangeFlags,
}

impl Redo {
    pub fn run(self) -> Outcome {
        self.flags.apply(self.flags.dir(), Project::redo)
    }
}

/// Make a new version that equals an earlier one
#[derive(Args)]
#[command(after_help = "Example:\n  keyvis rollback launch 1")]
pub struct Rollback {
    #[command(flatten)]
    flags: ChangeFlags,
    /// A version's number or name
    #[arg(help_heading = "Arguments")]
    version: String,
}

impl Rollback {
    pub fn run(self) -> Outcome {
        self.flags
            .apply(self.flags.dir(), |project, commit| project.rollback(project.find_version(&self.version)?, commit))
    }
}

/// Name a version, so that `rollback` and `diff` can find it by that name
#[derive(Args)]
#[command(after_help = "Example:\n  keyvis name launch approved")]
pub struct Name {
    /// The project's folder
    dir: PathBuf,
    /// The name; empty to take a name away
    name: String,
    /// A version's number or name [default: the current one]
    version: Option<String>,
}

impl Name {
    pub fn run(self) -> Outcome {
        let project = Project::open(&self.dir, &Default::default())?;
        let version = self.version.map_or_else(|| project.version(), |version| project.find_version(&version))?;
        project.name_version(version, &self.name)?;
        output::line(format!("version {version}"))
    }
}

/// Say what differs between two versions, and draw it
#[derive(Args)]
#[command(after_help = "Example:\n  keyvis diff launch 1 -o changes.png")]
pub struct Diff {
    #[command(flatten)]
    project: ProjectFlags,
    /// A version's number or name [default: the one before the current]
    #[arg(help_heading = "Arguments")]
    from: Option<String>,
    /// A version's number or name [default: the current one]
    #[arg(help_heading = "Arguments")]
    to: Option<String>,
    /// Draw both versions and their difference side by side
    #[arg(short, long, value_name = "OUT.png", help_heading = "Options")]
    #[arg(value_parser = values::ending_in(&["png", "jpg", "jpeg", "webp"]))]
    output: Option<PathBuf>,
}

impl Diff {
    pub fn run(self) -> Outcome {
        let project = self.project.open()?;
        let to = self.to.map_or_else(|| project.version(), |to| project.find_version(&to))?;
        let from = self.from.map_or_else(|| project.version_before(to), |from| project.find_version(&from))?;
        let changes = project.diff(from, to)?;
        if let Some(path) = &self.output {
            output::file(path, &draw_difference(&project, [from, to], path)?)?;
        }
        if self.project.json {
            return output::json(&serde_json::json!({ "from": from, "to": to, "changes": changes }));
        }
        if changes.is_empty() {
            return output::line("nothing changed");
        }
        changes.iter().try_for_each(|change| output::line(output::printable(&change.message)))
    }
}

/// Before, after, and the faded later version with what differs in red.
fn draw_difference(project: &Project, versions: [u32; 2], path: &Path) -> Result<Vec<u8>, Diagnostic> {
    const GUTTER: u32 = 24;
    const BACKING: Rgb<u8> = Rgb([128; 3]);
    let Ok(Format::Still(format)) = Format::of(path) else {
        return Err(Diagnostic::error("unknown_format", "a difference is one picture", "write .png, .jpg or .webp"));
    };
    let [before, after] = versions.map(|version| {
        keyvis_render::render(project.design_at(version)?.scene(), Moment::Settled, &Default::default())
    });
    let frames = [before?, after?];
    let (width, height) = (frames[0].width.max(frames[1].width), frames[0].height.max(frames[1].height));
    let [before, after] = frames.map(|frame| {
        let mut panel = RgbImage::from_pixel(width, height, BACKING);
        imageops::replace(&mut panel, &on_white(frame.width, frame.height, frame.bytes()), 0, 0);
        panel
    });
    let difference = Comparison::new(&before, &after).expect("the panels have one size").highlight(&after);
    let size = Size { width: width * 3 + GUTTER * 2, height };
    let mut sheet = RgbImage::from_pixel(size.width, size.height, BACKING);
    for (panel, place) in [before, after, difference].iter().zip(0..) {
        imageops::replace(&mut sheet, panel, place * i64::from(width + GUTTER), 0);
    }
    keyvis_export::encode_image(
        &Frame::from_straight(size, &DynamicImage::from(sheet).into_rgba8()),
        format,
        Quality::Standard,
    )
}
