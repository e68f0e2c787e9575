//! Variants from data: one set of edits for each row of a table whose columns are named by id.

use std::collections::{HashMap, HashSet};

use csv::StringRecord;
use keyvis_scene::{Diagnostic, Edit, Element, Scene, nearest};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

/// The column that names each row's output, unless an element has that id, which it then fills as well.
const NAME_COLUMN: &str = "name";
const DELIMITERS: [u8; 4] = *b",;\t|";

/// One row of the table.
#[derive(Debug, Clone, PartialEq)]
pub struct Variant {
    /// Safe in a file name, and unique in the table: the row's `name`, or its number from 1.
    pub name: String,
    pub edits: Vec<Edit>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Variants {
    pub rows: Vec<Variant>,
    /// One for each column that names no element, and for each row with a failed formula.
    pub warnings: Vec<Diagnostic>,
}

/// A column's heading and one row's value in it.
type Row = Vec<(String, String)>;

/// Reads CSV as spreadsheets save it, or a JSON array of objects. A column fills the words of the element with its id,
/// or the picture if that is an `<img>`.
pub fn read_variants(table: &str, scene: &Scene) -> Result<Variants, Diagnostic> {
    let table = crate::files::unfenced(table);
    let is_json = table.trim_start().trim_start_matches('[').trim_start().starts_with(['{', ']']);
    let rows = if is_json { json_rows(table)? } else { csv_rows(table, scene)? };
    if rows.is_empty() {
        return Err(bad_data("it has no rows", "put one row under the column names for each output"));
    }
    let mut seen = HashSet::new();
    let headings: Vec<_> =
        rows.iter().flatten().map(|(heading, _)| heading).filter(|name| seen.insert(*name)).collect();
    let (known, unknown): (Vec<_>, Vec<_>) = headings.into_iter().partition(|name| element(name, scene).is_some());
    if known.is_empty() {
        return Err(no_columns(scene));
    }
    let unknown = unknown.into_iter().filter(|name| !is_name(name)).map(|name| unknown_column(name, scene));
    let warnings =
        unknown.chain(rows.iter().zip(1..).filter_map(|(row, number)| failed_formula(row, number))).collect();
    let mut taken = HashSet::new();
    let variant = |(index, row): (usize, &Row)| Variant {
        name: unique_name(row, index + 1, &mut taken),
        edits: row.iter().filter_map(|(heading, value)| edit(element(heading, scene)?, value)).collect(),
    };
    Ok(Variants { rows: rows.iter().enumerate().map(variant).collect(), warnings })
}

fn edit(element: &Element, value: &str) -> Option<Edit> {
    let (id, value) = (element.id.clone(), value.trim().to_owned());
    match element.tag.as_str() {
        "img" if value.is_empty() => None,
        "img" => Some(Edit::SetImage { id, src: value }),
        _ => Some(Edit::SetText { id, text: value }),
    }
}

/// The element that a heading names: exactly, or else whatever its case, spaces and underscores.
fn element<'a>(heading: &str, scene: &'a Scene) -> Option<&'a Element> {
    let loose = |name: &str| name.trim().to_lowercase().replace([' ', '_', '\u{a0}'], "-");
    let wanted = loose(heading);
    scene
        .element(heading)
        .filter(|element| !crate::is_whole_page(element))
        .or_else(|| scene.elements.iter().find(|element| element.named && loose(&element.id) == wanted))
}

fn is_name(heading: &str) -> bool {
    heading.trim().eq_ignore_ascii_case(NAME_COLUMN)
}

fn unique_name(row: &Row, number: usize, taken: &mut HashSet<String>) -> String {
    const LONGEST: usize = 60;
    let given = row.iter().find(|(heading, _)| is_name(heading)).map_or("", |(_, value)| value);
    let words: Vec<_> =
        given.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty()).collect();
    let mut name = if words.is_empty() { number.to_string() } else { words.join("-").chars().take(LONGEST).collect() };
    // Some file systems take names that differ only in case for the same file.
    while !taken.insert(name.to_lowercase()) {
        name = format!("{name}-{number}");
    }
    name
}

fn json_rows(table: &str) -> Result<Vec<Row>, Diagnostic> {
    const HINT: &str = r#"write an array of objects, such as [{"headline": "New words"}]"#;
    let refuse = |error: serde_json::Error| bad_data(&error.to_string(), HINT);
    let objects: Vec<&RawValue> = if table.trim_start().starts_with('[') {
        serde_json::from_str(table).map_err(refuse)?
    } else {
        serde_json::Deserializer::from_str(table).into_iter().collect::<Result<_, _>>().map_err(refuse)?
    };
    let row = |(object, number): (&RawValue, usize)| {
        let not_an_object = |_| bad_data(&format!("row {number} is not an object"), HINT);
        let values: Map<String, Value> = serde_json::from_str(object.get()).map_err(not_an_object)?;
        // A price of 12.50 keeps its last digit.
        let written: HashMap<String, &RawValue> = serde_json::from_str(object.get()).map_err(not_an_object)?;
        let cell = |(heading, value): (String, Value)| match value {
            Value::Null => None,
            Value::String(text) => Some(Ok((heading, text))),
            Value::Array(_) | Value::Object(_) => {
                Some(Err(bad_data(&format!("the value of `{heading}` is not text"), HINT)))
            }
            Value::Bool(_) | Value::Number(_) => Some(Ok((heading.clone(), written[&heading].get().to_owned()))),
        };
        values.into_iter().filter_map(cell).collect()
    };
    objects.into_iter().zip(1..).map(row).collect()
}

