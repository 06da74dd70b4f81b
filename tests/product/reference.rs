//! The generated pages of `docs/reference`. Each test makes one from the source and compares it.
//!
//! The source is read as text, in the layout that rustfmt gives it, so the binary holds nothing for this.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
    sync::LazyLock,
};

use crate::support::*;

const UPDATE: &str = "UPDATE_DOCS=1 cargo test --test product reference";

/// Each file under `src` by its path, without its unit tests.
static SOURCES: LazyLock<BTreeMap<String, String>> = LazyLock::new(|| {
    let (mut sources, mut paths) = (BTreeMap::new(), vec![Path::new("src").to_owned()]);
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(fs::read_dir(path).unwrap().map(|it| it.unwrap().path()));
        } else if path.extension().is_some_and(|it| it == "rs" || it == "ftl")
            && !path.ends_with("tests.rs")
        {
            let source = fs::read_to_string(&path).unwrap().replace('\r', "");
            let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
            sources.insert(path.to_str().unwrap().replace('\\', "/"), code.to_owned());
        }
    }
    sources
});

fn sources_in(folder: &str) -> impl Iterator<Item = &'static str> {
    SOURCES.iter().filter(move |(path, _)| path.starts_with(folder)).map(|(_, it)| it.as_str())
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> Option<&'a str> {
    Some(text.split_once(start)?.1.split_once(end)?.0)
}

fn strings_in(code: &str) -> impl Iterator<Item = &str> {
    code.split('"').skip(1).step_by(2)
}

/// The names as a list of code spans.
fn spans(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    names.into_iter().map(|it| format!("`{}`", it.as_ref())).collect::<Vec<_>>().join(", ")
}

fn row(cells: &[&str]) -> String {
    let cells: String = cells.iter().map(|it| format!("|{} ", it.replace('|', "\\|"))).collect();
    cells.trim_end().to_owned() + if cells.ends_with("| ") { "|\n" } else { "\n" }
}

fn table(heading: &str, columns: &[&str]) -> String {
    format!("\n## {heading}\n\n{}{}\n", row(columns), "|---".repeat(columns.len()))
}

fn check_page(name: &str, source: &str, body: &str) {
    let path = format!("docs/reference/{name}.md");
    let page = format!("<!-- Generated from {source} by `{UPDATE}`. Do not edit. -->\n{body}");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, &page).unwrap();
    }
    let written = fs::read_to_string(&path).unwrap_or_default().replace('\r', "");
    assert!(written == page, "{path} is out of date. Run: {UPDATE}");
}

/// A line of code, with the doc comment and the attributes above it.
#[derive(Default)]
struct Item {
    doc: String,
    attributes: String,
    /// From the line to the end of the text.
    code: &'static str,
}

fn items(mut code: &'static str) -> Vec<Item> {
    let (mut items, mut item) = (Vec::new(), Item::default());
    while let Some((line, rest)) = code.split_once('\n') {
        match line.trim() {
            doc if doc.starts_with("///") => item.doc = format!("{}{}", item.doc, &doc[3..]),
            attribute if attribute.starts_with("#[") => item.attributes += attribute,
            comment if comment.starts_with("//") => {}
            _ => {
                let Item { doc, attributes, .. } = std::mem::take(&mut item);
                items.push(Item { doc: doc.trim().into(), attributes, code: code.trim_start() });
            }
        }
        code = rest;
    }
    items
}

