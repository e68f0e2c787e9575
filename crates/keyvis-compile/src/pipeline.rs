//! The steps from a source to a scene.

use std::sync::Arc;

use keyvis_layout::Fonts;
use keyvis_scene::{Diagnostic, Diagnostics, Moment, Rgba, Scene, Severity, Size, Source};
use keyvis_style::{Document, Loader, NodeId, Stylist};

use crate::assets::Assets;
use crate::edit::{self, SkippedEdit};
use crate::elements::Cast;
use crate::motion::{self, MotionSettings, Schedule};
use crate::page::{Page, View};
use crate::stance::Restyling;
use crate::survey::Surveyor;
use crate::tone::Tones;
use crate::{Environment, icon, ids, limits, paint};

/// What Chromium shows behind a page that asks for the dark scheme.
const DARK_MATTE: Rgba = Rgba::new(18, 18, 18, 255);

/// All that stays the same from one moment of a design to the next.
pub(crate) struct Compiler {
    document: Document,
    stylist: Stylist,
    assets: Assets,
    motion: MotionSettings,
    tones: Tones,
    view: View,
    /// If the source or the page gives one.
    duration: Option<f32>,
    pub skipped_edits: Vec<SkippedEdit>,
}

/// A page with its ids given and its edits written in.
pub(crate) struct EditedPage {
    pub document: Document,
    pub assets: Assets,
    pub restyling: Restyling,
}

impl EditedPage {
    pub fn new(source: &Source, environment: &Environment) -> Result<Self, Diagnostic> {
        let mut diagnostics = Diagnostics::default();
        let mut document = Document::parse(&source.html, &mut diagnostics)?;
        icon::expand(&mut document, &mut diagnostics);
        ids::assign(&mut document, &mut diagnostics);
        let fonts = Fonts::new(&environment.font_options(), &mut diagnostics);
        let mut assets = Assets::new(Loader::new(environment.access(), source.files.clone()), fonts, diagnostics);
        let restyling = Restyling::new(&mut document, &mut Surveyor { assets: &mut assets, source })?;
        Ok(Self { document, assets, restyling })
    }
}

impl Compiler {
    /// The compiler for a source, and the settled scene.
    pub fn start(mut source: Source, environment: &Environment) -> Result<(Self, Scene), Diagnostic> {
        let EditedPage { mut document, mut assets, mut restyling } = EditedPage::new(&source, environment)?;
        let defaults = restyling.dress(&mut document, &mut Surveyor { assets: &mut assets, source: &source })?;
        let Assets { loader, fonts, diagnostics, .. } = &mut assets;
        let stylist = Stylist::new(&document, &defaults, loader, diagnostics)?;
        fonts.add_faces(stylist.font_faces(), loader, diagnostics);

        let motion = MotionSettings { tracks: edit::keyframe_tracks(&document, diagnostics), ..restyling.motion() };
        let view = view(&source, &document, diagnostics)?;
        let positive = |text: &str| motion::parse_time(text).filter(|time| *time > 0.0);
        let duration = source.duration.or_else(|| meta(&document, "kv:duration", "6000", positive, diagnostics));
        duration.map(limits::check_duration).transpose()?;
        let (tones, skipped_edits) = (Tones::default(), restyling.skipped);
        let mut compiler = Self { document, stylist, assets, motion, tones, view, duration, skipped_edits };
        let page = compiler.settled_page()?;
        compiler.tones = Tones::new(&page.tree, restyling.recolouring.as_ref());
        let mut scene = compiler.draw(&page, Moment::Settled);
        limits::check_size("the canvas", scene.size)?;

        compiler.assets.diagnostics.extend(compiler.assets.fonts.problems());
        scene.diagnostics = std::mem::take(&mut compiler.assets.diagnostics).into_vec();
        if let Some(refusal) = scene.diagnostics.iter().find(|found| found.severity == Severity::Error) {
            return Err(refusal.clone());
        }
        source.files = compiler.assets.loader.files();
        scene.source = Arc::new(source);
        Ok((compiler, scene))
    }

    /// The scene with every track that restyles applied as at `moment`.
    pub fn scene_at(&mut self, settled: &Scene, moment: Moment) -> Result<Scene, Diagnostic> {
        (self.duration, self.view.size) = (Some(settled.duration), Some(settled.size));
        let counted = motion::count_up(&self.document, &settled.elements, moment);
        let page =
            Page::new(counted.as_ref().unwrap_or(&self.document), &self.stylist, self.view, moment, &mut self.assets)?;
        let scene = self.draw(&page, moment);
        Ok(Scene { diagnostics: settled.diagnostics.clone(), source: settled.source.clone(), ..scene })
    }

