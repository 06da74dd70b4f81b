//! Reads the events of one submission into the audit, the trace and the metrics, as its door takes
//! them. So every door is recorded alike, and no turn waits for a file.

use std::{collections::HashMap, sync::Arc, time::Instant};

use chrono::{SecondsFormat, Utc};
use indexmap::IndexMap;
use serde::Serialize;
use serde_json::{Value, json};
use uuid::Uuid;

use super::{Observer, RunningTurn, audit};
use crate::{
    locale::operator_language,
    model::{
        Approval, Asker, AuditLabel, Decision, Ending, Event, Failure, FailureKind, Firing, Op,
        PlayerName, Submission, ToolCall, Usage, clip, failure, lock,
    },
};

const POLICY_VERSION: &str = concat!("mcbe-agent-", env!("CARGO_PKG_VERSION"));
/// Stands for the id of a script's next command, which has none yet.
const NEXT_STEP: &str = "";

/// The state of one submission, as far as its events have told it.
pub struct Recorder {
    observer: Arc<Observer>,
    asker: Asker,
    conversation: Option<String>,
    firing: Option<Firing>,
    /// Only if content is opted in.
    question: Option<String>,
    trace: Uuid,
    attempt: Uuid,
    sequence: u32,
    began: Instant,
    /// When the queue, the last request, the last approval or the last tool call ended.
    stage_began: Instant,
    provider: Option<String>,
    model: Option<String>,
    /// The calls that have no result yet, with when they started.
    calls: IndexMap<String, (ToolCall, Option<Instant>)>,
    /// The calls that the next answer to an approval is about. With none, it is those that run.
    awaiting: Vec<String>,
    /// Who answered for each call, and whether by a standing approval.
    deciders: HashMap<String, (PlayerName, bool)>,
    is_suspended: bool,
    has_sentence: bool,
    answer: String,
    is_opened: bool,
}

/// One event of a trace, before the fields that all share are added.
struct Step<'a> {
    name: &'a str,
    status: &'a str,
    at: Instant,
    since: Option<Instant>,
    call: Option<&'a str>,
    attributes: Value,
    payload: Value,
}

fn step<'a>(name: &'a str, status: &'a str) -> Step<'a> {
    let (at, attributes, payload) = (Instant::now(), json!({}), Value::Null);
    Step { name, status, at, since: None, call: None, attributes, payload }
}

impl<'a> Step<'a> {
    fn with(self, attributes: Value) -> Self {
        Self { attributes, ..self }
    }

    fn since(self, start: Instant) -> Self {
        Self { since: Some(start), ..self }
    }

    fn about(mut self, call: &'a ToolCall) -> Self {
        self.attributes["tool_name"] = call.name.as_str().into();
        Self { call: Some(&call.id), ..self }
    }
}

impl Recorder {
    pub fn new(observer: Arc<Observer>, Submission { asker, op, profile }: &Submission) -> Self {
        let has_content = observer.config.settings.agent.agent_trace_include_content;
        let (conversation, question) = match op {
            Op::Ask { question, conversation, .. } => {
                (Some(conversation.clone()), has_content.then(|| question.clone()))
            }
            Op::Compact { conversation } => (Some(conversation.clone()), None),
            Op::Call(_) | Op::Compose { .. } => (None, None),
        };
        let (trace, now, owner) = (Uuid::new_v4(), Instant::now(), asker.owner());
        let running = RunningTurn {
            world: owner.world.to_string(),
            player: owner.player.to_string(),
            stage: "queue",
            detail: String::new(),
            characters: 0,
        };
        lock(&observer.running).insert(trace, running);
        Self {
            observer,
            asker: asker.clone(),
            firing: profile.firing.clone(),
            conversation,
            question,
            trace,
            attempt: Uuid::new_v4(),
            sequence: 0,
            began: now,
            stage_began: now,
            provider: None,
            model: None,
            calls: IndexMap::new(),
            awaiting: Vec::new(),
            deciders: HashMap::new(),
            is_suspended: false,
            has_sentence: false,
            answer: String::new(),
            is_opened: false,
        }
    }

    /// The submission was not taken.
    pub fn reject(&mut self, reason: &Failure) {
        self.is_opened = true;
        self.write(step("trace.started", "started"));
        self.write(step("request.rejected", "rejected").with(json!({"reason": reason.text.key})));
        let attributes = json!({"error_kind": "DENIED", "diagnostic_summary": reason.to_string(), "reasons": audit::reason_in_both(reason)});
        self.write(step("trace.failed", "failed").with(attributes).since(self.began));
        self.observer.keep_failed(self.trace, self.sequence as usize);
        self.count_turn("rejected");
    }