fn records(table: &str, delimiter: u8) -> impl Iterator<Item = StringRecord> {
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(delimiter).has_headers(false).flexible(true);
    reader.from_reader(table.as_bytes()).into_records().flatten()
}

fn is_blank(cell: &str) -> bool {
    cell.trim().is_empty()
}

/// The delimiter, and the headings with their place among the records. The ids tell both, so titles above do no harm.
fn find_headings(table: &str, scene: &Scene) -> Option<(u8, usize, StringRecord)> {
    const LINES_SEARCHED: usize = 50;
    let ids_in = |record: &StringRecord| {
        let ids: HashSet<_> =
            record.iter().filter_map(|cell| element(cell, scene)).map(|element| &element.id).collect();
        ids.len()
    };
    let lines = |delimiter| {
        records(table, delimiter).take(LINES_SEARCHED).enumerate().map(move |(line, record)| (delimiter, line, record))
    };
    let (delimiter, _, most_ids) =
        DELIMITERS.into_iter().flat_map(lines).min_by_key(|(.., record)| std::cmp::Reverse(ids_in(record)))?;
    // A row's values may happen to be ids too. A title is narrower than the table.
    let last_filled = |record: &StringRecord| {
        record.iter().enumerate().filter(|(_, cell)| !is_blank(cell)).map(|(column, _)| column).last()
    };
    lines(delimiter).find(|(.., record)| ids_in(record) > 0 && last_filled(record) >= last_filled(&most_ids))
}

fn csv_rows(table: &str, scene: &Scene) -> Result<Vec<Row>, Diagnostic> {
    let (delimiter, line, headings) = find_headings(table, scene).ok_or_else(|| no_columns(scene))?;

    let mut seen = HashSet::new();
    if let Some(twice) =
        headings.iter().filter_map(|name| element(name, scene)).find(|element| !seen.insert(&element.id))
    {
        return Err(bad_data(&format!("two columns are named `{}`", twice.id), "keep one of them"));
    }
    if table.matches('"').count() % 2 == 1 && records(table, delimiter).last().is_some_and(|record| runs_on(&record)) {
        return Err(bad_data("a quote is opened and never closed", "close it, or save the file again"));
    }
    let row = |record: StringRecord| {
        if record.iter().skip(headings.len()).any(|cell| !is_blank(cell)) {
            let line = record.position().map_or(0, csv::Position::line);
            let cause = format!("line {line} has {} values under {} column names", record.len(), headings.len());
            return Err(bad_data(&cause, &format!("put quotes around a value that holds `{}`", delimiter as char)));
        }
        let cell = |(column, heading): (usize, &str)| match record.get(column).unwrap_or("").replace("\r\n", "\n") {
            value if is_blank(heading) => (!is_blank(&value)).then(|| (format!("#{}", column + 1), value)),
            value => Some((heading.to_owned(), value)),
        };
        Ok(headings.iter().enumerate().filter_map(cell).collect())
    };
    let filled =
        records(table, delimiter).skip(line + 1).filter(|record| !record.iter().all(is_blank) && *record != headings);
    filled.map(row).collect()
}

/// Whether a record's last value took in the line break that ends the file.
fn runs_on(record: &StringRecord) -> bool {
    record.iter().next_back().is_some_and(|value| value.contains('\n'))
}

fn named_ids(scene: &Scene) -> impl Iterator<Item = &str> {
    scene.elements.iter().filter(|element| element.named).map(|element| element.id.as_str())
}

fn unknown_column(heading: &str, scene: &Scene) -> Diagnostic {
    let hint = nearest(heading, named_ids(scene)).map(|id| format!("did you mean `{id}`?"));
    let hint = hint.unwrap_or_else(|| "`keyvis inspect` lists the ids".to_owned());
    Diagnostic::warning("unknown_column", format!("the column `{heading}` names no element, and is left out"), hint)
}

fn failed_formula(row: &Row, number: usize) -> Option<Diagnostic> {
    const FAILURES: [&str; 7] = ["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#ERROR!"];
    let (heading, value) = row.iter().find(|(_, value)| FAILURES.contains(&value.trim()))?;
    let message = format!("row {number} has {value} under `{heading}`, which is shown as it is");
    Some(Diagnostic::warning("failed_formula", message, "mend the formula in the spreadsheet"))
}

fn no_columns(scene: &Scene) -> Diagnostic {
    let ids: Vec<_> =
        named_ids(scene).filter(|id| scene.element(id).is_some_and(|found| found.text.is_some())).take(8).collect();
    bad_data(
        "no column is named by the id of an element",
        &format!("name the columns by id, such as {}", ids.join(", ")),
    )
}

fn bad_data(cause: &str, hint: &str) -> Diagnostic {
    Diagnostic::error("bad_data", format!("cannot use the data: {cause}"), hint)
}
