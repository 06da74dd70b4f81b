//! Audit, traces, metrics and the dashboard's door. `tests/node/dashboard.test.js` has its pages.

use crate::support::*;

pub const AUDIT: &str = "logs/runtime_harness_tools.jsonl";
const TRACES: &str = "logs/agent_traces.jsonl";

pub async fn lines(stage: &Stage, file: &str, last: &str) -> Vec<Value> {
    eventually(
        || format!("{last} in {}", stage.folder.read(file)),
        || stage.folder.read(file).contains(last) && stage.folder.read(file).ends_with('\n'),
    )
    .await;
    stage.folder.read(file).lines().map(|it| serde_json::from_str(it).unwrap()).collect()
}

#[tokio::test]
async fn every_call_is_audited_and_counted_without_words_or_secrets() {
    let stage = Stage::new(json!({"agent": {"agent_trace_enabled": true}})).await;
    let world = stage.join(&["Alex"]).await;
    let run = |command: &str| ("run_minecraft_command", json!({"command": command}));
    let calls = [
        run(&format!("title Alex title {}{API_KEY}", "x".repeat(95))),
        run("op Sam"),
        run("give Nobody bread"),
        ("remember", json!({"fact": "plum"})),
        ("made_up", json!({"api_key": "plum"})),
    ];
    stage.ask(&world, "Alex", "my plum", [Reply::calls(&calls), Reply::ending("A plum.")]).await;
    world.types("Alex", "cmd time set day", "1000").await;

    let audit = lines(&stage, AUDIT, "time set day").await;
    assert_eq!(
        audit.iter().map(|it| it["error_kind"].clone()).collect::<Value>(),
        json!([null, "DENIED", "PERMANENT", null, "INVALID_ARGUMENT", null])
    );
    assert_eq!(audit[0]["run_id"], lines(&stage, TRACES, "trace.completed").await[0]["trace_id"]);
    let both = stage.folder.read(AUDIT) + &stage.folder.read(TRACES);
    assert!(!both.contains("plum") && !both.contains(&API_KEY[..8]));

    assert_eq!(stage.request("GET /metrics").send().await.unwrap().status(), 401);
    let metrics = stage
        .request("GET /metrics")
        .bearer_auth(API_TOKEN)
        .send()
        .await
        .unwrap()
        .text()
        .await
        .unwrap();
    let expected = [
        r#"turns_total{outcome="completed"} 1"#,
        r#"tokens_total{provider="deepseek",kind="cache_read"} 800"#,
        r#"tool_calls_total{tool="unknown",outcome="failed"} 1"#,
        "first_sentence_seconds_count 1",
        "queue_depth 0",
        "connections 1",
    ];
    expected.iter().for_each(|line| assert!(metrics.contains(line), "{line} in {metrics}"));

    stage.model.script([Reply::text("- Check the commands.\n- Ask less.")]);
    let report: Value =
        serde_json::from_str(&stage.folder.run(&["runtime-harness", "analyze", "--json"]).await.1)
            .unwrap();
    assert_eq!(
        [&report["totals"], &report["suggestions"]],
        [&json!({"calls": 6, "failures": 2}), &json!(["Check the commands.", "Ask less."])]
    );
    assert_eq!(audit[1]["status"], "denied");
    assert!(
        ["Alex", "Nobody"].iter().all(|it| !stage
            .model
            .requests()
            .pop()
            .unwrap()
            .transcript()
            .contains(it))
    );
}

#[tokio::test]
async fn speech_is_left_out_and_a_call_stopped_at_its_approval_is_recorded() {
    let stage = Stage::new(json!({})).await;
    let world = stage.join(&["Alex"]).await;
    world.types("Alex", "cmd say my plum", "").await;
    lines(&stage, AUDIT, "say …").await;
    stage.model.script([Reply::run("kill @e")]);
    world.types("Alex", "@ai go", "AGENT approve or").await;
    world.types("Alex", "AGENT stop", "").await;
    let stopped = lines(&stage, AUDIT, "kill @e").await.remove(1);
    assert_eq!(
        [&stopped["error_kind"], &stopped["result"]["external_state_unknown"]],
        ["CANCELLED", "false"]
    );
}

