//! Any server that speaks OpenAI's Chat Completions, streamed.

use std::io::{BufRead, BufReader, Read};
use std::time::Duration;

use sayso_core::{Cancel, Error, ErrorKind, Finish, Model, Progress, Prompt, Reply, Result, Settings, Usage, text};
use serde_json::{Value, json};

use crate::http::{self, Client, Method, Redirects, StatusCode, Url, header};

pub const API_KEY_VARIABLE: &str = "SAYSO_API_KEY";
/// Far above any real reply, reasoning included, so that a server that never stops cannot fill the memory.
const MAX_STREAM_BYTES: u64 = 32 << 20;
const MAX_REPLY_BYTES: usize = 1 << 20;

pub struct OpenAiCompatible {
    url: Url,
    model: String,
    key: Option<String>,
    silence: Duration,
    effort: Option<&'static str>,
    thinking: Option<bool>,
}

impl OpenAiCompatible {
    pub fn new(settings: &Settings) -> Result<Self> {
        let missing = |what: &str, option: &str, key: &str| {
            Error::usage(format!("the `custom` provider needs {what}"))
                .hint(format!("pass `{option}`, or save it with `sayso config set {key} VALUE`"))
        };
        let base = settings.base_url.as_deref().ok_or_else(|| missing("an address", "--base-url URL", "base_url"))?;
        let model = settings.model.clone().ok_or_else(|| missing("a model's name", "--model ID", "model"))?;
        let mut url = Url::parse(base).map_err(|error| {
            Error::usage(format!("cannot use the base URL: {error}")).hint("write it like `http://localhost:11434/v1`")
        })?;
        let path = url.path().trim_end_matches('/').trim_end_matches("/chat/completions").to_owned();
        url.set_path(&format!("{path}/chat/completions"));
        let key = std::env::var(API_KEY_VARIABLE).ok().map(|key| key.trim().to_owned()).filter(|key| !key.is_empty());
        let silence = Duration::from_secs(settings.timeout_seconds.into());
        Ok(Self { url, model, key, silence, effort: settings.effort, thinking: settings.thinking })
    }

    /// The names of the models that the server offers.
    pub fn models(&self, cancel: &Cancel) -> Result<Vec<String>> {
        let mut url = self.url.clone();
        url.set_path(&format!("{}/models", self.url.path().trim_end_matches("/chat/completions")));
        let mut body = Vec::new();
        self.send(Method::GET, &url, String::new(), cancel, |response| {
            response.take(MAX_STREAM_BYTES).read_to_end(&mut body).map_err(http::read_error)
        })?;
        let listing: Value = serde_json::from_slice(&body).unwrap_or_default();
        let models = listing["data"]
            .as_array()
            .ok_or_else(|| self.server_error("lists no models", "").hint("name one yourself"))?;
        Ok(models.iter().filter_map(|model| model["id"].as_str().map(String::from)).collect())
    }

    /// Gives the body of a successful response to `read`.
    fn send<T>(
        &self,
        method: Method,
        url: &Url,
        body: String,
        cancel: &Cancel,
        read: impl FnOnce(&mut dyn Read) -> Result<T>,
    ) -> Result<T> {
        let client = Client::new(url, Redirects::SameHost, self.silence, cancel)?;
        let mut request = client.request(method, url).header(header::CONTENT_TYPE, "application/json").body(body);
        if let Some(key) = &self.key {
            request = request.bearer_auth(key);
        }
        let mut response = client.send(request)?;
        let status = response.status();
        if !status.is_success() {
            let mut body = Vec::new();
            response.take(1 << 16).read_to_end(&mut body).map_err(http::read_error)?;
            return Err(self.refusal(status, &String::from_utf8_lossy(&body)));
        }
        read(&mut response)
    }

