//! The results as one HTML page that needs no other file.

use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::{Case, Picture, Results, Status, escape};

pub const FILE: &str = "index.html";
const TEMPLATE: &str = include_str!("page.html");

/// Whether [`html`] wrote the file at `path`.
pub fn is_report(path: &Path) -> bool {
    let (start, _) = TEMPLATE.split_once("{tally}").expect("the template has the slot");
    path.ends_with(FILE) && std::fs::read(path).is_ok_and(|file| file.starts_with(start.as_bytes()))
}

/// Failures come first.
pub fn html(results: &Results) -> String {
    let (passed, failed): (Vec<_>, Vec<_>) = results.cases.iter().partition(|case| case.status == Status::Passed);
    let orphans = results.orphans.iter().map(|name| section(name, "orphan", "<p>Approved, but it has no input.</p>"));
    let sections: String = failed.into_iter().map(case).chain(orphans).chain(passed.into_iter().map(case)).collect();
    // The sections go in last, so that nothing in them is taken for a slot.
    TEMPLATE.replace("{tally}", &results.tally()).replace("{sections}", &sections)
}

fn section(name: &str, status: &str, content: &str) -> String {
    format!("<section class=\"{status}\"><h2>{} <small>{status}</small></h2>{content}</section>\n", escape(name))
}

fn case(case: &Case) -> String {
    let cause = matches!(case.status, Status::Missing | Status::Broken).then(|| case.summary.clone());
    let facts =
        cause.into_iter().chain(case.changed_fonts.iter().cloned()).chain(case.changes.iter().map(ToString::to_string));
    let facts: String = facts.map(|fact| format!("<li>{}</li>", escape(&fact))).collect();
    let pictures: String = case.pictures.iter().map(picture).collect();
    section(&case.name, &case.status.to_string(), &format!("<ul>{facts}</ul>{pictures}"))
}

fn picture(picture: &Picture) -> String {
    let Picture { label, message, approved, current, difference } = picture;
    let figure = |(name, png): (&str, Option<&Vec<u8>>)| {
        let image = format!(r#"<img alt="{name}" src="data:image/png;base64,{}">"#, BASE64_STANDARD.encode(png?));
        Some(format!(r#"<figure class="{name}"><figcaption>{name}</figcaption>{image}</figure>"#))
    };
    let figures = [("approved", approved.as_ref()), ("current", Some(current)), ("difference", difference.as_ref())];
    let figures: String = figures.into_iter().filter_map(figure).collect();
    let (class, slider) = match difference {
        Some(_) => ("pictures pair", r#"<input type="range" aria-label="Share of the approved picture shown">"#),
        None => ("pictures", ""),
    };
    format!(r#"<h3>{label}: {}</h3><div class="{class}">{figures}{slider}</div>"#, escape(message))
}
