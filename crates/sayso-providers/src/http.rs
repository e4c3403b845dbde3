//! Blocking HTTP that Ctrl+C can interrupt, with the system's proxies and certificates.

use std::io::{self, Read};
use std::pin::pin;
use std::time::Duration;

use bytes::{Buf, Bytes};
pub use reqwest::{Method, StatusCode, Url, header};
use sayso_core::{Cancel, Context, Error, Result};
use tokio::runtime::Runtime;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Redirects {
    Follow,
    /// Only within the first host, so that the caller sees where the request would leave it.
    SameHost,
}

pub struct Client {
    client: reqwest::Client,
    /// Taken on drop, so that a name look-up that hangs does not hold up the exit.
    runtime: Option<Runtime>,
    cancel: Cancel,
}

pub struct Response<'a> {
    client: &'a Client,
    response: reqwest::Response,
    unread: Bytes,
}

impl Client {
    /// `silence` is how long the server may send nothing.
    pub fn new(url: &Url, redirects: Redirects, silence: Duration, cancel: &Cancel) -> Result<Self> {
        let mut builder = reqwest::Client::builder()
            .user_agent(concat!("sayso/", env!("CARGO_PKG_VERSION")))
            .connect_timeout(CONNECT_TIMEOUT)
            .read_timeout(silence);
        if redirects == Redirects::SameHost {
            let origin = url.origin();
            builder = builder.redirect(reqwest::redirect::Policy::custom(move |attempt| {
                let stays = attempt.url().origin() == origin && attempt.previous().len() < 10;
                if stays { attempt.follow() } else { attempt.stop() }
            }));
            // Reading the system's certificates takes longer than all the rest of a request.
            if url.scheme() == "http" {
                builder = builder.tls_certs_only([]);
            }
        }
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().cannot("use the network")?;
        let client = builder.build().map_err(|error| explain(url, &error))?;
        Ok(Self { client, runtime: Some(runtime), cancel: cancel.clone() })
    }

    pub fn request(&self, method: Method, url: &Url) -> reqwest::RequestBuilder {
        self.client.request(method, url.clone())
    }

    pub fn send(&self, request: reqwest::RequestBuilder) -> Result<Response<'_>> {
        let request = request.build().cannot("build the request")?;
        let url = request.url().clone();
        let response =
            self.wait(async { self.client.execute(request).await })?.map_err(|error| explain(&url, &error))?;
        Ok(Response { client: self, response, unread: Bytes::new() })
    }

    fn wait<T>(&self, work: impl Future<Output = T>) -> Result<T> {
        self.runtime.as_ref().expect("the runtime lives as long as the client").block_on(async {
            let mut work = pin!(work);
            loop {
                self.cancel.check()?;
                if let Ok(done) = tokio::time::timeout(Cancel::POLL, &mut work).await {
                    return Ok(done);
                }
            }
        })
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}

impl Response<'_> {
    pub fn status(&self) -> StatusCode {
        self.response.status()
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.response.headers().get(name)?.to_str().ok()
    }
}

impl Read for Response<'_> {
    /// Errors hold an [`Error`], which [`read_error`] takes out again.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.unread.is_empty() {
            let chunk = self.client.wait(self.response.chunk()).map_err(io::Error::other)?;
            match chunk.map_err(|error| io::Error::other(explain(self.response.url(), &error)))? {
                Some(bytes) => self.unread = bytes,
                None => return Ok(0),
            }
        }
        let length = buffer.len().min(self.unread.len());
        self.unread.copy_to_slice(&mut buffer[..length]);
        Ok(length)
    }
}

/// The error behind a failed read of a [`Response`].
pub fn read_error(error: io::Error) -> Error {
    error.downcast::<Error>().unwrap_or_else(|other| Error::failed(format!("cannot read the response: {other}")))
}

/// The host and port, which unlike the whole address hold no password or key.
pub fn host_of(url: &Url) -> String {
    let host = url.host_str().unwrap_or_default();
    url.port().map_or_else(|| host.to_owned(), |port| format!("{host}:{port}"))
}

fn explain(url: &Url, error: &reqwest::Error) -> Error {
    let host = host_of(url);
    let causes = std::iter::successors(std::error::Error::source(error), |cause| cause.source());
    let cause = causes.last().map_or_else(|| "the request failed".to_owned(), ToString::to_string);
    if cause.to_ascii_lowercase().contains("certificate") {
        Error::failed(format!("cannot trust `{host}`: {cause}"))
            .hint("add its authority's certificate to the system's store, or name the file in `SSL_CERT_FILE`")
    } else if error.is_connect() {
        Error::failed(format!("cannot reach `{host}`: {cause}"))
            .hint("check the address, that the server runs, and `HTTP_PROXY`, `HTTPS_PROXY` and `NO_PROXY`")
    } else if error.is_timeout() {
        Error::failed(format!("`{host}` stopped answering")).hint("try again, or raise the setting `timeout_seconds`")
    } else {
        Error::failed(format!("the connection to `{host}` broke: {cause}")).hint("try again")
    }
}
