//! A scripted model endpoint that refuses the histories that real providers refuse.

use std::{
    collections::VecDeque,
    convert::Infallible,
    sync::{Arc, Mutex},
    time::Duration,
};

use axum::{
    Json, Router,
    body::{Body, Bytes},
    extract::State,
    http::StatusCode,
    response::{IntoResponse, Response},
    routing::{get, post},
};
use futures_util::{Stream, StreamExt, stream};
use serde_json::{Value, json};

/// What the model says once its script has run out.
pub const LAST_WORDS: &str = "That is all.";

#[derive(Clone, Default)]
pub struct Reply {
    status: Option<u16>,
    headers: Vec<(&'static str, &'static str)>,
    body: String,
    hangs: bool,
    is_whole: bool,
    for_ever: Option<String>,
    delay: Duration,
}

impl Reply {
    pub fn raw(body: impl Into<String>) -> Self {
        Self { body: body.into(), ..Self::default() }
    }

    /// A stream with no end marker.
    pub fn deltas(deltas: impl IntoIterator<Item = Value>) -> Self {
        Self::raw(
            deltas
                .into_iter()
                .map(|delta| format!("data: {}\n\n", json!({"choices": [{"delta": delta}]})))
                .collect::<String>(),
        )
    }

    pub fn finish(mut self, reason: &str) -> Self {
        let usage = json!({"prompt_tokens": 1000, "completion_tokens": 100, "prompt_cache_hit_tokens": 400});
        self.body += &format!(
            "data: {}\n\ndata: [DONE]\n\n",
            json!({"choices": [{"finish_reason": reason}], "usage": usage})
        );
        self
    }

    pub fn text(words: &str) -> Self {
        Self::deltas(words.chars().map(|c| json!({"content": c}))).finish("stop")
    }

    /// These words, and then `LAST_WORDS`.
    pub fn ending(words: &str) -> Self {
        Self::text(&format!("{words}\n{LAST_WORDS}"))
    }

    /// Says this much and keeps the stream open.
    pub fn hanging(words: &str) -> Self {
        Self { hangs: true, ..Self::deltas([json!({"content": words})]) }
    }

    pub fn calls(calls: &[(&str, Value)]) -> Self {
        let call = |(index, (name, arguments)): (usize, &(&str, Value))| json!({"tool_calls": [{"index": index, "function": {"name": name, "arguments": arguments}}]});
        Self::deltas(calls.iter().enumerate().map(call)).finish("tool_calls")
    }

    pub fn call(name: &str, arguments: Value) -> Self {
        Self::calls(&[(name, arguments)])
    }

    pub fn run(command: &str) -> Self {
        Self::call("run_minecraft_command", json!({"command": command}))
    }

    pub fn status(status: u16, body: &str) -> Self {
        Self { status: Some(status), ..Self::raw(body) }.header("retry-after-ms", "1")
    }

    /// In one chunk, since a large reply would take long in small ones.
    pub fn whole(self) -> Self {
        Self { is_whole: true, ..self }
    }

    pub fn then_for_ever(self, words: &str) -> Self {
        Self { for_ever: Some(words.into()), ..self }
    }

    pub fn after(self, delay: Duration) -> Self {
        Self { delay, ..self }
    }

    pub fn header(mut self, name: &'static str, value: &'static str) -> Self {
        self.headers.insert(0, (name, value));
        self
    }
}

/// These words again and again, as fast as they are read.
pub fn endless(words: &str) -> impl Stream<Item = Bytes> + use<> {
    stream::repeat(Bytes::from(words.repeat((64_usize << 10).div_ceil(words.len()))))
}

#[derive(Clone)]
pub struct Request {
    pub body: Value,
    pub headers: axum::http::HeaderMap,
    #[allow(dead_code, reason = "only benchmarks read the clock")]
    pub at: std::time::Instant,
    /// Shared with the stream of the reply for as long as that is open.
    open: Arc<()>,
}

impl Request {
    pub fn transcript(&self) -> String {
        self.messages()
            .iter()
            .map(|message| format!("{}\n", message["content"].as_str().unwrap_or_default()))
            .collect()
    }

    /// The data URLs of its images.
    pub fn pictures(&self) -> Vec<&str> {
        let parts = self.messages().iter().filter_map(|it| it["content"].as_array()).flatten();
        parts.filter_map(|it| it["image_url"]["url"].as_str()).collect()
    }

    pub fn tools(&self) -> Vec<&str> {
        self.body["tools"]
            .as_array()
            .into_iter()
            .flatten()
            .map(|it| it.get("function").unwrap_or(it)["name"].as_str().unwrap())
            .collect()
    }

    pub fn messages(&self) -> &[Value] {
        self.body["messages"].as_array().map(Vec::as_slice).unwrap_or_default()
    }

    /// The last word of the newest question.
    pub fn last_word(&self) -> &str {
        let question = self.messages().iter().rfind(|message| message["role"] == "user").unwrap();
        question["content"].as_str().unwrap().split_whitespace().last().unwrap()
    }

