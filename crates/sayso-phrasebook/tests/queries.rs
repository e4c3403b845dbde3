//! Questions about records get the same result whatever holds the records.

mod common;

use common::Folder;

const TRIPS: &str = r#"
printf '%s\n' trip_id,driver,city,day_date,amount,distance_km,paid 1,Ola,Oslo,2025-01-03,30,12,yes 2,Pia,Rome,2025-02-09,12,3,no \
  3,Ola,Rome,2025-02-11,70,40,yes 4,Raj,Lima,2024-03-01,5,2,yes 5,Pia,Rome,2025-02-20,25,9,yes | sed s/day_date/date/ > plain.csv
sed -E '2,$s/,([A-Z][a-z]+),2/,"\1",2/' plain.csv > quoted.csv
sqlite3 -csv rides.db 'CREATE TABLE trips(trip_id INTEGER PRIMARY KEY, driver, city, date, amount INT, distance_km INT, paid)' \
  '.import --skip 1 plain.csv trips'
sqlite3 -json rides.db 'SELECT * FROM trips' > whole.json
jq -c '.[]' whole.json > lines.jsonl
"#;
const FILES: [&str; 5] = ["plain.csv", "quoted.csv", "rides.db", "whole.json", "lines.jsonl"];

const LOGS: &str = r#"
printf '2025-01-0%s\n' '1 09:00:00 INFO user login' '1 10:30:00 ERROR database timeout' '2 11:00:00 ERROR disk full' \
  '2 11:30:00 WARN slow query' '2 12:00:00 ERROR database timeout' > app.log
printf '%s - - [01/Jan/2025:%s:00:00 +0000] "%s %s HTTP/1.1" %s 10 "-" "%s"\n' 192.0.2.1 09 GET / 200 Firefox \
  192.0.2.7 10 POST /login 500 curl 192.0.2.7 11 POST /login 502 curl 192.0.2.12 11 GET /gone 404 Firefox > access.log
"#;

fn has_programs() -> bool {
    ["sqlite3", "jq"].iter().all(|name| std::process::Command::new(name).arg("--version").output().is_ok())
}

#[test]
fn pieces_compose_in_every_format() {
    if !has_programs() {
        return;
    }
    let folder = Folder::new(TRIPS);
    for (question, expected) in [
        ("how many paid trips in Rome were longer than 5 in FILE", "2"),
        ("total distance of Ola's trips since February 2025 in FILE", "40"),
        ("ids of the trips in Oslo or Lima in FILE", "1 4"),
        ("the 2 most expensive trips in FILE, only the ids", "3 1"),
        ("ids of trips not in Rome in FILE sorted by distance, highest first", "1 4"),
        ("average distance of the trips in Rome in FILE rounded to 1 decimal", "17.3"),
        ("which city has the fewest trips in 2025 in FILE, just the city", "Oslo"),
        ("which driver earned the most in FILE, only the driver", "Ola"),
        ("drivers who earned more than 80 in FILE, only the drivers", "Ola"),
        ("cities with at least 2 trips in FILE, only the cities", "Rome"),
        ("monthly distance in FILE", "2024-03 2 2025-01 12 2025-02 52"),
        ("how many different drivers had trips between 2025-02-01 and 2025-02-28 in FILE", "2"),
    ] {
        for file in FILES {
            let request = question.replace("FILE", file);
            assert_eq!(folder.run(&request), expected, "{request}: {:?}", folder.command(&request));
        }
    }
}

#[test]
fn whole_records_come_through_quotes() {
    if has_programs() {
        assert_eq!(Folder::new(TRIPS).run("the cheapest trip in quoted.csv"), "4 Raj Lima 2024-03-01 5 2 yes");
    }
}

#[test]
fn saved_and_remaining_records_keep_their_form() {
    if !has_programs() {
        return;
    }
    let folder = Folder::new(TRIPS);
    for (number, file) in FILES[..3].iter().enumerate() {
        folder.run(&format!("save the driver and amount of the Lima trips in {file} to lima{number}.csv"));
        assert_eq!(folder.shell(&format!("cat lima{number}.csv")), "driver amount Raj 5");
    }
    for file in FILES {
        assert!(!folder.answer(&format!("remove the paid Rome trips from {file}")).unwrap().only_looks);
        folder.run(&format!("remove the paid Rome trips from {file}"));
        assert_eq!(folder.run(&format!("ids of the trips since 2020 in {file}")), "1 2 4");
    }
    assert_eq!(folder.shell("grep -c '\"' quoted.csv"), "3");
}

#[test]
fn tables_that_point_to_each_other_are_joined() {
    if !has_programs() {
        return;
    }
    let folder = Folder::new(
        "sqlite3 club.db \"CREATE TABLE members(id INTEGER PRIMARY KEY, name, town); CREATE TABLE loans(id INTEGER PRIMARY KEY, \
         member_id, fee); INSERT INTO members VALUES (1,'Jo','York'),(2,'Al','Hull'),(3,'Su','York'); \
         INSERT INTO loans VALUES (1,1,2),(2,1,3),(3,2,4)\"",
    );
    assert_eq!(folder.run("which member has the most loans"), "Jo 2");
    assert_eq!(folder.run("total fee of the loans per member town in club.db"), "York 5 Hull 4");
    assert_eq!(folder.run("names of members with no loans in club.db"), "Su");
}

#[test]
fn logs_are_records_too() {
    let folder = Folder::new(LOGS);
    assert_eq!(folder.run("how many database timeouts on 2025-01-02 in app.log"), "1");
    assert_eq!(folder.run("count the errors other than timeouts in app.log"), "1");
    assert_eq!(folder.run("how many lines between 10:00 and 11:15 in app.log"), "2");
    assert_eq!(folder.run("which day has the most errors in app.log"), "2 2025-01-02");
    assert_eq!(folder.run("which ip caused the most server errors in access.log"), "2 192.0.2.7");
    assert_eq!(folder.run("what percentage of requests in access.log failed"), "75.0%");
    assert_eq!(folder.run("most common user agent among the 5xx requests in access.log"), "2 curl");
    assert_eq!(folder.run("which pages did 192.0.2.1 visit in access.log"), "/");
}

#[test]
fn what_would_be_dropped_or_guessed_gets_no_answer() {
    if !has_programs() {
        return;
    }
    Folder::new(&[TRIPS, LOGS].concat()).refuses(&[
        "how many trips were returned in plain.csv",
        "how many trips were made in plain.csv by night",
        "trips from last month in plain.csv",
        "how many current drivers in quoted.csv",
        "show the Rome trips in quoted.csv as json",
        "filter out the trips where city is Rome in quoted.csv",
        "how many trips in Oslo and Lima in plain.csv",
        "drivers without paid trips in quoted.csv",
        "second longest trip in plain.csv",
        "top 2 trips per city by amount in plain.csv",
        "average number of trips per driver in plain.csv",
        "mark the Rome trips as paid in plain.csv",
        "which city has the most trips",
        "remove Rome from quoted.csv",
        "remove paid from the trips in quoted.csv",
        "delete the longest trips from quoted.csv",
        "delete the Rome trips",
        "remove the Rome trips from the output of quoted.csv",
        "how many users logged in according to app.log",
        "errors after the timeout in app.log",
    ]);
}

#[test]
fn cells_and_names_stay_text() {
    let folder = Folder::new(r#"printf '%s\n' 'shop,amount' "O'Neil \$(id),4" 'x,9' > 'odd name.csv'"#);
    assert_eq!(folder.run("average amount for O'Neil in 'odd name.csv' rounded to 0 decimals"), "4");
}
