//! The page of the docs that lists the supported CSS, written from the tables that implement it.

use crate::css::property::{ALIASES, HARMLESS};
use crate::css::shorthand::SHORTHANDS;
use crate::properties::LONGHANDS;

fn listed<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    words.into_iter().map(|word| format!("`{word}`")).collect::<Vec<_>>().join(", ")
}

/// The properties that keyvis reads, as Markdown.
pub fn supported_css() -> String {
    let mut topics: Vec<&str> = LONGHANDS.iter().map(|longhand| longhand.topic).collect();
    topics.dedup();
    let mut page = String::new();
    for topic in topics {
        page += &format!("### {topic}\n\n| Property | Initial | Inherited | Keywords |\n|---|---|---|---|\n");
        for longhand in LONGHANDS.iter().filter(|longhand| longhand.topic == topic) {
            let inherited = if longhand.inherited { "yes" } else { "" };
            page += &format!(
                "| `{}` | `{}` | {inherited} | {} |\n",
                longhand.name,
                longhand.initial,
                listed(longhand.keywords())
            );
        }
        page += "\n";
    }
    let shorthands = listed(SHORTHANDS.iter().map(|shorthand| shorthand.0).chain(["all"]));
    let aliases = listed(ALIASES.iter().map(|alias| alias.0));
    page += &format!("### Shorthands and other names\n\n{shorthands}.\n\n");
    page +=
        &format!("The logical forms of these properties work too, as do their `-webkit-` forms, and {aliases}.\n\n");
    page += "### Ignored without a warning\n\nThese change nothing in a picture, or Chromium ignores them too. ";
    page + &format!(
        "A name that ends in a dash stands for all that start with it.\n\n{}.\n",
        listed(HARMLESS.split_whitespace())
    )
}
