//! What a compile may read.

use std::path::PathBuf;

use keyvis_layout::FontOptions;
use keyvis_scene::Font;
use keyvis_style::Access;

/// What a page may reach beyond its own text. The default is nothing: no files and no network.
#[derive(Debug, Clone, Default)]
pub struct Environment {
    /// The folder that relative URLs start from.
    pub base: Option<PathBuf>,
    /// No file outside this folder is read. Absent: `base`.
    pub root: Option<PathBuf>,
    pub allow_remote: bool,
    /// Hosts that may be fetched from even at a loopback or private address.
    pub allowed_hosts: Vec<String>,
    pub font_dirs: Vec<PathBuf>,
    /// Finds installed families beyond Noto by name.
    pub system_fonts: bool,
    /// Faces that a project kept from an earlier compile.
    pub kept_fonts: Vec<Font>,
}

impl Environment {
    pub(crate) fn access(&self) -> Access {
        Access {
            base: self.base.clone(),
            root: self.root.clone(),
            allow_remote: self.allow_remote,
            allowed_hosts: self.allowed_hosts.clone(),
            cache: self.allow_remote.then(dirs::cache_dir).flatten().map(|folder| folder.join("keyvis")),
        }
    }

    pub(crate) fn font_options(&self) -> FontOptions {
        FontOptions { dirs: self.font_dirs.clone(), system: self.system_fonts, kept: self.kept_fonts.clone() }
    }
}
