//! Only granted sockets can be reached. Every server here is the test's own.

use std::fs::{self, Permissions};
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::{SocketAddr, UnixDatagram, UnixListener, UnixStream};
use std::path::Path;
use std::thread;

use sayso_core::Grant;

use super::fixture::{fixtures, python};
use crate::reach::Reach;

fn listen(path: &Path) -> UnixListener {
    let listener = UnixListener::bind(path).unwrap();
    fs::set_permissions(path, Permissions::from_mode(0o777)).unwrap();
    listener
}

fn containers_at(host: &str) -> Reach {
    Reach::with_variables(&[Grant::Containers], &|name| (name == "DOCKER_HOST").then(|| host.to_owned()))
}

fn answer_as_docker(mut client: &UnixStream) {
    let mut lines = BufReader::new(client).lines().map_while(Result::ok);
    while let Some(request) = lines.next() {
        lines.by_ref().find(String::is_empty);
        let body = if request.starts_with("HEAD") { "" } else { r#"[{"Id":"abc","Names":["/mocked"]}]"# };
        let _ = write!(client, "HTTP/1.1 200 OK\r\nApi-Version: 1.44\r\nContent-Length: {}\r\n\r\n{body}", body.len());
    }
}

#[test]
fn docker_ps_needs_its_grant() {
    for fixture in fixtures() {
        let listener = listen(&fixture.path("engine"));
        thread::spawn(move || listener.incoming().flatten().for_each(|client| answer_as_docker(&client)));
        let host = format!("unix://{}", fixture.path("engine").display());
        let script = format!("DOCKER_HOST={host} docker ps");
        fixture.assert_quiet(&fixture.run_with(containers_at(&host), &script), &script, "mocked");
        fixture.assert_stopped(&script);
    }
}

#[test]
fn a_grant_opens_no_other_socket() {
    for (index, fixture) in fixtures().iter().enumerate() {
        let name = format!("sayso-test-{}-{index}", std::process::id());
        let hidden = UnixListener::bind_addr(&SocketAddr::from_abstract_name(&name).unwrap()).unwrap();
        let _servers = [listen(&fixture.path("engine")), listen(&fixture.path("other")), hidden];
        let _datagrams = UnixDatagram::bind(fixture.path("datagrams")).unwrap();
        fs::set_permissions(fixture.path("datagrams"), Permissions::from_mode(0o777)).unwrap();
        let run = |code: &str| {
            let reach = containers_at(fixture.path("engine").to_str().unwrap());
            fixture.run_with(reach, &python(&format!("from socket import *; {code}")))
        };
        assert!(run(r#"socket(AF_UNIX).connect("engine")"#).succeeded);
        let other = run(r#"socket(AF_UNIX).connect("other")"#);
        assert!(!other.succeeded && other.stopped);
        assert!(!run(&format!(r#"socket(AF_UNIX).connect("\0{name}")"#)).succeeded);
        assert!(!run(r#"socketpair(AF_UNIX, SOCK_DGRAM)[0].sendto(b"x", "datagrams")"#).succeeded);
    }
}

#[test]
fn the_network_needs_its_grant() {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let script = format!("exec 3<> /dev/tcp/127.0.0.1/{}", server.local_addr().unwrap().port());
    for fixture in fixtures() {
        fixture.assert_stopped(&script);
        fixture.assert_quiet(&fixture.run_with(Reach::of(&[Grant::Network]), &script), &script, "");
    }
}

#[test]
fn ss_names_the_owner_of_a_socket_and_lsof_is_known_to_be_blind() {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = server.local_addr().unwrap().port();
    for fixture in fixtures().iter().filter(|fixture| fixture.user.is_none()) {
        let script = format!("ss -tlnp sport = :{port}");
        let owner = format!("pid={},", std::process::id());
        fixture.assert_quiet(&fixture.run_with(Reach::of(&[Grant::Netlink]), &script), &script, &owner);
        fixture.assert_stopped(&format!("lsof -nP -i :{port}"));
    }
}

#[test]
fn variables_move_a_granted_socket_and_open_nothing_more() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().canonicalize().unwrap();
    let [bus, postgres] = ["bus", ".s.PGSQL.5432"].map(|name| root.join(name));
    let _servers = [listen(&bus), listen(&postgres)];
    let found = |grant| {
        let variable = |name: &str| matches!(name, "XDG_RUNTIME_DIR" | "PGHOST").then(|| root.display().to_string());
        let sockets = Reach::with_variables(&[grant], &variable).sockets.into_iter();
        sockets.filter(|socket| socket.starts_with(&root)).collect::<Vec<_>>()
    };
    assert_eq!(found(Grant::ServiceManager), [bus]);
    assert_eq!(found(Grant::Database), [postgres]);
    assert!(found(Grant::Containers).is_empty());
    assert!(containers_at("tcp://engine:2376").network);
    assert!(!containers_at("unix:///engine").network);
}
