//! A world's `world_behavior_packs.json`. Other packs' entries keep their order, layout and comments.

use std::path::Path;

use jsonc_parser::cst::{CstArray, CstNode, CstRootNode};
use serde_json::Value;

use crate::{
    config::{cst_input, parse_json, read_text},
    model::{Result, failure},
};

/// The packs that a world loads.
pub struct PackList {
    root: CstRootNode,
    packs: CstArray,
    pub is_changed: bool,
}

fn entry_in(node: &CstNode) -> Value {
    parse_json(Path::new(""), &node.to_string()).unwrap_or_default()
}

fn id_of(entry: &Value) -> String {
    entry["pack_id"].as_str().unwrap_or_default().to_lowercase()
}

impl PackList {
    /// A world with no packs may have no file, an empty one, or `null`.
    pub fn read(path: &Path) -> Result<Self> {
        let source = read_text(path)?.filter(|it| !["", "null"].contains(&it.trim()));
        let root = CstRootNode::parse(source.as_deref().unwrap_or("[]\n"), &Default::default())
            .map_err(|error| {
                failure!(Invalid, "file-not-json", path = path.display(), reason = error)
            })?;
        let packs = root
            .array_value()
            .ok_or_else(|| failure!(Invalid, "bds-bad-list", path = path.display()))?;
        Ok(Self { root, packs, is_changed: false })
    }

    pub fn has(&self, entry: &Value) -> bool {
        self.packs.elements().iter().any(|it| entry_in(it) == *entry)
    }

    pub fn is_empty(&self) -> bool {
        self.packs.elements().is_empty()
    }

    /// Lists a pack, in place of any other version of it.
    pub fn put(&mut self, entry: &Value) {
        if !self.has(entry) {
            self.take(entry);
            self.packs.append(cst_input(entry));
            self.is_changed = true;
        }
    }

    /// Removes every version of a pack, and returns the entry that it had.
    pub fn take(&mut self, entry: &Value) -> Option<Value> {
        let mut taken = None;
        for node in
            self.packs.elements().into_iter().filter(|it| id_of(&entry_in(it)) == id_of(entry))
        {
            (taken, self.is_changed) = (Some(entry_in(&node)), true);
            node.remove();
        }
        taken
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.root.to_string().into_bytes()
    }
}
