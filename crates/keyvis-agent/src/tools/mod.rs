//! The registry: every tool, once.

mod change;
mod deliver;
mod look;
mod prepare;

use crate::registry::Handler;
use crate::{Category, CostLevel, Returns, Tool, ToolMode};

/// What holds for a tool unless it says otherwise.
const fn reading(name: &'static str, handler: Handler) -> Tool {
    Tool {
        name,
        description: "",
        category: Category::Analysis,
        modes: &[ToolMode::Agent, ToolMode::Animation, ToolMode::Image],
        mutating: false,
        needs_approval: false,
        cost_level: CostLevel::Free,
        use_when: "",
        do_not_use_when: "",
        returns: Returns::Diagnosis,
        handler,
    }
}

const fn changing(name: &'static str, handler: Handler) -> Tool {
    Tool { category: Category::Canvas, mutating: true, returns: Returns::CanvasDiff, ..reading(name, handler) }
}

/// In the order of a job.
pub static TOOLS: &[Tool] = &[
    Tool {
        description: "Gives the authoring guide: the markers, the CSS that works, and the order of work.",
        use_when: "starting, before the first draft",
        do_not_use_when: "it is already in your context",
        modes: &[ToolMode::Agent],
        returns: Returns::Plan,
        ..reading("read_guide", Handler::of::<prepare::ReadGuide>())
    },
    Tool {
        description: "Gives the project's brief, its conventions and the findings of earlier runs.",
        use_when: "taking up a design that exists",
        do_not_use_when: "you have just written the brief",
        returns: Returns::Plan,
        ..reading("read_brief", Handler::of::<prepare::ReadBrief>())
    },
    Tool {
        description: "Lists the stances: personas that set palette, type and motion together.",
        use_when: "choosing a look",
        do_not_use_when: "the brief already names one",
        category: Category::Asset,
        returns: Returns::AssetList,
        ..reading("list_stances", Handler::of::<prepare::ListStances>())
    },
    Tool {
        description: "Finds icons, text effects, presets, backgrounds, fonts and the project's images.",
        use_when: "about to draw or invent one: reuse comes before making",
        do_not_use_when: "you know its name",
        category: Category::Asset,
        returns: Returns::AssetList,
        ..reading("search_assets", Handler::of::<prepare::SearchAssets>())
    },
    Tool {
        description: "Checks a plan and sketches its words in its stance and palette. Changes nothing.",
        use_when: "a person should agree before the work starts",
        do_not_use_when: "the change is small",
        category: Category::Generation,
        cost_level: CostLevel::Credit,
        returns: Returns::Plan,
        ..reading("preview_plan", Handler::of::<crate::Plan>())
    },
    Tool {
        description: "Takes up a plan that the person has agreed to: writes its brief, and starts the project if need be.",
        use_when: "the person has seen the preview and said yes",
        do_not_use_when: "they have not answered",
        needs_approval: true,
        modes: &[ToolMode::Agent],
        ..changing("accept_plan", Handler::of::<change::AcceptPlan>())
    },
    Tool {
        description: "Replaces the brief, and starts the project if need be. What the brief states restyles the design.",
        use_when: "the goal, stance, palette or type is decided",
        do_not_use_when: "one colour changes: edit does that",
        category: Category::Generation,
        ..changing("write_brief", Handler::of::<change::WriteBrief>())
    },
    Tool {
        description: "Lays a whole page of marked HTML under the edits already made, and starts the project if need be.",
        use_when: "starting, or changing the composition",
        do_not_use_when: "a few edits would do",
        category: Category::Generation,
        ..changing("write_draft", Handler::of::<change::WriteDraft>())
    },
    Tool {
        description: "Gives the design as marked HTML, with its edits folded in.",
        use_when: "about to redraft a page that you did not just write",
        do_not_use_when: "ids and boxes are enough: inspect gives those",
        cost_level: CostLevel::Credit,
        ..reading("read_draft", Handler::of::<look::ReadDraft>())
    },
    Tool {
        description: "Lists the elements with their ids, roles, tones, words, boxes and motion.",
        use_when: "you need an id, a position or a timing",
        do_not_use_when: "the question is how it looks",
        ..reading("inspect", Handler::of::<look::Inspect>())
    },
    Tool {
        description: "Applies edits by id as one version: all of them, or none. Edits outlast later drafts.",
        use_when: "changing words, colour, style, timing or structure",
        do_not_use_when: "most of the page changes: write_draft does that",
        ..changing("edit", Handler::of::<change::EditDesign>())
    },
    Tool {
        description: "Draws the design: settled, at one time, close up on one element, or as a contact sheet.",
        use_when: "a draft or an edit is made, and before you call it done",
        do_not_use_when: "nothing has changed since the last look",
        cost_level: CostLevel::Credit,
        ..reading("picture", Handler::of::<look::Draw>())
    },
    Tool {
        description: "Runs the design checks: contrast, clipping, copy, colour, motion. A finding may carry its fix.",
        use_when: "the picture looks right, and before an export",
        do_not_use_when: "nothing has changed since the last check",
        ..reading("check", Handler::of::<deliver::Check>())
    },
    Tool {
        description: "Lists the versions, or says what differs between two.",
        use_when: "choosing a version to go back to, or seeing what a person changed",
        do_not_use_when: "the last answer already said what changed",
        returns: Returns::CanvasDiff,
        ..reading("history", Handler::of::<look::History>())
    },
    Tool {
        description: "Goes back to a version, or undoes or redoes one. No version is ever lost.",
        use_when: "a change made things worse",
        do_not_use_when: "it would discard what a person changed since",
        ..changing("rollback", Handler::of::<change::Rollback>())
    },
    Tool {
        description: "Names a version, so that rollback and history can find it.",
        use_when: "a version is worth coming back to",
        do_not_use_when: "its number will do",
        ..changing("name_version", Handler::of::<change::NameVersion>())
    },
    Tool {
        description: "Compares the picture with an independent drawing of the SVG export, and with the video's frames.",
        use_when: "an export with glass, filters or masks must match the preview",
        do_not_use_when: "the design is still changing",
        cost_level: CostLevel::Expensive,
        ..reading("parity", Handler::of::<deliver::Parity>())
    },
    Tool {
        description: "Writes a file in the project's exports folder: an image, SVG, video, Fabric.js JSON or HTML.",
        use_when: "the checks pass and a file is wanted",
        do_not_use_when: "you only want to look: picture does that",
        category: Category::Generation,
        cost_level: CostLevel::Expensive,
        returns: Returns::AssetList,
        ..changing("export", Handler::of::<deliver::Export>())
    },
    Tool {
        description: "Makes and verifies the proofs of a delivery. With no independent judge it ends in review-needed.",
        use_when: "handing the finished design over",
        do_not_use_when: "check still reports an error",
        modes: &[ToolMode::Agent],
        mutating: true,
        cost_level: CostLevel::Expensive,
        ..reading("gate", Handler::of::<deliver::Deliver>())
    },
];
