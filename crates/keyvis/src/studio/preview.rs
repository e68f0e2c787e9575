//! Pictures for the page, from the renderer that exports.

use std::sync::Arc;

use axum::http::header;
use axum::response::IntoResponse;
use keyvis_compile::Design;
use keyvis_render::{Player, RenderOptions};
use keyvis_scene::{Diagnostic, Edit, Moment};
use serde::Deserialize;

use super::{Studio, lock};

const THUMBNAIL_SIDE: f32 = 320.0;

/// The player of the design last shown, whose cached layers make scrubbing cheap.
#[derive(Default)]
pub(super) struct Preview(Option<(Arc<Design>, f32, Player)>);

#[derive(Deserialize)]
pub(super) struct View {
    scale: f32,
    /// Absent for the settled scene.
    time: Option<f32>,
}

/// A version, or the current design in a stance.
#[derive(Deserialize)]
pub(super) struct Subject {
    version: Option<u32>,
    stance: Option<String>,
}

impl Studio {
    /// Bare RGBA rows: over loopback they arrive sooner than a PNG could be packed and unpacked.
    pub(super) fn frame(&self, View { scale, time }: View) -> Result<impl IntoResponse + use<>, Diagnostic> {
        let (version, design) = self.with_project(|project| {
            let version = project.version()?;
            Ok((version, project.design_at(version)?))
        })?;
        let mut preview = lock(&self.preview);
        let kept = preview.0.take().filter(|(shown, at, _)| Arc::ptr_eq(shown, &design) && *at == scale);
        let player = match kept {
            Some((.., player)) => player,
            None => Player::new(design.clone(), RenderOptions { scale, transparent: false })?,
        };
        let (.., player) = preview.0.insert((design, scale, player));
        let frame = player.rgba(time.map_or(Moment::Settled, Moment::At))?.picture;
        Ok(([("x-width", frame.size().width), ("x-version", version)], frame.bytes().to_vec()))
    }

    pub(super) fn thumbnail(
        &self,
        Subject { version, stance }: Subject,
    ) -> Result<impl IntoResponse + use<>, Diagnostic> {
        let mut workspace = self.own_workspace()?;
        let project = workspace.project()?;
        let design = match stance {
            Some(stance) => {
                let (mut source, environment) = project.current_source()?;
                source.edits.push(Edit::SetStance { stance });
                Arc::new(keyvis_compile::compile(source, &environment)?)
            }
            None => project.design_at(version.map_or_else(|| project.version(), Ok)?)?,
        };
        let scene = design.scene();
        let scale = THUMBNAIL_SIDE / scene.size.width.max(scene.size.height) as f32;
        let frame = keyvis_render::render(scene, Moment::Settled, &RenderOptions { scale, transparent: false })?;
        Ok(([(header::CONTENT_TYPE, "image/png")], keyvis_export::encode_png(&frame)))
    }
}
