## The command

cli-bds = 运行基岩版专用服务器，并接入智能体
cli-bds-folder = bedrock_server 所在的文件夹
cli-bds-yes = 不询问，直接开启作弊
cli-bds-remove = 移除行为包并还原服务器属性

## Setting up

bds-no-server = { $path } 里没有 { $file }。请指定解压基岩版专用服务器的那个文件夹。
bds-bad-level = { $path } 里的 level-name“{ $name }”不是 worlds 下的文件夹。
bds-bad-list = { $path } 的内容必须是用方括号括起的列表。
bds-in-use = { $path } 里的服务器仍在运行。请先在它的控制台输入 stop。
bds-port-taken = 端口 { $port } 已被占用，这台服务器似乎正在运行。请先在它的控制台输入 stop。如果是别的服务器占用了端口，请修改 server.properties 里的 server-port。
bds-ask-cheats =
    命令和建造可能需要开启作弊，而这台服务器没有开启。开启后，管理员可以使用所有命令，
    这个世界也将永远无法获得成就，即使之后再关闭作弊。要开启作弊吗？[y/N]
bds-cheats-off = 作弊保持关闭，命令和建造可能失败。--yes 会开启作弊，世界将永远无法获得成就。
bds-cheats-stay = 开启作弊运行过的世界无法恢复成就。
bds-property-set = 已在 server.properties 中设置 { $key }={ $value }。
bds-property-removed = 已从 server.properties 中删除 { $key }={ $value }。
bds-copied = 原文件的副本：{ $path }
bds-new-world = 还没有名为“{ $level }”的世界，服务器会新建一个。
bds-pack-installed = 已把行为包 { $version } 装入世界“{ $level }”。
bds-pack-removed = 已从世界“{ $level }”移除行为包。
bds-displaced = 已在这个世界停用 mcbe-agent 附加包，服务器行为包会代替它。--remove 会重新启用它。
bds-nothing-to-remove = 这台服务器里没有需要移除的 mcbe-agent 内容。
bds-with-beta = 玩家可用 /ai 或 @ai 提问，也可以召唤伙伴。
bds-without-beta = 玩家用 /ai 提问。聊天中的 @ai 和伙伴需要测试版 API，这个世界没有开启。

## Running

bds-cannot-start = 无法运行 { $path }：{ $reason }。在 Linux 上可用 `chmod +x` 赋予执行权限。
bds-never-started = 服务器还没启动完就退出了，原因见它最后几行输出。
bds-crashed = 服务器崩溃了（{ $status }）。
bds-stopped = 服务器已被停止。
bds-saving = 正在等待服务器（进程 { $process }）保存并停止。
bds-left-running = 服务器（进程 { $process }）没有停止。它可能仍在启动或保存，因此没有强行结束它。如果它卡住了，请自行结束这个进程。
bds-lines-dropped = [mcbe-agent] 服务器输出太快，终端来不及显示，已略去 { $count } 行。
bds-approval-how = 请输入 approve 或 deny，后面加上编号。

## In the game

welcome-slash = AI 已连接（{ $provider }/{ $model }）。输入 /ai 打开面板，/ai "你的问题" 提问，{ $help } 查看全部命令。
bds-no-reason = 命令没有效果，专用服务器不会说明原因。
bds-no-output = 专用服务器不允许智能体读取这条命令的输出。
bds-no-companions = 伙伴需要测试版 API，这台服务器的世界没有开启。

## The link

bds-link-works = 行为包在 { $milliseconds } 毫秒内作出了回应。
bds-no-link = 行为包没有回应。
bds-silent = 请在服务器最初的输出里查找提到 mcbe-agent 的错误。服务器需要 1.26.30 或更高版本。
bds-starting = 服务器还没有启动完。没有网络时，它会一直等待 Minecraft 服务。
bds-not-loaded = 服务器没有加载任何行为包。它需要 1.26.30 或更高版本。
bds-no-log = 服务器不显示脚本的输出，需要设置 content-log-console-output-enabled=true。
bds-script-error = 服务器报告：{ $said }
bds-other-version = 行为包的版本不同，请重新下载。
bds-stalled = 行为包不再回应，服务器可能过载了。
bds-no-commands = 服务器不允许行为包执行命令。请设置 allow-cheats=true，`bds --yes` 也会这样做。
bds-no-chat = /ai 可用，但聊天行为包没有加载，所以 @ai 不可用。请在服务器最初的输出里查找它的错误。
bds-property-wrong = server.properties 需要 { $key }={ $value }。`mcbe-agent bds` 启动服务器时会设置它。
bds-pack-missing = 世界“{ $level }”缺少这个版本的行为包。`mcbe-agent bds` 启动服务器时会安装它。
bds-set-up = { $path } 里的服务器已设置好。
bds-untested = 没有测试连接。请启动 `mcbe-agent bds`（端口被占用时加上 --port），再另开终端运行 doctor。
bds-absent = 它的行为包还没有连上。请确认服务器正在运行、开启了测试版 API，并能访问行为包里的地址。如果不再使用它：mcbe-agent token --revoke { $id }
bds-finding = { $world }：{ $finding }
bds-bad-name = 请给服务器起一个简短的名字。
bds-bad-address = 请填写地址，例如 http://example.com:8080。
help-heading-slash = 用 /ai "问题" 提问。含数字或超过八个词时必须加英文引号。
