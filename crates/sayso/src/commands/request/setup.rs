//! From the options and settings to how a conversation is to go.

use std::time::Duration;

use sayso_core::Result;
use sayso_engine::{Caller, Context, Foresight, Setup, Style, Techniques};
use sayso_guard::Policy;
use sayso_manual::Manual;

use crate::app::App;
use crate::args::Options;

pub fn read(app: &App, options: &Options, context: &Context, has_terminal: bool, piped_intent: bool) -> Result<Setup> {
    let settings = &app.settings;
    let only_prints = (options.print || options.copy) && !options.dry_run && !app.json;
    Ok(Setup {
        policy: Policy {
            mode: settings.mode,
            yes: app.yes,
            untrusted_context: piped_intent,
            can_confine: sayso_exec::can_confine(),
        },
        style: match (options.single, options.no_plan) {
            (true, _) => Style::Single,
            (_, true) => Style::Stepwise,
            _ => Style::Plan,
        },
        window_tokens: settings.window_tokens,
        offers_revisions: has_terminal && !app.yes,
        runs_nothing: options.runs_nothing(),
        foresight: match settings.preview_seconds {
            _ if only_prints && (options.no_check || settings.preview_seconds == 0) => Foresight::Nothing,
            _ if only_prints => Foresight::Trial,
            _ if options.no_check => Foresight::Estimate("`--no-check` was given"),
            0 => Foresight::Estimate("`preview_seconds` is 0"),
            _ => Foresight::Preview,
        },
        store: match settings.undo_megabytes {
            _ if options.no_undo => Err("`--no-undo` was given"),
            0 => Err("`undo_megabytes` is 0"),
            _ => Ok(app.undo_store()),
        },
        manual: Manual::from_environment(&app.folders.cache),
        checks: !options.no_check,
        repair_time: Duration::from_secs(settings.repair_seconds.into()),
        choices: options.choices.unwrap_or(1).into(),
        techniques: Techniques::from_environment()?,
        caller: match &app.hook {
            // It can take a folder and exports from a shell of another language, and no steps.
            Some(hook) if app.caller == Caller::Hook && hook.shell != context.site.shell => Caller::Repl,
            _ => app.caller,
        },
    })
}
