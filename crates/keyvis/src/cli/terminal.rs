//! The person at the terminal, for `run` and `eval`.

use std::io::{self, BufRead, IsTerminal};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use keyvis_agent::run::{Decision, Event, LogKind, Person, Question};

use super::output;

/// The log on standard error, above a line for the step and the budget. Answers come from standard input.
pub struct Terminal {
    status: ProgressBar,
    budget: String,
}

impl Default for Terminal {
    fn default() -> Self {
        let style = ProgressStyle::with_template("{spinner} {prefix:.bold}  {wide_msg:.dim}").expect("it is constant");
        let status = ProgressBar::new_spinner().with_style(style);
        status.enable_steady_tick(Duration::from_millis(120));
        Self { status, budget: String::new() }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.status.finish_and_clear();
    }
}

impl Terminal {
    fn say(&self, text: &str) {
        self.status.suspend(|| output::note(output::printable(text)));
    }
}

impl Person for Terminal {
    fn see(&mut self, event: &Event) {
        match event {
            Event::Step { current, steps } => {
                let marked =
                    steps.iter().map(|step| if step == current { format!("[{step}]") } else { step.to_string() });
                self.say(format!("{}  {}", marked.collect::<Vec<_>>().join(" "), self.budget).trim_end());
                self.status.set_prefix(current.to_string());
            }
            Event::Budget { used, limits } => {
                self.budget = format!(
                    "{}/{} steps, {}/{} tokens, {:.0}/{} s",
                    used.steps, limits.steps, used.tokens, limits.tokens, used.seconds, limits.seconds
                );
                self.status
                    .set_message(format!("{}/{} calls, {}", used.calls_in_step, limits.calls_per_step, self.budget));
            }
            Event::Log { kind, text } => {
                let mark = if matches!(kind, LogKind::Guardrail | LogKind::Trouble) { '!' } else { ' ' };
                self.say(&format!("{mark} {}", text.replace('\n', "\n  ")));
            }
        }
    }

    fn decide(&mut self, question: &Question) -> Option<Decision> {
        let (text, choices) = match question {
            Question::Plan { plan } => {
                (format!("\n{plan}"), "Accept the plan? Answer yes or no, or say what to change:")
            }
            Question::Departure { departures } => (
                format!("\nThe generator wants to leave the plan:\n- {}", departures.join("\n- ")),
                "Allow (yes) or don't allow (no)?",
            ),
        };
        self.say(&text);
        self.status.suspend(|| {
            output::note(choices);
            let mut lines = io::stdin().lock().lines().map_while(Result::ok);
            let answer = lines.find(|line| !line.trim().is_empty());
            if answer.is_none() && !io::stdin().is_terminal() {
                output::note("  There is no one to ask. Run it in a terminal, or pass --unattended.");
            }
            answer.map(|words| match words.trim().trim_end_matches('.').to_lowercase().as_str() {
                "y" | "yes" | "ok" | "accept" | "allow" => Decision::Yes,
                "n" | "no" | "decline" | "don't allow" => Decision::No,
                _ => Decision::Amend { words },
            })
        })
    }
}
