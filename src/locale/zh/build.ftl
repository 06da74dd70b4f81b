## Programs

two-lines =
    { $first }
    { $second }
two-sentences = { $first }{ $second }
build-at-line = 第 { $line } 行：{ $problem }
build-problems =
    没有建造任何东西。程序有这些问题：
    { $problems }
build-empty = 程序没有设置任何方块。请在最外层调用 block() 或 box()。
build-bad-argument = { $call } 的 { $parameter } 缺失或有误
build-extra-argument = { $call } 多了一个参数
build-half-bed = { $place } 处的床需要 { $other } 来放另一半。
build-bad-mix = mix 需要方块 ID 和不小于 0 的权重，带状态的 ID 要加引号。
build-too-long = 程序超过了 { $most } 字节。请使用循环。
build-too-slow = 程序运行超过了 { $seconds } 秒。
build-too-wide = 建筑的范围将达到 { $size }。上限是每边 { $side } 格、总共 { $volume } 格。
build-too-many = 建筑超过了 { $most } 个方块。
build-too-many-ids = 程序使用了超过 { $most } 种 ID，或某个 ID 超过 { $most } 字节。
build-heights = 建筑将从 y={ $low } 延伸到 y={ $high }，但 { $dimension } 只有 y={ $lowest } 到 y={ $highest }。
build-off-world = { $place } 在世界边界之外。
build-custom-dimension = 无法在附加包添加的维度中建造，因为命令无法指定这种维度。
build-takes-too-long = 这大约需要 { $minutes } 分钟（{ $commands } 条命令），上限是 { $most } 分钟。请缩小规模。
build-land-too-far = 程序查询的地面相距超过 { $most } 格。如果它在找水或岸，那个方向没有：请给循环设一个终点。
build-land-too-much = 程序查询的地面太多。上限是 { $most } 列。
build-sign-too-long = 告示牌最多 { $most } 个字符。
build-bad-items = 容器最多放 { $kinds } 种物品，每种的数量是 1 到 { $most } 的整数。
build-too-many-filled = 一座建筑最多填写 { $most } 个告示牌、容器和展示框。
recolour-none = 没有可以从 { $from } 换成 { $to } 的方块。它有：{ $materials }。

## Building

build-summary = 建造 { $name }：{ $blocks } 个方块
sight-progress = 正在查看地形…
sight-too-much = 查看这片地形需要超过 { $most } 条命令。请选小一些的区域。
build-no-free-ground = 附近没有找到这么大的空地。请到开阔的地方，或指定位置。
obstacles = { $blocks } 个人工放置的方块，从 { $from } 到 { $to }：{ $materials }。
obstacles-built = 那里已有：{ $builds }。
obstacles-nearest = 手工放置的方块可能是 { $player } 的，这位玩家离得最近。
build-overwrites = 警告：“{ $name }”会覆盖 { $obstacles }
build-containers-stay = 容器会保持原样。
command-overwrites = 警告：这会覆盖 { $obstacles }
build-request = 建造“{ $name }”：{ $blocks } 个方块，从 { $from } 到 { $to }（{ $dimension }）：{ $materials }。
build-progress = 正在建造 { $name }：{ $percent }%
build-done = { $name } 已建成：放置 { $blocks } 个方块，失败 0 个，从 { $from } 到 { $to }。{ $undo }
build-partly = { $name } 未完成：{ $blocks } 个方块中已放置 { $placed } 个，失败 { $failed } 个，结果未知 { $unknown } 个，未发送 { $unsent } 个。{ $trouble } { $undo }
build-left = 有 { $cells } 格是玩家放置或改动过的，已保持原样。
build-broken-open = 打开并拆除了 { $containers } 个容器，里面的物品掉落在原地。
build-none-replaced = 这里没有名为 { $name } 的建筑，所以这是新建的，没有替换任何东西。
build-did-not-hold = 有些方块没有留在游戏中。
build-other-world = 期间打开了另一个世界。
build-was-cut-short = { $player } 的 { $name } 被中断，只有一部分留在世界中。可用 AGENT 重做 建完，或用 AGENT 撤销 拆除。
rescue-moved = { $player } 站在施工处，已被移到 { $place } 的安全地点。
rescue-you = 你站在 { $player } 的施工处，已被移到 { $place } 的安全地点。
rescue-impossible = { $player } 站在施工处，附近没有可以移过去的安全地点。
build-undo-hint = 可用 AGENT 撤销 还原。
build-no-undo = 无法撤销。
build-origin = 程序的原点在 { $origin }。
build-turned = 它的坐标轴顺时针旋转了 { $degrees }°。
build-refused-block = 游戏拒绝在 { $place } 放置 { $id }（{ $said }）。
build-not-loaded = { $place } 所在的区块没有加载：请靠近一些，或移除世界的十个常加载区域之一。
build-not-begun = 没有放置任何方块。{ $reason }
build-undo-impossible = 这样做将无法撤销。{ $reason }
build-undo-unrecorded = 撤销记录无法保存，所以没有做任何改动。{ $reason }
build-without-undo = 在【无法撤销】的情况下放置“{ $name }”。{ $reason }
command-contents-unsaved = 游戏没能保存那里 { $blocks } 个容器或告示牌的内容。
command-no-undo = 事先无法查看它作用的位置，所以它可能覆盖任何东西，而且无法撤销。

## Sites

