//! A stand-in for Anthropic's and OpenAI's servers, on loopback. `tests/scripts/README.md` has its scripts' format.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::extract::{DefaultBodyLimit, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use axum::{Json, Router};
use serde_json::{Value, json};

pub const KEY: &str = "sk-scripted-0123456789";

pub struct ScriptedModel {
    pub url: String,
    stage: Arc<Mutex<Stage>>,
    hung: Receiver<()>,
    _runtime: tokio::runtime::Runtime,
}

struct Stage {
    script: Value,
    /// Each with the script's key that answered it.
    requests: Vec<(String, Value)>,
    hangs: Sender<()>,
}

type Shared = State<Arc<Mutex<Stage>>>;

impl ScriptedModel {
    pub fn start(script: Value) -> Self {
        let (hangs, hung) = channel();
        let stage = Arc::new(Mutex::new(Stage { script, requests: Vec::new(), hangs }));
        let routes = Router::new().route("/v1/messages", post(anthropic)).route("/v1/chat/completions", post(openai));
        let routes = routes.layer(DefaultBodyLimit::disable()).with_state(stage.clone());
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        runtime.spawn(axum::serve(listener, routes).into_future());
        Self { url, stage, hung, _runtime: runtime }
    }

    /// The bodies of the requests that one of the script's keys answered.
    pub fn requests(&self, key: &str) -> Vec<String> {
        let stage = self.stage.lock().unwrap();
        stage.requests.iter().filter(|(answered, _)| answered == key).map(|(_, body)| body.to_string()).collect()
    }

    pub fn wait_until_it_hangs(&self) {
        self.hung.recv_timeout(Duration::from_secs(300)).expect("the run reaches the reply that hangs");
    }
}

/// The next reply with its calls numbered, or the error that stands in its place.
async fn next_reply(stage: &Mutex<Stage>, has_key: bool, request: Value) -> Result<Value, (StatusCode, String)> {
    if !has_key {
        return Err((StatusCode::UNAUTHORIZED, "no key".to_owned()));
    }
    // Both providers refuse a conversation in which a call has no result.
    let messages = request["messages"].to_string();
    let count = |fields: [&str; 2]| fields.map(|field| messages.matches(field).count()).iter().sum::<usize>();
    if count([r#""type":"tool_use""#, r#""type":"function""#]) != count([r#""tool_use_id""#, r#""tool_call_id""#]) {
        return Err((StatusCode::BAD_REQUEST, "calls and results do not pair".to_owned()));
    }
    let reply = stage.lock().unwrap().take_reply(request);
    if reply["hang"] == true {
        std::future::pending::<()>().await;
    }
    match reply["status"].as_u64() {
        Some(status) => Err((StatusCode::from_u16(status as u16).unwrap(), reply["message"].to_string())),
        None => Ok(reply),
    }
}

impl Stage {
    fn take_reply(&mut self, request: Value) -> Value {
        let tools = request["tools"].as_array().unwrap().iter();
        let mut names = tools.filter_map(|tool| tool.get("function").unwrap_or(tool)["name"].as_str());
        let key = names.find(|name| self.script.get(name).is_some()).unwrap().to_owned();
        let replies = self.script[&key].as_array_mut().unwrap();
        let mut reply = if replies.len() > 1 { replies.remove(0) } else { replies[0].clone() };
        for (index, call) in reply["calls"].as_array_mut().into_iter().flatten().enumerate() {
            call["id"] = format!("call_{}_{index}", self.requests.len()).into();
        }
        self.requests.push((key, request));
        if reply["hang"] == true {
            self.hangs.send(()).unwrap();
        }
        reply
    }
}

fn respond(reply: Result<Value, (StatusCode, String)>) -> Response {
    match reply {
        Ok(body) => Json(body).into_response(),
        Err((status, message)) => {
            (status, [("retry-after", "0")], Json(json!({ "error": { "message": message } }))).into_response()
        }
    }
}

fn calls(reply: &Value) -> impl Iterator<Item = &Value> {
    reply["calls"].as_array().into_iter().flatten()
}

/// One of a provider's three words: for a reply that is cut off, for one with calls, and for any other.
fn stop_reason<'a>(reply: &Value, [cut, called, ended]: [&'a str; 3]) -> &'a str {
    match (reply["cut"] == true, calls(reply).next()) {
        (true, _) => cut,
        (_, Some(_)) => called,
        _ => ended,
    }
}

async fn anthropic(State(stage): Shared, headers: HeaderMap, Json(request): Json<Value>) -> Response {
    let has_key = headers.get("x-api-key").is_some_and(|key| key == KEY);
    respond(next_reply(&stage, has_key, request).await.map(|reply| {
        let text = reply["text"].as_str().map(|text| json!({ "type": "text", "text": text }));
        let uses = calls(&reply).map(
            |call| json!({ "type": "tool_use", "id": call["id"], "name": call["name"], "input": call["arguments"] }),
        );
        json!({
            "type": "message", "role": "assistant", "content": Value::from_iter(text.into_iter().chain(uses)),
            "stop_reason": stop_reason(&reply, ["max_tokens", "tool_use", "end_turn"]),
            "usage": { "input_tokens": 1000, "output_tokens": 100 },
        })
    }))
}

async fn openai(State(stage): Shared, headers: HeaderMap, Json(request): Json<Value>) -> Response {
    let has_key = headers.get("authorization").is_some_and(|key| *key == format!("Bearer {KEY}"));
    respond(next_reply(&stage, has_key, request).await.map(|reply| {
        let calls = calls(&reply).map(|call| {
            // A string is sent as it is, so that a script can hold broken JSON.
            let arguments = call["arguments"].as_str().map_or_else(|| call["arguments"].to_string(), str::to_owned);
            json!({ "id": call["id"], "type": "function", "function": { "name": call["name"], "arguments": arguments } })
        });
        let message = json!({ "role": "assistant", "content": reply["text"], "tool_calls": Value::from_iter(calls) });
        json!({
            "choices": [{ "message": message, "finish_reason": stop_reason(&reply, ["length", "tool_calls", "stop"]) }],
            "usage": { "prompt_tokens": 1000, "completion_tokens": 100 },
        })
    }))
}
