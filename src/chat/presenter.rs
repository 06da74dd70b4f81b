//! Shows the events of one submission in chat.

use std::time::{Duration, Instant};

use super::{
    markdown::Markdown,
    sentences::SentenceSplitter,
    writer::{ChatWriter, Response},
};
use crate::{
    broker::Events,
    minecraft::{chat, commands::Audience},
    model::{
        Asker, Ending, Event, FailureKind, Language, PlayerName, Text, ToolResult, clip, failure,
        text,
    },
    world::{Priority, World, queries},
};

pub const ANSWER: &str = "§a";
const REASONING: &str = "§7✻ ";
const TOOL: &str = "§e● ";
pub const FAILURE: &str = "§c✖ ";
const NOTICE: &str = "§b";
/// Where progress has to go into the chat.
const PROGRESS_INTERVAL: Duration = Duration::from_secs(10);
/// The most characters of a tool call as chat shows it.
const CALL_CHARACTERS: usize = 120;
/// The most characters of a tool's result as chat shows it.
const RESULT_CHARACTERS: usize = 80;
const WAITING_INTERVAL: Duration = Duration::from_secs(60);

/// The players of a world in which answers are public by default.
pub const FEW_PLAYERS: usize = 6;
const COUNTING_TIME: Duration = Duration::from_millis(500);

/// Where an answer goes.
#[derive(Clone, Copy, PartialEq)]
pub enum Output {
    Private,
    /// Everyone sees the answer. All else is for the asker alone.
    Broadcast,
    /// As `Broadcast` in a world of few players, and otherwise `Private`.
    BroadcastToFew,
    Script,
    /// For a typed tool call, whose result is the whole answer.
    Reply,
}

/// The state of one submission's answer in chat.
pub struct Presenter {
    writer: ChatWriter,
    player: PlayerName,
    language: Language,
    output: Output,
    answer: SentenceSplitter,
    markdown: Markdown,
    reasoning: SentenceSplitter,
    /// Sentences held back while streaming is off.
    batch: Vec<String>,
    /// For a world's history, which takes an answer in one piece.
    whole_answer: String,
    has_answered: bool,
    has_reasoned: bool,
    told_progress: Option<Instant>,
}

impl Presenter {
    pub fn new(writer: ChatWriter, asker: &Asker, output: Output) -> Self {
        Self {
            whole_answer: String::new(),
            writer,
            player: asker.player_id.player.clone(),
            language: asker.language,
            output,
            answer: SentenceSplitter::default(),
            markdown: Markdown::new(ANSWER),
            reasoning: SentenceSplitter::default(),
            batch: Vec::new(),
            has_answered: false,
            has_reasoned: false,
            told_progress: None,
        }
    }

    /// The players of `counted` decide who sees the answer. They are counted while the model thinks.
    pub async fn show(mut self, mut events: Events, counted: Option<World>) {
        if let Some(world) = counted {
            let players = tokio::time::timeout(COUNTING_TIME, Box::pin(queries::players(&world)))
                .await
                .ok()
                .and_then(Result::ok);
            let is_crowd = players.unwrap_or_else(|| world.known_players()).len() > FEW_PLAYERS;
            self.output = if is_crowd { Output::Private } else { Output::Broadcast };
        }
        while let Some(event) = events.recv().await {
            let is_last = matches!(event, Event::End(_));
            self.on(event).await;
            if is_last {
                return;
            }
        }
        self.on(Event::End(Ending::Failed(failure!(Internal, "turn-crashed")))).await;
    }

    async fn on(&mut self, event: Event) {
        let settings = &self.writer.config.now().settings.agent;
        let (is_reply, show_results) =
            (self.output == Output::Reply, settings.tool_response_verbose);
        match event {
            Event::Text(words) => {
                self.end_reasoning().await;
                for sentence in self.answer.push(&words) {
                    self.add_sentence(&sentence).await;
                }
            }
            Event::Reasoning(words) if settings.enable_reasoning_output => {
                if !std::mem::replace(&mut self.has_reasoned, true) {
                    self.think(&text!("thinking").render(self.language)).await;
                }
                for sentence in self.reasoning.push(&words) {
                    self.think(&sentence).await;
                }
            }
            Event::Restart => _ = (self.answer.take(), self.reasoning.take()),
            Event::TextEnd => self.end_text().await,
            Event::ToolResult { result, .. } if is_reply => self.reply(result).await,
            Event::ToolCall { .. } | Event::ToolRefused { .. } if is_reply => {}
            Event::ToolRefused { reason, .. } => {
                self.end_text().await;
                self.say(FAILURE, &shortened(&reason.render(self.language), CALL_CHARACTERS)).await;
            }
            Event::ApprovalWanted(approval) => {
                self.end_text().await;
                self.writer.present(&approval, self.language).await;
            }
            Event::ApprovalEnded(approval, decision) => {
                self.writer.withdraw(&approval, decision).await
            }
            Event::ToolCall { summary, .. } => {
                self.end_text().await;
                self.say(TOOL, &shortened(&summary, CALL_CHARACTERS)).await;
            }
            Event::ToolResult { tool, result, .. } => {
                self.end_text().await;
                if show_results {
                    let result = shortened(&result.text, RESULT_CHARACTERS);
                    self.say(TOOL, &format!("{tool}: {result}")).await;
                }
            }
            Event::Progress(progress) => {
                self.show_progress(progress, Some(PROGRESS_INTERVAL)).await
            }
            Event::Waiting { seconds } => {
                let interval = Some(WAITING_INTERVAL).filter(|it| seconds >= it.as_secs());
                self.show_progress(text!("still-working", seconds = seconds), interval).await
            }
            Event::Notice(notice) => {
                self.end_text().await;
                self.say(NOTICE, &notice.render(self.language)).await
            }
            Event::End(Ending::Stopped)
            | Event::Reasoning(_)
            | Event::Step { .. }
            | Event::ApprovalNeeded { .. }
            | Event::Started { .. }
            | Event::Replied { .. } => {}
            Event::End(ending) => {
                self.end_text().await;
                self.send_batches().await;
                if self.output != Output::Script {
                    self.writer.add_to_history(&self.player, "assistant", &self.whole_answer);
                }
                if let Ending::Failed(reason) = ending {
                    self.say(FAILURE, &reason.render(self.language)).await;
                    if self.output == Output::Script {
                        self.writer.respond(Some(&self.player), self.language, Err(reason)).await;
                    }
                }
            }
        }
    }

