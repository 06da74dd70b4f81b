## Arriving

welcome = AI 已连接（{ $provider }/{ $model }）。输入 @ai 加问题即可提问，输入 { $help } 查看全部命令。
login-needed = 请先登录：使用服务器打印的完整 /wsserver 命令（含密码）连接。
login-wrong = 密码错误：请使用服务器打印的 /wsserver 命令连接。
login-wait = 密码或令牌错误次数太多：请检查是否输对，或等 { $seconds } 秒后再试。
login-host-only = 只有房主 { $host } 可以登录。
login-done = 登录成功。所有人都看到了这个密码：请用 `mcbe-agent password` 生成新密码，并把它写在 /wsserver 地址里。
login-already = 这个世界已经登录。
login-expired = 登录已过期：请使用密码或新的令牌重新连接。
login-revoked = 这个密钥或令牌已被撤销。请向服主要一个新的。
login-forgotten = 为删除房主的数据，这个世界已断开。重新连接即可继续。
login-unchecked = 服务器读不到数据库，无法验证这次登录。请稍后再试。
world-connected = 世界已连接
world-left = 世界已断开
encryption-failed = 游戏要求加密，但密钥交换失败。请关闭“需要加密的 Websocket”后重新连接。

## Chat

error-prefix = {"❌ 错误: "}
context-enabled = 启用
context-disabled = 关闭
thinking = 思考中...
broadcast-notice = AI 回答 { $player }：
question-empty = 请在后面写上问题，例如：@ai 怎么找钻石？
question-too-long = 问题最多 { $most } 个字符。
stopped = 已停止。
stopped-by-admin = 管理员停止了你的请求。
nothing-to-stop = { $player } 没有正在进行的任务。

## Settings

broadcast-status = 全服广播：{ $everyone }。指定玩家：{ $players }。
broadcast-usage = 请在 AGENT 广播 后输入：状态、关闭、全服 开启/关闭，或 玩家 <名字> 开启/关闭
continuous-status = 连续模式：{ $state }。
continuous-on = 连续模式已开启：你说的每句话都是提问。输入 AGENT 连续模式 关闭 即可退出。
continuous-off = 连续模式已关闭。
template-status = 当前模板：{ $current }。可用：{ $names }
template-unknown = 没有这个模板。可用：{ $names }
template-chosen = 已切换到模板 { $name }。
setting-usage = 输入 AGENT 设置 变量 <名称> <值> 设置变量，<名称>= 删除变量。
alias-in-config = 别名请在 config.json 的 minecraft.commands 中设置。
variable-set = 变量 { $name } 已设为 { $value }。
variable-removed = 变量 { $name } 已删除。
variable-limit = 最多可设置 { $count } 个变量，每个不超过 { $length } 个字符。
model-status = 当前模型：{ $provider }/{ $model }。可用：{ $names }
model-unavailable = { $name } 不可用。可用：{ $names }
model-switched = 已切换到 { $provider }/{ $model }。
language-usage = 请在 AGENT 语言 后输入 zh、en 或 auto。
language-chosen = 提示语言已设为中文。
language-automatic = 提示语言将跟随服务器设置或你输入的语言。

## Help

help-chat = <内容> - 向 AI 提问
help-stop = {"[玩家]"} - 停止回答或任务
help-continuous = <开启/关闭> - 每句话都当作提问
help-script = <内容> - 以脚本事件发送回答
help-template = {"[名称]"} - 回答风格
help-setting = 变量 <名称> <值> - 设置提示词变量
help-broadcast = <全服 开启/关闭、玩家 <名字> 开启/关闭> - 谁能看到回答
help-lang = <zh/en> - 提示语言
help-cmd = <命令> - 执行游戏命令
help-switch = {"[提供商]"} - 切换模型
help-login = <密码> - 登录，所有人都能看到密码
help-conversation = <新建、切换、列表、清除、压缩、已保存、恢复、删除> - 管理对话
help-context = <启用/关闭> - 模型是否能看到历史
help-save = - 保存当前对话
help-memory = {"[忘记 <编号/全部>]"} - 关于你的记忆
help-block = <玩家> - 禁止其使用智能体
help-unblock = <玩家> - 解除屏蔽
help-pause = - 在这个世界暂停接受提问
help-resume = - 恢复接受提问
help-usage = - 今天的 token 和费用
help-mcp = <状态、重载> - MCP 服务器
help-redo = {"[玩家]"} - 恢复被撤销的建造
help-builds = {"[页码]"} - 列出已有的建筑
help-blueprint = <列表、保存、建造、删除> - 保存建筑并再次建造
help-heading = 用 @ai <问题> 提问。例如：
help-help = {"[主题/全部]"} - 显示此帮助
help-approve = {"[编号/全部/对话/永远]"} - 同意等待中的请求
help-deny = {"[编号/全部/对话/永远]"} - 拒绝请求
help-trust = <玩家/全部> - 允许其直接执行日常命令
help-untrust = <玩家/全部> - 改回访客
help-undo = {"[玩家/全部 <分钟>]"} - 撤销上一次建造，或所有人的建造
help-orders = {"[取消 <名称/全部>]"} - 智能体会自动执行的任务
help-rules = {"[内容/关闭]"} - 所有回答都要遵守的规则
help-plots = {"[划分 <边长>/移除]"} - 给每位玩家一块建造用地
help-try-question = @ai 怎么找钻石？
help-try-guest = @ai 给我盖个小屋 - 需要管理员同意
help-try-build = @ai 盖一座日式寺庙
help-try-command = @ai 把时间调成白天
help-try-remember = @ai 记住我的基地在这里
help-try-order = @ai 天黑前提醒我们
help-try-bot = @bot1 跟着我
help-try-approve = AGENT 同意 或 AGENT 拒绝 - 回应请求
help-try-trust = AGENT 信任 Sam - 让朋友不必每次请示
help-try-undo = { $undo } - 撤销上一次建造
help-try-stop = { $stop } - 停止回答或建造
help-topics = 更多：输入 { $help }，后面加上 全部, { $topics }
broadcast-to-few = 不超过 { $most } 位玩家时开启
