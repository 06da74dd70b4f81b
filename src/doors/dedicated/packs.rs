//! The packs of one server, with the keys and the modules that it needs.

use serde::Serialize;
use serde_json::{Value, json};

use crate::{
    config::Secret,
    doors::addon::{
        new_key,
        pack::{ENTRY, Files, Pack},
    },
};

/// The one file of a pack that differs from start to start.
pub const KEYS_FILE: &str = "scripts/keys.js";

/// What marks the console's lines as ours. They are new at each start, and no player sees them.
#[derive(Clone, Serialize)]
pub struct ConsoleKeys {
    pub down: String,
    /// It is never sent down, so that no echo of the console can hold it.
    pub up: String,
}

impl ConsoleKeys {
    pub fn random() -> Self {
        Self { down: new_key(), up: new_key() }
    }
}

/// Packs as files in a server's folder, and as the entries by which a world lists them.
#[derive(Default)]
pub struct ServerPacks {
    pub files: Files,
    pub entries: Vec<Value>,
}

/// Chat and companions need Beta APIs, and a pack that names their modules does not load without.
pub fn for_console(keys: &ConsoleKeys, has_beta: bool) -> ServerPacks {
    ServerPacks::new(("ConsoleLink", "console-link.js"), json!(keys), has_beta, &[])
}

pub fn for_rented_server(url: &str, key: &Secret) -> ServerPacks {
    let agent = json!({"url": url, "key": key.expose()});
    ServerPacks::new(("NetLink", "net-link.js"), agent, true, &["@minecraft/server-net"])
}

/// The folders of a server that are this pack's own.
pub fn folders_of(pack: Pack) -> [String; 2] {
    let module = &pack.manifest()["modules"][0]["uuid"];
    [
        format!("behavior_packs/{}", pack.name()),
        format!("config/{}", module.as_str().unwrap_or_default()),
    ]
}

/// How a world lists this pack.
pub fn entry_of(pack: Pack) -> Value {
    let header = &pack.manifest()["header"];
    json!({"pack_id": header["uuid"], "version": header["version"]})
}

impl ServerPacks {
    fn new((class, script): (&str, &str), link: Value, has_beta: bool, modules: &[&str]) -> Self {
        let (mut packs, chat_key) = (Self::default(), new_key());
        let crew = if has_beta {
            "import { Crew } from \"./crew.js\";"
        } else {
            "const Crew = undefined;"
        };
        let main = format!(
            "import {{ {class} }} from \"./{script}\";\nimport {{ start }} from \"./server.js\";\n{crew}\n\n\
             start(new {class}(KEYS.link), KEYS.chat, Crew);\n"
        );
        let gametest = has_beta.then_some("@minecraft/server-gametest");
        let modules: Vec<&str> = modules.iter().copied().chain(gametest).collect();
        packs.add(Pack::Server, &main, json!({"link": link, "chat": chat_key}), &modules);
        if has_beta {
            let main = "import { forwardChat } from \"./chat.js\";\n\nforwardChat(KEYS.chat);\n";
            packs.add(Pack::Chat, main, json!({"chat": chat_key}), &[]);
        }
        packs
    }

    fn add(&mut self, pack: Pack, main: &str, keys: Value, beta_modules: &[&str]) {
        let (mut manifest, mut files, [own, config]) =
            (pack.manifest(), pack.files(), folders_of(pack));
        let mut modules = manifest["dependencies"].as_array().cloned().unwrap_or_default();
        modules.extend(
            beta_modules.iter().map(|it| json!({"module_name": it, "version": "1.0.0-beta"})),
        );
        let allowed: Value = modules.iter().map(|it| it["module_name"].clone()).collect();
        manifest["dependencies"] = modules.into();
        let written = [
            ("manifest.json", format!("{manifest:#}\n")),
            (ENTRY, format!("import {{ KEYS }} from \"./keys.js\";\n{main}")),
            (KEYS_FILE, format!("export const KEYS = {keys};\n")),
        ];
        files.extend(written.map(|(name, text)| (name.to_owned(), text.into_bytes())));
        self.files.extend(files.into_iter().map(|(name, bytes)| (format!("{own}/{name}"), bytes)));
        // A server lets a script use only the modules that are named for it.
        let permissions = format!("{:#}\n", json!({"allowed_modules": allowed}));
        self.files.insert(format!("{config}/permissions.json"), permissions.into_bytes());
        self.entries.push(entry_of(pack));
    }
}
