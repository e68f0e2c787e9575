//! The `.scene.json` format.

use std::collections::BTreeMap;
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{BUILTIN_FONTS, Blob, Diagnostic, Node, Paint, Scene};

/// Raised only with a migration in [`Scene::from_json`] and a sample in `tests/formats`.
const SCENE_VERSION: u32 = 1;
const FORMAT: &str = "keyvis-scene";

/// A keyvis scene: what is drawn, what it means, and what it was compiled from.
#[derive(Serialize, Deserialize, JsonSchema)]
struct StoredScene<S> {
    /// Always `keyvis-scene`.
    format: String,
    version: u32,
    scene: S,
    /// Files in Base64, by the BLAKE3 hash of their contents.
    assets: BTreeMap<String, String>,
}

#[derive(Deserialize)]
struct Header {
    #[serde(default)]
    format: String,
    #[serde(default)]
    version: u32,
}

impl Scene {
    pub fn to_json(&self) -> String {
        let blobs = self.fonts.iter().map(|font| &font.file).chain(&self.images).chain(self.source.files.values());
        let unique: BTreeMap<_, _> = blobs.filter(|blob| !blob.is_builtin()).map(|blob| (blob.key(), blob)).collect();
        let assets = unique.into_iter().map(|(key, blob)| (key.to_owned(), BASE64_STANDARD.encode(blob))).collect();
        let stored = StoredScene { format: FORMAT.to_owned(), version: SCENE_VERSION, scene: self, assets };
        serde_json::to_string(&stored).expect("a scene has only string keys") + "\n"
    }

    /// Opens a scene saved by this or any earlier release.
    pub fn from_json(json: &str) -> Result<Self, Diagnostic> {
        let header: Header = serde_json::from_str(json).map_err(damaged)?;
        if header.format != FORMAT {
            return Err(damaged(format!("its \"format\" is not \"{FORMAT}\"")));
        }
        if header.version > SCENE_VERSION {
            let message =
                format!("the scene has format version {}, and this keyvis reads up to {SCENE_VERSION}", header.version);
            return Err(Diagnostic::error("newer_format", message, "update keyvis"));
        }
        // Nesting is bounded beforehand, since serde_json's own limit is lower than a deep page needs.
        if nesting(json) > MAX_JSON_NESTING {
            return Err(damaged("it is nested too deeply"));
        }
        let mut reader = serde_json::Deserializer::from_str(json);
        reader.disable_recursion_limit();
        let StoredScene::<Scene> { mut scene, assets, .. } = Deserialize::deserialize(&mut reader).map_err(damaged)?;
        scene.attach(assets)?;
        scene.check_indices()?;
        Ok(scene)
    }

    /// The JSON Schema of the stored form.
    pub fn schema() -> schemars::Schema {
        schemars::schema_for!(StoredScene<Scene>)
    }

    fn attach(&mut self, assets: BTreeMap<String, String>) -> Result<(), Diagnostic> {
        let mut known: BTreeMap<_, _> =
            BUILTIN_FONTS.iter().map(|font| (font.file.key().to_owned(), font.file.clone())).collect();
        for (key, data) in assets {
            known.insert(key, Blob::new(BASE64_STANDARD.decode(data).map_err(damaged)?));
        }
        let files = Arc::make_mut(&mut self.source).files.values_mut();
        for blob in self.fonts.iter_mut().map(|font| &mut font.file).chain(&mut self.images).chain(files) {
            *blob =
                known.get(blob.key()).ok_or_else(|| damaged(format!("the asset {} is missing", blob.key())))?.clone();
        }
        Ok(())
    }

    fn check_indices(&self) -> Result<(), Diagnostic> {
        let element_exists = |index: Option<usize>| index.is_none_or(|index| index < self.elements.len());
        let mut sound = element_exists(self.root.element)
            && self
                .elements
                .iter()
                .enumerate()
                .all(|(index, element)| element.parent.is_none_or(|parent| parent < index));
        self.root.visit(&mut |node| {
            sound &=
                node.paints().all(|paint| !matches!(paint, Paint::Gradient(gradient) if gradient.stops.is_empty()));
            sound &= match node {
                Node::Group(group) => element_exists(group.element),
                Node::Image(image) => image.asset < self.images.len(),
                Node::Text(text) => text.runs.iter().all(|run| {
                    run.font < self.fonts.len()
                        && run.glyphs.iter().all(|glyph| run.text.is_char_boundary(glyph.cluster as usize))
                }),
                Node::Shape(_) | Node::Shadow(_) => true,
            };
        });
        if sound {
            Ok(())
        } else {
            Err(damaged("it refers to an element, font, image or colour stop that it does not hold"))
        }
    }
}

const MAX_JSON_NESTING: usize = 2048;

fn nesting(json: &str) -> usize {
    let (mut depth, mut deepest, mut in_string, mut escaped) = (0_usize, 0, false, false);
    for byte in json.bytes() {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = true,
            b'"' => in_string = !in_string,
            b'[' | b'{' if !in_string => depth += 1,
            b']' | b'}' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    deepest
}

fn damaged(cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(
        "damaged_scene",
        format!("this is not a usable scene file: {cause}"),
        "make it again with `keyvis compile`",
    )
}
