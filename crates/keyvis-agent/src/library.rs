//! What can be reused before anything is made: icons, text effects, presets, backgrounds, fonts and images.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use keyvis_compile::{Icon, Preset, PresetKind};
use keyvis_scene::{BUILTIN_FONTS, Diagnostic};
use keyvis_verify::protocol;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Workspace;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum AssetType {
    TextEffect,
    Background,
    Preset,
    Font,
    Image,
    Icon,
}

#[derive(Debug, Serialize)]
pub struct Asset {
    #[serde(rename = "type")]
    kind: AssetType,
    name: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    about: String,
    /// What to write in a draft.
    #[serde(rename = "use")]
    usage: String,
    /// Searched, but not worth a model's context.
    #[serde(skip)]
    keywords: &'static str,
    #[serde(skip)]
    former_names: &'static str,
}

/// `protocol/harness/library.json`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Library {
    text_effects: BTreeMap<String, Recipe>,
    backgrounds: BTreeMap<String, Recipe>,
    /// Words for the presets and fonts, which are defined elsewhere.
    descriptions: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Recipe {
    about: String,
    css: String,
}

/// The assets that match any word of `query`, best first; with no words, all of them.
pub fn search(workspace: &Workspace, kind: Option<AssetType>, query: &str) -> Result<Vec<Asset>, Diagnostic> {
    let built_in = include_str!("../../../protocol/harness/library.json");
    let library: Library = protocol::load(built_in, &[&workspace.harness_file("library.json")?])?;
    let wanted = |one| kind.is_none_or(|kind| kind == one);
    let mut assets = library.into_assets();
    if wanted(AssetType::Image) {
        assets.extend(images(workspace));
    }
    if wanted(AssetType::Icon) {
        assets.extend(Icon::all().map(icon));
    }
    let query = words(query);
    let scored = assets.into_iter().filter(|asset| wanted(asset.kind)).map(|asset| (asset.score(&query), asset));
    let mut found: Vec<_> = scored.filter(|(score, _)| *score > 0 || query.is_empty()).collect();
    // Among equals the plainest name leads: `leaf` before `leafy-green`.
    let length = |asset: &Asset| if query.is_empty() { 0 } else { asset.name.len() };
    found.sort_by_key(|(score, asset)| (std::cmp::Reverse(*score), asset.kind, length(asset)));
    Ok(found.into_iter().map(|(_, asset)| asset).collect())
}

fn words(text: &str) -> Vec<String> {
    let words = text.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}

impl Asset {
    fn new(kind: AssetType, name: &str, about: String, usage: String) -> Self {
        Self { kind, name: name.to_owned(), about, usage, keywords: "", former_names: "" }
    }

    fn score(&self, query: &[String]) -> usize {
        let (name, rest) = (words(&self.name), words(&format!("{} {}", self.about, self.keywords)));
        let resembles = |known: &String, word: &str| {
            known.len().min(word.len()) >= 4 && (known.starts_with(word) || word.starts_with(known.as_str()))
        };
        let score_of = |word: &String| {
            let ranks = [
                (name.contains(word), 6),
                (self.former_names.split(' ').any(|former| former == word), 5),
                (rest.contains(word), 4),
                (name.iter().any(|known| resembles(known, word)), 3),
                (rest.iter().any(|known| resembles(known, word)), 1),
            ];
            ranks.into_iter().find(|(matches, _)| *matches).map_or(0, |(_, score)| score)
        };
        query.iter().map(score_of).sum()
    }
}

