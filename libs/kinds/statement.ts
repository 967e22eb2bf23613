// The Yes/No kind, ready to use. An appeal asks in it, whatever the kind of the question that is appealed.
export { yesNo } from "./yes-no/kind.ts";
export { make } from "./yes-no/make.ts";
export { read } from "./yes-no/read.ts";
