//! One question: ask the model, run what it calls, and ask again until it has answered.

use std::{collections::HashMap, sync::Arc};

use tokio::{
    sync::mpsc,
    time::{Instant, timeout_at},
};
use tokio_util::sync::CancellationToken;

use super::{Agent, calls, prompt::Prompt, transcript};
use crate::{
    config::{AgentSettings, Vendor},
    llm::{Completion, ErrorKind, Finish, LlmError, Provider, Request},
    model::{Ending, Event, Message, Text, ToolCall, ToolSpec, Usage, clip, text},
    tools::{Context, ToolError},
};

/// A call that fails this often is not going to work.
const MAX_SAME_FAILURES: u32 = 3;

struct Turn<'a> {
    agent: &'a Agent,
    context: &'a Context,
    settings: &'a AgentSettings,
    provider: &'a Arc<Provider>,
    // These three stay as they are for the whole turn, unless the context overflows.
    system: String,
    tools: Vec<ToolSpec>,
    history: Vec<Arc<[Message]>>,
    messages: Vec<Message>,
    /// The text so far of the reply that is streaming.
    heard: String,
    deadline: Instant,
    usage: Usage,
    calls: usize,
    malformed_rounds: u32,
    failures: HashMap<(String, String), u32>,
}

pub async fn answer(
    agent: &Agent,
    context: &Context,
    question: &str,
    cancel: &CancellationToken,
) -> Ending {
    let (asker, settings) = (&context.asker, &agent.config.settings.agent);
    let profile = agent.sessions.profile(asker);
    let provider = agent.providers.chosen(profile.provider.as_deref());
    let prompt = Prompt { settings, asker, profile: &profile, provider };
    let history = agent.sessions.turns(asker);
    let question = prompt.question(
        &agent.config.redactor.redact(question),
        history.iter().map(|it| tokens(it)).sum(),
    );
    let mut turn = Turn {
        agent,
        context,
        settings,
        provider,
        system: prompt.system(),
        tools: agent.tools.offered(),
        history,
        messages: vec![Message::User { text: question }],
        heard: String::new(),
        deadline: Instant::now() + settings.run_timeout.0,
        usage: Usage::default(),
        calls: 0,
        malformed_rounds: 0,
        failures: HashMap::new(),
    };
    turn.fit_window();
    let ending = match cancel.run_until_cancelled(turn.run()).await {
        None => Ending::Stopped,
        Some(Ok(())) => Ending::Done,
        Some(Err(reason)) => Ending::Failed(reason),
    };
    let sealed = transcript::sealed(&turn.messages, &turn.heard);
    if !sealed.is_empty() {
        agent.sessions.record(asker, sealed, settings.max_history_turns);
    }
    if provider.endpoint.vendor == Vendor::Ollama {
        let provider = provider.clone();
        tokio::spawn(async move { provider.learn_window().await });
    }
    let (player, tokens) = (&asker.seat.player, turn.usage.total());
    match &ending {
        Ending::Failed(reason) => tracing::warn!(%player, tokens, "{reason}"),
        _ => tracing::info!(%player, tokens, tool_calls = turn.calls, ?ending, "turn ended"),
    }
    ending
}

fn tokens(messages: &[Message]) -> u64 {
    messages.iter().map(Message::estimated_tokens).sum()
}

impl Turn<'_> {
    async fn run(&mut self) -> Result<(), Text> {
        for _ in 0..self.settings.request_limit {
            self.check_tokens()?;
            let Completion { reply, finish, usage } = self.ask().await?;
            self.usage += usage;
            self.context.emit(Event::Usage(usage)).await;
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

    /// Leaves out the oldest turns until the request fits the model.
    fn fit_window(&mut self) {
        let room = u64::from(
            self.provider
                .context_window()
                .saturating_sub(self.settings.context_output_reserve_tokens),
        );
        let mut total = Request { system: &self.system, messages: &[], tools: &self.tools }
            .estimated_tokens()
            + tokens(&self.messages);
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
        let fitting = self.history.iter().rev().take_while(|turn| {
            total += tokens(turn);
            total <= room
        });
        self.history.drain(..self.history.len() - fitting.count());
    }

    async fn ask(&mut self) -> Result<Completion, Text> {
        let mut shortened = false;
        loop {
            match timeout_at(self.deadline, self.stream()).await.map_err(|_| self.out_of_time())? {
                Ok(completion) => return Ok(completion),
                Err(error)
                    if error.kind == ErrorKind::ContextOverflow
                        && !shortened
                        && !self.history.is_empty() =>
                {
                    self.history.drain(..self.history.len().div_ceil(2));
                    shortened = true;
                }
                Err(error) => return Err(self.provider.explain(&error)),
            }
        }
    }

    /// Makes one request, and remembers its text in case it is cut.
    async fn stream(&mut self) -> Result<Completion, LlmError> {
        let messages: Vec<&Message> =
            self.history.iter().flat_map(|turn| turn.iter()).chain(&self.messages).collect();
        let request = Request { system: &self.system, messages: &messages, tools: &self.tools };
        let (sender, mut news) = mpsc::channel(32);
        let (provider, deadline) = (self.provider, self.deadline);
        let complete = async move { provider.complete(request, &sender, deadline).await };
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
        let mut malformed = false;
        for call in calls {
            let outcome = timeout_at(self.deadline, calls::run(self.agent, self.context, call))
                .await
                .map_err(|_| self.out_of_time())?;
            let result = calls::report(self.context, call, &outcome).await;
            self.messages.push(Message::Tool(result));
            match outcome {
                Ok(_) => {}
                Err(ToolError::Malformed(_)) => malformed = true,
                Err(ToolError::Failed(reason)) => self.count_failure(call, &reason)?,
            }
        }
        self.malformed_rounds = if malformed { self.malformed_rounds + 1 } else { 0 };
        if self.malformed_rounds > self.settings.agent_retries {
            return Err(text!("turn-malformed"));
        }
        Ok(())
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

    fn out_of_time(&self) -> Text {
        text!("turn-timeout", seconds = self.settings.run_timeout.0.as_secs_f64())
    }
}
