## Many requests at once

approvals-heading = 有 { $count } 个请求等你处理：
approvals-entry = {"["}{ $number }] { $players }：
approvals-how = 请输入 AGENT 同意 全部、AGENT 同意 <编号>，或把“同意”换成“拒绝”。
approval-how-by-number = 还有其他请求在等待，请在 { $seconds } 秒内输入 AGENT 同意 { $number } 或 AGENT 拒绝 { $number }。
approvals-approved = 已同意 { $count } 个请求。
approvals-denied = 已拒绝 { $count } 个请求。
approvals-too-new = 另有 { $count } 个请求刚刚到达，你还来不及看，仍在等待。
roles-members = 已信任：{ $players }。之后加入的玩家不在此列。
roles-guests = 已改为访客：{ $players }。
roles-one-by-one = 这条命令一次只针对一位玩家。AGENT 暂停 可以让所有人停下；名叫“all”的玩家请加引号。

## Undo for all

undo-all-usage = 请输入 AGENT 撤销 全部；只撤销最近 45 分钟的建造请输入 AGENT 撤销 全部 45。
undo-all-nothing = 这段时间里没有可以撤销的建造。
undo-all-request = 撤销 { $count } 次建造，最早的是 { $time }：{ $players }。若只想撤销最近的，请拒绝，再加上分钟数，如 AGENT 撤销 全部 45。
undo-all-too-old = 另有 { $count } 次建造太旧，不会撤销。
undo-all-summary = 撤销 { $count } 次建造
undo-all-progress = 正在撤销：{ $done }/{ $count }
undo-all-done = 已撤销 { $count } 次建造。用 AGENT 重做 <玩家> 可以恢复。
undo-all-partly = { $count } 次建造中撤销了 { $done } 次。以下仍在：
undo-all-line = { $name }（{ $player }）：{ $said }

## House rules

rules-none = 这个世界没有规则。管理员可以这样设置：AGENT 规则 只给提示，不给答案
rules-shown = 规则：{ $rules }
rules-too-long = 规则最多 { $most } 个字符。原有规则保持不变。

## Plots

plots-name = 地块
plots-summary = 地块
plots-usage = 请输入 AGENT 地块、AGENT 地块 划分、AGENT 地块 划分 <边长> 或 AGENT 地块 移除。
plots-size = 地块的边长为 { $least } 到 { $most }。
plots-nobody = 这里没有人需要地块：大家要么是管理员，要么已经有了。
plots-none = 没有地块。管理员可以用 AGENT 地块 划分 给每位玩家划一块。
plots-list = 地块：{ $plots }
plots-done = 已划分 { $count } 个地块，每块 { $size }×{ $size }。玩家的建造现在只能在自己的地块里。用 AGENT 地块 移除 结束。
plots-unsigned = 告示牌是空白的，因为只有附加包能在上面写字。
plots-removed = 地块已移除。上面的建筑保留。
plot-yours = 你的地块在 { $place }，你的建造都会放在那里。试试：@ai 带我去我的地块
plot-outside = 没有建造：它是 { $width }×{ $depth }，必须完全落在 { $size }×{ $size } 地块的空地里。地块从 { $from } 到 { $to }。请缩小它、不要指定位置，或撤销之前的建造。
plot-of-another = 没有建造：那是 { $player } 的地块。

## The report

class-columns = 世界,玩家,建造次数,命令数,被拒绝次数,Token,费用（美元）,建筑名称,执行的命令