    pub fn read(&mut self, event: &Event) {
        match event {
            Event::Started { provider, model } => {
                (self.provider, self.model, self.stage_began) =
                    (provider.clone(), model.clone(), Instant::now());
                self.show("model", "");
            }
            Event::Text(words) => self.read_text(words),
            Event::Replied { text, calls, usage } => self.replied(text, calls, *usage),
            Event::ToolCall { call, summary } => {
                self.decided(call, "allow", None);
                self.write(step("tool.execution.started", "started").about(call));
                self.calls.insert(call.id.clone(), (call.clone(), Some(Instant::now())));
                self.show("tool", if call.name == "remember" { &call.name } else { summary });
            }
            Event::ToolRefused { call, reason } => self.decided(call, "deny", Some(reason)),
            Event::ToolResult { result, error, .. } => {
                self.finish_call(&result.call_id, &result.text, error.as_ref())
            }
            Event::Step { call, error } => {
                self.propose(call);
                let decider = self.deciders.remove(NEXT_STEP);
                self.deciders.extend(decider.map(|it| (call.id.clone(), it)));
                self.finish_call(&call.id, "", error.as_ref());
            }
            Event::ApprovalNeeded { calls, stands } => {
                self.awaiting = calls.clone();
                if *stands {
                    self.note_decider(Some(self.asker.player_id.player.clone()), true);
                }
            }
            Event::ApprovalWanted(approval) => self.suspend(approval),
            Event::ApprovalEnded(approval, decision) => self.resume(approval, *decision),
            Event::End(ending) => self.end(ending),
            _ => {}
        }
    }

    fn note_decider(&mut self, decider: Option<PlayerName>, is_standing: bool) {
        let mut ids = std::mem::take(&mut self.awaiting);
        if ids.is_empty() {
            let running = self.calls.iter().filter(|(_, (_, started))| started.is_some());
            ids = running.map(|(id, _)| id.clone()).chain([NEXT_STEP.to_owned()]).collect();
        }
        self.deciders
            .extend(ids.into_iter().filter_map(|id| Some((id, (decider.clone()?, is_standing)))));
    }

    fn read_text(&mut self, words: &str) {
        if words.contains(['.', '!', '?', '。', '！', '？', '\n']) {
            self.first_sentence();
        }
        if let Some(running) = lock(&self.observer.running).get_mut(&self.trace) {
            running.characters += words.chars().count();
            if self.question.is_some() && running.detail.len() < 2000 {
                running.detail += words;
            }
        }
    }

    fn first_sentence(&mut self) {
        if !std::mem::replace(&mut self.has_sentence, true) {
            self.observer.metrics.first_sentence.observe(self.began.elapsed().as_secs_f64());
        }
    }

    fn replied(&mut self, text: &str, calls: &[ToolCall], usage: Usage) {
        if !text.trim().is_empty() {
            self.first_sentence();
        }
        let tokens = [
            ("input", usage.input),
            ("output", usage.output),
            ("cache_read", usage.cache_read),
            ("cache_write", usage.cache_write),
        ];
        for (kind, count) in tokens {
            let provider = self.provider.clone().unwrap_or_default();
            let labels = vec![("provider", provider), ("kind", kind.to_owned())];
            self.observer.metrics.tokens.get_or_create(&labels).inc_by(count.min(u32::MAX.into()));
        }
        let usage: Value =
            tokens.into_iter().map(|(kind, count)| (format!("{kind}_tokens"), count)).collect();
        let attributes = json!({"provider": self.provider, "model_name": self.model, "finish_reason": if calls.is_empty() { "stop" } else { "tool_call" }, "usage": usage});
        let payload = self.content(|| {
            let message = |kind: &str, part: &str, content: &str| json!({"kind": kind, "parts": [{"part_kind": part, "content": content}]});
            json!({"messages": [message("request", "user-prompt", self.question.as_deref().unwrap_or_default()), message("response", "text", text)]})
        });
        let completed = step("model.request.completed", "completed").since(self.stage_began);
        self.write(Step { attributes, payload, ..completed });
        self.stage_began = Instant::now();
        self.answer = if self.question.is_some() { text.to_owned() } else { String::new() };
        calls.iter().for_each(|call| self.propose(call));
    }

    fn propose(&mut self, call: &ToolCall) {
        if self.calls.insert(call.id.clone(), (call.clone(), None)).is_none() {
            let payload = self.content(|| json!({"tool_args": call.sendable_arguments(), "parameters": call.sendable_arguments()}));
            self.write(Step { payload, ..step("tool.proposed", "info").about(call) });
        }
    }

    fn decided(&mut self, call: &ToolCall, action: &str, reason: Option<&Failure>) {
        self.propose(call);
        let attributes = json!({"tool_name": call.name, "action": action, "policy_version": POLICY_VERSION, "reason": reason.map(|it| &it.text.key)});
        self.write(Step { call: Some(&call.id), attributes, ..step("policy.decided", "info") });
    }

