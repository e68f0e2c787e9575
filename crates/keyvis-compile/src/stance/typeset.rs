//! Sets a styled page in other fonts by role, without letting its text outgrow the room that it had.

use keyvis_scene::{Brief, Stance};
use keyvis_style::{ComputedStyle, Document, Element, FontFamily, LineHeight, NodeId, StyledTree, TextTransform};

use super::measure::{Setting, built_in};
use crate::edit::inline::{quoted, write_first};

/// Display faces need about this much room between baselines, in em.
const TIGHTEST_LEADING: f32 = 0.98;
/// Figures and body text are measured by a sample, so that those which were the same size still are.
const FIGURES: &str = "$1,234,567.890";
const PROSE: &str = "Measure the usual letters, as they come in a plain sentence";

fn role(element: &Element) -> Option<String> {
    element.attribute("data-kv-role").map(|role| role.trim().to_ascii_lowercase())
}

pub fn is_headline(element: &Element) -> bool {
    role(element).map_or(element.tag == "h1", |role| role == "headline")
}

/// A brief's font, which may be a list as in CSS, as the value of `font-family`.
pub fn family_list(families: &str) -> String {
    let name = |family: &str| match family.trim().trim_matches(['"', '\'']) {
        generic @ ("serif" | "sans-serif" | "monospace" | "system-ui") => generic.to_owned(),
        name => quoted(name),
    };
    families.split(',').map(name).collect::<Vec<_>>().join(", ")
}

/// How headlines are set. A stance's weight, tracking and capitals go with its own display font only.
pub fn display_setting(brief: &Brief, stance: Option<&Stance>, own_weight: f32) -> Option<Setting> {
    let family = brief.typography.display.clone()?;
    Some(match stance.map(|stance| &stance.typography).filter(|own| own.display.eq_ignore_ascii_case(&family)) {
        Some(own) => Setting {
            family,
            weight: own.display_weight.into(),
            tracking: own.display_tracking,
            uppercase: own.uppercase,
        },
        None => Setting { weight: true_weight(&family, own_weight), family, tracking: 0.0, uppercase: false },
    })
}

/// A weight that the family has, so that none is faked.
fn true_weight(family: &str, weight: f32) -> f32 {
    built_in(family, weight).map_or(weight, |face| face.weight.into())
}

fn setting_of(style: &ComputedStyle) -> Setting {
    let known = |family: &FontFamily| match family {
        FontFamily::Named(name) => built_in(name, 400.0).map(|face| face.family),
        FontFamily::Serif => Some("Playfair Display"),
        FontFamily::Monospace => Some("JetBrains Mono"),
        _ => Some("Inter"),
    };
    Setting {
        family: style.font_family.iter().find_map(known).unwrap_or("Inter").to_owned(),
        weight: style.font_weight,
        tracking: style.letter_spacing / style.font_size.max(1.0),
        uppercase: style.text_transform == TextTransform::Uppercase,
    }
}

/// The type that an element ends up in.
#[derive(Clone, PartialEq)]
enum Voice {
    /// As the author set it: code, a wordmark, or a kind of text that the brief says nothing about.
    Own,
    Body,
    /// At this share of its size.
    Display(Setting, f32),
}

struct Typesetter<'a> {
    styles: &'a StyledTree,
    brief: &'a Brief,
    stance: Option<&'a Stance>,
    /// Text of this size or more is display type whatever its role.
    large: f32,
}

/// With `sized_by_stance`, the stance's stylesheet sets the sizes, and only families are written.
pub fn restyle(
    document: &mut Document,
    styles: &StyledTree,
    brief: &Brief,
    stance: Option<&Stance>,
    sized_by_stance: bool,
) {
    let headlines = styles.nodes.iter().filter(|node| node.element().is_some_and(is_headline));
    let large = headlines.map(|node| node.style.font_size * 0.6).fold(56.0, f32::max);
    let setter = Typesetter { styles, brief, stance, large };
    let mut voices: Vec<Voice> = Vec::with_capacity(styles.nodes.len());
    let mut scales: Vec<f32> = Vec::with_capacity(styles.nodes.len());
    for (node, styled) in styles.nodes.iter().enumerate() {
        let (above, scale_above) = styled.parent.map_or((&Voice::Own, 1.0), |parent| (&voices[parent], scales[parent]));
        let (mut voice, mut scale) = (above.clone(), scale_above);
        if let Some((element, dom)) = styled.element().zip(styled.dom) {
            voice = setter.voice(node, element, above);
            scale = if sized_by_stance { 1.0 } else { setter.scale(node, &voice) };
            let mut css = setter.declarations(node, &voice, above, sized_by_stance);
            if (scale, scale_above) != (1.0, 1.0) {
                css.push(format!("font-size: {}px", styled.style.font_size * scale));
            }
            if !css.is_empty() {
                write_first(document, dom, &(css.join(" !important; ") + " !important"));
            }
        }
        voices.push(voice);
        scales.push(scale);
    }
}

