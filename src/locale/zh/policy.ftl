## Roles

blocked = 管理员已禁止你使用智能体。
paused = 智能体在这个世界已暂停。管理员可用 AGENT 继续 恢复。
resumed = 智能体已恢复接受提问。
roles-list = 管理员：{ $admins }。已信任：{ $members }。已屏蔽：{ $blocked }。在命令后加上玩家名可更改角色。
role-is-admin = { $player } 是管理员，只能在 config.json 里更改。
role-member = 已信任 { $player }：只影响其本人的日常命令会直接执行。
role-guest = { $player } 是访客：任何改变世界的操作都需要管理员同意。
role-blocked = 已屏蔽 { $player }。
denied-addon = 已拒绝：命令不能冒充附加包。

## Approvals

approval-heading = 审批 { $id }：{ $player } 想要执行
approval-how = 请在 { $seconds } 秒内输入 AGENT 同意 或 AGENT 拒绝。
command-for-good = { $command }（无法撤销）
approval-trust-hint = 若要让其日常命令直接执行：AGENT 信任 { $player }
approval-waiting = 正在等待管理员审批（{ $id }），最多 { $seconds } 秒。
approval-expired = { $player } 的审批 { $id } 已过期。
approval-approved = 已同意 { $player } 的 { $id }。
approval-denied = 已拒绝 { $player } 的 { $id }。
approval-once-only = 已同意这一次。长期同意只适用于你自己的请求：请用 AGENT 信任 { $player }
approval-always = 你自己的请求将直接执行，直到游戏断开或你输入 AGENT 拒绝 永远。
approval-conversation = 你在这个对话里的请求将直接执行，直到你输入 AGENT 拒绝 对话。
approval-revoked = 已关闭该长期同意。
approval-none = 没有等待你审批的请求。
approval-unknown = 没有编号为“{ $id }”的请求，它可能已过期。
approval-too-many = 未执行：这位玩家已有 { $most } 个请求在等待审批。
approval-too-long = 未执行：一次审批最多包含 { $most } 条命令。
approval-nobody = 未执行：需要审批，但这个世界没有管理员。
call-denied = 未执行：请求被拒绝。
call-expired = 未执行：无人处理，审批已过期。

## Limits and usage

rate-limited = 请求太频繁：每分钟限 { $most } 次。请 { $seconds } 秒后再试。
cap-player = 你的 { $most } 个 token
cap-world = 这个世界的 { $most } 个 token
cap-server = 服务器的 { $most } 美元
cap-others = { $cap }中留给主人以外的部分
cap-guests = { $cap }中访客共用的部分
cap-guest = { $cap }中一位访客可用的部分
budget-spent = 今天的额度已用完：{ $cap }。午夜会重置，服主也可以调高 { $setting }。
budget-warning = 今天的额度已用 { $percent }%：{ $cap }（{ $setting }）。
usage-heading = 今日用量：
usage-line = { $subject }：{ $tokens } token（输入 { $input }，缓存命中 { $cached }%；输出 { $output }），{ $requests } 次请求，{ $cost }
usage-you = 你
usage-world = 这个世界
usage-left = 你的 { $most } token 还剩 { $tokens }。
usage-server = 服务器的 { $most } 美元已用 { $dollars } 美元。
usage-total = 最近 { $days } 天
cost = { $dollars } 美元
cost-guessed = 约 { $dollars } 美元（其中 { $tokens } token 价格未知）
operator-only = 只有服务器自己的世界里的管理员才能这样做。
member-only = 只有受信任的玩家才能这样做。管理员可输入 AGENT 信任 <玩家>。
approval-replaced = 这是一个新请求，你刚才同意的可能是另一个。请先看清，再输入 AGENT 同意 { $id }
approval-too-quick = 未同意：按得太快，来不及看清。请先看清请求，再按一次。
model-unpriced = { $model } 的价格未知，暂按每百万 token 输入 { $input } 美元、输出 { $output } 美元计算。请在 config.json 的 prices 下填写它的价格。
approval-usage = 请输入 AGENT 同意 或 AGENT 拒绝，后面最多加一个编号或“全部”。
approval-which = 有多个请求在等待。请加上编号，或“全部”：
approval-doubt = 智能体读到了 { $player } 写的内容（见 AGENT 记忆），可能受了它的影响。只有这确实是你的要求时才同意。
