//! One question: ask the model, run what it calls, and ask again until it has answered.

use std::{collections::HashMap, sync::Arc};

use tokio_util::sync::CancellationToken;

use super::{
    Agent,
    calls::{CallOutcome, Round},
    compaction::{Compaction, history_tokens},
    dialogue::Dialogue,
    focus::Focus,
    prompt::{Prompt, chosen_template},
    recall::{Recalled, recall},
    repeats::Repeats,
    review::{self, EDIT_BUILD},
    view::View,
};
use crate::{
    config::AgentSettings,
    llm::{Completion, Finish, mask_reply},
    model::{
        Ending, Event, Failure, Message, Result, ToolCall, Usage, clip, failure, sealed, text,
    },
    store,
    tools::{Context, Deadline, ToolError, skills},
};

/// The failures of one and the same call that end a turn.
const MAX_SAME_FAILURES: u32 = 3;
/// The rounds in which a model repeats a finished change before its turn ends.
const MAX_REPEATING_ROUNDS: u32 = 5;

// These keep a question in the history, so that "go on" has something to go on with.
const CUT_ANSWER: &str = "[The output limit was reached before any answer.]";
const CUT_CALL: &str = "[The output limit cut my tool call, so it did not run. I must do it with a shorter call, or in several.]";

struct Turn<'a> {
    agent: &'a Agent,
    context: &'a Context,
    settings: &'a AgentSettings,
    dialogue: Dialogue<'a>,
    /// For a small model.
    focus: Option<Focus>,
    /// As they are stored: with no memories, no state of a body, and nothing cut.
    messages: Vec<Message>,
    deadline: Deadline,
    usage: Usage,
    calls: usize,
    malformed_rounds: u32,
    failures: HashMap<(String, String), u32>,
    repeats: Repeats,
    repeating_rounds: u32,
    /// The model is to be shown its next build.
    may_review: bool,
}

pub async fn answer(
    agent: &Arc<Agent>,
    context: &mut Context,
    cancel: &CancellationToken,
) -> Result<Ending> {
    let world = &context.asker.player_id.world;
    let notes =
        if world.app().is_some() { Arc::default() } else { agent.store.notes(world).await? };
    let Recalled { lines: memories, writer } = recall(context, &notes).await;
    context.has_read = writer;
    let context = &*context;
    let (question, conversation) = (&*context.question, context.conversation.clone());
    let (asker, session, settings) =
        (&context.asker, &context.session, &context.config.settings.agent);
    agent.services.scripts.first_scan().await;
    let preferences = session.preferences();
    let provider = &agent.provider_of(session);
    // If this fails, the first request fails too and says why.
    cancel.run_until_cancelled(provider.discover()).await;
    if context.profile.keeps_log {
        session.ensure_conversation(&conversation).await?;
    }
    let history = session.history(&conversation).await?;
    let own_prompt = context.profile.prompt.as_deref();
    let cueing = [
        question,
        own_prompt.unwrap_or(&settings.system_prompt),
        chosen_template(settings, &preferences),
    ];
    // Offered from the start, since a change of tools would lose the provider's cache.
    let for_review = review::is_wanted(context, provider).then_some(EDIT_BUILD);
    let (mut tools, mut focus) =
        (agent.tools.offered(context, &cueing, &history, for_review), None);
    let may_review = for_review.is_some_and(|name| tools.iter().any(|it| it.name == name));
    // A body's and a workspace's tasks take many steps, with tools that no wording points to.
    let has_body = !context.world.body_tools().is_empty();
    if provider.is_small() && !has_body && !asker.has_workspace {
        let is_handpicked = context.config.settings.tools.only.is_some();
        let (chosen, few) = Focus::on(
            question,
            &history,
            tools.into_iter().map(Arc::unwrap_or_clone).collect(),
            is_handpicked,
        );
        (focus, tools) = (Some(chosen), few.into_iter().map(Arc::new).collect());
    }
    let tools = provider.tool_set(tools);
    let prompt = Prompt {
        settings,
        asker,
        own_prompt,
        preferences: &preferences,
        rules: &notes.rules,
        provider,
        tools: &tools.specs,
        runs_commands: context.world.runs_commands(),
        has_examples: focus.is_some() && provider.can_constrain(),
        skills: has_body.then(|| skills::listing(context)),
    };
    let (system, noted) = (prompt.system(), prompt.question(question, history_tokens(&history)));
    let mut dialogue = Dialogue {
        agent,
        context,
        provider,
        at: session.next_turn_at(&conversation),
        system,
        tools,
        view: View::new(memories, &noted),
        proven_room: None,
        streamed: String::new(),
        is_refused: false,
    };
    if dialogue.view.tokens() > dialogue.room() {
        provider.warn_of_small_window();
    }
    if !preferences.context_off {
        dialogue.show_past(history);
    }
    let mut turn = Turn {
        agent,
        context,
        settings,
        dialogue,
        focus,
        messages: vec![Message::User { text: noted }],
        deadline: Deadline::of(context),
        usage: Usage::default(),
        calls: 0,
        malformed_rounds: 0,
        failures: HashMap::new(),
        repeats: Repeats::default(),
        repeating_rounds: 0,
        may_review,
    };
    let ending = match cancel.run_until_cancelled(turn.run()).await {
        None => Ending::Stopped,
        Some(Ok(())) => Ending::Done,
        Some(Err(reason)) => Ending::Failed(reason),
    };

    if let Some(record) = turn.record() {
        session.record(&conversation, question, record.clone()).await;
        if let Some(Message::Assistant(answer)) =
            record.messages.last().filter(|_| context.profile.keeps_log && ending == Ending::Done)
        {
            session.remember_exchange(question, &answer.text);
        }

        if let Err(reason) = agent.store.flush_with_others().await {
            context.emit(Event::Notice(text!("not-stored").with("reason", reason))).await;
        }
    }
    let (player, tokens) = (&asker.player_id.player, turn.usage.total());
    match &ending {
        Ending::Failed(reason) => tracing::warn!(%player, tokens, "{reason}"),
        _ => tracing::info!(%player, tokens, tool_calls = turn.calls, ?ending, "turn ended"),
    }
    // With context off no history is sent, so no summary of it is paid for.
    let room = (!preferences.context_off && ending == Ending::Done).then(|| turn.dialogue.room());
    let (agent, compaction) = (agent.clone(), Compaction::of(agent, context, provider));
    // After the turn, so that no question waits for it.
    tokio::spawn(async move {
        let _ = agent.accounting.ledger.catch_up(&agent.store.database).await;
        if let Some(room) = room {
            Box::pin(compaction.run_if_due(room)).await;
        }
    });
    // Whoever has stopped a turn as it failed has read "Stopped", and needs no error after that.
    Ok(if ending != Ending::Done && cancel.is_cancelled() { Ending::Stopped } else { ending })
}

