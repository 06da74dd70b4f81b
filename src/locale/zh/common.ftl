## Small words

verbatim = { $words }
bullet = • { $words }
with-detail = { $reason }（{ $detail }）
on = 开启
off = 关闭
none = 无

## Files and settings

file-unreadable = 无法读取 { $path }：{ $reason }
file-unwritable = 无法写入 { $path }：{ $reason }
file-too-large = { $path } 超过了 { $most } MiB。
body-too-large = 返回的内容超过了 { $most } MiB
file-not-utf8 = { $path } 不是 UTF-8 编码，请用 UTF-8 重新保存。
file-not-json = { $path } 格式有误：{ $reason }
config-not-object = config.json 的内容必须是一个 JSON 对象。
config-unknown-key = config.json 中有未知的键 { $path }，已忽略。
config-wrong-value = config.json：{ $path } 的值有误，应为：{ $expected }
config-blank = config.json：{ $path } 不能为空。
config-unset-variable = config.json：{ $path } 需要变量 { $name }，但它未设置或为空。请在 .env 中设置。
expected-port = 0 到 65535 之间的端口号
expected-count = 不小于 0 的整数
expected-positive = 不小于 1 的整数
expected-number = 不小于 0 的数字
expected-switch = true 或 false
expected-string = 带引号的文本
expected-list = 方括号括起的列表
expected-object = 花括号括起的对象
expected-url = 以 http:// 或 https:// 开头、不含密码和查询参数的地址
expected-key = 不含空格和换行的 ASCII 字符
password-well-known = { $path } 中的密码太常见或太短，陌生人可以猜到。运行 `mcbe-agent password` 可生成新的默认密码。
model-retired = 模型 { $old } 已停用，改用 { $new }。
model-retiring = 模型 { $model } 将于 { $date } 停用，请在 config.json 中换一个。
http-client-failed = 无法初始化 HTTPS：{ $reason }

## Models

key-in-env = 请在 .env 中设置 { $name }，或在控制面板里填写密钥
key-in-config = 请在 config.json 中设置 { $path }，或在控制面板里填写密钥
llm-no-key = { $provider } 没有密钥：{ $fix }。
llm-key-refused = { $provider } 拒绝了密钥：{ $fix }。
llm-forbidden = { $provider } 不接受此密钥或所在地区：请换一个提供商，或者{ $fix }。
llm-none = 还没有可用的模型。请在控制面板里选择一个，或在 .env 中填写 DEEPSEEK_API_KEY、OPENAI_API_KEY 或 ANTHROPIC_API_KEY 等密钥，或启动 Ollama 并运行 `ollama pull qwen3`。
llm-ollama-down = Ollama 没有响应：请启动它，或检查 providers.ollama.base_url。
llm-ollama-pull = Ollama 没有模型 { $model }：请运行 `ollama pull { $model }`。
llm-unreachable = 无法连接 { $provider }：请检查网络和 providers.{ $provider }.base_url。
llm-no-model = { $provider } 没有列出任何模型：请设置 providers.{ $provider }.model。
llm-not-found = { $provider } 找不到模型 { $model } 或该地址：请检查 providers.{ $provider }.model 和 base_url。
llm-no-money = { $provider } 账户余额不足：请充值，或切换到其他模型。
llm-rate-limited = { $provider } 请求过于频繁，已被限流：请 { $seconds } 秒后再试。
llm-overloaded = { $provider } 过载或出现故障：请稍后再试，或切换到其他模型。
llm-context-overflow = 内容超出了 { $provider } 的上下文长度：请缩短问题，或换用更大的模型。
llm-moderated = { $provider } 的内容审核拒绝了这段内容：请换个说法，或换个模型。
moderation-set-aside = { $provider } 的内容审核拒绝了之前的部分内容，本次回答没有参考它。
llm-rejected = { $provider } 拒绝了请求：请检查 config.json 中的 providers.{ $provider }，原因见服务器日志。
llm-stalled = { $provider } 响应超时：请重试，或切换到其他模型。
llm-cut = { $provider } 的回答中断了：请再问一次。
llm-runaway = { $provider } 输出不止，回答已被中断：请再问一次。
window-too-small = 仅提示词和工具就几乎占满了 { $provider } 的 { $window } 个 token。请调大 providers.{ $provider }.context_window，或用 tools.only 减少工具。

