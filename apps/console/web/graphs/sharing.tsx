import type { JSX } from "preact";
import { DEFAULT_PROJECT } from "../../../../libs/domain/project.ts";
import { may } from "../access/caller.ts";
import { api, project } from "../api.ts";
import { useAction, useQuery } from "../hooks.ts";
import { Form, Input, Submit } from "../ui/form.tsx";
import { Loaded, Refusal } from "../ui/states.tsx";

export function Sharing({ graph }: { graph: string }): JSX.Element {
  const query = useQuery(graph, (options) => api.projects.listShares({}, options));
  const action = useAction();
  const share = (withProject: string, stop = false): void =>
    action.run(() => api.projects.shareGraph({ graph, withProject, stop }).then(query.reload));
  const isOperator = may("projects", "shareGraph");
  return (
    <Loaded query={query}>
      {({ shares }) => {
        const own = shares.filter(
          (each) => each.graph === graph && each.withProject !== (project.value ?? DEFAULT_PROJECT),
        );
        return (
          <section class="panel form narrow" aria-label="Sharing">
            <p class="soft">
              A project is one team's space on this server. One that you share with can read every version of this graph
              and hunt on it, but never change it.
            </p>
            {own.length === 0 && <p>It is not shared.</p>}
            {own.map(({ withProject }) => (
              <p key={withProject} class="actions">
                Shared with <b>{withProject}</b>
                {isOperator && (
                  <button
                    type="button"
                    class="button quiet"
                    aria-label={`Stop sharing with ${withProject}`}
                    onClick={() => share(withProject, true)}
                  >
                    Stop sharing
                  </button>
                )}
              </p>
            ))}
            <Refusal error={action.error} />
            {isOperator && (
              <Form key={own.length} name="Share" class="toolbar" onSend={(values) => share(values.text("project"))}>
                <Input label="The other project" name="project" required maxLength={40} />
                <Submit busy={action.busy}>Share</Submit>
              </Form>
            )}
          </section>
        );
      }}
    </Loaded>
  );
}
