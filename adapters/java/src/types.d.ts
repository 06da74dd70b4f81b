import type { Task } from "./task.js";

export type Bot = import("mineflayer").Bot;
export type Entity = Bot["entity"];
export type Block = NonNullable<ReturnType<Bot["blockAt"]>>;
export type Goal = import("mineflayer-pathfinder").goals.Goal;
export type Args = Record<string, any>;

export interface Parameter {
  name: string;
  type?: string;
  required?: boolean;
  description?: string;
  enum?: string[];
  minimum?: number;
}

/** What a tool file exports. */
export interface Tool {
  name: string;
  args?: (string | Parameter)[];
  /** Anyone may use `perception`, `movement` and `chat`. Every other class is a member's. */
  class?: string;
  description?: string;
  /** Milliseconds. */
  timeout?: number;
  /** A threat may abort it, and it is then run again with the same `task.memory`. Other tools finish first. */
  resumes?: boolean;
  /** The kind of mob that is no threat while it runs. */
  foe?(args: Args): string;
  execute(bot: Bot, args: Args, task: Task): unknown;
}

export type Progress = { phase: "working"; done: number; total: number } | { phase: "fleeing"; threat: string } | { phase: "resuming" };

/** One request of the core. */
export interface Call {
  signal: AbortSignal;
  report(progress: Progress): void;
}

export type Result = { success: true; data: string } | { success: false; error: { code: string; message: string } };
