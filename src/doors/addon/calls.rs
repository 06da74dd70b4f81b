//! The calls to a pack that wait for their answers.

use std::collections::HashMap;

use serde_json::Value;
use tokio::sync::oneshot;

/// The callers, by the id of their call. Dropping it tells them that no answer will come.
#[derive(Default)]
pub struct OpenCalls(HashMap<String, oneshot::Sender<Value>>);

impl OpenCalls {
    /// Also forgets the callers that have given up.
    pub fn open(&mut self, id: &str) -> oneshot::Receiver<Value> {
        let (caller, answer) = oneshot::channel();
        self.0.retain(|_, it| !it.is_closed());
        self.0.insert(id.to_owned(), caller);
        answer
    }

    pub fn answer(&mut self, id: &str, answer: Value) {
        // A caller that has given up needs no answer.
        let _ = self.0.remove(id).map(|caller| caller.send(answer));
    }

    pub fn awaited(&self) -> usize {
        self.0.values().filter(|it| !it.is_closed()).count()
    }
}
