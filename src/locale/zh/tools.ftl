## Commands that a model got wrong

id-unknown = 基岩版没有“{ $id }”这个 ID。最接近的是：{ $nearest }
state-unknown = { $id } 没有“{ $state }”这个状态。它的状态有：{ $known }
state-value = { $id }：{ $state } 不能是“{ $value }”。可用的值：{ $expected }
state-form = 方块状态应写成 名称=值，而不是“{ $state }”。
left-out-plant = 花盆里没有放入 { $plant }：命令无法种植。
left-out-colour = { $id } 的颜色被省略了：命令无法设置它。
mend-nbt = 基岩版没有 NBT 和物品组件。应写成：{ $form }
mend-form = 这是 Java 版的写法。基岩版应写成：{ $form }
mend-missing = 基岩版没有 { $root }。
mend-filter = 基岩版的选择器不支持这个 { $filter }。可用的有：name type family tag scores hasitem c r rm m l lm x y z dx dy dz
mend-fill-size = 这条 fill 涉及 { $volume } 个方块，游戏最多接受 { $most } 个。请拆开。
batch-size = 一批命令应为 1 到 { $most } 条。
batch-faults =
    没有执行任何命令。请修正这些命令：
    { $faults }

## Messages and snapshots

message-summary = 发送消息
message-colour = 颜色必须是 § 代码，例如 §c。
message-event-id = 事件 ID 的格式是小写的 命名空间:名称。
message-too-long = 消息太长：请少于 { $most } 字节。
snapshot-summary = 查看玩家

## Wiki

wiki-summary = 查询 Wiki：{ $subject }
wiki-query-length = Wiki 查询应为 1 到 { $most } 个字符。
wiki-no-hits = Wiki 上没有相关内容。请换个说法。
wiki-no-page = Wiki 上没有“{ $name }”这个页面。请先搜索。
wiki-sections = 章节：{ $names }
wiki-off = 没有为这种语言设置 Wiki 来源。
wiki-failed = 无法访问 Wiki（{ $reasons }）。
wiki-bad-url = config.json 里的地址不是有效的 URL
wiki-bad-answer = 返回了意外的内容，状态码 { $status }

## MCP

mcp-none = 没有配置 MCP 服务器。可在 config.json 的 mcp.servers 下添加。
mcp-off = MCP 未启用：请在 config.json 里把 mcp.enabled 设为 true。
mcp-usage = 请输入 AGENT MCP，后接 列表、状态 或 重载 <服务器>。
mcp-unknown = 没有名为 { $name } 的已启用 MCP 服务器。
mcp-reloading = 正在重新启动。可用 AGENT MCP 状态 查看结果。
mcp-disabled = { $name }：已停用（disabled）
mcp-pending = { $name }：启动中（pending）
mcp-active = { $name }：运行中（active），有 { $count } 个工具：{ $tools }
mcp-error = { $name }：出错（error）
mcp-error-because = { $name }：出错（error）：{ $reason }
mcp-entry = { $name }：{ $how }（超时 { $seconds } 秒；环境变量：{ $variables }）
mcp-no-daemon = 智能体没有在这个文件夹里运行。`mcbe-agent mcp test` 可以单独测试这些服务器。
mcp-no-transport = 它既没有 command 也没有 url
mcp-bad-header = 请求头 { $name } 无效
mcp-cannot-start = 无法启动 { $program }：{ $reason }
mcp-no-endpoint = 事件流没有给出同一站点上的端点
mcp-timeout = { $seconds } 秒内没有回应
mcp-unanswered = 结果未知：调用可能已经执行，请不要重复（{ $cause }）。
mcp-arguments-too-long = 参数太长，无法审批：请少于 { $most } 字节。
mend-data-value = 数据值已不能用来选择 { $id } 的种类。请使用该种类自己的 ID，例如 birch_planks 或 granite。
tool-only-unknown = tools.only 里的 { $name } 不是内置工具。
mend-entity = “{ $id }”是实体，不是物品。请用 summon { $id } ~ ~ ~，或改用这些物品之一：{ $nearest }
