//! One game's connection as a state machine. It owns no socket and reads no clock.
//!
//! The driver feeds it with `handle_*`, writes whatever `poll_transmit` gives, in order, and
//! calls `handle_timeout` by the time that `poll_timeout` names.

use std::{collections::VecDeque, time::Duration};

use serde_json::Value;
use tokio::{sync::oneshot, time::Instant};
use uuid::Uuid;

use super::{
    cipher::{self, Cipher, KeyPair},
    frame::{self, Incoming, TypedLine},
    pacer::{Pacer, Pacing},
    socket::RAW_LOG,
};
use crate::model::{Answer, CommandLine, NoAnswer, Outcome};

/// The unanswered commands that the game itself takes.
const GAME_LIMIT: usize = 100;
/// The unanswered commands to one game. Others wait.
const WINDOW: usize = 64;
/// Harmless, and unlike `getlocalplayername` it is refused when the game wants encryption.
const PROBE: &str = "list";
/// The time between probes of a game that answers nothing.
const PROBE_INTERVAL: Duration = Duration::from_secs(30);
/// The time for each of the two forms of key exchange.
const KEY_WAIT: Duration = Duration::from_secs(5);
/// The pause after the game has refused a command as one too many.
const REFUSAL_PAUSE: Duration = Duration::from_millis(250);

/// A frame to write to the socket.
#[derive(Debug)]
pub enum Transmit {
    Clear(String),
    Encrypted(Vec<u8>),
}

enum Stage {
    /// Finding out whether the game wants encryption. A paused world answers when it resumes.
    Probing,
    Exchanging(Box<Exchange>),
    Open,
    Failed,
}

struct Exchange {
    keys: KeyPair,
    salt: String,
    /// Our offers so far: the current form, then the legacy one.
    offers: Vec<Uuid>,
    deadline: Instant,
}

struct Request {
    order: u64,
    line: CommandLine,
    caller: Option<(oneshot::Sender<Outcome>, Instant)>,
    /// Its caller was told "unknown", so it is never sent again.
    overdue: bool,
}

impl Request {
    fn finish(&mut self, outcome: Outcome) {
        if let Some((caller, _)) = self.caller.take() {
            // A caller that has left needs no answer.
            let _ = caller.send(outcome);
        }
    }

    fn deadline(&self) -> Option<Instant> {
        self.caller.as_ref().map(|&(_, deadline)| deadline)
    }
}

struct Sent {
    id: Uuid,
    at: Instant,
    grammar: u32,
    request: Request,
}

/// One game's commands, cipher and chat lines. Only one task drives it, as the cipher is a stream.
pub struct Link {
    pub pacer: Pacer,
    stage: Stage,
    cipher: Option<Box<Cipher>>,
    heard_ciphertext: bool,
    /// Frames that go before all else and count against no window.
    control: VecDeque<String>,
    waiting: VecDeque<Request>,
    /// Oldest first. Overdue commands stay, since the game still counts them.
    sent: VecDeque<Sent>,
    requests: u64,
    grammar: u32,
    last_answer: Instant,
    held_until: Option<Instant>,
    timeout: Duration,
}

impl Link {
    pub fn new(pacing: Pacing, timeout: Duration, now: Instant) -> Self {
        Self {
            pacer: Pacer::new(pacing, now),
            stage: Stage::Probing,
            cipher: None,
            heard_ciphertext: false,
            control: VecDeque::new(),
            waiting: VecDeque::new(),
            sent: VecDeque::new(),
            requests: 0,
            grammar: frame::GRAMMARS[0],
            last_answer: now,
            held_until: None,
            timeout,
        }
    }

    pub fn is_open(&self) -> bool {
        matches!(self.stage, Stage::Open)
    }

    /// The game wants encryption, and neither key exchange worked.
    pub fn has_failed(&self) -> bool {
        matches!(self.stage, Stage::Failed)
    }

    /// Everything that was asked for has been sent and answered.
    pub fn is_idle(&self) -> bool {
        self.waiting.is_empty() && self.sent.is_empty() && self.pacer.is_empty()
    }

