//! Shows the events of one submission in chat.

use std::time::{Duration, Instant};

use super::{
    markdown::Markdown,
    sentences::Sentences,
    voice::{Response, Voice},
};
use crate::{
    bedrock::{Weight, chat, commands::Audience},
    broker::Events,
    model::{Asker, Ending, Event, Language, PlayerName, Text, ToolResult, clip, text},
};

pub const ANSWER: &str = "§a";
const REASONING: &str = "§7✻ ";
const TOOL: &str = "§e● ";
pub const FAILURE: &str = "§c✖ ";
const NOTICE: &str = "§b";
/// Where progress has to go into the chat.
const PROGRESS_INTERVAL: Duration = Duration::from_secs(10);
const WAITING_INTERVAL: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, PartialEq)]
pub enum Output {
    Private,
    /// Everyone sees the answer. All else is for the asker alone.
    Broadcast,
    Script,
    /// For a typed tool call, whose result is the whole answer.
    Reply,
}

pub struct Presenter {
    voice: Voice,
    player: PlayerName,
    language: Language,
    output: Output,
    answer: Sentences,
    markdown: Markdown,
    reasoning: Sentences,
    /// Sentences held back while streaming is off.
    batch: Vec<String>,
    /// For the panel of the Python server's add-on, which takes an answer in one piece.
    whole_answer: Option<String>,
    has_answered: bool,
    has_reasoned: bool,
    told_progress: Option<Instant>,
}

impl Presenter {
    pub fn new(voice: Voice, asker: &Asker, output: Output) -> Self {
        Self {
            whole_answer: (output != Output::Script && voice.bridge.has_legacy_panel())
                .then(String::new),
            voice,
            player: asker.seat.player.clone(),
            language: asker.language,
            output,
            answer: Sentences::default(),
            markdown: Markdown::new(ANSWER),
            reasoning: Sentences::default(),
            batch: Vec::new(),
            has_answered: false,
            has_reasoned: false,
            told_progress: None,
        }
    }

    pub async fn show(mut self, mut events: Events) {
        while let Some(event) = events.recv().await {
            let is_last = matches!(event, Event::End(_));
            self.on(event).await;
            if is_last {
                return;
            }
        }
        self.on(Event::End(Ending::Failed(text!("turn-crashed")))).await;
    }

    async fn on(&mut self, event: Event) {
        let settings = &self.voice.config.settings.agent;
        let (show_reasoning, show_results) =
            (settings.enable_reasoning_output, settings.tool_response_verbose);
        match event {
            Event::Text(words) => {
                self.end_reasoning().await;
                for sentence in self.answer.push(&words) {
                    self.add_sentence(&sentence).await;
                }
            }
            Event::Reasoning(words) if show_reasoning => {
                if !std::mem::replace(&mut self.has_reasoned, true) {
                    self.say(REASONING, &text!("thinking").render(self.language), Weight::Aside)
                        .await;
                }
                for sentence in self.reasoning.push(&words) {
                    self.say(REASONING, &sentence, Weight::Aside).await;
                }
            }
            Event::Restart => _ = (self.answer.take(), self.reasoning.take()),
            Event::TextEnd => self.end_text().await,
            Event::ToolResult { result, .. } if self.output == Output::Reply => {
                self.reply(result).await
            }
            Event::ToolCall { .. } | Event::ToolRefused { .. } if self.output == Output::Reply => {}
            Event::ToolRefused { reason, .. } => {
                self.end_text().await;
                self.say(
                    FAILURE,
                    &clip(&reason.render(self.language).replace('\n', " "), 120),
                    Weight::Normal,
                )
                .await;
            }
            Event::ApprovalWanted(approval) => {
                self.end_text().await;
                self.voice.present(&approval, self.language).await;
            }
            Event::ApprovalEnded(approval, decision) => {
                self.voice.withdraw(&approval, decision).await
            }
            Event::ToolCall { summary, .. } => {
                self.end_text().await;
                self.say(TOOL, &clip(&summary.replace('\n', " "), 120), Weight::Normal).await;
            }
            Event::ToolResult { tool, result, .. } => {
                self.end_text().await;
                if show_results {
                    self.say(
                        TOOL,
                        &format!("{tool}: {}", clip(&result.text.replace('\n', " "), 80)),
                        Weight::Normal,
                    )
                    .await;
                }
            }
            Event::Progress(progress) => self.show_progress(progress, PROGRESS_INTERVAL).await,
            Event::Waiting { seconds }
                if self.voice.is_game || seconds >= WAITING_INTERVAL.as_secs() =>
            {
                self.show_progress(text!("still-working", seconds = seconds), WAITING_INTERVAL)
                    .await
            }
            Event::Notice(notice) => {
                self.end_text().await;
                self.say(NOTICE, &notice.render(self.language), Weight::Normal).await
            }
            Event::End(Ending::Stopped)
            | Event::Reasoning(_)
            | Event::Waiting { .. }
            | Event::Step { .. }
            | Event::YesNeeded { .. }
            | Event::Started { .. }
            | Event::Replied { .. } => {}
            Event::End(ending) => {
                self.end_text().await;
                self.send_batches().await;
                self.voice.bridge.sync(
                    &self.player,
                    "assistant",
                    self.whole_answer.as_deref().unwrap_or_default(),
                );
                if let Ending::Failed(reason) = ending {
                    self.say(FAILURE, &reason.render(self.language), Weight::Normal).await;
                    if self.output == Output::Script {
                        self.voice.respond(Some(&self.player), self.language, Err(reason)).await;
                    }
                }
            }
        }
    }