#[tokio::test]
async fn a_trace_has_an_attempt_for_each_approval_and_is_served_read_only() {
    let stage = Stage::new(
        json!({"agent": {"agent_trace_enabled": true, "agent_trace_include_content": true}}),
    )
    .await;
    let world = stage.join(&["Alex"]).await;
    stage.model.script([Reply::run("kill @e")]);
    world.types("Alex", "@ai my plum", "AGENT approve or").await;
    world.types("Alex", "AGENT approve", LAST_WORDS).await;
    let id =
        lines(&stage, TRACES, "trace.completed").await[0]["trace_id"].as_str().unwrap().to_owned();
    assert_eq!(lines(&stage, AUDIT, "kill @e").await[0]["decided_by"], "Alex");
    let detail: Value =
        serde_json::from_str(&stage.folder.run(&["trace", "show", &id, "--json"]).await.1).unwrap();
    assert_eq!(
        [&detail["attempts"][0]["status"], &detail["approvals"][1]["attributes"]["tool_name"]],
        ["suspended", "run_minecraft_command"]
    );
    stage.folder.write(TRACES, stage.folder.read(TRACES) + "{\"trace_id\": \"to");

    assert!(stage.folder.run(&["trace", "health"]).await.1.contains("malformed_lines: 1\n"));
    assert!(
        stage.folder.run(&["trace", "list", "--player", "Sam"]).await.1.contains("(no traces)")
    );
    assert!(
        stage.folder.run(&["trace", "show", &id]).await.1.contains("approval.decided")
            && !stage.folder.run(&["trace", "show", "x"]).await.0
    );

    let (_viewer, url) = stage.folder.serve_traces().await;
    let detail = json_of(http().get(format!("{url}api/traces/{id}")).bearer_auth(API_TOKEN)).await;
    assert_eq!(
        [&detail["summary"]["attempt_count"], &detail["tools"][0]["tool_args"]["command"]],
        [&json!(2), &json!("kill @e")]
    );
    assert!(detail["models"][0].to_string().contains("my plum"));
    let cases = [
        (http().post(format!("{url}api/traces")), 405),
        (http().get(format!("{url}api/traces/x")).bearer_auth(API_TOKEN), 404),
        (http().get(format!("{url}assets/..%2F.env")), 403),
        (http().get(format!("{url}api/traces")), 401),
    ];
    for (request, status) in cases {
        assert_eq!(request.send().await.unwrap().status(), status);
    }
}

#[tokio::test]
async fn the_dashboard_takes_only_its_own_cookie_and_changes_from_its_own_page() {
    let stage = Stage::new(json!({"dev_mode": true})).await;
    let world = stage.join(&["Alex", "Sam"]).await;
    let log_in = async |code: &str| {
        stage.request("POST /dashboard/login").json(&json!({"code": code})).send().await.unwrap()
    };
    assert_eq!(log_in(PASSWORD).await.status(), 401);
    let cookie = stage.cookie().await;
    let api_jwt = stage.token(&["--user", "u"]).await;
    let set = |role: &str| {
        stage
            .request("POST /dashboard/api/role?lang=en")
            .json(&json!({"world": "Alex", "player": "Sam", "role": role}))
    };
    let home = format!("http://{}", stage.bare_address());
    let cases = [
        (stage.request("GET /dashboard/api/traces"), 401),
        (
            stage
                .request("GET /dashboard/api/traces")
                .header("cookie", format!("mcbe_agent_dashboard={api_jwt}")),
            401,
        ),
        (stage.request("GET /version").bearer_auth(cookie.split_once('=').unwrap().1), 401),
        (set("member").header("cookie", &cookie), 403),
        (set("member").header("cookie", &cookie).header("origin", "http://127.0.0.1:1"), 403),
        (set("admin").header("cookie", &cookie).header("origin", &home), 409),
        (set("blocked").header("cookie", &cookie).header("origin", &home), 200),
    ];
    for (place, (request, status)) in cases.into_iter().enumerate() {
        assert_eq!(request.send().await.unwrap().status(), status, "case {place}");
    }
    world.types("Sam", "@ai hi", "blocked").await;

    world.types("Alex", "cmd list", "Online").await;
    let traces = json_of(stage.request("GET /dashboard/api/traces").header("cookie", cookie)).await;
    assert!(
        traces["count"] == 1 && stage.folder.read(TRACES).is_empty(),
        "with the journal off, traces stay in memory"
    );
}

#[tokio::test]
async fn why_a_turn_failed_outlasts_a_restart_in_both_languages_until_the_player_is_forgotten() {
    let mut stage =
        Stage::new(json!({"language": "en", "agent": {"agent_trace_include_content": true}})).await;
    let world =
        World::connect(&stage.address, mcbe_agent::sim::Options::with_players(&["Alex"])).await;
    stage.ask(&world, "Alex", "fine", [Reply::ending("Fine.")]).await;
    stage.model.script([Reply::run("say my own words"), Reply::status(402, "{}")]);
    world.types("Alex", "@ai my own words", "no balance").await;
    let file = "logs/failed_traces.jsonl";
    eventually(|| "the last event".into(), || stage.folder.read(file).contains("trace.failed"))
        .await;
    assert!(!stage.folder.read(file).contains("my own words"));
    let traces = async |stage: &Stage| {
        stage.in_dashboard(&stage.cookie().await, "GET /dashboard/api/traces", Value::Null).await.1
    };
    let before = traces(&stage).await;
    assert_eq!(before["count"], 2);

    stage.restart().await;
    let after = traces(&stage).await;
    assert_eq!(after["traces"], json!([before["traces"][0]]));
    let reason = &after["traces"][0]["reason"];
    assert!(
        reason["en"].as_str().unwrap().contains("no balance")
            && reason["zh"].as_str().unwrap().contains("余额不足")
    );
    stage.folder.run(&["forget", "--player", "Alex", "--yes"]).await;
    assert_eq!(traces(&stage).await["count"], 0);
}
