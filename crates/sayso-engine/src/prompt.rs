//! What a model is sent: a fixed start that can be cached, then the request and all that has happened to it since.

use std::sync::LazyLock;

use sayso_core::{Attachment, Failed, Message, Opening, Plan, Prompt, Request, Role, Run, Shell, Wish, text};
use serde::Deserialize;

use crate::context::{Machine, Tools};
use crate::conversation::PREVENTION_MARK;
use crate::follow_up::MAX_EXCHANGES;
use crate::reply::{ANSWER_MARK, Expectation};

const PLAN_TOKENS: usize = 256;
const ANSWER_TOKENS: usize = 1024;

/// How much of the work a reply should hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    #[default]
    Plan,
    Single,
    /// One step, after whose output the model chooses the next.
    Stepwise,
}

/// What followed a plan that the model proposed.
#[derive(Clone, Debug)]
pub enum Feedback {
    Revision(String),
    /// A check or a trial found this.
    Fault(String),
    /// The user wants more to choose from.
    Another,
    Failure {
        command: String,
        status: i32,
        output: Attachment,
    },
    Output {
        status: i32,
        output: Attachment,
    },
}

#[derive(Clone)]
pub struct Transcript {
    pub request: Request,
    pub expectation: Expectation,
    pub shell: Shell,
    /// The folder in which the request was made, described.
    pub place: String,
    /// A request like this one, and its command.
    pub example: Option<(String, String)>,
    /// The files that it names, described.
    pub shapes: String,
    pub style: Style,
    pub turns: Vec<(Plan, Feedback)>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Example {
    request: String,
    attachment: Option<String>,
    answer: Option<String>,
    posix: Option<String>,
    bsd: Option<String>,
    fish: Option<String>,
    powershell: Option<String>,
}

#[derive(Deserialize)]
struct Examples {
    example: Vec<Example>,
    fix: FixExample,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FixExample {
    command: String,
    output: String,
    reply: String,
}

impl FixExample {
    fn messages(&self) -> Vec<Message> {
        let request = fix_text(&Failed { command: self.command.clone(), status: Some(1) }, Some(&self.output), "");
        vec![Message::new(Role::User, request), Message::new(Role::Assistant, &self.reply)]
    }
}

static EXAMPLES: LazyLock<Examples> = LazyLock::new(|| {
    toml_edit::de::from_str(include_str!("../data/examples.toml")).expect("the built-in examples are valid")
});

impl Example {
    fn reply(&self, shell: Shell, tools: Tools) -> Option<String> {
        let posix = self.bsd.as_ref().filter(|_| tools == Tools::Bsd).or(self.posix.as_ref());
        let command = match shell {
            Shell::Bash | Shell::Sh | Shell::Zsh => posix,
            Shell::Fish => self.fish.as_ref().or(posix),
            Shell::PowerShell => self.powershell.as_ref(),
            Shell::Cmd => None,
        };
        command.cloned().or_else(|| self.answer.as_ref().map(|answer| format!("{ANSWER_MARK} {answer}")))
    }
}

impl Transcript {
    /// Attached text and output share `text_tokens`.
    pub fn prompt(&self, machine: &Machine, text_tokens: usize) -> Prompt {
        let mut messages = fixed_messages(self.shell, machine);
        // Next to the request, a small model takes these facts for commands to run. So examples follow them.
        let last_example = messages.split_off(messages.len() - 2);
        let fixed_messages = messages.len();
        if !self.place.is_empty() {
            messages.push(Message::new(Role::User, "what kind of folder is this"));
            messages.push(Message::new(Role::Assistant, format!("{ANSWER_MARK} {}", self.place)));
        }
        messages.extend(match &self.example {
            None if matches!(self.request.wish, Wish::Fix(_)) => EXAMPLES.fix.messages(),
            Some((request, command)) => vec![Message::new(Role::User, request), Message::new(Role::Assistant, command)],
            None => last_example,
        });
        messages.extend(self.earlier_messages(text_tokens / 2));
        let has_output = self.turns.iter().any(|(_, feedback)| feedback.holds_output());
        let output_tokens = if has_output { text_tokens / 4 } else { 0 };
        // The attachment's share does not depend on the turn, so that its cached tokens stay valid.
        let share =
            text_tokens * 3 / 4 / (self.request.sources.len() + usize::from(self.request.attachment.is_some())).max(1);
        let attached = self.request.attachment.as_ref().map(|attachment| attachment.excerpt(share));
        let source = |(name, text): &(String, Attachment)| {
            enclosed("attached", &format!("From {name}:\n{}", text.excerpt(share))) + "\n"
        };
        let sources: String = self.request.sources.iter().map(source).collect();
        let request = match &self.request.wish {
            Wish::Fix(failed) => fix_text(failed, attached.as_deref(), &self.request.intent),
            _ => request_text(&self.request.intent, attached.as_deref()),
        };
        let style = match self.style {
            _ if self.expectation == Expectation::Answer => "\n(Answer in words.)",
            Style::Plan => "",
            Style::Single => "\n(Reply with a single command.)",
            Style::Stepwise => "\n(Reply with the first command only. You will see its output before the next.)",
        };
        let shapes = if self.shapes.is_empty() { String::new() } else { format!("({})\n", self.shapes) };
        messages.push(Message::new(Role::User, format!("{shapes}{sources}{request}{style}")));
        for (turn, (plan, feedback)) in self.turns.iter().enumerate() {
            // Each older output gets half the share of the next, so together they stay within twice the newest.
            let share = output_tokens >> (self.turns.len() - 1 - turn).min(31);
            messages.push(Message::new(Role::Assistant, plan_text(plan)));
            messages.push(Message::new(Role::User, feedback.text(share)));
        }
        let reply_tokens = if self.expectation == Expectation::Answer { ANSWER_TOKENS } else { PLAN_TOKENS };
        Prompt { messages, fixed_messages, reply_tokens, opening: self.opening(), drafts: true }
    }

