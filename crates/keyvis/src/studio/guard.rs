//! Who may come in: only this machine, only the studio's own page, and only with the token.

use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::http::header::{self, HeaderName, HeaderValue};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

const SAFE_HEADERS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; object-src 'none'; base-uri 'self'; form-action 'none'; frame-ancestors 'none'",
    ),
    (header::REFERRER_POLICY, "same-origin"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::CACHE_CONTROL, "no-store"),
];

#[derive(Clone)]
pub(super) struct Door {
    port: u16,
    /// In the query of the page, and the first part of every other path. A cookie would reach other ports too.
    pub token: String,
}

impl Door {
    pub fn new(port: u16) -> Result<Self, getrandom::Error> {
        Ok(Self { port, token: format!("{:016x}{:016x}", getrandom::u64()?, getrandom::u64()?) })
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/?token={}", self.port, self.token)
    }

    fn refusal(&self, request: &Request) -> Option<&'static str> {
        let text = |name| request.headers().get(name).map(|value: &HeaderValue| value.to_str().unwrap_or_default());
        let host = text(header::HOST).unwrap_or_default();
        let offered = match request.uri().path() {
            "/" => request.uri().query().unwrap_or_default().split('&').find_map(|pair| pair.strip_prefix("token=")),
            path => path.split('/').nth(1),
        };
        if !["127.0.0.1", "localhost"].iter().any(|name| host == format!("{name}:{}", self.port)) {
            Some("The studio answers only to its own address.")
        } else if text(header::ORIGIN).is_some_and(|origin| origin != format!("http://{host}")) {
            Some("The studio answers only to its own page.")
        } else if !offered.is_some_and(|offered| self.is_token(offered)) {
            Some("Open the address that `keyvis studio` printed, with its token.")
        } else {
            None
        }
    }

    /// Takes as long wherever the first wrong character is.
    fn is_token(&self, offered: &str) -> bool {
        offered.len() == self.token.len()
            && offered.bytes().zip(self.token.bytes()).fold(0, |wrong, (a, b)| wrong | (a ^ b)) == 0
    }
}

pub(super) async fn admit(State(door): State<Door>, request: Request, next: Next) -> Response {
    let mut response = match door.refusal(&request) {
        Some(reason) => (StatusCode::FORBIDDEN, reason).into_response(),
        None => next.run(request).await,
    };
    response.headers_mut().extend(SAFE_HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
