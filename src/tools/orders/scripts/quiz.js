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

/** @param {number} number */
function ask(number) {
  state.number = number;
  if (number < questions.length) {
    say(`${local("Question", "问题")} ${number + 1}/${questions.length}: ${questions[number].question}`);
    listen({ on: "chat" }, { after: seconds });
  } else {
    announceWinners(state.scores, local("point(s)", "分"));
    end();
  }
}

if (event.on === "start") {
  if (!questions.length || !questions.every((it) => it.question && answersTo(it).length)) throw new Error("settings needs questions: [{question, answers}]");
  state.scores = {};
  say(local(`Quiz! Answer in chat. Each question has ${seconds} s.`, `问答开始！请在聊天里作答，每题 ${seconds} 秒。`));
  ask(0);
} else if (event.on === "after") {
  say(local("Time is up. The answer: ", "时间到。答案是：") + answersTo(questions[state.number])[0]);
  ask(state.number + 1);
} else if (answersTo(questions[state.number]).map(plain).includes(plain(event.words))) {
  state.scores[event.player] = (state.scores[event.player] ?? 0) + 1;
  say(local(`${event.player} is right!`, `${event.player} 答对了！`));
  ask(state.number + 1);
}
