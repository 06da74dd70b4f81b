## Programs

two-lines =
    { $first }
    { $second }
build-at-line = 第 { $line } 行：{ $problem }
build-problems =
    没有建造任何东西。程序有这些问题：
    { $problems }
build-empty = 程序没有设置任何方块。请在最外层调用 block() 或 box()。
build-bad-argument = { $call } 的 { $parameter } 缺失或有误
build-bad-mix = mix 需要方块 ID 和不小于 0 的权重，带状态的 ID 要加引号。
build-too-long = 程序超过了 { $most } 字节。请使用循环。
build-too-slow = 程序运行超过了 { $seconds } 秒。
build-too-wide = 建筑的范围将达到 { $size }。上限是每边 { $side } 格、总共 { $volume } 格。
build-too-many = 建筑超过了 { $most } 个方块。
build-too-many-ids = 程序使用了超过 { $most } 种 ID，或某个 ID 超过 { $most } 字节。
build-heights = 建筑将从 y={ $low } 延伸到 y={ $high }，但 { $dimension } 只有 y={ $lowest } 到 y={ $highest }。
build-off-world = { $place } 在世界边界之外。
build-takes-too-long = 这大约需要 { $minutes } 分钟（{ $commands } 条命令），上限是 { $most } 分钟。请缩小规模或少用 mix。

## Building

build-summary = 建造 { $name }：{ $blocks } 个方块
build-request = 建造“{ $name }”：{ $blocks } 个方块，从 { $from } 到 { $to }（{ $dimension }）：{ $materials }
build-progress = 正在建造 { $name }：{ $percent }%
build-done = { $name } 已建成：放置 { $blocks } 个方块，失败 0 个，从 { $from } 到 { $to }。{ $undo }
build-partly = { $name } 未完成：{ $blocks } 个方块中已放置 { $placed } 个，失败 { $failed } 个，结果未知 { $unknown } 个，未发送 { $unsent } 个。{ $trouble } { $undo }
build-undo-hint = 可用 AGENT 撤销 还原。
build-no-undo = 无法撤销。
build-origin = 程序的原点在 { $origin }。
build-turned = 为了面向玩家，它顺时针旋转了 { $degrees }°。
build-refused-block = 游戏拒绝在 { $place } 放置 { $id }（{ $said }）。
build-not-loaded = { $place } 所在的区块没有加载：请靠近一些，或移除世界的十个常加载区域之一。
build-not-begun = 没有放置任何方块。{ $reason }
build-no-snapshot = 游戏无法保存用于撤销的快照，所以没有放置任何方块。{ $reason }
build-without-undo = 在【无法撤销】的情况下放置“{ $name }”，因为游戏无法保存快照。{ $reason }
command-no-undo = 事先无法确定它的位置，所以无法撤销。

## Undo

undo-summary = 撤销 { $player } 的 { $name }
redo-summary = 重做 { $player } 的 { $name }
undo-erases = { $action }。警告：这也会抹掉之后在那里建造的：{ $builds }
undo-done = 已撤销：{ $name }。可用 AGENT 重做 恢复。
redo-done = 已重做：{ $name }。
undo-nothing = { $player } 没有可以撤销的建造。
redo-nothing = { $player } 没有可以重做的建造。
undo-busy = { $player } 的建造还在进行。请先用 AGENT 停止 结束它。
undo-changed = 期间有了新的建造，所以没有做任何更改。请再试一次。
undo-gone = 无法还原 { $name }：它的快照已丢失。世界关闭后游戏不会保留快照。
undo-unfinished = 没有完成，可以再试一次。{ $reason }

## Blueprints

blueprint-summary = 蓝图 { $name }
blueprint-usage = 请输入 AGENT 蓝图，后接：列表、保存 <名称>、建造 <名称> 或 删除 <名称>
blueprint-none = 你还没有蓝图。建造之后可输入 AGENT 蓝图 保存 <名称>。
blueprint-list = 你的蓝图：{ $names }
blueprint-saved = 已保存。可用 AGENT 蓝图 建造 { $name } 再建一次。
blueprint-deleted = 已删除蓝图 { $name }。
blueprint-unknown = 你没有名为 { $name } 的蓝图。
blueprint-no-last = 你还没有建造过任何东西。
blueprint-exists = 你已经有名为 { $name } 的蓝图：请先删除它，或换个名称。
blueprint-limit = 最多可有 { $most } 张蓝图，名称为 1 到 { $length } 个字符。

## Files

build-planned = { $blocks } 个方块（{ $size }），{ $commands } 条命令，规划用时 { $milliseconds } 毫秒。放置大约需要 { $seconds } 秒。
build-unknown-format = { $path } 必须以 .png、.mcfunction 或 .mcstructure 结尾。
build-function-too-long = 这需要 { $commands } 条命令，而一个函数最多 { $most } 条。请改写成 .mcstructure。
build-nothing-sighted = 玩家 64 格内的视线上没有方块。
build-uneven = 它下方的地面不平，从 y={ $low } 到 y={ $high }。