    fn finish_call(&mut self, id: &str, output: &str, error: Option<&Failure>) {
        let Some((call, started)) = self.calls.shift_remove(id) else { return };
        let kind = error.map(audit::error_kind);
        let (name, status) = match kind {
            None => ("tool.execution.completed", "succeeded"),
            Some("CANCELLED") => ("tool.execution.cancelled", "cancelled"),
            Some("DENIED") => ("tool.execution.failed", "denied"),
            _ if error.is_some_and(audit::is_outcome_unknown) => {
                ("tool.execution.failed", "timeout_unknown")
            }
            _ => ("tool.execution.failed", "failed"),
        };
        let payload = self.content(|| json!({"tool_result": output, "result": output}));
        let attributes = json!({"tool_name": call.name, "execution_status": status, "reasons": error.map(audit::reason_in_both)});
        let ended = step(name, status).since(started.unwrap_or_else(Instant::now));
        self.write(Step { call: Some(id), attributes, payload, ..ended });
        // A model can make up any number of names.
        let is_made_up = error.is_some_and(|it| it.kind == FailureKind::UnknownTool);
        let tool = if is_made_up { "unknown" } else { &call.name };
        let labels = vec![("tool", tool.to_owned()), ("outcome", status.to_owned())];
        self.observer.metrics.tool_calls.get_or_create(&labels).inc();
        if error.is_some() || self.firing.as_ref().is_none_or(|it| !it.is_routine) {
            self.observer.write_audit(|| self.audit_record(&call, started, error));
        }
        self.deciders.retain(|it, _| self.calls.contains_key(it));
        self.stage_began = Instant::now();
        self.show("model", "");
    }

    fn audit_record(
        &self,
        call: &ToolCall,
        started: Option<Instant>,
        error: Option<&Failure>,
    ) -> Value {
        let AuditLabel(intent, risk) = (self.observer.label_of)(&call.name);
        let kind = error.map(audit::error_kind);
        let is_unknown = error.is_some_and(|it| {
            audit::is_outcome_unknown(it) && (started.is_some() || it.kind != FailureKind::Stopped)
        });
        let status = match kind {
            None => "success",
            Some("CANCELLED") => "stopped",
            Some("DENIED") => "denied",
            _ if is_unknown => "unknown",
            _ => "failure",
        };
        let (decider, is_standing) = self.deciders.get(&call.id).cloned().unzip();
        let result = json!({
            "success": status, "result_preview": null, "failure_reason": error.map(|it| audit::failure_reason(it, operator_language())),
            "error_kind": kind, "external_state_unknown": is_unknown.to_string(), "reasons": error.map(audit::reason_in_both),
        });
        json!({
            "timestamp": audit::timestamp(), "tool_name": clip(&call.name, 64), "intent": intent, "risk": risk, "status": status,
            "duration_ms": started.map_or(0, |it| it.elapsed().as_millis()), "run_id": self.trace, "tool_call_id": call.id, "policy_version": POLICY_VERSION,
            "player_name": self.asker.owner().player, "world": self.asker.player_id.world, "provider": self.provider, "conversation_id": self.conversation,
            "connection_id_short": self.asker.connection.to_string(), "parameters": audit::parameters(call), "order": self.firing.as_ref().map(|it| &it.name),
            "decided_by": decider, "standing": is_standing == Some(true), "result": result, "error_kind": kind,
        })
    }

    /// Calls that need approval run one by one, so it is about the first that has not started.
    fn write_about_waiting_call(&mut self, mut step: Step<'_>) {
        let waiting = self.calls.values().find(|(_, started)| started.is_none());
        let waiting = waiting.map(|(call, _)| call.clone());
        step.attributes["tool_name"] = json!(waiting.as_ref().map(|it| &it.name));
        self.write(Step { call: waiting.as_ref().map(|it| &*it.id), ..step });
    }

    fn suspend(&mut self, approval: &Approval) {
        self.is_suspended = true;
        let decision = json!({"action": "require_approval", "policy_version": POLICY_VERSION});
        self.write_about_waiting_call(step("policy.decided", "info").with(decision));
        let request = json!({"approval_id": approval.id});
        self.write_about_waiting_call(step("approval.requested", "info").with(request));
        let reason = json!({"reason": "approval_required"});
        self.write(step("trace.suspended", "suspended").with(reason));
        self.stage_began = Instant::now();
        self.show("approval", &approval.id);
    }

