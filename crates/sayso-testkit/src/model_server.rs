//! An OpenAI-compatible server that gives scripted replies in order, and then the last one again.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use serde_json::{Value, json};

use crate::{Authority, Exchange, Home, Server, eventually};

#[derive(Clone, Debug)]
pub enum Scripted {
    Text(String),
    /// Text that ends with the finish reason `length`.
    CutOff(String),
    /// The first part at once, and the second after [`ModelServer::release`].
    Paused(String, String),
    /// A status and a body.
    Refusal(u16, String),
}

impl From<&str> for Scripted {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

pub struct ModelServer {
    pub server: Server,
    released: Arc<AtomicBool>,
}

impl ModelServer {
    pub fn start(tls: Option<&Authority>, replies: impl IntoIterator<Item: Into<Scripted>>) -> Self {
        let replies: Vec<Scripted> = replies.into_iter().map(Into::into).collect();
        let (asked, released) = (AtomicUsize::new(0), Arc::new(AtomicBool::new(false)));
        let gate = Arc::clone(&released);
        let server = Server::start(tls, move |exchange| {
            let reply = &replies[asked.fetch_add(1, Ordering::SeqCst).min(replies.len() - 1)];
            let (first, second, finish) = match reply {
                Scripted::Refusal(status, body) => {
                    exchange.head(*status, &[]);
                    return exchange.write(body);
                }
                Scripted::Text(text) => (text, None, "stop"),
                Scripted::CutOff(text) => (text, None, "length"),
                Scripted::Paused(first, second) => (first, Some(second), "stop"),
            };
            exchange.head(200, &[("content-type", "text/event-stream")]);
            send(exchange, &json!({ "delta": { "content": first } }));
            if let Some(second) = second {
                eventually(|| gate.load(Ordering::SeqCst));
                send(exchange, &json!({ "delta": { "content": second } }));
            }
            send(exchange, &json!({ "delta": {}, "finish_reason": finish }));
            exchange.write("data: [DONE]\n\n");
        });
        Self { server, released }
    }

    /// Makes this server the provider of every command in `home`.
    pub fn serve(&self, home: &mut Home) {
        home.set("SAYSO_PROVIDER", "custom");
        home.set("SAYSO_BASE_URL", format!("{}/v1", self.server.url));
        home.set("SAYSO_MODEL", "scripted");
    }

    pub fn release(&self) {
        self.released.store(true, Ordering::SeqCst);
    }

    /// The messages of each request, as one text.
    pub fn prompts(&self) -> Vec<String> {
        let line = |message: &Value| {
            format!("{}: {}\n", message["role"].as_str().unwrap(), message["content"].as_str().unwrap())
        };
        let prompt = |body: Value| body["messages"].as_array().unwrap().iter().map(line).collect();
        self.server.received().iter().map(|request| prompt(serde_json::from_str(&request.body).unwrap())).collect()
    }
}

/// Each byte beyond ASCII goes out alone, so that the stream is split inside characters.
fn send(exchange: &mut Exchange<'_>, choice: &Value) {
    let event = format!("data: {}\n\n", json!({ "choices": [choice] }));
    for piece in event.as_bytes().split_inclusive(|byte| !byte.is_ascii()) {
        exchange.write(piece);
        if !piece.is_ascii() {
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
    }
}