/// The expression of the constant `NAME` or `Type::NAME`, looked for in `near` first.
fn constant(path: &str, near: &'static str) -> Option<&'static str> {
    let (owner, name) = path.rsplit_once("::").unwrap_or(("Self", path));
    let is_owner = |it: &&str| {
        owner == "Self"
            || owner.starts_with(char::is_lowercase)
            || it.contains(&format!("impl {owner} "))
    };
    let mut files = [near].into_iter().chain(sources_in("src")).filter(is_owner);
    let declaration = files.find_map(|it| between(it, &format!("const {name}:"), ";\n"))?;
    Some(declaration.split_once('=')?.1.trim())
}

/// The value of a literal, a shift, a product or a constant.
fn number(expression: &str, near: &'static str) -> Option<f64> {
    if let Some((left, right)) = expression.split_once(" << ") {
        return Some(number(left, near)? * number(right, near)?.exp2());
    }
    if let Some((left, right)) = expression.split_once(" * ") {
        return Some(number(left, near)? * number(right, near)?);
    }
    expression.replace('_', "").parse().ok().or_else(|| number(constant(expression, near)?, near))
}

/// One key of `config.json`.
struct Setting {
    path: String,
    default: Value,
    meaning: String,
}

/// The attributes and the members of a struct or an enum in `src/config`.
fn config_type(keyword: &str, name: &str) -> Option<(String, Vec<Item>)> {
    let head = format!("{keyword} {name} {{\n");
    let is_it = |it: &Item| it.code.trim_start_matches("pub ").starts_with(&head);
    let item =
        sources_in("src/config").filter(|it| it.contains(&head)).flat_map(items).find(is_it)?;
    let body = &item.code[..=item.code.find("\n}")?];
    Some((item.attributes, items(body.split_once('\n')?.1)))
}

/// The JSON for what stands in a `#[default(…)]`.
fn written_default(expression: &str) -> Value {
    if let Some(string) = strings_in(expression).next() {
        return string.into();
    }
    let innermost = expression.trim_end_matches(".into()").replace(".into())", ")");
    let innermost = innermost.split(')').next().unwrap().rsplit('(').next().unwrap();
    match (innermost, number(innermost, ""), constant(innermost, "")) {
        ("true", ..) => true.into(),
        ("NonZeroU32::MIN", ..) => 1.into(),
        (_, Some(number), _) => serde_json::from_str(&number.to_string()).unwrap(),
        (.., Some(string)) if string.starts_with('"') => written_default(string),
        (named, ..) => match named.split_once("::") {
            Some((_, variant)) => variant.to_lowercase().into(),
            None => panic!("this test cannot read the default {expression}"),
        },
    }
}

/// The JSON for `Default::default()` of a type.
fn type_default(kind: &str) -> Value {
    if let Some((attributes, variants)) = config_type("enum", kind) {
        let variant = variants.iter().find(|it| it.attributes.contains("#[default]")).unwrap();
        let name = variant.code.split(',').next().unwrap();
        let is_lower = attributes.contains("lowercase");
        return if is_lower { name.to_lowercase() } else { name.to_uppercase() }.into();
    }
    match kind.split('<').next().unwrap() {
        "bool" => false.into(),
        "Option" => Value::Null,
        "Vec" => json!([]),
        "BTreeMap" | "Map" => json!({}),
        _ => panic!("give the setting of type {kind} a #[default(…)]"),
    }
}

/// Adds the keys of a struct. One that was `seen` at another path gets a single row.
fn add_settings(
    name: &str,
    prefix: &str,
    seen: &mut BTreeMap<String, String>,
    all: &mut Vec<Setting>,
) {
    let (struct_attributes, fields) = config_type("struct", name).unwrap();
    for Item { doc, attributes, code } in fields {
        let (field, kind) = between(&format!("^{code}"), "^", ",\n")
            .and_then(|it| it.trim_start_matches("pub ").split_once(": "))
            .map(|(field, kind)| (field.to_owned(), kind.to_owned()))
            .unwrap();
        let key = between(&attributes, "rename = \"", "\"").unwrap_or(&field);
        // `providers` reads its own map, with the names beside `default`.
        let path = format!("{prefix}{key}").replace("providers.named", "providers");
        let inner = kind.trim_end_matches('>').rsplit(['<', ' ']).next().unwrap();
        let is_section = config_type("struct", inner).is_some_and(|it| !it.0.contains("try_from"));
        if is_section && !seen.contains_key(inner) {
            let path = if kind.starts_with("BTreeMap") { path + ".<name>" } else { path };
            seen.insert(inner.to_owned(), path.clone());
            add_settings(inner, &format!("{path}."), seen, all);
            continue;
        }
        assert!(!doc.is_empty(), "the setting {path} needs a doc comment on {name}::{field}");
        let has_default = format!("{struct_attributes}{attributes}").contains("serde(default)");
        let (default, meaning) = match between(&attributes, "#[default(", ")]") {
            Some(expression) => (written_default(expression), doc),
            None if is_section => (json!({}), format!("{doc} Like `{}`.", seen[inner])),
            None if has_default || kind.starts_with("Option") => (type_default(&kind), doc),
            None => (Value::Null, doc),
        };
        all.push(Setting { path, default, meaning });
    }
}

fn settings() -> Vec<Setting> {
    let mut all = Vec::new();
    add_settings("Settings", "", &mut BTreeMap::new(), &mut all);
    all
}

fn variables(without_effect: &[&str]) -> String {
    let mut page = String::from("\n## Variables\n\nThey stand in `.env` or the environment.\n");
    let presets = constant("PRESETS", "").unwrap().lines();
    let keys = presets.filter_map(|it| strings_in(it).nth(1)).filter(|it| !it.is_empty());
    page += &format!("\nThe keys of the [built-in providers](providers.md): {}.\n", spans(keys));
    let of_flags = sources_in("src/cli").flat_map(items).filter_map(|it| {
        let variable = between(&it.attributes, "env = \"", "\"")?;
        Some(format!("`{variable}` (`--{}`)", it.code.split(':').next()?))
    });
    page += &format!(
        "\nIn the environment only, for flags: {}.\n",
        of_flags.collect::<Vec<_>>().join(", ")
    );
    for item in sources_in("src/config").flat_map(items) {
        let declaration = item.code.split_once('=').unwrap_or_default();
        if !item.code.starts_with("const ") || !declaration.0.contains("(&str, &str)") {
            continue;
        }
        let strings: Vec<_> = strings_in(declaration.1.split("];").next().unwrap()).collect();
        let entry = |pair: &[&str]| match without_effect.contains(&pair[1]) {
            true => format!("`{}` (no effect)", pair[0]),
            false => format!("`{}` (`{}`)", pair[0], pair[1]),
        };
        let entries: Vec<_> = strings.chunks(2).map(entry).collect();
        page += &format!("\n{}\n{}.\n", item.doc, entries.join(", "));
    }
    page
}

#[test]
fn the_page_of_settings_is_current() {
    let mut page = String::from(
        "# Settings\n\nEvery key of `config.json` is optional. Times are in seconds, and an empty default \
         is `null`.\n[Configuration](configuration.md) explains the files.\n",
    );
    let mut sections: Vec<(String, String)> = Vec::new();
    for Setting { path, default, meaning } in settings() {
        let (heading, key) = match path.split_once('.') {
            Some((section, key)) => (format!("`{section}`"), key),
            None => ("Top level".into(), &*path),
        };
        let default = if default.is_null() { String::new() } else { format!("`{default}`") };
        let row = row(&[&spans([key]), &default, &meaning]);
        match sections.iter_mut().find(|it| it.0 == heading) {
            Some((_, rows)) => *rows += &row,
            None => sections.push((heading, row)),
        }
    }
    for (heading, rows) in sections {
        page += &(table(&heading, &["Key", "Default", "Meaning"]) + &rows);
    }
    let without_effect: Vec<_> = strings_in(constant("WITHOUT_EFFECT", "").unwrap()).collect();
    page += "\n## Keys without effect\n\nThe Python server's files may hold these, which change nothing:\n";
    page += &format!("{}.\n{}", spans(&without_effect), variables(&without_effect));

    let is_variable =
        |it: &&str| it.contains('_') && it.chars().all(|c| c.is_ascii_uppercase() || c == '_');
    let lines = sources_in("src/config").flat_map(str::lines);
    for name in lines.flat_map(strings_in).filter(is_variable) {
        // The newer add-on's fake player only looks like one.
        assert!(page.contains(name) || name == "MCBEWS_BRIDGE", "{name} is not on the page");
    }
    check_page("settings", "`src/config`", &page);
}

/// The page is read from the source's text, so the binary must agree with it.
#[tokio::test]
async fn the_binary_accepts_each_listed_key_with_its_default() {
    let mut config = json!({});
    for Setting { path, default, .. } in settings() {
        let needs_more = ["server.tls", "worlds", "prices", "adapters.named", "minecraft.commands"];
        if !needs_more.iter().any(|it| path.starts_with(it)) {
            let path = path.replace("<name>", "ollama");
            *path.split('.').fold(&mut config, |it, key| &mut it[key]) = default;
        }
    }
    let folder = Folder::new();
    let bare = folder.run(&["info"]).await;
    folder.write("config.json", config.to_string());
    assert_eq!(folder.run(&["info"]).await, (true, bare.1));
}

fn chat_commands() -> String {
    let topics = sources_in("src/chat").find_map(|it| between(it, "enum Topic {", "\n}")).unwrap();
    let declarations = sources_in("src/chat").flat_map(|it| it.split("\ncommand! {").skip(1));
    let mut heads: Vec<_> = declarations.map(|it| it.split(']').next().unwrap()).collect();
    heads.sort_by_key(|it| topics.find(&format!("{},", it.split(',').nth(1).unwrap())).unwrap());
    assert!(heads.len() > 30);
    let mut page = table("Chat", &["After `AGENT` or `AI`", "Alone", "Help"]);
    for head in heads {
        let mut strings = strings_in(head);
        let key = format!("\n{} = ", strings.next().unwrap());
        let help = sources_in("src/locale/en").find_map(|it| between(it, &key, "\n")).unwrap();
        let help = help.replace("{\"", "").replace("\"}", "");
        let help = match help.split_once("- ").unwrap() {
            ("", meaning) => meaning.to_owned(),
            (arguments, meaning) => format!("`{}`: {meaning}", arguments.trim()),
        };
        let (after, alone): (Vec<_>, Vec<_>) = strings.partition(|it| it.starts_with("AGENT "));
        page += &row(&[&spans(after.iter().map(|it| &it["AGENT ".len()..])), &spans(alone), &help]);
    }
    page
}

/// The first column of each entry in one part of `--help`, such as `-o, --output <FILE>`.
fn help_entries<'a>(help: &'a str, part: &str) -> impl Iterator<Item = &'a str> {
    let lines = help.split_once(part).unwrap_or_default().1.lines().skip(1);
    let entries = lines.take_while(|it| !it.is_empty()).filter(|it| !it.starts_with("       "));
    entries.map(|it| it.trim().split("  ").next().unwrap())
}

