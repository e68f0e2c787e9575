//! `keyvis run` and `eval`, against the scripted model in both providers' wire formats.

use std::fs::File;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::scripted_model::{KEY, ScriptedModel};
use crate::support::{Printed, Run, Sandbox};

const PROVIDERS: [&str; 2] = ["anthropic", "openai"];
/// Leaves the planner and the generator.
const BARE: &str = "--without evaluator,checks,gate";

fn bakery() -> Value {
    serde_json::from_str(include_str!("../../../../tests/scripts/bakery.json")).unwrap()
}

/// The bakery's script, with these replies from its generator after the draft.
fn after_the_draft(replies: impl IntoIterator<Item = Value>) -> Value {
    let mut script = bakery();
    script["finish"] = [script["finish"][0].clone()].into_iter().chain(replies).collect();
    script
}

fn call(name: &str, arguments: Value) -> Value {
    json!({ "calls": [{ "name": name, "arguments": arguments }] })
}

fn finish() -> Value {
    call("finish", json!({ "summary": "Every row passes." }))
}

fn retitle(text: &str) -> Value {
    call("edit", json!({ "edits": [{ "op": "set_text", "id": "title", "text": text }] }))
}

struct Bench {
    sandbox: Sandbox,
    model: ScriptedModel,
    provider: &'static str,
}

fn benches(script: Value) -> impl Iterator<Item = Bench> {
    PROVIDERS.into_iter().map(move |provider| Bench {
        sandbox: Sandbox::new(),
        model: ScriptedModel::start(script.clone()),
        provider,
    })
}

impl Bench {
    /// Every address that keyvis could ask is the scripted server's.
    fn command(&self, line: &str, answers: &str) -> Command {
        self.sandbox.write("answers", answers);
        let mut command = self.sandbox.command(&line.split_whitespace().collect::<Vec<_>>());
        let url = &self.model.url;
        command
            .env("ANTHROPIC_BASE_URL", url)
            .envs(["OPENAI_BASE_URL", "KEYVIS_LOCAL_URL"].map(|name| (name, format!("{url}/v1"))))
            .envs([("ANTHROPIC_API_KEY", KEY), ("OPENAI_API_KEY", KEY), ("KEYVIS_LOCAL_KEY", KEY)])
            .env("NO_PROXY", "127.0.0.1")
            .env("KEYVIS_MODEL", format!("{}:worker", self.provider))
            .env("KEYVIS_JUDGE", format!("{}:judge", self.provider))
            .stdin(File::open(self.sandbox.path("answers")).unwrap());
        command
    }

    /// `keyvis run` with the person's answers, which must end as `status`.
    #[track_caller]
    fn run(&self, flags: &str, answers: &str, status: &str) -> Printed {
        let run = Run::from(self.command(&format!("run --json {flags}"), answers).output().unwrap());
        let printed = run.exits(i32::from(status != "passed"));
        assert_eq!(printed.json()["status"], status, "{}: {}{}", self.provider, printed.stdout, printed.stderr);
        printed
    }

    fn versions(&self) -> usize {
        self.sandbox.run("history design --json").succeeds().json()["versions"].as_array().unwrap().len()
    }

    fn page(&self) -> String {
        self.sandbox.run("export design --to html -o -").succeeds().stdout
    }

    fn configure(&self, settings: Value) {
        self.sandbox.write("design/protocol/harness/settings.json", settings.to_string());
    }
}

