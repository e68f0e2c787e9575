//! A design as marked HTML with its edits folded in, for a model or a person to go on from.

use std::collections::HashSet;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use keyvis_scene::{Diagnostic, Font, Scene, Source};
use keyvis_style::{Document, DomId, Resources, rebase};

use crate::edit::inline::quoted;
use crate::edit::{self, add_to_head, set_meta};
use crate::pipeline::EditedPage;
use crate::stance::{LOOK_BLOCK, Restyling, tone_variables};
use crate::survey::Surveyor;
use crate::{Environment, ids};

/// The id of the style sheet that gives the tones their colours.
const TONES_BLOCK: &str = "kv-tones";
/// How far style sheets that import each other are followed.
const IMPORT_DEPTH: usize = 8;

/// HTML that compiles to the same picture. With `embed_files` it holds its images, style sheets and fonts, and needs
/// nothing beside it; without, it is shorter, and refers to them as the draft did.
pub fn export_html(scene: &Scene, embed_files: bool) -> Result<String, Diagnostic> {
    let source = &*scene.source;
    if source.select.is_some() {
        return Err(Diagnostic::error("conflicting_options", "HTML is exported as a whole page", "leave out --select"));
    }
    let environment = Environment { kept_fonts: scene.fonts.clone(), ..Environment::default() };
    crate::design::on_deep_stack(|| {
        let EditedPage { mut document, mut assets, restyling } = EditedPage::new(source, &environment)?;
        drop_derived_ids(&mut document, source);
        write_settings(&mut document, source, &restyling);
        if embed_files {
            let stylist = Surveyor { assets: &mut assets, source }.stylist(&document, "")?;
            let is_declared =
                |font: &Font| stylist.font_faces().iter().any(|face| face.family.eq_ignore_ascii_case(&font.family));
            embed(&mut document, &assets.loader);
            embed_fonts(&mut document, scene.fonts.iter().filter(|font| !is_declared(font)));
        }
        Ok(document.to_html() + "\n")
    })?
}

/// An id that an edit names is kept, as a given one, so that the edit finds its element when the page comes back.
fn drop_derived_ids(document: &mut Document, source: &Source) {
    let edited: HashSet<_> = source.edits.iter().flat_map(|edit| edit.targets()).collect();
    let derived =
        document.elements().filter_map(|(node, element)| Some((node, element.attribute(ids::DERIVED)?.to_owned())));
    for (node, id) in derived.collect::<Vec<_>>() {
        document.remove_attribute(node, ids::DERIVED);
        if edited.contains(&id) {
            document.set_attribute(node, ids::GIVEN, id);
        }
    }
}

/// What cannot be written on an element goes in the head.
fn write_settings(document: &mut Document, source: &Source, restyling: &Restyling) {
    let says_charset =
        document.elements().any(|(_, element)| element.tag == "meta" && element.has_attribute("charset"));
    if !says_charset && !document.text_content(document.root()).is_ascii() {
        let meta = add_to_head(document, "meta");
        document.set_attribute(meta, "charset", "utf-8");
    }
    let settings = [
        ("kv:size", source.size.map(|size| size.to_string())),
        ("kv:duration", source.duration.map(|duration| duration.to_string())),
        (edit::FOLDED, (!source.edits.is_empty()).then(|| edit::fingerprint(&source.edits))),
    ];
    for (name, content) in settings {
        content.inspect(|content| set_meta(document, name, content));
    }

    let mut look = restyling.look.clone();
    look.stances.retain(|stance| look.brief.stance.as_ref().is_some_and(|id| id.eq_ignore_ascii_case(&stance.id)));
    let json = serde_json::to_string(&look).expect("a look has only string keys").replace('<', "\\u003c");
    let is_needed = look.restyles() || look.reduced_motion || (look.unstyled && !source.edits.is_empty());
    if let Some(block) = replace_block(document, "script", LOOK_BLOCK, is_needed.then_some(json)) {
        document.set_attribute(block, "type", "application/json");
    }
    let names_tones = || {
        document.elements().any(|(_, element)| element.attribute("style").is_some_and(|css| css.contains("var(--kv-")))
    };
    let recolouring =
        restyling.recolouring.as_ref().filter(|_| !look.unstyled && (restyling.palette_drifted || names_tones()));
    if let Some(recolouring) = recolouring {
        replace_block(document, "style", TONES_BLOCK, Some(tone_variables(&recolouring.own)));
    }
}

