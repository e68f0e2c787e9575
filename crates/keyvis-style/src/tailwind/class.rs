//! One class, with its variants, as a CSS rule.

use keyvis_scene::Diagnostic;

use super::Version;
use super::theme::Theme;
use super::utility::utility;
use super::value::split_outside;
use super::variant::{Rank, variant};
use crate::limits::MAX_CSS_DEPTH;
use crate::parse::number::pixels;
use crate::parse::read;

pub(super) struct Class {
    name: String,
    /// The variants from the latest, the utility, and the name.
    pub order: (Vec<Rank>, (usize, usize), String),
    /// What goes inside a rule for the class: declarations, and rules nested with `&`. Empty if it is not supported.
    pub css: String,
}

impl Class {
    /// `None` for a class that is not Tailwind's, or that never applies to a still.
    pub fn parse(name: &str, theme: &Theme) -> Option<Self> {
        let mut parts = Some(split_outside(name, ':')).filter(|parts| parts.len() < MAX_CSS_DEPTH / 4)?;
        let marked = parts.pop()?;
        let bare = marked.strip_prefix('!').or(marked.strip_suffix('!').filter(|_| theme.version == Version::Four));
        let is_tame = |variant: &&str| variant.matches('-').count() < MAX_CSS_DEPTH;
        let mut variants =
            parts.into_iter().map(|name| variant(Some(name).filter(is_tame)?, theme)).collect::<Option<Vec<_>>>()?;
        let utility = utility(bare.unwrap_or(marked), theme)?;
        let mut css = utility.css;
        if marked == "container" {
            css += &container(theme);
        }
        if bare.is_some() && !css.contains('{') {
            css = split_outside(&css, ';').iter().map(|declaration| format!("{declaration} !important;")).collect();
        }
        // Version 4 reads variants from the outermost, and version 3 from the innermost.
        if theme.version == Version::Four {
            variants.reverse();
        }
        variants.sort_by_key(|(_, wrapper)| !wrapper.starts_with("::"));
        let css =
            variants.iter().filter(|_| !css.is_empty()).fold(css.clone(), |css, (_, wrapper)| wrap(&css, wrapper));
        let mut ranks: Vec<Rank> = variants.iter().map(|(rank, _)| *rank).collect();
        ranks.sort_by(|a, b| b.cmp(a));
        let sort_name = if theme.version == Version::Four { with_padded_numbers(name) } else { name.to_owned() };
        Some(Self { name: name.to_owned(), order: (ranks, utility.rank, sort_name), css })
    }

    pub fn rule(&self) -> String {
        let mut selector = String::from(".");
        cssparser::serialize_identifier(&self.name, &mut selector).expect("writing to memory cannot fail");
        format!("{selector} {{ {} }}", self.css)
    }

    pub fn problem(&self) -> Option<Diagnostic> {
        let message = || format!("the Tailwind class `{}` is not supported and was ignored", self.name);
        self.css
            .is_empty()
            .then(|| Diagnostic::warning("tailwind_class", message(), "write the CSS itself, as in [mask-image:…]"))
    }
}

fn wrap(css: &str, wrapper: &str) -> String {
    match wrapper {
        "::before" | "::after" => format!("&{wrapper} {{ content: var(--tw-content, ''); {css} }}"),
        "::marker" => format!("& ::marker, &::marker {{ {css} }}"),
        _ if wrapper.starts_with("::") => format!("&{wrapper} {{ {css} }}"),
        _ => format!("{wrapper} {{ {css} }}"),
    }
}

/// The `container` class is as wide as the last breakpoint that fits.
fn container(theme: &Theme) -> String {
    let mut widths: Vec<_> = theme.entries("breakpoint").filter_map(|(_, width)| read(width, pixels)).collect();
    widths.sort_by(f32::total_cmp);
    let steps: String =
        widths.iter().map(|width| format!("@media (width >= {width}px) {{ max-width: {width}px }}")).collect();
    format!("; {steps} {}", theme.container)
}

/// Makes `p-2` sort before `p-10`.
fn with_padded_numbers(name: &str) -> String {
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).map(String::from_utf8_lossy);
    runs.map(|run| if run.starts_with(|c: char| c.is_ascii_digit()) { format!("{run:0>8}") } else { run.into_owned() })
        .collect()
}
