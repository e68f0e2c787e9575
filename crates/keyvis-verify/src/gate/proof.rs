//! Making the artifact, the two shots and the evidence.

use std::collections::BTreeSet;
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use keyvis_export::SvgOptions;
use keyvis_scene::{Diagnostic, Font, Moment, Scene, Timeline};

use super::verify::sha256;
use super::{Delivery, Evidence, Gate, Judgment, Judgments, Kind, Row, Signals, Verdict, Verified, breach};
use crate::check::{CheckOptions, Report, check};
use crate::{Parity, ParityOptions, parity};

/// What [`Gate::prove`] made and measured.
#[derive(Debug, Clone)]
pub struct Proofs {
    /// Its judgments are what the checks alone can say; a worker may put its own in their place.
    pub delivery: Delivery,
    pub report: Report,
}

impl Gate {
    /// Runs the preflight, then writes the artifact and both shots into the project's `delivery` folder.
    pub fn prove(&self, timeline: Arc<dyn Timeline>) -> Result<Proofs, Diagnostic> {
        let scene = timeline.scene_at(Moment::Settled);
        self.preflight(&scene)?;
        let (name, artifact) = self.artifact(&scene)?;
        let [desktop, mobile] = self.shots(&scene, &artifact)?;
        let (report, parity) = self.measure(timeline)?;
        let signals = Signals::new(&report, &parity);
        let evidence = Evidence {
            kind: self.kind,
            artifact_sha256: sha256(artifact.as_bytes()),
            desktop: self.keep("desktop.png", &desktop)?,
            desktop_sha256: sha256(&desktop),
            mobile: self.keep("mobile.png", &mobile)?,
            mobile_sha256: sha256(&mobile),
            laws: self.terms.settings.laws.clone(),
            judgments: self.grades(&signals),
            signals,
        };
        Ok(Proofs { delivery: Delivery { artifact: self.keep(name, artifact.as_bytes())?, evidence }, report })
    }

    /// For a delivery that someone else proved: holds its artifact, pictures and signals to the design as it is now.
    /// A browser's shots are not taken again, since no two need be the same.
    pub fn confirm(&self, verified: &Verified, timeline: Arc<dyn Timeline>) -> Result<(), Diagnostic> {
        let (scene, evidence) = (timeline.scene_at(Moment::Settled), &verified.delivery.evidence);
        self.preflight(&scene)?;
        let (_, artifact) = self.artifact(&scene)?;
        if sha256(artifact.as_bytes()) != evidence.artifact_sha256 {
            return Err(breach("the artifact is not the design as it is now"));
        }
        if self.kind == Kind::DesignOnly
            && self.shots(&scene, &artifact)?.iter().ne([&verified.desktop, &verified.mobile])
        {
            return Err(breach("the shots are not pictures of the design"));
        }
        let (report, parity) = self.measure(timeline)?;
        if Signals::new(&report, &parity) != evidence.signals {
            return Err(breach("the signals are not what the checks and parity measure"));
        }
        Ok(())
    }

    /// Its file name and its text.
    fn artifact(&self, scene: &Scene) -> Result<(&'static str, String), Diagnostic> {
        Ok(match self.kind {
            Kind::DesignOnly => ("design.svg", keyvis_export::svg(scene, &SvgOptions::default())?.text),
            Kind::LiveUi => ("index.html", keyvis_compile::export_html(scene, true)? + &built_in_faces(scene)),
        })
    }

    fn measure(&self, timeline: Arc<dyn Timeline>) -> Result<(Report, Parity), Diagnostic> {
        let video = self.needs_video(&timeline.scene_at(Moment::Settled));
        let report = check(timeline.clone(), &CheckOptions { rules: self.rules.clone(), brief: None })?;
        Ok((report, parity(timeline, &ParityOptions { times: None, scales: vec![1.0], video })?))
    }

    fn grades(&self, signals: &Signals) -> Judgments {
        let grade = |row: &Row| {
            let failed =
                Vec::from_iter(row.checks.iter().filter(|rule| signals.checks.errors.contains_key(*rule)).cloned());
            let (verdict, reason) = match (failed.is_empty(), row.checks.is_empty()) {
                (false, _) => (Verdict::Fail, format!("errors from {}", failed.join(", "))),
                (true, false) => (Verdict::Pass, format!("no error from {}", row.checks.join(", "))),
                (true, true) => (Verdict::Pass, "no check bears on this row".to_owned()),
            };
            Judgment { verdict, shot: row.shot.to_string(), reason }
        };
        self.terms.rows.iter().map(|(name, row)| (name.clone(), grade(row))).collect()
    }
}

/// Exported HTML leaves out the faces that keyvis has built in, and a browser has none of them.
fn built_in_faces(scene: &Scene) -> String {
    let rule = |Font { family, weight, italic, file, .. }: &Font| {
        let (style, file) = (if *italic { "italic" } else { "normal" }, BASE64_STANDARD.encode(file));
        format!(
            "@font-face{{font-family:{family:?};font-weight:{weight};font-style:{style};\
            src:url(data:font/ttf;base64,{file})}}\n"
        )
    };
    let rules = BTreeSet::from_iter(scene.fonts.iter().filter(|font| font.file.is_builtin()).map(rule));
    format!("<style>\n{}</style>\n", String::from_iter(rules))
}
