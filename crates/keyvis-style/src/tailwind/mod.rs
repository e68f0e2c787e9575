//! Tailwind's classes, for pages that load its script.
//!
//! The utilities and both default themes are data in `protocol/tailwind`. Tests hold the result to what the real
//! packages give.

mod class;
mod directives;
mod theme;
mod utility;
mod value;
mod variant;

use std::collections::BTreeMap;

use keyvis_scene::{Diagnostic, Diagnostics, Span};
use rustc_hash::FxHashMap;

use crate::css::collect::{Collector, Context};
use crate::css::rules::Origin;
use crate::css::sheet::{Cutter, Item};
use crate::dom::Document;
use crate::limits::{CssTally, MAX_CLASSES, exceeded};
use class::Class;
use theme::Theme;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Version {
    Three,
    Four,
}

impl Version {
    pub fn of_script(url: &str) -> Option<Self> {
        if url.contains("@tailwindcss/browser") {
            Some(Self::Four)
        } else {
            url.contains("cdn.tailwindcss.com").then_some(Self::Three)
        }
    }

    fn digit(self) -> char {
        if self == Self::Three { '3' } else { '4' }
    }
}

/// The sheet that Tailwind's script would add to a page.
pub(crate) struct Tailwind {
    theme: Theme,
    /// In Tailwind's order, each with the first element that has it.
    classes: Vec<(Class, Option<Span>)>,
    /// Each `<style type="text/tailwindcss">`, as plain CSS.
    sheets: Vec<(String, Option<Span>)>,
}

impl Tailwind {
    /// `None` if the page does not load Tailwind.
    pub fn of(document: &Document, diagnostics: &mut Diagnostics) -> Result<Option<Self>, Diagnostic> {
        let mut styles =
            document.elements().filter(|(_, it)| it.tag == "style" && it.attribute("type") == Some("text/tailwindcss"));
        let Some(mut theme) = Theme::of(document, diagnostics) else {
            let message = "<style type=\"text/tailwindcss\"> was ignored, since the page does not load Tailwind";
            let hint =
                "add <script src=\"https://cdn.tailwindcss.com\"></script>, or write plain CSS in a plain <style>";
            let warning = |span| Diagnostic::warning("tailwind_missing", message, hint).at(span);
            diagnostics.extend(styles.next().map(|(_, style)| warning(style.span.clone())));
            return Ok(None);
        };
        let (mut sources, mut sheets, mut tally) = (Vec::new(), Vec::new(), CssTally::default());
        for (id, style) in styles {
            let css = document.text_content(id);
            tally.add(&css)?;
            sources.push((theme.take_definitions(&css), style.css_span.clone()));
        }
        for (css, span) in sources {
            let css = theme.expand(&css, span.as_ref(), diagnostics);
            tally.add(&css)?;
            sheets.push((css, span));
        }
        let mut names = FxHashMap::default();
        for (name, span) in
            document.elements().flat_map(|(_, element)| element.classes().map(|name| (name, &element.span)))
        {
            names.entry(name).or_insert(span);
            if names.len() > MAX_CLASSES {
                return Err(exceeded(
                    "the page has too many different classes",
                    MAX_CLASSES,
                    "use style attributes for one-off values",
                )
                .at(span.clone()));
            }
        }
        let mut classes: Vec<_> =
            names.into_iter().filter_map(|(name, span)| Some((Class::parse(name, &theme)?, span.clone()))).collect();
        classes.sort_by(|a, b| a.0.order.cmp(&b.0.order));
        Ok(Some(Self { theme, classes, sheets }))
    }

