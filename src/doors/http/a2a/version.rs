//! A task as each version of A2A writes it.

use serde_json::{Value, json};

use super::tasks::{State, Task};

/// A version of A2A: 1.0 or 0.3.
#[derive(Clone, Copy, PartialEq)]
pub enum Version {
    V1,
    V03,
}

impl Version {
    /// 0.3 tags an object with its kind.
    fn tagged(self, kind: &str, mut object: Value) -> Value {
        if self == Self::V03 {
            object["kind"] = kind.into();
        }
        object
    }

    /// 1.0 puts a result under its kind.
    pub fn wrapped(self, kind: &str, object: Value) -> Value {
        if self == Self::V1 { json!({kind: object}) } else { object }
    }

    fn constant(self, prefix: &str, name: &str) -> String {
        if self == Self::V1 { format!("{prefix}_{}", name.to_uppercase()) } else { name.to_owned() }
    }

    fn parts(self, text: &str) -> Value {
        json!([self.tagged("text", json!({"text": text}))])
    }

    fn message(self, task: &Task, id: &str, role: &str, text: &str) -> Value {
        self.tagged("message", json!({"messageId": id, "role": self.constant("ROLE", role), "parts": self.parts(text), "taskId": task.id, "contextId": task.context}))
    }

    fn status(self, task: &Task) -> Value {
        let name = ["submitted", "working", "completed", "failed", "canceled"][task.state as usize];
        let mut status =
            json!({"state": self.constant("TASK_STATE", name), "timestamp": task.changed});
        if task.state == State::Failed {
            status["message"] = self.message(task, &task.id, "agent", &task.text);
        }
        status
    }

    fn artifact(self, task: &Task) -> Option<Value> {
        (task.state == State::Completed)
            .then(|| json!({"artifactId": task.id, "parts": self.parts(&task.text)}))
    }

    pub fn task(self, task: &Task) -> Value {
        let artifacts = Vec::from_iter(self.artifact(task));
        let history = [self.message(task, &task.message_id, "user", &task.question)];
        self.tagged("task", json!({"id": task.id, "contextId": task.context, "status": self.status(task), "artifacts": artifacts, "history": history}))
    }

    fn status_update(self, task: &Task) -> Value {
        let mut update =
            json!({"taskId": task.id, "contextId": task.context, "status": self.status(task)});
        if self == Self::V03 {
            update["final"] = task.is_over().into();
        }
        self.wrapped("statusUpdate", self.tagged("status-update", update))
    }

    /// The first frames of a stream.
    pub fn opening(self, task: &Task) -> [Value; 2] {
        let at = |state| Task { state, ..task.clone() };
        let submitted = self.wrapped("task", self.task(&at(State::Submitted)));
        [submitted, self.status_update(&at(State::Working))]
    }

    /// The last frames of a stream.
    pub fn closing(self, task: &Task) -> Vec<Value> {
        let update = |artifact| json!({"taskId": task.id, "contextId": task.context, "artifact": artifact, "lastChunk": true});
        let answer = self
            .artifact(task)
            .map(|it| self.wrapped("artifactUpdate", self.tagged("artifact-update", update(it))));
        answer.into_iter().chain([self.status_update(task)]).collect()
    }
}
