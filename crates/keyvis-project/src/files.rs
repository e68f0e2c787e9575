//! The plain files that people write: pages, briefs, stances and lists of edits.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use keyvis_scene::{Brief, Diagnostic, Edit, Stance, nearest};
use serde::Deserialize;
use serde_json::Value;

/// Reads a file, or standard input if `path` is `-`.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = Vec::new();
    let read = if path.as_os_str() == "-" {
        io::stdin().read_to_end(&mut bytes)
    } else {
        File::open(path).and_then(|mut file| file.read_to_end(&mut bytes))
    };
    read.map(|_| bytes).map_err(|error| {
        let (cause, hint) = match error.kind() {
            io::ErrorKind::NotFound => ("there is no such file".to_owned(), "check the path"),
            io::ErrorKind::IsADirectory => ("it is a folder".to_owned(), "name a file"),
            _ => (error.to_string(), ""),
        };
        Diagnostic::error("unreadable", format!("cannot read {}: {cause}", path.display()), hint)
    })
}

/// [`read_bytes`], as text.
pub fn read_text(path: &Path) -> Result<String, Diagnostic> {
    keyvis_compile::decode(&read_bytes(path)?)
}

/// Replaces a file whole, and returns only once that would survive a power cut.
pub(crate) fn write_durably(path: &Path, contents: &[u8]) -> Result<(), Diagnostic> {
    let folder = crate::folder_of(path);
    let write = || {
        fs::create_dir_all(folder)?;
        let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        file.write_all(contents)?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        // Only Unix can open a folder, and only there does a rename need this.
        if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
    };
    write().map_err(|error| unwritable(path, &error))
}

pub(crate) fn write_json(path: &Path, value: &impl serde::Serialize) -> Result<(), Diagnostic> {
    let json = serde_json::to_string_pretty(value).expect("briefs and stances have only string keys") + "\n";
    write_durably(path, json.as_bytes())
}

pub(crate) fn unwritable(path: &Path, error: &io::Error) -> Diagnostic {
    let hint = "nothing was changed; check the free space and the permissions";
    Diagnostic::error("unwritable", format!("cannot write {}: {error}", path.display()), hint)
}

pub fn read_brief(path: &Path) -> Result<Brief, Diagnostic> {
    read_text(path).and_then(|json| parse_brief(&json)).map_err(|error| naming(path, error))
}

/// Says which file is at fault, where the reader would otherwise blame the page.
fn naming(path: &Path, error: Diagnostic) -> Diagnostic {
    let line = error.span.map_or(String::new(), |span| format!(", line {}", span.line));
    match &*error.code {
        "unreadable" => Diagnostic { span: None, ..error },
        _ => Diagnostic { message: format!("{}{line}: {}", path.display(), error.message), span: None, ..error },
    }
}

/// What a Markdown code fence holds, if `text` is one as a chat gives it; or else all of `text`.
pub(crate) fn unfenced(text: &str) -> &str {
    let inside = text.trim().strip_prefix("```").and_then(|rest| rest.strip_suffix("```"));
    // From the line break on, so that lines keep their numbers.
    inside.and_then(|inside| Some(&inside[inside.find('\n')?..])).unwrap_or(text)
}

/// Reads a brief from JSON.
pub fn parse_brief(json: &str) -> Result<Brief, Diagnostic> {
    let hint = "a brief is a JSON object such as {\"goal\": \"…\", \"stance\": \"kinetic-poster\"}";
    let refuse = |cause: String| Diagnostic::error("bad_brief", format!("the brief is not valid: {cause}"), hint);
    let json = unfenced(json);
    if !json.trim_start().starts_with('{') {
        return Err(refuse("it is not a JSON object".to_owned()));
    }
    let brief: Brief = serde_json::from_str(json).map_err(|error| refuse(error.to_string()))?;
    match brief.motion.max_duration_ms {
        Some(budget) if budget <= 0.0 => Err(refuse("maxDurationMs must be more than 0".to_owned())),
        _ => Ok(brief),
    }
}

/// Reads a JSON array of edits, or a single one.
pub fn parse_edits(json: &str) -> Result<Vec<Edit>, Diagnostic> {
    const EXAMPLE: &str = r#"write a JSON array such as [{"op": "set_text", "id": "headline", "text": "New words"}]"#;
    let edits = match serde_json::from_str(unfenced(json)) {
        Ok(Value::Array(edits)) => edits,
        Ok(edit) => vec![edit],
        Err(error) => return Err(Diagnostic::error("bad_edit", format!("the edits are not JSON: {error}"), EXAMPLE)),
    };
    let parse = |(index, edit): (usize, &Value)| {
        Edit::deserialize(edit).map_err(|error| {
            let op = edit["op"].as_str().map_or(String::new(), |op| format!(" ({op})"));
            let cause = error.to_string().replace("unknown variant", "unknown value");
            let hint = likely_name(&cause).map_or(EXAMPLE.to_owned(), |name| format!("did you mean `{name}`?"));
            Diagnostic::error("bad_edit", format!("edit {}{op}: {cause}", index + 1), hint)
        })
    };
    edits.iter().enumerate().map(parse).collect()
}

/// From serde's "unknown field `a`, expected one of `b`, `c`", the expected name that is nearest.
fn likely_name(cause: &str) -> Option<&str> {
    let mut quoted = cause.strip_prefix("unknown ")?.split('`').skip(1).step_by(2);
    nearest(quoted.next()?, quoted)
}

/// Reads a stance from a JSON file. What it leaves out comes from the one that it `extends`: built in, among `known`,
/// or the default. Its id is the file's name unless it states one.
pub fn read_stance(path: &Path, known: &[Stance]) -> Result<Stance, Diagnostic> {
    let refuse = |error: serde_json::Error| {
        let hint =
            r##"a stance is a JSON object such as {"extends": "kinetic-poster", "palette": {"accent": "#0a7f5a"}}"##;
        Diagnostic::error("bad_stance", format!("the stance {} is not valid: {error}", path.display()), hint)
    };
    let mut fields: serde_json::Map<_, _> =
        serde_json::from_str(&read_text(path).map_err(|error| naming(path, error))?).map_err(refuse)?;
    let parent = fields.remove("extends").map(String::deserialize).transpose().map_err(refuse)?;
    fields.entry("id").or_insert_with(|| path.file_stem().unwrap_or_default().to_string_lossy().into());
    Stance::find(parent.as_deref().unwrap_or(Stance::DEFAULT), known)?.extended(fields.into()).map_err(refuse)
}

/// Reads the `.json` stances in a folder, if there is one. They may extend each other.
pub fn read_stances(folder: &Path) -> Result<Vec<Stance>, Diagnostic> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let is_stance = |path: &Path| {
        let hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        !hidden && path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
    };
    let mut waiting: Vec<_> = paths.filter(|path| is_stance(path)).collect();
    waiting.sort();
    let mut stances = Vec::new();
    while let Some(first) = waiting.first() {
        // If none can be read yet, the first one says why.
        let ready = waiting.iter().find(|path| read_stance(path, &stances).is_ok()).unwrap_or(first).clone();
        stances.push(read_stance(&ready, &stances)?);
        waiting.retain(|path| *path != ready);
    }
    Ok(stances)
}
