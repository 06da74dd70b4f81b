## The audit report

audit-report =
    { $path }：{ $calls } 次工具调用，失败 { $failures } 次（{ $percent }%），平均 { $milliseconds } 毫秒。
    按风险：{ $risks }
audit-tool = { $tool }：调用 { $calls } 次，失败 { $failures } 次，平均 { $milliseconds } 毫秒（{ $reasons }）
advice-none = 没有需要特别注意的工具。
advice-failures = { $tool } 的 { $calls } 次调用中有 { $failures } 次失败：请查看失败原因。
advice-dangerous = { $tool } 是危险工具，被调用了 { $calls } 次：请查看是谁在调用。
advice-arguments = { $tool } 的失败多由参数引起：可以试试更强的模型。
advice-slow = { $tool } 平均用时 { $milliseconds } 毫秒：可以查看它的追踪。
advice-prompt = 以下是一个 Minecraft 智能体的工具调用汇总。请给服主两到四条简短的建议，每行一条，不要写其他内容。

## Traces

trace-off = 追踪日志未启用：请在 config.json 里把 agent.agent_trace_enabled 设为 true。
trace-unknown = 没有追踪 { $id }。

## The dashboard

banner-dashboard = 控制面板（此链接只能用一次）：{ $url }
dashboard-login = 请使用 `mcbe-agent show-login` 给出的链接，或 .env 里的 API_TOKEN 登录。
dashboard-admins = 管理员在“设置”页或 config.json 里设置。
journal-dropping = 磁盘太慢，{ $path } 会缺少部分记录。
cli-only-status = 只看处于此状态的追踪