## Turns

queue-full = AI 正忙，队列已满：请稍后再试。
queue-full-for-player = AI 正忙，你的队列已满：请等待回答，或输入 AGENT 停止。
answer-too-long = 回答达到输出上限被截断：可以让我继续，或调大 providers.{ $provider }.max_tokens。
answer-refused = 模型拒绝回答：请换个说法。
answer-empty = 模型没有给出回答：请再问一次。
turn-cap = 这个问题达到了上限 { $setting }：请把任务拆小一些。
turn-timeout = 这个问题在 { $seconds } 秒后超时（agent.run_timeout）：请重试，或把任务拆小一些。
tool-silent = 工具在 { $seconds } 秒内没有结果：请先查看已完成的部分，再重新提问。
still-working = 处理中… { $seconds } 秒
last-call-failed = 最后一步没有成功：{ $reason }
turn-malformed = 模型反复错误地调用工具：请换个说法或换个模型。
turn-repeating = 同一个调用反复失败，已停止：{ $reason }
turn-done-already = 模型反复请求已经完成的操作，已停止。
call-repeated = 这一步已经完成，没有再次执行。请继续，或告诉玩家已经完成。
turn-crashed = AI 内部出错：请再问一次，详情见服务器日志。

## Tools and commands

tool-unknown = 这里没有名为 { $name } 的工具。
tool-bad-arguments = 参数不是此工具所需的 JSON：{ $reason }
command-empty = 命令为空。
command-too-long = 命令过长：共 { $bytes } 字节，游戏最多接受 { $most } 字节。
command-line-break = 命令必须是单行，且不含控制字符。
command-done = 已执行。
command-failed = 命令执行失败：{ $said }
outcome-unknown = 结果未知：命令已发出，仍可能执行，请勿重复。{ $cause }
outcome-not-sent = 命令未发出。{ $cause }
game-paused = 游戏没有回应，似乎已暂停。单人世界在打开菜单或切到其他窗口时会暂停：请回到游戏，或让第二位玩家进入世界。
game-slow = 游戏未能及时响应。
game-disconnected = 游戏已断开连接。
denied-command = 已拒绝：任何人都不能通过 AI 执行 { $root } 命令。
denied-unparsed = 已拒绝：无法识别这条基岩版命令。execute 的写法是：execute as <目标> at @s run <命令>
admin-only = 只有房主或管理员可以这样做。
config-same-password = config.json：{ $path } 与另一个密码相同。请为每个世界设置不同的密码。
player-not-found = 世界中找不到 { $player }。
metadata-failed = 无法从 model_metadata.source_url 查询上下文窗口（{ $reason }）。如果模型的窗口未知，请设置 providers.<名称>.context_window。
file-missing = 找不到文件 { $path }。
file-written = 已写入 { $path }。
expected-command-type = 聊天命令的类型，例如 chat 或 run_command
config-empty = config.json 是空的，因此所有设置都使用默认值。
config-repeated-key = config.json 中的 { $path } 出现了两次，只有最后一个生效。
config-garbled-path = config.json：{ $path } 含有制表符、换行符之类的字符。在 JSON 中写路径时，请用 / 或 \\ 代替 \。
env-bad-line = .env 第 { $line } 行不是 名称=值 的形式，已忽略。
env-not-expanded = .env 第 { $line } 行：即使在 export 之后，$ 和 \ 也是值的一部分，不会被展开。
env-moved = .env 里的 { $name } 不起作用。它现在的位置是 config.json 里的 { $path }。
two-items = { $first }，{ $second }
