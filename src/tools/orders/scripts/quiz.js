// A quiz in chat. The first right answer to each question scores.

/** @type {{question: string, answers?: unknown, answer?: unknown}[]} */
const questions = settings.questions ?? [];
const seconds = settings.seconds ?? 30;

/** @type {(question: (typeof questions)[number]) => string[]} */
const answersTo = ({ answers, answer }) => [answers ?? answer ?? []].flat().map(String);

/**
 * Letter case, full-width forms, spaces and a last full stop do not matter.
 * @type {(words: string) => string}
 */
const plain = (words) => words.normalize("NFKC").toLowerCase().replace(/^(a|an|the) (?=\S)|[.!?。]+$|\s/g, "");

/** Of a question with such answers, each player has one try. */
const CHOICE = /^([a-f]|true|false|yes|no|对|错|是|否|不是)$/;
/** Others are still typing their answers to the last question. */
const PAUSE = 4;

function ask() {
  if (state.number === questions.length) {
    announceWinners(state.scores, local("point(s)", "分"));
    return end();
  }
  Object.assign(state, { isOpen: true, tried: [] });
  say(`${local("Question", "问题")} ${state.number + 1}/${questions.length}: ${questions[state.number].question}`);
  listen({ on: "chat" }, { after: seconds });
}

/** @param {string} words */
function close(words) {
  say(words);
  Object.assign(state, { isOpen: false, number: state.number + 1 });
  if (state.number < questions.length) listen({ after: PAUSE });
  else ask();
}

/** @param {string} answer */
function judge(answer) {
  const right = answersTo(questions[state.number]).map(plain);
  if (state.tried.includes(event.player)) return;
  if (right.includes(answer)) {
    state.scores[event.player] = (state.scores[event.player] ?? 0) + 1;
    close(local(`${event.player} is right!`, `${event.player} 答对了！`));
  } else if (CHOICE.test(answer) && right.some((it) => CHOICE.test(it))) {
    state.tried.push(event.player);
  }
}

if (event.on === "start") {
  if (!questions.length || !questions.every((it) => it.question && answersTo(it).length)) throw new Error("settings needs questions: [{question, answers}]");
  Object.assign(state, { scores: {}, number: 0 });
  say(local(`Quiz! Answer in chat. Each question has ${seconds} s.`, `问答开始！请在聊天里作答，每题 ${seconds} 秒。`));
  ask();
} else if (!state.isOpen) {
  ask();
} else if (event.on === "after") {
  close(local("Time is up. The answer: ", "时间到。答案是：") + answersTo(questions[state.number])[0]);
} else {
  judge(plain(event.words));
}
