//! Exports, with progress and a way to stop them.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use axum::http::header;
use axum::response::IntoResponse;
use keyvis_agent::Caller;
use keyvis_export::Progress;
use keyvis_project::Commit;
use keyvis_scene::Diagnostic;
use serde_json::Value;

use super::{AUTHOR, Studio, lock};

#[derive(Default)]
pub(super) struct Export {
    /// Frames done and in all, while one is under way.
    pub progress: Mutex<Option<(u32, u32)>>,
    cancelled: AtomicBool,
}

impl Export {
    /// Gives whether one was under way.
    pub fn cancel(&self) -> bool {
        self.cancelled.store(true, Ordering::Relaxed);
        lock(&self.progress).is_some()
    }
}

impl Studio {
    pub(super) fn export(&self, arguments: Value) -> Result<Value, Diagnostic> {
        let mut workspace = self.own_workspace()?;
        if lock(&self.export.progress).replace((0, 1)).is_some() {
            return Err(Diagnostic::error("busy", "another export is under way", "wait for it, or cancel it"));
        }
        self.export.cancelled.store(false, Ordering::Relaxed);
        let mut observe = |Progress { done, total }| {
            *lock(&self.export.progress) = Some((done, total));
            if self.export.cancelled.load(Ordering::Relaxed) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        let mut caller = Caller::new(Commit::by(AUTHOR));
        caller.observe = Some(&mut observe);
        let answer = workspace.call("export", arguments, &mut caller);
        *lock(&self.export.progress) = None;
        Ok(answer?.data)
    }

    /// Always as a download, so that an exported page is never opened as part of the studio.
    pub(super) fn download(&self, name: &str) -> Result<impl IntoResponse + use<>, Diagnostic> {
        let refusal = || {
            Diagnostic::error(
                "outside_root",
                format!("`{name}` is not one of the project's exports"),
                "export it first",
            )
        };
        let exports = self.folder.canonicalize().map_err(|_| refusal())?.join("exports");
        let path = exports.join(name).canonicalize().ok().filter(|path| path.starts_with(&exports));
        let bytes = path.and_then(|path| std::fs::read(path).ok()).ok_or_else(refusal)?;
        Ok(([(header::CONTENT_DISPOSITION, "attachment")], bytes))
    }
}
