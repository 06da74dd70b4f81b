// The game's typings leave out its console.
declare const console: { log(line: string): void; warn(line: string): void };
