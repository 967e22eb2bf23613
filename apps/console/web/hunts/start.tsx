import { create } from "@bufbuild/protobuf";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { type HuntSettings, HuntSettingsSchema } from "../../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import { may } from "../access/caller.ts";
import { api } from "../api.ts";
import { useQuery } from "../hooks.ts";
import { LINKS } from "../links.ts";
import { Input, type Values } from "../ui/form.tsx";
import { NAME_FIELD } from "../ui/live.tsx";
import { Page } from "../ui/page.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { HuntForm, type Planned } from "./hunt-form.tsx";
import { loadOffer } from "./offer.tsx";
import { questionsInAddress } from "./question-fields.tsx";

/** `crypto.randomUUID` needs https or localhost, which a private network may lack. */
const newRequestId = (): string => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** With both `like` and `suite`, the suite is run on that hunt's target, with its judge. */
async function settingsIn(choices: URLSearchParams): Promise<HuntSettings> {
  const [like, suite, graph] = [choices.get("like"), choices.get("suite") ?? "", choices.get("graph") ?? ""];
  if (!like) return create(HuntSettingsSchema, { ...questionsInAddress(choices), suite, graph });
  const earlier = (await api.hunts.getHunt({ id: like })).hunt!.manifest!.settings!;
  return suite ? create(HuntSettingsSchema, { suite, target: earlier.target, judge: earlier.judge }) : earlier;
}

export function StartPage({ choices }: { choices: URLSearchParams }): JSX.Element {
  const query = useQuery("", async () => {
    const settings = await settingsIn(choices);
    return { settings, offer: await loadOffer(settings.graph) };
  });
  // An idempotency key: resubmitting after a lost response does not start a second hunt.
  const [requestId] = useState(newRequestId);
  async function start(plan: Planned, values: Values): Promise<void> {
    const { hunt } = await api.hunts.startHunt({ ...plan, id: values.text("id"), requestId });
    location.hash = LINKS.hunt(hunt!.id);
  }
  const like = choices.get("like");
  const isMend = like && choices.has("suite");
  const about = isMend
    ? `Asks the findings of ${like} again, to see which are mended.`
    : like
      ? `It starts with the settings of ${like}.`
      : "A hunt asks a target about your facts, and reports those that it gets wrong.";
  return (
    <Page
      title={isMend ? "Verify a mend" : "New hunt"}
      parent={{ name: "Hunts", href: LINKS.hunts() }}
      about={like ? <span>{about}</span> : about}
    >
      {may("hunts", "startHunt") ? (
        <Loaded query={query}>
          {({ offer, settings }) => (
            <HuntForm
              name="New hunt"
              confirm="Start the hunt"
              offer={offer}
              start={{ settings, budget: undefined }}
              onSend={start}
            >
              <Input
                label="Name"
                name="id"
                {...NAME_FIELD}
                hint="With no spaces. Left blank, it is made from the date."
              />
            </HuntForm>
          )}
        </Loaded>
      ) : (
        <Empty
          icon="alert"
          title="Your role cannot start hunts"
          text="They spend a target's budget. Ask an operator."
        />
      )}
    </Page>
  );
}
