//! Files that a scene carries: images, fonts and style sheets.

use std::borrow::Cow;
use std::fmt;
use std::sync::{Arc, OnceLock};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A place in [`crate::Scene::images`].
pub type AssetIndex = usize;

/// Shared, unchanging bytes. Stored as [`Blob::key`]; [`crate::Scene::to_json`] writes the bytes once under that key.
#[derive(Clone)]
pub struct Blob(Arc<Contents>);

struct Contents {
    bytes: Box<dyn AsRef<[u8]> + Send + Sync>,
    key: OnceLock<String>,
}

const BUILTIN_PREFIX: &str = "builtin:";

impl Blob {
    pub fn new(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Self {
        Self(Arc::new(Contents { bytes: Box::new(bytes), key: OnceLock::new() }))
    }

    fn with_key(key: String, bytes: &'static [u8]) -> Self {
        Self(Arc::new(Contents { bytes: Box::new(bytes), key: key.into() }))
    }

    pub(crate) fn builtin(name: &str, bytes: &'static [u8]) -> Self {
        Self::with_key(format!("{BUILTIN_PREFIX}{name}"), bytes)
    }

    /// Names the contents: their BLAKE3 hash in hex, or `builtin:NAME` for a built-in font.
    /// Worked out on first use, which takes milliseconds for a large font.
    pub fn key(&self) -> &str {
        self.0.key.get_or_init(|| blake3::hash(self).to_hex().to_string())
    }

    pub fn is_builtin(&self) -> bool {
        self.0.key.get().is_some_and(|key| key.starts_with(BUILTIN_PREFIX))
    }

    /// The same for all clones, and unique while one lives: a cache key that needs no hashing.
    pub fn address(&self) -> usize {
        Arc::as_ptr(&self.0) as usize
    }
}

impl std::ops::Deref for Blob {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        (*self.0.bytes).as_ref()
    }
}

impl AsRef<[u8]> for Blob {
    fn as_ref(&self) -> &[u8] {
        self
    }
}

impl PartialEq for Blob {
    fn eq(&self, other: &Self) -> bool {
        self.address() == other.address() || **self == **other
    }
}

impl fmt::Debug for Blob {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Blob({} bytes)", self.len())
    }
}

impl Serialize for Blob {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.key())
    }
}

/// Gives a blob with a key and no bytes, which the reader of the whole scene then replaces.
impl<'de> Deserialize<'de> for Blob {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self::with_key(String::deserialize(deserializer)?, &[]))
    }
}

impl JsonSchema for Blob {
    fn schema_name() -> Cow<'static, str> {
        "AssetKey".into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        String::json_schema(generator)
    }
}
