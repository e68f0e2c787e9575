//! Counters, quotation marks, and the text of list markers.

use crate::{ComputedStyle, Display, ListStyleType, Name};

const LIST_ITEM: &str = "list-item";

struct Counter {
    name: Name,
    value: i32,
    /// Of the element that made it.
    depth: usize,
}

/// The counters in scope, from the outermost, as the tree is walked in document order.
#[derive(Default)]
pub(crate) struct Counters {
    counters: Vec<Counter>,
    quote_depth: usize,
}

impl Counters {
    /// `list_step` is what a list item adds to its list's counter.
    pub fn enter(&mut self, style: &ComputedStyle, depth: usize, list_step: i32) {
        for (name, value) in style.counter_reset.iter() {
            self.counters.retain(|counter| counter.depth != depth || counter.name != *name);
            self.counters.push(Counter { name: name.clone(), value: *value, depth });
        }
        let counts_itself =
            style.display == Display::ListItem && style.counter_increment.iter().all(|(name, _)| &**name != LIST_ITEM);
        for (name, step) in
            style.counter_increment.iter().cloned().chain(counts_itself.then(|| (LIST_ITEM.into(), list_step)))
        {
            let value = self.innermost(name, depth);
            *value = value.saturating_add(step);
        }
        for (name, value) in style.counter_set.iter() {
            *self.innermost(name.clone(), depth) = *value;
        }
    }

    /// An element's counters reach its later siblings, unless an ancestor has one of the same name.
    pub fn leave(&mut self, depth: usize) {
        self.counters.retain(|counter| counter.depth <= depth);
        let own = self.counters.partition_point(|counter| counter.depth < depth);
        let kept = self.counters.split_off(own);
        for counter in kept {
            if self.counters[..own].iter().all(|outer| outer.name != counter.name) {
                self.counters.push(counter);
            }
        }
    }

    fn innermost(&mut self, name: Name, depth: usize) -> &mut i32 {
        let index = self.counters.iter().rposition(|counter| counter.name == name).unwrap_or_else(|| {
            self.counters.push(Counter { name, value: 0, depth });
            self.counters.len() - 1
        });
        &mut self.counters[index].value
    }

    /// An upper bound on the comparisons that entering and leaving an element take.
    pub fn cost(&self, style: &ComputedStyle) -> u64 {
        let changes = 1 + style.counter_reset.len() + style.counter_increment.len() + style.counter_set.len();
        (changes * (changes + self.counters.len())) as u64
    }

    /// `counter()`, or with a separator, `counters()`.
    pub fn text(&self, name: &str, separator: Option<&str>, style: &ListStyleType) -> String {
        let values = self.counters.iter().filter(|counter| &*counter.name == name);
        let mut texts: Vec<String> = values.map(|counter| format(counter.value, style)).collect();
        match separator {
            Some(separator) if !texts.is_empty() => texts.join(separator),
            _ => texts.pop().unwrap_or_else(|| format(0, style)),
        }
    }

    pub fn marker(&self, style: &ListStyleType) -> String {
        let suffix = match style {
            ListStyleType::Named(name) if bullet(name).is_some() => " ",
            ListStyleType::Named(name) if name.starts_with("cjk") => "、",
            ListStyleType::Named(_) => ". ",
            ListStyleType::None | ListStyleType::Text(_) => "",
        };
        self.text(LIST_ITEM, None, style) + suffix
    }

    pub fn quote(&mut self, open: bool, style: &ComputedStyle) -> Option<Name> {
        let level = if open { self.quote_depth } else { self.quote_depth.checked_sub(1)? };
        self.quote_depth = level + usize::from(open);
        let usual = || match style.lang.as_deref().and_then(|lang| lang.get(..2)) {
            Some("fr") => ["«", "»", "«", "»"],
            Some("de" | "cs" | "sk") => ["„", "“", "‚", "‘"],
            Some("ru" | "uk") => ["«", "»", "„", "“"],
            Some("it" | "el" | "ca") => ["«", "»", "“", "”"],
            Some("nb" | "nn" | "no") => ["«", "»", "‘", "’"],
            Some("pl" | "ro") => ["„", "”", "«", "»"],
            Some("sv" | "fi") => ["”", "”", "’", "’"],
            Some("nl") => ["‘", "’", "‘", "’"],
            Some("ja") => ["「", "」", "『", "』"],
            _ => ["“", "”", "‘", "’"],
        };
        let marks = style.quotes.clone().unwrap_or_else(|| usual().map(Name::from).into());
        let pair = marks.chunks_exact(2).take(level + 1).next_back()?;
        Some(pair[usize::from(!open)].clone())
    }
}

fn bullet(style: &str) -> Option<&'static str> {
    let bullets =
        [("disc", "•"), ("circle", "◦"), ("square", "▪"), ("disclosure-open", "▾"), ("disclosure-closed", "▸")];
    bullets.into_iter().find(|(name, _)| *name == style).map(|(_, bullet)| bullet)
}

/// A style that is not known, or cannot write the value, falls back to decimal.
fn format(value: i32, style: &ListStyleType) -> String {
    match style {
        ListStyleType::None => String::new(),
        ListStyleType::Text(text) => text.to_string(),
        ListStyleType::Named(name) => numeral(value, name).unwrap_or_else(|| value.to_string()),
    }
}

pub(crate) fn is_known_style(name: &str) -> bool {
    name == "decimal" || bullet(name).is_some() || numeral(1, name).is_some()
}

fn numeral(value: i32, name: &str) -> Option<String> {
    let digits = |digits: &str| {
        value
            .to_string()
            .chars()
            .map(|c| c.to_digit(10).and_then(|d| digits.chars().nth(d as usize)).unwrap_or(c))
            .collect()
    };
    let text = match (name, value) {
        ("decimal-leading-zero", 0..10) => format!("0{value}"),
        ("lower-roman" | "upper-roman", 1..4000) => roman(value),
        ("lower-alpha" | "lower-latin" | "upper-alpha" | "upper-latin", 1..) => {
            alphabetic(value, "abcdefghijklmnopqrstuvwxyz")
        }
        ("lower-greek", 1..) => alphabetic(value, "αβγδεζηθικλμνξοπρστυφχψω"),
        ("cjk-decimal", _) | ("cjk-ideographic", 1..10) => digits("〇一二三四五六七八九"),
        ("arabic-indic", _) => digits("٠١٢٣٤٥٦٧٨٩"),
        ("persian", _) => digits("۰۱۲۳۴۵۶۷۸۹"),
        ("devanagari", _) => digits("०१२३४५६७८९"),
        _ => bullet(name)?.to_owned(),
    };
    Some(if name.starts_with("upper-") { text.to_uppercase() } else { text })
}

fn roman(mut value: i32) -> String {
    let numerals = [
        (1000, "m"),
        (900, "cm"),
        (500, "d"),
        (400, "cd"),
        (100, "c"),
        (90, "xc"),
        (50, "l"),
        (40, "xl"),
        (10, "x"),
        (9, "ix"),
        (5, "v"),
        (4, "iv"),
        (1, "i"),
    ];
    let mut text = String::new();
    for (worth, numeral) in numerals {
        text += &numeral.repeat((value / worth) as usize);
        value %= worth;
    }
    text
}

fn alphabetic(value: i32, alphabet: &str) -> String {
    let letters: Vec<char> = alphabet.chars().collect();
    let places = std::iter::successors(Some(value as usize - 1), |rest| (rest / letters.len()).checked_sub(1));
    places.map(|place| letters[place % letters.len()]).collect::<Vec<_>>().into_iter().rev().collect()
}
