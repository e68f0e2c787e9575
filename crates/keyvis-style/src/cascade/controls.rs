//! What form controls and other special elements show in place of their children.

use crate::dom::{Document, DomId, Element};

pub(crate) enum Shown<'a> {
    Children(&'a [DomId]),
    /// With no `::before` or `::after`.
    Text(String),
    Placeholder(String),
    /// Boxes that the browser makes, and the page may style.
    Parts,
    /// A `<details>` that is not open, with its `<summary>`.
    Closed(Option<DomId>),
    /// `all` has a line for each option: unseen, they give a `<select>` its width.
    Choice {
        chosen: String,
        all: String,
    },
}

pub(crate) fn shown<'a>(document: &'a Document, id: DomId, element: &Element) -> Shown<'a> {
    let children = document.children(id);
    match element.tag.as_str() {
        "input" => input(element),
        "textarea" => field(document.text_content(id), element),
        "select" => {
            let options = || {
                document
                    .descendants(id)
                    .filter_map(|id| Some((id, document.element(id).filter(|it| it.tag == "option")?)))
            };
            let chosen = options().filter(|(_, option)| option.has_attribute("selected")).last();
            let chosen = chosen.or_else(|| options().find(|(_, option)| !option.has_attribute("disabled")));
            let label = |(id, _)| document.text_content(id).split_whitespace().collect::<Vec<_>>().join(" ");
            Shown::Choice {
                chosen: chosen.map(label).unwrap_or_default(),
                all: options().map(label).collect::<Vec<_>>().join("\n"),
            }
        }
        "details" if !element.has_attribute("open") => {
            let summary = document.child_elements(id).find(|(_, child)| child.tag == "summary");
            Shown::Closed(summary.map(|(summary, _)| summary))
        }
        "progress" => Shown::Parts,
        "img" | "br" | "wbr" | "canvas" | "video" | "audio" | "iframe" | "embed" | "object" | "meter" => {
            Shown::Text(String::new())
        }
        _ => Shown::Children(children),
    }
}

fn input<'a>(element: &Element) -> Shown<'a> {
    let value = element.attribute("value");
    let or = |default: &str| Shown::Text(value.unwrap_or(default).to_owned());
    match element.input_type().unwrap_or_default().as_str() {
        "checkbox" | "radio" => Shown::Children(&[]),
        "range" | "file" => Shown::Parts,
        "color" | "image" => Shown::Text(String::new()),
        "submit" => or("Submit"),
        "reset" => or("Reset"),
        "button" => or(""),
        "date" => Shown::Text(match value.unwrap_or_default().split('-').collect::<Vec<_>>()[..] {
            [year, month, day] => format!("{month}/{day}/{year}"),
            _ => "mm/dd/yyyy".to_owned(),
        }),
        "time" => Shown::Text(value.and_then(twelve_hour).unwrap_or_else(|| "--:-- --".to_owned())),
        "password" => field("•".repeat(value.unwrap_or_default().chars().count()), element),
        _ => field(value.unwrap_or_default().replace(['\n', '\r'], ""), element),
    }
}

fn twelve_hour(time: &str) -> Option<String> {
    let (hour, rest) = time.split_once(':')?;
    let hour = hour.parse::<u8>().ok().filter(|hour| *hour < 24)?;
    Some(format!("{:02}:{rest} {}", (hour + 11) % 12 + 1, if hour < 12 { "AM" } else { "PM" }))
}

fn field<'a>(value: String, element: &Element) -> Shown<'a> {
    match element.attribute("placeholder") {
        Some(placeholder) if value.is_empty() => Shown::Placeholder(placeholder.to_owned()),
        _ => Shown::Text(value),
    }
}
