//! The Hugging Face hub, or a mirror of it: asking what it serves, and fetching a file with resume and a checksum.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Write};
use std::path::Path;
use std::time::Duration;

use sayso_core::{Cancel, Context, Error, ErrorKind, Result};
use sayso_providers::http::{self, Client, Method, Redirects, Response, StatusCode, Url, header};
use sha2::{Digest, Sha256};

use crate::catalogue::{Entry, HubFile};

const DEFAULT_ENDPOINT: &str = "https://huggingface.co";
/// A mirror may fetch a whole file before it sends the first byte.
const SILENCE: Duration = Duration::from_secs(300);
/// Connections in a row that may break without bringing a byte.
const FRUITLESS_TRIES: u32 = 3;

pub struct Hub {
    endpoint: Url,
    token: Option<String>,
    cancel: Cancel,
}

/// An entry that the hub serves, with what the hub said about it.
pub struct Download {
    pub entry: Entry,
    pub(crate) files: Vec<Source>,
}

pub(crate) struct Source {
    pub url: Url,
    pub name: String,
    pub bytes: u64,
    pub sha256: String,
}

impl Download {
    pub fn bytes(&self) -> u64 {
        self.files.iter().map(|file| file.bytes).sum()
    }
}

impl Hub {
    pub fn from_environment(cancel: &Cancel) -> Result<Self> {
        let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        let endpoint = Url::parse(variable("HF_ENDPOINT").as_deref().unwrap_or(DEFAULT_ENDPOINT)).ok();
        let endpoint = endpoint.filter(|url| matches!(url.scheme(), "http" | "https")).ok_or_else(|| {
            Error::usage("`HF_ENDPOINT` is not a web address").hint(format!("write it like `{DEFAULT_ENDPOINT}`"))
        })?;
        Ok(Self { endpoint, token: variable("HF_TOKEN"), cancel: cancel.clone() })
    }

    /// Asks whether the hub serves `entry`. The inner error is the hub's refusal; the outer one is any other failure.
    pub fn look_up(&self, entry: &Entry) -> Result<Result<Download, String>> {
        // The hub states a large file's size and hash in its redirect to the file's host.
        let client = Client::new(&self.endpoint, Redirects::SameHost, SILENCE, &self.cancel)?;
        let mut refusal = StatusCode::NOT_FOUND;
        for revision in entry.revision.as_deref().into_iter().chain(["main"]) {
            let response = self.send(&client, Method::HEAD, &self.url(entry, revision, &entry.files[0]), 0)?;
            match response.status() {
                status if status.is_success() || status.is_redirection() => {
                    let files = entry.files.iter().map(|file| source(self.url(entry, revision, file), file, &response));
                    return Ok(Ok(Download { entry: entry.clone(), files: files.collect::<Result<_>>()? }));
                }
                status if status.is_client_error() && status != StatusCode::TOO_MANY_REQUESTS => refusal = status,
                status => return Err(self.unexpected(status)),
            }
        }
        Ok(Err(format!("`{}` refused {} ({refusal})", http::host_of(&self.endpoint), entry.name)))
    }

    /// Completes `path`, which may hold the start of the file. `progress` gets the bytes that are there.
    pub(crate) fn fetch(&self, source: &Source, path: &Path, progress: &mut dyn FnMut(u64)) -> Result<()> {
        let mut partial = Partial::open(path, source.bytes, &self.cancel)?;
        let client = Client::new(&source.url, Redirects::Follow, SILENCE, &self.cancel)?;
        let mut fruitless = 0;
        let mut furthest = partial.bytes;
        while partial.bytes < source.bytes {
            progress(partial.bytes);
            let mut response = self.send(&client, Method::GET, &source.url, partial.bytes)?;
            match response.status() {
                StatusCode::PARTIAL_CONTENT => {}
                StatusCode::OK => partial.restart()?,
                status => return Err(self.unexpected(status)),
            }
            let broke = partial.append(&mut response, source.bytes, progress)?;
            fruitless = if partial.bytes > furthest { 0 } else { fruitless + 1 };
            furthest = furthest.max(partial.bytes);
            if fruitless == FRUITLESS_TRIES {
                let error = broke.unwrap_or_else(|| Error::failed(format!("the hub's `{}` ends early", source.name)));
                return Err(error.hint("run the same command again; it resumes"));
            }
        }
        partial.file.sync_all().cannot(format_args!("write `{}`", path.display()))?;
        let found: String = partial.hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
        if found != source.sha256 {
            fs::remove_file(path).cannot(format_args!("remove `{}`", path.display()))?;
            return Err(Error::failed(format!("`{}` has the SHA-256 {found}, not {}", source.name, source.sha256))
                .hint("it was deleted; download it again, and check `HF_ENDPOINT` if this repeats"));
        }
        Ok(())
    }

