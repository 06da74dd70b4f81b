## The audit report

audit-report =
    { $path }: { $calls } tool calls, { $failures } failed ({ $percent }%), { $milliseconds } ms on average.
    By risk: { $risks }
audit-tool = { $tool }: { $calls } calls, { $failures } failed, { $milliseconds } ms on average ({ $reasons })
advice-none = No tool stands out.
advice-failures = { $failures } of { $calls } calls of { $tool } failed: read their failure reasons.
advice-dangerous = { $tool } is dangerous and was called { $calls } times: check who calls it.
advice-arguments = { $tool } mostly fails on its arguments: try a stronger model.
advice-slow = { $tool } takes { $milliseconds } ms on average: see a trace of it.
advice-prompt = These are totals of a Minecraft agent's tool calls. Give its operator two to four short suggestions, one on each line, and nothing else.

## Traces

trace-off = The journal is off: set agent.agent_trace_enabled to true in config.json.
trace-unknown = There is no trace { $id }.

## The dashboard

banner-dashboard = Dashboard (this link works once): { $url }
dashboard-login = Log in with the link from `mcbe-agent show-login`, or with the API_TOKEN from .env.
dashboard-admins = Admins are set on the Settings page, or in config.json.
journal-dropping = The disk is too slow for { $path }, so some records are left out.
cli-only-status = Only traces in this state