    pub fn handle_command(
        &mut self,
        line: CommandLine,
        caller: oneshot::Sender<Outcome>,
        deadline: Instant,
    ) {
        let request = Request { caller: Some((caller, deadline)), ..self.request(line) };
        self.waiting.push_back(request);
    }

    pub fn handle_frame(&mut self, bytes: &[u8], now: Instant) -> Option<TypedLine> {
        let frame = self.decode(bytes)?;
        tracing::debug!(target: RAW_LOG, "from game: {frame}");
        match Incoming::parse(frame)? {
            Incoming::TypedLine(typed) => return Some(typed),
            Incoming::Answer(id, answer) => match &self.stage {
                Stage::Exchanging(exchange) if exchange.offers.contains(&id) => {
                    self.handle_key(id, &answer, now)
                }
                _ => self.handle_answer(id, answer, now),
            },
        }
        None
    }

    pub fn handle_timeout(&mut self, now: Instant) {
        self.held_until.take_if(|until| *until <= now);
        if matches!(&self.stage, Stage::Exchanging(exchange) if exchange.deadline <= now) {
            self.offer_key(now);
        }
        let is_late =
            |request: &Request| request.deadline().is_some_and(|deadline| deadline <= now);
        let last_answer = self.last_answer;
        let cause_since =
            |at: Instant| if last_answer <= at { NoAnswer::Paused } else { NoAnswer::Slow };
        for sent in self.sent.iter_mut().filter(|sent| is_late(&sent.request)) {
            sent.request.overdue = true;
            sent.request.finish(Outcome::Unknown(cause_since(sent.at)));
        }
        let cause = cause_since(self.sent.back().map_or(now, |sent| sent.at));
        self.waiting.retain_mut(|request| {
            let late = is_late(request);
            if late {
                request.finish(Outcome::NotSent(cause));
            }
            !late
        });
    }

    pub fn handle_close(mut self) {
        let cause = NoAnswer::Disconnected;
        self.waiting.iter_mut().for_each(|it| it.finish(Outcome::NotSent(cause)));
        self.sent.iter_mut().for_each(|it| it.request.finish(Outcome::Unknown(cause)));
    }

    pub fn poll_transmit(&mut self, now: Instant) -> Option<Transmit> {
        let frame = self.control.pop_front().or_else(|| {
            let request = self.next_request(now)?;
            let id = Uuid::new_v4();
            let frame = frame::command(id, request.line.as_str(), self.grammar);
            self.sent.push_back(Sent { id, at: now, grammar: self.grammar, request });
            Some(frame)
        })?;
        tracing::debug!(target: RAW_LOG, "to game: {frame}");
        Some(match &mut self.cipher {
            Some(cipher) => Transmit::Encrypted(cipher.encrypt(frame.into_bytes())),
            None => Transmit::Clear(frame),
        })
    }

    pub fn poll_timeout(&self) -> Option<Instant> {
        let requests = self.waiting.iter().chain(self.sent.iter().map(|sent| &sent.request));
        let next_step = match &self.stage {
            Stage::Exchanging(exchange) => Some(exchange.deadline),
            _ if self.held_until.is_some() => self.held_until,
            Stage::Open if self.sent.len() < WINDOW => self.pacer.due(),
            _ => self.next_probe(),
        };
        requests.filter_map(Request::deadline).chain(next_step).min()
    }

    fn request(&mut self, line: CommandLine) -> Request {
        self.requests += 1;
        Request { order: self.requests, line, caller: None, overdue: false }
    }

    fn next_request(&mut self, now: Instant) -> Option<Request> {
        match self.stage {
            _ if self.held_until.is_some() => None,
            Stage::Exchanging(_) | Stage::Failed => None,
            Stage::Open if self.sent.len() < WINDOW => {
                self.waiting.retain(|request| {
                    !request.caller.as_ref().is_some_and(|(caller, _)| caller.is_closed())
                });
                let command = self.waiting.pop_front();
                command.or_else(|| self.pacer.pop(now).map(|line| self.request(line)))
            }
            Stage::Open | Stage::Probing => {
                let due = self.sent.is_empty() || self.next_probe().is_some_and(|due| due <= now);
                due.then(|| self.request(CommandLine::fixed(PROBE)))
            }
        }
    }

