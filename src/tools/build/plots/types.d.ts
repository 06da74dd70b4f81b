// What borders.js is given.

declare const plots: [string, { low: number[]; high: number[] }][];
declare function block(x: number, y: number, z: number, id: string): void;
declare function sign(x: number, y: number, z: number, words: string): void;
declare function ground(x: number, z: number): number;
