//! The tools that come before a draft.

use keyvis_scene::{Diagnostic, Moment, Stance};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::look::{PICTURE_SIZE, fitted};
use crate::library::{self, AssetType};
use crate::registry::Operation;
use crate::{Answer, Caller, Plan, Workspace, memory};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ReadGuide {}

impl Operation for ReadGuide {
    fn run(self, _: &mut Workspace, _: &mut Caller) -> Result<Answer, Diagnostic> {
        Ok(Answer::new(crate::guide()))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ReadBrief {}

impl Operation for ReadBrief {
    fn run(self, workspace: &mut Workspace, _: &mut Caller) -> Result<Answer, Diagnostic> {
        Ok(Answer::new(memory::recall(workspace)?))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListStances {}

impl Operation for ListStances {
    fn run(self, workspace: &mut Workspace, _: &mut Caller) -> Result<Answer, Diagnostic> {
        let own = workspace.stances()?;
        let described = Stance::all(&own).map(|stance| {
            let Stance { id, use_when, avoid_when, palette, typography, motion, composition, .. } = stance;
            json!({
                "id": id, "useWhen": use_when, "avoidWhen": avoid_when, "palette": palette,
                "typography": {"display": typography.display, "body": typography.body, "rule": typography.rule},
                "motion": {"rhythm": motion.rhythm, "antiPattern": motion.anti_pattern},
                "composition": composition,
            })
        });
        Ok(Answer::new(json!({ "stances": described.collect::<Vec<_>>() })))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SearchAssets {
    /// Left out, every type is searched.
    #[serde(rename = "type")]
    kind: Option<AssetType>,
    /// A few words, such as `coffee cup`. Left out, the type is listed.
    #[serde(default)]
    query: String,
    /// 10 unless given.
    limit: Option<usize>,
}

impl Operation for SearchAssets {
    fn run(self, workspace: &mut Workspace, _: &mut Caller) -> Result<Answer, Diagnostic> {
        let mut assets = library::search(workspace, self.kind, &self.query)?;
        let matches = assets.len();
        assets.truncate(self.limit.unwrap_or(10));
        let hint = (matches == 0).then_some("try a plainer word, or leave out `query` to list a type");
        Ok(Answer::new(json!({ "assets": assets, "matches": matches, "hint": hint })))
    }
}

impl Operation for Plan {
    fn run(self, workspace: &mut Workspace, _: &mut Caller) -> Result<Answer, Diagnostic> {
        let sketch = fitted(self.sketch(workspace)?.scene(), Moment::Settled, PICTURE_SIZE / 2)?;
        Ok(Answer::new(self.resolved(&workspace.stances()?)?.to_string()).showing(&sketch))
    }
}