    /// On the action bar, or where there is none in the chat, at most once an `interval`.
    async fn show_progress(&mut self, progress: Text, interval: Duration) {
        let words = progress.render(self.language);
        if self.voice.is_game {
            self.voice.show_progress(&self.player, &words);
        } else if self.told_progress.is_none_or(|it| it.elapsed() >= interval) {
            self.told_progress = Some(Instant::now());
            self.say(NOTICE, &words, Weight::Normal).await;
        }
    }

    async fn reply(&self, result: ToolResult) {
        let words = text!("verbatim", words = result.text);
        let response = if result.failed { Err(words) } else { Ok(Response::Success(words)) };
        self.voice.respond(Some(&self.player), self.language, response).await;
    }

    async fn end_reasoning(&mut self) {
        let rest = self.reasoning.take();
        self.say(REASONING, &rest, Weight::Aside).await;
    }

    async fn end_text(&mut self) {
        self.end_reasoning().await;
        let rest = self.answer.take() + "\n";
        self.add_sentence(&rest).await;
    }

    async fn add_sentence(&mut self, sentence: &str) {
        // A model's text comes in here, since a piece of the stream may hold half a secret.
        let sentence = self.voice.config.redactor.redact(sentence);
        self.whole_answer.iter_mut().for_each(|it| *it += &sentence);
        // A script gets the model's own characters.
        let raw = || Some(sentence.trim().to_owned()).filter(|it| !it.is_empty());
        let Some(styled) =
            (if self.output == Output::Script { raw() } else { self.markdown.render(&sentence) })
        else {
            return;
        };
        if self.voice.config.settings.agent.stream_sentence_mode {
            self.send_answer(styled).await;
            return;
        }
        let most = self.voice.config.settings.flow_control.non_stream_batch_max_chars;
        let length = |styled: &str| chat::plain(styled).chars().count();
        match self.batch.last_mut() {
            Some(last) if length(last) + length(&styled) < most => {
                *last += &format!("§r\n{styled}")
            }
            _ => self.batch.push(styled),
        }
    }

    async fn send_batches(&mut self) {
        for batch in std::mem::take(&mut self.batch) {
            if self.has_answered {
                tokio::time::sleep(self.voice.config.settings.flow_control.non_stream_send_delay.0)
                    .await;
            }
            self.send_answer(batch).await;
        }
    }

    async fn send_answer(&mut self, styled: String) {
        let is_first = !std::mem::replace(&mut self.has_answered, true);
        let audience =
            if self.output == Output::Broadcast { Audience::Everyone } else { self.own_audience() };
        if is_first && self.output == Output::Broadcast {
            let notice = text!("broadcast-notice", player = chat::plain(self.player.as_str()))
                .render(self.language);
            self.send(Audience::Everyone, format!("{NOTICE}{notice}"), Weight::Urgent).await;
        }
        self.send(audience, styled, if is_first { Weight::Urgent } else { Weight::Normal }).await;
    }

    /// Says something other than the answer.
    async fn say(&self, style: &str, words: &str, weight: Weight) {
        if !words.trim().is_empty() {
            let words = chat::plain(words.trim());
            self.send(self.own_audience(), format!("{style}{words}"), weight).await;
        }
    }

    async fn send(&self, audience: Audience, styled: String, weight: Weight) {
        self.voice.say(Some(&self.player), audience, styled, weight).await;
    }

    fn own_audience(&self) -> Audience {
        if self.output == Output::Script {
            Audience::Scripts
        } else {
            Audience::Player(self.player.clone())
        }
    }
}
