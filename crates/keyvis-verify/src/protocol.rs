//! Built-in data files, and a project's changes to them.

use std::io;
use std::path::Path;

use keyvis_scene::Diagnostic;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

/// Where a project keeps its changes, under the names that the built-in files have.
pub const FOLDER: &str = "protocol";

/// The text of a file that a person wrote, or `None` if there is no such file.
pub fn read(path: &Path) -> Result<Option<String>, Diagnostic> {
    match std::fs::read(path) {
        Ok(bytes) => Ok(Some(encoding_rs::UTF_8.decode(&bytes).0.into_owned())),
        // A link to nothing is a file that someone meant to be read.
        Err(error) if error.kind() == io::ErrorKind::NotFound && !path.is_symlink() => Ok(None),
        Err(error) => Err(unreadable(path, &error)),
    }
}

pub fn unreadable(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::error("unreadable", format!("cannot read {}: {error}", path.display()), "check the path")
}

/// `built_in` with the changes that each of `files` states, in turn. A file that does not exist changes nothing.
/// Their `version` is checked here, and is no field of `T`.
pub fn load<T: DeserializeOwned>(built_in: &str, files: &[&Path]) -> Result<T, Diagnostic> {
    let mut data: Value = serde_json::from_str(built_in).expect("built-in data is tested");
    let version =
        data.as_object_mut().and_then(|fields| fields.shift_remove("version")).expect("built-in data is tested");
    for path in files {
        let Some(text) = read(path)? else { continue };
        let refuse = |cause: String| {
            let hint = "state only what differs from the built-in file, under the same keys";
            Diagnostic::error("bad_protocol", format!("{} is not valid: {cause}", path.display()), hint)
        };
        let mut changes: Map<_, _> = serde_json::from_str(&text).map_err(|error| refuse(error.to_string()))?;
        if let Some(stated) = changes.shift_remove("version").filter(|stated| *stated != version) {
            return Err(refuse(format!("its version is {stated}, and this keyvis reads {version}")));
        }
        overlay(&mut data, changes.into());
        T::deserialize(&data).map_err(|error| refuse(error.to_string()))?;
    }
    Ok(T::deserialize(data).expect("built-in data is tested, and each change was"))
}

/// Objects merge, `null` removes a key, `"+key"` adds to the list `key`, and any other value replaces.
fn overlay(data: &mut Value, changes: Value) {
    let (Value::Object(fields), Value::Object(changed)) = (&mut *data, &changes) else {
        *data = changes;
        return;
    };
    for (key, change) in changed.clone() {
        let list = key.strip_prefix('+').and_then(|key| fields.get_mut(key)?.as_array_mut());
        match (list, change) {
            (Some(list), Value::Array(more)) => list.extend(more),
            (_, Value::Null) => drop(fields.shift_remove(&key)),
            (_, change) => overlay(fields.entry(key).or_insert(Value::Null), change),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn changes_merge_replace_extend_and_remove() {
        let mut data = json!({"a": {"kept": 1, "set": 2, "gone": 3}, "list": [1], "other": [1]});
        overlay(&mut data, json!({"a": {"set": 5, "gone": null, "new": 6}, "+list": [2], "other": [2]}));
        assert_eq!(data, json!({"a": {"kept": 1, "set": 5, "new": 6}, "list": [1, 2], "other": [2]}));
    }
}
