//! One face of one family, opened on first use.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock, Mutex, OnceLock};

use keyvis_scene::Blob;
use rustc_hash::FxHashMap;
use skrifa::MetadataProvider;

#[derive(Debug)]
pub(crate) struct Face {
    pub family: String,
    /// More than one weight for a variable font.
    pub weights: RangeInclusive<f32>,
    pub italic: bool,
    /// From `unicode-range`; empty for all characters.
    pub ranges: Vec<RangeInclusive<u32>>,
    pub index: u32,
    /// It comes from an `@font-face` rule.
    pub is_web_font: bool,
    place: Place,
    opened: OnceLock<Option<Opened>>,
}

#[derive(Debug)]
enum Place {
    Memory(Blob),
    Disk(PathBuf),
}

#[derive(Clone)]
pub(crate) struct Opened {
    pub file: Blob,
    pub font: harfrust::Font,
}

impl std::fmt::Debug for Opened {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.file.fmt(f)
    }
}

impl Face {
    pub fn in_memory(family: &str, weight: f32, italic: bool, file: Blob, index: u32) -> Self {
        Self::new(family, weight, italic, Place::Memory(file), index)
    }

    fn new(family: &str, weight: f32, italic: bool, place: Place, index: u32) -> Self {
        Self {
            family: family.to_owned(),
            weights: weight..=weight,
            italic,
            ranges: Vec::new(),
            index,
            is_web_font: false,
            place,
            opened: OnceLock::new(),
        }
    }

    /// The faces of an installed file, which stays unread until one of them draws a glyph.
    pub fn list_on_disk(path: PathBuf) -> Vec<Self> {
        let mut database = fontdb::Database::new();
        database.load_font_source(fontdb::Source::File(path.clone()));
        Self::list(&database, || Place::Disk(path.clone()))
    }

    pub fn list_in_memory(file: &Blob) -> Vec<Self> {
        let mut database = fontdb::Database::new();
        database.load_font_source(fontdb::Source::Binary(Arc::new(file.clone())));
        Self::list(&database, || Place::Memory(file.clone()))
    }

    fn list(database: &fontdb::Database, place: impl Fn() -> Place) -> Vec<Self> {
        let describe = |info: &fontdb::FaceInfo| {
            let italic = info.style != fontdb::Style::Normal;
            let mut face = Self::new(&info.families.first()?.0, info.weight.0.into(), italic, place(), info.index);
            let axis = database.with_face_data(info.id, |data, index| {
                skrifa::FontRef::from_index(data, index).ok()?.axes().get_by_tag(skrifa::Tag::new(b"wght"))
            });
            if let Some(axis) = axis.flatten() {
                face.weights = axis.min_value()..=axis.max_value();
            }
            Some(face)
        };
        let mut infos: Vec<_> = database.faces().collect();
        // Where widths share a family name, the normal one must be found first.
        infos.sort_by_key(|info| (info.stretch != fontdb::Stretch::Normal, info.index));
        infos.into_iter().filter_map(describe).collect()
    }

    pub fn open(&self) -> Option<&Opened> {
        let open = || {
            let file = match &self.place {
                Place::Memory(file) => file.clone(),
                Place::Disk(path) => read_once(path)?,
            };
            let shared: Arc<dyn AsRef<[u8]> + Send + Sync> = Arc::new(file.clone());
            Some(Opened { font: harfrust::Font::new(shared, self.index)?, file })
        };
        self.opened.get_or_init(open).as_ref()
    }

    pub fn has(&self, character: char) -> bool {
        if !self.ranges.is_empty() && !self.ranges.iter().any(|range| range.contains(&character.into())) {
            return false;
        }
        match (&self.place, self.opened.get()) {
            (Place::Disk(path), None) => self.peek(path, character).unwrap_or(false),
            _ => self
                .open()
                .and_then(|opened| opened.font.charmap().map_unicode(character))
                .is_some_and(|glyph| glyph.to_u32() != 0),
        }
    }

