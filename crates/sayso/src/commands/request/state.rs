//! Carrying what a plan did to its shell over to the user's shell, and to the REPL's next turn.

use sayso_core::Result;
use sayso_engine::{Caller, as_one_command, ends_in_shell_state};
use sayso_exec::Report;
use sayso_guard::Judged;
use sayso_hooks::Order;

use super::Driver;

impl Driver<'_> {
    pub fn carry_over(&self, judged: &Judged, report: &Report) -> Result<()> {
        let (plan, site) = (judged.plan(), judged.site());
        let folder = report.folder.as_deref().filter(|&folder| folder != site.folder);
        if let Some(hook) = &self.app.hook {
            let command = as_one_command(plan, site.shell);
            let is_remembered = hook.shell == site.shell && !report.stopped_by_sandbox && !self.app.is_private;
            let exports = report.exported.iter().map(|(name, value)| Order::Export(name, value.as_deref()));
            let steps = report.handed_back.iter().map(|step| Order::Run(&step.command));
            let orders = is_remembered.then_some(Order::Remember(&command)).into_iter().chain(folder.map(Order::Enter));
            orders.chain(exports).chain(steps).try_for_each(|order| hook.order(order))?;
        }
        match self.app.caller {
            Caller::Repl => {
                let entered = folder.filter(|folder| std::env::set_current_dir(folder).is_ok());
                let moved = entered.map(|folder| [("OLDPWD", site.folder.as_path()), ("PWD", folder)]).into_iter().flatten();
                let moved = moved.map(|(name, folder)| (name.into(), Some(folder.into())));
                for (name, value) in report.exported.iter().cloned().chain(moved).filter(|(name, _)| !name.is_empty()) {
                    // SAFETY: between two plans no other thread looks up a host or a time zone, which is when C code
                    // reads the environment. Rust's own reads take a lock.
                    unsafe { value.map_or_else(|| std::env::remove_var(&name), |value| std::env::set_var(&name, value)) }
                }
            }
            Caller::Other if report.status == 0 && ends_in_shell_state(plan, site.shell) => self.app.output.note(
                "your shell is unchanged, since no program can change it without hooks; `sayso hooks install` adds them",
            ),
            _ => {}
        }
        Ok(())
    }
}
