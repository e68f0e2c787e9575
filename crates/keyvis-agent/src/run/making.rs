//! The generator's work, and the checkpoint that holds each of its changes to the plan.

use genai::chat::ToolCall;
use keyvis_project::Commit;
use keyvis_scene::{Diagnostic, Scene};
use schemars::JsonSchema;
use serde::Deserialize;

use super::controller::{Controller, End};
use super::conversation::{Conversation, Form, Turn, material};
use super::desk::Desk;
use super::journal::Intent;
use super::{Decision, LogKind, Mode, Part, Question, Role, Step};
use crate::{Answer, Caller, Tool, schema};

const FREE_TOOLS: [&str; 9] =
    ["search_assets", "write_draft", "read_draft", "inspect", "edit", "picture", "check", "history", "rollback"];
const RAIL_TOOLS: [&str; 3] = ["search_assets", "write_draft", "edit"];
const REVIEW: &str = "request_review";
/// A context as young as this is not helped by a fresh one.
const FEWEST_REPLIES: u32 = 2;

#[derive(Deserialize, JsonSchema)]
struct Finish {
    /// What you made, in a sentence.
    summary: String,
}

#[derive(Deserialize, JsonSchema)]
struct RequestReview {}

impl Controller<'_> {
    /// Drafts, revises or repairs.
    pub(super) fn make(&mut self, step: Step) -> Result<Step, End> {
        let mode = self.job().mode;
        let reviews = step != Step::Repair && self.steps().contains(&Step::Evaluate);
        let next = if reviews && mode != Mode::Agent { Step::Evaluate } else { Step::Gate };
        let mut made = self.made_before_interruption()?;
        if made.is_some() && mode == Mode::Rail {
            return Ok(next);
        }
        let mut talk = self.brief_the_generator(step)?;
        loop {
            let turn = self.advance(&mut talk)?;
            let can_restart = self.has(Part::Handoff) && talk.replies >= FEWEST_REPLIES;
            let is_refused = matches!(turn, Turn::TooLong(_));
            let is_done = match turn {
                Turn::Change(tool, call) => {
                    let answer = self.change(tool, &call, &mut made)?;
                    let ends_step = answer.is_ok() && mode == Mode::Rail;
                    self.respond(&mut talk, &call, answer);
                    ends_step
                }
                Turn::Form(call) => self.take_form(&mut talk, &call, reviews && mode == Mode::Agent)?,
                Turn::TooLong(cause) if !can_restart => return Err(self.unavailable(Role::Generator, &cause)),
                Turn::TooLong(_) | Turn::Pause => false,
            };
            if is_done {
                return Ok(next);
            }
            if can_restart && !talk.is_waiting() && (is_refused || talk.tokens > self.settings.context_tokens) {
                self.desk.log(LogKind::Note, "The generator's context is full, so it starts afresh from the hand-off.");
                talk = self.brief_the_generator(step)?;
            }
        }
    }

    /// Answers `finish` or a request for a review, and says whether the step is over. Where the contract `binds`, it
    /// is over only when a review finds no fault, or the revisions are used up.
    fn take_form(&mut self, talk: &mut Conversation, call: &ToolCall, binds: bool) -> Result<bool, End> {
        let finish = match self.read_form(call) {
            Ok(finish) => finish,
            Err(refusal) => {
                self.respond(talk, call, Err(refusal));
                return Ok(false);
            }
        };
        let version = self.workspace.project()?.version()?;
        let is_due = binds && self.may_revise() && self.progress().passed_version != Some(version);
        let faults = if is_due { self.begin(Step::Evaluate).and_then(|()| self.review())? } else { Vec::new() };
        let must_mend = !faults.is_empty() && self.may_revise();
        let answer = match must_mend {
            true => format!("The contract is not met:\n{}", material(&faults.join("\n"))),
            false => "No more reviews are needed.".to_owned(),
        };
        self.respond(talk, call, Ok(Answer::new(answer)));
        let is_done = finish.is_some() && !must_mend;
        if is_due && !is_done {
            self.begin(Step::Draft)?;
        }
        if let Some(Finish { summary }) = finish {
            self.desk.log(LogKind::Note, format!("The generator says: {summary}"));
        }
        Ok(is_done)
    }

    /// `None` for a request for a review. Any JSON in a reply without calls arrives as `finish`, so its arguments are
    /// checked: an edit that a model wrote out as text must not end the step unmade.
    fn read_form(&self, call: &ToolCall) -> Result<Option<Finish>, Diagnostic> {
        if !self.desk.state.record.has_drafted {
            return Err(Diagnostic::error(
                "nothing_made",
                "nothing has been made yet",
                "call write_draft or edit first",
            ));
        }
        let hint = "make each change by calling its tool, and end by calling finish with a `summary`";
        let finish = (call.fn_name != REVIEW).then(|| schema::parse(call.fn_arguments.clone()));
        finish.transpose().map_err(|error| Diagnostic { hint: hint.to_owned(), ..error })
    }

    fn last_change_was_made(&mut self) -> Result<bool, Diagnostic> {
        let Some(intent) = self.progress().last_change.clone() else { return Ok(false) };
        let author = self.author();
        let is_ours = |entry: &keyvis_project::Version| entry.version > intent.newest && entry.author == author;
        // An undo or a redo makes no version, and only moves among them.
        let has_moved = intent.tool == "rollback" && self.workspace.project()?.version()? != intent.on;
        Ok(has_moved || self.versions_since_start().iter().any(is_ours))
    }

    /// The change that an interrupted step made last. Its model may never have heard so, and may ask for it again.
    fn made_before_interruption(&mut self) -> Result<Option<Intent>, Diagnostic> {
        let was_made = self.last_change_was_made()?;
        self.desk.state.record.has_drafted |= was_made;
        Ok(self.progress().last_change.clone().filter(|_| was_made))
    }

    /// Carries out a change, unless it is the one already `made` or the person does not allow it.
    fn change(
        &mut self,
        tool: &Tool,
        call: &ToolCall,
        made: &mut Option<Intent>,
    ) -> Result<Result<Answer, Diagnostic>, End> {
        let arguments = call.fn_arguments.clone();
        if made.take().is_some_and(|made| made.tool == tool.name && made.arguments == arguments) {
            self.desk.log(
                LogKind::Note,
                format!("That {} was made before the interruption, and is not repeated.", tool.name),
            );
            return Ok(Ok(Answer::new("This change is already in the design. Go on from there.")));
        }
        let (author, newest) = (self.author(), self.versions_since_start().last().map(|entry| entry.version));
        let (on, newest) = (self.workspace.project()?.version()?, newest.unwrap_or(self.progress().began_at));
        let earlier = self.progress().last_change.replace(Intent {
            tool: tool.name.to_owned(),
            arguments: arguments.clone(),
            on,
            newest,
        });
        self.desk.save()?;

        let mut end = None;
        let mut guard = |before: Option<&Scene>, after: &Scene| {
            self.desk.checkpoint(before, after).unwrap_or_else(|ending| {
                end = Some(ending);
                Err(Diagnostic::error("cancelled", "the run has ended", ""))
            })
        };
        let mut caller = Caller { guard: Some(&mut guard), ..Caller::new(Commit::by(&author)) };
        let answer = tool.call(arguments, &mut self.workspace, &mut caller);
        match &answer {
            Ok(answer) => {
                self.desk.state.record.has_drafted = true;
                self.desk.log(
                    LogKind::Change,
                    format!("The generator used {}: version {}.", tool.name, answer.data["version"]),
                );
            }
            Err(_) => self.progress().last_change = earlier,
        }
        end.map_or(Ok(answer), Err)
    }

    fn brief_the_generator(&mut self, step: Step) -> Result<Conversation, Diagnostic> {
        let mode = self.job().mode;
        let mut forms = vec![Form::of::<Finish>("finish", "Says that this step's work is done.")];
        if mode == Mode::Agent && step == Step::Draft {
            forms.push(Form::of::<RequestReview>(REVIEW, "Has the design as it is now held to the contract."));
        }
        let guide = if self.has(Part::Guide) { crate::guide() } else { "" };
        let tools: &[&str] = if mode == Mode::Rail { &RAIL_TOOLS } else { &FREE_TOOLS };
        let mut talk = self.converse(Role::Generator, guide, tools, forms);
        talk.say(&self.write_handoff(step)?);
        self.show_reference(&mut talk)?;
        // On rails the generator cannot look for itself.
        if mode == Mode::Rail && (step != Step::Draft || self.progress().began_at > 0) {
            talk.say(&format!("# The page as it is\n\n{}", material(&self.consult("read_draft")?.text())));
            if self.has(Part::Pictures) {
                self.consult("picture")?.pictures.iter().for_each(|picture| talk.show("Its picture:", picture));
            }
        }
        Ok(talk)
    }

    /// All that a fresh context needs in order to take up the work.
    fn write_handoff(&mut self, step: Step) -> Result<String, Diagnostic> {
        let versions: Vec<_> = (self.versions_since_start().iter())
            .map(|entry| format!("version {} by {}: {}", entry.version, entry.author, entry.summary))
            .collect();
        let plan = self.agreed_plan().resolved(&self.workspace.stances()?)?;
        let progress = &self.desk.state.progress;
        let list = |lines: &[String]| lines.iter().map(|line| format!("- {line}\n")).collect::<String>();
        let marked = |lines: &[String]| if lines.is_empty() { String::new() } else { material(list(lines).trim_end()) };
        let task = match step {
            Step::Draft if self.desk.state.record.has_drafted => {
                "The draft is begun. Look at it, and carry on from where it is."
            }
            Step::Draft if progress.began_at > 0 => "Change the design that exists so that it follows the plan.",
            Step::Draft => "Write the first draft.",
            _ => "Mend the faults above, and keep what is good.",
        };
        let manner = match self.job().mode {
            Mode::Rail => "This step ends with your first change, so make it whole.",
            Mode::Hybrid | Mode::Agent => "Call finish when it is done.",
        };
        let sections = [
            ("Request", self.request()),
            ("The accepted plan", format!("{plan}Brief      {}", serde_json::json!(plan.brief))),
            ("Contract", list(&self.contract()?.terms)),
            ("Departures that the person allowed", list(&progress.agreement.clone().unwrap_or_default().allowed)),
            ("Departures that the person did not allow", list(&progress.refused)),
            ("Changes already made: do not make them again", marked(&versions)),
            ("Faults found", marked(&progress.feedback)),
        ];
        let filled = sections.iter().filter(|(_, text)| !text.is_empty());
        let sections: Vec<_> = filled.map(|(title, text)| format!("# {title}\n\n{}\n", text.trim_end())).collect();
        let handoff = format!("{}{}\n# Now\n\n{task} {manner}\n", sections.join("\n"), self.recollection()?);
        keyvis_export::write_file(&self.desk.journal.path("handoff.md"), handoff.as_bytes())?;
        Ok(handoff)
    }
}

