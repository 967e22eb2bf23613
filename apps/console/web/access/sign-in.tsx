import type { ComponentChildren, JSX } from "preact";
import { useEffect } from "preact/hooks";
import { hasCode, invalid } from "../../../../libs/errors.ts";
import type { GetSignInResponse } from "../../../../libs/proto/halluhunter/evaluator/v1/access_pb.ts";
import { api, project, projectInAddress, refusals, token } from "../api.ts";
import { Cell, rememberedCell, useCell } from "../cell.ts";
import { useAction, useQuery } from "../hooks.ts";
import { Form, Input, Submit } from "../ui/form.tsx";
import { useTitle } from "../ui/page.tsx";
import { Loaded, Refusal } from "../ui/states.tsx";
import { identity } from "./caller.ts";
import { leaveForIssuer, returnFromIssuer } from "./oidc.ts";

/** Why the last sign-in failed, or why the session ended unexpectedly. */
const signInError = new Cell<unknown>(undefined);
/** The form is drawn anew after a wrong key, and must come back as it was. */
const prefersKey = new Cell(false);
/** Set after a sign-out or a refusal, when the issuer must not quietly choose the same account again. */
const afresh = rememberedCell("afresh");

/** Call this once, before routing. */
export async function finishSignIn(): Promise<void> {
  try {
    const session = await returnFromIssuer();
    if (!session) return;
    project.set(projectInAddress());
    token.set(session);
    afresh.set("");
  } catch (error) {
    signInError.set(error);
    afresh.set("yes");
  }
}

export async function signOut(): Promise<void> {
  afresh.set("yes");
  prefersKey.set(false);
  // This browser forgets the token even if the server cannot be told.
  await api.access.signOut({}).catch(() => {});
  project.set(undefined);
  token.set("");
}

/** `offer` is absent when no sign-in is needed. With `view --server`, the process may supply the token. */
async function signInNeeded(signal: AbortSignal): Promise<{ offer?: GetSignInResponse }> {
  try {
    identity.set((await api.access.getCaller({}, { signal })).identity);
    if (Object.keys(identity.value?.projects ?? {}).length > 1) project.set(identity.value!.project);
    signInError.set(undefined);
    return {};
  } catch (error) {
    if (!hasCode(error, "unauthenticated", "permission_denied")) throw error;
    if (token.value) signInError.set(error);
    token.set("");
    project.set(undefined);
    return { offer: await api.access.getSignIn({}, { signal }) };
  }
}

function SignIn({ offer }: { offer: GetSignInResponse }): JSX.Element {
  const wantsKey = useCell(prefersKey) || !offer.authorizationEndpoint;
  const action = useAction();
  const earlier = useCell(signInError);
  useTitle("Sign in");
  useEffect(() => document.querySelector<HTMLElement>("[name=key]")?.focus(), [wantsKey, earlier, action.error]);
  async function tryKey(key: string): Promise<void> {
    if (!/^[!-~]+$/.test(key)) throw invalid("That is not an API key. Paste it whole, with nothing around it.");
    token.set(key);
  }
  return (
    <Form
      name="Sign in"
      class="panel form"
      onSend={(values) =>
        action.run(() => (wantsKey ? tryKey(values.text("key")) : leaveForIssuer(offer, !!afresh.value)))
      }
    >
      <div>
        <h1>Sign in</h1>
        <p class="soft">{wantsKey ? "This server needs to know who you are." : "Use your organisation's account."}</p>
      </div>
      <Refusal error={action.error ?? earlier} />
      {wantsKey && <Input label="API key" name="key" secret required hint="Ask whoever runs this server for one." />}
      <Submit busy={action.busy}>{wantsKey ? "Sign in" : "Continue to sign in"}</Submit>
      {offer.authorizationEndpoint && (
        <button type="button" class="link" onClick={() => prefersKey.set(!wantsKey)}>
          {wantsKey ? "Use your account instead" : "Use an API key instead"}
        </button>
      )}
    </Form>
  );
}

/** Renders the console for an authorised user, and the sign-in page for anyone else. */
export function RequireSignIn({ children }: { children: ComponentChildren }): JSX.Element {
  const query = useQuery(useCell(token), ({ signal }) => signInNeeded(signal), undefined, useCell(refusals));
  if (query.data && !query.data.offer) return <>{children}</>;
  if (!query.data && !query.error)
    return (
      <div class="unseen" role="status">
        Loading
      </div>
    );
  return (
    <main class="door">
      <div class="logo">
        <img src="icon.svg" alt="" width="28" height="28" />
        HalluHunter
      </div>
      <Loaded query={query}>{({ offer }) => <SignIn offer={offer!} />}</Loaded>
    </main>
  );
}
