//! Serving one page on loopback, and capturing it with Chromium.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{env, thread};

use keyvis_scene::{Diagnostic, Size};

/// The environment variable that names a browser.
const SETTING: &str = "KEYVIS_BROWSER";
const NAMES: [&str; 5] = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"];
const PATIENCE: Duration = Duration::from_secs(90);
const POLL: Duration = Duration::from_millis(20);
/// The page runs no script and reaches nothing but what it embeds, as when keyvis draws it.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline' data:; img-src data:; font-src data:";

#[derive(Debug, Clone)]
pub struct Browser(PathBuf);

impl Browser {
    /// The program that is `named`, else the one in `KEYVIS_BROWSER`, else the first Chromium on the path.
    pub fn find(named: Option<&Path>) -> Result<Self, Diagnostic> {
        let named = named
            .map(Path::to_owned)
            .or_else(|| env::var_os(SETTING).filter(|name| !name.is_empty()).map(PathBuf::from));
        let cause = match &named {
            Some(name) => format!("the browser {} does not run", name.display()),
            None => "a live-ui delivery needs a browser, and no Chromium is on the path".to_owned(),
        };
        let runs =
            |program: &PathBuf| Command::new(program).arg("--version").output().is_ok_and(|run| run.status.success());
        let candidates = named.map_or_else(|| NAMES.map(PathBuf::from).to_vec(), |name| vec![name]);
        let hint = format!("install Chromium, or name it with --browser or {SETTING}");
        candidates.into_iter().find(runs).map(Self).ok_or_else(|| super::stopped(&cause, &hint))
    }

    /// A PNG of `page` in `viewport`.
    pub fn capture(&self, page: &str, viewport: Size) -> Result<Vec<u8>, Diagnostic> {
        serving(page, |address| self.shoot(address, viewport)).map_err(|error| {
            let message = format!("{} could not capture the page: {error}", self.0.display());
            Diagnostic::error("capture_failed", message, "check that it starts with --headless")
        })
    }

    fn shoot(&self, address: SocketAddr, viewport: Size) -> io::Result<Vec<u8>> {
        let scratch = tempfile::tempdir()?;
        let [shot, log, profile] = ["shot.png", "log", "profile"].map(|name| scratch.path().join(name));
        let mut command = Command::new(&self.0);
        command
            .args(["--headless", "--hide-scrollbars", "--force-device-scale-factor=1", "--no-first-run"])
            .args(["--disable-background-networking", "--disable-component-update", "--no-proxy-server"])
            .args(["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--virtual-time-budget=30000"])
            .args(is_root(scratch.path())?.then_some("--no-sandbox"))
            .arg(format!("--window-size={},{}", viewport.width, viewport.height))
            .arg(format!("--user-data-dir={}", profile.display()))
            .arg(format!("--screenshot={}", shot.display()))
            .arg(format!("http://{address}/"));
        finish(command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(File::create(&log)?).spawn()?)?;
        fs::read(shot).map_err(|_| {
            let said = fs::read_to_string(log).unwrap_or_default();
            io::Error::other(format!("it took no picture. {}", said.lines().last().unwrap_or_default()))
        })
    }
}

/// Chromium's sandbox refuses to start as root. `own` is a folder that this process made.
#[cfg(unix)]
fn is_root(own: &Path) -> io::Result<bool> {
    Ok(std::os::unix::fs::MetadataExt::uid(&own.metadata()?) == 0)
}

#[cfg(not(unix))]
fn is_root(_: &Path) -> io::Result<bool> {
    Ok(false)
}

fn finish(mut browser: Child) -> io::Result<()> {
    let start = Instant::now();
    while browser.try_wait()?.is_none() {
        if start.elapsed() > PATIENCE {
            browser.kill()?;
            browser.wait()?;
            return Err(io::Error::other(format!("it was still running after {} s", PATIENCE.as_secs())));
        }
        thread::sleep(POLL);
    }
    Ok(())
}

/// Serves `page` for as long as `visit` runs. It is an error if nothing asked for it.
fn serving<T>(page: &str, visit: impl FnOnce(SocketAddr) -> io::Result<T>) -> io::Result<T> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    listener.set_nonblocking(true)?;
    let address = listener.local_addr()?;
    let (done, served) = (AtomicBool::new(false), AtomicBool::new(false));
    let visited = thread::scope(|scope| {
        scope.spawn(|| {
            while !done.load(Ordering::Relaxed) {
                match listener.accept() {
                    // A browser opens spare connections and says nothing on them, so each gets its own thread.
                    Ok((stream, _)) => {
                        let served = &served;
                        scope.spawn(move || served.fetch_or(answer(stream, page).unwrap_or(false), Ordering::Relaxed));
                    }
                    Err(_) => thread::sleep(POLL),
                }
            }
        });
        let visited = visit(address);
        done.store(true, Ordering::Relaxed);
        visited
    })?;
    if served.into_inner() { Ok(visited) } else { Err(io::Error::other("it never loaded the page")) }
}

/// Whether the request was for the page.
fn answer(mut stream: TcpStream, page: &str) -> io::Result<bool> {
    stream.set_nonblocking(false)?;
    stream.set_read_timeout(Some(Duration::from_secs(10)))?;
    let lines = BufReader::new((&stream).take(1 << 16)).lines().map_while(Result::ok);
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let wanted = head.first().is_some_and(|line| line.starts_with("GET / "));
    let (status, body) = if wanted { ("200 OK", page) } else { ("404 Not Found", "") };
    let response = format!(
        "HTTP/1.1 {status}\r\nContent-Type: text/html; charset=utf-8\r\nContent-Security-Policy: {POLICY}\r\n\
        Content-Length: {}\r\nConnection: close\r\n\r\n{body}",
        body.len()
    );
    stream.write_all(response.as_bytes()).map(|()| wanted)
}
