//! A project folder, and the changes that make new versions of its design.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use keyvis_compile::{Design, Environment};
use keyvis_scene::{Blob, Brief, Change, Diagnostic, Edit, Font, Source, Stance};
use schemars::JsonSchema;
use serde::Serialize;

use crate::assets::{self, Assets};
use crate::files::{unwritable, write_durably, write_json};
use crate::input::compile_with;
use crate::store::{NewVersion, Snapshot, Store};
use crate::{brief, editable, read_stances, read_text};

const CONVENTIONS: &str = "conventions.md";
const STANCES: &str = "stances";
const STARTER_PAGE: &str = include_str!("../../../protocol/starter/page.html");
const STARTER_CONVENTIONS: &str = include_str!("../../../protocol/starter/conventions.md");
/// How many changes a version's summary spells out.
const SUMMARY_LENGTH: usize = 3;

/// An open project. Any number may be open on one folder, in any number of processes.
pub struct Project {
    folder: PathBuf,
    /// As it was given, before the folder becomes its base.
    pub(crate) environment: Environment,
    pub(crate) store: Store,
    assets: Assets,
    /// The design last compiled, and its version.
    latest: RefCell<Option<(u32, Arc<Design>)>>,
}

/// Who makes a change, and to what.
#[derive(Debug, Clone, Copy)]
pub struct Commit<'a> {
    /// Shown in the history, such as `cli`, `studio` or `agent`.
    pub author: &'a str,
    /// The version that the change was made against. It is refused, as `stale_version`, if that is no longer current.
    pub base: Option<u32>,
}

impl<'a> Commit<'a> {
    /// A change to whichever version is current.
    pub fn by(author: &'a str) -> Self {
        Self { author, base: None }
    }
}

/// What came of a change.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Outcome {
    /// The version that is now current.
    pub version: u32,
    pub changes: Vec<Change>,
    /// Warnings that the design did not have before. Those with the code `edit_skipped` are the edits that no longer
    /// apply, and which are kept.
    pub diagnostics: Vec<Diagnostic>,
}

impl Project {
    /// Starts a project, as version 1, from `html` or else a starter page. `environment.base` is where the page's files
    /// are. A brief, conventions and stances that the folder already holds are kept.
    pub fn init(
        folder: &Path,
        html: Option<&str>,
        stance: Option<&str>,
        environment: &Environment,
        author: &str,
    ) -> Result<Self, Diagnostic> {
        let mut brief = brief::read(folder)?.unwrap_or_default();
        brief.stance = stance.map(str::to_owned).or(brief.stance);
        let (html, stances) = (html.unwrap_or(STARTER_PAGE).to_owned(), read_stances(&folder.join(STANCES))?);
        let design = keyvis_compile::compile(Source { html, brief, stances, ..Source::default() }, environment)?;

        std::fs::create_dir_all(folder).map_err(|error| unwritable(folder, &error))?;
        let project = Self::with_store(folder, environment, Store::create(folder)?);
        project.store.write(|| {
            if !project.store.set_up()? {
                let hint = "use `keyvis import` to give it a new draft, or choose another folder";
                return Err(Diagnostic::error(
                    "project_exists",
                    format!("{} is already a project", folder.display()),
                    hint,
                ));
            }
            let snapshot = project.keep(&design, Vec::new())?;
            project.save_brief(&snapshot.source.brief)?;
            if !folder.join(CONVENTIONS).exists() {
                write_durably(&folder.join(CONVENTIONS), STARTER_CONVENTIONS.as_bytes())?;
            }
            let summary = "started the project";
            project.store.append(&NewVersion { snapshot: &snapshot, extends: None, edits: &[], author, summary })
        })?;
        project.latest.replace(Some((1, Arc::new(design))));
        Ok(project)
    }

    /// Opens a project. Its folder becomes the base of `environment`.
    pub fn open(folder: &Path, environment: &Environment) -> Result<Self, Diagnostic> {
        Ok(Self::with_store(folder, environment, Store::open(folder)?))
    }

    /// Whether `folder` looks like a project, without opening it.
    pub fn exists(folder: &Path) -> bool {
        folder.join(crate::store::FILE).is_file()
    }