#[tokio::test]
async fn the_page_of_commands_is_current() {
    let mut page = String::from(
        "# Commands\n\nAsk with `@ai <question>`. [Chat](chat.md) explains the commands' arguments.\n",
    );
    page += &(chat_commands() + &table("Command line", &["`mcbe-agent`", "Flags", "Does"]));
    let (folder, mut waiting) = (Folder::new(), vec![Vec::new()]);
    while let Some(verb) = waiting.pop() {
        let words: Vec<&str> = verb.iter().map(String::as_str).chain(["-h"]).collect();
        let help = folder.run(&words).await.1;
        let inner: Vec<_> = help_entries(&help, "Commands:").filter(|it| *it != "help").collect();
        waiting.extend(inner.iter().rev().map(|it| [&verb[..], &[it.to_string()]].concat()));
        if inner.is_empty() {
            let usage: Vec<_> =
                verb.iter().map(String::as_str).chain(help_entries(&help, "Arguments:")).collect();
            let flags = help_entries(&help, "Options:")
                .filter_map(|it| it.split(' ').find(|it| it.starts_with("--")))
                .filter(|it| !["--dir", "--help"].contains(it));
            page += &row(&[&spans([usage.join(" ")]), &spans(flags), help.lines().next().unwrap()]);
        }
    }
    page += "\nEvery verb takes `--dir`, and `--help` explains its flags.\n";
    check_page("commands", "`src/chat/commands` and `--help`", &page);
}

