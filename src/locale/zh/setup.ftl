reload-done = 修改后的设置已生效。
reload-refused = config.json 或 .env 的修改没有生效，仍使用之前的设置。{ $reason }
reload-emptied = config.json 是空的或已被删除。要使用默认设置，请在里面写一对花括号，或者重启。
reload-lost-secret = { $name } 不见了。请把它写回去，或者重启以生成新的。
reload-needs-restart = 以下修改要重启后才生效：{ $paths }
settings-in-cluster = 集群里每个进程读取各自的文件，请在那些文件里修改设置。
login-changed = 密码已更改。请用新的 /wsserver 命令重新连接。
setup-intro =
    智能体需要一个语言模型。租用模型要用 API 密钥：它是提供商网站给你的一串密码，
    每次提问都会从你在那里的账户扣费。
offer-local = { $model }，在这台电脑上找到，免费
offer-price = 100 个简短问题约 { $cost } 美元
offer-no-price = 有很多模型，价格各不相同
ask-provider-or-browser = 请输入编号，或按回车在浏览器里继续：
setup-key-page = 请在 { $url } 创建密钥，并在那里充值。
setup-not-saved = 没有保存任何内容。{ $reason }
setup-no-key = { $provider } 需要密钥。
setup-key-refused = { $provider } 拒绝了这个密钥。请重新完整地复制一遍，并确认它来自 { $provider }。
setup-not-found = { $provider } 在这个地址不接受模型 { $model }。请检查这两项。
setup-bad-name = 提供商的名称要以字母开头，只能包含字母、数字、- 和 _。
setup-bad-key = 密钥里不会有空格或汉字。请重新复制，不要带上其他内容。
setup-key-again = 请重新粘贴密钥，因为已保存的密钥不会发往其他地址。
setup-no-address = 请填写提供商的地址，例如 https://example.com/v1。
no-browser = 无法打开浏览器。请自己打开控制面板的链接。
banner-folder = 设置和数据在 { $path }。游玩期间请不要关闭这个窗口。
loopback-blocked = Windows 不允许这台电脑上的 Minecraft 连接 localhost。
loopback-how = 请在控制面板的第一页允许它，或在终端里运行 mcbe-agent doctor。
ask-loopback = 现在允许吗？(y/N)
loopback-consent = Windows 现在会请求管理员同意。
loopback-lifted = Minecraft 现在可以连接 localhost 了。
loopback-still-blocked = Windows 没有允许。请以管理员身份运行一次：CheckNetIsolation LoopbackExempt -a -n="{ $family }"
setting-not-editable = 这里不能这样设置 { $path }。请编辑 config.json。
setting-negative = { $path } 不能小于 0。
try-bad-line = 请输入内容，最多 { $most } 个字符。
setup-no-variables = 这里的模型名称和地址不能包含 { $mark }。
doctor-provider-unlisted = { $provider } 的地址有回应，但没有列出 { $model }。要确认它是否可用，请运行：mcbe-agent test-provider
