//! What a few programs accept that their pages do not say in a form that can be read.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quirk {
    /// The first word is a bundle even without a dash, and its values follow in order.
    DashlessBundle,
    /// Letters without a dash are flags of their own.
    DashlessLetters,
    /// Every flag is a whole word after one dash, and cannot be shortened.
    Expression,
    /// Accepts flags that its page lacks.
    Unlisted,
    /// An operand can start with a dash, as in `chmod -x`.
    DashedOperands,
    /// What follows the first operand is for the command or script that it runs.
    RunsOperands,
    /// The flags that go before a subcommand mean something else after it.
    FlagsPerSubcommand,
    /// Its page lists subcommands by topic, in sections of any title.
    CommandsThroughout,
}

const QUIRKS: &[(Quirk, &str)] = &[
    (Quirk::DashlessBundle, "tar gtar bsdtar"),
    (Quirk::DashlessLetters, "ps"),
    (Quirk::RunsOperands, "ssh sh bash dash zsh ksh python python3 node perl ruby tmux screen watch flock taskset"),
    (Quirk::RunsOperands, "sudo doas env xargs timeout nice nohup strace chroot"),
    (Quirk::FlagsPerSubcommand, "git tmux docker podman openssl go"),
    (Quirk::CommandsThroughout, "tmux"),
    (Quirk::Expression, "find gfind"),
    (Quirk::Unlisted, "ps git sh bash dash zsh ksh cc c++ gcc g++ clang clang++ ld java node perl ruby ffmpeg ffprobe"),
    (Quirk::Unlisted, "awk mawk nawk ar zip unzip zipinfo less more vi vim apt apt-get apt-cache dpkg"),
    (Quirk::DashedOperands, "chmod chattr echo printf test [ expr kill pkill killall skill stty setfacl xset"),
];

/// Flags that a page defines as a family: the start of each member, and the family's name.
pub const FAMILIES: &[(&str, &str)] = &[("-newer", "-newerXY"), ("-O", "-Olevel")];
/// In an expression, a whole command follows these.
pub const COMMAND_FLAGS: [&str; 4] = ["-exec", "-execdir", "-ok", "-okdir"];
/// Programs answer to these whether or not their pages say so.
pub const CUSTOMARY: [&str; 7] = ["--help", "--version", "--usage", "-help", "-version", "-?", "-V"];

/// Subcommands whose flags are defined on another's page.
const BORROWED: &[(&str, &str)] = &[
    ("git-show git-shortlog git-reflog git-whatchanged", "git-log"),
    ("git-pull", "git-fetch"),
    ("git-difftool", "git-diff"),
];

pub fn has(program: &str, quirk: Quirk) -> bool {
    QUIRKS.iter().any(|(listed, programs)| *listed == quirk && is_among(programs, program))
}

pub fn borrows_from(page: &str) -> Option<&'static str> {
    BORROWED.iter().find(|(pages, _)| is_among(pages, page)).map(|(_, lender)| *lender)
}

pub fn is_among(names: &str, name: &str) -> bool {
    names.split_whitespace().any(|listed| listed == name)
}
