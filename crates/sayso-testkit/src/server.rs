//! An HTTP server on loopback whose every byte a test controls, with or without TLS.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use rustls::pki_types::PrivateKeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};

pub struct Server {
    pub url: String,
    received: Arc<Mutex<Vec<Received>>>,
}

#[derive(Clone, Debug)]
pub struct Received {
    pub method: String,
    /// A whole address when the server was asked as a proxy.
    pub target: String,
    /// With lower-case names.
    pub headers: HashMap<String, String>,
    pub body: String,
}

/// One request, and the connection to answer on. A client that has left is no error.
pub struct Exchange<'a> {
    pub request: Received,
    connection: &'a mut dyn Write,
}

/// A certificate authority of the test's own, with a certificate for 127.0.0.1.
pub struct Authority {
    pub certificate_pem: String,
    config: Arc<ServerConfig>,
}

impl Default for Authority {
    fn default() -> Self {
        let mut root = CertificateParams::default();
        root.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        root.distinguished_name.push(DnType::CommonName, "sayso test authority");
        let root = CertifiedIssuer::self_signed(root, KeyPair::generate().unwrap()).unwrap();
        let key = KeyPair::generate().unwrap();
        let leaf = CertificateParams::new(["127.0.0.1".to_owned()]).unwrap().signed_by(&key, &root).unwrap();
        let key = PrivateKeyDer::Pkcs8(key.serialize_der().into());
        let builder = ServerConfig::builder_with_provider(rustls::crypto::aws_lc_rs::default_provider().into());
        let config = builder
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_no_client_auth()
            .with_single_cert(vec![leaf.der().clone()], key)
            .unwrap();
        Self { certificate_pem: root.pem(), config: config.into() }
    }
}

impl Server {
    pub fn start(tls: Option<&Authority>, answer: impl Fn(&mut Exchange<'_>) + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("{}://{}", if tls.is_some() { "https" } else { "http" }, listener.local_addr().unwrap());
        let received = Arc::<Mutex<Vec<Received>>>::default();
        let (config, log) = (tls.map(|authority| Arc::clone(&authority.config)), Arc::clone(&received));
        let answer = Arc::new(move |exchange: &mut Exchange<'_>| {
            log.lock().unwrap().push(exchange.request.clone());
            answer(exchange);
        });
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (config, answer) = (config.clone(), Arc::clone(&answer));
                stream.set_nodelay(true).unwrap();
                std::thread::spawn(move || match config {
                    Some(config) => {
                        let mut secure = StreamOwned::new(ServerConnection::new(config).unwrap(), stream);
                        serve(&mut secure, &*answer);
                        secure.conn.send_close_notify();
                        let _ = secure.flush();
                    }
                    None => drop(serve(&mut &stream, &*answer)),
                });
            }
        });
        Self { url, received }
    }

    pub fn received(&self) -> Vec<Received> {
        self.received.lock().unwrap().clone()
    }
}

fn serve(connection: &mut (impl Read + Write), answer: &dyn Fn(&mut Exchange<'_>)) -> Option<()> {
    let mut reader = BufReader::new(&mut *connection);
    let head: Vec<String> = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let mut first_line = head.first()?.split(' ').map(str::to_owned);
    let header = |line: &String| line.split_once(": ").map(|(name, value)| (name.to_lowercase(), value.to_owned()));
    let headers: HashMap<_, _> = head[1..].iter().filter_map(header).collect();
    let mut body = String::new();
    reader
        .take(headers.get("content-length").map_or(0, |length| length.parse().unwrap()))
        .read_to_string(&mut body)
        .ok()?;
    let request = Received { method: first_line.next()?, target: first_line.next()?, headers, body };
    answer(&mut Exchange { request, connection });
    Some(())
}

impl Exchange<'_> {
    pub fn head(&mut self, status: u16, headers: &[(&str, &str)]) {
        let headers: String = headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        self.write(format!("HTTP/1.1 {status} Scripted\r\nconnection: close\r\n{headers}\r\n"));
    }

    pub fn write(&mut self, bytes: impl AsRef<[u8]>) {
        let _ = self.connection.write_all(bytes.as_ref()).and_then(|()| self.connection.flush());
    }
}
