import type { Tolerances } from "../english/values/compare.ts";
import type { Skip } from "../fairness/facts.ts";
import type { Draft, Worded } from "../fairness/question.ts";
import type { Ask, Question, Reply, Verdict } from "../proto/halluhunter/common/v1/record_pb.ts";
import type { Need } from "../proto/halluhunter/kg/v1/chain_pb.ts";

/**
 * A kind of question, such as Yes/No. Flags and records call it the question's `type`. Each kind is one folder here and
 * one line in `index.ts`; docs/extending.md builds one step by step.
 */
export interface Kind {
  /** The number that messages and stores hold as a question's `type`. It never changes once released. */
  readonly type: number;
  /** As flags and records spell it: "yes-no". */
  readonly name: string;
  /** As reports show it: "Yes/No". */
  readonly label: string;
  /** Whether a hunt that names no types asks it. Leave this out of a new kind, or every seeded hunt would change. */
  readonly isDefault?: true;
  /** Tells the target how to answer. It goes into the default prompt. */
  readonly instruction: string;
  /** The answers that can be expected, which each round uses evenly. Empty if the target answers in its own words. */
  readonly choices: readonly string[];
  /** Whether the choices are the letters of options that the question lists. */
  readonly listsOptions?: true;
  /** Whether its questions have a `premise`. A round then wants "false" and "true" ones, the twins, evenly. */
  readonly hasTwins?: true;
  /** Whether its questions have a `secondTurn`, which the judge sends after a right first reply. */
  readonly hasSecondTurn?: true;
  /** The fields that a line for `halluhunter judge` must fill, besides `response`. Default: `gold`. */
  readonly lineNeeds?: readonly ("gold" | "premise")[];

  /** What the chain's last fact must offer, so that kg can leave out the rest, and what kg is to look up for it. */
  needs(wanted: Wanted): { need: Need; wrongAnswers: number; inventedName?: true };
  /** Picks the questions of this kind that a round must drop, so that always giving one answer cannot score well. */
  surplus?(questions: Question[]): Question[];
  /** The wrong answer that a target stated by making this wrong choice, if it stated one. */
  wrongAnswer?(question: Question, choice: string): string | undefined;
  /** What a model that grades a reply, or rules on its appeal, must know besides the question and its answer. */
  grading?(question: Question, reply: Reply): string;
  /** Set if a wrong reply gets an appeal, which asks whether the recorded answer holds and whether the target's own does. */
  readonly appeal?: {
    /** The id of the answer that a wrong choice stands for. Undefined when the choice only denies the recorded answer. */
    chosen?(question: Question, choice: string): string | undefined;
  };
  /** How to ask a finding again in this kind. Without it, any one of the choices is expected. */
  readonly confirm?: {
    /** The answers to expect, best first. */
    expected: readonly string[];
    /** Whether the question tests the mistake that the finding made. */
    fits(question: Question, isTheMistake: (answer: string) => boolean): boolean;
  };

  // These two are loaded on demand, because the console and `--help` list the kinds and need no rules of English.
  maker(): Promise<{ make: Make }>;
  reader(): Promise<{ read: Read }>;
}

/** What a round wants of one question. */
export interface Wanted {
  ask: Ask;
  /** One of the kind's choices; "false" or "true" for a kind with twins; or "". */
  expected: string;
  /** Use only a chain that has a surely false answer too, even if the question shows none. */
  refutable?: boolean;
}

/** Words a question about a chain, or says why none would be fair. */
export type Make = (draft: Draft) => Worded | Skip;

/** A reply without its reasoning and markup, beside its question. */
export interface VisibleReply {
  question: Question;
  text: string;
  cutOff: boolean;
  /** As the target gave it. */
  reply: Reply;
  settings: Tolerances;
}

/** Gives a reply's verdict, or returns nothing to have the judge compare it with the expected answer. */
export type Read = (reply: VisibleReply) => Verdict | undefined;
