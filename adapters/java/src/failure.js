/** Why a call failed. The message is for the model, so it is English and says what would help. */
class Failure extends Error {
  /**
   * @param {string} code
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/**
 * One line for anything thrown. A refused connection has a code and no message.
 * @param {any} error
 */
function reasonOf(error) {
  return String(error?.message || error?.code || error).split("\n")[0];
}

exports.Failure = Failure;
exports.reasonOf = reasonOf;