    fn page(&mut self, view: View) -> Result<Page, Diagnostic> {
        limits::check_size("the canvas", view.viewport)?;
        Page::new(&self.document, &self.stylist, view, Moment::Settled, &mut self.assets)
    }

    /// Where nothing says how large the canvas is, fits it to the page's single root box.
    fn settled_page(&mut self) -> Result<Page, Diagnostic> {
        let page = self.page(self.view)?;
        if let Some(only) =
            self.view.only.filter(|&only| page.node_of(only).is_none_or(|node| page.frame(node).is_empty()))
        {
            let span = self.document.element(only).and_then(|element| element.span.clone());
            let hint = "select an element that takes up room on the page";
            return Err(Diagnostic::error("empty_selection", "the selected element has no size", hint).at(span));
        }
        let is_open = self.view.size.is_none() && self.view.only.is_none();
        let Some(root) = page.single_fixed_box().filter(|_| is_open) else { return Ok(page) };
        let size = whole_size(page.frame(root));
        let view = View { viewport: size, anchor: page.tree[root].dom, size: Some(size), only: None };
        let fitted = self.page(view)?;
        let stated = |page: &Page, node: NodeId| (page.tree[node].style.width, page.tree[node].style.height);
        // A size in viewport units changes with the viewport, and so is not fixed.
        let same = view
            .anchor
            .and_then(|dom| fitted.node_of(dom))
            .filter(|&node| stated(&fitted, node) == stated(&page, root));
        match same.map(|node| whole_size(fitted.frame(node)) == size) {
            None => Ok(page),
            Some(true) => {
                self.view = view;
                Ok(fitted)
            }
            // A flexible parent squeezes the box in a viewport of its own size, so the wide layout is cropped instead.
            Some(false) => {
                self.view = View { viewport: self.view.viewport, ..view };
                self.page(self.view)
            }
        }
    }

    fn draw(&mut self, page: &Page, moment: Moment) -> Scene {
        let mut cast = Cast::new(page, &mut self.assets.diagnostics);
        let schedule = Schedule::new(page, &cast.cues, &self.motion, self.duration);
        self.assets.svg_parts = 0;
        let (mut root, canvas) = paint::paint(page, &mut self.assets, &mut cast, &schedule);
        if moment != Moment::Settled {
            motion::draw_strokes(&mut root, &cast.elements, moment);
        }
        let mut scene = Scene {
            title: title(&self.document),
            size: whole_size(canvas),
            duration: schedule.duration,
            matte: if page.tree[0].style.dark_scheme { DARK_MATTE } else { Rgba::WHITE },
            elements: cast.elements,
            root,
            fonts: self.assets.fonts.used().to_vec(),
            images: self.assets.images.clone(),
            ..Scene::default()
        };
        self.tones.apply(&mut scene);
        scene
    }
}

pub(crate) fn whole_size(rect: keyvis_scene::Rect) -> Size {
    let [width, height] = [rect.width, rect.height].map(|side| side.round().max(1.0) as u32);
    Size { width, height }
}

fn view(source: &Source, document: &Document, diagnostics: &mut Diagnostics) -> Result<View, Diagnostic> {
    let declared =
        source.size.or_else(|| meta(document, "kv:size", "1920x1080", |text| text.parse().ok(), diagnostics));
    let select = |selector: &String| {
        let nothing =
            || Diagnostic::error("empty_selection", format!("no element matches `{selector}`"), "check the selector");
        document.select(selector)?.first().copied().ok_or_else(nothing)
    };
    let only = source.select.as_ref().map(select).transpose()?;
    let size = if only.is_some() { source.size } else { declared };
    Ok(View { viewport: declared.unwrap_or_default(), only, anchor: only, size })
}

fn meta<T>(
    document: &Document,
    name: &str,
    example: &str,
    parse: impl Fn(&str) -> Option<T>,
    diagnostics: &mut Diagnostics,
) -> Option<T> {
    let text = document.meta(name)?;
    let parsed = parse(text);
    if parsed.is_none() {
        let span = edit::find_meta(document, name).and_then(|meta| document.element(meta)?.span.clone());
        let message = format!("`{text}` is not a usable {name}, and is ignored");
        diagnostics.push(
            Diagnostic::warning("invalid_meta", message, format!("write it like content=\"{example}\"")).at(span),
        );
    }
    parsed
}

fn title(document: &Document) -> String {
    let title = document.elements().find(|(_, element)| element.tag == "title" && !element.is_svg);
    let text = title.map(|(node, _)| document.text_content(node)).unwrap_or_default();
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
