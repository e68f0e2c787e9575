//! Finds a class in the table of utilities, and writes its declarations.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::Version;
use super::theme::{Theme, key};
use super::value::{Arbitrary, decode, faded, split_outside, tinted};

/// One prefix of a line of the table.
struct Entry {
    /// Its place in Tailwind's output.
    rank: usize,
    versions: &'static str,
    parameters: &'static str,
    values: &'static str,
    declarations: &'static str,
}

#[derive(Default)]
struct Table {
    by_prefix: FxHashMap<&'static str, Vec<Entry>>,
    value_sets: FxHashMap<&'static str, &'static str>,
    shared_declarations: Vec<(&'static str, &'static str)>,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let mut table = Table::default();
    let mut ranks = 0..;
    for line in
        include_str!("../../../../protocol/tailwind/utilities.txt").lines().filter(|line| !line.starts_with('#'))
    {
        if let [versions, prefixes, values, declarations] = line.split('|').map(str::trim).collect::<Vec<_>>()[..] {
            for (prefix, rank) in prefixes.split(' ').zip(&mut ranks) {
                let (prefix, parameters) = prefix.split_once('=').unwrap_or((prefix, ""));
                table.by_prefix.entry(prefix).or_default().push(Entry {
                    rank,
                    versions,
                    parameters,
                    values,
                    declarations,
                });
            }
        } else {
            table.value_sets.extend(line.split_once(" = "));
            table.shared_declarations.extend(line.split_once(" : "));
        }
    }
    table
});

pub(super) struct Utility {
    /// The place of its line, and of its word in a line that has only words.
    pub rank: (usize, usize),
    /// Empty if it is not supported.
    pub css: String,
}

/// A class without its variants, cut after one of its possible prefixes.
#[derive(Clone, Copy)]
struct Candidate<'a> {
    theme: &'a Theme,
    /// With its modifier.
    whole: &'a str,
    value: &'a str,
    /// What follows a slash.
    modifier: Option<&'a str>,
    arbitrary: Option<&'a Arbitrary>,
    /// No line claimed the arbitrary value by its type, so one that takes anything may have it.
    is_last_resort: bool,
}

pub(super) fn utility(class: &str, theme: &Theme) -> Option<Utility> {
    if let Some((property, value)) = class.strip_prefix('[').and_then(|inner| inner.strip_suffix(']')?.split_once(':'))
    {
        return (!class.contains(['{', '}']))
            .then(|| Utility { rank: (usize::MAX, 0), css: format!("{property}: {}", decode(value)) });
    }
    let (is_negative, class) = class.strip_prefix('-').map_or((false, class), |class| (true, class));
    let name_end = class.find(['[', '(', '/']).unwrap_or(class.len());
    let cuts = class[..name_end].rmatch_indices('-').map(|(at, _)| (&class[..at], &class[at + 1..]));
    let bare = (&class[..name_end], &class[name_end..]);
    let splits = [(".", class)].into_iter().chain((!bare.1.starts_with(['[', '('])).then_some(bare)).chain(cuts);
    splits.filter_map(|(prefix, whole)| Some((TABLE.by_prefix.get(prefix)?, whole))).find_map(|(entries, whole)| {
        let (value, modifier) = match split_outside(whole, '/')[..] {
            [value] => (value, None),
            [value, modifier] => (value, Some(modifier)),
            _ => return None,
        };
        let arbitrary = Arbitrary::parse(value, theme.version);
        [false, true].into_iter().filter(|&last| !last || arbitrary.is_some()).find_map(|is_last_resort| {
            let candidate = Candidate { theme, whole, value, modifier, arbitrary: arbitrary.as_ref(), is_last_resort };
            entries.iter().find_map(|entry| candidate.fit(entry, is_negative))
        })
    })
}

