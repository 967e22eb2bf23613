// What can be made from a hunt that has ended: a check of its mends, a suite and a baseline.
import type { JSX } from "preact";
import { ignoring } from "../../../../libs/errors.ts";
import { HuntState } from "../../../../libs/proto/halluhunter/common/v1/event_pb.ts";
import type { Hunt } from "../../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import { SuiteSource } from "../../../../libs/proto/halluhunter/evaluator/v1/regression_pb.ts";
import { may } from "../access/caller.ts";
import { api } from "../api.ts";
import { ApproveBaseline } from "../baselines/approve.tsx";
import { LINKS } from "../links.ts";
import { DialogButton } from "../ui/dialog-button.tsx";
import { Input, Radios, type Values } from "../ui/form.tsx";
import { NAME_FIELD } from "../ui/live.tsx";

const { FIRST_ROUND, FINDINGS, SAME_FACTS, CONTROL } = SuiteSource;
/** Leaves room in a name for a suffix. */
const MAX_STEM = 80;

const SOURCES = [
  { value: FIRST_ROUND, label: "Its first round, which is a fair sample" },
  { value: FINDINGS, label: "Its findings: the questions answered wrongly" },
  { value: SAME_FACTS, label: "The facts of its findings, asked in other kinds" },
  { value: CONTROL, label: "Other facts than those of its findings" },
];

/** Freezing the same questions again is no error. After a review has changed them, they need another name. */
async function verify(huntId: string): Promise<void> {
  const freeze = async (name: string): Promise<string> =>
    (await api.suites.createSuite({ name, huntId, source: FINDINGS })).suite!.label!.name;
  const name = `${huntId.slice(0, MAX_STEM)}-findings`;
  const suite =
    (await freeze(name).catch(ignoring("already_exists"))) ?? (await freeze(`${name}-${Date.now().toString(36)}`));
  location.hash = LINKS.start({ suite, like: huntId });
}

export function HuntActions({ hunt: { id, findings, state } }: { hunt: Hunt }): JSX.Element | null {
  if (!may("suites", "createSuite")) return null;
  async function freeze(values: Values): Promise<void> {
    await api.suites.createSuite({ name: values.text("name"), huntId: id, source: values.number("source")! });
    location.hash = LINKS.suites();
  }
  return (
    <>
      {findings > 0 && (
        <DialogButton label="Verify a mend" icon="check" confirm="See the cost" onSend={() => verify(id)}>
          <p class="soft">
            Once you have mended the target, ask it this hunt's findings again. They are kept as a suite, without those
            that the judge doubted or a review rejected.
          </p>
        </DialogButton>
      )}
      <DialogButton label="Freeze a suite" icon="suite" confirm="Freeze" onSend={freeze}>
        <p class="soft">A suite is a fixed set of questions, so that its runs can be compared.</p>
        <Radios
          label="Questions"
          name="source"
          choices={findings > 0 ? SOURCES : SOURCES.slice(0, 1)}
          start={FIRST_ROUND}
        />
        <Input label="Name" name="name" required {...NAME_FIELD} hint="With no spaces." />
      </DialogButton>
      {state === HuntState.FINISHED && <ApproveBaseline huntId={id} onDone={() => location.assign(LINKS.suites())} />}
    </>
  );
}
