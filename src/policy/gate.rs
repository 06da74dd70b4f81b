//! The one place that decides whether something may happen to a world.

use crate::{
    bedrock::syntax,
    config::HarnessSettings,
    model::{Asker, Role, Text, text},
};

/// The operator's lists add to these. The last four would cut or move the connection.
const DENIED: &[&str] = &[
    "op",
    "deop",
    "stop",
    "whitelist",
    "allowlist",
    "permission",
    "ops",
    "wsserver",
    "connect",
    "closewebsocket",
    "enableencryption",
];

/// Something that a tool call is about to do.
#[derive(Clone, Debug)]
pub enum Effect {
    Command(String),
}

pub struct Gate {
    denied_roots: Vec<String>,
}

impl Gate {
    pub fn new(settings: &HarnessSettings) -> Self {
        let configured =
            settings.hard_deny_command_roots.iter().filter_map(|root| syntax::parse(root));
        let roots = configured.map(|it| it.bare_root().to_owned());
        Self { denied_roots: DENIED.iter().map(|&root| root.to_owned()).chain(roots).collect() }
    }

    pub fn check(&self, asker: &Asker, effect: &Effect) -> Result<(), Text> {
        let Effect::Command(line) = effect;
        let command = syntax::parse(line).ok_or_else(|| text!("denied-unparsed"))?;
        if self.denied_roots.iter().any(|root| root == command.bare_root()) {
            return Err(text!("denied-command", root = command.root));
        }
        if asker.role != Role::Admin {
            return Err(text!("admin-only"));
        }
        Ok(())
    }
}
