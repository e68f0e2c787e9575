//! The short form of edits, for people typing.

use keyvis_scene::{Edit, Place, Size, Tone};
use serde::de::DeserializeOwned;

use super::values;

pub const HELP: &str = "Examples:
  keyvis edit launch 'headline.text=New words' cta.delay=0.2s palette.accent=#0a7f5a
  keyvis edit launch --ops edits.json

The short form:
  ID.text=WORDS  ID.tone=accent  ID.role=cta  ID.image=FILE  ID.icon=NAME  ID.style=CSS  ID.PROPERTY=VALUE
  ID.anim=PRESET  ID.delay=0.2s  ID.duration=700  'ID.keyframe=opacity 200ms 0.5'
  ID.move=DX,DY  ID.size=WxH  ID.index=0  ID.before=HTML (or after, start, end)  ID,ID.group=NAME
  ID.remove  ID.duplicate  ID.ungroup  ID.hide  ID.show  ID.lock  ID.unlock
  palette.TONE=COLOUR  stance=ID  size=WxH  duration=6s  background=CSS  camera=PRESET";

pub fn parse(text: &str) -> Result<Edit, String> {
    let (left, value) = text.split_once('=').map_or((text, None), |(left, value)| (left, Some(value)));
    match (left.trim().rsplit_once('.'), value) {
        (Some(("palette", tone)), Some(color)) => {
            Ok(Edit::SetPalette { palette: [(word::<Tone>(tone)?, color.trim().parse()?)].into() })
        }
        (Some((id, field)), Some(value)) => assignment(id.to_owned(), field, value.to_owned()),
        (Some((id, verb)), None) => action(id.to_owned(), verb),
        (None, Some(value)) => setting(left.trim(), value.to_owned()),
        (None, None) => {
            Err("write ID.FIELD=VALUE, such as 'headline.text=New words', in quotes if it has spaces".into())
        }
    }
}

fn assignment(id: String, field: &str, value: String) -> Result<Edit, String> {
    Ok(match field {
        "text" => Edit::SetText { id, text: value },
        "style" => Edit::SetStyle { id, css: value },
        "tone" => Edit::SetTone { id, tone: word(&value)? },
        "role" => Edit::SetRole { id, role: value },
        "image" => Edit::SetImage { id, src: value },
        "icon" => Edit::SetIcon { id, icon: value },
        "anim" => Edit::SetAnim { id, preset: Some(value), delay: None, duration: None },
        "delay" => Edit::SetAnim { id, preset: None, delay: Some(values::time(&value)?), duration: None },
        "duration" => Edit::SetAnim { id, preset: None, delay: None, duration: Some(values::length(&value)?) },
        "keyframe" => {
            let mut parts = value.trim().splitn(3, ' ');
            let property = word(parts.next().unwrap_or_default())?;
            let time = values::time(parts.next().unwrap_or_default())?;
            Edit::SetKeyframe { id, property, time, value: parts.next().map(str::to_owned), easing: None }
        }
        "move" => {
            let pixels = |text: &str| text.trim().trim_end_matches("px").parse().ok();
            let offset = value.split_once(',').and_then(|(dx, dy)| pixels(dx).zip(pixels(dy)));
            let (dx, dy) = offset.ok_or("write a move as DX,DY, such as 40,-10")?;
            Edit::Move { id, dx, dy }
        }
        "size" => {
            let Size { width, height } = value.parse()?;
            Edit::Resize { id, width: Some(width as f32), height: Some(height as f32) }
        }
        "index" => Edit::Reorder { id, index: value.trim().parse().map_err(|_| "write a place as 0, 1, 2…")? },
        "before" | "after" | "start" | "end" => {
            Edit::Insert { id: Some(id), position: word::<Place>(field)?, html: value }
        }
        "duplicate" => Edit::Duplicate { id, new_id: Some(value) },
        "group" => Edit::Group { ids: id.split(',').map(|id| id.trim().to_owned()).collect(), new_id: value },
        property => Edit::SetStyle { id, css: format!("{property}: {value}") },
    })
}

fn action(id: String, verb: &str) -> Result<Edit, String> {
    Ok(match verb {
        "remove" => Edit::Remove { id },
        "duplicate" => Edit::Duplicate { id, new_id: None },
        "ungroup" => Edit::Ungroup { id },
        "hide" | "show" => Edit::Hide { id, hidden: verb == "hide" },
        "lock" | "unlock" => Edit::Lock { id, locked: verb == "lock" },
        _ => {
            return Err(format!(
                "`{verb}` needs `=VALUE`, or is one of remove, duplicate, ungroup, hide, show, lock, unlock"
            ));
        }
    })
}

fn setting(name: &str, value: String) -> Result<Edit, String> {
    Ok(match name {
        "stance" => Edit::SetStance { stance: value },
        "size" => value.parse().map(|Size { width, height }| Edit::SetSize { width, height })?,
        "duration" => Edit::SetDuration { duration: values::length(&value)? },
        "background" => Edit::SetBackground { background: value },
        "camera" => Edit::SetCamera { preset: value, delay: None, duration: None },
        _ => {
            return Err(format!(
                "for words write `{name}.text=…`; without a field it is one of stance, size, duration, background, camera"
            ));
        }
    })
}

/// One of the words that the JSON form allows.
fn word<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    serde_json::from_value(text.trim().to_lowercase().into())
        .map_err(|error| error.to_string().replace("variant", "word"))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_short_form_means_what_the_json_does() {
        let cases = [
            ("h.text=a.b = c", json!({"op": "set_text", "id": "h", "text": "a.b = c"})),
            ("v1.2.tone=Accent", json!({"op": "set_tone", "id": "v1.2", "tone": "accent"})),
            ("h.font-size=96px", json!({"op": "set_style", "id": "h", "css": "font-size: 96px"})),
            ("h.delay=0.2s", json!({"op": "set_anim", "id": "h", "delay": 200.0})),
            ("h.move=4,-8px", json!({"op": "move", "id": "h", "dx": 4.0, "dy": -8.0})),
            ("a,b.group=g", json!({"op": "group", "ids": ["a", "b"], "new_id": "g"})),
            ("h.show", json!({"op": "hide", "id": "h", "hidden": false})),
            ("palette.accent=#0a7f5a", json!({"op": "set_palette", "palette": {"accent": "#0a7f5a"}})),
            ("size=1080x1920", json!({"op": "set_size", "width": 1080, "height": 1920})),
            (
                "h.keyframe=translate 1s 4px 8px",
                json!({"op": "set_keyframe", "id": "h", "property": "translate", "time": 1000.0, "value": "4px 8px"}),
            ),
        ];
        for (short, long) in cases {
            assert_eq!(json!(parse(short).unwrap()), long, "{short}");
        }
    }

    #[test]
    fn mistakes_say_what_to_write() {
        assert!(parse("headline=Hello").unwrap_err().contains("headline.text="));
        assert!(parse("h.tone=loud").unwrap_err().contains("accent"));
        assert!(parse("h.delete").unwrap_err().contains("remove"));
    }
}