/// A whole number with commas, or a fraction as it is.
fn grouped(number: f64) -> String {
    match number as u64 {
        whole @ 1000.. => format!("{},{:03}", grouped((whole / 1000) as f64), whole % 1000),
        _ => number.to_string(),
    }
}

/// The value in the largest unit that divides it.
fn in_units(value: f64, units: &[(f64, &str)], smallest: &str) -> String {
    let unit = units.iter().find(|(size, _)| value > 0.0 && value % size == 0.0);
    let (size, name) = unit.copied().unwrap_or((1.0, smallest));
    format!("{}{name}", grouped(value / size))
}

fn limit_value(meaning: &str, declaration: &str, file: &'static str) -> Option<String> {
    let (name, expression) = declaration.split_once('=')?;
    let expression = expression.trim();
    let scales = [("millis", 0.001), ("secs", 1.0), ("mins", 60.0), ("hours", 3600.0)];
    for (unit, seconds) in scales {
        if let Some(count) = between(expression, &format!("Duration::from_{unit}("), ")") {
            let value = (number(count, file)? * seconds * 1000.0).round() / 1000.0;
            let units = [(31_536_000.0, " y"), (86_400.0, " d"), (3600.0, " h"), (60.0, " min")];
            return Some(in_units(value, &units, " s"));
        }
    }
    let is_bytes = meaning.contains("bytes") || name.contains("BYTES");
    let units = if is_bytes { &[(1_048_576.0, " MiB"), (1024.0, " KiB")][..] } else { &[] };
    Some(in_units(number(expression, file)?, units, ""))
}

