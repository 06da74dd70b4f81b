//! Tests of how files, variables and flags become a `Config`.

use serde_json::json;

use super::*;
use crate::model::Language;

fn resolve(document: Value, env: &str) -> Result<Config, String> {
    Config::resolve(Path::new("."), document, &Env::parse(env), &json!({}), None)
        .map_err(|it| it.render(Language::En))
}

fn warnings(config: &Config) -> Vec<String> {
    config.warnings.iter().map(|it| it.render(Language::En)).collect()
}

fn endpoint(config: &Config, name: &str) -> Endpoint {
    config.endpoints.iter().find(|it| it.name == name).unwrap().clone()
}

#[test]
fn the_first_provider_with_a_key_is_the_default() {
    for (env, expected) in [
        ("", "ollama"),
        ("DEEPSEEK_API_KEY=\nANTHROPIC_API_KEY=a", "anthropic"),
        ("ANTHROPIC_API_KEY=a\nOPENAI_API_KEY=o", "openai"),
    ] {
        assert_eq!(resolve(json!({}), env).unwrap().default_provider, expected);
    }
}

#[test]
fn a_named_provider_needs_only_its_key_and_does_not_displace_one_that_is_set_up() {
    for preset in PRESETS {
        let Some(variable) = preset.key_variable() else { continue };
        let config = resolve(json!({}), &format!("{variable}=k")).unwrap();
        assert_eq!(config.default_provider, preset.name);
        assert!(endpoint(&config, preset.name).model.is_some());
    }
    for (providers, expected) in [
        (json!({"own": {"base_url": "http://localhost:1"}}), "own"),
        (json!({"ollama": {"model": "qwen3"}}), "ollama"),
        (json!({"lmstudio": {}}), "lmstudio"),
    ] {
        let config = resolve(json!({"providers": providers}), "GEMINI_API_KEY=k").unwrap();
        assert_eq!(config.default_provider, expected);
    }
}

#[test]
fn a_vendors_name_at_another_address_gets_neither_its_key_nor_its_model() {
    let at = |url: &str| {
        let config =
            resolve(json!({"providers": {"qwen": {"base_url": url}}}), "DASHSCOPE_API_KEY=k");
        let qwen = endpoint(&config.unwrap(), "qwen");
        (qwen.key.is_some(), qwen.model.is_some())
    };
    assert_eq!(at("http://gpu:8000/v1"), (false, false));
    assert_eq!(at("https://dashscope-intl.aliyuncs.com/compatible-mode/v1"), (true, true));
}

#[test]
fn env_values_are_literal() {
    let env = Env::parse(
        "A = two words \r\nB=\"pa$s #1\"\r# C=no\nnonsense\nD=a=b\\c\nexport E='x y' # note",
    );
    let values = ["A", "B", "C", "D", "E"].map(|name| env.get(name));
    assert_eq!(values, [Some("two words"), Some("pa$s #1"), None, Some("a=b\\c"), Some("x y")]);
}

#[test]
fn a_line_of_env_that_may_be_a_slip_is_named_by_its_number() {
    let source =
        "A=\"x\" # note\r\n\r\nB=hunter2 # note\r\n# C\r\nD: hunter2\r\nset E=1\r\nF='a #b'";
    let env = Env::parse(source);
    assert_eq!(["A", "B", "F"].map(|name| env.get(name).unwrap()), ["x", "hunter2", "a #b"]);
    let warnings = warnings(&resolve(json!({}), source).unwrap());
    assert_eq!(warnings.len(), 2);
    for (warning, line) in warnings.iter().zip(["line 5", "line 6"]) {
        assert!(warning.contains(line) && !warning.contains("hunter2"), "{warning}");
    }
}