    pub fn add_to(self, collector: &mut Collector) -> Result<(), Diagnostic> {
        let Self { theme, classes, sheets } = &self;
        let is_four = theme.version == Version::Four;
        let author = Context::new(Origin::Author);
        let [variables, base, _, utilities] = ["theme", "base", "components", "utilities"]
            .map(|name| if is_four { collector.in_layer(name, &author) } else { author.clone() });
        let own_base = if is_four {
            include_str!("../../../../protocol/tailwind/base-4.css")
        } else {
            include_str!("../../../../protocol/tailwind/base-3.css")
        };
        let resets = [include_str!("../../../../protocol/tailwind/base.css"), own_base]
            .map(|css| theme.substitute(css))
            .concat();
        collector.add_text(if theme.preflight { &resets } else { "" }, None, &base)?;
        // Version 3 has no real layers: it moves what is in them before the utilities.
        let mut late = Vec::new();
        for (css, span) in sheets {
            for item in Cutter::new(span.clone(), false).sheet(css) {
                match item {
                    Item::Rule(rule) if !is_four && rule.keyword == "layer" && rule.prelude == "utilities" => {
                        late.extend(rule.body.unwrap_or_default())
                    }
                    Item::Rule(rule) if !is_four && rule.keyword == "layer" => {
                        collector.add_items(rule.body.unwrap_or_default(), &author)?
                    }
                    other => late.push(other),
                }
            }
        }
        let mut written: String = sheets.iter().map(|(css, _)| css.as_str()).collect();
        for (class, span) in classes {
            let rule = theme.substitute(&class.rule());
            collector.diagnostics.extend(class.problem().map(|problem| problem.at(span.clone())));
            collector.add_items(Cutter::pinned(span.clone()).sheet(&rule), &utilities)?;
            written += &rule;
        }
        collector.add_items(late, &author)?;
        if is_four {
            collector.add_text(&theme.variables_for(&written), None, &variables)?;
        }
        self.add_keyframes(collector)?;
        // Registered, they are not inherited.
        let private =
            variable_names(&written).filter(|name| name.starts_with("tw-") && *name != "tw-text-shadow-color");
        for name in private.collect::<std::collections::BTreeSet<_>>() {
            collector.sheets.registrations.entry(format!("--{name}").into()).or_default();
        }
        Ok(())
    }

    /// Tailwind writes only those that a class uses, and then they replace the page's own of the same name.
    fn add_keyframes(&self, collector: &mut Collector) -> Result<(), Diagnostic> {
        let applied = self.sheets.iter().map(|(css, _)| css.as_str());
        let uses: Vec<&str> = self
            .classes
            .iter()
            .map(|(class, _)| class.css.as_str())
            .chain(applied)
            .filter(|css| css.contains("animation:"))
            .collect();
        if uses.is_empty() {
            return Ok(());
        }
        let defaults = Cutter::default().sheet(include_str!("../../../../protocol/tailwind/keyframes.css"));
        let is_used =
            |item: &Item| matches!(item, Item::Rule(rule) if uses.iter().any(|css| css.contains(rule.prelude)));
        let is_redefined = |item: &Item| matches!(item, Item::Rule(rule) if self.sheets.iter().any(|(css, _)| css.contains(&format!("@keyframes {}", rule.prelude))));
        let author = Context::new(Origin::Author);
        collector
            .add_items(defaults.into_iter().filter(|item| is_used(item) && !is_redefined(item)).collect(), &author)?;
        collector.add_text(&self.theme.rules, None, &author)
    }
}

/// The names in each `var(--name)`, without the dashes.
fn variable_names(css: &str) -> impl Iterator<Item = &str> {
    css.split("var(--").skip(1).filter_map(|rest| rest.split([')', ',', ' ']).next())
}

impl Theme {
    /// The default theme of the version that the page loads, with its `tailwind.config` applied.
    fn of(document: &Document, diagnostics: &mut Diagnostics) -> Option<Self> {
        let scripts = || document.elements().filter(|(_, element)| element.tag == "script");
        let (version, loader) =
            scripts().find_map(|(_, script)| Some((Version::of_script(script.attribute("src")?)?, script)))?;
        if let Some((_, plugins)) = loader.attribute("src")?.split_once("plugins=") {
            let message = format!("Tailwind's plugins (`{plugins}`) are not supported, so their classes do nothing");
            diagnostics.push(
                Diagnostic::warning("tailwind_plugin", message, "use core utilities or plain CSS")
                    .at(loader.span.clone()),
            );
        }
        let mut theme = Self::new(version);
        for (code, script) in scripts().map(|(id, script)| (document.text_content(id), script)) {
            if version == Version::Three && code.contains("tailwind.config") {
                diagnostics.extend(theme.configure(&code).err().map(|warning| warning.at(script.span.clone())));
            }
        }
        Some(theme)
    }

    /// A rule that defines the variables of the theme that `css` uses, directly or not.
    fn variables_for(&self, css: &str) -> String {
        let mut used = BTreeMap::new();
        let mut waiting: Vec<&str> = variable_names(css).collect();
        while let Some(name) = waiting.pop() {
            if let Some(value) = self.get(name)
                && used.insert(name, value).is_none()
            {
                waiting.extend(variable_names(value));
            }
        }
        format!(":root {{ {} }}", used.iter().map(|(name, value)| format!("--{name}: {value};")).collect::<String>())
    }
}
