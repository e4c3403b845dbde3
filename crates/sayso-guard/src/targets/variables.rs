//! What a variable's name says about it.

use super::listed;

const SECRET: &str = "*SECRET* *TOKEN* *PASSW* *_PASS *_PWD PASS *PASSPHRASE* *_KEY *_KEY_* *APIKEY* *CREDENTIAL* *_AUTH \
    *_PAT *_DSN DATABASE_URL DB_URL REDIS_URL MONGO*_UR? *CONNECTION_STRING *WEBHOOK* *_COOKIE *_JWT *MNEMONIC*";
const STEERING: &str = "*PATH path fpath cdpath LD_* DYLD_* GIT_* *PAGER *EDITOR VISUAL BROWSER SHELL *OPTS *OPTIONS *OPT \
    BASH* ENV HOME ZDOTDIR PS? PROMPT* *NULLCMD LESS* XDG_* *CONFIG* PYTHON* PERL* SSH_* SUDO_* DOCKER_* *_PROXY *_proxy \
    GLOBIGNORE HISTFILE functions aliases commands fish_*";
const COSMETIC: &str = "LC_* LANG LANGUAGE TZ TERM COLUMNS LINES NO_COLOR CLICOLOR* FORCE_COLOR *_COLORS IFS TIME_STYLE \
    MANWIDTH BLOCK_SIZE AWS_PROFILE AWS_REGION AWS_DEFAULT_REGION";

pub fn is_secret(name: &str) -> bool {
    name.len() > 3 && listed(SECRET, &name.to_ascii_uppercase())
}

/// Whether setting it, even without exporting it, can change which code runs.
pub fn steers_programs(name: &str) -> bool {
    listed(STEERING, name)
}

/// Whether a program that receives it can only change what it shows.
pub fn is_cosmetic(name: &str) -> bool {
    listed(COSMETIC, name)
}

/// Whether the setting only turns a pager off.
pub fn disables_pager(name: &str, value: &str) -> bool {
    name.ends_with("PAGER") && ["", "cat"].contains(&value)
}