site-foundation = 地基：{ $count } 个方块。
site-dug = 挖去地面：{ $count } 个方块。
site-trees = 砍掉的树：{ $count } 棵。
site-steps = 台阶：{ $count } 个方块。
site-hanging = 下方没有地面的位置：{ $count } 处。
site-unreachable = 通不到地面的入口：{ $count } 处。
site-too-large = 它太大，没有按地形调整。
build-stretched = 为了连接两岸，已加长 { $blocks } 格。
build-door = { $place } 有一扇门朝 { $side } 开。
build-way = 通往它的路可以修到 { $foot }。
build-unfitted = 它按原样放置，但那里的地面从 y={ $low } 到 y={ $high }。可用 edit_build 的 fit: true 按地形调整。
build-replaces = 它会替换从 { $from } 到 { $to } 的旧版本。
build-preview = 粒子标出了它的轮廓。同意之前不会放置任何方块。
contents-request = 它的告示牌、容器和展示框里会有：{ $contents }
contents-more-signs = 另有告示牌：{ $count } 块。
contents-need-addon = 因为没有附加包，有 { $count } 个告示牌、容器或展示框是空的，未放入：{ $contents }。
contents-refused = 附加包没能填好 { $count } 个告示牌、容器或展示框：{ $contents }。可能是附加包太旧，或里面已有东西。
contents-not-exported = 文件中不包含动物、告示牌的文字，以及容器和展示框里的物品。

## Changes

builds-summary = 列出建筑
builds-none = 这里没有智能体建造的建筑。
builds-heading = 建筑列表，可以按名称要求修改：
builds-line = { $name }（{ $player }）位于 { $place }，{ $size }
builds-elsewhere = （{ $dimension }）
edit-summary = 修改 { $name }
edit-reading = 查看建筑 { $name }
edit-removing = 拆除 { $name }
edit-removal-request = 拆除“{ $name }”，从 { $from } 到 { $to }
edit-done = { $name } 已修改：改动 { $blocks } 个方块，失败 0 个，现在从 { $from } 到 { $to }。{ $undo }
edit-removed = { $name } 已拆除：{ $blocks } 个方块已恢复原样。{ $undo }
edit-described = 没有做任何改动。{ $name } 从 { $from } 到 { $to }。
edit-no-builds = { $player } 在这个维度没有建筑。只有智能体建造的才能按名称修改。
edit-unknown = { $player } 在这个维度没有名为 { $name } 的建筑，只有：{ $names }
edit-too-old = { $name } 由旧版服务器保存，没有逐格记录。请撤销后重新建造。
edit-file-changed = 未做任何更改：{ $name } 所用的文件已经变了。请放回原文件，或用 replace: true 建造新文件。
edit-too-far = 建筑沿每个轴最多移动 { $most } 格。可以先复制，再拆除原来的。
edit-no-direction = 给出 distance 时还需要 direction。
edit-stayed = 玩家添加的方块留在原处，现在可能悬空或被围住（共 { $count } 个）：{ $blocks }。
edit-bad-turn = turn 必须是 90 的倍数。
edit-patch-unclear =
    没有做任何改动。“{ $words }”在程序中出现了 { $count } 次，而补丁需要只出现一次的文本。程序如下：
    { $program }

## Inspecting

inspect-summary = 查看周围
inspect-too-far = 访客只能查看自己周围 { $most } 格以内。
inspect-off-world = 这个维度只有 y={ $lowest } 到 y={ $highest }。
inspect-box = 已查看从 { $from } 到 { $to }。玩家在 { $place }，面朝 { $facing }。
inspect-target = 玩家正看着 { $place } 处的 { $id }。
inspect-sampled = 每个方向每 { $spacing } 列只查看并统计了一列，小的东西可能被漏掉。
inspect-surface = 没有查看地下。
inspect-clipped = 范围内的其余部分没有查看。
inspect-built = { $player } 的建筑“{ $name }”，从 { $from } 到 { $to }
inspect-by-hand = 手工建造，从 { $from } 到 { $to }
inspect-thing = { $what }：{ $materials }。
inspect-holes = 顶部在 { $cells } 有缺口。
inspect-more = 其他较小的人造物：{ $count } 处。
inspect-nothing-made = 那里没有人造的东西。
inspect-dry = 没有水。
inspect-water = 液体从 { $from } 到 { $to }：{ $materials }。
inspect-nature = 自然方块：{ $materials }。
inspect-map =
    最高方块的 y，从 x={ $x } 向东每 { $step } 格一个，各行从 z={ $z } 向南。w 水，t 树下，b 人造，- 没有：
    { $rows }

## Undo

undo-summary = 撤销 { $player } 的 { $name }
redo-summary = 重做 { $player } 的 { $name }
undo-erases = 警告：这座建筑由旧版本保存，只能整块还原。这会抹掉 { $obstacles }
undo-done = 已撤销：{ $name }。可用 AGENT 重做 恢复。
redo-done = 已重做：{ $name }。
undo-nothing = { $player } 没有可以撤销的建造。
redo-nothing = { $player } 没有可以重做的建造。
undo-busy = { $player } 的建造还在进行。请先用 AGENT 停止 结束它。
undo-changed = 期间有了新的建造，所以没有做任何更改。请再试一次。
undo-gone = 无法还原 { $name }：它的快照已丢失。世界关闭后游戏不会保留快照。
undo-unfinished = 没有完成：还有 { $cells } 格未处理，可以再试一次。{ $reason }
undo-no-copy = 游戏无法保存当前状态的副本，所以没有做任何更改。
undo-unreadable = 无法读取 { $name } 的存档记录：{ $reason }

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
build-request-brief = 在空地上建造“{ $name }”：{ $blocks } 个方块：{ $materials }。
