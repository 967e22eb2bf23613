import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { ignoring, invalid, quote } from "../../../../libs/errors.ts";
import type { Hunt } from "../../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import { may } from "../access/caller.ts";
import { api } from "../api.ts";
import type { Action } from "../hooks.ts";
import { Dialog } from "../ui/form.tsx";
import { Icon, type IconName } from "../ui/icons.tsx";
import { hasEnded, isInterrupted, isRunning } from "./status.tsx";

/** A hunt started from the command line may ask a target that this server lacks, or knows as another model. */
async function resume({ id, manifest }: Hunt): Promise<void> {
  const found = await api.targets.getTarget({ name: manifest!.settings!.target }).catch(ignoring("not_found"));
  if (found?.target?.model !== manifest!.targetModel) {
    const wanted = `${quote(manifest!.settings!.target)} (${manifest!.targetModel})`;
    throw invalid(`This server has no target ${wanted}. Ask whoever runs it to add that target, then press Resume.`);
  }
  await api.hunts.resumeHunt({ id });
}

/** Resume takes the place of Pause, so for this long after a press neither acts. */
const SETTLE_MS = 800;

interface ControlsProps {
  hunt: Hunt;
  action: Action;
  onChange(): void;
  /** Icons without words, for a table's row. */
  compact?: boolean;
}

export function Controls({ hunt, action, onChange, compact }: ControlsProps): JSX.Element | null {
  const [confirming, setConfirming] = useState(false);
  const [settling, setSettling] = useState(false);
  useEffect(() => {
    const timer = settling ? setTimeout(() => setSettling(false), SETTLE_MS) : undefined;
    return () => clearTimeout(timer);
  }, [settling]);
  if (hasEnded(hunt) || !may("hunts", "pauseHunt")) return null;
  const { id } = hunt;
  const act = (work: () => Promise<unknown>): void => {
    setSettling(true);
    action.run(() => work().finally(onChange));
  };
  const button = (word: string, icon: IconName, onClick: () => void): JSX.Element => (
    <button
      type="button"
      class={compact ? "button quiet" : "button"}
      {...(compact && { "aria-label": `${word} ${id}`, title: word })}
      aria-disabled={settling}
      onClick={() => settling || onClick()}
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
