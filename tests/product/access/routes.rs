//! Every route, with every verb and every kind of credential.

use std::{collections::BTreeSet, fs, path::Path};

use futures_util::{StreamExt, stream};

use crate::support::*;

// A letter stands for each kind of credential:
// `-` none, `p` the password, `k` a friend's key, `g` a game's token, `r` a revoked token,
// `u` a token of the user in the path, `o` another user's, `w` the user's with a world and the workspace,
// `A` API_TOKEN, `c` the dashboard's cookie, `x` that cookie after logging out, `t` the trace page's cookie.
const ANYONE: &str = "-pkgruowAcxt";
const CALLERS: &str = "uowA";
const OWNER: &str = "uwA";

/// The verbs of a route, its pattern, and who gets in.
const SERVER: &[(&str, &str, &str)] = &[
    ("GET", "/health", ANYONE),
    ("GET", "/addon.mcpack", ANYONE),
    ("GET", "/openapi.json", ANYONE),
    ("GET", "/docs", ANYONE),
    ("GET", "/docs/", ANYONE),
    ("GET", "/docs/{name}", ANYONE),
    ("GET", "/.well-known/agent-card.json", ANYONE),
    ("GET", "/", ANYONE),
    ("POST", "/", CALLERS),
    ("POST", "/mcp", CALLERS),
    ("GET", "/version", CALLERS),
    ("GET", "/list-apps", CALLERS),
    ("GET", "/metrics", "A"),
    ("GET POST", "/approvals", "A"),
    ("GET", "/dedicated/links", "A"),
    ("POST", "/dedicated/pack", ""),
    ("POST", "/game-trial", "A"),
    ("POST", "/run", OWNER),
    ("POST", "/run_sse", OWNER),
    ("GET POST", "/apps/{app}/users/{user}/sessions", OWNER),
    ("GET POST PATCH DELETE", "/apps/{app}/users/{user}/sessions/{id}", OWNER),
    ("PATCH", "/apps/{app}/users/{user}/memory", OWNER),
    ("GET", "/dashboard", ANYONE),
    ("GET", "/dashboard/", ANYONE),
    ("GET", "/dashboard/assets/{name}", ANYONE),
    ("GET", "/dashboard/login", ANYONE),
    ("POST", "/dashboard/login", "A"),
    ("GET", "/dashboard/api/start", "c"),
    ("POST", "/dashboard/api/check", "c"),
    ("POST", "/dashboard/api/model", "c"),
    ("GET POST", "/dashboard/api/loopback", "c"),
    ("POST", "/dashboard/api/game-trial", "c"),
    ("GET POST", "/dashboard/api/settings", "c"),
    ("GET POST", "/dashboard/api/try", "c"),
    ("GET", "/dashboard/api/try-blocks", "c"),
    ("POST", "/dashboard/api/try-reset", "c"),
    ("GET", "/dashboard/api/approvals", "c"),
    ("GET", "/dashboard/api/live", "c"),
    ("GET", "/dashboard/api/usage", "c"),
    ("GET", "/dashboard/api/builds", "c"),
    ("GET", "/dashboard/api/picture", "c"),
    ("GET", "/dashboard/api/approval-picture", "c"),
    ("GET", "/dashboard/api/audit", "c"),
    ("GET", "/dashboard/api/traces", "c"),
    ("GET", "/dashboard/api/traces/{id}", "c"),
    ("GET", "/dashboard/api/health", "c"),
    ("GET", "/dashboard/api/config", "c"),
    ("GET POST", "/dashboard/api/blueprints", "c"),
    ("POST", "/dashboard/api/server-pack", "c"),
    ("POST", "/dashboard/api/role", "c"),
    ("POST", "/dashboard/api/decide", "c"),
    ("POST", "/dashboard/api/undo", "c"),
    ("POST", "/dashboard/api/role-all", "c"),
    ("POST", "/dashboard/api/undo-all", "c"),
    ("GET", "/dashboard/api/orders", "c"),
    ("POST", "/dashboard/api/cancel-order", "c"),
    ("GET", "/dashboard/api/class", "c"),
    ("GET", "/dashboard/api/class.csv", "c"),
    ("POST", "/dashboard/api/rules", "c"),
    ("POST", "/dashboard/logout", ANYONE),
];

