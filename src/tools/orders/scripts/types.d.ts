// What host.js gives an order's script.

interface When {
  after?: number;
  every?: number;
  on?: string;
  words?: string;
  at?: number[];
  radius?: number;
}

declare const event: { on: string; index: number; time: number; player: string; words: string; at: number[] | null };
declare const order: { owner: string; language: "en" | "zh"; commands: string[] };
declare const settings: Record<string, any>;
declare const state: Record<string, any>;
declare function listen(...all: When[]): void;
declare function end(): void;
declare function say(text: string, player?: string): void;
declare function run(index: number, player?: string): void;
declare function announceWinners(scores: Record<string, number>, unit: string, isLowestBest?: boolean): void;
declare function local(english: string, chinese: string): string;
