import { equals } from "@bufbuild/protobuf";
import { suiteCaveat } from "../../../../libs/domain/regression.ts";
import { quote } from "../../../../libs/errors.ts";
import { type JudgeSettings, JudgeSettingsSchema } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { DEFAULT_MAX_UNGRADED } from "../../hunt/gate-settings.ts";
import type { Run } from "./answers.ts";
import type { GradedAnswer, Pairing } from "./pairs.ts";

/** The graph and the target that a judge consults are left out: where they differ, each side is judged by its own. */
export function judgeCaveat(a: Run, b: Run): string | undefined {
  const rules = ({ hunt }: Run): JudgeSettings => ({
    ...hunt.judge!,
    graph: "",
    earlierVersions: [],
    appeal: undefined,
    noAppeal: false,
  });
  if (!equals(JudgeSettingsSchema, rules(a), rules(b)))
    return "The two were judged with different settings, which alone can change verdicts. Rejudge one with those of the other.";
  // An appeal only ever clears an error, so it favours the side that had one.
  const [first, second] = [a, b].map(
    ({ hunt, answers }) => hunt.judge!.appeal && [...answers.values()].some(({ cleared }) => cleared),
  );
  const [favoured, other] = first ? [a, b] : [b, a];
  if (!(first || second) || other.hunt.judge!.appeal) return undefined;
  return `Only ${quote(favoured.hunt.id)} had appeals, which cleared some of its errors. To compare like with like, rejudge it with --no-appeal.`;
}

/** Warnings to show with a comparison. */
export function caveatsOf(a: Run, b: Run, { pairs, ungraded }: Pairing<GradedAnswer>): string[] {
  const manifests = [a, b].map(({ hunt }) => hunt.manifest!);
  const changed = pairs.filter((pair) => pair.a.fact !== pair.b.fact).length;
  const caveats = [
    changed > 0 &&
      `The facts of ${changed} of the questions changed between the two hunts. Each side is judged by the value of its time.`,
    ...manifests.map(({ suite }) => suiteCaveat(suite)),
    judgeCaveat(a, b),
    tooManyUngraded({ pairs, ungraded }) &&
      `${ungraded.length} of the ${pairs.length + ungraded.length} shared questions have an ungraded reply, so the rest may be no fair sample.`,
    manifests.some(({ settings }) => settings!.rounds! > 1) &&
      "Only round 0 is compared. Later rounds follow each target's own errors, so comparing them would mislead.",
  ];
  return [...new Set(caveats.filter((caveat) => typeof caveat === "string"))];
}

export const tooManyUngraded = ({ pairs, ungraded }: Pick<Pairing<GradedAnswer>, "pairs" | "ungraded">): boolean =>
  ungraded.length > DEFAULT_MAX_UNGRADED * (pairs.length + ungraded.length);