impl Candidate<'_> {
    fn fit(&self, entry: &Entry, is_negative: bool) -> Option<Utility> {
        if !entry.versions.contains(self.theme.version.digit()) {
            return None;
        }
        let mut sources = Vec::new();
        self.sources(entry.values, &mut sources);
        let takes_modifier =
            self.theme.version == Version::Four && ["{in}", "{tinted"].iter().any(|it| entry.declarations.contains(it));
        let resolve =
            |(place, source): (usize, &&'static str)| Some((place, *source, self.resolve(source, takes_modifier)?));
        let (place, source, value) = sources.iter().enumerate().find_map(resolve)?;
        let value = match value {
            _ if is_negative && !sources.contains(&"-") => return None,
            value if is_negative => format!("calc({value} * -1)"),
            value => value,
        };
        let mut css = self.write(entry, &value)?;
        if entry.declarations.starts_with("font-") {
            css += &self.font_options(source)?;
        }
        let has_only_words = !entry.values.contains(['@', '<', '[']);
        Some(Utility {
            rank: (entry.rank, if has_only_words && self.theme.version == Version::Three { place } else { 0 }),
            css,
        })
    }

    /// The sources of values that this version has, with named sets written out.
    fn sources(&self, values: &'static str, sources: &mut Vec<&'static str>) {
        for source in values.split(' ') {
            let source = match source.split_at_checked(2) {
                Some((version @ ("3:" | "4:"), source)) if version.starts_with(self.theme.version.digit()) => source,
                Some(("3:" | "4:", _)) => continue,
                _ => source,
            };
            match TABLE.value_sets.get(source) {
                Some(set) => self.sources(set, sources),
                None => sources.push(source),
            }
        }
    }

    fn resolve(&self, source: &str, takes_modifier: bool) -> Option<String> {
        let Self { theme, value, .. } = *self;
        let is_four = theme.version == Version::Four;
        let inner = source.get(1..source.len().saturating_sub(1)).unwrap_or_default();
        let whole_number = |text: &str| text.parse::<u32>().ok().filter(|number| number.to_string() == text);
        match source {
            _ if source == "<ratio>" || source.starts_with("<fraction:") => {
                let (above, below) = (whole_number(value)?, whole_number(self.modifier?)?);
                let finest = inner.strip_prefix("fraction:").and_then(whole_number).unwrap_or(0);
                let is_listed = is_four || (above < below && below <= finest && matches!(below, 2..=6 | 12));
                is_listed.then(|| {
                    if source == "<ratio>" { self.whole.to_owned() } else { format!("calc({above} / {below} * 100%)") }
                })
            }
            _ if source.starts_with("<color") => self.color(inner.strip_prefix("color:").unwrap_or_default()),
            _ if self.modifier.is_some() && !takes_modifier && !matches!(source, "@text" | "[length]") => {
                theme.reference(&key(source.strip_prefix('@')?, self.whole))
            }
            "-" => None,
            "<spacing>" => theme.spacing(value),
            "<count>" => {
                whole_number(value).filter(|&count| count > 0 && (is_four || count <= 13)).map(|_| value.to_owned())
            }
            "<percentage>" => whole_number(value.strip_suffix('%')?).map(|_| value.to_owned()),
            "<>" | "<px>" | "<deg>" | "<%>" => {
                whole_number(value).filter(|_| is_four).map(|number| format!("{number}{inner}"))
            }
            _ if source.starts_with('[') => {
                let fits = |arbitrary: &&Arbitrary| {
                    if inner == "any" { self.is_last_resort } else { arbitrary.is(inner, theme) }
                };
                self.arbitrary.filter(fits).map(|arbitrary| arbitrary.css.clone())
            }
            // `font-weight-bold` is not a family, nor `text-shadow-lg` a size.
            "@font" | "@text" if value.starts_with("weight-") || value.starts_with("shadow-") => None,
            _ if source.starts_with('@') && !source.contains('=') => theme.reference(&key(&source[1..], value)),
            _ => {
                let (word, css) = source.split_once('=').unwrap_or((source, source));
                (word == value).then(|| css.replace('_', " "))
            }
        }
    }

    fn color(&self, role: &str) -> Option<String> {
        let theme = self.theme;
        let color = match self.arbitrary {
            Some(arbitrary) if arbitrary.is("color", theme) || (self.is_last_resort && arbitrary.label.is_none()) => {
                arbitrary.css.clone()
            }
            Some(_) => return None,
            None => theme.named_color(role, self.value)?,
        };
        // Version 3 can only fade a colour whose channels it can see.
        let is_readable = || {
            color.contains("<alpha-value>")
                || color.starts_with(['#', 'r', 'h'])
                || crate::parse_color(&color).is_some() && color != "currentcolor"
        };
        let is_opaque = || color.contains("<alpha-value>") || (color.starts_with('#') && matches!(color.len(), 4 | 7));
        match (self.modifier, theme.version) {
            (Some(_), Version::Three) if !is_readable() => None,
            (Some(modifier), version) => Some(faded(&color, &theme.opacity(modifier)?, version)),
            (None, Version::Three) if is_opaque() && !role.is_empty() => {
                Some(faded(&color, &format!("var(--tw-{role}-opacity, 1)"), Version::Three))
            }
            (None, _) => Some(color.replace("<alpha-value>", "1")),
        }
    }

    fn write(&self, entry: &Entry, value: &str) -> Option<String> {
        let mut template = entry.declarations.to_owned();
        if let Some((name, _)) = template.split_once("{tinted:").and_then(|(_, rest)| rest.split_once('}')) {
            let alpha = self.modifier.map_or(Some(None), |modifier| self.theme.opacity(modifier).map(Some))?;
            template = template.replace(&format!("{{tinted:{name}}}"), &tinted(value, name, alpha.as_deref()));
        } else if template.contains("{drop-shadows}") {
            let functions = split_outside(value, ',')
                .into_iter()
                .map(|shadow| format!("drop-shadow({})", tinted(shadow, "drop-shadow", None)));
            template = template.replace("{drop-shadows}", &functions.collect::<Vec<_>>().join(" "));
        } else if template.contains("{in}") {
            let space = match self.modifier {
                Some(hue @ ("longer" | "shorter" | "increasing" | "decreasing")) => format!("oklch {hue} hue"),
                space => space.unwrap_or("oklab").to_owned(),
            };
            template = template.replace("{in}", &space);
        }
        if entry.declarations.contains(|c: char| c.is_ascii_uppercase()) {
            template =
                TABLE.shared_declarations.iter().fold(template, |template, (name, css)| template.replace(name, css));
        }
        let written =
            entry.parameters.split(',').map(|parameter| template.replace("{p}", parameter).replace("{}", value));
        Some(written.filter(|css| !css.is_empty()).collect::<Vec<_>>().join(";"))
    }

    /// The line height and the like that come with a font size or family.
    fn font_options(&self, source: &str) -> Option<String> {
        let theme = self.theme;
        if let Some(modifier) = self.modifier {
            let named =
                theme.reference(&key("leading", modifier)).or_else(|| (modifier == "none").then(|| "1".to_owned()));
            let arbitrary = Arbitrary::parse(modifier, theme.version).map(|arbitrary| arbitrary.css);
            return Some(format!("; line-height: {}", named.or(arbitrary).or_else(|| theme.spacing(modifier))?));
        }
        let options = [
            ("line-height", "leading"),
            ("letter-spacing", "tracking"),
            ("font-weight", "font-weight"),
            ("font-feature-settings", "features"),
        ];
        let option = |(property, variable)| {
            let value = theme.reference(&format!("{}--{property}", key(source.strip_prefix('@')?, self.value)))?;
            Some(if theme.version == Version::Four {
                format!("; {property}: var(--tw-{variable}, {value})")
            } else {
                format!("; {property}: {value}")
            })
        };
        Some(options.into_iter().filter_map(option).collect())
    }
}
