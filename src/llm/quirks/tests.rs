//! A sample for each row of the table. A row with none fails.

use reqwest::header::HeaderMap;
use serde_json::json;

use super::*;
use crate::{
    llm::{
        messages, responses,
        tests::{body, endpoint, read_chat, shape_of, try_read_chat, user, written},
    },
    model::{Message, Replay, Reply},
};

/// The request that a provider gets after one finished turn.
fn sent(provider: &str, model: &str) -> Value {
    let endpoint = endpoint(provider, json!({"model": model}));
    let make = match endpoint.api.as_str() {
        "messages" => messages::body,
        "responses" => responses::body,
        _ => chat::body,
    };
    let replay = Replay { origin: "here".into(), data: json!({"message": {"reasoning": "hm"}}) };
    let reply = Reply { text: "a".into(), replay: Some(replay), ..Reply::default() };
    body(make, &endpoint, "here", &[user("q"), Message::Assistant(reply), user("next")])
}

fn error(status: u16, body: &str) -> LlmError {
    LlmError::from_response(status, &HeaderMap::new(), body)
}

/// The shape after this error, and whether the change lasts.
fn adapted(status: u16, body: &str) -> (RequestShape, bool) {
    let mut shape =
        RequestShape { can_constrain: true, ..shape_of(&endpoint("deepseek", json!({}))) };
    let fix = shape.fix_for(&error(status, body)).expect(body);
    (fix.change)(&mut shape);
    (shape, fix.lasts)
}

fn all_mean(kind: ErrorKind, errors: &[(u16, &str)]) {
    for &(status, body) in errors {
        let error = error(status, body);
        assert_eq!((error.kind, error.is_transient()), (kind, false), "{body}");
    }
}

fn all_end(ending: Result<Finish, ErrorKind>, reasons: &[&str]) {
    for reason in reasons {
        let done = try_read_chat(json!([{"content": "a"}]), reason);
        assert_eq!(done.map(|it| it.finish).map_err(|it| it.kind), ending, "{reason}");
    }
}

fn is_a_call(text: &str) {
    let arguments = json!({"s": "a <b>\nc", "at": [1, 2]});
    assert_eq!(written(text), (String::new(), json!([["t", arguments]])), "{text}");
}

fn repaired(arguments: &str) -> Value {
    let call = json!({"function": {"name": "t", "arguments": arguments}});
    let done = read_chat(json!([{"tool_calls": [call]}]), "stop");
    done.reply.calls[0].parsed_arguments().unwrap_or_default()
}

