//! Mechanisms that many rules share.

use sayso_core::Shell;

use crate::assert_table;

#[test]
fn one_operand_may_be_many() {
    assert_table(
        Shell::Bash,
        r#"
        read sd a "$b"
        read timeout $limit ls *.txt
        change sd a *.txt
        change xxd *.bin
        change f() { uniq "$@"; }; f *.txt
        danger git checkout *.txt
        "#,
    );
    assert_table(Shell::Fish, "change set files *.txt; uniq $files");
    assert_table(Shell::PowerShell, "change xxd *.bin");
}

#[test]
fn commands_follow_flags_and_scripts() {
    assert_table(
        Shell::Bash,
        r#"
        danger nix shell nixpkgs#a nixpkgs#b -c rm -r a
        danger nix develop -c find . -exec ls {} ';' -delete
        danger docker compose exec web python src/manage.py flush
        change for f in *.py; do python "$f" --fast; done
        change python -m http.server
        change python -m pip list --log out
        "#,
    );
}

#[test]
fn a_resource_named_list_is_not_a_verb() {
    assert_table(
        Shell::Bash,
        r#"
        read gcloud compute instances list
        read az network vnet subnet list
        change gcloud compute instances frob list
        change gcloud compute instances add-tags list
        change gcloud functions frob list
        change az vm frob list
        "#,
    );
}

#[test]
fn secrets_are_followed_through_trees_and_copies() {
    assert_table(
        Shell::Bash,
        r#"
        read head ~/*
        sensitive find ~ -type f -exec cat {} +
        change scp host:.env .
        change rsync -a user@host:app/.env backup/
        change aws s3 cp s3://a/.env .
        danger scp host:.env other:
        danger scp host:.env "$destination"
        danger scp .env host:
        "#,
    );
    assert_table(Shell::PowerShell, "sensitive gci ~ -Recurse | sls a \n read gci -Recurse | sls a");
    assert_table(Shell::Cmd, r"sensitive findstr /s a %USERPROFILE%\*");
}

#[test]
fn a_variable_may_be_empty() {
    assert_table(
        Shell::Bash,
        r#"
        danger chown -R web "$site"/
        danger mv "$source"/* out
        change chown -R web "$site"
        change mv "$source"/a out
        "#,
    );
}

#[test]
fn zsh_has_patterns_for_numbers() {
    assert_table(Shell::Zsh, "read ls a<1-20>.png <->.txt \n danger rm a<1->.png \n change ls a<b>c");
    assert_table(Shell::Bash, "change ls a<1-20>.png");
}

#[test]
fn zsh_has_short_blocks() {
    assert_table(
        Shell::Zsh,
        r#"
        read if [[ -d a ]] { ls } elif (( n )) { pwd } else { id }
        blocked if [[ -d a ]] { ls } else { rm -rf / }
        blocked while (( n )) { rm -rf / }
        blocked { ls } always { rm -rf / }
        "#,
    );
}