    fn with_store(folder: &Path, environment: &Environment, store: Store) -> Self {
        let environment = environment.clone();
        Self { folder: folder.to_owned(), environment, store, assets: Assets::of(folder), latest: RefCell::default() }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The number of the current version. It takes microseconds, so it can be polled to see others' changes.
    pub fn version(&self) -> Result<u32, Diagnostic> {
        self.store.head()
    }

    /// The current design.
    pub fn design(&self) -> Result<Arc<Design>, Diagnostic> {
        self.design_at(self.version()?)
    }

    pub fn design_at(&self, version: u32) -> Result<Arc<Design>, Diagnostic> {
        let Snapshot { source, fonts } = self.live(version)?;
        let same_rules = |known: &Source| known.brief == source.brief && known.stances == source.stances;
        if let Some((known, design)) = &*self.latest.borrow()
            && *known == version
            && same_rules(&design.scene().source)
        {
            return Ok(design.clone());
        }
        let design = Arc::new(keyvis_compile::compile(source, &self.environment_with(fonts))?);
        self.latest.replace(Some((version, design.clone())));
        Ok(design)
    }

    /// What the current version is compiled from, for trying a change without storing it.
    pub fn current_source(&self) -> Result<(Source, Environment), Diagnostic> {
        let Snapshot { source, fonts } = self.live(self.version()?)?;
        Ok((source, self.environment_with(fonts)))
    }

    /// Applies all of `edits` as one new version, or none of them.
    pub fn edit(&self, edits: &[Edit], commit: Commit) -> Result<Outcome, Diagnostic> {
        self.change(commit, |head| {
            if edits.is_empty() {
                return Ok(Outcome { version: head, changes: Vec::new(), diagnostics: Vec::new() });
            }
            let before = self.design_at(head)?;
            let Snapshot { source, fonts } = self.live(head)?;
            let after = compile_with(source, edits, &self.environment_with(fonts))?;
            editable::check(edits, &after.scene().source.brief, [before.scene(), after.scene()])?;
            let advice = crate::advice::about(before.scene(), after.scene());
            let mut outcome =
                self.record(Step { extends: head, edits, action: "", before: Some(&before), after }, commit)?;
            outcome.diagnostics.extend(advice);
            Ok(outcome)
        })
    }

    /// Keeps an image in the project, and gives the `src` by which edits and drafts can use it.
    pub fn add_image(&self, bytes: Vec<u8>) -> Result<String, Diagnostic> {
        let image = Blob::new(bytes);
        self.assets.keep(&image)?;
        Ok(format!("{}/{}", assets::FOLDER, image.key()))
    }

    /// The team's rules in words; empty if the file is gone.
    pub fn conventions(&self) -> Result<String, Diagnostic> {
        let path = self.folder.join(CONVENTIONS);
        if path.metadata().is_ok_and(|file| file.len() > 0) { read_text(&path) } else { Ok(String::new()) }
    }

    /// The project's own stances. [`Stance::all`] adds the built-in ones.
    pub fn stances(&self) -> Result<Vec<Stance>, Diagnostic> {
        read_stances(&self.folder.join(STANCES))
    }

    /// Saves a stance of one's own in a folder that is, or is about to become, a project.
    pub fn add_stance(folder: &Path, stance: &Stance) -> Result<(), Diagnostic> {
        let name = stance.id.replace(|character: char| !character.is_alphanumeric(), "-");
        write_json(&folder.join(STANCES).join(name + ".json"), stance)
    }

    /// Runs `change` on the current version as the only writer, unless `commit` is stale.
    pub(crate) fn change(
        &self,
        commit: Commit,
        change: impl FnOnce(u32) -> Result<Outcome, Diagnostic>,
    ) -> Result<Outcome, Diagnostic> {
        let changed = self.store.write(|| match (self.version()?, commit.base) {
            (head, Some(base)) if head != base => {
                let message = format!("the change was made against version {base}, and the design is now at {head}");
                Err(Diagnostic::error("stale_version", message, "look at the current version, then make it again"))
            }
            (head, _) => change(head),
        });
        // The number of a version that was not stored will be given to another.
        changed.inspect_err(|_| drop(self.latest.take()))
    }

    /// Stores a step as the next version, with the stored brief of the version that it extends.
    pub(crate) fn record(&self, step: Step, commit: Commit) -> Result<Outcome, Diagnostic> {
        let brief = self.store.settings(step.extends)?.source.brief;
        self.record_with_brief(step, brief, commit)
    }

    pub(crate) fn record_with_brief(&self, step: Step, brief: Brief, commit: Commit) -> Result<Outcome, Diagnostic> {
        let Step { extends, edits, action, before, after } = step;
        let mut snapshot = self.keep(&after, self.store.settings(extends)?.fonts)?;
        snapshot.source.brief = brief;
        let outcome = Outcome::between(before, &after, extends);
        let summary = match (action, outcome.changes.as_slice()) {
            ("", []) => edits.iter().take(SUMMARY_LENGTH).map(Edit::to_string).collect::<Vec<_>>().join("; "),
            ("", changes) => Change::summary(changes, SUMMARY_LENGTH),
            (action, _) => action.to_owned(),
        };
        let new =
            NewVersion { snapshot: &snapshot, extends: Some(extends), edits, author: commit.author, summary: &summary };
        let version = self.store.append(&new)?;
        self.latest.replace(Some((version, Arc::new(after))));
        Ok(Outcome { version, ..outcome })
    }

    /// Copies the files and faces that `design` uses into the project, and adds the faces to `fonts`.
    fn keep(&self, design: &Design, mut fonts: Vec<Font>) -> Result<Snapshot, Diagnostic> {
        let scene = design.scene();
        for font in scene.fonts.iter().filter(|font| !font.file.is_builtin()) {
            self.assets.keep(&font.file)?;
            if fonts
                .iter()
                .all(|kept| (kept.file.key(), kept.index, &kept.family) != (font.file.key(), font.index, &font.family))
            {
                fonts.push(font.clone());
            }
        }
        scene.source.files.values().try_for_each(|file| self.assets.keep(file))?;
        Ok(Snapshot { source: Source::clone(&scene.source), fonts })
    }

    /// A version with its files, and with the stances that the folder now holds.
    pub(crate) fn stored(&self, version: u32) -> Result<Snapshot, Diagnostic> {
        let mut snapshot = self.store.snapshot(version)?;
        let Snapshot { source, fonts } = &mut snapshot;
        let mut blobs = source.files.values_mut().chain(fonts.iter_mut().map(|font| &mut font.file));
        blobs.try_for_each(|blob| self.assets.attach(blob))?;
        source.add_stances(self.stances()?);
        Ok(snapshot)
    }

    /// [`Self::stored`], under a brief that a person has written in the file, if there is one.
    pub(crate) fn live(&self, version: u32) -> Result<Snapshot, Diagnostic> {
        let mut snapshot = self.stored(version)?;
        if let Some(brief) = self.brief_changed_by_hand()? {
            snapshot.source.brief = brief;
        }
        Ok(snapshot)
    }

    pub(crate) fn environment_with(&self, kept_fonts: Vec<Font>) -> Environment {
        // A root that was given for a draft's files need not hold the project.
        let holds_project = |root: &PathBuf| {
            root.canonicalize().is_ok_and(|root| self.folder.canonicalize().is_ok_and(|own| own.starts_with(root)))
        };
        let root = self.environment.root.clone().filter(holds_project);
        Environment { base: Some(self.folder.clone()), root, kept_fonts, ..self.environment.clone() }
    }
}

/// A change that has compiled and is about to be stored.
pub(crate) struct Step<'a> {
    /// The version whose edits come before `edits`.
    pub extends: u32,
    pub edits: &'a [Edit],
    /// The version's summary; empty to have it say what changed.
    pub action: &'a str,
    /// Absent if the current version does not compile, which must not stand in the way of mending it.
    pub before: Option<&'a Design>,
    pub after: Design,
}

impl Outcome {
    pub(crate) fn between(before: Option<&Design>, after: &Design, version: u32) -> Self {
        let (before, after) = (before.map(Design::scene), after.scene());
        let known = before.map_or(&[][..], |scene| &scene.diagnostics);
        let is_new = |found: &&Diagnostic| known.iter().all(|known| known.message != found.message);
        let changes = before.map_or(Vec::new(), |before| before.diff(after));
        Self { version, changes, diagnostics: after.diagnostics.iter().filter(is_new).cloned().collect() }
    }
}
