//! From a style's font properties to the faces that draw its characters.

mod face;
mod fallback;
mod installed;
mod instance;

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use keyvis_scene::{BUILTIN_FONTS, Blob, Diagnostic, Diagnostics, Font, FontIndex};
use keyvis_style::{
    AutoOrNone, ComputedStyle, FontFace, FontFamily, FontSource, FontStyle, FontUnits, List, Resources,
};
use rustc_hash::FxHashMap;

use face::{Face, best_faces};
pub(crate) use fallback::is_invisible;
pub use installed::installed_families;
pub(crate) use instance::Instance;
use instance::Request;

/// Where families are looked for, beyond the built-in ones, `@font-face` and installed Noto.
#[derive(Debug, Clone, Default)]
pub struct FontOptions {
    pub dirs: Vec<PathBuf>,
    /// Any installed family may be named.
    pub system: bool,
    /// Faces that a saved scene or a project carries.
    pub kept: Vec<Font>,
}

/// The fonts open to one page. Which face draws a character never depends on what was asked before.
#[derive(Default)]
pub struct Fonts {
    system: bool,
    declared: Vec<Arc<Face>>,
    supplied: Vec<Arc<Face>>,
    kept: Vec<Arc<Face>>,
    stacks: Vec<Stack>,
    stack_ids: FxHashMap<StackKey, StackId>,
    fallbacks: FxHashMap<(char, bool), Option<Arc<Face>>>,
    instances: Vec<Instance>,
    used: Vec<Font>,
    problems: Vec<Diagnostic>,
}

/// Stands for a family list with a size, weight and slant.
pub(crate) type StackId = usize;

type StackKey = (List<FontFamily>, Option<fallback::Region>, Vec<u32>);

struct Stack {
    request: Request,
    /// The best faces of each family, in order. The first that has a space gives the metrics.
    faces: Vec<Arc<Face>>,
    primary: FontIndex,
}

static BUILTIN: LazyLock<Vec<Arc<Face>>> = LazyLock::new(|| {
    let faces = BUILTIN_FONTS
        .iter()
        .map(|font| Face::in_memory(font.family, font.weight.into(), font.italic, font.file.clone(), 0));
    faces.map(Arc::new).collect()
});

impl Fonts {
    pub fn new(options: &FontOptions, diagnostics: &mut Diagnostics) -> Self {
        let mut supplied = Vec::new();
        for folder in &options.dirs {
            let unusable = |what: String| {
                Diagnostic::warning("font_unreadable", what, "--font-dir takes a folder of TTF, OTF or WOFF2 files")
            };
            let files = installed::font_files(folder)
                .map_err(|error| format!("the font folder {} cannot be read: {error}", folder.display()));
            for path in files.map_err(|what| diagnostics.push(unusable(what))).unwrap_or_default() {
                match std::fs::read(&path).ok().map(Blob::new).map(faces_of).filter(|faces| !faces.is_empty()) {
                    Some(faces) => supplied.extend(faces.into_iter().map(Arc::new)),
                    None => diagnostics.push(unusable(format!("{} is not a usable font", path.display()))),
                }
            }
        }
        let kept = options.kept.iter().filter(|font| !font.file.is_builtin()).map(|font| {
            let mut face =
                Face::in_memory(&font.family, font.weight.into(), font.italic, font.file.clone(), font.index);
            face.weights = Face::list_in_memory(&font.file)
                .into_iter()
                .find(|own| own.index == font.index)
                .map_or(face.weights, |own| own.weights);
            Arc::new(face)
        });
        Self { system: options.system, supplied, kept: kept.collect(), ..Self::default() }
    }

    /// Adds a page's `@font-face` rules. Call it before any font is chosen.
    pub fn add_faces(&mut self, rules: &[FontFace], resources: &dyn Resources, diagnostics: &mut Diagnostics) {
        for rule in rules {
            let mut failure = None;
            let open = |source: &FontSource| match source {
                FontSource::Url(url) => load_face(url, resources).map_err(|error| failure.get_or_insert(error)).ok(),
                // The family's own name finds a local face, where that is allowed at all.
                FontSource::Local(_) => None,
            };
            let Some(mut face) = rule.sources.iter().find_map(open) else {
                diagnostics
                    .extend(failure.map(|error| {
                        Diagnostic::warning(&error.code, error.message, error.hint).at(rule.span.clone())
                    }));
                continue;
            };
            face.family.clone_from(&rule.family);
            face.is_web_font = true;
            face.italic = rule.style != FontStyle::Normal;
            face.ranges.clone_from(&rule.unicode_range);
            face.weights = rule.weight.clone().unwrap_or(face.weights);
            self.declared.push(Arc::new(face));
        }
    }

