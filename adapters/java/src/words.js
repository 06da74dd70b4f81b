// What people read, in the terminal and in chat.

const { isEnglish } = require("./settings.js");

const ENGLISH = {
  joined: "Joined {address} as {name}. Talk to it with @bot{number}.",
  left: "Left the game.",
  cannotJoin: "Cannot join {address}: {reason}. Trying again in {seconds} s.",
  dropped: "Disconnected: {reason}. Trying again in {seconds} s.",
  noAnswer: "the server did not answer",
  offline: "Not in the game at the moment.",
  died: "Died, and will respawn.",
  fleeing: "Running from a {threat}.",
  agentReached: "Connected to the agent.",
  agentLost: "No connection to the agent at {address}: {reason}. Still trying.",
  agentMissing: "The agent is not connected, so nothing was saved.",
  closed: "the connection closed",
  wrongToken: "The agent at {address} refused the token. AGENT_TOKEN must be its adapter token.",
  fault: "Unexpected error: {reason}",
  toolsLoaded: "{count} tools are loaded.",
  toolSkipped: "Skipped {file}: {reason}",
  toolShape: "a tool needs `execute` and a `name` of letters, digits and _ that begins with a letter",
  toolArgs: "`args` must be a list of names or of objects with a name",
  toolCode: "`code` must be a string",
  toolRegistered: "Registered the tool {name}.",
  toolRefused: "The tool was not registered: {reason}",
  folderTrouble: "Cannot use {path}: {reason}",
  noSuchBot: "There is no @bot{number}.",
  inventory: "I carry: {items}",
  item: "In my hand: {item}",
  nothing: "nothing",
  status: "Health {health}/20, food {food}/20, at {position}",
  position: "I am at {position}",
  entities: "Near me: {entities}",
  saveUsage: "Usage: !saveskill <name> [@botN]",
  registerUsage: 'Usage: !registertool {"name":…,"args":[…],"class":…,"description":…,"code":…}',
  help: "Commands: !inventory !item !status !position !entities !saveskill <name> !registertool <json> !restart !quit. A final @botN picks one bot.",
};

/** @type {typeof ENGLISH} */
const CHINESE = {
  joined: "已用 {name} 的名字进入 {address}。用 @bot{number} 和它说话。",
  left: "已离开游戏。",
  cannotJoin: "无法进入 {address}：{reason}。{seconds} 秒后重试。",
  dropped: "连接已断开：{reason}。{seconds} 秒后重试。",
  noAnswer: "服务器没有回应",
  offline: "现在不在游戏里。",
  died: "已死亡，即将重生。",
  fleeing: "正在躲避 {threat}。",
  agentReached: "已连上智能体。",
  agentLost: "连不上 {address} 的智能体：{reason}。会继续重试。",
  agentMissing: "没有连上智能体，所以没有保存。",
  closed: "连接已关闭",
  wrongToken: "{address} 的智能体拒绝了令牌。AGENT_TOKEN 必须是它的适配器令牌。",
  fault: "意外错误：{reason}",
  toolsLoaded: "已加载 {count} 个工具。",
  toolSkipped: "已跳过 {file}：{reason}",
  toolShape: "工具需要 `execute` 和 `name`，名字以字母开头，只含字母、数字和 _",
  toolArgs: "`args` 必须是列表，每项是名字或带 name 的对象",
  toolCode: "`code` 必须是字符串",
  toolRegistered: "已注册工具 {name}。",
  toolRefused: "工具没有注册：{reason}",
  folderTrouble: "无法使用 {path}：{reason}",
  noSuchBot: "没有 @bot{number}。",
  inventory: "我的背包：{items}",
  item: "我手里：{item}",
  nothing: "没有东西",
  status: "生命 {health}/20，饱食度 {food}/20，位于 {position}",
  position: "我在 {position}",
  entities: "我附近：{entities}",
  saveUsage: "用法：!保存技能 <名字> [@botN]",
  registerUsage: '用法：!注册工具 {"name":…,"args":[…],"class":…,"description":…,"code":…}',
  help: "命令：!背包 !物品 !状态 !坐标 !附近实体 !保存技能 <名字> !注册工具 <json> !restart !quit。末尾加 @botN 只发给一个机器人。",
};

/**
 * @param {keyof typeof ENGLISH} key
 * @param {Record<string, string | number>} values
 */
function words(key, values = {}) {
  return (isEnglish ? ENGLISH : CHINESE)[key].replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}

/**
 * @param {string} line
 * @param {number} [number] The bot that it is about.
 */
function log(line, number) {
  console.log(`[${number ? `Bot${number}` : "Bots"}] ${line}`);
}

module.exports = { words, log };