const TRACE_SERVE: &[(&str, &str, &str)] = &[
    ("GET", "/", ANYONE),
    ("GET", "/index.html", ANYONE),
    ("GET", "/assets/{*name}", ANYONE),
    ("GET", "/login", ANYONE),
    ("POST", "/login", "A"),
    ("GET", "/api/traces", "At"),
    ("GET", "/api/traces/{id}", "At"),
    ("GET", "/api/health", "At"),
    ("GET", "/api/config", "At"),
    ("POST", "/logout", ANYONE),
];

fn patterns_in(folder: &Path) -> BTreeSet<String> {
    let of_file = |path: &Path| -> BTreeSet<String> {
        let source = fs::read_to_string(path).unwrap();
        let mounts = [".nest(", ".nest_service(", ".route_service(", ".fallback"];
        let known = [r#".nest("/dashboard","#, ".fallback(not_found)"];
        let count = |all: &[&str]| all.iter().map(|it| source.matches(it).count()).sum::<usize>();
        assert_eq!(count(&mounts), count(&known), "this test cannot read the routes of {path:?}");
        // A pattern is a string, or a constant of the same file.
        let pattern = |rest: &str| {
            let word = rest.split(',').next().unwrap().trim();
            let constant = source.split_once(&format!("const {word}: &str = "));
            let literal = constant.map_or(word, |it| it.1);
            literal.strip_prefix('"').unwrap().split('"').next().unwrap().to_owned()
        };
        let documented =
            source.split("#[utoipa::path(").skip(1).map(|it| it.split_once("path =").unwrap().1);
        source.split(".route(").skip(1).chain(documented).map(pattern).collect()
    };
    let paths = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path());
    paths.flat_map(|it| if it.is_dir() { patterns_in(&it) } else { of_file(&it) }).collect()
}

#[test]
fn every_route_has_a_row() {
    let rows = || SERVER.iter().chain(TRACE_SERVE).map(|(_, pattern, _)| *pattern);
    let has_row =
        |prefix: &str, pattern: &str| rows().any(|it| it.strip_prefix(prefix) == Some(pattern));
    let (all, nested) =
        (patterns_in("src/doors/http".as_ref()), patterns_in("src/doors/http/dashboard".as_ref()));
    assert!(all.len() > 30);
    for pattern in &all {
        let is_nested = nested.contains(pattern) && has_row("/dashboard", pattern);
        assert!(has_row("", pattern) || is_nested, "{pattern} needs a row");
    }
}

#[tokio::test]
async fn the_openapi_document_describes_real_routes_well_enough_to_try_them() {
    let stage = Stage::new(json!({"language": "zh"})).await;
    let document = json_of(stage.request("GET /openapi.json")).await;
    assert_eq!(document["security"], json!([{"API_TOKEN": []}]));
    assert_eq!(document["components"]["securitySchemes"]["API_TOKEN"]["scheme"], "bearer");
    let mut count = 0;
    for (pattern, operations) in document["paths"].as_object().unwrap() {
        for (verb, operation) in operations.as_object().unwrap() {
            let verb = verb.to_uppercase();
            assert!(SERVER.iter().any(|it| it.1 == pattern && it.0.contains(&verb)), "{pattern}");
            assert!(!operation["summary"].as_str().unwrap().is_ascii(), "{operation}");
            assert!(operation["responses"]["200"]["content"].is_object(), "{operation}");
            let mut path = pattern.clone();
            for parameter in operation["parameters"].as_array().into_iter().flatten() {
                let [name, example] = ["name", "example"].map(|it| parameter[it].as_str().unwrap());
                path = path.replace(&format!("{{{name}}}"), example);
            }
            assert!(!path.contains('{'), "{verb} {path}");
            let example = &operation["requestBody"]["content"]["application/json"]["example"];
            assert_eq!(example.is_object(), verb.starts_with('P'), "{verb} {path}");
            count += 1;
        }
    }
    assert!(count >= 12);
}