fn replace_block(document: &mut Document, tag: &str, id: &str, text: Option<String>) -> Option<DomId> {
    let old = document.elements().find(|(_, element)| element.tag == tag && element.attribute("id") == Some(id));
    if let Some((old, _)) = old {
        document.remove(old);
    }
    let text = text?;
    let block = add_to_head(document, tag);
    document.set_attribute(block, "id", id);
    document.set_text(block, text.trim_end());
    Some(block)
}

fn embed(document: &mut Document, files: &dyn Resources) {
    let elements: Vec<_> = document.elements().map(|(node, element)| (node, element.clone())).collect();
    for (node, element) in elements {
        if element.tag == "style" {
            let css = embed_in_css(&document.text_content(node), None, files, IMPORT_DEPTH);
            document.set_text(node, &css);
        }
        for (name, value) in &element.attributes {
            let first_candidate = value.split_whitespace().next().unwrap_or_default().trim_end_matches(',');
            let embedded = match (&*element.tag, &**name) {
                (_, "style" | "class") => Some(embed_in_css(value, None, files, IMPORT_DEPTH)),
                ("img" | "video", "src" | "poster") | ("link" | "image" | "use", "href" | "xlink:href") => {
                    data_url(value, files, IMPORT_DEPTH)
                }
                ("img", "srcset") => data_url(first_candidate, files, 0),
                _ => None,
            };
            embedded.inspect(|embedded| document.set_attribute(node, name, embedded));
        }
    }
}

/// `css` with each `url(…)` and `@import "…"` that names a known file holding it instead. `sheet` is where it came from.
fn embed_in_css(css: &str, sheet: Option<&str>, files: &dyn Resources, depth: usize) -> String {
    let (mut embedded, mut rest) = (String::new(), css);
    while let Some(start) = ["url(", "@import \"", "@import '"]
        .iter()
        .filter_map(|opener| Some(rest.find(opener)? + opener.trim_end_matches(['"', '\'']).len()))
        .min()
    {
        let argument = rest[start..].trim_start();
        let quote = argument.chars().next().filter(|first| matches!(first, '"' | '\''));
        let url = &argument[quote.map_or(0, char::len_utf8)..];
        let length = url.find(quote.unwrap_or(')')).unwrap_or(0);
        embedded += &rest[..rest.len() - url.len()];
        embedded += data_url(&rebase(sheet, &url[..length]), files, depth).as_deref().unwrap_or(&url[..length]);
        rest = &url[length..];
    }
    embedded + rest
}

fn data_url(url: &str, files: &dyn Resources, depth: usize) -> Option<String> {
    let url = url.trim();
    let file = files.load(url).ok().filter(|_| !url.starts_with("data:") && !url.starts_with('#'))?;
    let fragment = url.find('#').map_or("", |start| &url[start..]);
    let text = keyvis_style::decode(&file).ok();
    Some(match (image::guess_format(&file), text) {
        (Ok(format), _) => encoded(format.to_mime_type(), &file),
        (_, Some(text)) if text.trim_start().starts_with('<') => encoded("image/svg+xml", &file) + fragment,
        (_, Some(css)) => encoded("text/css", embed_in_css(&css, Some(url), files, depth.checked_sub(1)?).as_bytes()),
        (_, None) => encoded("application/octet-stream", &file),
    })
}

fn encoded(media_type: &str, bytes: &[u8]) -> String {
    format!("data:{media_type};base64,{}", BASE64_STANDARD.encode(bytes))
}

/// The faces that came from a font folder. Noto, which only fills in missing glyphs, is found wherever it is installed.
fn embed_fonts<'a>(document: &mut Document, fonts: impl Iterator<Item = &'a Font>) {
    let mut seen = HashSet::new();
    let brought = fonts
        .filter(|font| !font.file.is_builtin() && !font.family.starts_with("Noto ") && seen.insert(font.file.key()));
    let rule = |font: &Font| {
        let weight = if font.variations.is_empty() { font.weight.to_string() } else { "1 1000".to_owned() };
        let (family, style) =
            (quoted(&font.family).replace('<', "\\3c "), if font.italic { "italic" } else { "normal" });
        let file = encoded("font/sfnt", &font.file);
        format!(
            "@font-face {{ font-family: {family}; font-weight: {weight}; font-style: {style}; src: url({file}) }}\n"
        )
    };
    let rules: String = brought.map(rule).collect();
    if !rules.is_empty() {
        let block = add_to_head(document, "style");
        document.set_text(block, &rules);
    }
}
