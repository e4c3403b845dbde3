//! Levels that depend on where a path leads, or on what flows into a command.

use sayso_core::Shell;

use crate::assert_table;

#[test]
fn shares_are_network_requests() {
    assert_table(
        Shell::PowerShell,
        r#"
        change ls \\example.com\share
        change Test-Path -Path:\\example.com\share
        change '\\example.com\share' | Test-Path
        change gc //example.com/share/a
        change gi '\\?\UNC\example.com\share'
        change gi FileSystem::\\example.com\share
        read ls '\\wsl$\Debian'
        read echo \\example.com\share
    "#,
    );
    assert_table(
        Shell::Cmd,
        r#"
        change type \\example.com\share\a
        change dir \\example.com\share
        change sort < \\example.com\share\a
        change if exist \\example.com\share echo yes
    "#,
    );
}

#[test]
fn hidden_names_are_followed() {
    assert_table(
        Shell::Bash,
        r#"
        sensitive ls -a | grep env | xargs head
        sensitive for f in $(ls -A); do cat "$f"; done
        sensitive ls -A | while read f; do cat "$f"; done
        read ls -A | xargs du -sh
    "#,
    );
    assert_table(
        Shell::PowerShell,
        r#"
        sensitive gci -Force | gc
        read gci -Force | select Name
    "#,
    );
}

#[test]
fn searches_of_a_project_agree() {
    assert_table(
        Shell::Bash,
        r#"
        read grep -ri password
        read git grep -i password
        read grep -r api_key .
        read git grep api_key
    "#,
    );
}

#[test]
fn emptying_an_input_is_danger() {
    assert_table(
        Shell::Bash,
        r#"
        danger sort f > ./f
        danger jq . a.json > a.json
        danger cat f | sort > f
        danger tr a b < f > f
        danger sort f | sudo tee f
        danger for f in *.txt; do sort "$f" > "$f"; done
        change sort f > g; cat g > f
        change sort f | sponge f
        change echo "$(sort f)" > f
        change sort "$a" > "$b"
        change for f in *.gz; do zcat "$f" > "${f%.gz}"; done
        change ls | while read f; do sort a > b; cat b > a; done
    "#,
    );
    assert_table(
        Shell::PowerShell,
        r#"
        danger gc f | sort > f
        danger gc f | Set-Content f
        change (gc f) | Set-Content f
    "#,
    );
}

#[test]
fn replacing_data_is_danger() {
    assert_table(
        Shell::Bash,
        r#"
        danger : > prod.db
        danger cp /dev/null app.sqlite
        danger truncate -s0 prod.db
        change cp prod.db prod-backup.db
        change touch app.db
        change sqlite3 app.db 'insert into a values (1)'
        danger echo '@daily a' | crontab -
        change (crontab -l 2>/dev/null; echo '@daily a') | crontab -
        change crontab -l | grep -v a | crontab -
        danger yes | ssh-keygen -t ed25519
        danger ssh-keygen -f ~/.ssh/id_rsa
        change ssh-keygen -p -f ~/.ssh/id_rsa
    "#,
    );
}

#[test]
fn sweeping_cloud_changes_are_danger() {
    assert_table(
        Shell::Bash,
        r#"
        danger kubectl scale deploy --all --replicas=0
        danger kubectl scale deploy --replicas 0 --all
        change kubectl scale deploy --all --replicas=2
        danger aws s3api put-bucket-acl --bucket b --acl public-read
        danger aws s3 cp a s3://b --acl public-read
        change aws s3api put-bucket-acl --bucket b --acl private
        danger gsutil iam ch allUsers:objectViewer gs://b
        danger gsutil acl ch -u AllUsers:R gs://b
        danger s3cmd setacl --acl-public s3://b
        danger gcloud storage buckets add-iam-policy-binding gs://b --member=allUsers
        danger az storage container set-permission -n b --public-access blob
    "#,
    );
}

#[test]
fn deleting_each_file_of_a_vital_tree_is_blocked() {
    assert_table(
        Shell::Bash,
        r#"
        blocked find ~ -type f -exec rm {} +
        blocked find / -type f -exec shred -u {} +
        blocked find ~ -type f | xargs rm
        danger find ~ -name '*.tmp' -exec rm {} +
    "#,
    );
}

#[test]
fn plain_pagers_are_reads() {
    assert_table(
        Shell::Bash,
        r#"
        read PAGER=cat git log
        read GIT_PAGER= git log
        read env MANPAGER=cat man ls
        change PAGER='cat; a' git log
        change PAGER+=cat git log
    "#,
    );
}
