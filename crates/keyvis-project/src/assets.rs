//! The project's images, style sheets and fonts, each a file named by the hash of its contents.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use keyvis_scene::{Blob, Diagnostic};

use crate::files::write_durably;

pub const FOLDER: &str = "assets";

pub struct Assets {
    folder: PathBuf,
    /// Sharing blobs between versions also lets the renderer keep what it decoded.
    loaded: RefCell<HashMap<String, Blob>>,
}

impl Assets {
    pub fn of(project: &Path) -> Self {
        Self { folder: project.join(FOLDER), loaded: RefCell::default() }
    }

    pub fn keep(&self, blob: &Blob) -> Result<(), Diagnostic> {
        let path = self.folder.join(blob.key());
        let whole = path.metadata().is_ok_and(|file| file.len() == blob.len() as u64);
        if !whole {
            write_durably(&path, blob)?;
        }
        self.loaded.borrow_mut().entry(blob.key().to_owned()).or_insert_with(|| blob.clone());
        Ok(())
    }

    /// Gives bytes to a blob that was read as a key alone.
    pub fn attach(&self, blob: &mut Blob) -> Result<(), Diagnostic> {
        let key = blob.key().to_owned();
        let mut loaded = self.loaded.borrow_mut();
        if !loaded.contains_key(&key) {
            loaded.insert(key.clone(), self.read(&key)?);
        }
        *blob = loaded[&key].clone();
        Ok(())
    }

    fn read(&self, key: &str) -> Result<Blob, Diagnostic> {
        let is_hash = key.bytes().all(|byte| byte.is_ascii_hexdigit());
        let bytes = is_hash.then(|| std::fs::read(self.folder.join(key)).ok()).flatten();
        bytes.map(Blob::new).filter(|blob| blob.key() == key).ok_or_else(|| {
            let message = format!("the project's file {FOLDER}/{key} is missing or has been changed");
            Diagnostic::error("damaged_project", message, "restore it from a copy of the project")
        })
    }
}
