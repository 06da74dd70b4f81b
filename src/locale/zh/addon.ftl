## The bridge

addon-found = 附加包已连接。输入 /ai 打开面板，或用 /ai "问题" 私下提问。
addon-reloaded = 附加包的脚本已重新加载，它正在做的事已丢失。
addon-other-world = 这是另一个世界。上一个世界里的建造无法在这里撤销。
addon-gone = 附加包不再回应，它的工具已停用。这个世界启用该附加包了吗？
addon-version = 附加包的协议版本是 { $theirs }，而服务器是 { $ours }。请导入 `mcbe-agent addon` 生成的附加包。
addon-absent = 这需要附加包，但这个世界里没有。
addon-silent = 附加包没有及时回应，游戏可能已暂停。
addon-unproven = 有人以 Python 附加包工具玩家的名字提问，但没有附加包为其应答，已丢弃。
addon-unanswered = 结果未知：不要重复会改变世界的操作。{ $cause }
addon-failed = 附加包无法完成：{ $said }
addon-no-blocks = 改动方块请使用 run_minecraft_command，这样才能撤销。

## Its tools

inventory-own-only = 访客只能查看自己的物品栏。
inventory-summary = 查看 { $player } 的物品栏
look-summary = 查看视线所指的方块
entities-summary = 查找实体
survey-summary = 勘察地形
usage-today = 今天

## The pack

addon-written = 已写入 { $path }。用 Minecraft 打开它，再在世界设置的“行为包”里启用。只有房主需要安装。若要在两种附加包之间切换，请先删除旧的。
addon-deployed = 已把附加包复制到 { $path }。请在世界设置的“行为包”里启用它。
addon-no-game = 没有找到游戏文件夹。请在 --deploy 后写上名为 com.mojang 的文件夹。
build-no-sight = 没有附加包就无法知道你在看哪里，所以会建在你面前。
