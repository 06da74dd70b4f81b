//! How the audit describes a tool, in the Python server's words. The gate judges effects instead.

use serde::Serialize;

/// A tool's purpose and risk in the audit.
#[derive(Clone, Copy)]
pub struct AuditLabel(pub Intent, pub Risk);

impl AuditLabel {
    /// For a tool that was written elsewhere.
    pub const UNKNOWN: Self = Self(Intent::Unknown, Risk::Unknown);
}

/// What a tool is for.
#[derive(Clone, Copy, Serialize)]
pub enum Intent {
    #[serde(rename = "改变世界")]
    Change,
    #[serde(rename = "通知展示")]
    Show,
    #[serde(rename = "查询世界")]
    ReadWorld,
    #[serde(rename = "查询知识")]
    LookUp,
    #[serde(rename = "系统信息")]
    System,
    #[serde(rename = "unknown")]
    Unknown,
}

/// How much harm a tool can do.
#[derive(Clone, Copy, Serialize)]
pub enum Risk {
    #[serde(rename = "低")]
    Low,
    #[serde(rename = "中")]
    Medium,
    #[serde(rename = "高")]
    High,
    #[serde(rename = "危险")]
    Dangerous,
    #[serde(rename = "unknown")]
    Unknown,
}