    /// Looks through a memory map: most fallback candidates lack the character, and some weigh 20 MB.
    fn peek(&self, path: &std::path::Path, character: char) -> Option<bool> {
        let mut database = fontdb::Database::new();
        let id = database.push_face_info(fontdb::FaceInfo {
            id: fontdb::ID::dummy(),
            source: fontdb::Source::File(path.to_owned()),
            index: self.index,
            families: Vec::new(),
            post_script_name: String::new(),
            style: fontdb::Style::Normal,
            weight: fontdb::Weight::NORMAL,
            stretch: fontdb::Stretch::Normal,
            monospaced: false,
        });
        database.with_face_data(id, |data, index| {
            skrifa::FontRef::from_index(data, index).is_ok_and(|font| font.charmap().map(character).is_some())
        })
    }

    pub fn nearest_weight(&self, wanted: f32) -> f32 {
        wanted.min(*self.weights.end()).max(*self.weights.start())
    }

    pub fn is_colour(&self) -> bool {
        self.open()
            .is_some_and(|opened| !opened.font.bitmap_strikes().is_empty() || !opened.font.color_glyphs().is_empty())
    }
}

/// Faces of one collection, and later compiles in this process, share one copy of an installed file.
fn read_once(path: &PathBuf) -> Option<Blob> {
    static FILES: LazyLock<Mutex<FxHashMap<PathBuf, Blob>>> = LazyLock::new(Mutex::default);
    let mut files = FILES.lock().ok()?;
    if !files.contains_key(path) {
        files.insert(path.clone(), Blob::new(std::fs::read(path).ok()?));
    }
    files.get(path).cloned()
}

/// A font file as TrueType or OpenType, unpacked if it is WOFF.
pub(crate) fn unpack(file: Blob) -> Option<Blob> {
    match file.get(..4)? {
        b"wOF2" => wuff::decompress_woff2(&file).ok().map(Blob::new),
        b"wOFF" => wuff::decompress_woff1(&file).ok().map(Blob::new),
        _ => Some(file),
    }
}

/// The faces that suit a weight and slant best. Several tie when they split one style by `unicode-range`.
pub(crate) fn best_faces(faces: &[Arc<Face>], weight: f32, italic: bool) -> Vec<Arc<Face>> {
    let distance = |face: &Face| {
        let nearest = face.nearest_weight(weight);
        let by_weight =
            if face.is_web_font { css_distance(weight, nearest) } else { fontconfig_distance(weight, nearest) };
        (face.italic != italic, by_weight)
    };
    let best = faces.iter().map(|face| distance(face)).min();
    faces.iter().filter(|face| Some(distance(face)) == best).cloned().collect()
}

/// CSS Fonts 4, "matching font styles".
fn css_distance(wanted: f32, own: f32) -> (u32, u32) {
    let rank = match (wanted, own) {
        _ if own == wanted => 0,
        (400.0..=500.0, ..=500.0) if own > wanted => 1,
        _ if (own > wanted) == (wanted > 500.0) => 2,
        _ => 3,
    };
    (rank, (own - wanted).abs() as u32)
}

/// Chromium leaves installed faces to fontconfig, which takes the nearest on its own scale and the lighter of two.
fn fontconfig_distance(wanted: f32, own: f32) -> (u32, u32) {
    const BY_HUNDREDS: [f32; 11] = [0.0, 0.0, 40.0, 50.0, 80.0, 100.0, 180.0, 200.0, 205.0, 210.0, 215.0];
    let scaled = |weight: f32| {
        let below = ((weight / 100.0) as usize).min(9);
        (BY_HUNDREDS[below] + (BY_HUNDREDS[below + 1] - BY_HUNDREDS[below]) * (weight / 100.0 - below as f32)) as u32
    };
    (scaled(wanted).abs_diff(scaled(own)), own as u32)
}
