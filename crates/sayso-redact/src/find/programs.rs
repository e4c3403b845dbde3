//! Which argument of which program is a secret. Flags that say so themselves, such as `--password`, need no entry.

#[derive(Clone, Copy)]
pub enum Argument {
    /// The value of a flag, attached or apart.
    Flag(&'static str),
    /// The value of a flag that prompts when nothing is attached to it.
    Attached(&'static str),
    /// The word after a flag that other flags start with, as `-key` does with `-k`.
    Apart(&'static str),
    /// What follows the separator in a flag's `user:password`.
    Pair(&'static str, char),
    /// The value of a flag, as cookies.
    Cookies(&'static str),
    /// What follows the separator in an operand such as `user/password`.
    Login(char),
    /// The operand at this position after the subcommand.
    Operand(usize),
    /// Any operand that is no path or switch, where its position varies.
    Loose,
    /// The last of at least this many operands.
    Last(usize),
}

pub struct Program {
    pub names: &'static [&'static str],
    /// A word that must come first, or nothing.
    pub subcommand: &'static str,
    pub secrets: &'static [Argument],
}

/// Flags of the programs with secret operands whose own value is the next word, and so no operand.
#[rustfmt::skip]
pub const VALUED_FLAGS: &[&str] = &[
    "-method", "-path", "-address", "-namespace", "-format", "-field", "-salt", "-in", "-m", "--method", "-C", "-R",
    "--node", "--api",
];

use Argument::{Apart, Attached, Cookies, Flag, Last, Login, Loose, Operand, Pair};

const fn program(names: &'static [&'static str], subcommand: &'static str, secrets: &'static [Argument]) -> Program {
    Program { names, subcommand, secrets }
}

#[rustfmt::skip]
pub const PROGRAMS: &[Program] = &[
    program(&["mysql", "mysqldump", "mysqlimport", "mysqlcheck", "mysqlshow", "mysqlsh", "mysqlpump", "mysqlbinlog"], "", &[Attached("-p")]),
    program(&["mariadb", "mariadb-dump", "mariadb-admin", "mysqladmin", "mycli"], "", &[Attached("-p")]),
    program(&["mysqladmin", "mariadb-admin"], "", &[Apart("password")]),
    program(&["nmcli"], "", &[Apart("password"), Apart("wifi-sec.psk"), Apart("802-11-wireless-security.psk"), Apart("802-1x.password")]),
    program(&["kubectl", "oc"], "secret", &[Pair("--from-literal", '=')]),
    program(&["7z", "7za", "7zz", "rar", "unrar"], "", &[Attached("-p"), Attached("-hp")]),
    program(&["mongo", "mongosh", "mongodump", "mongorestore", "mongoexport", "mongoimport", "cqlsh"], "", &[Flag("-p")]),
    program(&["sshpass", "useradd", "usermod", "cypher-shell", "rabbitmqadmin", "xfreerdp", "rdesktop"], "", &[Flag("-p"), Attached("/p:")]),
    program(&["login"], "", &[Apart("-p")]),
    program(&["vault", "bao"], "login", &[Operand(0)]),
    program(&["vault", "bao"], "unseal", &[Operand(0)]),
    program(&["zip", "unzip", "sqlcmd", "bcp", "osql", "ipmitool", "mosquitto_pub", "mosquitto_sub"], "", &[Flag("-P")]),
    program(&["redis-cli", "valkey-cli", "redis-benchmark"], "", &[Flag("-a"), Flag("--pass")]),
    program(&["redis-cli", "valkey-cli"], "auth", &[Last(1)]),
    program(&["redis-cli", "valkey-cli"], "requirepass", &[Last(1)]),
    program(&["ldapsearch", "ldapadd", "ldapmodify", "ldapdelete", "ldapwhoami"], "", &[Flag("-w")]),
    program(&["ldappasswd", "slappasswd"], "", &[Flag("-w"), Flag("-s")]),
    program(&["curl"], "", &[Pair("-u", ':'),  Pair("-U", ':'), Pair("--user", ':'), Pair("--proxy-user", ':'), Cookies("-b"), Cookies("--cookie")]),
    program(&["http", "https", "xh"], "", &[Pair("-a", ':'), Pair("--auth", ':')]),
    program(&["ab"], "", &[Pair("-A", ':')]),
    program(&["lftp"], "", &[Pair("-u", ',')]),
    program(&["etcdctl"], "", &[Pair("--user", ':')]),
    program(&["smbclient", "rpcclient", "smbget"], "", &[Pair("-U", '%'), Pair("--user", '%')]),
    program(&["sqlplus", "expdp", "impdp", "rman"], "", &[Login('/')]),
    program(&["ssh-keygen"], "", &[Flag("-N"), Flag("-P")]),
    program(&["openssl"], "", &[Apart("-k"), Apart("-K")]),
    program(&["openssl"], "passwd", &[Last(1)]),
    program(&["plink", "pscp", "putty"], "", &[Flag("-pw")]),
    program(&["snmpwalk", "snmpget", "snmpset"], "", &[Flag("-c"), Flag("-A"), Flag("-X")]),
    program(&["security"], "add-generic-password", &[Flag("-w")]),
    program(&["security"], "unlock-keychain", &[Flag("-p")]),
    program(&["gh"], "secret", &[Flag("-b"), Flag("--body")]),
    program(&["az"], "secret", &[Flag("--value")]),
    program(&["aws"], "secretsmanager", &[Flag("--secret-string")]),
    program(&["aws"], "put-parameter", &[Flag("--value")]),
    program(&["dotnet"], "push", &[Flag("-k")]),
    program(&["twine"], "", &[Flag("-p")]),
    program(&["htpasswd", "mosquitto_passwd"], "-b", &[Last(2)]),
    program(&["wpa_passphrase"], "", &[Operand(1)]),
    program(&["rabbitmqctl"], "add_user", &[Operand(1)]),
    program(&["rabbitmqctl"], "change_password", &[Operand(1)]),
    program(&["net"], "user", &[Operand(1)]),
    program(&["net"], "use", &[Loose]),
    program(&["schtasks"], "", &[Apart("/rp"), Apart("/RP"), Apart("/p"), Apart("/P")]),
    program(&["psexec", "PsExec", "evil-winrm", "mqtt", "nats", "influx"], "", &[Apart("-p")]),
    program(&["signtool"], "", &[Apart("/p")]),
    program(&["rabbitmqctl"], "authenticate_user", &[Operand(1)]),
    program(&["dscl"], "-passwd", &[Last(2)]),
    program(&["networksetup"], "-setairportnetwork", &[Operand(2)]),
    program(&["mkpasswd"], "", &[Last(1)]),
    program(&["mc"], "alias", &[Operand(4)]),
    program(&["ConvertTo-SecureString"], "", &[Flag("-String"), Operand(0)]),
    // These end the reach of an earlier program's flags.
    program(&["ssh", "scp", "rsync", "sftp", "mkdir"], "", &[]),
];

/// For each first byte, the lengths of the names that start with it.
static LENGTHS: [u32; 256] = {
    let mut lengths = [0; 256];
    let mut program = 0;
    while program < PROGRAMS.len() {
        let mut names = PROGRAMS[program].names;
        while let [name, rest @ ..] = names {
            lengths[name.as_bytes()[0] as usize] |= 1 << name.len();
            names = rest;
        }
        program += 1;
    }
    lengths
};

pub fn named(name: &str) -> impl Iterator<Item = &'static Program> {
    let possible = name.len() < 32 && LENGTHS[usize::from(crate::text::byte(name, 0))] & (1 << name.len()) != 0;
    PROGRAMS.iter().take_while(move |_| possible).filter(move |program| {
        program.names.iter().any(|known| known.as_bytes().first() == name.as_bytes().first() && *known == name)
    })
}
