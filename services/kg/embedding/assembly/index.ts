// This folder is AssemblyScript, compiled to WebAssembly by scripts/build-kernel.js. It uses only arithmetic that the
// standard fixes to the bit (no relaxed SIMD, nothing from the host), so every machine computes the same numbers.
// ../kernel.ts declares these exports.
export { allocate, releaseAll } from "./memory";
export { penalise, score, unrotate } from "./quaternion";
export { scan, startSearch } from "./search";
export { startTraining, train } from "./train";
export { multiply } from "./vector";