    /// The latest exchanges, which share `tokens`.
    fn earlier_messages(&self, tokens: usize) -> Vec<Message> {
        let earlier = &self.request.earlier[self.request.earlier.len().saturating_sub(MAX_EXCHANGES)..];
        // A share that does not depend on their number keeps their cached tokens valid.
        let within = |text| text::prefix_within(text, tokens / MAX_EXCHANGES);
        let mut messages = Vec::new();
        for exchange in earlier {
            let mark = if exchange.is_answer { format!("{ANSWER_MARK} ") } else { String::new() };
            messages.push(Message::new(Role::User, within(&exchange.request)));
            messages.push(Message::new(Role::Assistant, mark + within(&exchange.reply)));
        }
        messages
    }

    /// The benchmark's yardstick: one instruction and the request.
    pub fn plain_prompt(&self) -> Prompt {
        let instruction = format!("Translate the request into a {} command. Reply with the command only.", self.shell);
        let messages = vec![Message::new(Role::System, instruction), Message::new(Role::User, &self.request.intent)];
        Prompt { messages, fixed_messages: 1, reply_tokens: PLAN_TOKENS, opening: Opening::Free, drafts: false }
    }

    /// Left to itself, a small model invents facts about the machine, and explains a command by repeating it.
    fn opening(&self) -> Opening {
        match (self.expectation, self.shell) {
            (Expectation::Answer, _) => Opening::With(ANSWER_MARK.into()),
            (Expectation::Either, _) => Opening::Free,
            _ if self.style == Style::Stepwise && !self.turns.is_empty() => Opening::Free,
            (_, Shell::PowerShell | Shell::Cmd) => Opening::Without(vec![ANSWER_MARK[..2].into()]),
            _ => {
                let offered = self.turns.iter().filter(|(_, said)| matches!(said, Feedback::Another));
                let programs = offered.filter_map(|(plan, _)| plan.steps.first()?.command.split(' ').next());
                // After a comment or a fence, it would write the same again.
                let programs = programs.flat_map(|program| [program, "#", "`"]);
                Opening::Without(('A'..='Z').map(String::from).chain(programs.map(String::from)).collect())
            }
        }
    }

