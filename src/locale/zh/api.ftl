## HTTP

api-no-token = 需要请求头“Authorization: Bearer”，内容为 .env 里的 API_TOKEN，或 `mcbe-agent token --user` 生成的令牌。
api-other-user = 这个令牌属于另一个用户。
api-foreign = 拒绝来自其他网站的请求。
api-no-world = 这个令牌不能进入任何世界。服主可以用 `mcbe-agent token --user <名字> --world <世界>` 生成一个可以的。
api-no-workspace = 这个令牌不能使用 dev_agent。服主可以用 `mcbe-agent token --user <名字> --workspace` 生成一个可以的。
api-app-state = 用户令牌不能修改 app: 状态，它是所有用户共用的。
tls-missing = server.tls 指定的 { $path } 不存在。
tls-no-certificate = { $path } 里没有 PEM 格式的证书。请检查 server.tls.certificate。
tls-no-key = { $path } 里没有无口令的 PEM 格式私钥。请检查 server.tls.key。
tls-mismatch = server.tls 下的证书和私钥无法配合使用：{ $reason }
api-unknown-app = appName 必须是其中之一：{ $names }。dev_agent 需要设置 workspace.dir。
api-bad-user = 用户 ID 应为 1 到 64 字节，且不含控制字符。
api-bad-session = 会话 ID 应为 1 到 { $most } 字节，且不含控制字符。
api-question-length = 消息必须包含文本，且不超过 { $most } 个字符。
app-game = Minecraft 基岩版助手，可以在已连接的世界里行动
app-dev = 开发者的子智能体，可在一个工作区里使用文件和命令行
world-none = 没有已连接的世界。请在游戏里输入服务器打印的 /wsserver 命令。
world-which = 请指定一个已连接的世界：{ $names }
approval-in-game = 正在等待游戏里的管理员输入 AGENT 同意 { $id }
mcp-instructions = 世界工具以房主的身份在运行中的 Minecraft 基岩版世界里行动。有风险的调用要等管理员在游戏里输入 AGENT 同意。切换到其他窗口时单人世界会暂停，不再回应。要避免暂停，可以在另一台设备上玩、让第二位玩家进入世界，或关闭游戏的暂停设置（如果有）。
a2a-unknown-task = 没有这个任务。
a2a-version = 这个方法需要请求头 A2A-Version: 1.0。
a2a-over = 任务已经结束。
a2a-unsupported = 这个智能体不支持该操作。
a2a-no-message = params.message 需要 parts。
a2a-text-only = 只接受文本内容。

## The routes in /docs

route-health = 服务器是否在运行
route-version = 服务器的版本
route-apps = 应用列表
route-run = 提问并获得新的事件
route-run-sse = 提问并以流的形式获得事件
route-list = 用户的会话
route-create = 创建会话
route-read = 会话及其事件
route-create-named = 用这个 ID 创建会话，请求体是它的状态
route-change = 修改会话的状态。“world”可把它绑定到一个世界
route-delete = 删除会话
route-memory = 把会话存入长期记忆

## The workspace

denied-workspace = 文件和命令行只供 dev_agent 使用。
workspace-failed = { $path }：{ $reason }
workspace-not-a-file = { $path } 不是文件。
workspace-too-large = { $path } 超过了 { $most } 字节。
workspace-head-and-tail = head 和 tail 只能给一个。
workspace-file-count = 请指定 1 到 { $most } 个文件。
workspace-no-match = 没有做任何更改。oldText 必须恰好出现一次，而这段文本出现了 { $count } 次：{ $words }
workspace-too-many = 条目超过 { $most } 个：请使用 excludePatterns
workspace-no-diff = 每处修改都已匹配。文件超过 { $most } 行，不显示差异。
workspace-timeout =
    命令在 { $seconds } 秒后超时，已被终止。
    { $output }
fetch-private = 只能抓取公网的 http 和 https 地址。
fetch-needs-https = 当前网络的代理隐藏了域名的真实地址，因此只能获取 https 地址。请改用 https 再试。
fetch-redirects = 页面重定向超过 { $most } 次。

## The terminal

daemon-absent = { $url } 处没有智能体回应。请用 `mcbe-agent serve` 启动，或设置 DEV_AGENT_API_URL。
daemon-cut = 回答完成之前智能体断开了连接。
session-began = 会话 { $id }（{ $app }）。Ctrl-C 停止回答，Ctrl-D 退出。
session-unknown = 没有会话 { $id }。`mcbe-agent chat --list` 可列出全部会话。
session-which = 有多个会话叫 { $id }。请加上 --app 或 --user。
session-deleted = 已删除会话 { $id }。
token-made-for-api = 这个令牌在 { $seconds } 秒内有效，可作为该用户 HTTP 请求的 Bearer 令牌。
daemon-refused = 服务器端口上的智能体拒绝了这个文件夹的 API_TOKEN，所以这次对话将独立运行，无法访问世界。
api-state-name = 状态中的名称最多 { $most } 字节。
