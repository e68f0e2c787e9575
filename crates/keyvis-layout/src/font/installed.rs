//! Fonts installed on the machine. Files are found by name, so that one missing glyph does not open them all.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, OnceLock};

use super::face::Face;

struct File {
    path: PathBuf,
    /// The family as the file's name spells it: `notosanscjk` for `NotoSansCJK-Bold.ttc`.
    stem: String,
    faces: OnceLock<Vec<Arc<Face>>>,
}

impl File {
    fn faces(&self) -> &[Arc<Face>] {
        self.faces.get_or_init(|| Face::list_on_disk(self.path.clone()).into_iter().map(Arc::new).collect())
    }
}

/// Noto first, then by name, so that the order does not depend on the disk.
static FILES: LazyLock<Vec<File>> = LazyLock::new(|| {
    let home = std::env::home_dir().unwrap_or_default();
    let shared =
        ["/usr/share/fonts", "/usr/local/share/fonts", "/Library/Fonts", "/System/Library/Fonts", r"C:\Windows\Fonts"];
    let own = [".local/share/fonts", ".fonts", "Library/Fonts"].map(|folder| home.join(folder));
    let folders = shared.map(PathBuf::from).into_iter().chain(own);
    let file = |path: PathBuf| {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        File { stem: squash(name.split(['-', '[']).next().unwrap_or_default()), path, faces: OnceLock::new() }
    };
    let mut files: Vec<File> = folders.flat_map(|folder| font_files(&folder).unwrap_or_default()).map(file).collect();
    files.sort_by(|a, b| (!a.stem.starts_with("noto"), &a.path).cmp(&(!b.stem.starts_with("noto"), &b.path)));
    files
});

/// The font files in a folder and below it.
pub(crate) fn font_files(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in std::fs::read_dir(folder)?.flatten() {
        let path = entry.path();
        let is = |extension: &&str| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension));
        if entry.file_type()?.is_dir() {
            found.extend(font_files(&path).unwrap_or_default());
        } else if ["ttf", "otf", "ttc", "otc", "woff", "woff2"].iter().any(is) {
            found.push(path);
        }
    }
    found.sort();
    Ok(found)
}

/// A family name without case, spaces or punctuation.
fn squash(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

pub(crate) fn is_noto(family: &str) -> bool {
    family.get(..5).is_some_and(|start| start.eq_ignore_ascii_case("noto "))
}

pub(crate) fn family(name: &str) -> Vec<Arc<Face>> {
    let wanted = squash(name);
    // One CJK file holds a family for each region.
    let likely =
        |file: &&File| !is_noto(name) || file.stem == wanted || (file.stem.ends_with("cjk") && wanted.contains("cjk"));
    FILES.iter().filter(likely).flat_map(File::faces).filter(|face| squash(&face.family) == wanted).cloned().collect()
}

pub(crate) fn all_faces<'a>() -> impl Iterator<Item = &'a Arc<Face>> + Clone {
    FILES.iter().flat_map(File::faces)
}

/// The names of the installed families, sorted.
pub fn installed_families() -> Vec<String> {
    let names: std::collections::BTreeSet<_> = all_faces().map(|face| face.family.clone()).collect();
    names.into_iter().collect()
}
