//! The command line's grammar.

mod split;

use clap::{Args, Parser, Subcommand, ValueEnum};
use sayso_core::Shell;
pub use split::{Invocation, Verb, parse};

/// Turns plain language into shell commands
#[derive(Parser, Debug)]
#[command(
    name = "sayso",
    version,
    args_override_self = true,
    args_conflicts_with_subcommands = true,
    disable_help_subcommand = true,
    override_usage = "sayso [OPTIONS] REQUEST...\n       sayso [OPTIONS]\n       sayso fix|explain|ask|narrate ...\n       sayso COMMAND ...",
    after_help = "These take the options too:\n  \
                  fix [DESCRIPTION]  Fix the last command, piped output, or what is described\n  \
                  explain COMMAND    Explain each part from this machine's manuals, and run nothing\n  \
                  ask QUESTION       Answer in words, and run nothing\n  \
                  narrate COMMAND    Run it, flag its errors, and comment on it\n\n\
                  With no request, sayso opens a REPL.\n\
                  Quoting the request is optional, and options may also follow it. `--` makes the rest a request.\n\
                  `sayso plan REQUEST` is `sayso --print REQUEST`.\n\n\
                  Exit status: the command's own when it ran; 2 for usage; 125 when sayso failed;\n\
                  126 when declined, refused or blocked; 130 when interrupted."
)]
pub struct Cli {
    #[command(flatten)]
    pub options: Options,
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Args, Debug, Default)]
pub struct Options {
    /// Print the command and run nothing
    #[arg(short, long)]
    pub print: bool,
    /// Show the card with its preview, and run nothing for real
    #[arg(long)]
    pub dry_run: bool,
    /// Take this command as the plan; needs no model
    #[arg(long, value_name = "COMMAND", allow_hyphen_values = true)]
    pub exec: Option<String>,
    /// Copy the command, print it, and run nothing
    #[arg(short, long)]
    pub copy: bool,
    /// Ask for one command instead of several steps
    #[arg(short, long)]
    pub single: bool,
    /// Offer up to this many distinct approaches, from 1 to 5
    #[arg(short = 'n', value_name = "N", conflicts_with_all = ["exec", "no_plan"], value_parser = clap::value_parser!(u8).range(1..=5))]
    pub choices: Option<u8>,
    /// Go a step at a time, choosing each from the last one's output
    #[arg(long, conflicts_with_all = ["single", "exec"])]
    pub no_plan: bool,
    /// Skip the checks and the preview; never the guard
    #[arg(long)]
    pub no_check: bool,
    /// Save nothing for an undo
    #[arg(long)]
    pub no_undo: bool,
    /// Take a snapshot before and after the run, and show the difference
    #[arg(long)]
    pub snapshot: bool,
    /// What runs without a question: ask, auto or plan
    #[arg(long)]
    pub mode: Option<String>,
    /// Write and run commands for this shell
    #[arg(long, value_name = "NAME")]
    pub shell: Option<String>,
    /// Who answers: auto, local or custom
    #[arg(long, value_name = "NAME")]
    pub provider: Option<String>,
    /// The model's name, or a GGUF file
    #[arg(long, value_name = "ID")]
    pub model: Option<String>,
    /// The address of an OpenAI-compatible server
    #[arg(long, value_name = "URL")]
    pub base_url: Option<String>,
    /// With `ask`: go on with this folder's chat
    #[arg(long = "continue")]
    pub continues: bool,
    /// With `explain` or `narrate`: ask the model also without a terminal
    #[arg(long)]
    pub summary: bool,
    /// Report where the time went
    #[arg(long)]
    pub timing: bool,
    #[command(flatten)]
    pub common: Common,
}

// The options of requests and subcommands alike.
#[derive(Args, Debug, Default)]
pub struct Common {
    /// Agree to all but `danger` and `blocked` commands
    #[arg(short, long, global = true)]
    pub yes: bool,
    /// Print JSON on stdout
    #[arg(long, global = true)]
    pub json: bool,
    /// Labelled lines with no colour or redrawing
    #[arg(long, visible_alias = "clean", global = true)]
    pub plain: bool,
}

#[derive(Subcommand, Debug)]
pub enum Command {
    /// Take back a run
    Undo(Undo),
    /// Record the state of this folder and machine, and compare such records
    #[command(disable_help_subcommand = true)]
    Snapshot {
        #[command(subcommand)]
        action: Option<SnapshotAction>,
    },
    /// List earlier runs
    History(History),
    /// Show the latest run
    Last,
    /// Load the hooks in each new shell, or no longer
    Hooks(Hooks),
    /// Print the hooks' code for bash, zsh, fish or powershell
    Init {
        shell: Shell,
        /// Also keep it where the installed block looks first
        #[arg(long)]
        save: bool,
    },
    /// Pause the hooks in this terminal
    Off,
    /// Resume them
    On,
    /// Manage the on-device model
    #[command(disable_help_subcommand = true)]
    Model {
        #[command(subcommand)]
        action: Option<ModelAction>,
    },
    /// Check the settings, the model, the hooks, the sandbox, undo and the journal
    Doctor,
    /// Read and change the settings
    #[command(disable_help_subcommand = true)]
    Config {
        #[command(subcommand)]
        action: Option<ConfigAction>,
    },
    /// List the commands that you chose to always allow
    Allowed {
        /// Ask again about the entry with this number
        #[arg(long, value_name = "NUMBER")]
        remove: Option<usize>,
    },
    /// Answer JSON Lines from stdin, with no model and nothing run
    Batch { kind: BatchKind },
}

