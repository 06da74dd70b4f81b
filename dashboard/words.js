// Each of the page's own words, in English and Chinese.

export const language = (localStorage.getItem("language") ?? navigator.language).startsWith("zh") ? "zh" : "en";

/** @type {Record<string, [string, string]>} */
const WORDS = {
  // The frame
  start: ["Start", "开始"],
  worlds: ["Worlds", "世界"],
  usage: ["Usage", "用量"],
  builds: ["Builds", "建筑"],
  traces: ["Traces", "追踪"],
  audit: ["Audit", "审计"],
  theme: ["Theme", "主题"],
  login: ["Log in", "登录"],
  logout: ["Log out", "退出"],
  loginHow: ["Open the link that “mcbe-agent show-login” prints, or use the API_TOKEN from .env.", "请打开“mcbe-agent show-login”打印的链接，或使用 .env 里的 API_TOKEN。"],
  wrongToken: ["That is not the API_TOKEN.", "这不是 API_TOKEN。"],
  unreachable: ["The server does not answer. Is it running?", "服务器没有回应。它还在运行吗？"],
  notFound: ["That was not found.", "没有找到。"],
  nothingYet: ["Nothing yet.", "暂时没有。"],

  // Start
  aModel: ["A model", "模型"],
  good: ["reachable", "可用"],
  bad: ["not reachable", "不可用"],
  connect: ["Connect the game", "连接游戏"],
  connectHow: ["Switch on Enable WebSockets under Settings → General. In a world with cheats on, type:", "在 设置 → 通用 里打开“启用 WebSocket”。然后在开启了作弊的世界里输入："],
  onThisMachine: ["A game on the server's machine", "游戏和服务器在同一台设备上"],
  onLan: ["A game on another device", "游戏在另一台设备上"],
  copy: ["Copy", "复制"],
  addon: ["Add-on", "附加包"],
  addonWhy: ["Optional. It gives the agent eyes, and each player a private panel.", "可选。它让智能体能看见周围，并给每位玩家一个私聊面板。"],
  download: ["Download", "下载"],
  downloadClassic: ["Download for older games and Education Edition", "下载旧版游戏和教育版适用的版本"],
  dedicated: ["A dedicated server", "专用服务器"],
  dedicatedOwn: ["On your own machine, run this in place of “serve”:", "在自己的机器上，用这条命令代替“serve”："],
  dedicatedCommand: ["mcbe-agent bds <the server's folder>", "mcbe-agent bds <服务器文件夹>"],
  rentedWhat: [
    "A rented server connects to this agent through a pack. Its world needs the Beta APIs experiment, which cannot be switched off again: switch it on in the game, and upload that world. Realms cannot do this.",
    "租用的服务器通过行为包连接这个智能体。它的世界需要开启“测试版 API”实验（开启后无法关闭）：请在游戏里开启，再上传这个世界。Realms 不支持。",
  ],
  rentedName: ["A name for the server", "服务器名称"],
  rentedAddress: ["This agent's address", "这个智能体的地址"],
  rentedReach: [
    "The server must reach this address over the internet, so localhost will not do. Without https, others on the way can read and change what is sent.",
    "服务器必须能通过互联网访问这个地址，所以不能用 localhost。不使用 https 时，途中的人可以读取和修改传输的内容。",
  ],
  rentedDownload: ["Download the server's pack", "下载服务器行为包"],
  rentedUnpack: ["Stop the server, and unpack the zip into its top folder. That also allows @minecraft/server-net for this pack.", "停止服务器，把压缩包解压到它的根目录。这同时会允许这个行为包使用 @minecraft/server-net。"],
  rentedList: [
    "Put these between the [ ] of world_behavior_packs.json in the world's folder, with a comma after any entry before them. Take out the ordinary mcbe-agent add-on.",
    "把下面的内容放进世界文件夹里 world_behavior_packs.json 的 [ ] 之间；前面如有其他条目，请用逗号隔开。普通的 mcbe-agent 附加包要移除。",
  ],
  rentedCheats: [
    "In server.properties, set allow-cheats=true, which ends achievements for good, and content-log-console-output-enabled=true, which shows the pack's errors.",
    "在 server.properties 里设置 allow-cheats=true（将永远无法获得成就）和 content-log-console-output-enabled=true（用于显示行为包的错误）。",
  ],
  rentedStart: ["Start the server. It appears under Worlds, and players ask with /ai or @ai.", "启动服务器。它会出现在“世界”页，玩家用 /ai 或 @ai 提问。"],
  rentedKey: ["The pack holds a key that spends your money, so share it with nobody. To end it: mcbe-agent token --revoke {id}", "行为包里的密钥可以花你的钱，请勿分享。作废它：mcbe-agent token --revoke {id}"],
  mcp: ["MCP servers", "MCP 服务器"],
  noMcp: ["None is set up.", "没有配置。"],

  // Worlds
  noWorlds: ["No world is connected.", "没有已连接的世界。"],
  now: ["Running now", "正在进行"],
  idle: ["Nothing is running.", "没有正在进行的请求。"],
  characters: ["characters", "个字符"],
  wantsToRun: ["wants to run", "想要执行"],
  approve: ["Approve", "同意"],
  deny: ["Deny", "拒绝"],
  role: ["Role", "角色"],
  admin: ["admin", "管理员"],
  member: ["trusted", "已信任"],
  guest: ["guest", "访客"],
  blocked: ["blocked", "已屏蔽"],
  away: ["away", "离线"],
  paused: ["paused", "已暂停"],

  // Usage
  tokens: ["tokens", "token"],
  today: ["Today", "今天"],
  server: ["The server's budget", "服务器的预算"],
  byDay: ["The last 14 days", "最近 14 天"],
  byPlayer: ["By player", "按玩家"],
  byModel: ["By model", "按模型"],

  // Builds
  undo: ["Undo", "撤销"],
  redo: ["Redo", "重做"],
  undone: ["undone", "已撤销"],
  files: ["Schematics and pictures", "结构文件和图片"],
  filesHow: ["A .schem, .schematic, .litematic, .nbt, .mcstructure, .png or .jpg file. Players build it with: AGENT blueprint build <name>", "可上传 .schem、 .schematic、 .litematic、 .nbt、 .mcstructure、 .png 或 .jpg 文件。玩家这样建造它：AGENT 蓝图 建造 <名称>"],
  upload: ["Upload a file", "上传文件"],
  uploading: ["Uploading {name}…", "正在上传 {name}…"],

  // Traces
  timeline: ["Where the time went", "时间花在了哪里"],
  events: ["Events", "事件"],
  allTraces: ["All traces", "全部追踪"],
  queue: ["queue", "排队"],
  model: ["model", "模型"],
  approval: ["approval", "审批"],
  tool: ["tool", "工具"],
  running: ["running", "进行中"],
  completed: ["completed", "已完成"],
  succeeded: ["succeeded", "成功"],
  failed: ["failed", "失败"],
  cancelled: ["stopped", "已停止"],
  abandoned: ["abandoned", "已中断"],
  accepted: ["approved", "已同意"],
  denied: ["denied", "已拒绝"],
  expired: ["expired", "已过期"],
  not_executed: ["not run", "未执行"],
  timeout_unknown: ["outcome unknown", "结果未知"],

  // Audit
  calls: ["Tool calls", "工具调用"],
  average: ["On average", "平均用时"],
  success: ["succeeded", "成功"],
  failure: ["failed", "失败"],
  stopped: ["stopped", "已停止"],
  operator: ["the operator", "服主"],
  approvedBy: ["approved by {who}", "由 {who} 同意"],
  approvedStanding: ["approved by {who} (standing approval)", "由 {who} 同意（长期同意）"],
  deniedBy: ["denied by {who}", "由 {who} 拒绝"],
  setRole: ["set the role of {player} to “{role}”", "把 {player} 的角色设为“{role}”"],
  changedRole: ["changed the role of {player} from “{before}” to “{role}”", "把 {player} 的角色从“{before}”改为“{role}”"],
  pausedAgent: ["paused the agent", "暂停了智能体"],
  resumedAgent: ["resumed the agent", "恢复了智能体"],
  risk: ["By risk", "按风险"],
  低: ["low", "低"],
  中: ["medium", "中"],
  高: ["high", "高"],
  危险: ["dangerous", "危险"],
  unknown: ["unknown", "未知"],
  suggestions: ["Suggestions", "建议"],
  newestCalls: ["The newest calls", "最近的调用"],
  search: ["Search: sam give 2026-12", "搜索：sam give 2026-12"],
};

/**
 * @param {string} key
 * @param {Record<string, string>} values For each `{name}` in the words.
 */
export function say(key, values = {}) {
  return Object.hasOwn(WORDS, key) ? WORDS[key][Number(language === "zh")].replace(/\{(\w+)\}/g, (_, name) => values[name]) : key;
}