impl Desk<'_> {
    /// Lets a change through if it keeps to the plan or the person allows it. What was refused is not asked again.
    fn checkpoint(&mut self, before: Option<&Scene>, after: &Scene) -> Result<Result<(), Diagnostic>, End> {
        let progress = &self.state.progress;
        let departures: Vec<_> = progress.agreement.iter().flat_map(|agreed| agreed.breaches(before, after)).collect();
        if departures.is_empty() {
            return Ok(Ok(()));
        }
        let (words, was_refused) = (departures.join("; "), departures.iter().all(|one| progress.refused.contains(one)));
        let question = Question::Departure { departures: departures.clone() };
        if !was_refused && self.ask(&question, &format!("leaving the plan ({words})"))? == Decision::Yes {
            self.state.progress.refused.retain(|one| !departures.contains(one));
            self.state.progress.agreement.iter_mut().for_each(|agreed| agreed.allowed.extend(departures.clone()));
            self.save()?;
            return Ok(Ok(()));
        }
        if !was_refused {
            self.state.progress.refused.extend(departures);
        }
        self.intervene(format!("The guardrail held back a change that leaves the plan: {words}."));
        let hint = format!("keep to the plan; with this change {words}");
        Ok(Err(Diagnostic::error("not_allowed", "the person did not allow it, and nothing was changed", hint)))
    }
}
