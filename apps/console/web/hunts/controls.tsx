import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { ignoring, invalid } from "../../../../libs/errors.ts";
import type { Hunt } from "../../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import { may } from "../access/caller.ts";
import { api } from "../api.ts";
import type { Action } from "../hooks.ts";
import { Dialog, singleClick } from "../ui/form.tsx";
import { Icon, type IconName } from "../ui/icons.tsx";
import { hasEnded, isInterrupted, isRunning } from "./status.tsx";

/** A hunt started from the command line may ask a target that this server lacks, or knows as another model. */
async function resume({ id, manifest }: Hunt): Promise<void> {
  const found = await api.targets.getTarget({ name: manifest!.settings!.target }).catch(ignoring("not_found"));
  if (found?.target?.model !== manifest!.targetModel) {
    throw invalid(`${manifest!.targetModel} is not a target of this server. To go on, run: halluhunter resume ${id}`);
  }
  await api.hunts.resumeHunt({ id });
}

interface ControlsProps {
  hunt: Hunt;
  action: Action;
  onChange(): void;
  /** Icons without words, for a table's row. */
  compact?: boolean;
}

export function Controls({ hunt, action, onChange, compact }: ControlsProps): JSX.Element | null {
  const [confirming, setConfirming] = useState(false);
  if (hasEnded(hunt) || !may("hunts", "pauseHunt")) return null;
  const { id } = hunt;
  const act = (work: () => Promise<unknown>): void => action.run(() => work().finally(onChange));
  const button = (word: string, icon: IconName, onClick: () => void): JSX.Element => (
    <button
      type="button"
      class={compact ? "button quiet" : "button"}
      {...(compact && { "aria-label": `${word} ${id}`, title: word })}
      onClick={singleClick(onClick)}
    >
      <Icon name={icon} />
      {!compact && word}
    </button>
  );
  return (
    <>
      {isRunning(hunt) && !isInterrupted(hunt)
        ? button("Pause", "pause", () => act(() => api.hunts.pauseHunt({ id })))
        : button("Resume", "play", () => act(() => resume(hunt)))}
      {button("Cancel", "cross", () => setConfirming(true))}
      {confirming && (
        <Dialog
          title={`Cancel ${id}?`}
          confirm="Cancel the hunt"
          dismiss="Keep it"
          danger
          onClose={() => setConfirming(false)}
          onSend={() => {
            setConfirming(false);
            act(() => api.hunts.cancelHunt({ id }));
          }}
        >
          <p class="soft">Its records so far are kept, but it can never be resumed.</p>
        </Dialog>
      )}
    </>
  );
}
