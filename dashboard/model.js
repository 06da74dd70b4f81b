// The first step: choosing a model, and seeing it answer before it is saved.

import { api, messageOf, refresh } from "./api.js";
import { aside, button, field, form, h, labelled, menu, redraw, row, tag, wideCard } from "./dom.js";
import { say } from "./words.js";

/**
 * @typedef {{name: string, model: string | null, address: string, hasKey: boolean, isLocal: boolean, keyPage: string | null, cost: number | null}} Provider
 * @typedef {{provider: string, model: string, problem: string | null, isUnset?: boolean}} Check
 * @typedef {{name: string, models: string[]}} Local
 */

/** The menu's value for a provider that has no entry yet. No name can be this. */
const OTHER = "+";
/** @type {Record<string, string>} */
const BRANDS = { deepseek: "DeepSeek", openai: "OpenAI", anthropic: "Anthropic", ollama: "Ollama", glm: "GLM", kimi: "Kimi", qwen: "Qwen", openrouter: "OpenRouter", gemini: "Gemini", lmstudio: "LM Studio" };

/** @type {Check | null} With none, it is being asked for. */
let check = null;
/** @type {Local[]} */
let local = [];
/** @type {Record<string, string>} What is typed. The key is dropped once it is saved. */
let draft = {};
let [isOpen, isTesting, outcome, asking] = [false, false, { isGood: false, words: "" }, 0];

/** @type {(name: string) => string} */
const brand = (name) => (Object.hasOwn(BRANDS, name) ? BRANDS[name] : name);

/**
 * The page is drawn meanwhile, since a provider may hang.
 * @param {boolean} isArrival
 */
export async function checkModel(isArrival) {
  const own = ++asking;
  if (isArrival) [check, outcome] = [null, { isGood: false, words: "" }];
  const answer = await api("api/check", {}).catch((problem) => ({ provider: "", model: "", problem: messageOf(problem), local: [] }));
  if (own !== asking) return;
  [check, local] = [answer, answer.local];
  redraw();
}

/** @param {Record<string, string>} choice */
async function testAndSave(choice) {
  if (isTesting) return;
  [isTesting, outcome] = [true, { isGood: false, words: "" }];
  redraw();
  try {
    const { provider, model, report } = await api("api/model", choice);
    [check, asking, draft, isOpen, outcome] = [{ provider, model, problem: null }, asking + 1, {}, false, { isGood: true, words: `${report} ${say("saved")}` }];
  } catch (problem) {
    outcome = { isGood: false, words: messageOf(problem) };
  }
  isTesting = false;
  redraw();
  refresh();
}

/** @param {Provider} provider */
function price({ cost }) {
  if (cost === null) return say("priceUnknown");
  return cost === 0 ? say("free") : say("priceOfQuestion", { one: cost.toPrecision(1), count: Number((1 / cost).toPrecision(2)).toLocaleString() });
}

/** @param {Local} found */
function localRow({ name, models }) {
  if (!models.length) return row(aside(say("localEmpty", { name: brand(name) })));
  const use = button(`use-${name}`, say("useLocal", { name: brand(name) }), () => testAndSave({ provider: name, model: models[0] }));
  return row(h("span", "grow", say("localFound", { name: brand(name), model: models[0] })), use);
}

/**
 * @param {Provider[]} providers
 * @param {string} usual
 */
function choiceForm(providers, usual) {
  const name = draft.provider ?? usual;
  const chosen = providers.find((it) => it.name === name);
  const choose = (/** @type {string} */ provider) => {
    [draft, outcome] = [{ provider }, { isGood: false, words: "" }];
    redraw();
  };
  const choices = [...providers.map((it) => [it.name, brand(it.name)]), [OTHER, say("otherProvider")]];
  const plain = { autocomplete: "off", autocapitalize: "off", spellcheck: false };
  const listed = local.find((it) => it.name === name)?.models ?? [];
  const model = field(draft, "model", { id: "model", placeholder: chosen?.model ?? listed[0] ?? "", ...plain });
  model.setAttribute("list", "models");
  const details = [
    labelled(say("modelName"), model),
    h("datalist", { id: "models" }, ...listed.map((value) => h("option", { value }))),
    labelled(say("address"), field(draft, "base_url", { id: "base-url", inputMode: "url", placeholder: chosen?.address ?? "https://example.com/v1", ...plain })),
  ];
  return form(
    () => testAndSave({ ...draft, provider: chosen ? name : draft.name || "custom" }),
    labelled(say("provider"), menu({ id: "provider", value: name }, choices, choose)),
    chosen && aside(price(chosen)),
    chosen?.keyPage && h("p", "", h("a", { id: "key-page", href: chosen.keyPage, target: "_blank", rel: "noreferrer" }, say("getKey", { name: brand(name) })), " ", say("keyWhat")),
    !chosen && labelled(say("providerName"), field(draft, "name", { id: "provider-name", placeholder: "custom", ...plain })),
    !chosen?.isLocal && labelled(say("key"), field(draft, "key", { id: "key", type: "password", placeholder: chosen?.hasKey ? say("keyIsSaved") : "", ...plain })),
    ...(chosen?.keyPage ? [h("details", { key: "more" }, h("summary", { id: "more" }, say("moreChoices")), ...details)] : details),
    row(h("button", { id: "test-model", className: "primary", ariaDisabled: String(isTesting) }, say("testAndSave"))),
  );
}

/**
 * @param {string} title
 * @param {{providers: Provider[], default: string}} data
 */
export function modelCard(title, { providers, default: name }) {
  const current = providers.find((it) => it.name === name);
  const isUnset = check?.isUnset ?? Boolean(current?.isLocal && !current.model && !check);
  const isShown = isOpen || isUnset || Boolean(check?.problem);
  const open = () => {
    [isOpen, outcome] = [true, { isGood: false, words: "" }];
    redraw();
    document.getElementById("provider")?.focus();
  };
  const model = current?.model ?? check?.model ?? "";
  const state = tag(check ? (check.problem ? "bad" : "good") : "checking");
  return wideCard(
    title,
    isUnset ? h("p", "", say("modelWhy")) : row(h("span", "grow", `${brand(name)} / ${model}`), state, !isShown && button("change-model", say("change"), open)),
    !isUnset && check?.problem && h("p", { key: "problem", className: "bad" }, check.problem),
    ...(isShown ? local.map(localRow) : []),
    isShown && choiceForm(providers, isUnset ? providers[0].name : name),
    h("p", { id: "model-outcome", role: "status", className: isTesting ? "soft" : outcome.isGood ? "good" : "bad" }, isTesting ? say("testing") : outcome.words),
  );
}