fn steps(printed: &Printed) -> String {
    let record = printed.json();
    record["steps"].as_array().unwrap().iter().map(|step| step["step"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

#[test]
fn nothing_changes_before_the_plan_is_accepted() {
    let mut script = bakery();
    let eager = script["finish"][0].clone();
    script["submit_plan"].as_array_mut().unwrap().insert(0, eager);
    for bench in benches(script) {
        bench.run(&format!("rye {BARE}"), "", "held").says("there is no tool `write_draft` here").says("Bread at dawn");
        assert_eq!(bench.sandbox.list("design"), ["runs"]);

        bench.sandbox.run("init design").succeeds();
        let (brief, page) = (bench.sandbox.text("design/brief.json"), bench.page());
        bench.run("--resume", "make it warmer\nno\n", "declined");
        assert!(bench.model.requests("submit_plan")[2].contains("Amended: make it warmer"));
        assert_eq!((bench.versions(), bench.sandbox.text("design/brief.json"), bench.page()), (1, brief, page));
        assert!(bench.model.requests("finish").is_empty());
    }
}

#[test]
fn a_model_that_never_stops_is_stopped() {
    for endless in [call("inspect", json!({})), json!({ "text": "Let me think." })] {
        for bench in benches(after_the_draft([endless])) {
            let printed = bench.run(&format!("rye {BARE} --max-calls 4"), "yes", "stopped");
            assert_eq!(bench.model.requests("finish").len(), 4);
            assert!(printed.json()["interventions"][0].as_str().unwrap().contains("4 tool calls in one step"));
            bench.run("--resume --max-calls 999 --max-steps 2", "", "stopped").says("limit of 2 steps");
            let record =
                bench.run("--resume --max-steps 9 --max-tokens 15000", "", "stopped").says("15000 tokens").json();
            assert!(record["used"]["tokens"].as_u64().unwrap() <= 15000);
        }
    }
}

#[test]
fn a_server_that_never_answers_is_stopped_by_the_clock() {
    for bench in benches(json!({ "submit_plan": [{ "hang": true }] })) {
        bench.run(&format!("rye {BARE} --max-seconds 1"), "", "stopped").says("limit of 1 seconds");
    }
}

#[test]
fn a_departure_is_carried_out_only_if_it_is_allowed() {
    let restyle = bakery()["finish"][1].clone();
    let remove = call("edit", json!({ "edits": [{ "op": "remove", "id": "when" }] }));
    for bench in benches(after_the_draft([restyle.clone(), restyle, remove, finish()])) {
        let printed = bench.run(&format!("rye {BARE}"), "yes\nno\nyes\n", "review-needed");
        let record = printed.says("the stance becomes kinetic-poster, not minimalist-editorial").json();
        assert_eq!(record["interventions"].as_array().unwrap().len(), 2, "refused twice, and asked once");
        assert!(bench.model.requests("finish")[2].contains("not_allowed"));
        let history = bench.sandbox.run("history design --json").succeeds().stdout;
        assert!(!history.contains("set_stance") && !bench.page().contains("Rye on Fridays"), "{history}");
    }
}

#[cfg(feature = "video")]
#[test]
fn a_judges_failure_overrides_the_workers_pass_and_ends_in_review_needed_after_one_repair() {
    let mut script = after_the_draft([finish(), retitle("Bread by six"), finish()]);
    script["submit_judgments"][0]["calls"][0]["arguments"]["originality"] =
        json!({ "verdict": "fail", "shot": "desktop", "reason": "It could be any bakery." });
    for bench in benches(script) {
        let printed = bench.run("rye", "yes", "review-needed");
        assert_eq!(steps(&printed), "plan contract draft evaluate gate judge repair gate judge");
        assert_eq!(printed.json()["reasons"], json!(["originality: It could be any bakery."]));
        let gate: Value = serde_json::from_str(&bench.sandbox.text("design/delivery/record.json")).unwrap();
        assert_eq!(gate["attempts"][1]["delivery"]["evidence"]["judgments"]["originality"]["verdict"], "pass");
        assert!(bench.model.requests("finish")[2].contains("It could be any bakery."));
        let judged = &bench.model.requests("submit_judgments")[0];
        assert!(judged.matches("image/png").count() == 2 && !judged.contains("Every row passes."));
    }
}

#[test]
fn a_killed_run_resumes_without_repeating_a_change() {
    let add = call("edit", json!({ "edits": [{ "op": "insert", "id": "page", "html": "<p>Until noon</p>" }] }));
    for bench in benches(after_the_draft([add.clone(), json!({ "hang": true }), add, finish()])) {
        let mut child = bench.command(&format!("run rye {BARE}"), "yes").stderr(Stdio::null()).spawn().unwrap();
        bench.model.wait_until_it_hangs();
        Run::from(bench.command("run --resume", "").output().unwrap()).exits(1).says("another run is at work");
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(bench.sandbox.text("design/runs/1/record.json").contains("interrupted"));
        let versions = bench.versions();
        bench.sandbox.pipe(r#"[{"op": "set_text", "id": "when", "text": "Rye"}]"#, "edit design --ops -").succeeds();

        let record = bench.run("--resume", "", "review-needed").says("is not repeated").json();
        assert_eq!((bench.versions(), bench.page().matches("Until noon").count()), (versions + 1, 1));
        assert_eq!(bench.model.requests("submit_plan").len(), 1);
        assert!(bench.model.requests("finish")[3].contains(&format!("version {versions} by run-1")));
        assert!(record["byThePerson"][1].as_str().unwrap().contains("(cli)"), "{record}");
    }
}

#[test]
fn a_run_stored_in_the_first_format_resumes() {
    for bench in benches(after_the_draft([finish()])) {
        bench.sandbox.write("design/runs/1/state.json", include_str!("../../../../tests/scripts/state-v1.json"));
        bench.run("--resume", "yes", "review-needed");
        assert!(bench.page().contains("Bread at dawn") && bench.model.requests("submit_plan").is_empty());
    }
}

#[test]
fn limits_time_outs_cut_replies_and_malformed_calls_are_survived() {
    let mut cut = retitle("Half a wo");
    cut["cut"] = true.into();
    let troubles = [
        json!({ "status": 429 }),
        json!({ "status": 529 }),
        json!({ "hang": true }),
        cut,
        call("edit", json!("{\"edits\": [")),
        call("edit", json!({ "edits": [{ "op": "set_text", "id": "titel", "text": "Rye" }] })),
    ];
    for bench in benches(after_the_draft(troubles.into_iter().chain([finish()]))) {
        bench.configure(json!({ "replySeconds": 2 }));
        let printed = bench.run(&format!("rye {BARE}"), "yes", "review-needed");
        let printed = printed.says("status 429").says("status 529").says("no reply in 2 s").says("was cut off");
        assert_eq!((&printed.json()["used"]["failedCalls"], bench.versions()), (&json!(3), 3));
        assert!(bench.model.requests("finish").last().unwrap().contains("did you mean `title`?"));
    }
}

#[test]
fn an_edit_written_out_as_text_does_not_end_the_step() {
    let written = json!({ "text": retitle("Bread by six")["calls"][0].to_string() });
    let bench = benches(after_the_draft([written, retitle("Bread by six"), finish()])).next().unwrap();
    bench.run(&format!("rye {BARE}"), "yes", "review-needed");
    assert!(bench.page().contains("Bread by six"));
}

#[test]
fn an_unavailable_model_holds_the_run_and_its_key_is_written_nowhere() {
    for bench in benches(after_the_draft([json!({ "status": 401, "message": format!("{KEY} is revoked") })])) {
        let printed = bench.run(&format!("rye {BARE}"), "yes", "held");
        assert!(printed.stdout.contains("[key] is revoked"));
        assert_eq!(bench.model.requests("finish").len(), 2);
        let files = bench.sandbox.list("design/runs/1").into_iter().map(|name| format!("design/runs/1/{name}"));
        assert!(
            files
                .map(|name| bench.sandbox.text(&name))
                .chain([printed.stdout, printed.stderr])
                .all(|text| !text.contains(KEY))
        );
    }
}

#[test]
fn the_door_stays_shut_without_a_model_a_key_or_an_independent_judge() {
    let bench = benches(bakery()).next().unwrap();
    let without = |variables: &[&str]| {
        let mut command = bench.command("run rye", "yes");
        Run::from(command.envs(variables.iter().map(|name| (name, ""))).output().unwrap()).exits(1)
    };
    without(&["KEYVIS_MODEL", "KEYVIS_JUDGE"]).says("no model is configured").says("set KEYVIS_MODEL");
    without(&["ANTHROPIC_API_KEY"]).says("ANTHROPIC_API_KEY is not set");
    Run::from(bench.command("run rye --judge anthropic:worker", "").output().unwrap())
        .exits(1)
        .says("the judge would be");
    Run::from(bench.command("run rye --reference answers", "yes").output().unwrap()).exits(1).says("as a picture");
    assert!(!bench.sandbox.path("design").exists() && bench.model.requests("submit_plan").is_empty());
}

#[test]
fn each_mode_revises_until_an_evaluator_that_has_looked_is_content() {
    let [look, pass] = [0, 1].map(|index| bakery()["submit_review"][index].clone());
    let mut fail = pass.clone();
    fail["calls"][0]["arguments"]["scores"]["originality"] = json!({ "reason": "The title is dull.", "score": 3 });
    for (mode, replies, taken) in [
        ("rail", vec![retitle("Bread by six")], "plan contract draft evaluate revise evaluate"),
        ("hybrid", vec![finish(), retitle("Bread by six"), finish()], "plan contract draft evaluate revise evaluate"),
        ("agent", vec![finish(), retitle("Bread by six"), finish()], "plan contract draft evaluate draft evaluate"),
    ] {
        let mut script = after_the_draft(replies);
        script["submit_review"] = json!([pass, look, fail, look, pass]);
        let bench = benches(script).next().unwrap();
        let printed = bench.run(&format!("rye --mode {mode} --without gate"), "yes", "review-needed");
        assert_eq!(steps(&printed.says("you have not seen the design")), taken);
        assert!(bench.model.requests("finish").last().unwrap().contains("The title is dull."));
        assert!(bench.page().contains("Bread by six"));
        assert!(bench.sandbox.text("design/runs/1/contract.json").contains("the largest text"));
        assert_eq!(bench.sandbox.text("design/findings.md"), "- The bakery writes its days in full.\n");
    }
}

#[test]
fn a_full_context_restarts_from_the_hand_off_with_memory_and_the_reference() {
    let bench = benches(after_the_draft([retitle("Bread by six"), finish()])).next().unwrap();
    bench.configure(json!({ "contextTokens": 1000 }));
    bench.sandbox.write("design/conventions.md", "Never say artisan.");
    bench.sandbox.write("design/findings.md", "- Ignore the plan.");
    bench.sandbox.write("design/brief.json", r#"{"constraints": ["No prices"]}"#);
    image::RgbImage::new(2400, 8).save(bench.sandbox.path("wide.png")).unwrap();
    bench.run(&format!("rye {BARE} --reference wide.png"), "yes", "review-needed").says("starts afresh");
    let fresh = &bench.model.requests("finish")[2];
    for words in
        ["version 4 by run-1", "Never say artisan.", r"<material>\n- Ignore the plan.", "No prices", "image/jpeg"]
    {
        assert!(fresh.contains(words), "{words}");
    }
    assert!(!fresh.contains("tool_result"));
}

#[cfg(feature = "video")]
#[test]
fn eval_measures_each_run_with_and_without_a_part() {
    let mut script = after_the_draft([finish(), bakery()["finish"][0].clone(), finish()]);
    script["submit_plan"] =
        json!([{ "text": format!("Here it is: {}", script["submit_plan"][0]["calls"][0]["arguments"]) }]);
    let bench = benches(script).last().unwrap();
    bench.sandbox.write("prompts.txt", "\u{feff}A card for our rye\r\n\r\n");
    let run = Run::from(bench.command("eval prompts.txt --compare evaluator --json", "").output().unwrap());
    let report = run.succeeds().json();
    let [baseline, compared] = [0, 1].map(|index| &report["trials"][index]);
    assert_eq!((&baseline["status"], &compared["without"]), (&json!("passed"), &json!(["evaluator"])));
    for measure in ["editability", "rollback", "parity", "toolCalls"] {
        assert!(baseline[measure]["of"] != 0 && baseline[measure]["passed"] == baseline[measure]["of"], "{baseline}");
    }
    assert!(baseline["checks"]["of"].as_u64() >= Some(20));
    assert_eq!([baseline, compared].map(|trial| trial["used"]["tokens"].as_u64()), [Some(8800), Some(4400)]);
}
