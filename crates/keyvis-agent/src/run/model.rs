//! Reaching a model, and telling the failures worth another try from the rest.

use std::time::Duration;

use genai::adapter::AdapterKind;
use genai::chat::{CacheControl, ChatOptions, ChatRequest, MessageContent, StopReason};
use genai::resolver::{AuthData, Endpoint};
use genai::{Client, Error, ModelIden, ServiceTarget, webc};
use keyvis_scene::Diagnostic;
use serde_json::Value;

/// Addresses come only from here and from the environment, so that no project's file can send a key elsewhere.
struct Provider {
    name: &'static str,
    format: AdapterKind,
    url_variable: &'static str,
    default_url: &'static str,
    /// What follows the address that the provider's own clients take.
    path: &'static str,
    key_variable: &'static str,
    needs_key: bool,
}

const PROVIDERS: [Provider; 3] = [
    Provider {
        name: "anthropic",
        format: AdapterKind::Anthropic,
        url_variable: "ANTHROPIC_BASE_URL",
        default_url: "https://api.anthropic.com",
        path: "/v1/",
        key_variable: "ANTHROPIC_API_KEY",
        needs_key: true,
    },
    Provider {
        name: "openai",
        format: AdapterKind::OpenAI,
        url_variable: "OPENAI_BASE_URL",
        default_url: "https://api.openai.com/v1",
        path: "/",
        key_variable: "OPENAI_API_KEY",
        needs_key: true,
    },
    Provider {
        name: "local",
        format: AdapterKind::OpenAI,
        url_variable: "KEYVIS_LOCAL_URL",
        default_url: "http://127.0.0.1:8080/v1",
        path: "/",
        key_variable: "KEYVIS_LOCAL_KEY",
        needs_key: false,
    },
];

pub const HOW_TO_CONFIGURE: &str = "set KEYVIS_MODEL, or pass --model, to anthropic:NAME (with ANTHROPIC_API_KEY), \
    openai:NAME (with OPENAI_API_KEY) or local:NAME (an OpenAI-compatible server at KEYVIS_LOCAL_URL); \
    nothing else in keyvis needs a model";

/// A variable of the environment, unless it is blank.
pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

/// Deliberately not `Debug`: it holds a key.
#[derive(Clone)]
pub struct Model {
    /// As `provider:name`.
    pub name: String,
    target: ServiceTarget,
    key: Option<String>,
}

/// What a model answered.
pub struct Reply {
    pub content: Result<MessageContent, Flaw>,
    /// Sent and received, if the server counts them.
    pub tokens: Option<(u64, u64)>,
}

/// Why a reply cannot be used.
pub enum Flaw {
    CutOff,
    Malformed(String),
    Refused,
}

pub enum Failure {
    /// Worth another try, after the pause that the server asks for.
    Passing {
        cause: String,
        pause: Option<Duration>,
    },
    /// The conversation no longer fits the model.
    TooLong(String),
    Lasting(String),
}

impl Model {
    pub fn named(name: &str) -> Result<Self, Diagnostic> {
        let known = name
            .split_once(':')
            .filter(|(_, model)| !model.is_empty())
            .and_then(|(provider, model)| Some((PROVIDERS.iter().find(|known| known.name == provider)?, model)));
        let refuse = |message: String| Diagnostic::error("no_model", message, HOW_TO_CONFIGURE);
        let (provider, model) =
            known.ok_or_else(|| refuse(format!("`{name}` does not name a provider and a model")))?;
        let key = variable(provider.key_variable);
        if provider.needs_key && key.is_none() {
            return Err(refuse(format!("{name} needs a key, and {} is not set", provider.key_variable)));
        }
        let url = variable(provider.url_variable).unwrap_or_else(|| provider.default_url.to_owned());
        if !url.starts_with("http://") && !url.starts_with("https://") {
            return Err(refuse(format!("{} does not start with http:// or https://", provider.url_variable)));
        }
        let target = ServiceTarget {
            endpoint: Endpoint::from_owned(url.trim_end_matches('/').to_owned() + provider.path),
            auth: AuthData::from_single(key.as_deref().unwrap_or("none")),
            model: ModelIden::new(provider.format, model),
        };
        Ok(Self { name: name.to_owned(), target, key })
    }

