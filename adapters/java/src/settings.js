// The launcher passes every setting in the environment.

const { resolve } = require("node:path");

const env = process.env;

module.exports = {
  count: Number(env.BOTS_COUNT) || 1,
  host: env.BOTS_HOST || "127.0.0.1",
  port: Number(env.BOTS_PORT) || 25565,
  version: env.BOTS_VERSION || undefined,
  toolsFolder: resolve(env.BOTS_TOOLS || "bots/tools"),
  isEnglish: env.BOTS_LANGUAGE === "en",
  agent: { host: env.AGENT_HOST || "127.0.0.1", port: Number(env.AGENT_PORT) || 27541, token: env.AGENT_TOKEN ?? "" },
};
