//! What a tool is, and how one is called.

use std::ops::ControlFlow;

use keyvis_export::Progress;
use keyvis_project::Commit;
use keyvis_render::Frame;
use keyvis_scene::{Diagnostic, Scene, nearest};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::{Picture, TOOLS, Workspace, schema};

/// One operation of the product, with all that a model needs in order to choose it.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Tool {
    pub name: &'static str,
    pub description: &'static str,
    pub category: Category,
    pub modes: &'static [ToolMode],
    /// It changes the project or writes a file.
    pub mutating: bool,
    /// A person should see the call before it is carried out.
    pub needs_approval: bool,
    pub cost_level: CostLevel,
    pub use_when: &'static str,
    pub do_not_use_when: &'static str,
    pub returns: Returns,
    #[serde(rename = "inputSchema", serialize_with = "serialize_schema")]
    pub(crate) handler: Handler,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Category {
    Canvas,
    Asset,
    Analysis,
    Generation,
}

/// The kinds of work that a tool serves.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ToolMode {
    Agent,
    Animation,
    Image,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum CostLevel {
    Free,
    /// Its answer takes many tokens.
    Credit,
    /// It takes seconds.
    Expensive,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Returns {
    CanvasDiff,
    AssetList,
    Plan,
    Diagnosis,
}

/// A tool's arguments. Its schema and its handler both come from this one type, so they cannot drift apart.
pub(crate) trait Operation: DeserializeOwned + JsonSchema {
    fn run(self, workspace: &mut Workspace, caller: &mut Caller) -> Result<Answer, Diagnostic>;
}

pub(crate) struct Handler {
    schema: fn() -> Map<String, Value>,
    call: fn(Value, &mut Workspace, &mut Caller) -> Result<Answer, Diagnostic>,
}

impl Handler {
    pub const fn of<T: Operation>() -> Self {
        Self {
            schema: schema::of::<T>,
            call: |arguments, workspace, caller| schema::parse::<T>(arguments)?.run(workspace, caller),
        }
    }
}

fn serialize_schema<S: serde::Serializer>(handler: &Handler, serializer: S) -> Result<S::Ok, S::Error> {
    (handler.schema)().serialize(serializer)
}

impl Tool {
    pub fn find(name: &str) -> Result<&'static Self, Diagnostic> {
        TOOLS
            .iter()
            .find(|tool| tool.name == name)
            .ok_or_else(|| unknown_tool(name, TOOLS.iter().map(|tool| tool.name)))
    }

    /// The JSON Schema of its arguments.
    pub fn schema(&self) -> Map<String, Value> {
        (self.handler.schema)()
    }

    /// What a model reads about it.
    pub fn advice(&self) -> String {
        format!("{} Use when {}. Not when {}.", self.description, self.use_when, self.do_not_use_when)
    }

    pub fn call(&self, arguments: Value, workspace: &mut Workspace, caller: &mut Caller) -> Result<Answer, Diagnostic> {
        (self.handler.call)(arguments, workspace, caller)
    }
}

pub(crate) fn unknown_tool<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Diagnostic {
    let known: Vec<_> = known.collect();
    let guess = nearest(name, known.iter().copied()).map_or(String::new(), |name| format!("did you mean `{name}`? "));
    let hint = format!("{guess}the tools are {}", known.join(", "));
    Diagnostic::error("unknown_tool", format!("there is no tool `{name}` here"), hint)
}

/// Every tool, as a Markdown table.
pub fn tool_table() -> String {
    let row = |tool: &Tool| {
        let schema = tool.schema();
        let arguments = schema::argument_names(&schema).join(", ");
        let changes = if tool.mutating { "yes" } else { "no" };
        format!("| `{}` | {arguments} | {changes} | {} |\n", tool.name, tool.description)
    };
    let rows: String = TOOLS.iter().map(row).collect();
    format!("| Tool | Arguments | Changes | What it does |\n|---|---|---|---|\n{rows}")
}

/// Looks at the design before a change (unless that replaces it whole) and after, and refuses the change with an error.
type Guard<'a> = &'a mut dyn FnMut(Option<&Scene>, &Scene) -> Result<(), Diagnostic>;

/// Who calls a tool, and what they want to hear while it works.
pub struct Caller<'a> {
    /// The author in the history, and the version that a change must still find current.
    pub commit: Commit<'a>,
    /// Hears of each frame of an export, and cancels it by breaking.
    pub observe: Option<&'a mut dyn FnMut(Progress) -> ControlFlow<()>>,
    pub(crate) guard: Option<Guard<'a>>,
}

impl<'a> Caller<'a> {
    pub fn new(commit: Commit<'a>) -> Self {
        Self { commit, observe: None, guard: None }
    }
}

/// What a tool gives back.
#[derive(Debug, Clone)]
pub struct Answer {
    /// An object, or a string that is meant to be read as it is.
    pub data: Value,
    pub pictures: Vec<Picture>,
}

impl Answer {
    pub(crate) fn new(data: impl Serialize) -> Self {
        Self { data: json!(data), pictures: Vec::new() }
    }

    pub(crate) fn showing(mut self, frame: &Frame) -> Self {
        self.pictures.push(Picture { media_type: "image/png", bytes: keyvis_export::encode_png(frame) });
        self
    }

    /// The data for a model's context: no nulls, no long fractions, and no list of hundreds.
    pub fn text(&self) -> String {
        match &self.data {
            Value::String(text) => text.clone(),
            data => compact(data).to_string(),
        }
    }
}

impl From<Diagnostic> for Answer {
    fn from(error: Diagnostic) -> Self {
        Self::new(json!({ "error": error.code, "message": error.message, "hint": error.hint, "span": error.span }))
    }
}

fn compact(value: &Value) -> Value {
    const LONGEST_LIST: usize = 120;
    match value {
        Value::Object(fields) => {
            let kept = fields.iter().filter(|(_, value)| !value.is_null());
            Value::Object(kept.map(|(name, value)| (name.clone(), compact(value))).collect())
        }
        Value::Array(items) => {
            let rest = (items.len() > LONGEST_LIST).then(|| json!(format!("and {} more", items.len() - LONGEST_LIST)));
            items.iter().take(LONGEST_LIST).map(compact).chain(rest).collect()
        }
        Value::Number(number) if number.is_f64() => {
            let rounded = (number.as_f64().unwrap_or_default() * 1000.0).round() / 1000.0;
            if rounded.fract() == 0.0 { json!(rounded as i64) } else { json!(rounded) }
        }
        other => other.clone(),
    }
}