    /// The font that draws `character` in `style`.
    pub fn select(&mut self, style: &ComputedStyle, character: char) -> FontIndex {
        let stack = self.stack(style);
        self.pick(stack, character.encode_utf8(&mut [0; 4]))
    }

    /// Every font chosen so far.
    pub fn used(&self) -> &[Font] {
        &self.used
    }

    pub fn units(&mut self, style: &ComputedStyle) -> FontUnits {
        let stack = self.stack(style);
        self.instances[self.primary(stack)].units(style.font_size)
    }

    /// The families and glyphs found missing since the last call, for the caller to give a position.
    pub fn problems(&mut self) -> impl Iterator<Item = Diagnostic> {
        self.problems.drain(..)
    }

    pub(crate) fn instance(&mut self, font: FontIndex) -> &mut Instance {
        &mut self.instances[font]
    }

    pub(crate) fn primary(&self, stack: StackId) -> FontIndex {
        self.stacks[stack].primary
    }

    pub(crate) fn stack(&mut self, style: &ComputedStyle) -> StackId {
        let request = Request {
            weight: style.font_weight,
            italic: style.font_style != FontStyle::Normal,
            stretch: style.font_stretch,
            optical_size: (style.font_optical_sizing == AutoOrNone::Auto).then_some(style.font_size),
            variations: style.font_variation_settings.clone(),
            may_embolden: style.font_synthesis_weight == AutoOrNone::Auto,
            may_slant: style.font_synthesis_style == AutoOrNone::Auto,
        };
        let region = fallback::region(style.lang.as_deref().unwrap_or_default());
        let key = (style.font_family.clone(), region, request.key());
        if let Some(&known) = self.stack_ids.get(&key) {
            return known;
        }
        let mut faces = Vec::new();
        for entry in style.font_family.iter().chain([&FontFamily::SansSerif]) {
            let names = fallback::meanings(entry, region);
            match (names.iter().map(|name| self.family(name)).find(|family| !family.is_empty()), names.last()) {
                (Some(family), _) => faces.extend(best_faces(&family, request.weight, request.italic)),
                (None, Some(name)) if !fallback::is_system_stack(&name.to_lowercase()) => {
                    self.problems.push(missing_family(name))
                }
                (None, _) => {}
            }
        }
        let first = faces.iter().find(|face| face.has(' ')).unwrap_or(&BUILTIN[0]).clone();
        let primary = self.instantiate(&first, &request).expect("a face that has a character is open");
        self.stacks.push(Stack { request, faces, primary });
        self.stack_ids.insert(key, self.stacks.len() - 1);
        self.stacks.len() - 1
    }

    fn family(&self, name: &str) -> Vec<Arc<Face>> {
        let among = |faces: &[Arc<Face>]| -> Vec<_> {
            faces.iter().filter(|face| face.family.eq_ignore_ascii_case(name)).cloned().collect()
        };
        let own = [&self.declared[..], &BUILTIN, &self.supplied].into_iter().map(among).find(|faces| !faces.is_empty());
        own.unwrap_or_else(|| {
            let kept = among(&self.kept);
            let installed = if self.system || installed::is_noto(name) { installed::family(name) } else { Vec::new() };
            [kept, installed].concat()
        })
    }

