//! One question: ask the model, run what it calls, and ask again until it has answered.

use std::{collections::HashMap, sync::Arc};

use tokio::{
    sync::mpsc,
    time::{Instant, timeout_at},
};
use tokio_util::sync::CancellationToken;

use super::{
    Account, Agent,
    calls::{Ended, Round, out_of_time, run_timeout},
    compaction::{self, Compaction, history_tokens, summary_messages, tokens},
    prompt::Prompt,
    repeats::Repeats,
};
use crate::{
    config::AgentSettings,
    llm::{Completion, ErrorKind, Finish, LlmError, Provider, Request, mask_reply},
    model::{
        Ending, Event, Message, Text, ToolCall, ToolResult, ToolSpec, Usage, clip, sealed, text,
    },
    store::{self, History},
    tools::{Context, ToolError, skills},
};

/// A call that fails this often is not going to work.
const MAX_SAME_FAILURES: u32 = 3;
/// A model that has been told this often that a call is done is not going to listen.
const MAX_REPEATING_ROUNDS: u32 = 5;

struct Turn<'a> {
    agent: &'a Agent,
    context: &'a Context,
    settings: &'a AgentSettings,
    provider: &'a Arc<Provider>,

    /// When the turn began, which is its key in the store.
    at: i64,
    question: String,
    /// The question without the memories that go with it, which are never stored twice.
    stored_question: Message,
    // These three stay as they are for the whole turn, unless the context overflows.
    system: String,
    tools: Vec<ToolSpec>,
    history: Vec<Arc<[Message]>>,
    /// Of the system prompt and the tools.
    fixed_tokens: u64,
    messages: Vec<Message>,
    /// The text so far of the reply that is streaming.
    heard: String,
    deadline: Instant,
    usage: Usage,
    calls: usize,
    malformed_rounds: u32,
    failures: HashMap<(String, String), u32>,
    repeats: Repeats,
    repeating_rounds: u32,
}

pub async fn answer(
    agent: &Arc<Agent>,
    context: &Context,
    question: &str,
    cancel: &CancellationToken,
) -> Result<Ending, Text> {
    let conversation = context.conversation.clone();
    let (asker, session, settings) =
        (&context.asker, &context.session, &agent.config.settings.agent);
    agent.services.scripts.first_scan().await;
    let profile = session.profile();
    let provider = agent.providers.chosen(profile.provider.as_deref());
    let tools = agent.tools.offered(context);
    let prompt = Prompt {
        settings,
        asker,
        profile: &profile,
        provider,
        tools: &tools,
        is_in_game: context.world.is_game(),
        skills: (!context.world.tools().is_empty()).then(|| skills::listing(context)),
    };
    let is_app = session.seat.world.app().is_some();
    if is_app {
        session.adopt(&conversation).await?;
    }
    let history = session.history(&conversation).await?;
    let question = question.to_owned();
    let noted = prompt.question(&question, history_tokens(&history));
    let system = prompt.system();
    let mut turn = Turn {
        at: session.next_turn_at(&conversation),
        messages: vec![Message::User { text: Prompt::memories(session, &question) + &noted }],
        stored_question: Message::User { text: noted },
        question,
        agent,
        context,
        settings,
        provider,
        fixed_tokens: Request { system: &system, messages: &[], tools: &tools }.estimated_tokens(),
        system,
        tools,
        history: Vec::new(),
        heard: String::new(),
        deadline: Instant::now() + run_timeout(context),
        usage: Usage::default(),
        calls: 0,
        malformed_rounds: 0,
        failures: HashMap::new(),
        repeats: Repeats::default(),
        repeating_rounds: 0,
    };
    turn.show(if profile.context_off { History::default() } else { history });
    let ending = match cancel.run_until_cancelled(turn.run()).await {
        None => Ending::Stopped,
        Some(Ok(())) => Ending::Done,
        Some(Err(reason)) => Ending::Failed(reason),
    };

    if let Some(record) = turn.record() {
        session.record(&conversation, &turn.question, record.clone()).await;
        if let Some(Message::Assistant(answer)) =
            record.messages.last().filter(|_| is_app && ending == Ending::Done)
        {
            session.file(&turn.question, &answer.text);
        }

        if let Err(reason) = agent.store.flush().await {
            context.emit(Event::Notice(text!("not-stored").with("reason", reason))).await;
        }
    }
    let (player, tokens) = (&asker.seat.player, turn.usage.total());
    match &ending {
        Ending::Failed(reason) => tracing::warn!(%player, tokens, "{reason}"),
        _ => tracing::info!(%player, tokens, tool_calls = turn.calls, ?ending, "turn ended"),
    }
    // With context off no history is sent, so no summary of it is paid for.
    let room = (!profile.context_off && ending == Ending::Done).then(|| turn.room());
    tokio::spawn(tidy_up(
        agent.clone(),
        agent.account(context),
        provider.clone(),
        conversation,
        room,
    ));
    // Whoever has stopped a turn as it failed has read "Stopped", and needs no error after that.
    Ok(if ending != Ending::Done && cancel.is_cancelled() { Ending::Stopped } else { ending })
}

