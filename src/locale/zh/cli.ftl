## --help

cli-about = 我的世界基岩版聊天栏里的 AI 智能体
cli-dir = config.json、.env、数据和日志所在的文件夹。默认是当前文件夹；在 Windows 上也可以是双击启动时创建的那个
cli-serve = 等待游戏通过 /wsserver 连接
cli-host = 监听地址
cli-port = 监听端口
cli-dev = 本机的游戏无需密码即可连接。加上 --host 则不限本机
cli-play = 在模拟的游戏中试用，无需 Minecraft
cli-player = 玩家名；重复使用可添加访客
cli-init = 生成 config.json 和 .env
cli-force = 直接覆盖 config.json，不再询问
cli-password = 生成新密码
cli-token = 生成、列出或撤销有期限的令牌，用于游戏或 API
cli-token-world = 允许它以管理员身份进入这个世界；可重复
cli-token-workspace = 允许它使用 dev_agent，其 shell 能读到服务器的所有密钥
cli-token-list = 列出有效的令牌、朋友的密钥和适配器实例
cli-token-revoke = 撤销一个：填列表中的编号，或令牌本身
cli-invite = 给朋友一把专属密钥，用于他们自己开的世界
cli-invite-name = 朋友世界的名字。再次使用同一名字会更换密钥并保留数据
cli-invite-revoke = 收回密钥
cli-show-login = 打印带密码的 /wsserver 命令，以及登录控制面板的链接
cli-host-given = 启动 serve 时给的 --host（如有）
cli-port-given = 启动 serve 时给的 --port（如有）
cli-expires = 令牌有效期，默认为 auth.jwt_expiration
cli-info = 显示当前生效的配置
cli-test-provider = 向提供商发送一个小请求
cli-provider-name = 提供商名称，省略则为默认提供商
cli-doctor = 检查配置、端口、提供商和专用服务器

## Serving

cli-error = 错误：{ $reason }
cli-warning = 警告：{ $reason }
banner =
    mcbe-agent { $version }，模型 { $provider }/{ $model }
    
    1. 在游戏的 设置 > 通用 中打开“启用 Websocket”。
    2. 进入一个已开启作弊的世界。
    3. 由房主在聊天栏输入：
banner-here = （游戏在本机）
banner-lan = （游戏在同一网络的其他设备）
banner-password = <密码>
banner-tls = {"   "}使用 TLS 时，请把地址换成 wss://<证书上的域名>:{ $port }。控制面板和 API 在同一地址支持 https://。
banner-invite = 朋友要在自己的世界里使用：mcbe-agent invite <名字>
banner-end =
    4. 提问：@ai 怎么找钻石？

    按 Ctrl-C 停止服务器。
banner-no-secrets =
    控制面板：{ $url }
    当前输出不是终端，因此不含任何密钥。要查看密码和登录链接，请运行：mcbe-agent show-login
dev-mode = 开发模式已开启：任何能访问此端口的人都可以无需密码使用你的模型。
dev-mode-local = 开发模式已开启：本机的游戏无需密码，其他设备无法连接。
cannot-listen = 无法监听 { $host }:{ $port }：{ $reason }。请关闭占用它的程序，或用 --port、--host 另选一个。
server-stopped = 服务器已停止
play-intro = 你是模拟世界中的 { $player }。用 @ai 提问，用 / 执行游戏命令，用 /quit 退出。
bad-player-name = “{ $name }”不能用作玩家名。

## Setting up

ask-provider = 请输入编号，或按回车以后再选：
ask-key = 请粘贴 { $provider } 的密钥（不会显示），或按回车返回：
ask-overwrite = { $path } 已存在，是否覆盖？(y/N)
init-kept = { $path } 已存在，未作改动。加 --force 可覆盖。
init-done = 已生成 { $config }，密钥保存在 { $env }。启动命令：mcbe-agent serve
password-saved = 新密码已写入 .env。正在运行的服务器会立即改用它，并断开使用旧密码的游戏。
password-overridden = 新密码已写入 .env，但被 config.json 的 auth.default_password 或环境变量 WEBSOCKET_PASSWORD 覆盖了，请删除后者。
token-made = { $seconds } 秒内，它可以代替 /wsserver 地址中的密码。
token-how-to-revoke = 要提前作废：mcbe-agent token --revoke { $id }
token-none = 没有有效的令牌或密钥。
token-unknown = 没有这样的有效令牌或密钥。请查看 mcbe-agent token --list。
token-revoked = 已撤销 { $id }（{ $whose }）。
invite-name-taken = { $name } 这个名字已被 play 或 config.json 里的世界占用。请换一个。
invite-made = 把这一行发给 { $name }，让对方在自己的世界里输入。它立即生效，且不会再次显示：
invite-loopback = 服务器只监听 { $host }，其他设备只能通过隧道连接。要让同一网络的设备连接，请把 server.host 设为 0.0.0.0，并且不要使用 --dev。
invite-how = 如果对方不在同一网络，请把地址换成你的隧道地址或公网地址。要收回密钥：mcbe-agent invite "{ $name }" --revoke
token-no-key = .env 中的 SECRET_KEY 是模板值或太短，任何人都能伪造令牌。请改成一段较长的随机文本。

## Reports

info =
    地址：{ $host }:{ $port }
    默认提供商：{ $provider }
    并发数：{ $workers }
    队列长度：{ $queue }
    令牌有效期：{ $lifetime } 秒
    开发模式：{ $dev }
    可用提供商：
