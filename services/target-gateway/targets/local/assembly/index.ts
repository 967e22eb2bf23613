// This folder is AssemblyScript, compiled to WebAssembly by scripts/build-kernel.js. ../kernel.ts declares its exports.
// Each operation does one part of a job, so that threads can share the job. A token's numbers are summed in one fixed
// order, so they depend neither on the other tokens in its batch nor on the machine.
export { attend, remember, rotate } from "./attention";
export { project, ROWS_PER_PART } from "./project";
export { add, embed, gate, normalise } from "./rows";
export { useScratch } from "./vector";
