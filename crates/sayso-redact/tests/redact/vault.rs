//! Hiding and concealing, and the places where restoring is refused.

use sayso_core::Shell;
use sayso_redact::Vault;

/// A vault whose first placeholder stands for the value.
pub fn holding(value: &str) -> Option<Vault> {
    let mut vault = Vault::default();
    vault.hide(&format!("<password>{value}</password>"));
    (vault.restore_text("SAYSO_SECRET_1") == value).then_some(vault)
}

fn restore(value: &str, command: &str, shell: Shell) -> Option<String> {
    holding(value).unwrap().restore(&command.replace('§', "SAYSO_SECRET_1"), shell).ok()
}

#[test]
fn a_value_keeps_its_placeholder_wherever_it_appears() {
    let mut vault = Vault::default();
    assert_eq!(vault.hide("try hunter2, my password is hunter2"), "try SAYSO_SECRET_1, my password is SAYSO_SECRET_1");
    assert_eq!(vault.hide("DB_PASS=other9 run hunter2"), "DB_PASS=SAYSO_SECRET_2 run SAYSO_SECRET_1");
}

#[test]
fn text_that_looks_like_a_placeholder_comes_back_as_itself() {
    let mut vault = holding("hunter2").unwrap();
    let text = "echo SAYSO_SECRET_1 SAYSO_SECRET_2 hunter23";
    let hidden = vault.hide(text);
    assert!(!hidden.contains("hunter2"));
    assert_eq!(vault.restore_text(&hidden), text);
}

#[test]
fn a_short_value_is_concealed_only_as_a_word() {
    assert_eq!(holding("cat").unwrap().conceal("locate cat -pcat"), "locate [REDACTED] -p[REDACTED]");
}

#[test]
fn debug_output_shows_no_value() {
    assert_eq!(format!("{:?}", holding("hunter2").unwrap()), "Vault { secrets: 1 }");
}

#[test]
fn only_a_plain_value_goes_where_quoting_cannot_protect_it() {
    for command in
        ["ssh host 'login §'", "echo § | sh", "eval echo §", "echo `echo §`", "echo ${a:-§}", "echo $((§))", "a[§]=1"]
    {
        assert_eq!(restore("x;y $(z)", command, Shell::Bash), None, "{command}");
        assert!(restore("hunter2", command, Shell::Bash).is_some(), "{command}");
    }
    assert_eq!(restore("x;y", "sshpass -p § ssh host", Shell::Bash).unwrap(), "sshpass -p 'x;y' ssh host");
}

#[test]
fn a_value_never_joins_or_ends_the_syntax_around_it() {
    for command in ["echo \\§", "echo $HOME§", "echo $$§", "cat <<§\n", "cat <<hunter2\n§\nhunter2"] {
        assert_eq!(restore("hunter2", command, Shell::Bash), None, "{command}");
    }
    assert_eq!(restore("x'y", "psql -c \"select '§'\"", Shell::Bash), None);
}

#[test]
fn a_powershell_subexpression_takes_no_parenthesis() {
    assert_eq!(restore("x)y", "echo \"$('§')\"", Shell::PowerShell), None);
}

#[test]
fn a_value_is_never_the_program() {
    for command in ["§", "true; '§' x", "echo \"$(§)\""] {
        assert_eq!(restore("hunter2", command, Shell::Bash), None, "{command}");
    }
    assert_eq!(restore("hunter2", "& §", Shell::PowerShell), None);
}

#[test]
fn comments_and_unknown_placeholders_stay() {
    assert_eq!(
        restore("x\ny", "echo SAYSO_SECRET_12 # §", Shell::Sh).unwrap(),
        "echo SAYSO_SECRET_12 # SAYSO_SECRET_1"
    );
}

#[test]
fn cmd_takes_special_characters_only_inside_quotes() {
    assert_eq!(restore("hunter2", "tool %§%", Shell::Cmd).unwrap(), "tool hunter2");
    assert_eq!(restore("x&y", "tool \"§\"", Shell::Cmd).unwrap(), "tool \"x&y\"");
    assert_eq!(restore("x&y", "tool §", Shell::Cmd), None);
    assert_eq!(restore("x%y%", "tool \"§\"", Shell::Cmd), None);
}
