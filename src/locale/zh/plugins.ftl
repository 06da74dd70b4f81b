## Script tools

tool-failed = 工具执行失败：{ $said }
script-broken = { $place }：{ $reason }
script-bad-name = 工具需要一个由 1 到 64 个字母、数字、_ 或 - 组成的名称，且 schema 不超过 16 KiB。
script-name-taken = 已跳过 { $file }，因为已经有名为 { $name } 的工具。
script-too-many = 只会加载前 { $most } 个脚本文件。
script-bad-arguments = 参数不符合工具的 schema：{ $faults }
script-too-busy = 一次调用最多可产生 { $most } 条命令、日志和事件。
script-too-large = 一个结果或一批命令转为 JSON 后最多 { $most } MiB。
script-never-ends = 它在等待一个永远不会完成的 Promise。
script-host-failed = 运行 JavaScript 的进程出错：{ $reason }
script-host-ended = 运行 JavaScript 的进程已终止，可能是内存不足。
script-no-game = 这里没有可以执行命令的游戏。
script-written = 已写入 { $path }。运行中的服务器会在一秒内加载它。可用 `mcbe-agent tools test { $name }` 试运行。
tools-built-in = 内置工具：{ $names }

## Adapters

adapter-gone = 适配器已断开
denied-chat-command = 已拒绝：机器人的聊天不能用来执行命令。
approval-in-terminal = { $player } 想要执行 { $lines }。请在仪表盘里处理，或运行 `mcbe-agent approve { $id }` 或 `mcbe-agent deny { $id }`。
api-operator-only = 这需要 API_TOKEN 本身。
adapter-mute = 有个适配器没有只需一条消息即可调用的聊天工具，它的玩家将看不到任何回答。
adapter-tools-dropped = 适配器有 { $count } 个工具未被采用：每个工具都需要唯一的名称和不超过 16 KiB 的 schema，且最多 { $most } 个。
instance-taken = 已拒绝一个适配器：{ $world } 属于最先证明它的那一个（{ $first }）。如果它换了位置，请运行：mcbe-agent token --revoke { $id }
