//! The mark by which an exported page says which edits it already holds.

use keyvis_scene::{Blob, Edit};
use keyvis_style::Document;

/// The name of the `<meta>` whose content is the [`fingerprint`] of those edits.
pub const FOLDED: &str = "kv:folded";

/// Names a list of edits: its length and a hash.
pub fn fingerprint(edits: &[Edit]) -> String {
    let json = Blob::new(serde_json::to_vec(edits).expect("edits have only string keys"));
    format!("{} {}", edits.len(), &json.key()[..12])
}

/// How many of the first edits the page says that it holds already.
pub(super) fn count(document: &Document, edits: &[Edit]) -> usize {
    let claim = document.meta(FOLDED).unwrap_or_default();
    let count = claim.split(' ').next().and_then(|count| count.parse().ok());
    count.filter(|&count| edits.get(..count).is_some_and(|first| fingerprint(first) == claim)).unwrap_or(0)
}
