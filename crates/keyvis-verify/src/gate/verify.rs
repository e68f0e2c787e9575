//! Mechanical verification: what can be said of a delivery without looking at it.

use std::fs::File;
use std::io::Read;

use keyvis_scene::Diagnostic;
use sha2::{Digest, Sha256};

use super::{Delivery, Evidence, Gate, Judgment, Judgments, Row, breach};

/// A delivery that keeps the contract, with the very bytes that were hashed, for a judge to look at.
#[derive(Debug, Clone)]
pub struct Verified {
    pub(super) delivery: Delivery,
    /// PNG files.
    pub desktop: Vec<u8>,
    pub mobile: Vec<u8>,
}

impl Verified {
    pub fn delivery(&self) -> &Delivery {
        &self.delivery
    }
}

impl Gate {
    /// Holds a worker's two lines to the contract. Any miss is an error with the code `contract`.
    pub fn verify(&self, result: &str) -> Result<Verified, Diagnostic> {
        let settings = &self.terms.settings;
        if result.len() as u64 > settings.max_bytes.result {
            return Err(too_large("the result", settings.max_bytes.result));
        }
        let delivery: Delivery = result.parse()?;
        let evidence = &delivery.evidence;
        if evidence.kind != self.kind {
            return Err(breach(&format!("its kind is {}, and {} was asked for", evidence.kind, self.kind)));
        }
        if sorted(&evidence.laws) != sorted(&settings.laws) {
            return Err(breach(&format!("its laws must be exactly {}", settings.laws.join(", "))));
        }
        if let Some(cause) = self.row_fault(&evidence.judgments, evidence) {
            return Err(breach(&cause));
        }
        self.read_file(&delivery.artifact, &evidence.artifact_sha256, settings.max_bytes.artifact)?;
        let desktop = self.read_shot(&evidence.desktop, &evidence.desktop_sha256)?;
        let mobile = self.read_shot(&evidence.mobile, &evidence.mobile_sha256)?;
        if evidence.desktop == evidence.mobile {
            return Err(breach("one file is given as both shots"));
        }
        Ok(Verified { delivery, desktop, mobile })
    }

    /// The first way in which `judgments` is not every row, and no other, judged with a reason against its own shot.
    pub(super) fn row_fault(&self, judgments: &Judgments, evidence: &Evidence) -> Option<String> {
        let unknown = judgments.keys().find(|name| !self.terms.rows.contains_key(*name));
        let fault = |(name, row): (&String, &Row)| match judgments.get(name) {
            None => Some(format!("the row `{name}` is missing")),
            Some(Judgment { shot, .. }) if *shot != row.shot.to_string() && shot != evidence.path_of(row.shot) => {
                Some(format!("the row `{name}` must cite the {} shot", row.shot))
            }
            Some(judgment) => judgment.reason.trim().is_empty().then(|| format!("the row `{name}` gives no reason")),
        };
        unknown.map(|name| format!("there is no row `{name}`")).or_else(|| self.terms.rows.iter().find_map(fault))
    }

    fn read_shot(&self, path: &str, hash: &str) -> Result<Vec<u8>, Diagnostic> {
        let bytes = self.read_file(path, hash, self.terms.settings.max_bytes.proof)?;
        match image::load_from_memory_with_format(&bytes, image::ImageFormat::Png) {
            Ok(_) => Ok(bytes),
            Err(_) => Err(breach(&format!("{path} is not a PNG picture"))),
        }
    }

    fn read_file(&self, path: &str, hash: &str, limit: u64) -> Result<Vec<u8>, Diagnostic> {
        let unreadable = |error| breach(&format!("cannot read {path}: {error}"));
        let real = self.project.join(path).canonicalize().map_err(unreadable)?;
        if !real.starts_with(&self.project) {
            return Err(breach(&format!("{path} leads out of the project")));
        }
        // Opening a pipe would wait for ever.
        if !real.is_file() {
            return Err(breach(&format!("{path} is not a plain file")));
        }
        let mut bytes = Vec::new();
        File::open(real)
            .and_then(|file| file.take(limit.saturating_add(1)).read_to_end(&mut bytes))
            .map_err(unreadable)?;
        if bytes.len() as u64 > limit {
            return Err(too_large(path, limit));
        }
        if sha256(&bytes) != hash {
            return Err(breach(&format!("{path} does not have the hash that the evidence gives")));
        }
        Ok(bytes)
    }
}

pub(super) fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

fn sorted(names: &[String]) -> Vec<&String> {
    let mut names = Vec::from_iter(names);
    names.sort();
    names
}

fn too_large(what: &str, limit: u64) -> Diagnostic {
    breach(&format!("{what} is larger than the limit of {limit} bytes"))
}
