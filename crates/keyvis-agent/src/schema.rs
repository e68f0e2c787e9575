//! A tool's arguments: their schema, in the plain form that every provider accepts, and their reading.

use keyvis_scene::Diagnostic;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

/// With no references, and without the keywords that cost tokens and tell a model nothing.
pub fn of<T: JsonSchema>() -> Map<String, Value> {
    let settings = SchemaSettings::draft2020_12().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    let generator = settings.with_transform(RecursiveTransform(simplify)).into_generator();
    let mut schema = std::mem::take(generator.into_root_schema_for::<T>().ensure_object());
    schema.retain(|keyword, _| keyword != "description");
    schema.entry("properties").or_insert(json!({}));
    schema
}

fn simplify(schema: &mut Schema) {
    let Some(keywords) = schema.as_object_mut() else { return };
    keywords.retain(|keyword, value| {
        let is_empty = value.is_null() || *value == "" || *value == json!([]);
        !matches!(keyword.as_str(), "title" | "format") && !is_empty
    });
    // An optional argument is simply left out, so null need not be offered as well.
    if let Some(Value::Array(types)) = keywords.get("type")
        && let [only, null] = types.as_slice()
        && null == "null"
    {
        keywords["type"] = only.clone();
        if let Some(Value::Array(choices)) = keywords.get_mut("enum") {
            choices.retain(|choice| !choice.is_null());
        }
    }
}

/// The names in a schema, with `?` after those that may be left out.
pub fn argument_names(schema: &Map<String, Value>) -> Vec<String> {
    let required = schema.get("required").and_then(Value::as_array);
    let mark = |name: &String| match required.is_some_and(|required| required.iter().any(|one| one == name)) {
        true => name.clone(),
        false => format!("{name}?"),
    };
    schema["properties"].as_object().into_iter().flat_map(Map::keys).map(mark).collect()
}

/// Reads arguments, or says which one is wrong and what the tool takes.
pub fn parse<T: DeserializeOwned + JsonSchema>(arguments: Value) -> Result<T, Diagnostic> {
    let arguments = if arguments.is_null() { json!({}) } else { arguments };
    serde_path_to_error::deserialize(arguments).map_err(|error| {
        let hint = match argument_names(&of::<T>()).join(", ") {
            names if names.is_empty() => "call it again with no arguments".to_owned(),
            names => format!("call it again with a JSON object of: {names}"),
        };
        Diagnostic::error("bad_arguments", format!("the arguments are not valid: {error}"), hint)
    })
}
