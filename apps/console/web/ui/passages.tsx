import type { JSX } from "preact";
import type { Reply } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { counted } from "../../../../libs/text/prose.ts";

/** What an application reported beside its reply: the passages that it retrieved, and its id for the call. */
export function Passages({ reply: { passages, reportsPassages, trace } }: { reply: Reply }): JSX.Element {
  return (
    <>
      {passages.length === 0 && reportsPassages && <small>No passage was retrieved.</small>}
      {passages.length > 0 && (
        <details>
          <summary>{counted(passages.length, "passage")}</summary>
          {passages.map((passage, i) => (
            <pre key={i}>{`${i + 1}. ${passage}`}</pre>
          ))}
        </details>
      )}
      {trace && <small>Trace {trace}</small>}
    </>
  );
}