    /// The tool results since the question.
    pub fn results(&self) -> Vec<&str> {
        let turn = self.messages().rsplit(|message| message["role"] == "user").next().unwrap();
        turn.iter()
            .filter(|message| message["role"] == "tool")
            .map(|message| message["content"].as_str().unwrap())
            .collect()
    }
}

type Rule = dyn Fn(&Request) -> Reply + Send;

#[derive(Default)]
struct Log {
    script: VecDeque<Reply>,
    summary: Option<Reply>,
    rule: Option<Box<Rule>>,
    requests: Vec<Request>,
    faults: Vec<Value>,
}

pub struct Model {
    pub url: String,
    log: Arc<Mutex<Log>>,
}

impl Model {
    pub async fn start() -> Self {
        let log = Arc::<Mutex<Log>>::default();
        let routes = Router::new()
            .route(
                "/v1/models",
                get(async || Json(json!({"data": [{"id": "an-embedder"}, {"id": "listed"}]}))),
            )
            .route("/v1/{*api}", post(complete))
            .with_state(log.clone());
        Self { url: super::serve(routes).await + "/v1", log }
    }

    /// The next replies, one for each request.
    pub fn script(&self, replies: impl Into<Vec<Reply>>) {
        self.log.lock().unwrap().script = replies.into().into();
    }

    /// The reply to every request that offers no tools.
    pub fn summarise_with(&self, reply: Reply) {
        self.log.lock().unwrap().summary = Some(reply);
    }

    /// The reply to every request that the script has none for.
    pub fn reply_by(&self, rule: impl Fn(&Request) -> Reply + Send + 'static) {
        self.log.lock().unwrap().rule = Some(Box::new(rule));
    }

    pub fn requests(&self) -> Vec<Request> {
        self.log.lock().unwrap().requests.clone()
    }

    /// For long runs, which could not keep them all.
    pub fn forget_requests(&self) {
        self.log.lock().unwrap().requests.clear();
    }

    pub async fn has_requests(&self, count: usize) {
        super::eventually(|| format!("request {count}"), || self.requests().len() >= count).await;
    }

    pub async fn all_streams_close(&self) {
        let closed =
            || self.log.lock().unwrap().requests.iter().all(|it| Arc::strong_count(&it.open) == 1);
        super::eventually(|| "the end of every stream".into(), closed).await;
    }
}

impl Drop for Model {
    fn drop(&mut self) {
        assert!(
            std::thread::panicking() || self.log.lock().unwrap().faults.is_empty(),
            "a provider would refuse a history"
        );
    }
}

fn is_valid(messages: &[Value]) -> bool {
    let mut waiting: Vec<&Value> = Vec::new();
    let each_fits = messages.iter().all(|message| {
        if message["role"] == "tool" {
            return waiting
                .iter()
                .position(|call| call["id"] == message["tool_call_id"])
                .map(|at| waiting.remove(at))
                .is_some();
        }
        let answered = waiting.is_empty();
        waiting = message["tool_calls"].as_array().into_iter().flatten().collect();
        answered
            && waiting.iter().all(|call| {
                serde_json::from_str::<Value>(call["function"]["arguments"].as_str().unwrap())
                    .is_ok()
            })
    });
    each_fits && waiting.is_empty()
}

async fn complete(
    State(log): State<Arc<Mutex<Log>>>,
    headers: axum::http::HeaderMap,
    Json(body): Json<Value>,
) -> Response {
    let (mut log, request) = (
        log.lock().unwrap(),
        Request { body, headers, at: std::time::Instant::now(), open: Arc::default() },
    );
    if !is_valid(request.messages()) {
        log.faults.push(request.body.clone());
    }
    let summary = log.summary.clone().filter(|_| request.tools().is_empty());
    let reply = summary
        .or_else(|| log.script.pop_front())
        .or_else(|| log.rule.as_ref().map(|rule| rule(&request)))
        .unwrap_or_else(|| Reply::text(LAST_WORDS));
    let open = request.open.clone();
    log.requests.push(request);
    // Seven bytes a chunk, so that reads end inside characters.
    let size = if reply.is_whole { usize::MAX } else { 7 };
    let chunks: Vec<_> = reply.body.as_bytes().chunks(size).map(Bytes::copy_from_slice).collect();
    let tail = match reply.for_ever {
        Some(words) => endless(&words).boxed(),
        None if reply.hangs => stream::pending().boxed(),
        None => stream::empty().boxed(),
    };
    let wait = stream::iter(Some(reply.delay).filter(|it| !it.is_zero())).then(tokio::time::sleep);
    let body = wait
        .filter_map(async |()| None)
        .chain(stream::iter(chunks))
        .chain(tail)
        .map(move |chunk| Ok::<_, Infallible>((chunk, &open).0));
    let mut response =
        (StatusCode::from_u16(reply.status.unwrap_or(200)).unwrap(), Body::from_stream(body))
            .into_response();
    for (name, value) in reply.headers {
        response.headers_mut().entry(name).or_insert(value.parse().unwrap());
    }
    response
}
