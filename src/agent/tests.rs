//! The turn loop, on a clock that moves only when a test says so.

use std::{
    sync::{
        Mutex,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use async_trait::async_trait;
use serde_json::{Value, json};

use super::*;
use crate::config::Config;
use crate::{
    llm::in_memory::{self, Exchange},
    model::{
        Answer, Approvers, Asker, CommandLine, Decision, Language, Outcome, PlayerId, PlayerName,
        Role, TurnProfile, WorldId, lock,
    },
    world::Commands,
};

/// The world and the worker of a turn, which note what is done to them.
#[derive(Default)]
struct Recording {
    commands: Mutex<Vec<String>>,
    is_worker_free: AtomicBool,
}

#[async_trait]
impl Commands for Recording {
    async fn run(&self, command: CommandLine) -> Outcome {
        lock(&self.commands).push(command.as_str().into());
        Outcome::Answered(Answer { code: 0, message: "Done".into(), body: json!({}) })
    }

    async fn run_bulk(&self, _: Vec<CommandLine>) -> Vec<Outcome> {
        unreachable!("nothing is built")
    }

    fn is_stand_in(&self, _: &str) -> bool {
        false
    }
}

#[async_trait]
impl Worker for Recording {
    fn release(&self) {
        self.is_worker_free.store(true, Ordering::Relaxed);
    }

    async fn reclaim(&self) {
        self.is_worker_free.store(false, Ordering::Relaxed);
    }
}

struct TestAgent {
    agent: Arc<Agent>,
    asker: Asker,
    recording: Arc<Recording>,
    requests: mpsc::UnboundedReceiver<Exchange>,
    events: mpsc::Receiver<Event>,
    cancel: CancellationToken,
    _guards: (tempfile::TempDir, std::sync::mpsc::Sender<()>),
}

impl TestAgent {
    async fn start(settings: Value) -> Self {
        // A paused clock jumps ahead while SQLite's thread works, unless a blocking task runs.
        let (clock_guard, held) = std::sync::mpsc::channel();
        tokio::task::spawn_blocking(move || held.recv_timeout(Duration::from_secs(60)));
        let model = json!({"api": "memory", "base_url": "http://model.invalid", "model": "m", "api_key": "in-memory-key"});
        let config =
            Config::of(json!({"agent": settings, "providers": {"default": "test", "test": model}}));
        let (folder, alex) = (tempfile::tempdir().unwrap(), PlayerName::new("Alex").unwrap());
        let config = LiveConfig::new(Config { dir: folder.path().into(), ..config });
        let alex = PlayerId { world: WorldId::of_host(&alex), player: alex };
        Self {
            agent: Agent::start(config, None).await.unwrap(),
            asker: Asker { owns_socket: true, ..Asker::new(alex, Role::Admin, Language::En) },
            recording: Arc::default(),
            requests: in_memory::requests(),
            events: mpsc::channel(1).1,
            cancel: CancellationToken::new(),
            _guards: (folder, clock_guard),
        }
    }

    /// Begins a turn, and returns its first request.
    async fn ask(&mut self, question: &str, profile: TurnProfile) -> Exchange {
        let (agent, events);
        (agent, (events, self.events), self.cancel) =
            (self.agent.clone(), mpsc::channel(64), CancellationToken::new());
        let op = Op::Ask { question: question.into(), conversation: "default".into() };
        let job = Job {
            submission: Submission { asker: self.asker.clone(), op, profile },
            world: World { commands: Some(self.recording.clone()), ..World::default() },
            coordinator: agent.services.clone(),
            events,
            cancel: self.cancel.clone(),
            worker: self.recording.clone(),
        };
        tokio::spawn(async move { agent.run(job).await });
        self.request().await
    }

    async fn request(&mut self) -> Exchange {
        self.requests.recv().await.unwrap()
    }

    /// `done`, `stopped`, or the failure's words.
    async fn ending(&mut self) -> String {
        // The turn's commit may wait a moment for those of others, and then for SQLite's thread.
        let ending = loop {
            if let Some(Event::End(ending)) = self.wait(20).await.pop() {
                break ending;
            }
            std::thread::sleep(Duration::from_millis(2));
        };
        match ending {
            Ending::Done => "done".into(),
            Ending::Stopped => "stopped".into(),
            Ending::Failed(reason) => reason.render(Language::En),
        }
    }

    async fn approval_id(&mut self) -> String {
        loop {
            if let Event::ApprovalWanted(it) = self.events.recv().await.expect("the turn has ended")
            {
                return it.id;
            }
        }
    }

    /// Moves the clock, and returns the events that have come meanwhile.
    async fn wait(&mut self, milliseconds: u64) -> Vec<Event> {
        run_ready_tasks().await;
        tokio::time::advance(Duration::from_millis(milliseconds)).await;
        run_ready_tasks().await;
        std::iter::from_fn(|| self.events.try_recv().ok()).collect()
    }
}

async fn run_ready_tasks() {
    for _ in 0..20 {
        tokio::task::yield_now().await;
    }
}

fn stream((_, answer): &Exchange, delta: Value, finish: Option<&str>) {
    answer.send(json!({"choices": [{"delta": delta, "finish_reason": finish}]})).unwrap();
}

fn say(request: Exchange, words: &str) {
    stream(&request, json!({"content": words}), Some("stop"));
}

fn run_command(request: Exchange, command: &str) {
    let function = json!({"name": "run_minecraft_command", "arguments": {"command": command}});
    stream(&request, json!({"tool_calls": [{"function": function}]}), Some("tool_calls"));
}

/// The text of a request's message, counted from the newest.
fn message((body, _): &Exchange, back: usize) -> &str {
    body["messages"].as_array().unwrap().iter().nth_back(back).unwrap()["content"].as_str().unwrap()
}

#[tokio::test(start_paused = true)]
async fn silence_is_reported_after_four_seconds_and_then_every_two() {
    let mut test = TestAgent::start(json!({})).await;
    let request = test.ask("hi", TurnProfile::default()).await;
    assert!(matches!(test.wait(3990).await[..], [Event::Started { .. }]));
    assert_eq!(test.wait(20).await, [Event::Waiting { seconds: 4 }]);
    assert_eq!(test.wait(2010).await, [Event::Waiting { seconds: 6 }]);
    stream(&request, json!({"content": "Hello"}), None);
    assert_eq!(test.wait(3990).await, [Event::Text("Hello".into())]);
}

#[tokio::test(start_paused = true)]
async fn a_turn_ends_at_its_time_limit_and_a_profile_replaces_limit_and_prompt() {
    let own = TurnProfile {
        time_limit: Some(Duration::from_secs(90)),
        prompt: Some("Be a cat.".into()),
        ..TurnProfile::default()
    };
    let mut test = TestAgent::start(json!({"run_timeout": 30})).await;
    for (profile, seconds) in [(TurnProfile::default(), 30), (own, 90)] {
        let request = test.ask("hi", profile).await;
        assert_eq!(message(&request, 1).starts_with("Be a cat."), seconds == 90);
        test.wait(seconds * 1000 - 10).await;
        assert!(!request.1.is_closed());
        tokio::time::advance(Duration::from_millis(20)).await;
        assert!(test.ending().await.contains(&seconds.to_string()));
    }
}

#[tokio::test(start_paused = true)]
async fn waiting_for_approval_frees_the_worker_and_stops_the_clock() {
    let mut test = TestAgent::start(json!({"run_timeout": 30})).await;
    run_command(test.ask("clear the mobs", TurnProfile::default()).await, "kill @e");
    let id = test.approval_id().await;
    test.wait(100_000).await;
    assert!(test.recording.is_worker_free.load(Ordering::Relaxed));
    assert!(lock(&test.recording.commands).is_empty());

    test.agent.services.approvals.decide(&test.asker, Some(&id), Decision::Approved).unwrap();
    let request = test.request().await;
    test.wait(29_000).await;
    assert!(!test.recording.is_worker_free.load(Ordering::Relaxed));
    say(request, "Gone.");
    assert_eq!(test.ending().await, "done");
    assert_eq!(*lock(&test.recording.commands), ["kill @e"]);
}

#[tokio::test(start_paused = true)]
async fn a_command_with_no_approval_never_runs_and_the_model_is_told_why() {
    for (approvers, key) in
        [(Approvers::Admins, "call-expired"), (Approvers::Nobody, "approval-nobody")]
    {
        let mut test = TestAgent::start(json!({})).await;
        let profile = TurnProfile { approvers, ..TurnProfile::default() };
        run_command(test.ask("clear the mobs", profile).await, "kill @e");
        if approvers == Approvers::Admins {
            test.approval_id().await;
            assert_eq!(test.wait(119_990).await, []);
            test.wait(20).await;
        }
        assert_eq!(message(&test.request().await, 0), text!(key).render(Language::En));
        assert!(lock(&test.recording.commands).is_empty());
    }
}

#[tokio::test(start_paused = true)]
async fn a_stopped_answer_stays_in_the_history_as_far_as_it_came() {
    let mut test = TestAgent::start(json!({})).await;
    let request = test.ask("count", TurnProfile::default()).await;
    stream(&request, json!({"content": "One, two"}), None);
    test.wait(0).await;
    test.cancel.cancel();
    assert_eq!(test.ending().await, "stopped");
    assert!(request.1.is_closed());
    assert_eq!(message(&test.ask("go on", TurnProfile::default()).await, 1), "One, two");
}

#[tokio::test(start_paused = true)]
async fn a_cut_request_is_tried_again_after_a_pause_unless_a_sentence_was_shown() {
    let mut test = TestAgent::start(json!({})).await;
    drop(test.ask("hi", TurnProfile::default()).await);
    test.wait(370).await;
    assert!(test.requests.is_empty());
    assert_eq!(test.wait(140).await, [Event::Restart]);
    stream(&test.request().await, json!({"content": "Hello. I"}), None);
    assert_ne!(test.ending().await, "done");
    assert!(test.requests.is_empty());
}

#[tokio::test(start_paused = true)]
async fn a_change_that_the_model_repeats_is_made_once_and_the_turn_is_capped() {
    let mut test = TestAgent::start(json!({"request_limit": 3})).await;
    run_command(test.ask("an apple", TurnProfile::default()).await, "give @s apple");
    for _ in 0..2 {
        run_command(test.request().await, "/give @s apple");
    }
    assert!(test.ending().await.contains("agent.request_limit"));
    assert_eq!(*lock(&test.recording.commands), ["give @s apple"]);
}
