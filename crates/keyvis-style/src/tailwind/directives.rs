//! What `<style type="text/tailwindcss">` holds beyond plain CSS.
//!
//! Directives are replaced in the text, keeping its line breaks, so that later diagnostics name the right line.

use keyvis_scene::{Diagnostic, Diagnostics, Span};

use super::class::Class;
use super::theme::{Theme, closing_bracket};
use super::value::split_outside;

/// Replaces each `@keyword …;`, or `@keyword … { … }`, by what `replace` makes of its prelude and body.
fn rewrite(css: &str, keyword: &str, mut replace: impl FnMut(&str, Option<&str>) -> String) -> String {
    let (mut out, mut rest) = (String::new(), css);
    while let Some((before, after)) = rest.split_once(keyword) {
        let (prelude, tail) = after.split_at(after.find([';', '{', '}']).unwrap_or(after.len()));
        let end = tail.starts_with('{').then(|| closing_bracket(tail).unwrap_or(tail.len()));
        let replacement = replace(prelude.trim(), end.map(|end| &tail[1..end]));
        rest = tail.get(end.map_or(usize::from(tail.starts_with(';')), |end| end + 1)..).unwrap_or_default();
        let lost =
            after[..after.len() - rest.len()].matches('\n').count().saturating_sub(replacement.matches('\n').count());
        out.extend([before, &replacement, &"\n".repeat(lost)]);
    }
    out + rest
}

fn without_comments(css: &str) -> String {
    let mut pieces = css.split("/*");
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |out, piece| {
        let (comment, rest) = piece.split_once("*/").unwrap_or((piece, ""));
        out + &"\n".repeat(comment.matches('\n').count()) + rest
    })
}

impl Theme {
    /// Reads `@theme` and the `dark` variant, and gives the rest.
    pub fn take_definitions(&mut self, css: &str) -> String {
        let css = rewrite(&without_comments(css), "@theme", |_, body| {
            let mut keyframes = String::new();
            let variables = rewrite(body.unwrap_or_default(), "@keyframes", |name, frames| {
                keyframes += &format!("@keyframes {name} {{{}}}", frames.unwrap_or_default());
                String::new()
            });
            let mut used = String::new();
            for (name, value) in
                split_outside(&variables, ';').iter().filter_map(|it| it.trim().strip_prefix("--")?.split_once(':'))
            {
                match name.trim().strip_suffix('*') {
                    Some(namespace) => self.clear(namespace.trim_end_matches('-')),
                    None => {
                        self.set(name.trim().to_owned(), value.split_whitespace().collect::<Vec<_>>().join(" "));
                        used += &format!("var(--{}) ", name.trim());
                    }
                }
            }
            // A variable is defined only if something mentions it, and the page's plain CSS may rely on these.
            format!("/* {used}*/{keyframes}")
        });
        rewrite(&css, "@custom-variant dark", |selector, _| {
            self.dark = selector.strip_prefix('(').and_then(|selector| selector.strip_suffix(')')).map(str::to_owned);
            String::new()
        })
    }

    pub fn expand(&self, css: &str, start: Option<&Span>, diagnostics: &mut Diagnostics) -> String {
        let css = ["@tailwind", "@import \"tailwindcss\"", "@import 'tailwindcss'"]
            .iter()
            .fold(css.to_owned(), |css, keyword| rewrite(&css, keyword, |_, _| String::new()));
        let css = rewrite(&css, "@utility", |name, body| {
            format!("@layer utilities {{ .{name} {{{}}} }}", body.unwrap_or_default())
        });
        let css = rewrite(&css, "@screen", |name, body| {
            format!("@media (width >= theme(--breakpoint-{name})) {{{}}}", body.unwrap_or_default())
        });
        let css = rewrite(&css, "@apply", |names, _| {
            let important = names.ends_with("!important");
            let parse = |name: &str| {
                let class = Class::parse(&if important { format!("!{name}") } else { name.to_owned() }, self);
                let is_harmless = name.contains(':') || HARMLESS.iter().any(|start| name.starts_with(start));
                if class.is_none() && !is_harmless {
                    let message = format!("`@apply {name}` names no Tailwind utility, and was ignored");
                    diagnostics.push(
                        Diagnostic::warning("tailwind_class", message, "write its declarations instead")
                            .at(start.cloned()),
                    );
                }
                class
            };
            let mut classes: Vec<_> =
                names.split_whitespace().filter(|name| *name != "!important").filter_map(parse).collect();
            classes.sort_by(|a, b| a.order.cmp(&b.order));
            classes.iter().map(|class| format!("{};", class.css)).collect()
        });
        self.substitute(&css)
    }
}

/// Utilities that change nothing in a picture, by the start of their names.
const HARMLESS: &[&str] = &[
    "transition",
    "duration-",
    "ease-",
    "delay-",
    "cursor-",
    "select-",
    "pointer-events-",
    "antialiased",
    "scroll-",
    "snap-",
    "resize",
    "transform",
    "filter",
    "backdrop-filter",
    "subpixel-antialiased",
    "touch-",
    "caret-",
    "overscroll-",
];