/// The heading for the limits in a file. A part that is not listed goes by its folder.
fn part_of(path: &str) -> &str {
    let headings = [
        ("agent", "Turns"),
        ("broker", "Queue and cluster"),
        ("build", "Building"),
        ("chat", "Chat"),
        ("cli", "Command line"),
        ("config", "Configuration"),
        ("doors/adapter", "Adapters"),
        ("doors/dedicated", "Dedicated servers"),
        ("doors/http", "HTTP"),
        ("doors/wsserver/bridge", "Add-on"),
        ("doors/wsserver", "Game connection"),
        ("llm", "Models"),
        ("minecraft", "Names and commands"),
        ("model", "Names and commands"),
        ("net", "Models"),
        ("observe", "Logs, audit and traces"),
        ("orders", "Standing orders"),
        ("policy", "Logins and approvals"),
        ("script", "Tools"),
        ("store", "Storage"),
        ("tools/orders", "Standing orders"),
        ("tools", "Tools"),
        ("world", "Worlds and companions"),
    ];
    let path = path.trim_start_matches("src/");
    let heading = headings.iter().find(|(folder, _)| path.starts_with(folder));
    heading.map_or_else(|| path.rsplit_once('/').map_or(path, |it| it.0), |it| it.1)
}

#[test]
fn the_page_of_limits_is_current() {
    let (mut parts, mut rows) = (BTreeMap::<_, String>::new(), BTreeSet::new());
    for (path, file) in SOURCES.iter().filter(|it| it.1.contains("/// Limit: ")) {
        for Item { doc, code, .. } in items(file) {
            let Some(doc) = doc.strip_prefix("Limit: ") else { continue };
            // What follows the first sentence is for readers of the code.
            let meaning = doc.split(". ").next().unwrap().trim_end_matches('.');
            let meaning = meaning.strip_prefix("the ").unwrap_or(meaning);
            let declaration = code.split(";\n").next().unwrap();
            let value = limit_value(meaning, declaration, file)
                .unwrap_or_else(|| panic!("{path}: this test cannot read `{declaration}`"));
            let row = row(&[meaning, &value]);
            if rows.insert((part_of(path), row.clone())) {
                *parts.entry(part_of(path)).or_default() += &row;
            }
        }
    }
    let mut page = String::from(
        "# Limits\n\nThese are fixed in the server's source. [Settings](settings.md) has those that you can change.\n",
    );
    for (heading, rows) in parts {
        page += &(table(heading, &["Limit", "Value"]) + &rows);
    }
    check_page("limits", "the `/// Limit:` comments in `src`", &page);
}

#[test]
fn a_limit_is_shown_in_a_readable_unit() {
    for (meaning, expression, shown) in [
        ("bytes of a body", "16 << 10", "16 KiB"),
        ("bytes of a line", "400", "400"),
        ("cells of a box", "1 << 20", "1,048,576"),
        ("wait", "Duration::from_millis(2500)", "2.5 s"),
        ("wait", "Duration::from_secs(15 * 60)", "15 min"),
    ] {
        assert_eq!(limit_value(meaning, &format!("A = {expression}"), "").unwrap(), shown);
    }
}