impl Turn<'_> {
    async fn run(&mut self) -> Result<()> {
        for _ in 0..self.settings.request_limit {
            self.check_tokens()?;
            let guide = self.focus.as_ref().map(|it| &it.guide);
            let Completion { mut reply, finish, usage } =
                self.dialogue.ask(&self.messages, guide, &self.deadline).await?;
            // A file that the model writes may well hold what looks like a token.
            if !self.context.asker.has_workspace {
                mask_reply(&mut reply, &self.context.config.redactor);
            }
            self.usage += usage;
            let (text, calls) = (reply.text.clone(), reply.calls.clone());
            self.context.emit(Event::Replied { text, calls, usage }).await;
            let asker = &self.context.asker;
            if let Some(warning) = self.agent.accounting.ledger.warning(asker.owner(), asker.role) {
                tracing::warn!(player = %asker.player_id.player, "{warning}");
                self.context.emit(Event::Notice(warning)).await;
            }
            let (calls, silent) = (reply.calls.clone(), reply.text.trim().is_empty());
            match finish {
                Finish::LengthInCall => {
                    reply.text = format!("{}\n{CUT_CALL}", reply.text).trim().into()
                }
                Finish::Length if silent => reply.text = CUT_ANSWER.into(),
                Finish::Refusal => self.dialogue.is_refused = true,
                _ => {}
            }
            if !reply.text.trim().is_empty() || !calls.is_empty() {
                self.messages.push(Message::Assistant(reply));
            }
            match finish {
                Finish::Length | Finish::LengthInCall => {
                    let provider = &self.dialogue.provider.endpoint.name;
                    return Err(failure!(Invalid, "answer-too-long", provider = provider));
                }
                Finish::Refusal => return Err(failure!(Incomplete, "answer-refused")),
                Finish::Stop if calls.is_empty() && silent && self.calls == 0 => {
                    return Err(failure!(Invalid, "answer-empty"));
                }
                Finish::Stop if calls.is_empty() => {
                    self.tell_of_failure().await;
                    return Ok(());
                }
                Finish::Stop => Box::pin(self.act(&calls)).await?,
            }
        }
        Err(failure!(Incomplete, "turn-cap", setting = "agent.request_limit"))
    }

    /// A small model may well answer a failure with "Done".
    async fn tell_of_failure(&self) {
        if let Some(reason) = self.focus.as_ref().and_then(|it| it.failure.as_ref()) {
            let reason =
                self.context.config.redactor.clip(&reason.render(self.context.asker.language), 200);
            self.context.emit(Event::Notice(text!("last-call-failed", reason = reason))).await;
        }
    }

    fn check_tokens(&self) -> Result<()> {
        let caps = [
            ("agent.input_tokens_limit", self.settings.input_tokens_limit, self.usage.input),
            ("agent.output_tokens_limit", self.settings.output_tokens_limit, self.usage.output),
            ("agent.total_tokens_limit", self.settings.total_tokens_limit, self.usage.total()),
        ];
        let reached = caps.into_iter().find(|&(_, cap, spent)| cap.is_some_and(|cap| spent >= cap));
        reached.map_or(Ok(()), |(setting, ..)| {
            Err(failure!(Incomplete, "turn-cap", setting = setting))
        })
    }

    /// The turn so far as it is stored, if the model has replied at all.
    fn record(&self) -> Option<store::Turn> {
        let messages = sealed(&self.messages, &self.dialogue.streamed).into();
        let mut record = store::Turn { at: self.dialogue.at, messages };
        if self.dialogue.is_refused {
            record.set_aside();
        }
        (!record.messages.is_empty()).then_some(record)
    }

    async fn act(&mut self, calls: &[ToolCall]) -> Result<()> {
        self.calls += calls.len();
        if self.calls > self.settings.tool_calls_limit {
            return Err(failure!(Incomplete, "turn-cap", setting = "agent.tool_calls_limit"));
        }
        self.context.coordinator.begin_acting().await?;
        // After a crash, the model must know that these calls may have run.
        if let Some(record) = self.record() {
            let Context { session, conversation, question, .. } = self.context;
            session.checkpoint(conversation, question, &record).await;
        }
        let (mut malformed, mut made) = (false, None);
        let round = Round {
            agent: self.agent,
            context: self.context,
            deadline: &mut self.deadline,
            results: &mut self.messages,
            last_made: self.may_review.then_some(&mut made),
        };
        let ended = Box::pin(round.run(calls, &self.repeats.among(calls))).await?;
        self.focus.iter_mut().for_each(|it| it.note_round(&self.context.question, calls, &ended));
        self.count_repeats(calls, &ended)?;
        if let Some(made) = made
            && let Some(picture) = made.picture(self.context).await
        {
            self.dialogue.view.attach(made.place, picture);
            self.may_review = false;
        }
        for (call, CallOutcome { error, .. }) in calls.iter().zip(ended) {
            match error {
                None | Some(ToolError::Skipped(_) | ToolError::Repeated(_)) => {}
                Some(ToolError::Malformed(_)) => malformed = true,
                Some(error) => self.count_failure(call, error.reason())?,
            }
        }
        self.malformed_rounds = if malformed { self.malformed_rounds + 1 } else { 0 };
        if self.malformed_rounds > self.settings.agent_retries {
            return Err(failure!(Incomplete, "turn-malformed"));
        }
        Ok(())
    }

    fn count_repeats(&mut self, calls: &[ToolCall], ended: &[CallOutcome]) -> Result<()> {
        if ended.iter().any(|it| it.has_changed) {
            let done = calls.iter().zip(ended).filter(|(_, it)| it.has_changed || it.is_repeat());
            self.repeats.note(done.map(|(call, _)| call));
        } else {
            self.repeating_rounds += u32::from(ended.iter().any(CallOutcome::is_repeat));
        }
        if self.repeating_rounds < MAX_REPEATING_ROUNDS {
            Ok(())
        } else {
            Err(failure!(Incomplete, "turn-done-already"))
        }
    }

    fn count_failure(&mut self, call: &ToolCall, reason: &Failure) -> Result<()> {
        let key = (call.name.clone(), call.sendable_arguments().to_string());
        let count = self.failures.entry(key).or_default();
        *count += 1;
        if *count < MAX_SAME_FAILURES {
            return Ok(());
        }
        let reason = reason.render(self.context.asker.language);
        Err(failure!(Reported, "turn-repeating", reason = clip(&reason, 200)))
    }
}