    fn resume(&mut self, approval: &Approval, decision: Decision) {
        let decided = match decision {
            Decision::Approved => step("approval.decided", "accepted"),
            Decision::Denied => step("approval.decided", "denied"),
            Decision::Expired => step("approval.expired", "expired"),
        };
        self.is_suspended = false;
        self.note_decider(approval.decider.clone(), false);
        let attributes = json!({"approval_id": approval.id, "approved": decision == Decision::Approved, "decided_by": approval.decider});
        self.write_about_waiting_call(decided.with(attributes).since(self.stage_began));
        (self.attempt, self.stage_began) = (Uuid::new_v4(), Instant::now());
        self.write(step("request.resumed", "resumed"));
        self.write(step("agent.attempt.resumed", "resumed"));
        self.show("tool", "");
    }

    fn end(&mut self, ending: &Ending) {
        if self.is_suspended {
            let cancelled = step("approval.expired", "cancelled").since(self.stage_began);
            self.write_about_waiting_call(cancelled);
        }
        while let Some(id) = self.calls.keys().next().cloned() {
            self.finish_call(&id, "", Some(&failure!(Stopped, "stopped")));
        }
        let last = match ending {
            Ending::Done => {
                let answer = || json!({"content": self.answer, "final_response": self.answer});
                Step { payload: self.content(answer), ..step("trace.completed", "completed") }
            }
            Ending::Stopped => step("trace.cancelled", "cancelled"),
            Ending::Failed(reason) => {
                let summary = match reason.kind {
                    FailureKind::Reported => reason.text.key.to_string(),
                    _ => reason.to_string(),
                };
                let attributes = json!({"error_kind": audit::error_kind(reason), "diagnostic_summary": summary, "reasons": audit::reason_in_both(reason)});
                step("trace.failed", "failed").with(attributes)
            }
        };
        self.count_turn(last.status);
        self.write(last.since(self.began));
        if matches!(ending, Ending::Failed(_)) {
            self.observer.keep_failed(self.trace, self.sequence as usize);
        }
    }

    fn count_turn(&self, outcome: &str) {
        if self.conversation.is_some() {
            self.observer.metrics.turns.get_or_create(&vec![("outcome", outcome.to_owned())]).inc();
        }
    }

    fn show(&self, stage: &'static str, detail: &str) {
        if let Some(running) = lock(&self.observer.running).get_mut(&self.trace) {
            (running.stage, running.detail) = (stage, clip(detail, 200).into_owned());
        }
    }

    fn content(&self, payload: impl FnOnce() -> Value) -> Value {
        let settings = &self.observer.config.settings.agent;
        if settings.agent_trace_include_content { payload() } else { Value::Null }
    }

    /// The first steps are written with the first that follows them, so that they do not delay the model's request.
    fn open(&mut self) {
        let (began, started) = (self.began, self.stage_began);
        self.write(Step { at: began, ..step("trace.started", "started") });
        self.write(Step { at: began, ..step("request.accepted", "accepted") });
        self.write(Step { at: started, since: Some(began), ..step("queue.dequeued", "info") });
        let attributes = json!({"provider": self.provider});
        self.write(Step { at: started, attributes, ..step("agent.attempt.started", "started") });
    }

    fn write(&mut self, Step { name, status, at, since, call, mut attributes, payload }: Step<'_>) {
        // An order's commands would crowd the questions out of the traces.
        if self.firing.is_some() && self.provider.is_none() {
            return;
        }
        if !std::mem::replace(&mut self.is_opened, true) {
            self.open();
        }
        attributes["message_id"] = json!(self.trace);
        attributes["connection_id"] = json!(self.asker.connection);
        attributes["player_name"] = json!(self.asker.owner().player);
        attributes["conversation_id"] = json!(self.conversation);
        let time = Utc::now() - at.elapsed();
        let event = TraceEvent {
            schema_version: 1,
            event_id: Uuid::new_v4().simple().to_string(),
            event_name: name,
            timestamp: time.to_rfc3339_opts(SecondsFormat::Micros, true),
            sequence: self.sequence,
            trace_id: self.trace,
            run_id: self.trace,
            attempt_id: self.attempt,
            span_id: (),
            parent_span_id: (),
            tool_call_id: call,
            status,
            duration_ms: since.map(|since| at.duration_since(since).as_millis()),
            attributes,
            payload,
        };
        self.sequence += 1;
        self.observer.write_trace(&event);
    }
}

/// A line of the journal, as the Python server writes it.
#[derive(Serialize)]
struct TraceEvent<'a> {
    schema_version: u8,
    event_id: String,
    event_name: &'a str,
    timestamp: String,
    sequence: u32,
    trace_id: Uuid,
    run_id: Uuid,
    attempt_id: Uuid,
    span_id: (),
    parent_span_id: (),
    tool_call_id: Option<&'a str>,
    status: &'a str,
    duration_ms: Option<u128>,
    attributes: Value,
    #[serde(skip_serializing_if = "Value::is_null")]
    payload: Value,
}

impl Drop for Recorder {
    fn drop(&mut self) {
        lock(&self.observer.running).shift_remove(&self.trace);
    }
}