/// Runs after the turn has ended, so that no question waits for it.
async fn tidy_up(
    agent: Arc<Agent>,
    account: Account,
    provider: Arc<Provider>,
    conversation: String,
    room: Option<u64>,
) {
    provider.learn_window().await;
    let _ = agent.books.ledger.catch_up(&agent.store.database).await;
    if let Some(room) = room {
        let compaction = Compaction {
            agent: &agent,
            account: &account,
            conversation: &conversation,
            provider: &provider,
        };
        let (settings, is_app) =
            (&agent.config.settings, account.session.seat.world.app().is_some());
        let in_app = |history: &History| {
            compaction::due_in_app(&settings.apps, history)
                .filter(|_| is_app && settings.agent.compression_enabled)
        };
        let due = |history: &History| {
            compaction::due(&settings.agent, history, room).or_else(|| in_app(history))
        };
        // It fails only for a conversation that has just been deleted, or a spent budget.
        let _ = Box::pin(compaction.run(due)).await;
    }
}

impl Turn<'_> {
    async fn run(&mut self) -> Result<(), Text> {
        for _ in 0..self.settings.request_limit {
            self.check_tokens()?;
            let Completion { mut reply, finish, usage } = self.ask().await?;
            // A file that the model writes may well hold what looks like a token.
            if self.context.workspace().is_none() {
                mask_reply(&mut reply, &self.agent.config.redactor);
            }
            self.usage += usage;
            self.context
                .emit(Event::Replied {
                    text: reply.text.clone(),
                    calls: reply.calls.clone(),
                    usage,
                })
                .await;
            if let Some(warning) =
                self.agent.books.ledger.warning(self.context.asker.owner(), self.context.asker.role)
            {
                tracing::warn!(player = %self.context.asker.seat.player, "{warning}");
                self.context.emit(Event::Notice(warning)).await;
            }
            let (calls, silent) = (reply.calls.clone(), reply.text.trim().is_empty());
            if !silent || !calls.is_empty() {
                self.messages.push(Message::Assistant(reply));
            }
            match finish {
                Finish::Length => {
                    return Err(text!("answer-too-long", provider = self.provider.endpoint.name));
                }
                Finish::Refusal => return Err(text!("answer-refused")),
                Finish::Stop if calls.is_empty() && silent && self.calls == 0 => {
                    return Err(text!("answer-empty"));
                }
                Finish::Stop if calls.is_empty() => return Ok(()),
                Finish::Stop => self.act(&calls).await?,
            }
        }
        Err(text!("turn-cap", setting = "agent.request_limit"))
    }

    fn check_tokens(&self) -> Result<(), Text> {
        let caps = [
            ("agent.input_tokens_limit", self.settings.input_tokens_limit, self.usage.input),
            ("agent.output_tokens_limit", self.settings.output_tokens_limit, self.usage.output),
            ("agent.total_tokens_limit", self.settings.total_tokens_limit, self.usage.total()),
        ];
        let reached = caps.into_iter().find(|&(_, cap, spent)| cap.is_some_and(|cap| spent >= cap));
        reached.map_or(Ok(()), |(setting, ..)| Err(text!("turn-cap", setting = setting)))
    }

    /// The turn so far as it is stored, if the model has replied at all.
    fn record(&self) -> Option<store::Turn> {
        let mut messages = sealed(&self.messages, &self.heard);
        *messages.first_mut()? = self.stored_question.clone();
        Some(store::Turn { at: self.at, messages: messages.into() })
    }

    /// The tokens that the window has for messages.
    fn room(&self) -> u64 {
        let window = self
            .provider
            .context_window()
            .saturating_sub(self.settings.context_output_reserve_tokens);
        u64::from(window).saturating_sub(self.fixed_tokens)
    }

    /// Shows the model the summary, and as many of the newest turns as fit.
    fn show(&mut self, history: History) {
        let (room, mut total) = (self.room(), tokens(&self.messages));
        if total > room {
            tracing::warn!(
                "{}",
                text!(
                    "window-too-small",
                    provider = self.provider.endpoint.name,
                    window = self.provider.context_window()
                )
            );
        }
        let mut fits = |messages: &Arc<[Message]>| {
            total += tokens(messages);
            total <= room
        };
        let summary = (!history.summary.is_empty())
            .then(|| summary_messages(&history.summary))
            .filter(&mut fits);
        let newest_first = history
            .turns
            .into_iter()
            .rev()
            .filter(|it| it.at != self.at)
            .take(self.settings.max_history_turns)
            .map(|it| it.messages);
        self.history = newest_first.take_while(fits).chain(summary).collect();
        self.history.reverse();
    }

    /// The provider has refused the request as too long, whatever we had estimated.
    async fn shorten(&mut self) -> Result<(), Text> {
        let (session, conversation) = (&self.context.session, &self.context.conversation);
        let keep = self.settings.compression_keep_recent_turns.min(self.history.len() / 3);
        let account = &self.agent.account(self.context);
        let compaction =
            Compaction { agent: self.agent, account, conversation, provider: self.provider };
        timeout_at(self.deadline, compaction.run(|_| Some(keep)))
            .await
            .map_err(|_| out_of_time(self.context))??;
        self.show(session.history(conversation).await?);
        Ok(())
    }

    async fn ask(&mut self) -> Result<Completion, Text> {
        let mut shortened = false;
        loop {
            self.agent.account(self.context).may_spend()?;
            let outcome = timeout_at(self.deadline, self.stream())
                .await
                .map_err(|_| out_of_time(self.context))?;
            match outcome {
                Ok(completion) => return Ok(completion),
                Err(error)
                    if error.kind == ErrorKind::ContextOverflow
                        && !shortened
                        && !self.history.is_empty() =>
                {
                    Box::pin(self.shorten()).await?;
                    shortened = true;
                }
                Err(error) => return Err(self.provider.explain(&error)),
            }
        }
    }

    /// The newest message with a body's state after it. That is never kept, so no round pays for an older one.
    async fn situated(&self) -> Option<Message> {
        let situation = self.context.world.situation().await?;
        let mut message = self.messages.last()?.clone();
        let (Message::User { text } | Message::Tool(ToolResult { text, .. })) = &mut message else {
            return None;
        };
        *text += &format!("\n\nYour body now: {situation}");
        Some(message)
    }

    /// Makes one request, and remembers its text in case it is cut.
    async fn stream(&mut self) -> Result<Completion, LlmError> {
        let situated = self.situated().await;
        let mut messages: Vec<&Message> =
            self.history.iter().flat_map(|turn| turn.iter()).chain(&self.messages).collect();
        messages.last_mut().zip(situated.as_ref()).into_iter().for_each(|(last, it)| *last = it);
        let request = Request { system: &self.system, messages: &messages, tools: &self.tools };
        let (sender, mut news) = mpsc::channel(32);
        let (provider, deadline) = (self.provider, self.deadline);
        let account = Account { turn: self.at, ..self.agent.account(self.context) };
        let complete = async move { provider.complete(request, &account, &sender, deadline).await };
        let pass_on = async {
            while let Some(event) = news.recv().await {
                match &event {
                    Event::Text(words) => self.heard += words,
                    Event::Restart => self.heard.clear(),
                    _ => {}
                }
                self.context.emit(event).await;
            }
        };
        let (completion, ()) = tokio::join!(biased; complete, pass_on);
        completion.inspect(|_| self.heard.clear())
    }

    async fn act(&mut self, calls: &[ToolCall]) -> Result<(), Text> {
        self.calls += calls.len();
        if self.calls > self.settings.tool_calls_limit {
            return Err(text!("turn-cap", setting = "agent.tool_calls_limit"));
        }
        self.context.venue.begin_acting().await?;
        // After a crash, the model must know that these calls may have run.
        if let Some(record) = self.record() {
            self.context
                .session
                .checkpoint(&self.context.conversation, &self.question, &record)
                .await;
        }
        let mut malformed = false;
        let round = Round {
            agent: self.agent,
            context: self.context,
            deadline: &mut self.deadline,
            results: &mut self.messages,
        };
        let ended = Box::pin(round.run(calls, &self.repeats.among(calls))).await?;
        self.count_repeats(calls, &ended)?;
        for (call, Ended { error, .. }) in calls.iter().zip(ended) {
            match error {
                None | Some(ToolError::Skipped(_) | ToolError::Repeated(_)) => {}
                Some(ToolError::Malformed(_)) => malformed = true,
                Some(error) => self.count_failure(call, error.reason())?,
            }
        }
        self.malformed_rounds = if malformed { self.malformed_rounds + 1 } else { 0 };
        if self.malformed_rounds > self.settings.agent_retries {
            return Err(text!("turn-malformed"));
        }
        Ok(())
    }

    fn count_repeats(&mut self, calls: &[ToolCall], ended: &[Ended]) -> Result<(), Text> {
        if ended.iter().any(|it| it.has_changed) {
            let done = calls.iter().zip(ended).filter(|(_, it)| it.has_changed || it.is_repeat());
            self.repeats.note(done.map(|(call, _)| call));
        } else {
            self.repeating_rounds += u32::from(ended.iter().any(Ended::is_repeat));
        }
        if self.repeating_rounds < MAX_REPEATING_ROUNDS {
            Ok(())
        } else {
            Err(text!("turn-done-already"))
        }
    }

    fn count_failure(&mut self, call: &ToolCall, reason: &Text) -> Result<(), Text> {
        let count = self
            .failures
            .entry((call.name.clone(), call.sendable_arguments().to_string()))
            .or_default();
        *count += 1;
        if *count < MAX_SAME_FAILURES {
            return Ok(());
        }
        Err(text!(
            "turn-repeating",
            reason = clip(&reason.render(self.context.asker.language), 200)
        ))
    }
}
