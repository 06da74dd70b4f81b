## Making one

order-summary = 自动任务 { $order }
order-request = 取消之前一直有效，不会再次请示：{ $order }
order-for-caller = 它将以 { $player } 的名义执行。
order-set = 已设置：{ $order } 用 AGENT 任务 取消 { $name } 结束它。
order-costs = “{ $name }”每次触发都会询问模型（每分钟最多 { $most } 次），费用计入你的额度。
order-needs-owner = 它只在设置者身处这个世界时触发。
order-script-decides = 它的脚本可以随时、反复地对任何玩家执行这些命令。
order-prize = 这些命令是奖品，会为每位获胜者执行一次。
order-guide-summary = 查看游戏的设置方法
order-no-name = 请给任务起个名字。
order-no-when = “when”需要 after、every 或 on。
order-empty = 任务没有内容。请提供 say、commands、ask、game 或 script。
order-script-speaks = 带 game 或 script 的任务不能再有 say 或 ask。
order-never-listens = 没有设置：脚本不等待任何事件。event.on 为“start”时必须调用 listen。
order-too-many-words = 任务要说或要问的内容最多 { $most } 个字符。
order-too-often = 没有设置：这类任务的最短间隔是 { $least } 秒。
order-too-late = 没有设置：任务最多等待 { $most } 天。
order-too-wide = 没有设置：半径最大为 { $most }。
order-bad-time = “{ $time }”不是时间。clock 请写 18:30 这样的格式，daytime 请写 dawn、noon、dusk、midnight 或刻数。
order-bad-place = “at”必须是 x、y、z。
order-unknown-block = “{ $id }”不是方块。
order-no-chat = 没有设置：这个服务器不让智能体听到聊天。需要为世界开启测试版 API。
order-no-addon = 没有设置：只有最新的 mcbe-agent 附加包能报告死亡、方块破坏和按钮。
order-relative-blocks = 没有设置：由玩家触发的任务只能修改固定坐标的方块，不能用 ~ 或 ^。
order-overwrites = 没有设置：任务触发时无人把关，所以不能这样做。
order-limit = 没有设置：每位玩家最多 { $each } 个任务，每个世界最多 { $most } 个。请用 AGENT 任务 取消 删除一些。
order-script-too-large = 脚本、设置和状态各自最多 { $most } KiB。
order-script-too-busy = 脚本每次运行最多 { $actions } 条消息和命令，最多等待 { $triggers } 个事件。

## Describing one

order-described = “{ $name }”：{ $when }：{ $what }。
order-says = 说“{ $words }”
order-asks = 询问模型（消耗 token）：“{ $words }”
order-has-script = 运行脚本
order-runs = 执行 { $commands }
when-start = 立即
when-once = 仅一次，{ $when }
when-after = { $span }后
when-every = 每 { $span }
when-dusk = 每天黄昏
when-dawn = 每天黎明
span-seconds = { $count } 秒
span-minutes = { $count } 分钟
span-hours = { $count } 小时
when-clock = 每天 { $time }
when-daytime = 每个游戏日的第 { $ticks } 刻
when-join = 有玩家加入时
when-chat = 有玩家说“{ $words }”时
when-any-chat = 有玩家发言时
when-near = 有玩家进入 { $place } 周围 { $radius } 格时
when-death = 有玩家死亡时
when-break = 有玩家破坏 { $block } 时
when-any-break = 有玩家破坏方块时
when-button = 有玩家按下按钮时
when-at = 在 { $place }，{ $event }

## Listing and ending them

orders-heading = 自动任务。用 AGENT 任务 取消 <名称> 结束一个。
orders-none = 没有自动任务。试试：@ai 欢迎每位加入的玩家
orders-usage = 请输入 AGENT 任务、AGENT 任务 取消 <名称> 或 AGENT 任务 取消 全部。
order-owner = 由 { $player } 设置。
order-paused = 智能体暂停期间不会触发。
order-held = 设置者的权限已降低，暂不触发。
order-elsewhere = 它属于另一个存档。
order-unknown = 没有叫“{ $name }”的任务。现有：{ $names }
order-cancelling = 取消任务“{ $name }”
orders-cancelled = 已取消：{ $names }
order-cancelled-by-admin = 管理员取消了你的任务“{ $name }”。
order-needs-yes = 没有执行：这需要管理员同意，而任务触发时无法请示。
order-failed = 你的任务“{ $name }”失败了：{ $reason }
order-stopped = 你的任务“{ $name }”连续失败 { $count } 次，已停止：{ $reason }
order-missed = 你的任务“{ $name }”没有执行。它应在 { $time } 触发，但当时你不在、世界未连接或任务被暂停。
