//! The prefixes, such as `md:` and `first:`, that say when a utility applies.

use super::Version;
use super::theme::{Theme, key};
use super::value::{decode, split_outside};
use crate::parse::number::pixels;
use crate::parse::read;

/// In Tailwind's order. Those of states that a still never shows, such as `hover`, are left out.
const FIXED: &[(&str, &str)] = &[
    ("*", ":is(& > *)"),
    ("**", ":is(& *)"),
    ("first-letter", "::first-letter"),
    ("first-line", "::first-line"),
    ("marker", "::marker"),
    ("placeholder", "::placeholder"),
    ("before", "::before"),
    ("after", "::after"),
    ("first", "&:first-child"),
    ("last", "&:last-child"),
    ("only", "&:only-child"),
    ("odd", "&:nth-child(odd)"),
    ("even", "&:nth-child(even)"),
    ("first-of-type", "&:first-of-type"),
    ("last-of-type", "&:last-of-type"),
    ("only-of-type", "&:only-of-type"),
    ("open", "&[open]"),
    ("checked", "&:checked"),
    ("placeholder-shown", "&:placeholder-shown"),
    ("required", "&:required"),
    ("valid", "&:valid"),
    ("invalid", "&:invalid"),
    ("read-only", "&:read-only"),
    ("empty", "&:empty"),
    ("enabled", "&:enabled"),
    ("disabled", "&:disabled"),
    ("motion-safe", "@media all"),
    ("portrait", "@media (orientation: portrait)"),
    ("landscape", "@media (orientation: landscape)"),
    ("ltr", "&:where(:dir(ltr))"),
    ("rtl", "&:where(:dir(rtl))"),
];

/// Where a variant sorts: a rule with a later one wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    Relation,
    Fixed(usize),
    Attribute,
    /// A narrower limit is later.
    Below(std::cmp::Reverse<u32>),
    From(u32),
    Dark,
    Arbitrary,
}

/// An at-rule, a pseudo-element, or a selector with `&`. `None` for one that never applies.
pub(super) fn variant(name: &str, theme: &Theme) -> Option<(Rank, String)> {
    if name == "**" && theme.version == Version::Three {
        return None;
    }
    if let Some(place) = FIXED.iter().position(|(known, _)| *known == name) {
        return Some((Rank::Fixed(place), FIXED[place].1.to_owned()));
    }
    if name == "dark" {
        return Some((Rank::Dark, theme.dark.clone()?));
    }
    if let Some(written) = bracketed(name) {
        let is_whole = written.contains('&') || written.starts_with('@');
        return Some((Rank::Arbitrary, if is_whole { written } else { format!("&:is({written})") }));
    }
    size(name, theme).or_else(|| compound(name, theme))
}

fn bracketed(text: &str) -> Option<String> {
    Some(decode(text.strip_prefix('[')?.strip_suffix(']')?))
}

/// `md`, `max-md` and `min-[40rem]`, and with `@`, the same of a container.
fn size(name: &str, theme: &Theme) -> Option<(Rank, String)> {
    let (rule, namespace, name) =
        name.strip_prefix('@').map_or(("media", "breakpoint", name), |name| ("container", "container", name));
    let (name, container) = name.split_once('/').unwrap_or((name, ""));
    let limit = name.strip_prefix("max-").or(name.strip_prefix("min-")).unwrap_or(name);
    let width = bracketed(limit).or_else(|| theme.get(&key(namespace, limit)).map(str::to_owned))?;
    let order = read(&width, pixels)? as u32;
    let (rank, comparison) =
        if name.starts_with("max-") { (Rank::Below(std::cmp::Reverse(order)), "<") } else { (Rank::From(order), ">=") };
    Some((rank, format!("@{rule} {container} (width {comparison} {width})")))
}

/// One that holds another, or a value: `group-first`, `has-[img]`, `data-[open=yes]`.
fn compound(name: &str, theme: &Theme) -> Option<(Rank, String)> {
    let (kind, rest) = name.split_once('-')?;
    let inner =
        |name: &str| variant(name, theme).map(|(_, selector)| selector).filter(|selector| selector.contains('&'));
    let selector = match kind {
        "group" | "peer" => {
            let parts = split_outside(rest, '/');
            let marker = parts.get(1).map_or(format!(".{kind}"), |label| format!(".{kind}\\/{label}"));
            let marker = if theme.version == Version::Four { format!(":where({marker})") } else { marker };
            let relation = if kind == "peer" { "~" } else { "" };
            return Some((Rank::Relation, format!("&:is({} {relation} *)", inner(parts[0])?.replace('&', &marker))));
        }
        "not" | "nth" if theme.version == Version::Three => return None,
        "not" => {
            return Some((
                Rank::Relation,
                format!("&:not({})", inner(rest).map_or(":hover".to_owned(), |it| it.replace('&', "*"))),
            ));
        }
        "has" => format!("&:has({})", bracketed(rest).or_else(|| Some(inner(rest)?.replace('&', "*")))?),
        "aria" => format!("&[aria-{}]", bracketed(rest).unwrap_or_else(|| format!("{rest}=true"))),
        "data" => format!("&[data-{}]", bracketed(rest).unwrap_or_else(|| rest.to_owned())),
        "nth" => {
            let (function, index) =
                rest.strip_prefix("last-").map_or(("nth-child", rest), |index| ("nth-last-child", index));
            format!(
                "&:{function}({})",
                bracketed(index).or_else(|| index.parse::<u32>().ok().map(|_| index.to_owned()))?
            )
        }
        "supports" => format!("@supports ({})", bracketed(rest)?),
        _ => return None,
    };
    Some((Rank::Attribute, selector))
}
