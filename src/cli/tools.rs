//! `tools list`, `tools new` and `tools test`.

use std::{io::Write, sync::Arc};

use super::{help, require_no_problems, say, warn};
use crate::{
    config::{Config, create_private, unwritable},
    locale::operator_language,
    minecraft::mend::mend,
    model::{Asker, PlayerId, PlayerName, Result, Role, ToolSpec, WorldId, failure, text},
    policy::{Effect, Gate},
    tools::{
        Registry,
        scripts::{Library, Request, Script},
    },
};

/// `tools new` writes the one of that name, and otherwise the first under the new name.
const EXAMPLES: [(&str, &str); 2] = [
    ("example_ping", include_str!("../../examples/tools/example_ping.js")),
    ("starter_kit", include_str!("../../examples/tools/starter_kit.js")),
];

/// A verb after `tools`.
#[derive(clap::Subcommand)]
pub enum Verb {
    #[command(about = help("cli-tools-list"))]
    List,
    #[command(about = help("cli-tools-new"))]
    New { name: String },
    #[command(about = help("cli-tools-test"))]
    Test {
        name: String,
        #[arg(value_name = "JSON", default_value = "{}")]
        arguments: String,
    },
}

pub async fn tools(config: &Config, verb: Verb) -> Result<()> {
    let dir = config.path(&config.settings.tools.dir);
    let mut library = Library::new(dir.clone());
    let problems = library.scan().await.unwrap_or_default();
    problems.iter().for_each(|it| warn(it.clone()));
    let named = |name: &str| {
        library.scripts().into_iter().find(|it| it.spec.name.eq_ignore_ascii_case(name))
    };
    match verb {
        Verb::List => {
            let names = Registry::new().names().collect::<Vec<_>>().join(", ");
            say(text!("tools-built-in", names = names));
            for it in library.scripts() {
                say(format!("{}\t{}\t{}", it.spec.name, it.file, it.spec.description));
            }
            require_no_problems(problems.len())
        }
        Verb::New { name } if name.is_empty() || ToolSpec::safe_name(&name) != name => {
            Err(failure!(Invalid, "script-bad-name"))
        }
        Verb::New { name } if named(&name).is_some() || Registry::new().spec(&name).is_some() => {
            Err(failure!(Conflict, "script-name-taken", file = format!("{name}.js"), name = name))
        }
        Verb::New { name } => {
            let path = dir.join(format!("{name}.js"));
            let (example, source) =
                EXAMPLES.into_iter().find(|(it, _)| *it == name).unwrap_or(EXAMPLES[0]);
            let source = source.replace(example, &name);
            create_private(&path)?.write_all(source.as_bytes()).map_err(unwritable(&path))?;
            say(text!("script-written", path = path.display(), name = name));
            Ok(())
        }
        Verb::Test { name, arguments } => {
            let problem = problems.iter().find(|it| it.to_string().contains(&name)).cloned();
            let missing = problem.unwrap_or(failure!(UnknownTool, "tool-unknown", name = name));
            test(config, named(&name).ok_or(missing)?, &arguments).await
        }
    }
}

/// A dry run as a host: each command is checked and printed, and none is sent anywhere.
async fn test(config: &Config, script: Arc<Script>, arguments: &str) -> Result<()> {
    let arguments = serde_json::from_str(arguments)
        .map_err(|error| failure!(BadArguments, "tool-bad-arguments", reason = error))?;
    script.check(&arguments)?;
    let player = PlayerName::new("Steve").ok_or_else(|| failure!(Internal, "turn-crashed"))?;
    let player_id = PlayerId { world: WorldId::of_host(&player), player: player.clone() };
    let asker = Asker::new(player_id, Role::Admin, operator_language());
    let gate = Gate::new(config);
    let pretend = |line: &str| {
        let line = mend(line.trim_start_matches('/'))?;
        gate.refuse_early(&asker, &[Effect::Command(line.clone())])?;
        say(format!("/{line}"));
        Ok(text!("command-done").to_string())
    };
    let serve = |request| {
        std::future::ready(match request {
            Request::Commands(lines) => {
                lines.iter().try_fold(String::new(), |_, line| pretend(line))
            }
            Request::Log(line) | Request::Event(line) => {
                say(line);
                Ok(String::new())
            }
        })
    };
    script.run(arguments, player.to_string(), serve).await.map(say)
}
