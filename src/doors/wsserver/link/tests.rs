//! The link, stepped by hand with no socket and no clock.

use serde_json::json;

use super::*;
use crate::doors::wsserver::pacer::tests::PACING;

const TIMEOUT: Duration = Duration::from_secs(10);

struct TestLink {
    link: Link,
    now: Instant,
}

impl TestLink {
    fn new() -> Self {
        let now = Instant::now();
        Self { link: Link::new(PACING, TIMEOUT, now), now }
    }

    fn open() -> Self {
        let mut test = Self::new();
        let probe = test.frames().remove(0);
        test.answer(&probe, json!({"statusCode": 0}));
        assert_eq!(test.frames()[0]["header"]["messagePurpose"], "subscribe");
        test
    }

    fn frames(&mut self) -> Vec<Value> {
        std::iter::from_fn(|| self.link.poll_transmit(self.now))
            .map(|transmit| match transmit {
                Transmit::Clear(frame) => serde_json::from_str(&frame).unwrap(),
                Transmit::Encrypted(_) => json!("ciphertext"),
            })
            .collect()
    }

    fn answer(&mut self, frame: &Value, body: Value) {
        let header =
            json!({"messagePurpose": "commandResponse", "requestId": frame["header"]["requestId"]});
        self.link
            .handle_frame(json!({"header": header, "body": body}).to_string().as_bytes(), self.now);
    }

    fn run(&mut self, line: &str) -> oneshot::Receiver<Outcome> {
        let (caller, outcome) = oneshot::channel();
        self.link.handle_command(CommandLine::new(line).unwrap(), caller, self.now + TIMEOUT);
        outcome
    }

    fn wait(&mut self, time: Duration) {
        self.now += time;
        self.link.handle_timeout(self.now);
    }
}

#[test]
fn answers_are_matched_by_id_and_not_by_order() {
    let mut test = TestLink::open();
    let (mut first, mut second) = (test.run("say 1"), test.run("say 2"));
    let frames = test.frames();
    test.answer(&frames[1], json!({"statusMessage": "two"}));
    assert!(first.try_recv().is_err());
    assert_eq!(second.try_recv().unwrap().answer().unwrap().message, "two");
}

#[test]
fn a_paused_game_is_named_and_its_commands_still_fill_the_window() {
    let mut test = TestLink::open();
    let mut outcomes: Vec<_> = (0..=WINDOW).map(|_| test.run("say hi")).collect();
    let frames = test.frames();
    assert_eq!(frames.len(), WINDOW);
    test.wait(TIMEOUT);
    assert_eq!(outcomes[0].try_recv(), Ok(Outcome::Unknown(NoAnswer::Paused)));
    assert_eq!(outcomes[WINDOW].try_recv(), Ok(Outcome::NotSent(NoAnswer::Paused)));
    let _later = test.run("say later");
    assert_eq!(test.frames(), Vec::<Value>::new());
    test.answer(&frames[0], json!({}));
    assert_eq!(test.frames()[0]["body"]["commandLine"], "say later");
}

#[test]
fn a_window_full_of_lost_commands_recovers_by_a_probe() {
    let mut test = TestLink::open();
    let _outcomes: Vec<_> = (0..WINDOW).map(|_| test.run("say hi")).collect();
    test.frames();
    test.wait(PROBE_INTERVAL);
    let probe = test.frames().remove(0);
    test.answer(&probe, json!({}));
    assert!(test.link.is_idle());
}

#[test]
fn a_command_refused_for_lack_of_room_is_sent_again_unless_given_up() {
    for (delay, resent) in [(Duration::ZERO, 1), (TIMEOUT, 0)] {
        let mut test = TestLink::open();
        let _outcome = test.run("say hi");
        let frame = test.frames().remove(0);
        test.wait(delay);
        test.answer(&frame, json!({"statusCode": frame::TOO_MANY_PENDING}));
        assert!(test.frames().is_empty());
        test.wait(REFUSAL_PAUSE);
        assert_eq!(test.frames().len(), resent);
    }
}

#[test]
fn a_command_whose_caller_left_is_not_sent() {
    let mut test = TestLink::open();
    drop(test.run("kill @a"));
    assert!(test.frames().is_empty());
}

#[test]
fn a_silent_key_exchange_falls_back_to_the_legacy_form() {
    let mut test = TestLink::new();
    let _outcome = test.run("say hi");
    let probe = test.frames().remove(0);
    test.answer(&probe, json!({"statusCode": frame::ENCRYPTION_REQUIRED}));
    let frames = test.frames();
    assert_eq!((frames.len(), &frames[0]["header"]["messagePurpose"]), (1, &json!("ws:encrypt")));
    test.wait(KEY_WAIT);
    let legacy = test.frames().remove(0);
    assert!(legacy["body"]["commandLine"].as_str().unwrap().starts_with("enableencryption"));
    test.answer(&legacy, json!({"publicKey": KeyPair::generate().public_key()}));
    assert!(test.link.is_open() && test.frames().iter().all(|frame| frame == "ciphertext"));
}

#[test]
fn the_grammar_steps_down_until_the_game_takes_it() {
    let mut test = TestLink::open();
    let mut outcome = test.run("say hi");
    for version in frame::GRAMMARS {
        assert!(outcome.try_recv().is_err());
        let sent = test.frames().remove(0);
        assert_eq!(sent["body"]["version"], version);
        test.answer(&sent, json!({"statusCode": frame::VERSION_MISMATCH}));
    }
    assert!(!outcome.try_recv().unwrap().answer().unwrap().succeeded());
    assert!(test.frames().is_empty());
}
