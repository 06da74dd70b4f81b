//! The providers that have a name of their own.

/// The company or program behind a provider, which decides some of its quirks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Vendor {
    DeepSeek,
    OpenAi,
    Anthropic,
    Ollama,
    Glm,
    Kimi,
    Qwen,
    OpenRouter,
    Gemini,
    LmStudio,
    Compatible,
}

impl Vendor {
    /// It runs on the operator's own machines, and needs no key.
    pub fn is_local(self) -> bool {
        matches!(self, Self::Ollama | Self::LmStudio)
    }

    /// Its name is the natural one for an endpoint of the operator's own that serves its open models.
    pub(super) fn lends_its_name(self) -> bool {
        matches!(self, Self::Glm | Self::Kimi | Self::Qwen | Self::OpenRouter | Self::Gemini)
    }
}

/// A provider that needs no setting but its key. What is empty is left to the operator.
#[derive(Clone, Copy)]
pub struct Preset<'a> {
    pub name: &'a str,
    pub(super) vendor: Vendor,
    /// The default, and then those of the vendor's other regions.
    pub(super) addresses: &'static [&'static str],
    key_variable: &'static str,
    pub(super) model: &'static str,
}

/// In the order in which a first run tries them.
#[rustfmt::skip]
pub const PRESETS: &[Preset<'static>] = &[
    Preset::new("deepseek", Vendor::DeepSeek, "DEEPSEEK_API_KEY", "deepseek-flash", &["https://api.deepseek.com"]),
    Preset::new("openai", Vendor::OpenAi, "OPENAI_API_KEY", "gpt-6-luna", &["https://api.openai.com/v1"]),
    Preset::new("anthropic", Vendor::Anthropic, "ANTHROPIC_API_KEY", "claude-sonnet-5-6", &["https://api.anthropic.com/v1"]),
    Preset::new("ollama", Vendor::Ollama, "", "", &["http://localhost:11434/v1"]),
    Preset::new("glm", Vendor::Glm, "GLM_API_KEY", "glm-5.3-flash", &["https://open.bigmodel.cn/api/paas/v4", "https://api.z.ai"]),
    Preset::new("kimi", Vendor::Kimi, "MOONSHOT_API_KEY", "kimi-k2.6", &["https://api.moonshot.cn/v1", "https://api.moonshot.ai"]),
    Preset::new("qwen", Vendor::Qwen, "DASHSCOPE_API_KEY", "qwen3.8-flash", &["https://dashscope.aliyuncs.com/compatible-mode/v1", "https://dashscope-intl.aliyuncs.com"]),
    Preset::new("openrouter", Vendor::OpenRouter, "OPENROUTER_API_KEY", "deepseek/deepseek-v4-flash", &["https://openrouter.ai/api/v1"]),
    Preset::new("gemini", Vendor::Gemini, "GEMINI_API_KEY", "gemini-3.5-flash-lite", &["https://generativelanguage.googleapis.com/v1beta/openai"]),
    Preset::new("lmstudio", Vendor::LmStudio, "", "", &["http://localhost:1234/v1"]),
];

impl<'a> Preset<'a> {
    const fn new(
        name: &'a str,
        vendor: Vendor,
        key_variable: &'static str,
        model: &'static str,
        addresses: &'static [&'static str],
    ) -> Self {
        Self { name, vendor, addresses, key_variable, model }
    }

    /// For an endpoint of the operator's own.
    pub(super) fn compatible(name: &'a str) -> Self {
        Self::new(name, Vendor::Compatible, "", "", &[])
    }

    /// Where its users make a key.
    pub fn key_page(self) -> Option<&'static str> {
        Some(match self.vendor {
            Vendor::DeepSeek => "https://platform.deepseek.com/api_keys",
            Vendor::OpenAi => "https://platform.openai.com/api-keys",
            Vendor::Anthropic => "https://platform.claude.com/settings/keys",
            Vendor::Glm => "https://open.bigmodel.cn/usercenter/apikeys",
            Vendor::Kimi => "https://platform.moonshot.cn/console/api-keys",
            Vendor::Qwen => "https://bailian.console.aliyun.com/?tab=model#/api-key",
            Vendor::OpenRouter => "https://openrouter.ai/settings/keys",
            Vendor::Gemini => "https://aistudio.google.com/apikey",
            Vendor::Ollama | Vendor::LmStudio | Vendor::Compatible => return None,
        })
    }

    pub fn key_variable(self) -> Option<&'static str> {
        Some(self.key_variable).filter(|it| !it.is_empty())
    }
}