#[derive(Args, Debug, Default)]
pub struct Undo {
    /// The run's number [default: the latest that is not undone]
    pub run: Option<i64>,
    /// Take back this many runs, newest first
    #[arg(long, value_name = "N", conflicts_with = "run", value_parser = clap::value_parser!(u32).range(1..))]
    pub steps: Option<u32>,
    /// Show what would be restored, and change nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Take back an undo
    #[arg(long)]
    pub redo: bool,
    /// Also replace what changed after the run, saving it first
    #[arg(long)]
    pub force: bool,
    /// Save nothing for a redo
    #[arg(long, conflicts_with = "force")]
    pub no_redo: bool,
    /// List the runs that can be taken back
    #[arg(long, conflicts_with_all = ["run", "steps", "redo", "force", "no_redo", "purge"])]
    pub list: bool,
    /// Delete what is saved, for RUN or for every run
    #[arg(long, conflicts_with_all = ["steps", "redo", "force", "no_redo"])]
    pub purge: bool,
}

#[derive(Subcommand, Debug)]
pub enum SnapshotAction {
    /// Record the current folder, git, the environment, packages and disk space
    Take {
        /// [default: the date and time]
        name: Option<String>,
    },
    /// List the snapshots
    List,
    /// Show what one holds
    Show {
        /// [default: the latest of this folder]
        name: Option<String>,
    },
    /// Show what changed between two snapshots
    Diff {
        /// [default: the latest of this folder]
        from: Option<String>,
        /// [default: the present]
        to: Option<String>,
    },
    /// Delete a snapshot
    Delete { name: String },
}

#[derive(Args, Debug)]
pub struct History {
    /// How many runs to list, or a word to search for
    #[arg(value_name = "COUNT|WORD")]
    pub count_or_word: Option<String>,
    /// How many runs to list [default: 20]
    #[arg(short = 'n', long)]
    pub count: Option<u32>,
    /// Only runs whose request or command holds this text
    #[arg(short, long, value_name = "TEXT", allow_hyphen_values = true)]
    pub search: Option<String>,
    /// Only runs that failed
    #[arg(long)]
    pub errors: bool,
    /// Delete every run from the journal, with what is saved for its undo
    #[arg(long, conflicts_with_all = ["count_or_word", "count", "search", "errors"])]
    pub clear: bool,
}

#[derive(Args, Debug)]
pub struct Hooks {
    pub action: HooksAction,
    /// [default: the shell in use]
    #[arg(value_name = "SHELL")]
    pub named: Option<Shell>,
    #[arg(long = "shell", hide = true)]
    pub named_by_option: Option<Shell>,
    /// Leave sentences at the prompt to the shell
    #[arg(long)]
    pub no_sentences: bool,
}

#[derive(ValueEnum, Clone, Copy, Debug)]
pub enum HooksAction {
    /// Add a block to the shell's start-up file
    Install,
    /// Show what `install` would change
    Diff,
    /// Take the block out again
    Uninstall,
}

#[derive(Subcommand, Debug)]
pub enum ModelAction {
    /// Show the model in use and its background process
    Status,
    /// List the models that are downloaded or can be
    List,
    /// Download a model: by default the best one that the hub serves
    Download {
        /// A name from the list, or OWNER/REPO/FILE.gguf on the hub
        name: Option<String>,
    },
    /// Answer with this on-device model from now on
    Use {
        /// A name from the list, a GGUF file, or OWNER/REPO/FILE.gguf on the hub
        name: String,
    },
    /// Delete a downloaded model
    Remove { name: String },
    /// End the background process and free its memory
    Stop,
}

#[derive(Subcommand, Debug)]
pub enum ConfigAction {
    /// Print one setting
    Get { key: String },
    /// Change one setting
    Set { key: String, value: String },
    /// Return one setting to its default
    Unset { key: String },
    /// Print every setting
    List,
    /// Open the file in $VISUAL or $EDITOR
    Edit,
    /// Print the file's path
    Path,
}

#[derive(ValueEnum, Clone, Copy, Debug)]
pub enum BatchKind {
    /// From {"cmd", "shell"} to {"level", "reasons"}
    Verdict,
    /// From {"line"} to {"route"}: shell or request
    Route,
    /// From {"command", "status", "output", "cwd"} to {"fixes"}, best first
    Fix,
    /// From {"text"} to {"text"} without secrets
    Redact,
}

impl Options {
    pub fn overrides(&self) -> Vec<(&'static str, String)> {
        let named = [
            ("provider", &self.provider),
            ("model", &self.model),
            ("base_url", &self.base_url),
            ("mode", &self.mode),
            ("shell", &self.shell),
        ];
        named.into_iter().filter_map(|(key, value)| Some((key, value.clone()?))).collect()
    }

    /// Whether the plan is only to be shown.
    pub fn runs_nothing(&self) -> bool {
        self.print || self.dry_run || self.copy
    }
}