#[test]
fn settings_that_a_file_loses_draw_a_warning() {
    let folder = tempfile::tempdir().unwrap();
    for (source, words) in [
        (r#"{"server": {"port": 1, "host": "a", "port": 2}}"#, "server.port twice"),
        ("\r\n", "is empty"),
    ] {
        std::fs::write(folder.path().join(CONFIG_FILE), source).unwrap();
        let warnings = Config::load(folder.path(), &json!({})).unwrap().warnings;
        assert!(warnings.iter().any(|it| it.render(Language::En).contains(words)), "{warnings:?}");
    }
}

#[test]
fn variables_expand_inside_text_and_into_numbers_and_switches() {
    let document = json!({
        "server": {"port": "${PORT}"},
        "dev_mode": "${DEV}",
        "agent": {"system_prompt": "I am ${WHO}; ${ stays} ${}", "run_timeout": "2.5"},
    });
    let settings = resolve(document, "PORT=81\nDEV=true\nWHO=${PORT}").unwrap().settings;
    assert_eq!((settings.server.port, settings.dev_mode), (81, true));
    assert_eq!(settings.agent.system_prompt, "I am ${PORT}; ${ stays} ${}");
    assert_eq!(settings.agent.run_timeout.unwrap().0.as_millis(), 2500);
}

#[test]
fn a_wrong_value_is_named_by_its_path() {
    for (document, path) in [
        (json!({"server": {"port": 70000}}), "server.port"),
        (json!({"queue": {"llm_worker_count": 0}}), "queue.llm_worker_count"),
        (json!({"agent": {"run_timeout": -1}}), "agent.run_timeout"),
        (json!({"tools": {"dir": "D:\tools\new"}}), "tools.dir"),
        (json!({"logging": {"level": "LOUD"}}), "logging.level"),
        (json!({"auth": {"default_password": ""}}), "auth.default_password"),
        (json!({"providers": {"default": "nobody"}}), "providers.default"),
        (json!({"providers": {"mine": {"model": "m"}}}), "providers.mine.base_url"),
        (json!({"providers": {"openai": {"max_tokens": "many"}}}), "providers.openai.max_tokens"),
        (json!({"providers": {"openai": {"api_key": "two\nlines"}}}), "providers.openai.api_key"),
        (json!({"providers": {"openai": {"model": "${UNSET}"}}}), "providers.openai.model"),
    ] {
        let error = resolve(document, "").unwrap_err();
        assert!(error.contains(path), "{path}: {error}");
    }
}

#[test]
fn only_keys_that_neither_server_knows_draw_a_warning() {
    let document = json!({"agent": {"worker_poll_timeout": 1, "sytem_prompt": ""}, "providers": {"ollama": {"modle": "x"}}});
    let warnings = warnings(&Config::of(document));
    assert_eq!(warnings.len(), 2);
    assert!(warnings[0].contains("agent.sytem_prompt"));
    assert!(warnings[1].contains("providers.ollama.modle"));
}

#[test]
fn a_vendors_key_is_not_sent_to_another_address_unasked() {
    let gateway = json!({"providers": {"openai": {"base_url": "https://gateway.example/v1/"}}});
    let openai = endpoint(&resolve(gateway, "OPENAI_API_KEY=o").unwrap(), "openai");
    assert!(openai.key.is_none());
    assert_eq!((&*openai.api, &*openai.base_url), ("chat", "https://gateway.example/v1"));
    let official = endpoint(&resolve(json!({}), "OPENAI_API_KEY=o").unwrap(), "openai");
    assert_eq!(official.api, "responses");
}

#[test]
fn retired_models_give_way_to_their_successors() {
    for (provider, old, new, effort) in [
        ("deepseek", "deepseek-chat", "deepseek-flash", None),
        ("deepseek", "deepseek-reasoner", "deepseek-flash", Some("high")),
        ("anthropic", "claude-sonnet-4-20250514", "claude-sonnet-5-6", None),
        ("openai", "gpt-4o", "gpt-4o", None),
    ] {
        let config = Config::of(json!({"providers": {provider: {"model": old, "api_key": "k"}}}));
        let endpoint = endpoint(&config, provider);
        assert_eq!(endpoint.model.as_deref(), Some(new));
        assert_eq!(endpoint.reasoning_effort.as_deref(), effort);
        assert_eq!(config.warnings.len(), 1);
    }
}

#[test]
fn secrets_and_tokens_are_masked() {
    let config =
        resolve(json!({}), "WEBSOCKET_PASSWORD=open sesame\nOTHER_TOKEN=abcdefgh").unwrap();
    let masked =
        config.redactor.redact("open sesame /open%20sesame abcdefgh 用eyJa.eyJb.c-d eyJoy");
    assert_eq!(masked, "[REDACTED] /[REDACTED] [REDACTED] 用[REDACTED] eyJoy");
}

#[test]
fn the_example_files_load_without_a_warning() {
    let document = read_json(Path::new("config.example.json")).unwrap().unwrap();
    assert_eq!(resolve(document, include_str!("../../.env.example")).unwrap().warnings, []);
}

#[test]
fn the_python_servers_older_variables_are_honoured_or_named() {
    let source = "PORT=9000\nDEFAULT_PROVIDER=openai\nOPENAI_MODEL=mine\nOPENAI_BASE_URL=http://gateway/v1\nOPENAI_API_KEY=k\n\
                  STREAM_SENTENCE_MODE=False  # 分批\nLOG_LEVEL=DEBUG\nLLM_WORKER_COUNT=many\nDEV_MODE=true\nMCP_ENABLED=false\nQUEUE_MAX_SIZE=7";
    let document =
        json!({"logging": {"level": "INFO"}, "queue": {"max_size": "${QUEUE_MAX_SIZE}"}});
    let config = resolve(document, source).unwrap();
    let (settings, openai) = (&config.settings, &config.endpoints[1]);
    assert_eq!(settings.server.port, 9000);
    assert!(!settings.agent.stream_sentence_mode && !settings.dev_mode && openai.key.is_some());
    assert_eq!((&*config.default_provider, openai.model.as_deref()), ("openai", Some("mine")));
    assert_eq!(
        warnings(&config),
        [
            "LLM_WORKER_COUNT in .env has no effect. Its place is queue.llm_worker_count in config.json.",
            "LOG_LEVEL in .env has no effect. Its place is logging.level in config.json.",
            "DEV_MODE in .env has no effect. Its place is dev_mode in config.json."
        ]
    );
}

#[test]
fn dev_mode_listens_on_all_interfaces_only_by_the_flag() {
    let host = |written: &str, flags| {
        let document = json!({"dev_mode": true, "server": {"host": written}});
        let config =
            Config::resolve(Path::new("."), document, &Env::default(), &flags, None).unwrap();
        config.settings.server.host
    };
    assert_eq!(
        ["0.0.0.0", "::", "192.168.1.2"].map(|it| host(it, json!({}))),
        ["127.0.0.1", "127.0.0.1", "192.168.1.2"]
    );
    assert_eq!(host("::", json!({"server": {"host": "0.0.0.0"}})), "0.0.0.0");
}
