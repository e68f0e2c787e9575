//! Says what is lost because scripts never run.

use keyvis_scene::{Diagnostic, Span};

use crate::dom::Document;
use crate::{NodeId, StyledTree, Visibility, tailwind};

/// One warning for each script that a browser would run, besides Tailwind's.
pub(crate) fn ignored_scripts(document: &Document) -> Vec<Diagnostic> {
    let scripts = document.elements().filter(|(_, element)| element.tag == "script");
    let warning = |(id, element): (_, &crate::Element)| {
        let kind = element.attribute("type").unwrap_or_default().trim().to_ascii_lowercase();
        let code = document.text_content(id);
        let first_line = code.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with("//"));
        let name = match element.attribute("src") {
            _ if !(kind.is_empty() || kind == "module" || kind.contains("script") || kind == "text/babel") => {
                return None;
            }
            Some(url) if tailwind::Version::of_script(url).is_some() => return None,
            Some(url) => format!("the script `{url}`"),
            None if first_line.is_none_or(|line| line.starts_with("tailwind.config")) => return None,
            None => "an inline script".to_owned(),
        };
        let hint = "write what it would add as HTML and CSS; animate with data-kv-anim or @keyframes";
        Some(
            Diagnostic::warning("script_ignored", format!("{name} was ignored, since scripts never run"), hint)
                .at(element.span.clone()),
        )
    };
    scripts.filter_map(warning).collect()
}

/// `script` is where the page's first script is.
pub(crate) fn blank_page(tree: &StyledTree, script: Option<Span>) -> Option<Diagnostic> {
    let hint = "put the content in the HTML itself, visible without a class that a script adds";
    let message = "the page is blank because it needs its scripts, which never run";
    (!shows_content(tree, 0)).then(|| Diagnostic::warning("needs_scripts", message, hint).at(script))
}

fn shows_content(tree: &StyledTree, id: NodeId) -> bool {
    let node = &tree[id];
    let is_content = node.text().is_some_and(|text| !text.trim().is_empty())
        || matches!(node.tag(), "img" | "path" | "rect" | "circle");
    let may_show = node.text().is_some() || node.style.opacity > 0.0 || !node.animations.is_empty();
    may_show
        && ((is_content && node.style.visibility == Visibility::Visible)
            || node.children.iter().any(|&child| shows_content(tree, child)))
}