    /// Commands that the game has lost would block the link for good, so a stuck link probes.
    fn next_probe(&self) -> Option<Instant> {
        let last = self.sent.back().filter(|_| self.sent.len() < GAME_LIMIT)?;
        Some(last.at + PROBE_INTERVAL)
    }

    /// Clear frames may still be on their way when keys are agreed; one that parses is such a frame.
    fn decode(&mut self, bytes: &[u8]) -> Option<Value> {
        if !self.heard_ciphertext
            && let Some(frame @ Value::Object(_)) = frame::decode(bytes)
        {
            return Some(frame);
        }
        let clear = self.cipher.as_mut()?.decrypt(bytes.to_vec());
        self.heard_ciphertext = true;
        frame::decode(&clear)
    }

    fn handle_answer(&mut self, id: Uuid, answer: Answer, now: Instant) {
        let Some(index) = self.sent.iter().position(|sent| sent.id == id) else { return };
        let Some(Sent { at, grammar, mut request, .. }) = self.sent.remove(index) else { return };
        match answer.code {
            frame::VERSION_MISMATCH
                if let Some(older) = frame::GRAMMARS.into_iter().find(|&it| it < grammar) =>
            {
                self.grammar = self.grammar.min(older);
                self.send_again(request);
            }
            frame::TOO_MANY_PENDING => {
                self.held_until = Some(now + REFUSAL_PAUSE);
                self.send_again(request);
            }
            frame::ENCRYPTION_REQUIRED if self.cipher.is_none() => {
                self.send_again(request);
                if !matches!(self.stage, Stage::Exchanging(_)) {
                    let (keys, salt) = (KeyPair::generate(), cipher::random_salt());
                    let exchange = Exchange { keys, salt, offers: Vec::new(), deadline: now };
                    self.stage = Stage::Exchanging(Box::new(exchange));
                    self.offer_key(now);
                }
            }
            _ => {
                self.last_answer = now;
                // The game has answered something much later, so it has lost these.
                self.sent
                    .retain(|sent| sent.request.caller.is_some() || sent.at + self.timeout > at);
                request.finish(Outcome::Answered(answer));
                if matches!(self.stage, Stage::Probing) {
                    self.open();
                }
            }
        }
    }

    /// For a command that the game refused without running it.
    fn send_again(&mut self, request: Request) {
        if !request.overdue {
            let place = self.waiting.partition_point(|other| other.order < request.order);
            self.waiting.insert(place, request);
        }
    }

    fn offer_key(&mut self, now: Instant) {
        let Stage::Exchanging(exchange) = &mut self.stage else { return };
        let offer = match exchange.offers.len() {
            0 => frame::key_offer,
            1 => frame::legacy_key_offer,
            _ => return self.stage = Stage::Failed,
        };
        let id = Uuid::new_v4();
        self.control.push_back(offer(id, &exchange.keys.public_key(), &exchange.salt));
        exchange.offers.push(id);
        exchange.deadline = now + KEY_WAIT;
    }

    fn handle_key(&mut self, id: Uuid, answer: &Answer, now: Instant) {
        let Stage::Exchanging(exchange) = &self.stage else { return };
        match answer.body["publicKey"].as_str().map(|key| exchange.keys.agree(key, &exchange.salt))
        {
            Some(Some(cipher)) => {
                self.cipher = Some(Box::new(cipher));
                self.open();
            }
            Some(None) => self.stage = Stage::Failed,
            None if !answer.succeeded() && exchange.offers.last() == Some(&id) => {
                self.offer_key(now)
            }
            // The key may come in a second frame.
            None => {}
        }
    }

    fn open(&mut self) {
        self.stage = Stage::Open;
        self.control.push_back(frame::subscribe_to_chat());
    }
}

#[cfg(test)]
mod tests;
