//! `sayso explain`: a command's parts from the manuals, its verdict, and then the model's summary. Nothing is run.

use std::io::{self, IsTerminal};

use sayso_core::{Error, Plan, Result, text};
use sayso_engine::{Context, find_program};
use sayso_explain::{Kind, Part};
use sayso_guard::Judged;
use sayso_guard::outline::Unparsed;
use sayso_manual::Manual;
use sayso_ui::{StatusLine, card, explanation};
use serde_json::json;

use crate::app::App;
use crate::args::Options;
use crate::{models, rules};

/// The model explains this many embedded programs.
const MAX_PROGRAMS: usize = 2;

pub fn run(app: &App, options: &Options, words: &[String]) -> Result<i32> {
    let context = Context::here(app.settings.shell, &app.folders)?;
    let guard = rules::guard_for(app, &context)?;
    let is_known = |name: &str| find_program(name).is_some() || guard.user_names().any(|known| known == name);
    let (text, last) = (words.join(" "), app.hook.as_ref().and_then(|hook| hook.last()));
    let command = match last {
        Some(last) if matches!(text.as_str(), "" | "that") && io::stdin().is_terminal() => last.command,
        _ if text.is_empty() && io::stdin().is_terminal() => {
            return Err(Error::usage("there is nothing to explain").hint("try `sayso explain tar -xzf a.tgz`"));
        }
        _ if sayso_explain::looks_like_command(&text, &is_known) => super::as_command(words, context.site.shell),
        _ => {
            return super::ask::run(
                app,
                options,
                format!("explain {}", if text.is_empty() { "this" } else { &text }).as_str(),
            );
        }
    };
    show(app, &guard.judge(Plan::single(command), context.site), options.summary).map(|()| 0)
}

pub fn show(app: &App, judged: &Judged, wants_summary: bool) -> Result<()> {
    let (parts, look) = (parts(app, judged)?, app.output.data_look);
    let terminal = app.terminal().filter(|_| io::stdout().is_terminal() && !app.json);
    if !app.json {
        let columns = terminal.as_ref().map(|terminal| terminal.columns()).filter(|&columns| columns > 0);
        app.output.data(&explanation::text(&parts, judged, look, columns))?;
    }
    let is_wanted = wants_summary || terminal.is_some() && models::open_without_download(app).is_ok();
    let mut remarks = Vec::new();
    for question in questions(judged, &parts).into_iter().filter(|_| is_wanted) {
        let mut status = StatusLine::new(app.output);
        status.show("asking the model…");
        let said = models::remark(app, &question, None);
        status.clear();
        match said {
            Ok(remark) if app.json => remarks.push(remark),
            Ok(remark) => app.output.data(&card::lines(&[card::Row::new("model", remark)], look))?,
            Err(error) if wants_summary || app.cancel.check().is_err() => return Err(error),
            Err(error) => {
                app.output.warning(&error);
                break;
            }
        }
    }
    if app.json {
        let command = judged.plan().commands();
        let mut object = sayso_ui::json::verdict(&command, &judged.verdicts()[0]);
        let effects =
            explanation::side_effects(judged).into_iter().map(|row| json!({ "kind": row.label, "text": row.text }));
        (object["command"], object["parts"], object["effects"]) = (command.into(), json!(parts), effects.collect());
        object["model_says"] = remarks.into();
        app.output.json(&object)?;
    }
    Ok(())
}

pub fn parts(app: &App, judged: &Judged) -> Result<Vec<Part>> {
    let (manual, shell) = (Manual::from_environment(&app.folders.cache), judged.site().shell);
    let explain = |command: &String| {
        sayso_explain::explain(command, shell, &manual).map_err(|fault| {
            let (problem, hint) = match fault {
                Unparsed::Unfinished => {
                    ("it leaves a quote or block open".into(), "put the whole command in single quotes")
                }
                Unparsed::InvalidAt(at) => (
                    format!("it is not {shell} from `{}` on", text::clip(command.get(at..).unwrap_or_default(), 30)),
                    "name its shell with `--shell`",
                ),
                Unparsed::TooLarge => ("it is too long, or nested too deeply".into(), "explain a part of it"),
            };
            Error::usage(format!("cannot explain this command: {problem}")).hint(hint)
        })
    };
    Ok(judged.plan().steps.iter().map(|step| explain(&step.command)).collect::<Result<Vec<_>>>()?.concat())
}

fn questions(judged: &Judged, parts: &[Part]) -> Vec<String> {
    let command = judged.plan().commands();
    let programs = parts.iter().filter(|part| part.kind == Kind::Code).take(MAX_PROGRAMS);
    let about_code =
        programs.map(|part| format!("In the command `{command}`, what exactly does the script {} do?", part.text));
    [format!("What does the command `{command}` do?")].into_iter().chain(about_code).collect()
}