    /// The font for one grapheme cluster.
    pub(crate) fn pick(&mut self, id: StackId, cluster: &str) -> FontIndex {
        let stack = &self.stacks[id];
        let mut drawn = cluster.chars().filter(|&c| !fallback::is_invisible(c));
        let Some(base) = drawn.next() else { return stack.primary };
        if cluster.len() == 1 && self.instances[stack.primary].face.has(base) {
            return stack.primary;
        }
        let emoji = fallback::is_emoji(cluster);
        // A lone emoji takes a plain glyph from the style's own fonts; a sequence never does.
        let must_be_colour = emoji && cluster.chars().nth(1).is_some();
        let suits = |face: &&Arc<Face>| face.has(base) && (!must_be_colour || face.is_colour());
        let whole = stack.faces.iter().filter(suits).find(|face| drawn.clone().all(|mark| face.has(mark)));
        let own = whole.or_else(|| stack.faces.iter().find(suits)).cloned();
        let plain = stack.faces.iter().find(|face| face.has(base)).cloned();
        let request = stack.request.clone();
        let chosen = match own {
            Some(face) => self.instantiate(&face, &request),
            None => self.fallback(base, emoji).or(plain).and_then(|face| self.instantiate_fallback(&face, request)),
        };
        chosen.unwrap_or_else(|| {
            self.problems.push(missing_glyph(base));
            self.primary(id)
        })
    }

    fn fallback(&mut self, character: char, emoji: bool) -> Option<Arc<Face>> {
        if let Some(known) = self.fallbacks.get(&(character, emoji)) {
            return known.clone();
        }
        let has = |face: &Arc<Face>| face.has(character);
        let names =
            emoji.then(|| fallback::EMOJI_FAMILY.to_owned()).into_iter().chain(fallback::families_for(character));
        let found = names.flat_map(|name| best_faces(&self.family(&name), 400.0, false)).find(has).or_else(|| {
            let others = self.supplied.iter().chain(&self.kept).chain(installed::all_faces());
            let family = &others.clone().find(|face| has(face))?.family;
            let members: Vec<_> = others.filter(|face| face.family == *family && has(face)).cloned().collect();
            best_faces(&members, 400.0, false).into_iter().next()
        });
        self.fallbacks.insert((character, emoji), found.clone());
        found
    }

    /// Chromium falls back to a family's regular face, and thickens that for bold text.
    fn instantiate_fallback(&mut self, face: &Arc<Face>, mut request: Request) -> Option<FontIndex> {
        if request.weight >= 600.0 {
            request.weight = request.weight.max(700.0);
        }
        self.instantiate(face, &request)
    }

    fn instantiate(&mut self, face: &Arc<Face>, request: &Request) -> Option<FontIndex> {
        let font = instance::describe(face, request)?;
        let same = |(known, instance): (&Font, &Instance)| Arc::ptr_eq(&instance.face, face) && *known == font;
        self.used.iter().zip(&self.instances).position(same).or_else(|| {
            self.instances.push(Instance::new(face.clone(), &font)?);
            self.used.push(font);
            Some(self.used.len() - 1)
        })
    }
}

fn faces_of(file: Blob) -> Vec<Face> {
    face::unpack(file).map(|file| Face::list_in_memory(&file)).unwrap_or_default()
}

fn load_face(url: &str, resources: &dyn Resources) -> Result<Face, Diagnostic> {
    // A web font may have had its names removed, so it is opened even if it lists no face.
    let file = face::unpack(resources.load(url)?);
    let face = file.map(|file| {
        Face::list_in_memory(&file).into_iter().next().unwrap_or_else(|| Face::in_memory("", 400.0, false, file, 0))
    });
    face.filter(|face| face.open().is_some()).ok_or_else(|| {
        let name: String = url.chars().take(80).collect();
        Diagnostic::warning(
            "font_unreadable",
            format!("{name} is not a usable font"),
            "use a TTF, OTF, WOFF or WOFF2 file",
        )
    })
}

fn missing_family(name: &str) -> Diagnostic {
    let hint = "use Inter, Playfair Display, Space Grotesk, JetBrains Mono or Anton; or supply it with @font-face, --font-dir, \
        --system-fonts, or a font link and --allow-remote";
    Diagnostic::warning("font_missing", format!("the font \"{name}\" is not available, so it is skipped"), hint)
}

fn missing_glyph(character: char) -> Diagnostic {
    let message = format!("no font has the character {character:?} (U+{:04X})", u32::from(character));
    Diagnostic::warning(
        "glyph_missing",
        message,
        "install a Noto font that has it, add one with --font-dir, or draw it as SVG",
    )
}
