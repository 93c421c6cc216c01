import { createHash } from "node:crypto";
import { type Html, html } from "./html.js";
import { PAGE_STYLE } from "./page-style.js";

interface Page {
  title: string;
  body: Html;
  /** Adds to the shared style sheet. */
  style?: string;
  /** The only script that may run. */
  script?: string;
  /** The script may call the server that sent the page. */
  isServed?: boolean;
  /** The page quotes no note. */
  withoutText?: boolean;
}

const allow = (source: string) => `'sha256-${createHash("sha256").update(source).digest("base64")}'`;

/** A whole page, which may fetch nothing from elsewhere. */
export function htmlPage({ title, body, style = "", script, isServed, withoutText }: Page): string {
  const sheet = PAGE_STYLE + style;
  const policy = [
    "default-src 'none'; base-uri 'none'; form-action 'none'",
    script ? `script-src ${allow(script)}; style-src ${allow(sheet)}` : "style-src 'unsafe-inline'",
    ...(isServed ? ["connect-src 'self'"] : []),
  ];
  const holds = withoutText
    ? "This page holds no note text."
    : "This page quotes clinical notes: keep it as you keep them.";
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${{ markup: policy.join("; ") }}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title} · Chartsift</title>
<style>${{ markup: sheet }}</style>
</head>
<body>
<header><p class="brand">Chartsift</p><h1>${title}</h1></header>
<main>${body}</main>
<footer>${holds} It supports a clinician's review and does not replace it.</footer>
${script && html`<script>${{ markup: script }}</script>`}
</body>
</html>
`.markup;
}