    fn refusal(&self, status: StatusCode, body: &str) -> Error {
        let parsed: Value = serde_json::from_str(body).unwrap_or_default();
        let said = error_text(&parsed).or(parsed["message"].as_str()).unwrap_or(body);
        let mut error = self.server_error(&format!("answered {status}"), said);
        let said = said.to_ascii_lowercase();
        let overflow = said.contains("context") && ["length", "size", "window"].iter().any(|word| said.contains(word));
        let hint = match status.as_u16() {
            401 | 403 if self.key.is_some() => format!("the key came from `{API_KEY_VARIABLE}`; set it to a valid one"),
            401 | 403 => format!("put the server's key in `{API_KEY_VARIABLE}`"),
            300..400 => "the server has moved; give its new address as the base URL".into(),
            404 => "check the model's name, and the base URL, which usually ends in `/v1`".into(),
            code @ 400..500 if overflow || code == 413 => {
                error.kind = ErrorKind::TooLong;
                "lower the setting `window_tokens` to the model's window".into()
            }
            _ => "try again, or see the server's log".into(),
        };
        error.hint(hint)
    }

    fn server_error(&self, what: &str, said: &str) -> Error {
        // Servers quote the key that they reject.
        let said = self.key.as_ref().map_or_else(|| said.to_owned(), |key| said.replace(key, "[key]"));
        let said = text::clip(&said.split_whitespace().collect::<Vec<_>>().join(" "), 300);
        let separator = if said.is_empty() { "" } else { ": " };
        Error::failed(format!("`{}` {what}{separator}{said}", http::host_of(&self.url)))
    }

