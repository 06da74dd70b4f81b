// What the panel says by itself. The server sends all else in the player's language.

/** Shown before any language is known. */
export const NOT_CONNECTED = "§cThe agent is not connected: the host must use /wsserver. 智能体未连接：请房主使用 /wsserver。";
export const NOT_RUNNING = "§cThe agent is not connected: the server's owner must start mcbe-agent. 智能体未连接：请服主启动 mcbe-agent。";

/** @type {Record<"en" | "zh", Record<string, string>>} */
export const WORDS = {
  en: {
    title: "AI agent",
    question: "Your question",
    ask: "Send",
    stop: "Stop",
    undo: "Undo the last build",
    approve: "Approve",
    deny: "Deny",
    refresh: "Show what is new",
    settings: "Conversations and settings",
    new: "New conversation",
    conversation: "Conversation",
    model: "Model",
    template: "Style of answers",
    context: "Remember this conversation",
    lang: "Language",
  },
  zh: {
    title: "AI 智能体",
    question: "你的问题",
    ask: "发送",
    stop: "停止",
    undo: "撤销上一次建造",
    approve: "同意",
    deny: "拒绝",
    refresh: "查看新内容",
    settings: "对话和设置",
    new: "新建对话",
    conversation: "对话",
    model: "模型",
    template: "回答风格",
    context: "记住这段对话",
    lang: "语言",
  },
};
