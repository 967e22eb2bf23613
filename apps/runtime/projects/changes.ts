// Logs each call that would change something, with its caller, before it is made.
import { randomBytes } from "node:crypto";
import type { DescMethod, Message } from "@bufbuild/protobuf";
import { timestampNow } from "@bufbuild/protobuf/wkt";
import { budgetText, type Limits } from "../../../libs/domain/budget.ts";
import { roles } from "../../../libs/domain/words.ts";
import { Fault } from "../../../libs/errors.ts";
import type { Role } from "../../../libs/proto/halluhunter/evaluator/v1/access_pb.ts";
import { ChangeLogService } from "../../../libs/proto/halluhunter/evaluator/v1/project_pb.ts";
import { type CallOptions, createClient, pathOf, type Transport } from "../../../libs/rpc/route.ts";
import { isChange } from "../grants.ts";
import { withNames } from "./names.ts";
import { mapRequests } from "./scope.ts";

const MAX_DETAIL_CHARS = 200;

interface Request {
  budget?: Limits;
  schedule?: { budget?: Limits };
  role?: Role;
  withProject?: string;
  stop?: boolean;
  olderThanDays?: number;
  dryRun?: boolean;
}

interface Entry {
  /** A change that cannot be logged is not made. */
  begin(request: Message): Promise<Message>;
  /** The entry stands even if its outcome cannot be added. */
  end(error: unknown, response?: Message): Promise<void>;
}

/** Only names and limits, so that no reply, note or secret reaches the log. */
function detailsOf({ input }: DescMethod, message: Message): Record<string, string> {
  const { budget, schedule, role, withProject, stop, olderThanDays, dryRun } = message as Request;
  const details: Record<string, unknown> = {};
  withNames(input, message, (name, _, field) => {
    details[field.name] ??= name;
    return name;
  });
  Object.assign(details, { budget: budgetText(budget ?? schedule?.budget), role: role && roles.word(role) });
  Object.assign(details, { with_project: withProject, stop, older_than_days: olderThanDays, dry_run: dryRun });
  return Object.fromEntries(
    Object.entries(details).flatMap(([key, value]) =>
      value ? [[key, String(value).slice(0, MAX_DETAIL_CHARS).toWellFormed()]] : [],
    ),
  );
}

/** `services` is the way to the log itself. */
export function logging(inner: Transport, services: Transport): Transport {
  const log = createClient(ChangeLogService, services);

  function entryFor(method: DescMethod, { caller = "", project }: CallOptions): Entry {
    const id = `${new Date().toISOString()} ${randomBytes(4).toString("hex")}`;
    const change = { id, time: timestampNow(), caller, method: method.name };
    let details: Record<string, string> | undefined;
    return {
      async begin(request: Message): Promise<Message> {
        if (details) return request;
        details = detailsOf(method, request);
        await log.recordChange({ change: { ...change, details } }, { project });
        return request;
      },
      async end(error: unknown, response?: Message): Promise<void> {
        if (!details) return;
        const outcome = error === undefined ? "done" : error instanceof Fault ? error.code : "internal";
        const id = (response as { hunt?: { id: string } } | undefined)?.hunt?.id;
        await log
          .recordChange({ change: { ...change, details: { ...details, ...(id && { id }) }, outcome } }, { project })
          .catch(() => {});
      },
    };
  }

  return {
    async call(method, request, options) {
      if (!isChange(pathOf(method))) return inner.call(method, request, options);
      const { begin, end } = entryFor(method, options);
      try {
        const response = await inner.call(method, await mapRequests(request, begin), options);
        await end(undefined, response);
        return response;
      } catch (error) {
        await end(error);
        throw error;
      }
    },
    async *stream(method, request, options) {
      if (!isChange(pathOf(method))) return yield* inner.stream(method, request, options);
      const { begin, end } = entryFor(method, options);
      try {
        yield* inner.stream(method, await begin(request), options);
        await end(undefined);
      } catch (error) {
        await end(error);
        throw error;
      }
    },
  };
}
