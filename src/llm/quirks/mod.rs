//! Where providers and models depart from their API: one table, with a row for each behaviour.

use serde_json::Value;

use super::{
    ErrorKind, Finish, LlmError, arguments, chat,
    partial_reply::PartialReply,
    written_calls::{self, WrittenCalls},
};
use crate::config::Vendor;

/// No server is known to refuse this output limit.
const SAFE_OUTPUT_LIMIT: u32 = 4096;

/// One way in which a provider or a model departs from its API.
pub enum Quirk {
    /// Models that are known to need a request of their own. A later row overrides an earlier one.
    Needs(fn(&Target<'_>) -> bool, Change),
    /// A server rejects a part of every request with one of these phrases.
    Rejects(Phrases, Change),
    /// An error with one of these phrases is about this request alone.
    RejectsOnce(Phrases, Change),
    /// An error with one of these phrases is of this kind, whatever its status. The first row counts.
    ErrorMeans(Phrases, ErrorKind),
    /// A reply whose finish reason holds one of these has ended so. The first row counts.
    FinishMeans(Phrases, Result<Finish, ErrorKind>),
    /// A field of a Chat Completions delta comes as a list.
    ListField(&'static str, fn(&[Value], &mut PartialReply)),
    /// A call comes as text. The function reads it from the start of a text.
    TextCall(fn(&str) -> Option<WrittenCalls<'_>>),
    /// An argument does not have the type of its schema. The function gives the value that is meant.
    WrongType(fn(&Value, &Value) -> Option<Value>),
}

/// In lower case.
type Phrases = &'static [&'static str];
type Change = fn(&mut RequestShape);

use Quirk::{ErrorMeans, FinishMeans, ListField, Needs, Rejects, RejectsOnce, TextCall, WrongType};

#[rustfmt::skip]
pub const QUIRKS: &[(&str, Quirk)] = &[
    ("OpenAI names the limit anew", Needs(|it| it.vendor == Vendor::OpenAi && it.is_official, |it| it.has_new_limit_name = true)),
    ("reasoning is due on every reply", Needs(|it| it.vendor == Vendor::DeepSeek || it.is(&["deepseek"]), |it| it.needs_reasoning_field = true)),
    ("reasoning is bound to what came before", Needs(|it| it.api == "Messages" || it.is(&["claude"]), |it| it.binds_reasoning = true)),
    ("thinking has a switch", Needs(|it| matches!(it.vendor, Vendor::DeepSeek | Vendor::Glm | Vendor::Kimi), |it| it.least_thinking = Thinking::Off("thinking", r#"{"type":"disabled"}"#))),
    ("Qwen's switch", Needs(|it| it.vendor == Vendor::Qwen, |it| it.least_thinking = Thinking::Off("enable_thinking", "false"))),
    ("OpenRouter's switch", Needs(|it| it.vendor == Vendor::OpenRouter, |it| it.least_thinking = Thinking::Off("reasoning", r#"{"enabled":false}"#))),
    ("thinking can only be low", Needs(always_thinks, |it| it.least_thinking = Thinking::Effort("low"))),
    ("thinking can be none", Needs(|it| it.vendor == Vendor::Ollama || it.is(&["gpt-6-luna"]) && (it.vendor == Vendor::OpenAi || it.api == "Responses"), |it| it.least_thinking = Thinking::Effort("none"))),
    ("older Claudes have no effort", Needs(|it| it.is(&["claude-3", "claude-haiku-4", "claude-sonnet-4-5"]), |it| it.least_thinking = Thinking::Unsaid)),
    ("older GPTs never reason", Needs(|it| it.is(&["gpt-3", "gpt-4"]), |it| it.never_reasons = true)),

    ("stream_options is unknown", Rejects(&["stream_options", "include_usage"], |it| it.no_stream_options = true)),
    ("tools are unknown", Rejects(&["does not support tools", "enable-auto-tool-choice", "requires --jinja"], |it| it.no_tools = true)),
    ("a reply cannot be constrained", Rejects(&["response_format", "json_schema", "json schema", "grammar"], |it| it.can_constrain = false)),
    ("max_completion_tokens is wanted", Rejects(&["max_completion_tokens"], |it| it.has_new_limit_name = true)),
    ("the limit is too high", Rejects(&["max_tokens", "max_completion_tokens", "max_output_tokens", "maxoutputtokens", "max_new_tokens", "max tokens"], |it| it.output_limit = (it.output_limit / 2).max(SAFE_OUTPUT_LIMIT))),
    ("reasoning_content is unknown", Rejects(&["reasoning_content' is unsupported", "extra inputs are not permitted"], |it| (it.needs_reasoning_field, it.no_replay) = (false, true))),
    ("thinking cannot be turned down", Rejects(&["始终思考", "always engages in thinking", "reasoning is mandatory", "enable_thinking", "reasoning_effort", "invalid thinking"], |it| it.least_thinking = Thinking::Unsaid)),
    ("GLM does not say which value is wrong", Rejects(&[r#""code":"1210""#], |it| it.output_limit = SAFE_OUTPUT_LIMIT)),
    ("returned reasoning is stale", RejectsOnce(&["bound to a different conversation", "encrypted content"], |it| it.no_replay = true)),
    ("the limit is past the window or the balance", RejectsOnce(&["in the completion", "in the output", "output tokens", "' is too large", "fewer max_tokens", "tokens per minute"], |it| it.output_limit = SAFE_OUTPUT_LIMIT)),

    ("no balance", ErrorMeans(&[
        "insufficient_quota", "credit_balance_exhausted", "spend_limit_", "organization_usage_limit_exceeded", "billing_error",
        "credit balance is too low", "api usage limits", "insufficient balance", "insufficient_user_quota",
        "exceeded_current_quota_error", "arrearage", "in arrears", r#""code":"1113""#, r#""code":1113"#, "余额不足", "欠费",
    ], ErrorKind::NoMoney)),
    ("moderation of the answer", ErrorMeans(&["output data may contain"], ErrorKind::AnswerRefused)),
    ("moderation", ErrorMeans(&[
        "content exists risk", "data_inspection_failed", "datainspectionfailed", "inappropriate content", "considered high risk",
        "content_filter", "content_policy_violation", "input was flagged", "sensitive_words_detected", "sensitive content",
        r#""code":"1301""#, "敏感内容",
    ], ErrorKind::Moderated)),
    ("overflow", ErrorMeans(&[
        "context_length_exceeded", "exceed_context_size_error", "context length", "context window", "context size", "context limit",
        "prompt is too long", "prompt too long", "input is too long", "tokens_too_long", "exceeded model token limit",
        "input token count", "range of input length", "maximum prompt length", "maximum model length", "reduce the length",
        "exceeds max length", r#""code":"1261""#, "prompt 超长",
    ], ErrorKind::ContextOverflow)),
    ("a bad key is a 400", ErrorMeans(&["api key not valid", "valid api key", "api_key_invalid"], ErrorKind::KeyRefused)),
    ("an unknown model is a 400", ErrorMeans(&["model not exist", "not a valid model", "model_not_found", r#""code":"1211""#], ErrorKind::NotFound)),

    ("ended by a fault", FinishMeans(&["abort", "error", "cancel", "interrupt", "timeout", "fail", "insufficient", "malformed"], Err(ErrorKind::Overloaded))),
    ("ended by a limit", FinishMeans(&["length", "max_tokens", "max_output_tokens", "context_window"], Ok(Finish::Length))),
    ("ended by moderation", FinishMeans(&["filter", "sensitive", "refusal", "safety", "prohibited", "blocklist", "recitation", "guardrail"], Ok(Finish::Refusal))),

    ("content in parts", ListField("content", chat::read_parts)),
    ("reasoning_details in pieces", ListField("reasoning_details", chat::merge_details)),

    ("a call in DSML", TextCall(written_calls::dsml)),
    ("a call as JSON in tags", TextCall(written_calls::tagged_json)),
    ("a call in Qwen's XML", TextCall(written_calls::qwen_xml)),
    ("a call in GLM's tags", TextCall(written_calls::glm_tags)),
    ("a call as a name and JSON", TextCall(written_calls::name_and_json)),
    ("a call as bare or fenced JSON", TextCall(written_calls::plain_json)),

    ("a value inside a string", WrongType(arguments::unquoted)),
    ("numbers without brackets", WrongType(arguments::bracketed)),
    ("one value for a list", WrongType(arguments::listed)),
    ("a number for a string", WrongType(arguments::quoted)),
    ("a fraction for a whole number", WrongType(arguments::whole)),
    ("arguments inside a call", WrongType(arguments::unwrapped)),
];

fn always_thinks(target: &Target<'_>) -> bool {
    match (target.api, target.vendor) {
        ("Messages", _) | (_, Vendor::Gemini) => true,
        ("Responses", _) => target.is(&["gpt-", "o1", "o3", "o4"]),
        (_, Vendor::Glm) => target.is(&["glm-5.3", "glm-5.4"]),
        (_, Vendor::Kimi) => target.is(&["kimi-k3"]),
        _ => false,
    }
}

/// The model that a request goes to.
pub struct Target<'a> {
    pub vendor: Vendor,
    pub is_official: bool,
    pub api: &'a str,
    /// In lower case, with no maker's name before it.
    pub model: &'a str,
}

impl Target<'_> {
    fn is(&self, starts: &[&str]) -> bool {
        starts.iter().any(|it| self.model.starts_with(it))
    }
}

/// How to ask for as little thinking as a model allows.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Thinking {
    #[default]
    Unsaid,
    Effort(&'static str),
    /// A field of the request, and its value as JSON.
    Off(&'static str, &'static str),
}

/// What a request must have or leave out for one model.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RequestShape {
    pub output_limit: u32,
    /// `max_completion_tokens`, in place of `max_tokens`.
    pub has_new_limit_name: bool,
    pub least_thinking: Thinking,
    pub never_reasons: bool,
    pub needs_reasoning_field: bool,
    /// Returned reasoning is refused once anything before it has changed.
    pub binds_reasoning: bool,
    /// The server can hold a reply to a JSON schema.
    pub can_constrain: bool,
    pub no_stream_options: bool,
    pub no_tools: bool,
    pub no_replay: bool,
}

/// A change that an error has asked for.
#[derive(Clone, Copy)]
pub struct RequestFix {
    pub change: Change,
    /// It holds for the server's later requests too.
    pub lasts: bool,
}

impl RequestShape {
    pub fn for_target(mut self, target: &Target<'_>) -> Self {
        for quirk in all() {
            if let Needs(applies, change) = quirk
                && applies(target)
            {
                change(&mut self);
            }
        }
        self
    }

    /// The first change that the error calls for and that is not made yet.
    pub fn fix_for(self, error: &LlmError) -> Option<RequestFix> {
        use ErrorKind::{ContextOverflow, NoMoney, Rejected};
        let said = error.detail.to_lowercase();
        let mut called_for = all().filter_map(|quirk| {
            let (phrases, change, lasts) = match (quirk, error.kind) {
                (&Rejects(phrases, change), Rejected) => (phrases, change, true),
                (&RejectsOnce(phrases, change), Rejected | ContextOverflow | NoMoney) => {
                    (phrases, change, false)
                }
                _ => return None,
            };
            mentions(&said, phrases).then_some(RequestFix { change, lasts })
        });
        called_for.find(|it| {
            let mut changed = self;
            (it.change)(&mut changed);
            changed.output_limit = changed.output_limit.min(self.output_limit);
            changed != self
        })
    }
}

pub fn all() -> impl Iterator<Item = &'static Quirk> {
    QUIRKS.iter().map(|(_, quirk)| quirk)
}

fn mentions(said: &str, phrases: Phrases) -> bool {
    phrases.iter().any(|it| said.contains(it))
}

/// `said` is an error's body, in lower case.
pub fn meaning_of(said: &str) -> Option<ErrorKind> {
    all().find_map(|quirk| match quirk {
        &ErrorMeans(phrases, kind) if mentions(said, phrases) => Some(kind),
        _ => None,
    })
}

/// Servers have many words for a plain end, so an unknown reason is one.
pub fn finish_of(reason: &str) -> Result<Finish, LlmError> {
    let said = reason.to_lowercase();
    let known = all().find_map(|quirk| match quirk {
        &FinishMeans(phrases, ending) if mentions(&said, phrases) => Some(ending),
        _ => None,
    });
    known
        .unwrap_or(Ok(Finish::Stop))
        .map_err(|kind| LlmError::new(kind, format!("the reply ended with {reason:.60}")))
}

#[cfg(test)]
mod tests;