impl Typesetter<'_> {
    fn voice(&self, node: NodeId, element: &Element, above: &Voice) -> Voice {
        let (style, role) = (&self.styles[node].style, role(element));
        let own = setting_of(style);
        let is_large = style.font_size >= self.large && !self.own_words(node).is_empty();
        let is_figure = matches!(role.as_deref(), Some("price" | "metric")) && style.font_size >= 28.0;
        if let Voice::Display(setting, scale) = above {
            // A unit beside a figure, or an aside in a headline, is small print.
            let parent_size = self.styles[node].parent.map_or(0.0, |parent| self.styles[parent].style.font_size);
            if style.font_size >= parent_size * 0.55 && !is_headline(element) {
                return Voice::Display(setting.clone(), *scale);
            }
        }
        if is_headline(element) || is_figure || (is_large && role.as_deref() != Some("logo")) {
            let Some(mut new) = display_setting(self.brief, self.stance, own.weight) else { return Voice::Own };
            if self.stance.is_none() {
                new.tracking = own.tracking.max(-0.02);
            }
            new.uppercase = own.uppercase || (new.uppercase && is_headline(element));
            let leading = leading(style) / TIGHTEST_LEADING;
            let is_same = new.family == own.family && new.uppercase == own.uppercase;
            let words = if is_figure { FIGURES.to_owned() } else { self.all_words(node) };
            let scale = shrinkage(&own, &new, &words).min(if is_same { 1.0 } else { leading });
            return Voice::Display(new, scale);
        }
        let sets_family = node == 0 || style.declares("font-family") || matches!(above, Voice::Display(..));
        let is_kept =
            own.family == "JetBrains Mono" && node > 0 && element.tag != "body" || role.as_deref() == Some("logo");
        match &self.brief.typography.body {
            _ if !sets_family => above.clone(),
            Some(_) if !is_kept => Voice::Body,
            _ => Voice::Own,
        }
    }

    /// The share of its size that an element's text keeps.
    fn scale(&self, node: NodeId, voice: &Voice) -> f32 {
        match (voice, &self.brief.typography.body) {
            (Voice::Display(_, scale), _) => *scale,
            (Voice::Body, Some(family)) if !self.own_words(node).is_empty() => {
                let own = setting_of(&self.styles[node].style);
                shrinkage(&own, &Setting { family: family.clone(), ..own.clone() }, PROSE)
            }
            _ => 1.0,
        }
    }

    /// Written only where the page or a change of voice would otherwise say something else, so that what an edit sets
    /// on a container is still inherited.
    fn declarations(&self, node: NodeId, voice: &Voice, above: &Voice, family_only: bool) -> Vec<String> {
        let style = &self.styles[node].style;
        let mut wanted = Vec::new();
        match voice {
            Voice::Body => {
                wanted.extend(self.brief.typography.body.as_deref().map(|body| ("font-family", family_list(body))))
            }
            Voice::Display(setting, _) => wanted.push(("font-family", family_list(&setting.family))),
            Voice::Own => {}
        }
        match voice {
            _ if family_only => {}
            Voice::Display(setting, scale) => {
                wanted.push(("font-weight", setting.weight.to_string()));
                wanted.push(("letter-spacing", format!("{}em", setting.tracking)));
                wanted.extend(setting.uppercase.then(|| ("text-transform", "uppercase".to_owned())));
                // A font's own line height would move the lines, and smaller type must not close them up.
                if style.line_height == LineHeight::Normal || (leading(style) < TIGHTEST_LEADING && *scale < 1.0) {
                    wanted.push(("line-height", leading(style).max(TIGHTEST_LEADING).to_string()));
                }
                wanted.push(("font-variant-numeric", "lining-nums".to_owned()));
                wanted.push(("font-synthesis-style", "none".to_owned()));
            }
            _ if matches!(above, Voice::Display(..)) => {
                let own = setting_of(style);
                wanted.extend([
                    ("font-weight", own.weight.to_string()),
                    ("letter-spacing", format!("{}em", own.tracking)),
                ]);
            }
            _ => {}
        }
        wanted.retain(|(property, _)| voice != above || style.declares(property));
        wanted.into_iter().map(|(property, value)| format!("{property}: {value}")).collect()
    }

    fn own_words(&self, node: NodeId) -> String {
        let texts = self.styles[node].children.iter().filter_map(|&child| self.styles[child].text());
        texts.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
    }

    fn all_words(&self, node: NodeId) -> String {
        self.styles[node].children.iter().fold(self.own_words(node), |words, &child| words + &self.all_words(child))
    }
}

/// The room between baselines, in em.
fn leading(style: &ComputedStyle) -> f32 {
    match style.line_height {
        LineHeight::Normal => 1.2,
        LineHeight::Times(times) => times,
        LineHeight::Px(pixels) => pixels / style.font_size.max(1.0),
    }
}

/// The share of its size at which `words` are no wider in `new` than they were in `old`.
fn shrinkage(old: &Setting, new: &Setting, words: &str) -> f32 {
    let share = if old == new || words.is_empty() { 1.0 } else { old.width(words) / new.width(words) };
    if share < 0.99 { (share * 0.98).max(0.4) } else { 1.0 }
}
