import type { Call } from "../support/provider.ts";

export interface Outcome {
  /** The lines of records.jsonl. */
  records: { round: number; slot: number; prompt: string }[];
  /** What the provider billed. */
  calls: Call[];
  /** The nonces of stored replies by position: some read in the middle of the hunt, and all at its end. */
  noncesBefore: Map<string, string>;
  noncesAfter: Map<string, string>;
}

/** The promises that a hunt broke, set against a calm run of the same hunt. */
export function violations(outcome: Outcome, calm: Outcome["records"], inFlight: number): string[] {
  const { records, calls, noncesBefore, noncesAfter } = outcome;
  const places = new Set(records.map(({ round, slot }) => `${round}/${slot}`));
  const repeated = calls.length - records.length;
  const billed = new Set(calls.map(({ nonce }) => nonce));
  return Object.entries({
    "not exactly one verdict for each question": places.size !== records.length || records.length !== calm.length,
    "records differ from the calm run": JSON.stringify(records) !== JSON.stringify(calm),
    "more calls repeated than were in flight": repeated > inFlight,
    "a stored reply changed": [...noncesBefore].some(([place, nonce]) => noncesAfter.get(place) !== nonce),
    "a reply was never billed": [...noncesAfter.values()].some((nonce) => !billed.has(nonce)),
  }).flatMap(([promise, broken]) => (broken ? [promise] : []));
}
