// A stand-in for @minecraft/server-net, over real HTTP.

export const HttpRequestMethod = { Post: "POST" };

export class HttpRequest {
  headers = {};
  constructor(uri) {
    this.uri = uri;
  }
  setMethod = (method) => Object.assign(this, { method });
  setTimeout = (timeout) => Object.assign(this, { timeout });
  setBody = (body) => Object.assign(this, { body });
  addHeader = (name, value) => ((this.headers[name] = value), this);
}

let [count, lossEvery] = [0, Infinity];

export const http = {
  async request({ uri, method, headers, body, timeout }) {
    const response = await fetch(uri, { method, headers, body, signal: AbortSignal.timeout(timeout * 1000) });
    const answer = { status: response.status, body: await response.text() };
    if (++count % lossEvery === 0) throw new Error("the answer was lost");
    return answer;
  },
};

stage.loseAnswers = (every) => (lossEvery = every);
