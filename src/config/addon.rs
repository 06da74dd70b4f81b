//! `addon.protocol`: how the Python server's add-on is spoken to.

use serde::Deserialize;

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct AddonSettings {
    protocol: Dialect,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default)]
pub struct Dialect {
    pub bridge_message_id: String,
    pub bridge_prefix: String,
    pub ui_chat_prefix: String,
    pub bridge_tool_player_name: String,
    pub ai_resp_message_id: String,
}

impl Dialect {
    fn of(names: [&str; 5]) -> Self {
        let [
            bridge_message_id,
            bridge_prefix,
            ui_chat_prefix,
            bridge_tool_player_name,
            ai_resp_message_id,
        ] = names.map(String::from);
        Self {
            bridge_message_id,
            bridge_prefix,
            ui_chat_prefix,
            bridge_tool_player_name,
            ai_resp_message_id,
        }
    }

    fn newer() -> Self {
        Self::of([
            "mcbews:bridge_req",
            "MCBEWS|BRIDGE",
            "MCBEWS|UI_CHAT",
            "MCBEWS_BRIDGE",
            "mcbews:text_resp",
        ])
    }

    pub fn is_newer(&self) -> bool {
        self.bridge_message_id.starts_with("mcbews:")
    }
}

impl Default for Dialect {
    fn default() -> Self {
        Self::of([
            "mcbeai:bridge_request",
            "MCBEAI|RESP",
            "MCBEAI|UI_CHAT",
            "MCBEAI_TOOL",
            "mcbeai:ai_resp",
        ])
    }
}

impl AddonSettings {
    /// The operator's own, and then the two that were released.
    pub fn dialects(&self) -> [Dialect; 3] {
        [self.protocol.clone(), Dialect::default(), Dialect::newer()]
    }
}