    fn url(&self, entry: &Entry, revision: &str, file: &HubFile) -> Url {
        let mut url = self.endpoint.clone();
        let base = self.endpoint.path().trim_end_matches('/');
        url.set_path(&format!("{base}/{}/resolve/{revision}/{}", entry.repository, file.name));
        url
    }

    fn send<'a>(&self, client: &'a Client, method: Method, url: &Url, offset: u64) -> Result<Response<'a>> {
        let mut request = client.request(method, url).header(header::ACCEPT_ENCODING, "identity");
        if offset > 0 {
            request = request.header(header::RANGE, format!("bytes={offset}-"));
        }
        // The client drops this header when a redirect leaves the host.
        if let Some(token) = &self.token {
            request = request.bearer_auth(token);
        }
        client.send(request)
    }

    fn unexpected(&self, status: StatusCode) -> Error {
        Error::failed(format!("`{}` answered {status}", http::host_of(&self.endpoint)))
            .hint("try again later, or name a mirror in `HF_ENDPOINT`")
    }
}

/// Our own pin counts before the hub's word.
fn source(url: Url, file: &HubFile, head: &Response<'_>) -> Result<Source> {
    let either = |linked, own| head.header(linked).or(head.header(own));
    let stated_bytes = either("x-linked-size", "content-length").and_then(|size| size.parse().ok());
    let stated_hash = either("x-linked-etag", "etag")
        .map(|tag| tag.trim_start_matches("W/").trim_matches('"').to_ascii_lowercase())
        .filter(|tag| tag.len() == 64);
    match (file.bytes.or(stated_bytes), file.sha256.clone().or(stated_hash)) {
        (Some(bytes), Some(sha256)) => Ok(Source { url, name: file.name.clone(), bytes, sha256 }),
        _ => Err(Error::failed(format!("the hub does not state the size and SHA-256 of `{}`", file.name))
            .hint("download it yourself, then run `sayso model use FILE`")),
    }
}

/// A file being downloaded, with the hash of what it holds so far.
struct Partial<'a> {
    path: &'a Path,
    file: File,
    hasher: Sha256,
    bytes: u64,
}

impl<'a> Partial<'a> {
    fn open(path: &'a Path, full_size: u64, cancel: &Cancel) -> Result<Self> {
        let work = format!("read `{}`", path.display());
        let file = OpenOptions::new().read(true).append(true).create(true).open(path).cannot(&work)?;
        let mut partial = Self { path, file, hasher: Sha256::new(), bytes: 0 };
        let mut buffer = vec![0; 1 << 20];
        while let length @ 1.. = partial.file.read(&mut buffer).cannot(&work)? {
            cancel.check()?;
            partial.hasher.update(&buffer[..length]);
            partial.bytes += length as u64;
        }
        if partial.bytes > full_size {
            partial.restart()?;
        }
        Ok(partial)
    }

    fn restart(&mut self) -> Result<()> {
        (self.hasher, self.bytes) = (Sha256::new(), 0);
        self.file.set_len(0).map_err(|error| self.write_error(&error))
    }

    /// Returns the error that broke the connection, if one did. That is worth another try, unlike the outer error.
    fn append(&mut self, body: &mut impl Read, full_size: u64, progress: &mut dyn FnMut(u64)) -> Result<Option<Error>> {
        let mut body = body.take(full_size - self.bytes);
        let mut buffer = vec![0; 1 << 20];
        loop {
            let piece = match body.read(&mut buffer).map_err(http::read_error) {
                Ok(0) => return Ok(None),
                Ok(length) => &buffer[..length],
                Err(error) if error.kind == ErrorKind::Interrupted => return Err(error),
                Err(error) => return Ok(Some(error)),
            };
            self.file.write_all(piece).map_err(|error| self.write_error(&error))?;
            self.hasher.update(piece);
            self.bytes += piece.len() as u64;
            progress(self.bytes);
        }
    }

    fn write_error(&self, error: &io::Error) -> Error {
        Error::failed(format!("cannot write `{}`: {error}", self.path.display()))
            .hint("free some space and run the same command again; it resumes")
    }
}