    pub async fn ask(&self, client: &Client, request: ChatRequest, most_tokens: u32) -> Result<Reply, Failure> {
        let mut options = ChatOptions::default().with_max_tokens(most_tokens).with_capture_raw_body(true);
        // OpenAI caches the guide and the tools unasked.
        if self.target.model.adapter_kind == AdapterKind::Anthropic {
            options = options.with_cache_control(CacheControl::Ephemeral);
        }
        match client.exec_chat(self.target.clone(), request, Some(&options)).await {
            Ok(response) => {
                let count = |tokens: Option<i32>| u64::try_from(tokens?).ok();
                let tokens = count(response.usage.prompt_tokens).zip(count(response.usage.completion_tokens));
                let content = match response.stop_reason {
                    Some(StopReason::MaxTokens(_)) => Err(Flaw::CutOff),
                    Some(StopReason::ContentFilter(_)) => Err(Flaw::Refused),
                    _ => Ok(response.content),
                };
                Ok(Reply { content, tokens })
            }
            // In OpenAI's format a call's arguments are a string, which need not be JSON, least of all when cut off.
            Err(Error::ChatResponseGeneration { response_body: body, cause, .. }) => {
                let is_cut = body["choices"][0]["finish_reason"] == "length";
                let tokens = body["usage"]["prompt_tokens"].as_u64().zip(body["usage"]["completion_tokens"].as_u64());
                Ok(Reply {
                    content: Err(if is_cut { Flaw::CutOff } else { Flaw::Malformed(self.safe(&cause)) }),
                    tokens,
                })
            }
            Err(Error::WebModelCall { webc_error, .. }) => Err(self.failure(webc_error)),
            Err(error) => Err(Failure::Lasting(self.safe(&error.to_string()))),
        }
    }

    fn failure(&self, error: webc::Error) -> Failure {
        const TOO_LONG: [&str; 3] = ["context_length_exceeded", "prompt is too long", "exceed_context_size"];
        let (status, body, headers) = match error {
            webc::Error::ResponseFailedStatus { status, body, headers } => (status.as_u16(), body, headers),
            webc::Error::Reqwest(error) if error.is_builder() => {
                return Failure::Lasting("its address or its key is not well formed".to_owned());
            }
            webc::Error::Reqwest(error) if error.is_connect() => {
                return Failure::Passing { cause: "its server cannot be reached".to_owned(), pause: None };
            }
            _ => return Failure::Passing { cause: "its answer broke off or was not JSON".to_owned(), pause: None },
        };
        let json: Value = serde_json::from_str(&body).unwrap_or_default();
        let cause = format!("status {status}: {}", self.safe(json["error"]["message"].as_str().unwrap_or(&body)));
        let header = |name: &str| headers.get(name)?.to_str().ok()?.trim().parse::<f64>().ok();
        let seconds = header("retry-after-ms").map(|milliseconds| milliseconds / 1000.0).or(header("retry-after"));
        match status {
            // No wait refills an account.
            429 if body.contains("insufficient_quota") => Failure::Lasting(cause),
            408 | 409 | 429 | 500.. => {
                Failure::Passing { cause, pause: seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()) }
            }
            413 => Failure::TooLong(cause),
            _ if TOO_LONG.iter().any(|sign| body.contains(sign)) => Failure::TooLong(cause),
            _ => Failure::Lasting(cause),
        }
    }

    /// A server's words, fit for a log: short, and without the key that some quote back.
    fn safe(&self, text: &str) -> String {
        const LONGEST: usize = 300;
        let text = self.key.as_ref().map_or(text.to_owned(), |key| text.replace(key, "[key]"));
        text.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(LONGEST).collect()
    }
}
