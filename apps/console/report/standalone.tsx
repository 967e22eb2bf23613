// The frame of an HTML file that needs nothing else, so that it can be forwarded.
import type { JSX } from "preact";
import { render } from "preact-render-to-string";

const NO_SCRIPTS = "default-src 'none'; style-src 'unsafe-inline'";

/** Inserts raw HTML. Only for our own markup, never for text from a graph or a model. */
export const markup = (html: string): { dangerouslySetInnerHTML: { __html: string } } => ({
  dangerouslySetInnerHTML: { __html: html },
});

interface Frame {
  title: string;
  style: string;
  /** The one script that the page may run, with its SHA-256 in base64. */
  script?: { text: string; hash: string };
}

export function renderStandalone({ title, style, script }: Frame, main: JSX.Element): string {
  const policy = script ? `${NO_SCRIPTS}; script-src 'sha256-${script.hash}'` : NO_SCRIPTS;
  const page = (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta http-equiv="Content-Security-Policy" content={policy} />
        <title>{`${title} · HalluHunter`}</title>
        <style {...markup(style)} />
      </head>
      <body>
        {main}
        {script && <script {...markup(script.text)} />}
      </body>
    </html>
  );
  return `<!doctype html>\n${render(page)}\n`;
}