#[rustfmt::skip]
fn try_row(name: &str) {
    const CALL: &str = r#"{"name": "t", "arguments": {"s": "a <b>\nc", "at": [1, 2]}}"#;
    match name {
        "OpenAI names the limit anew" => {
            let sent = body(chat::body, &endpoint("openai", json!({"api": "chat"})), "", &[]);
            assert!(sent["max_completion_tokens"] == 32_768 && sent["max_tokens"].is_null());
        }
        "reasoning is due on every reply" => {
            assert_eq!(sent("openrouter", "deepseek/deepseek-v4-pro")["messages"][2]["reasoning_content"], "");
            assert!(sent("kimi", "kimi-k2.6")["messages"][2]["reasoning_content"].is_null());
        }
        "reasoning is bound to what came before" => {
            assert!(sent("openrouter", "anthropic/claude-sonnet-5.6")["messages"][2]["reasoning"].is_null());
            assert_eq!(sent("openrouter", "z-ai/glm-5")["messages"][2]["reasoning"], "hm");
        }
        "thinking has a switch" => {
            for (provider, model) in [("deepseek", "deepseek-flash"), ("glm", "glm-4.7"), ("kimi", "kimi-k2.6")] {
                assert_eq!(sent(provider, model)["thinking"], json!({"type": "disabled"}));
            }
        }
        "Qwen's switch" => assert_eq!(sent("qwen", "qwen3.8-flash")["enable_thinking"], false),
        "OpenRouter's switch" => assert_eq!(sent("openrouter", "m")["reasoning"], json!({"enabled": false})),
        "thinking can only be low" => {
            for (provider, model) in [("glm", "GLM-5.3-Flash"), ("kimi", "kimi-k3"), ("gemini", "gemini-3.8-flash")] {
                let sent = sent(provider, model);
                assert!(sent["reasoning_effort"] == "low" && sent["thinking"].is_null(), "{model}");
            }
            assert_eq!(sent("anthropic", "claude-sonnet-5-6")["output_config"]["effort"], "low");
            assert_eq!(sent("openai", "gpt-6.2-sol")["reasoning"]["effort"], "low");
        }
        "thinking can be none" => {
            assert_eq!(sent("ollama", "qwen3")["reasoning_effort"], "none");
            assert_eq!(sent("openai", "gpt-6-luna")["reasoning"]["effort"], "none");
        }
        "older Claudes have no effort" => assert!(sent("anthropic", "claude-haiku-4-5")["output_config"].is_null()),
        "older GPTs never reason" => assert!(sent("openai", "gpt-4.1")["reasoning"].is_null()),

        "stream_options is unknown" => assert!(adapted(422, "unknown field stream_options").0.no_stream_options),
        "tools are unknown" => assert!(adapted(400, r#"{"error":"gemma3 does not support tools"}"#).0.no_tools),
        "a reply cannot be constrained" => assert!(!adapted(400, "response_format is not supported").0.can_constrain),
        "max_completion_tokens is wanted" => {
            let (shape, lasts) = adapted(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.");
            assert!(shape.has_new_limit_name && lasts && shape.output_limit == 32_768);
        }
        "the limit is too high" => {
            let said = "Range of max_tokens should be [1, 8192]";
            assert_eq!(adapted(400, said).0.output_limit, 16_384);
            let set = shape_of(&endpoint("deepseek", json!({"max_tokens": 99_999})));
            assert!(set.fix_for(&error(400, said)).is_none(), "a limit that is set stays");
        }
        "reasoning_content is unknown" => {
            let (shape, _) = adapted(400, "property 'reasoning_content' is unsupported");
            assert!(shape.no_replay && !shape.needs_reasoning_field);
        }
        "thinking cannot be turned down" => assert_eq!(adapted(400, "该模型始终思考，不支持关闭思考").0.least_thinking, Thinking::Unsaid),
        "GLM does not say which value is wrong" => assert_eq!(adapted(400, r#"{"error": {"code": "1210"}}"#).0.output_limit, 4096),
        "returned reasoning is stale" => {
            let (shape, lasts) = adapted(400, "The block is bound to a different conversation");
            assert!(shape.no_replay && !lasts);
        }
        "the limit is past the window or the balance" => {
            for (status, said) in [
                (400, "The maximum context length is 32768 tokens (2000 in the messages, 32768 in the completion)"),
                (402, "This request requires more credits, or fewer max_tokens"),
            ] {
                let (shape, lasts) = adapted(status, said);
                assert!(shape.output_limit == 4096 && !lasts);
            }
        }

        "no balance" => all_mean(ErrorKind::NoMoney, &[
            (429, r#"{"error": {"code": "1113", "message": "?"}}"#),
            (429, r#"{"error": {"message": "\u4f59\u989d\u4e0d\u8db3"}}"#),
            (429, r#"{"error": {"type": "exceeded_current_quota_error"}}"#),
            (400, r#"{"error": {"code": "Arrearage"}}"#),
        ]),
        "moderation of the answer" => all_mean(ErrorKind::AnswerRefused, &[(400, "Output data may contain inappropriate content.")]),
        "moderation" => all_mean(ErrorKind::Moderated, &[
            (400, "Content Exists Risk"),
            (400, r#"{"error": {"code": "data_inspection_failed"}}"#),
            (400, r#"{"error": {"code": "1301"}}"#),
            (400, "The request was rejected because it was considered high risk"),
        ]),
        "overflow" => {
            all_mean(ErrorKind::ContextOverflow, &[
                (400, "Your request exceeded model token limit: 8192"),
                (400, "the request exceeds the available context size"),
                (400, "This model's maximum context length is 4096 tokens"),
                (400, "The input token count (9) exceeds the maximum number of tokens allowed (8)"),
                (400, "Range of input length should be [1, 30720]"),
                (500, "the input length exceeds the context length"),
            ]);
            assert_eq!(error(429, "Too many tokens a minute: reduce the length").kind, ErrorKind::RateLimited);
        }
        "a bad key is a 400" => all_mean(ErrorKind::KeyRefused, &[(400, "Please pass a valid API key")]),
        "an unknown model is a 400" => all_mean(ErrorKind::NotFound, &[(400, "Model Not Exist")]),

        "ended by a fault" => all_end(Err(ErrorKind::Overloaded), &[
            "aborted", "abort", "network_error", "insufficient_system_resource", "function_call_filter: MALFORMED_FUNCTION_CALL",
        ]),
        "ended by a limit" => all_end(Ok(Finish::Length), &["length", "model_length", "MAX_TOKENS", "model_context_window_exceeded"]),
        "ended by moderation" => {
            all_end(Ok(Finish::Refusal), &["sensitive", "content_filter", "SAFETY"]);
            all_end(Ok(Finish::Stop), &["stop", "tool_calls", "eos", "end_turn"]);
        }

        "content in parts" => {
            let thought = json!({"type": "thinking", "thinking": [{"type": "text", "text": CALL}]});
            let reply = read_chat(json!([{"content": [thought, {"type": "text", "text": "A"}]}, {"content": "B"}]), "stop").reply;
            assert_eq!(reply, Reply { text: "AB".into(), ..Reply::default() });
        }
        "reasoning_details in pieces" => {
            let pieces = [
                json!({"type": "reasoning.text", "index": 0, "text": "a", "signature": ""}),
                json!({"type": "reasoning.encrypted", "index": 1, "id": "x", "data": "1"}),
                json!({"type": "reasoning.text", "index": 0, "text": "b"}),
                json!({"type": "reasoning.text", "index": 0, "text": null, "signature": "s"}),
                json!({"type": "reasoning.encrypted", "index": 1, "id": "y", "data": "2"}),
            ];
            let reply = read_chat(pieces.iter().map(|it| json!({"reasoning_details": [it]})).collect(), "stop").reply;
            let sent = body(chat::body, &endpoint("openrouter", json!({})), "here", &[Message::Assistant(reply)]);
            let text = json!({"type": "reasoning.text", "index": 0, "text": "ab", "signature": "s"});
            assert_eq!(sent["messages"][1]["reasoning_details"], json!([text, pieces[1], pieces[4]]));
        }

        "a call in DSML" => {
            let invoke = "<M invoke name=\"t\">\n<M parameter name=\"s\" string=\"true\">a <b>\nc</M parameter>\n\
                <M parameter name=\"at\" string=\"false\">[1, 2]</M parameter>\n</M invoke>";
            for text in [format!("<M function_calls>\n{invoke}\n</M function_calls>"), format!("<M tool_calls>{invoke}"), invoke.into()] {
                ["｜DSML｜", "｜｜DSML｜｜ ", "|DSML|"].iter().for_each(|mark| is_a_call(&text.replace("M ", mark)));
            }
        }
        "a call as JSON in tags" => {
            is_a_call(&format!("<|python_tag|>{CALL}"));
            is_a_call(&format!("[TOOL_CALLS][{CALL}]"));
            is_a_call(&format!("<tool_call>\n```json\n{CALL}\n```\n</tool_call>"));
            is_a_call(&format!("<tool_call>\n{CALL}\n</tool_call>"));
            is_a_call(&format!("<tool_call>[{}]</tool_call>", CALL.replace("\\n", "\n")));
        }
        "a call in Qwen's XML" => is_a_call(
            "<tool_call>\n<function=t>\n<parameter=s>\na <b>\nc\n</parameter>\n<parameter=at>\n[1, 2]\n</parameter>\n</function>\n</tool_call>",
        ),
        "a call in GLM's tags" => is_a_call(
            "<tool_call>t\n<arg_key>s</arg_key><arg_value>a <b>\nc</arg_value>\n<arg_key>at</arg_key><arg_value>[1, 2]</arg_value></tool_call>",
        ),
        "a call as a name and JSON" => {
            let forms = [
                "<function=t>#</function>", "[TOOL_CALLS]t[ARGS]#", "<tool_call>t\n#\n</tool_call>",
                "<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>t<｜tool▁sep｜>#<｜tool▁call▁end｜><｜tool▁calls▁end｜>",
            ];
            forms.iter().for_each(|it| is_a_call(&it.replace('#', r#"{"s": "a <b>\nc", "at": [1, 2]}"#)));
        }
        "a call as bare or fenced JSON" => {
            is_a_call(&format!("{CALL}\n</tool_call>"));
            is_a_call(&CALL.replace("arguments", "parameters"));
            is_a_call(&format!("```json\n{CALL}\n```\n"));
            is_a_call(&format!("```\n[{}]\n```", CALL.replace("\\n", "\n")));
            is_a_call(&format!(r#"{{"type": "function", "function": {CALL}}}"#));
        }

        "a value inside a string" => {
            let once = r#"{"s": "1", "n": "2", "b": "True", "at": "[1, \"2\"]", "lines": "['a']"}"#;
            let meant = json!({"s": "1", "n": 2, "b": true, "at": [1, 2], "lines": ["a"]});
            assert_eq!([repaired(once), repaired(&json!(once).to_string())], [meant.clone(), meant]);
            assert_eq!(repaired("{\"s\": \"a\nb\",}"), json!({"s": "a\nb"}));
            assert_eq!([r#"{"at": [10+5, 64]}"#, r#"{"at": [20-5, 64]}"#].map(repaired), [Value::Null, Value::Null]);
            assert_eq!(repaired(r#"{"n": "many"}"#), json!({"n": "many"}));
            assert_eq!(repaired(r#"{"s": "half a prog"#), Value::Null, "an unfinished call is not completed");
        }
        "numbers without brackets" => assert_eq!(repaired(r#"{"at": "5, 64 -5.5"}"#), json!({"at": [5, 64, -5.5]})),
        "one value for a list" => assert_eq!(repaired(r#"{"lines": "say hi"}"#), json!({"lines": ["say hi"]})),
        "a number for a string" => assert_eq!(repaired(r#"{"s": 7}"#), json!({"s": "7"})),
        "a fraction for a whole number" => {
            assert_eq!([repaired(r#"{"n": 3.0}"#), repaired(r#"{"n": 3.5}"#)], [json!({"n": 3}), json!({"n": 3.5})]);
        }
        "arguments inside a call" => assert_eq!(repaired(r#"{"name": "t", "arguments": {"n": 1}}"#), json!({"n": 1})),
        other => panic!("no sample for the row: {other}"),
    }
}

#[test]
fn each_row_holds_for_its_sample() {
    for (name, _) in QUIRKS {
        println!("{name}");
        try_row(name);
    }
}

#[test]
fn every_phrase_is_in_the_case_in_which_it_is_looked_for() {
    for quirk in all() {
        if let Rejects(phrases, _)
        | RejectsOnce(phrases, _)
        | ErrorMeans(phrases, _)
        | FinishMeans(phrases, _) = quirk
        {
            assert!(phrases.iter().all(|it| it.to_lowercase() == *it), "{phrases:?}");
        }
    }
}
