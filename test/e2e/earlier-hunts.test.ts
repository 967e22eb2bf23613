// Which earlier hunts a hunt learns from, through every service.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findGraph } from "../../apps/runtime/graphs/find.ts";
import { chainKey } from "../../libs/domain/question.ts";
import { QuestionType } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { laterRecords, runHunt, withTargets } from "../support/hunting.ts";
import { scratch } from "../support/processes.ts";
import { writeWorld } from "../support/world.ts";

test("a hunt pins the finished hunts of its own target, and asks other facts than they did", async () => {
  const folder = scratch();
  const path = join(folder, "target.mjs");
  writeFileSync(path, 'export default async () => "A";');
  const target = { kind: "module", path };
  await withTargets({ one: target, other: target }, async (api) => {
    await findGraph(api, writeWorld(folder));
    async function hunt(settings) {
      const base = { graph: "world", target: "one", types: [QuestionType.MC], rounds: 2, questions: 20 };
      const { id, rounds } = await runHunt(api, { ...base, ...settings });
      const chains = laterRecords(rounds).map(({ question }) => chainKey(question.facts));
      return { id, chains, earlier: (await api.hunts.getHunt({ id })).hunt.manifest.earlierHunts };
    }
    const first = await hunt({});
    expect(await hunt({ target: "other" })).toMatchObject({ earlier: [], chains: first.chains });

    const second = await hunt({});
    expect(second.earlier).toEqual([first.id]);
    expect(second.chains.filter((chain) => first.chains.includes(chain))).toEqual([]);

    expect((await hunt({ seed: 7, earlierHunts: 1 })).earlier).toEqual([second.id]);
    expect((await hunt({ seed: 7 })).earlier).toEqual([]);
    expect(await hunt({ earlierHunts: 0 })).toMatchObject({ earlier: [], chains: first.chains });
  });
});
