//! A model that says its first sentence at once and the rest at a set pace. It reads nothing, to leave the cores free.

use std::{
    convert::Infallible,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    time::Duration,
};

use axum::{
    Router,
    body::{Body, Bytes},
    routing::post,
    serve::ListenerExt,
};
use futures_util::{StreamExt, stream};
use tokio::net::TcpSocket;

pub const FIRST: &str = "第一句。";
pub const LAST: &str = "最后一句。";
const PIECES_IN_A_SENTENCE: usize = 6;

#[derive(Clone, Copy)]
pub struct Pace {
    pub pieces: usize,
    pub gap: Duration,
}

pub struct PacedModel {
    pub url: String,
    most_at_once: Arc<AtomicUsize>,
}

impl PacedModel {
    pub async fn start(pace: Pace) -> Self {
        let (open, most_at_once) = (Arc::new(()), Arc::<AtomicUsize>::default());
        let (open, most) = (Arc::new(open), most_at_once.clone());
        let answer = async move |_: Bytes| {
            let stream = Arc::clone(&*open);
            most.fetch_max(Arc::strong_count(&stream) - 1, Ordering::Relaxed);
            Body::from_stream(stream::iter(0..=pace.pieces).then(move |number| {
                let _is_open = &stream;
                piece(number, pace)
            }))
        };
        let socket = TcpSocket::new_v4().unwrap();
        socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
        let url = format!("http://{}/v1", socket.local_addr().unwrap());
        let listener = socket.listen(4096).unwrap().tap_io(|it| it.set_nodelay(true).unwrap());
        tokio::spawn(
            axum::serve(listener, Router::new().route("/v1/chat/completions", post(answer)))
                .into_future(),
        );
        Self { url, most_at_once }
    }

    pub fn most_at_once(&self) -> usize {
        self.most_at_once.load(Ordering::Relaxed)
    }
}

async fn piece(number: usize, pace: Pace) -> Result<String, Infallible> {
    const END: &str = r#"data: {"choices":[{"finish_reason":"stop"}],"usage":{"prompt_tokens":1500,"completion_tokens":200}}"#;
    if number > 0 && !pace.gap.is_zero() {
        tokio::time::sleep(pace.gap).await;
    }
    let (words, end) = match number {
        0 => (FIRST, String::new()),
        _ if number == pace.pieces => (LAST, format!("{END}\n\ndata: [DONE]\n\n")),
        _ if number.is_multiple_of(PIECES_IN_A_SENTENCE) => ("可以传递信号。", String::new()),
        _ => ("红石中继器", String::new()),
    };
    Ok(format!("data: {{\"choices\":[{{\"delta\":{{\"content\":\"{words}\"}}}}]}}\n\n{end}"))
}
