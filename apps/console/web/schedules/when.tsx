// When a schedule fires: days and a time of day, or else a cron expression.
import type { JSX } from "preact";
import type { Schedule } from "../../../../libs/proto/halluhunter/evaluator/v1/schedule_pb.ts";
import { Input, Select, type Values } from "../ui/form.tsx";

const WEEKDAYS = ["Sundays", "Mondays", "Tuesdays", "Wednesdays", "Thursdays", "Fridays", "Saturdays"];
const DAYS = [
  { value: "*", label: "Every day" },
  { value: "1-5", label: "Monday to Friday" },
  ...WEEKDAYS.map((label, day) => ({ value: String(day), label })),
];

function plainly(cron: string): { days: string; time: string } | undefined {
  const [, minute, hour, days] = /^(\d+) (\d+) \* \* (\*|1-5|[0-6])$/.exec(cron) ?? [];
  return days ? { days, time: `${hour!.padStart(2, "0")}:${minute!.padStart(2, "0")}` } : undefined;
}

export function whenText({ cron, timeZone }: Schedule): string {
  const plain = plainly(cron);
  const when = plain ? `${DAYS.find(({ value }) => value === plain.days)!.label} at ${plain.time}` : cron;
  return `${when} (${timeZone || "UTC"})`;
}

export function readWhen(values: Values): Pick<Schedule, "cron" | "timeZone"> {
  const [hour, minute] = values.text("time").split(":").map(Number);
  return { cron: values.text("cron") || `${minute} ${hour} * * ${values.text("days")}`, timeZone: values.text("zone") };
}

export function WhenFields({ start }: { start: Schedule | undefined }): JSX.Element {
  const plain = start && plainly(start.cron);
  const zone = start ? start.timeZone || "UTC" : Intl.DateTimeFormat().resolvedOptions().timeZone;
  const zones = [...new Set([zone, "UTC", ...Intl.supportedValuesOf("timeZone")])];
  return (
    <div class="fields tight">
      <Select label="Days" name="days" choices={DAYS} start={plain?.days} />
      <Input
        label="Time"
        name="time"
        start={plain?.time ?? "02:30"}
        required
        pattern="([01]?\d|2[0-3]):[0-5]\d"
        hint="From 00:00 to 23:59."
      />
      <Select label="Time zone" name="zone" choices={zones.map((value) => ({ value, label: value }))} />
      <Input
        label="Or a cron line"
        name="cron"
        start={plain ? "" : start?.cron}
        placeholder="0 */6 * * *"
        hint="Minute, hour, day, month, weekday."
      />
    </div>
  );
}