/// Who gets in, or `None` if the route has no such verb.
async fn admitted(
    base: &str,
    verb: &str,
    path: &str,
    credentials: &[(char, String)],
) -> Option<String> {
    let (client, mut admitted) = (
        http_builder().redirect(reqwest::redirect::Policy::none()).build().unwrap(),
        String::new(),
    );
    let app = path.split('/').nth(2).filter(|_| path.starts_with("/apps")).unwrap_or("mcbe_agent");
    for (letter, secret) in credentials {
        let mut body = question(app, "s", "hi");
        merge(
            &mut body,
            json!({"code": secret, "stateDelta": {}, "connection": uuid::Uuid::nil(), "id": "0", "approve": false}),
        );
        // Each is offered in every place that takes one.
        let request = (client
            .request(verb.parse().unwrap(), format!("{base}{path}?lang=en&code=x")))
        .bearer_auth(secret)
        .header("cookie", format!("mcbe_agent_dashboard={secret}; mcbe_agent_traces={secret}"))
        .header("origin", base);
        match request.json(&body).send().await.unwrap().status().as_u16() {
            405 => return None,
            401 | 403 | 429 => {}
            _ => admitted.push(*letter),
        }
    }
    Some(admitted)
}

#[tokio::test]
async fn each_route_admits_exactly_those_in_its_row() {
    // The throttle would hold a shorter secret for a while.
    let (token, password) = ("t".repeat(32), "p".repeat(32));
    let config = json!({"workspace": {"dir": "."}, "auth": {"api_token": token, "default_password": password}});
    let stage = Stage::new(config).await;
    let (_viewer, viewer_url) = stage.folder.serve_traces().await;
    let (server, viewer_url) =
        (format!("http://{}", stage.bare_address()), viewer_url.trim_end_matches('/'));
    let cookie = async |page: &str| {
        let response = http()
            .post(format!("{page}/login"))
            .json(&json!({"code": token}))
            .send()
            .await
            .unwrap();
        response.headers()["set-cookie"]
            .to_str()
            .unwrap()
            .split(['=', ';'])
            .nth(1)
            .unwrap()
            .to_owned()
    };
    let dashboard = format!("{server}/dashboard");
    let invited = stage.folder.run(&["invite", "Lee"]).await.1;
    let key = invited.lines().next().unwrap().rsplit('/').next().unwrap();
    let credentials = [
        ('-', String::new()),
        ('p', password),
        ('k', key.to_owned()),
        ('g', stage.token(&[]).await),
        ('r', stage.token(&["--user", "u"]).await),
        ('u', stage.token(&["--user", "u"]).await),
        ('o', stage.token(&["--user", "other"]).await),
        ('w', stage.token(&["--user", "u", "--world", "Alex", "--workspace"]).await),
        ('A', token.clone()),
        ('c', cookie(&dashboard).await),
        ('x', cookie(&dashboard).await),
        ('t', cookie(viewer_url).await),
    ];
    assert!(stage.folder.run(&["token", "--revoke", &credentials[4].1]).await.0);
    let ended = format!("mcbe_agent_dashboard={}", credentials[10].1);
    assert_eq!(stage.in_dashboard(&ended, "POST /dashboard/logout", json!({})).await.0, 200);

    for (base, rows) in [(&*server, SERVER), (viewer_url, TRACE_SERVE)] {
        let mut patterns: Vec<_> = rows.iter().map(|(_, pattern, _)| *pattern).collect();
        patterns.dedup();
        let mut cases = Vec::new();
        for pattern in patterns {
            for verb in ["GET", "PUT", "PATCH", "DELETE", "POST"] {
                let row = rows.iter().find(|(verbs, it, _)| *it == pattern && verbs.contains(verb));
                let path = pattern
                    .replace("{user}", "u")
                    .replace("{id}", "s")
                    .replace("{name}", "main.js")
                    .replace("{*name}", "main.js");
                cases.push((verb, path.replace("{app}", "mcbe_agent"), row.map(|it| it.2)));
                cases.extend(
                    path.contains("{app}")
                        .then(|| (verb, path.replace("{app}", "dev_agent"), row.map(|_| "wA"))),
                );
            }
        }
        // Logging out ends the cookies, so it comes last.
        for batch in cases.chunks(cases.len() - 5) {
            let check = async |(verb, path, expected): &(&str, String, Option<&str>)| {
                assert_eq!(
                    admitted(base, verb, path, &credentials).await.as_deref(),
                    *expected,
                    "{verb} {path}"
                );
            };
            stream::iter(batch).for_each_concurrent(32, check).await;
        }
    }
}