impl Library {
    fn into_assets(self) -> Vec<Asset> {
        let about = |name: &str| self.descriptions.get(name).map_or(String::new(), |words| format!("{words}; "));
        let presets = Preset::all().iter().map(|preset| {
            let (name, length) = (&preset.name, preset.duration);
            let marker = format!(r#"data-kv-anim="{name}""#);
            let (kind, usage) = match preset.kind {
                PresetKind::Camera => {
                    ("camera move".to_owned(), format!(r#"{{"op": "set_camera", "preset": "{name}"}}"#))
                }
                PresetKind::Exit => (format!("exit, {length} ms"), marker),
                _ if preset.repeat.is_some() => (format!("loop, {length} ms"), marker),
                _ => (format!("entrance, {length} ms"), marker),
            };
            Asset::new(AssetType::Preset, name, about(name) + &kind, usage)
        });
        let fonts = BUILTIN_FONTS.chunk_by(|a, b| a.family == b.family).map(|faces| {
            let family = faces[0].family;
            let styles: Vec<_> = faces
                .iter()
                .map(|face| format!("{}{}", face.weight, if face.italic { " italic" } else { "" }))
                .collect();
            Asset::new(AssetType::Font, family, about(family) + &styles.join(", "), format!("font-family: '{family}'"))
        });
        let described: Vec<_> = presets.chain(fonts).collect();
        let recipes = [(AssetType::TextEffect, self.text_effects), (AssetType::Background, self.backgrounds)];
        let recipes = recipes.into_iter().flat_map(|(kind, recipes)| {
            recipes.into_iter().map(move |(name, recipe)| Asset::new(kind, &name, recipe.about, recipe.css))
        });
        recipes.chain(described).collect()
    }
}

fn icon(icon: Icon) -> Asset {
    let usage = format!(r#"<svg data-kv-icon="{}"></svg>"#, icon.name);
    let Icon { keywords, former_names, .. } = icon;
    Asset { keywords, former_names, ..Asset::new(AssetType::Icon, icon.name, String::new(), usage) }
}

/// The pictures under the root, and those that the design already holds, each by the `src` that a draft gives it.
fn images(workspace: &Workspace) -> Vec<Asset> {
    let (root, folder) = (workspace.root(), workspace.folder());
    let mut files = Vec::new();
    find_images(root, 0, &mut files);
    files.sort();
    let asset = |path: &PathBuf| {
        let (climbed, shared) = folder.ancestors().enumerate().find(|(_, above)| path.starts_with(above))?;
        let src = "../".repeat(climbed) + &path.strip_prefix(shared).ok()?.to_string_lossy().replace('\\', "/");
        let size = image::ImageReader::open(path).ok()?.with_guessed_format().ok()?.into_dimensions().ok();
        let about = match size {
            Some((width, height)) => format!("{width}x{height}"),
            None => path.extension().filter(|extension| *extension == "svg").map(|_| "vector".to_owned())?,
        };
        let src = src.replace('%', "%25").replace('"', "%22").replace('#', "%23").replace('&', "&amp;");
        Some(Asset::new(AssetType::Image, &workspace.name_of(path), about, format!(r#"<img src="{src}">"#)))
    };
    files.iter().filter_map(asset).collect()
}

/// Links are not followed, so the search stays inside the root.
fn find_images(folder: &Path, depth: usize, found: &mut Vec<PathBuf>) {
    const DEEPEST: usize = 4;
    const MOST: usize = 2000;
    const EXTENSIONS: [&str; 6] = ["png", "jpg", "jpeg", "webp", "gif", "svg"];
    const SKIPPED: [&str; 5] = ["exports", "runs", "delivery", "node_modules", "target"];
    for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        let (path, name) = (entry.path(), entry.file_name().to_string_lossy().to_lowercase());
        let Ok(kind) = entry.file_type() else { continue };
        if name.starts_with('.') || found.len() >= MOST {
            continue;
        }
        // A project keeps its files under their hashes, with no extension.
        let may_be_image =
            name.rsplit_once('.').map_or(folder.ends_with("assets"), |(_, end)| EXTENSIONS.contains(&end));
        if kind.is_file() && may_be_image {
            found.push(path);
        } else if kind.is_dir() && depth < DEEPEST && !SKIPPED.contains(&name.as_str()) {
            find_images(&path, depth + 1, found);
        }
    }
}
