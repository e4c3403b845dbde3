//! What grants open: kinds of socket, and the places where each service listens.

use std::env;
use std::path::PathBuf;

use sayso_core::Grant;

#[derive(Debug, Default)]
pub struct Reach {
    pub network: bool,
    pub netlink: bool,
    /// Whether a grant names a service that listens on a Unix socket.
    pub local_services: bool,
    /// Sockets, and folders of sockets, that exist now. Links are resolved.
    pub sockets: Vec<PathBuf>,
}

/// Where the C library asks for the names of users and groups. `ls -l` needs them, whatever its grants.
pub const NAME_SERVICES: [&str; 5] = [
    "/var/run/nscd/socket",
    "/run/systemd/userdb",
    "/var/lib/sss/pipes/nss",
    "/var/run/nslcd/socket",
    "/run/samba/winbindd/pipe",
];

const CONTAINER_HOSTS: [&str; 3] = ["DOCKER_HOST", "CONTAINER_HOST", "CONTAINER_RUNTIME_ENDPOINT"];

type Variables<'a> = &'a dyn Fn(&str) -> Option<String>;

impl Reach {
    pub fn of(grants: &[Grant]) -> Self {
        Self::with_variables(grants, &|name| env::var(name).ok().filter(|value| !value.is_empty()))
    }

    pub fn with_variables(grants: &[Grant], variable: Variables) -> Self {
        let has_remote_engine = grants.contains(&Grant::Containers)
            && CONTAINER_HOSTS.into_iter().filter_map(variable).any(|host| host.starts_with("tcp://"));
        let granted = grants.iter().flat_map(|&grant| places(grant, variable));
        let named = NAME_SERVICES.into_iter().map(PathBuf::from).chain(granted.map(PathBuf::from));
        Self {
            network: grants.contains(&Grant::Network) || has_remote_engine,
            netlink: grants.contains(&Grant::Netlink),
            local_services: grants.iter().any(|grant| !matches!(grant, Grant::Network | Grant::Netlink)),
            sockets: named.filter(|path| path.is_absolute()).filter_map(|path| path.canonicalize().ok()).collect(),
        }
    }
}

fn places(grant: Grant, variable: Variables) -> Vec<String> {
    let user = rustix::process::getuid().as_raw();
    let runtime = variable("XDG_RUNTIME_DIR").unwrap_or_else(|| format!("/run/user/{user}"));
    let home = variable("HOME").unwrap_or_default();
    let mut places = Vec::new();
    let mut add = |folder: &str, names: &[&str]| places.extend(names.iter().map(|name| format!("{folder}/{name}")));
    let configured: Vec<String> = match grant {
        Grant::Netlink => Vec::new(),
        Grant::Network => {
            add("/var/run", &["systemd/resolve/io.systemd.Resolve", "avahi-daemon/socket", "mDNSResponder"]);
            Vec::new()
        }
        Grant::Containers => {
            let engines = ["docker.sock", "podman/podman.sock", "containerd/containerd.sock"];
            add("/var/run", &engines);
            add("/var/run", &["k3s/containerd/containerd.sock", "crio/crio.sock"]);
            add(&runtime, &engines);
            add(&home, &[".docker/run/docker.sock", ".docker/desktop/docker.sock", ".rd/docker.sock"]);
            add(&home, &[".colima/default/docker.sock", ".orbstack/run/docker.sock"]);
            let hosts = CONTAINER_HOSTS.into_iter().chain(["CONTAINERD_ADDRESS"]).filter_map(variable);
            hosts.map(|host| host.trim_start_matches("unix://").to_owned()).collect()
        }
        Grant::ServiceManager => {
            add("/var/run", &["dbus/system_bus_socket", "systemd"]);
            add(&runtime, &["bus", "systemd"]);
            let buses = ["DBUS_SESSION_BUS_ADDRESS", "DBUS_SYSTEM_BUS_ADDRESS"].into_iter().filter_map(variable);
            buses.filter_map(|bus| Some(bus.split_once("path=")?.1.split([',', ';']).next()?.to_owned())).collect()
        }
        Grant::Database => {
            let postgres = format!(".s.PGSQL.{}", variable("PGPORT").as_deref().unwrap_or("5432"));
            add("/var/run", &["postgresql", "mysqld", "redis", "valkey"]);
            add("/var/lib/mysql", &["mysql.sock"]);
            add("/tmp", &[&postgres, "mysql.sock", "redis.sock"]);
            // Only the socket: `PGHOST` may be a folder that other services share.
            let postgres = variable("PGHOST").map(|folder| format!("{folder}/{postgres}"));
            postgres.into_iter().chain(variable("MYSQL_UNIX_PORT")).collect()
        }
        Grant::Multiplexer => {
            add(variable("TMUX_TMPDIR").as_deref().unwrap_or("/tmp"), &[&format!("tmux-{user}")]);
            add("/var/run", &["screen"]);
            add(&home, &[".screen"]);
            let tmux = variable("TMUX").and_then(|server| Some(server.split(',').next()?.to_owned()));
            tmux.into_iter().chain(variable("SCREENDIR")).collect()
        }
    };
    places.extend(configured);
    places
}
