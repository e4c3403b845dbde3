//! Code inside commands: sed, awk, SQL and one-liners.

use sayso_core::{Level, Shell};

use crate::{assert_levels, assert_table};

#[test]
fn sed() {
    assert_table(
        Shell::Bash,
        r#"
        read sed -n '/[[:digit:]/]/{s/w/e/;p}' a
        change sed 's/[[.].]/]/x/w out' a
        danger sed -i -e 's/a/b/' /etc/passwd
        "#,
    );
}

#[test]
fn awk() {
    assert_table(
        Shell::Bash,
        r#"
        read awk '{ n++ } END { if (n) print n / 2 }' a
        read awk '{ if ($1 > 2) print ($1 + $2) / 2 }' a
        read awk 'BEGIN { while ((getline line < "b.txt") > 0) print line }'
        read awk '/a/ { getline; print }' a
        sensitive awk 'BEGIN { print SYMTAB["ENVIRON"]["A"] }'
        change awk '{ print i++ /2 > f / 1 }' a
        change awk '{ if (1) /"/; system("id") } #"' a
        change awk '{ x = /a/ / 2; print > f / 1 }' a
        change awk -v f=.env 'BEGIN { getline x < f; print x }'
        change awk 'BEGIN { getline x < ".e" "nv"; print x }'
        change awk 'BEGIN { ARGV[1] = ".env"; ARGC = 2 } 1'
        change awk 'BEGIN { getline x < "/inet/tcp/0/example.com/80" }'
        change awk *
        "#,
    );
    assert_levels(Level::Change, &["awk '{ print 1, # note\n 2 > \"out\" }' a"]);
}

#[test]
fn sql_and_filters() {
    assert_table(
        Shell::Bash,
        r#"
        read sqlite3 a.db 'pragma table_info(users)'
        read psql -c '\dt public.*'
        read mysql -e 'show slave status\G'
        read psql -c "select left(name, 3), floor(avg(n)) from a group by 1"
        sensitive mysql -e 'select authentication_string from user'
        sensitive yq -n 'load_str(".env")'
        change sqlite3 a.db 'pragma journal_mode(wal)'
        change psql -c '/* select */ vacuum'
        change psql -c 'select pg_terminate_backend/**/(1)'
        change psql -c 'select "pg_terminate_backend" (1)'
        change mysql -e 'select `f`(1)'
        change psql -c 'select 1 \g out'
        change psql -c '\d `id`'
        change psql -c 'explain analyze execute a'
        danger psql -c 'update a set b = 1 where 1 = 1'
        danger mongosh --eval 'db.a.drop()'
        danger mongosh app --eval 'db.a.deleteMany({})'
        danger echo 'db.dropDatabase()' | mongosh app
        blocked sqlite3 a.db '.shell rm -rf /'
        blocked psql -c '\! rm -rf $HOME'
        "#,
    );
}

#[test]
fn one_liners() {
    assert_table(
        Shell::Bash,
        r#"
        change python3 -c 'print(open("a").read())'
        danger ruby -e 'File.delete(*Dir["*.log"])'
        danger node -e 'require("fs").rm("a", {recursive: true}, () => {})'
        danger perl -e 'fork while fork'
        danger python3 -c 'import shutil, pathlib; shutil.rmtree(pathlib.Path.home() / "a")'
        blocked python3 -c 'import shutil, os; shutil.rmtree(os.path.expanduser("~"))'
        blocked python3 -c 'open("/dev/sda", "wb").write(b"0")'
        blocked ruby -e '`rm -rf /`'
        "#,
    );
}