    /// Whether the model sees text that the user did not write.
    pub fn has_untrusted_text(&self) -> bool {
        self.request.attachment.is_some()
            || !self.request.sources.is_empty()
            || self.turns.iter().any(|(_, feedback)| feedback.holds_output())
    }
}

/// The request for a command that reverses `run`.
pub fn reversal(run: &Run) -> Request {
    let done = run.steps.iter().filter(|step| step.status == Some(0)).map(|step| step.command.as_str());
    let intent = format!("run the command that reverses this one: {}", done.collect::<Vec<_>>().join("; "));
    Request { reverses: Some(run.id), ..Request::new(intent, None) }
}

fn fixed_messages(shell: Shell, machine: &Machine) -> Vec<Message> {
    let shell_name = if shell == Shell::PowerShell { "PowerShell" } else { shell.name() };
    let instructions = include_str!("../data/instructions.txt").replace("{shell}", shell_name);
    let mut messages = vec![Message::new(Role::System, instructions + &machine.describe())];
    for example in &EXAMPLES.example {
        if let Some(reply) = example.reply(shell, machine.tools) {
            messages.push(Message::new(Role::User, request_text(&example.request, example.attachment.as_deref())));
            messages.push(Message::new(Role::Assistant, reply));
        }
    }
    messages
}

fn request_text(intent: &str, attached: Option<&str>) -> String {
    attached.map_or_else(|| intent.to_owned(), |text| format!("{}\n{intent}", enclosed("attached", text)))
}

/// `note` is what the user says about it, if anything.
fn fix_text(Failed { command, status }: &Failed, output: Option<&str>, note: &str) -> String {
    let status = status.map(|status| format!(" with status {status}")).unwrap_or_default();
    let mut text = match (command.as_str(), output) {
        ("", None) => String::new(),
        ("", Some(output)) => format!("A command failed.\n{}\n", enclosed("output", output)),
        (_, None) => format!("`{command}` failed{status}. Its output is unknown.\n"),
        (_, Some(output)) => format!("`{command}` failed{status}.\n{}\n", enclosed("output", output)),
    };
    text.extend((!note.is_empty()).then(|| format!("{note}\n")));
    format!(
        "{text}Reply with `# cause; {PREVENTION_MARK} advice` and a fix that forces nothing, or else with `{ANSWER_MARK}` and the cause."
    )
}

/// The text cannot close the tag itself, and so pass for the user's words.
fn enclosed(tag: &str, text: &str) -> String {
    format!("<{tag}>\n{}\n</{tag}>", text.replace(&format!("</{tag}>"), &format!("< /{tag}>")))
}

fn plan_text(plan: &Plan) -> String {
    let step_text = |step: &sayso_core::Step| match &step.reason {
        Some(reason) => format!("# {reason}\n{}", step.command),
        None => step.command.clone(),
    };
    plan.steps.iter().map(step_text).collect::<Vec<_>>().join("\n")
}

impl Feedback {
    fn holds_output(&self) -> bool {
        matches!(self, Self::Failure { .. } | Self::Output { .. })
    }

    fn text(&self, output_tokens: usize) -> String {
        match self {
            Self::Revision(words) => format!("Change that: {words}"),
            Self::Fault(fault) => format!("That is wrong: {fault}. Reply with a corrected command."),
            Self::Another => "Do the same with another program.".into(),
            Self::Failure { command, status, output } => format!(
                "`{command}` failed with status {status}. Any steps before it are done.\n{}\n\
                 Reply with corrected commands for what remains.",
                enclosed("output", &output.excerpt(output_tokens))
            ),
            Self::Output { status, output } => format!(
                "It ended with status {status}.\n{}\n\
                 Reply with the next command, or with `{ANSWER_MARK}` and the result if the request is done.",
                enclosed("output", &output.excerpt(output_tokens))
            ),
        }
    }
}
