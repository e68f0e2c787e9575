//! Loads what a page refers to, and nothing that it may not reach.

mod remote;

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use keyvis_scene::{Blob, Diagnostic};
use url::Url;

use crate::limits::{MAX_FILE_BYTES, MAX_REMOTE_FILES, mebibytes};

/// The one way in for images, fonts and style sheets.
pub trait Resources {
    /// `url` is as the page wrote it. The error is a warning that lacks only its position.
    fn load(&self, url: &str) -> Result<Blob, Diagnostic>;
}

/// What may be read. By default, nothing.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Access {
    /// The page's folder.
    pub base: Option<PathBuf>,
    /// No file outside it is read. By default, `base`.
    pub root: Option<PathBuf>,
    pub allow_remote: bool,
    /// May be fetched from although they are loopback or private: `host` or `host:port`.
    pub allowed_hosts: Vec<String>,
    /// Where fetched files are kept between runs. By default, in the user's cache folder.
    pub cache: Option<PathBuf>,
}

/// Loads from `data:` URLs, the files that a scene carries, the disk and the network, and remembers each outcome.
#[derive(Debug, Default)]
pub struct Loader {
    access: Access,
    outcomes: Mutex<BTreeMap<String, Result<Blob, Diagnostic>>>,
}

impl Loader {
    /// `files` win over the disk and the network.
    pub fn new(access: Access, files: BTreeMap<String, Blob>) -> Self {
        Self { access, outcomes: Mutex::new(files.into_iter().map(|(name, blob)| (name, Ok(blob))).collect()) }
    }

    /// Those given and those loaded since, by path from the page's folder or by URL.
    pub fn files(&self) -> BTreeMap<String, Blob> {
        let outcomes = self.outcomes();
        let files = outcomes.iter().filter(|(name, _)| !is_data(name));
        files.filter_map(|(name, outcome)| Some((name.clone(), outcome.clone().ok()?))).collect()
    }

    fn outcomes(&self) -> MutexGuard<'_, BTreeMap<String, Result<Blob, Diagnostic>>> {
        self.outcomes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn read(&self, name: &str) -> Result<Blob, Diagnostic> {
        let missing = |reason: &dyn std::fmt::Display, hint: &str| {
            Diagnostic::warning("missing_file", format!("cannot read `{name}`: {reason}"), hint)
        };
        let outside = || {
            let hint = "move the file beside the page, or pass --root with a folder that holds both";
            Diagnostic::warning("outside_root", format!("`{name}` is outside the page's folder and was not read"), hint)
        };
        let failed = |error: std::io::Error| missing(&error, "check the path, which starts from the page's folder");
        let base = self.access.base.as_deref();
        let base = base.ok_or_else(|| missing(&"the page has no folder", "embed the file as a data: URL"))?;
        let base = Path::new(".").join(base).canonicalize().map_err(failed)?;
        let root = self.access.root.as_deref().map_or(Ok(base.clone()), Path::canonicalize).map_err(failed)?;
        // A leading slash means the root, as on a web server, unless the path is already inside it.
        let path = match name.strip_prefix('/') {
            Some(from_root) if !Path::new(name).starts_with(&root) => root.join(from_root),
            _ => base.join(name),
        };
        // Checked before the disk is asked, so that messages do not tell which outside files exist.
        if !without_dots(&path).starts_with(&root) {
            return Err(outside());
        }
        let path = path.canonicalize().map_err(failed)?;
        if !path.starts_with(&root) {
            return Err(outside());
        }
        match path.metadata().map_err(failed)? {
            file if !file.is_file() => Err(missing(&"it is not a file", "name an image, a font or a style sheet")),
            file if file.len() > MAX_FILE_BYTES => Err(missing(
                &format!("it is larger than the limit of {}", mebibytes(MAX_FILE_BYTES)),
                "use a smaller file",
            )),
            _ => std::fs::read(path).map(Blob::new).map_err(failed),
        }
    }
}

impl Resources for Loader {
    fn load(&self, url: &str) -> Result<Blob, Diagnostic> {
        let name = file_name(url.trim());
        let mut outcomes = self.outcomes();
        if let Some(outcome) = outcomes.get(&name) {
            return outcome.clone();
        }
        let outcome = if is_data(&name) {
            decode_data(&name)
        } else if !is_remote(&name) {
            self.read(&name)
        } else if self.access.allow_remote && outcomes.keys().filter(|name| is_remote(name)).count() >= MAX_REMOTE_FILES
        {
            let message =
                format!("the page asks for more than {MAX_REMOTE_FILES} remote files; the rest were not fetched");
            return Err(Diagnostic::warning("remote_failed", message, "save them beside the page"));
        } else {
            remote::fetch(&name, &self.access)
        };
        outcomes.entry(name).or_insert(outcome).clone()
    }
}

fn is_data(url: &str) -> bool {
    url.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:"))
}

fn is_remote(name: &str) -> bool {
    name.starts_with("https://") || name.starts_with("http://")
}

fn decode_data(url: &str) -> Result<Blob, Diagnostic> {
    let bytes = data_url::DataUrl::process(url).ok().and_then(|data| data.decode_to_vec().ok());
    bytes.map(|(bytes, _)| Blob::new(bytes)).ok_or_else(|| {
        let start: String = url.chars().take(40).collect();
        Diagnostic::warning("bad_data_url", format!("cannot decode `{start}…`"), "write data:TYPE;base64,DATA in full")
    })
}

/// One name for all the ways of writing a URL.
fn file_name(url: &str) -> String {
    if is_data(url) {
        return url.to_owned();
    }
    let absolute = if url.starts_with("//") { Url::parse(&format!("https:{url}")) } else { Url::parse(url) };
    let path = match absolute {
        Ok(mut url) if is_remote(url.as_str()) => {
            url.set_fragment(None);
            return url.into();
        }
        Ok(url) if url.scheme() == "file" => url.path().to_owned(),
        _ => url.split(['?', '#']).next().unwrap_or_default().replace('\\', "/"),
    };
    let path = percent_encoding::percent_decode_str(&path).decode_utf8_lossy();
    without_dots(Path::new(&*path)).to_string_lossy().replace('\\', "/")
}

/// Drops each `.`, and each `..` that follows a name.
fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => _ = plain.pop(),
            other => plain.push(other),
        }
    }
    plain
}

/// What `url`, written in the style sheet at `sheet`, is from the page.
pub fn rebase(sheet: Option<&str>, url: &str) -> String {
    let url = url.trim();
    let Some(sheet) = sheet.filter(|sheet| !is_data(sheet) && !is_data(url) && !url.starts_with('#')) else {
        return url.to_owned();
    };
    match Url::parse(&file_name(sheet)) {
        Ok(sheet) => sheet.join(url).map_or_else(|_| url.to_owned(), String::from),
        Err(_) if url.starts_with('/') || Url::parse(url).is_ok() => url.to_owned(),
        Err(_) => format!("{}{url}", &sheet[..sheet.rfind('/').map_or(0, |slash| slash + 1)]),
    }
}
