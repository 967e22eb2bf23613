import { create } from "@bufbuild/protobuf";
import type { JSX } from "preact";
import { notFound, quote } from "../../../../libs/errors.ts";
import { HuntSettingsSchema } from "../../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import { everyPage } from "../../../../libs/rpc/pages.ts";
import { api } from "../api.ts";
import { useQuery } from "../hooks.ts";
import { HuntForm, type Planned } from "../hunts/hunt-form.tsx";
import { loadOffer } from "../hunts/offer.tsx";
import { USUAL_QUESTIONS } from "../hunts/question-fields.tsx";
import { LINKS } from "../links.ts";
import { Input, type Values } from "../ui/form.tsx";
import { NAME_FIELD } from "../ui/live.tsx";
import { Page } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";
import { readWhen, WhenFields } from "./when.tsx";

export function SchedulePage({ name }: { name: string | null }): JSX.Element {
  const query = useQuery("", async () => {
    const all = name ? await everyPage(api.schedules.listSchedules, (page) => page.schedules) : [];
    const schedule = all.find((each) => each.schedule!.name === name)?.schedule;
    if (name && !schedule) throw notFound(`There is no schedule ${quote(name)}.`);
    return { schedule, offer: await loadOffer() };
  });
  async function save(plan: Planned, values: Values): Promise<void> {
    const concurrency = query.data!.schedule?.concurrency;
    await api.schedules.setSchedule({
      schedule: { ...plan, ...readWhen(values), concurrency, name: name ?? values.text("name") },
    });
    location.hash = LINKS.schedules();
  }
  return (
    <Page
      title={name ?? "New schedule"}
      parent={{ name: "Schedules", href: LINKS.schedules() }}
      about="Each of its hunts asks the newest version of the graph. The cost and the budget are those of one hunt."
    >
      <Loaded query={query}>
        {({ offer, schedule }) => {
          const given = schedule?.settings ?? create(HuntSettingsSchema, USUAL_QUESTIONS);
          const { hops, ask } = USUAL_QUESTIONS;
          const settings = {
            ...given,
            hops: given.hops.length > 0 ? given.hops : hops,
            ask: given.ask.length > 0 ? given.ask : ask,
          };
          return (
            <HuntForm
              name="Schedule"
              confirm="Set the schedule"
              offer={offer}
              start={{ settings, budget: schedule?.budget }}
              onSend={save}
            >
              {!name && (
                <Input
                  label="Name"
                  name="name"
                  required
                  {...NAME_FIELD}
                  hint="With no spaces. It replaces a schedule of the same name."
                />
              )}
              <WhenFields start={schedule} />
            </HuntForm>
          );
        }}
      </Loaded>
    </Page>
  );
}
