//! `addon.protocol`: how the Python server's add-on is spoken to.

use serde::Deserialize;
use smart_default::SmartDefault;

/// The `addon` settings.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct AddonSettings {
    protocol: Dialect,
}

/// The names by which one release of the Python server's add-on marks its messages.
#[derive(Clone, Debug, PartialEq, SmartDefault, Deserialize)]
#[serde(default)]
pub struct Dialect {
    /// The script event of a request to the Python server's add-on.
    #[default("mcbeai:bridge_request")]
    pub bridge_message_id: String,
    /// The start of its answers.
    #[default("MCBEAI|RESP")]
    pub bridge_prefix: String,
    /// The start of a question from its panel.
    #[default("MCBEAI|UI_CHAT")]
    pub ui_chat_prefix: String,
    /// Its fake player.
    #[default("MCBEAI_TOOL")]
    pub bridge_tool_player_name: String,
    /// The script event of text for its panel.
    #[default("mcbeai:ai_resp")]
    pub ai_resp_message_id: String,
}

impl Dialect {
    fn newer() -> Self {
        Self {
            bridge_message_id: "mcbews:bridge_req".into(),
            bridge_prefix: "MCBEWS|BRIDGE".into(),
            ui_chat_prefix: "MCBEWS|UI_CHAT".into(),
            bridge_tool_player_name: "MCBEWS_BRIDGE".into(),
            ai_resp_message_id: "mcbews:text_resp".into(),
        }
    }

    pub fn is_newer(&self) -> bool {
        self.bridge_message_id.starts_with("mcbews:")
    }
}

impl AddonSettings {
    /// The operator's own, and then the two that were released.
    pub fn dialects(&self) -> [Dialect; 3] {
        [self.protocol.clone(), Dialect::default(), Dialect::newer()]
    }
}
