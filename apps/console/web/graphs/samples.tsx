import type { JSX } from "preact";
import type { ImportGraphResponse } from "../../../../libs/proto/halluhunter/kg/v1/graph_pb.ts";
import { counted } from "../../../../libs/text/prose.ts";

export function Samples({ report, isStale = false }: { report: ImportGraphResponse; isStale?: boolean }): JSX.Element {
  const { graph, sampleQuestions } = report;
  return (
    <section class="panel sample-questions" aria-label="Sample questions" aria-busy={isStale}>
      <header>
        <h2>Sample questions</h2>
        <span role="status" class={isStale ? "badge live" : "badge"}>
          {isStale ? "reading" : counted(graph?.facts ?? 0, "fact")}
        </span>
      </header>
      {sampleQuestions.length === 0 && (
        <p class="soft">{graph ? "No fair question was found." : "They come once the files can be read."}</p>
      )}
      <ul>
        {sampleQuestions.map(({ text, expected }) => (
          <li key={text}>
            {text}
            <small>{expected}</small>
          </li>
        ))}
      </ul>
    </section>
  );
}