info-provider = • { $provider }：{ $model }，上下文 { $window } token
provider-testing = 正在请求 { $provider }/{ $model }，地址 { $url }
provider-works = 连接正常：“{ $answer }”，用时 { $milliseconds } 毫秒，{ $tokens } token。
doctor-config = { $dir } 中的配置可以加载。警告数：{ $warnings }
doctor-port-free = 端口 { $port } 空闲。
doctor-port-ours = mcbe-agent 正在端口 { $port } 上运行。
doctor-provider = 可以连接 { $provider }/{ $model }。
doctor-hints =
    如果 Windows 上的游戏连不上 localhost，请改用局域网地址，或以管理员身份运行一次：
    CheckNetIsolation LoopbackExempt -a -n="Microsoft.MinecraftUWP_8wekyb3d8bbwe"
doctor-problems = 发现 { $count } 个问题

## Stored data

cli-export = 以 JSON 或 Markdown 导出对话、记忆和设置
cli-only-player = 只包含这名玩家
cli-only-world = 只包含这个世界：worlds 下的名称，或房主的名字
cli-format = 输出格式
cli-output = 写入一个新文件，而不是标准输出
cli-backup = 备份数据库，服务器运行时也可以
cli-backup-file = 要写入的新文件；默认放在 data/backups 下
cli-forget = 删除一名玩家的全部数据
cli-forget-player = 要删除的玩家（所有世界）
cli-yes = 不再询问
export-memories = 记忆
nothing-stored = 没有 { $name } 的数据。
backup-done = 已写入 { $path }。如需恢复，请停止服务器并用它替换数据库文件。
ask-forget = 永久删除 { $name } 的全部数据？[y/N]
forget-kept = 没有删除任何数据。
forget-done = 已删除 { $name } 的数据，包括日志和 data/backups 中的。世界：{ $worlds } 个，存档文件：{ $files } 个。
forget-backup-left = 该玩家的数据已删除，但有一个备份未能处理。{ $reason }
cli-usage = 显示 token、缓存命中和费用
cli-days = 显示截至今天的多少天
cli-json = 输出 JSON
cli-mcp = 提供 MCP 服务，或查看智能体使用的 MCP 服务器
cli-mcp-list = 列出 config.json 里的服务器
cli-mcp-status = 显示它们在运行中的智能体里的状态
cli-mcp-test = 启动一个或全部服务器并列出其工具
cli-build = 把建造程序、结构文件或图像转成图片、函数或结构
cli-build-program = .js 程序，或 .schem、.schematic、.litematic、.nbt、.mcstructure、.png、.jpg 文件
cli-build-view = .png 显示的视角
cli-build-width = 由图像生成的像素画的宽度
cli-build-same-file = { $path } 是正在读取的文件。请在 -o 后写另一个名称。
cli-build-output = 要写入的 .png、.mcfunction 或 .mcstructure，可重复。默认为 FILE.png；输入是图像时为 FILE.preview.png
cli-addon = 把附加包写成 .mcpack，或复制到本机的游戏里
cli-addon-classic = 使用经典表单，适用于 1.26.30 之前的游戏和教育版
cli-addon-output = 要写入的文件
cli-addon-deploy = 复制到游戏的开发文件夹。若找不到，请指定 com.mojang 文件夹
cli-chat = 在终端里和智能体对话
cli-session = 继续这个会话
cli-list-sessions = 列出全部会话
cli-delete-session = 删除这个会话
cli-app = mcbe_agent 或 dev_agent；有工作区时默认为后者
cli-user = 会话所属的用户
cli-bind-world = 在已连接的世界里行动。只有连接了多个世界时才需要名称
cli-token-user = 生成用于 HTTP 接口的令牌，仅限这个用户
cli-mcp-serve = 作为 stdio 上的 MCP 服务器运行，供编辑器使用
cli-audit = 根据审计文件生成报告
cli-analyze = 统计调用和失败，并给出建议
cli-recent = 只看最新的这么多条
cli-no-llm = 只按规则给出建议，不调用模型
cli-trace = 查看追踪日志
cli-trace-list = 列出最新的追踪
cli-trace-show = 显示一条追踪的事件
cli-trace-health = 显示追踪日志的状态
cli-trace-serve = 以只读方式在浏览器里查看追踪
cli-tools = 编写和试运行脚本工具
cli-tools-list = 列出工具和无法加载的文件
cli-tools-new = 新建脚本。example_ping 和 starter_kit 是现成的示例
cli-tools-test = 运行脚本，只打印它的命令而不发送
cli-approve = 同意一个等待中的请求。不带编号则列出等待中的请求
cli-deny = 拒绝一个等待中的请求
cli-role = 配合 broker.url：负责游戏连接、负责回答，或两者兼顾
cli-migrate = 把全部数据复制到另一个空数据库
cli-migrate-to = 例如 postgres://用户:密码@主机/数据库
cli-completions = 输出某个 shell 的命令补全脚本
press-enter = 按回车键关闭此窗口。
cli-eval = 在模拟世界中用日常请求给模型打分（会消耗 token）
cli-eval-only = 只运行名称中含有该词的用例，例如 build 或 zh
cli-eval-cases = 用例的 JSON 文件，用来代替内置用例
eval-no-file = { $path } 处没有用例文件。
eval-empty-case = 用例“{ $name }”至少需要一句话和一项预期。
eval-no-case = 没有名称中含“{ $word }”的用例。现有用例：{ $names }
eval-begins = 正在用 { $count } 个用例测试 { $provider }/{ $model }。按 Ctrl-C 可提前结束。
eval-columns = {"  用例                     请求数    token     美元       秒"}
backup-done-postgres = 已写入 SQLite 文件 { $path }。如需恢复，请用 mcbe-agent migrate 把它复制到一个空数据库。