    /// Uses the world's status line, or else the chat, at most once in `interval` if one is given.
    async fn show_progress(&mut self, progress: Text, interval: Option<Duration>) {
        let words = progress.render(self.language);
        let is_shown =
            self.writer.speech.as_ref().is_some_and(|it| it.show_status(&self.player, &words));
        let is_due = |interval| self.told_progress.is_none_or(|it| it.elapsed() >= interval);
        if !is_shown && interval.is_some_and(is_due) {
            self.told_progress = Some(Instant::now());
            self.say(NOTICE, &words).await;
        }
    }

    async fn reply(&self, result: ToolResult) {
        let words = text!("verbatim", words = result.text);
        let response = match result.failed {
            true => Err(FailureKind::Reported.because(words)),
            false => Ok(Response::Success(words)),
        };
        self.writer.respond(Some(&self.player), self.language, response).await;
    }

    async fn end_reasoning(&mut self) {
        let rest = self.reasoning.take();
        self.think(&rest).await;
    }

    async fn end_text(&mut self) {
        self.end_reasoning().await;
        let rest = self.answer.take() + "\n";
        self.add_sentence(&rest).await;
    }

    async fn add_sentence(&mut self, sentence: &str) {
        // Whole sentences are masked, since a piece of the stream may hold half a secret.
        let sentence = self.writer.config.now().redactor.redact(sentence);
        self.whole_answer += &sentence;
        // A script gets the model's own characters.
        let styled = match self.output {
            Output::Script => Some(sentence.trim().to_owned()).filter(|it| !it.is_empty()),
            _ => self.markdown.render(&sentence),
        };
        let Some(styled) = styled else { return };
        if self.writer.config.now().settings.agent.stream_sentence_mode {
            return self.send_answer(styled).await;
        }
        let most = self.writer.config.now().settings.flow_control.non_stream_batch_max_chars;
        let length = |styled: &str| chat::plain(styled).chars().count();
        match self.batch.last_mut() {
            Some(last) if length(last) + length(&styled) < most => {
                *last += &format!("§r\n{styled}")
            }
            _ => self.batch.push(styled),
        }
    }

    async fn send_batches(&mut self) {
        let delay = self.writer.config.now().settings.flow_control.non_stream_send_delay.0;
        for batch in std::mem::take(&mut self.batch) {
            if self.has_answered {
                tokio::time::sleep(delay).await;
            }
            self.send_answer(batch).await;
        }
    }

    async fn send_answer(&mut self, styled: String) {
        let is_first = !std::mem::replace(&mut self.has_answered, true);
        let is_public = self.output == Output::Broadcast;
        let audience = if is_public { Audience::Everyone } else { self.own_audience() };
        if is_first && is_public {
            let notice = text!("broadcast-notice", player = chat::plain(self.player.as_str()))
                .render(self.language);
            self.send(Audience::Everyone, format!("{NOTICE}{notice}"), Priority::Urgent).await;
        }
        self.send(audience, styled, if is_first { Priority::Urgent } else { Priority::Normal })
            .await;
    }

    async fn think(&self, words: &str) {
        self.say_as(REASONING, words, Priority::Aside).await;
    }

    async fn say(&self, style: &str, words: &str) {
        self.say_as(style, words, Priority::Normal).await;
    }

    /// Says something other than the answer.
    async fn say_as(&self, style: &str, words: &str, priority: Priority) {
        if !words.trim().is_empty() {
            let words = chat::plain(words.trim());
            self.send(self.own_audience(), format!("{style}{words}"), priority).await;
        }
    }

    async fn send(&self, audience: Audience, styled: String, priority: Priority) {
        self.writer.say(Some(&self.player), audience, styled, priority).await;
    }

    fn own_audience(&self) -> Audience {
        match self.output {
            Output::Script => Audience::Scripts,
            _ => Audience::Player(self.player.clone()),
        }
    }
}

fn shortened(words: &str, most: usize) -> String {
    clip(&words.replace('\n', " "), most).into_owned()
}
