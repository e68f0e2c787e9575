//! What the page can ask for.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use keyvis_agent::{Answer, Caller, Tool};
use keyvis_project::Commit;
use keyvis_scene::Diagnostic;
use serde::Deserialize;
use serde_json::{Value, json};

use super::guard::{Door, admit};
use super::{AUTHOR, Studio, failure, lock};

/// Above the largest image that a page may use, so that the refusal comes with its reason.
const LARGEST_BODY: usize = 128 << 20;

macro_rules! web_files {
    ($($name:literal)*) => { [$(($name, include_str!(concat!("web/", $name)))),*] };
}

const FILES: [(&str, &str); 14] = web_files!(
    "studio.css" "brief.js" "canvas.js" "dom.js" "export.js" "findings.js" "history.js" "inspector.js" "layers.js" "look.js"
    "main.js" "run.js" "store.js" "timeline.js"
);

type Shared = State<Arc<Studio>>;

pub(super) fn router(studio: Arc<Studio>, door: Door) -> Router {
    let page = Html(include_str!("web/index.html").replace("{token}", &door.token));
    let within = Router::new()
        .route("/{file}", get(|Path(name): Path<String>| async move { web_file(&name) }))
        .route("/state", get(|State(studio): Shared| answer(move || studio.state().map(Json))))
        .route("/pulse", get(|State(studio): Shared, Query(seen)| answer(move || studio.pulse(seen).map(Json))))
        .route("/frame", get(|State(studio): Shared, Query(view)| answer(move || studio.frame(view))))
        .route("/thumbnail", get(|State(studio): Shared, Query(of)| answer(move || studio.thumbnail(of))))
        .route(
            "/tools/{name}",
            post(|State(studio): Shared, Path(name): Path<String>, Query(base), Json(arguments)| {
                answer(move || studio.call(&name, base, arguments).map(Json))
            }),
        )
        .route(
            "/image",
            post(|State(studio): Shared, bytes: Bytes| {
                answer(move || {
                    studio
                        .with_project(|project| project.add_image(bytes.into()))
                        .map(|src| Json(json!({ "src": src })))
                })
            }),
        )
        .route(
            "/export",
            post(|State(studio): Shared, Json(arguments)| answer(move || studio.export(arguments).map(Json))),
        )
        .route("/export/cancel", post(|State(studio): Shared| async move { Json(studio.export.cancel()) }))
        .route(
            "/exports/{name}",
            get(|State(studio): Shared, Path(name): Path<String>| answer(move || studio.download(&name))),
        )
        .route("/run", post(|State(studio): Shared, Json(request)| answer(move || studio.start_run(request).map(Json))))
        .route(
            "/run/answer",
            post(|State(studio): Shared, Json(decision)| async move { Json(studio.run.answer(decision)) }),
        )
        .route("/run/cancel", post(|State(studio): Shared| async move { Json(studio.run.cancel()) }));
    Router::new()
        .route("/", get(page))
        .nest(&format!("/{}", door.token), within)
        .layer(DefaultBodyLimit::max(LARGEST_BODY))
        .layer(axum::middleware::from_fn_with_state(door, admit))
        .with_state(studio)
}

fn web_file(name: &str) -> Response {
    let kind = if name.ends_with(".css") { "text/css; charset=utf-8" } else { "text/javascript; charset=utf-8" };
    match FILES.iter().find(|(own, _)| *own == name) {
        Some((_, text)) => ([(header::CONTENT_TYPE, kind)], *text).into_response(),
        None => StatusCode::NOT_FOUND.into_response(),
    }
}

/// Does blocking work off the server's thread. A refusal is sent as a tool's is.
async fn answer<T: IntoResponse + Send + 'static>(
    work: impl FnOnce() -> Result<T, Diagnostic> + Send + 'static,
) -> Response {
    match tokio::task::spawn_blocking(work).await.unwrap_or_else(|error| Err(failure(error))) {
        Ok(done) => done.into_response(),
        Err(error) => {
            let status = match &*error.code {
                "stale_version" => StatusCode::CONFLICT,
                "outside_root" => StatusCode::FORBIDDEN,
                _ => StatusCode::UNPROCESSABLE_ENTITY,
            };
            (status, Json(Answer::from(error).data)).into_response()
        }
    }
}

/// The version that the person was looking at when they began a change.
#[derive(Deserialize)]
struct Base {
    base: Option<u32>,
}

impl Studio {
    fn call(&self, name: &str, Base { base }: Base, arguments: Value) -> Result<Value, Diagnostic> {
        let (tool, caller) = (Tool::find(name)?, &mut Caller::new(Commit { author: AUTHOR, base }));
        let answer = match tool.mutating {
            true => tool.call(arguments, &mut lock(&self.workspace), caller),
            false => tool.call(arguments, &mut self.own_workspace()?, caller),
        };
        Ok(answer?.data)
    }
}
