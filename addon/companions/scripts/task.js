// Whatever takes time is a generator that is stepped once a tick, so it can be paused or dropped at any `yield`.

/**
 * @template [T=void]
 * @typedef {Generator<void, T, void>} Task
 */

/** @typedef {{success: true, data: string} | {success: false, error: {code: string, message: string}}} Result */

/** In ticks. */
export const SECOND = 20;

/** A failure that the model can act on. */
export class Failure extends Error {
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
 * @param {unknown} error
 * @returns {Result}
 */
export function failed(error) {
  const code = error instanceof Failure ? error.code : "INTERNAL_ERROR";
  return { success: false, error: { code, message: error instanceof Error ? error.message : String(error) } };
}

/**
 * @param {number} ticks
 * @returns {Task}
 */
export function* wait(ticks) {
  for (let tick = 0; tick < ticks; tick++) yield;
}

/**
 * Gives whether `holds` came true in time.
 * @param {() => boolean} holds
 * @param {number} ticks
 * @returns {Task<boolean>}
 */
export function* until(holds, ticks) {
  for (let tick = 0; tick < ticks && !holds(); tick++) yield;
  return holds();
}

/**
 * Gives whether the task ended without a `Failure`.
 * @param {Task<unknown>} task
 * @returns {Task<boolean>}
 */
export function* attempt(task) {
  try {
    yield* task;
    return true;
  } catch (error) {
    if (error instanceof Failure) return false;
    throw error;
  }
}
