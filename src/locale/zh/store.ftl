## The database

store-url = storage.url 应形如 sqlite:data/mcbe-agent.db 或 postgres://用户:密码@主机/数据库。密码中的特殊字符请写成 %40、%2F 等。
store-newer = 数据库 { $path } 来自更新的版本（格式 { $version }，本版本最高支持 { $known }）。请升级 mcbe-agent。它未被改动。
store-damaged = 数据库 { $path } 已损坏。请用备份替换，或把它移走后重新开始。
store-foreign = 数据库 { $path } 属于其他程序。请修改 storage.url。它未被改动。
store-locked = 数据库 { $path } 被其他程序锁定。请关闭那个程序。
store-full = { $path } 所在的磁盘已满。请清理空间。
store-failed = 无法使用数据库 { $path }（{ $reason }）。请检查权限和磁盘剩余空间。
store-slow = 数据库被锁定或响应很慢。
store-recovered = 数据库已恢复写入，积压的数据已保存。
not-stored = 这些内容尚未保存，服务器崩溃时会丢失。{ $reason }
not-saved = 未能保存：在能够写入之前，它只在服务器运行期间有效。{ $reason }
store-lost = 最近的更改未能保存，已经丢失。{ $reason }
audit-lost = 磁盘已满，最近的审计记录已丢失。

## Conversations

page = 第 { $page }/{ $pages } 页。在命令后加页码可查看其他页。
untitled = 未命名
conversation-usage = 输入 AGENT 对话，后接：状态、新建 [名称]、切换 <名称>、列表、清除、压缩、保存、已保存、恢复 <存档> 或 删除 <存档或 #编号>
conversation-status =
    当前对话 #{ $number } { $name }。上下文：{ $context }。
    轮数：{ $turns }/{ $most }，达到 { $threshold } 轮时压缩。Token：约 { $tokens }/{ $window }。
conversation-has-summary = 更早的对话已压缩为摘要。
conversation-created = 已新建对话 #{ $number } { $name }。
conversation-switched = 已切换到对话 #{ $number } { $name }。
conversation-cleared = 已清空对话 { $name }。
conversation-deleted = 已删除对话 { $name }。
conversation-heading = 你的对话：
conversation-line = • #{ $number } { $name }{ $star } - { $title } - { $count } 条消息
conversation-exists = 对话 { $name } 已存在。输入 AGENT 对话 切换 { $name } 可进入。
conversation-unknown = 没有对话 { $name }。输入 AGENT 对话 列表 查看。
conversation-bad-name = 名称最多 { $most } 个字符，且不能以 # 开头。
conversation-limit = 最多只能有 { $most } 个对话。输入 AGENT 对话 删除 #<编号> 可删除一个。
context-on = 上下文已启用：模型能看到当前对话。
context-off = 上下文已关闭：模型只看到每个问题本身。历史记录仍会保留。
compacted = 已把最早的 { $count } 轮对话压缩为摘要。
compacted-trimmed = 未能生成摘要，模型将不再看到最早的 { $count } 轮对话。原文仍保存在数据库中。
compacted-nothing = 无需压缩：最近 { $keep } 轮对话总是完整保留。
summary-failed = 生成摘要失败，改为省略较早的对话。{ $reason }

## Saves

save-done = 已保存为 [{ $id }]。输入 AGENT 对话 恢复 { $id } 可恢复。
save-empty = 当前对话为空，没有可保存的内容。
save-heading = 你的存档（从新到旧）：
save-none = 你还没有存档。输入 AGENT 保存 可创建。
save-line = { $place }. [{ $id }] { $title } - { $conversation }，{ $model }，{ $count } 条消息，{ $time }
save-bad-file = 已跳过 { $name }：不是可读取的存档。
save-unknown = 你没有存档 { $id }。输入 AGENT 对话 已保存 查看。
save-restored = 已把 { $count } 条消息恢复到对话 { $name }。
save-replaced = { $restored }原有内容已保存为 { $id }。
save-deleted = 已删除存档 { $id }。
save-limit = 最多只能有 { $most } 个存档。输入 AGENT 对话 删除 <存档> 可删除一个。

## Memory

memory-summary = 记住：{ $fact }
memory-kept = 已记住：{ $fact }
memory-length = 一条记忆的长度须为 1 到 { $most } 个字符。
memory-limit = 记忆已满（{ $most } 条）。玩家可输入 AGENT 记忆 忘记 删除一些。
memory-none = 我还没有关于你的记忆。试试：@ai 记住这里是我的基地
memory-usage = 输入 AGENT 记忆、AGENT 记忆 忘记 <编号> 或 AGENT 记忆 忘记 全部。
memory-unknown = 没有第 { $number } 条记忆。输入 AGENT 记忆 查看。
memory-forgotten = 已忘记 { $count } 条记忆。
store-missing = { $path } 处没有数据库。请用 --dir 指定服务器所在的文件夹。
store-overflowed = 数据库长时间无法写入，部分更改没有保存下来。
store-unreachable = 无法连接数据库 { $path }。请稍后再试；若一直如此，请检查 Postgres 是否在运行。
store-refused = 数据库 { $path } 拒绝了请求：{ $reason }。请检查 storage.url 和该用户的权限。
store-encoding = 数据库 { $path } 的编码是 { $encoding }。请新建一个 UTF8 编码的数据库。
store-not-empty = 数据库 { $path } 中已有数据，未复制任何内容。请指定一个空数据库。
migrate-done = 已将 { $rows } 行数据从 { $from } 复制到 { $to }。请把 storage.url 改为新地址，然后重启。
built-without = 此 mcbe-agent 构建不含“{ $feature }”功能。请使用默认功能重新安装。
memory-heading = 我记得这些。用 AGENT 记忆 忘记 <编号> 删除一条。
memory-shared-summary = 为所有人记住：{ $fact }
memory-shared = 已为这个世界的所有人记住：{ $fact }
memory-no-spot = 它没有被记为地点：需要 here，或在内容里写出 x y z。
memory-writer = （所有人可见，由 { $player } 写入）
memory-not-yours = 只有写入它的 { $player } 或管理员可以删除。
memory-no-world = 没有记住：这个会话不在任何世界里，没有“所有人”。
notes-limit = 没有记住：每位玩家最多 { $each } 个地点和公共记忆，每个世界最多 { $most } 个。请用 AGENT 记忆 忘记 删除一些。
place-taken = { $player } 已经为所有人命名了“{ $name }”。请换一个名字。
place-none = 还没有命名的地点。站到那里说：@ai 记住这里是基地
place-unknown = 没有叫“{ $name }”的地点。现有：{ $names }
place-elsewhere = “{ $name }”在 { $dimension }。请先到那里。
place-unsafe = 没有传送：“{ $name }”（{ $place }）没有安全的落脚处。
