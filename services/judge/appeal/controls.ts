// A target earns its appeals by telling well-known facts of the graph from false ones.

import { LRUCache } from "lru-cache";
import { CONTROLS_OF_EACH } from "../../../libs/domain/appeal.ts";
import { Lexicon } from "../../../libs/english/wording/lexicon.ts";
import { makeQuestion } from "../../../libs/kinds/make.ts";
import {
  type AppealSettings,
  Ask,
  type Question,
  type Reply,
} from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { AppealService } from "../../../libs/proto/halluhunter/kg/v1/appeal_pb.ts";
import type { Client } from "../../../libs/rpc/route.ts";
import { hasFailed, saysYes, yesNoOrder } from "./follow-ups.ts";

/** Of true statements, and again of false ones: how many are asked first, and how many if one of those is missed. */
const [FIRST, ALL] = [4, CONTROLS_OF_EACH];
/** The share of each that must then be right. A target that guesses passes about 3 times in 100. */
const PASS_MARK = 0.7;

/** In two sets, of which the second is asked only if the first had a miss. */
export type ControlQuestions = [first: Question[], rest: Question[]];

/** Whether at least `mark` of the true statements, and of the false ones, were answered rightly. Failed calls do not count. */
export function passes(questions: Question[], replies: Reply[], mark = PASS_MARK): boolean {
  return ["Yes", "No"].every((expected) => {
    const right = questions.flatMap((question, i) =>
      question.expected === expected && !hasFailed(replies[i]!)
        ? saysYes(question, replies[i]!) === (expected === "Yes")
        : [],
    );
    return right.length > 0 && right.filter(Boolean).length / right.length >= mark;
  });
}

export class Controls {
  readonly #appeals: Client<typeof AppealService>;
  readonly #made = new LRUCache<string, ControlQuestions, () => Promise<ControlQuestions>>({
    max: 100,
    ignoreFetchAbort: true,
    fetchMethod: (_key, _stale, { context: make }) => make(),
  });

  constructor(appeals: Client<typeof AppealService>) {
    this.#appeals = appeals;
  }

  /** The same for every record of a hunt. So they use no templates, of which a record carries only its own. */
  of(graph: string, { topics, wording: given }: AppealSettings): Promise<ControlQuestions> {
    const wording = { ...given!, templates: {} };
    const { exclude, fairness } = wording;
    const make = async (): Promise<ControlQuestions> => {
      const { controls } = await this.#appeals.drawControls({ graph, topics, exclude, fairness });
      const lexicon = new Lexicon(wording);
      const [trues, falses] = ["Yes", "No"].map((expected, half) =>
        // Each takes every second fact first. Only on a small graph is one fact used for both.
        [half, 1 - half]
          .flatMap((turn) => controls.filter((_, i) => i % 2 === turn))
          .map(({ truth, topicName }) =>
            makeQuestion(yesNoOrder(Ask.OBJECT, expected, topicName), truth!, wording, lexicon),
          )
          .flatMap((made) => (typeof made === "string" ? [] : { ...made, purpose: "control" })),
      ) as [Question[], Question[]];
      if (trues.length === 0 || falses.length === 0) return [[], []];
      const set = (from: number, to: number): Question[] => [...trues.slice(from, to), ...falses.slice(from, to)];
      return [set(0, FIRST), set(FIRST, ALL)];
    };
    return this.#made.forceFetch(JSON.stringify([graph, topics, wording]), { context: make });
  }
}
