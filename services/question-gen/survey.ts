import { create } from "@bufbuild/protobuf";
import { addCount } from "../../libs/collections.ts";
import type { Skip } from "../../libs/fairness/facts.ts";
import { DEFAULT_TYPES, expectedChoices } from "../../libs/kinds/index.ts";
import type { Question } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { Chain } from "../../libs/proto/halluhunter/kg/v1/chain_pb.ts";
import {
  type Order,
  OrderSchema,
  type SurveyGraphResponse,
  SurveyGraphResponseSchema,
} from "../../libs/proto/halluhunter/question_gen/v1/question_gen_pb.ts";

/** Tries each default type on each chain. Yes/No is tried as a Yes, which needs no false value. */
export async function survey(
  pages: AsyncIterable<Chain[]>,
  make: (orders: Order[]) => Promise<(Question | Skip)[]>,
): Promise<SurveyGraphResponse> {
  const result = create(SurveyGraphResponseSchema, { types: DEFAULT_TYPES.map((type) => ({ type })) });
  for await (const chains of pages) {
    const asked = new Set<number>();
    for (const each of result.types) {
      const { type } = each;
      const orders = chains.map(({ facts }) =>
        create(OrderSchema, { facts, type, expected: expectedChoices(type)[0]! }),
      );
      const all = await make(orders);
      // A cross in a table makes only a No.
      const crosses = [...all.keys()].filter((i) => all[i] === "value is yes or no" && orders[i]!.expected === "Yes");
      const noes = crosses.length > 0 ? await make(crosses.map((i) => ({ ...orders[i]!, expected: "No" }))) : [];
      for (const [at, i] of crosses.entries()) all[i] = noes[at]!;
      for (const [i, made] of all.entries()) {
        if (typeof made === "string") addCount(each.skipped, made);
        else {
          each.asked++;
          asked.add(i);
        }
      }
    }
    result.facts += chains.length;
    result.asked += asked.size;
  }
  return result;
}
