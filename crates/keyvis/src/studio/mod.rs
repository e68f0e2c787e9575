//! The studio's server. It changes a design only through the tool registry, and shows it only as pixels and JSON, so a
//! design's markup never becomes part of the page. Its routes are private to the page that it serves.

mod export;
mod guard;
mod page;
mod preview;
mod routes;
mod run;
mod state;

use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use keyvis_agent::Workspace;
use keyvis_compile::Environment;
use keyvis_project::Project;
use keyvis_scene::Diagnostic;

/// Who made a version, in the history.
const AUTHOR: &str = "studio";

pub struct Server {
    listener: TcpListener,
    door: guard::Door,
    studio: Studio,
}

struct Studio {
    folder: PathBuf,
    environment: Environment,
    /// For short work. Exports, checks and runs open their own, so that editing goes on meanwhile.
    workspace: Mutex<Workspace>,
    page: Option<Mutex<page::Page>>,
    preview: Mutex<preview::Preview>,
    export: export::Export,
    run: Arc<run::Run>,
}

impl Server {
    pub fn start(input: &Path, environment: Environment, port: u16) -> Result<Self, Diagnostic> {
        let unavailable = |error| {
            Diagnostic::error(
                "port_unavailable",
                format!("cannot listen on port {port}: {error}"),
                "choose another --port",
            )
        };
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(unavailable)?;
        let door = guard::Door::new(listener.local_addr().map_err(unavailable)?.port()).map_err(failure)?;
        let is_page = !input.is_dir()
            && input.extension().is_some_and(|ending| ending.to_ascii_lowercase().to_string_lossy().starts_with("htm"));
        let folder = if is_page { input.with_extension("keyvis") } else { input.to_owned() };
        let page = is_page.then(|| page::Page::start(input, &folder, &environment)).transpose()?;
        if !Project::exists(&folder) {
            Project::init(&folder, None, None, &environment, AUTHOR)?;
        }
        let mut workspace = Workspace::new(&folder, &environment)?;
        workspace.project()?;
        let (preview, export, run) = Default::default();
        let studio = Studio {
            folder,
            environment,
            workspace: workspace.into(),
            page: page.map(Mutex::new),
            preview,
            export,
            run,
        };
        Ok(Self { listener, door, studio })
    }

    pub fn url(&self) -> String {
        self.door.url()
    }

    /// Serves until the process is stopped.
    pub fn serve(self) -> Result<(), Diagnostic> {
        let router = routes::router(Arc::new(self.studio), self.door);
        let serve = async {
            self.listener.set_nonblocking(true)?;
            // Small answers must not wait for the acknowledgement of the frame before.
            let listener =
                axum::serve::ListenerExt::tap_io(tokio::net::TcpListener::from_std(self.listener)?, |stream| {
                    drop(stream.set_nodelay(true))
                });
            axum::serve(listener, router).await
        };
        tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()
            .and_then(|runtime| runtime.block_on(serve))
            .map_err(failure)
    }
}

impl Studio {
    fn with_project<T>(&self, work: impl FnOnce(&Project) -> Result<T, Diagnostic>) -> Result<T, Diagnostic> {
        work(lock(&self.workspace).project()?)
    }

    fn own_workspace(&self) -> Result<Workspace, Diagnostic> {
        Workspace::new(&self.folder, &self.environment)
    }
}

/// One failed request must not take the studio down with it.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn failure(cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error("studio_failed", format!("the studio failed: {cause}"), "start it again")
}
