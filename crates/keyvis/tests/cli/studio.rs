//! Who the studio's server lets in. What it does once inside is tested in a browser, in `tests/browser`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use crate::support::Sandbox;

struct Studio {
    server: Child,
    host: String,
    token: String,
}

impl Studio {
    fn start(sandbox: &Sandbox) -> Self {
        let mut server = sandbox.command(&["studio", "page.html", "--no-open"]).stdout(Stdio::piped()).spawn().unwrap();
        let url = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let (host, token) = url.strip_prefix("http://").unwrap().split_once("/?token=").unwrap();
        Self { server, host: host.into(), token: token.into() }
    }

    /// `TOKEN` in the path stands for the token. Gives the status and the whole answer.
    fn send(&self, path: &str, headers: &str, body: &str) -> (u16, String) {
        let (method, path) = (if body.is_empty() { "GET" } else { "POST" }, path.replace("TOKEN", &self.token));
        let host = if headers.contains("Host:") { String::new() } else { format!("Host: {}\r\n", self.host) };
        let content = format!("Content-Type: application/json\r\nContent-Length: {}\r\n\r\n{body}", body.len());
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream
            .write_all(format!("{method} {path} HTTP/1.1\r\n{host}{headers}Connection: close\r\n{content}").as_bytes())
            .unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        (answer[9..12].parse().unwrap(), answer)
    }

    fn status(&self, path: &str, headers: &str) -> u16 {
        self.send(path, headers, "").0
    }
}

impl Drop for Studio {
    fn drop(&mut self) {
        self.server.kill().unwrap();
        self.server.wait().unwrap();
    }
}

fn sandbox() -> Sandbox {
    Sandbox::with_page("<meta name=kv:size content=200x100><h1 data-kv-id=h style='color:red'>Hello</h1>")
}

#[test]
fn it_needs_the_token_and_its_own_host_and_origin() {
    let sandbox = sandbox();
    let studio = Studio::start(&sandbox);
    assert!(studio.host.starts_with("127.0.0.1:"));
    assert_eq!(["/?token=TOKEN", "/TOKEN/state", "/TOKEN/main.js"].map(|path| studio.status(path, "")), [200; 3]);
    assert_eq!(
        ["/", "/?token=", "/?token=TOKEN0", "/state", "/wrong/state"].map(|path| studio.status(path, "")),
        [403; 5]
    );
    for header in ["Host: studio.example\r\n", "Origin: http://studio.example\r\n", "Origin: null\r\n"] {
        assert_eq!(studio.status("/TOKEN/state", header), 403, "{header}");
    }
    assert_eq!(studio.status("/TOKEN/state", &format!("Origin: http://{}\r\n", studio.host)), 200);
}

#[cfg(unix)]
#[test]
fn no_path_leads_out_of_the_project() {
    let sandbox = sandbox();
    let studio = Studio::start(&sandbox);
    assert_eq!(studio.send("/TOKEN/export", "", r#"{"file": "page.svg"}"#).0, 200);
    assert!(studio.send("/TOKEN/exports/page.svg", "", "").1.contains("content-disposition: attachment"));
    std::os::unix::fs::symlink(sandbox.path("page.html"), sandbox.path("page.keyvis/exports/link")).unwrap();
    assert_eq!(
        ["/TOKEN/exports/..%2F..%2Fpage.html", "/TOKEN/exports/link"].map(|path| studio.status(path, "")),
        [403; 2]
    );
    assert_eq!(studio.status("/TOKEN/../page.html", ""), 404);
    assert_eq!(studio.send("/TOKEN/export", "", r#"{"file": "../../out.png"}"#).0, 403);
    assert_eq!(studio.send("/TOKEN/tools/write_draft", "", r#"{"file": "../page.html"}"#).0, 403);
}

#[test]
fn an_edit_made_on_an_old_version_is_refused() {
    let sandbox = sandbox();
    let studio = Studio::start(&sandbox);
    let edit = |text| {
        studio
            .send(
                "/TOKEN/tools/edit?base=1",
                "",
                &format!(r#"{{"edits": [{{"op": "set_text", "id": "h", "text": "{text}"}}]}}"#),
            )
            .0
    };
    assert_eq!(["First", "Second"].map(edit), [200, 409]);
    assert!(sandbox.run("inspect page.keyvis").succeeds().stdout.contains("First"));
}

#[test]
fn a_missing_page_or_a_taken_port_is_named() {
    let sandbox = sandbox();
    sandbox.run("studio absent.html --no-open").exits(1).says("absent.html");
    let studio = Studio::start(&sandbox);
    sandbox
        .run(&format!("studio other --no-open --port {}", studio.host.split(':').nth(1).unwrap()))
        .exits(1)
        .says("--port");
}