    /// Adds one event of a stream, or a whole unstreamed response, to `reply`.
    fn absorb(&self, event: &Value, reply: &mut Partial, progress: &mut dyn FnMut(Progress<'_>)) -> Result<()> {
        if !event["error"].is_null() {
            return Err(self.server_error("failed midway", error_text(event).unwrap_or_default()).hint("try again"));
        }
        let choice = &event["choices"][0];
        reply.understood |= event["choices"].is_array();
        let content = &choice[if choice["delta"].is_null() { "message" } else { "delta" }]["content"];
        let text_parts = content.as_array().into_iter().flatten().filter(|part| part["type"] == "text");
        for piece in content.as_str().into_iter().chain(text_parts.filter_map(|part| part["text"].as_str())) {
            reply.text.push_str(piece);
            progress(Progress::Text(piece));
        }
        match choice["finish_reason"].as_str().map(str::to_ascii_lowercase).as_deref() {
            None | Some("") => {}
            Some("stop" | "eos" | "eos_token" | "end_turn" | "stop_sequence") => reply.finish = Some(Finish::Complete),
            Some(_) => reply.finish = Some(Finish::CutOff),
        }
        if let Some(prompt_tokens) = event["usage"]["prompt_tokens"].as_u64() {
            reply.usage.prompt_tokens = prompt_tokens;
            reply.usage.reply_tokens = event["usage"]["completion_tokens"].as_u64().unwrap_or(0);
            reply.usage.cached_tokens = event["usage"]["prompt_tokens_details"]["cached_tokens"].as_u64().unwrap_or(0);
        }
        Ok(())
    }

    fn read_reply(&self, body: impl Read, progress: &mut dyn FnMut(Progress<'_>)) -> Result<Reply> {
        let mut reply = Partial::default();
        let mut ended = false;
        // What is no event: the whole response of a server that does not stream.
        let mut unstreamed = Vec::new();
        for line in BufReader::new(body.take(MAX_STREAM_BYTES)).split(b'\n') {
            let line = match line.map_err(http::read_error) {
                // Only the token counts were still to come.
                Err(error) if reply.finish.is_some() && error.kind != ErrorKind::Interrupted => break,
                line => line?,
            };
            match line.strip_prefix(b"data:").map(<[u8]>::trim_ascii) {
                Some(b"[DONE]") => ended = true,
                Some(b"") => {}
                Some(data) => match serde_json::from_slice(data) {
                    Ok(event) => self.absorb(&event, &mut reply, progress)?,
                    // Skipping it could drop the middle of a command.
                    Err(_) => reply.finish = Some(Finish::CutOff),
                },
                None => unstreamed.extend(line),
            }
            if reply.text.len() > MAX_REPLY_BYTES {
                reply.finish = Some(Finish::CutOff);
            }
            if ended || reply.finish == Some(Finish::CutOff) {
                break;
            }
        }
        if let (false, Ok(whole)) = (reply.understood, serde_json::from_slice(&unstreamed)) {
            self.absorb(&whole, &mut reply, progress)?;
            ended = reply.understood;
        }
        if !reply.understood && !ended {
            return Err(self
                .server_error("did not answer as an OpenAI-compatible server does", "")
                .hint("check the base URL, which usually ends in `/v1`"));
        }
        let finish = reply.finish.unwrap_or(if ended { Finish::Complete } else { Finish::CutOff });
        Ok(Reply { text: reply.text, finish, usage: reply.usage })
    }
}

#[derive(Default)]
struct Partial {
    text: String,
    finish: Option<Finish>,
    usage: Usage,
    understood: bool,
}

fn error_text(body: &Value) -> Option<&str> {
    body["error"]["message"].as_str().or(body["error"].as_str())
}

impl Model for OpenAiCompatible {
    fn name(&self) -> String {
        format!("custom/{}", self.model)
    }

    fn is_on_device(&self) -> bool {
        false
    }

    fn generate(&self, prompt: &Prompt, cancel: &Cancel, progress: &mut dyn FnMut(Progress<'_>)) -> Result<Reply> {
        // No temperature and no token limit: each is refused by some models, and a limit also counts reasoning.
        let mut body = json!({
            "model": self.model,
            "messages": prompt.messages,
            "stream": true,
            "stream_options": { "include_usage": true },
        });
        if let Some(effort) = self.effort {
            body["reasoning_effort"] = effort.into();
        }
        // As llama.cpp's server and vLLM take it.
        if let Some(thinking) = self.thinking {
            body["chat_template_kwargs"] = json!({ "enable_thinking": thinking });
        }
        self.send(Method::POST, &self.url, body.to_string(), cancel, |response| self.read_reply(response, progress))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Hands over one byte at a time, so that every event and character is split.
    struct Trickle<'a>(&'a [u8]);

    impl Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
            self.0.read(&mut buffer[..1])
        }
    }

    fn read(body: &str) -> Result<(String, Finish)> {
        let base_url = Some("http://localhost/v1".into());
        let server = OpenAiCompatible::new(&Settings { base_url, model: Some("m".into()), ..Settings::default() })?;
        server.read_reply(Trickle(body.as_bytes()), &mut |_| {}).map(|reply| (reply.text, reply.finish))
    }

    const TEXT: &str = "data: {\"choices\":[{\"delta\":{\"content\":\"cat 报告.txt\"}}]}\r\n\r\n";

    #[test]
    fn comments_reasoning_and_empty_events_are_skipped() {
        let noise = ": ping\n\nevent: x\ndata: {\"choices\":[]}\n\ndata: {\"choices\":[{\"delta\":{\"reasoning\":\"rm\"}}]}\n\n";
        assert_eq!(read(&format!("{noise}{TEXT}data: [DONE]")).unwrap(), ("cat 报告.txt".into(), Finish::Complete));
    }

    #[test]
    fn a_stream_is_complete_only_when_it_says_so() {
        let finish = |reason| format!("data: {{\"choices\":[{{\"finish_reason\":\"{reason}\"}}]}}\n\n");
        for (ending, expected) in [
            (finish("stop"), Finish::Complete),
            (finish("length") + "data: [DONE]\n\n", Finish::CutOff),
            (finish("content_filter") + "data: [DONE]\n\n", Finish::CutOff),
            (format!("data: {{\"choi\n\n{}", finish("stop")), Finish::CutOff),
            (String::new(), Finish::CutOff),
        ] {
            assert_eq!(read(&format!("{TEXT}{ending}")).unwrap().1, expected, "{ending}");
        }
    }

    #[test]
    fn an_error_after_the_status_fails_the_reply() {
        let error = read(&format!("{TEXT}data: {{\"error\":{{\"message\":\"overloaded\"}}}}\n\n")).unwrap_err();
        assert_eq!(error.message, "`localhost` failed midway: overloaded");
    }

    #[test]
    fn a_server_may_answer_without_streaming() {
        let whole = "{\n \"choices\": [{\"message\": {\"content\": \"pwd\"}}]\n}";
        assert_eq!(read(whole).unwrap(), ("pwd".into(), Finish::Complete));
        assert!(read("<html>Welcome</html>").unwrap_err().message.contains("OpenAI-compatible"));
    }
}
