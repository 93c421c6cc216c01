import { createHash } from "node:crypto";
import type { InputFailure } from "../../input/note.js";
import { placeInFile } from "../../platform/errors.js";
import { formatCount } from "../../platform/format.js";
import { type Html, html } from "./html.js";

/** What every report shares: type, tables, `.tiles`, `.notice`, `.card`, `.note`, `.scroll` and `.quiet`. */
const PAGE_STYLE = `
:root { --ink: #1d2733; --quiet: #566373; --line: #dde3ea; --wash: #f4f6f9; --accent: #1b5e85; --navy: #12344b; --chosen: #eaf3f9;
  --margin: max(1.5rem, 50% - 50rem); }
* { box-sizing: border-box; }
body { margin: 0; color: var(--ink); background: var(--wash); overflow-wrap: break-word;
  font: 14px/1.5 -apple-system, "Segoe UI", Roboto, "Helvetica Neue", Arial, sans-serif; font-variant-numeric: tabular-nums; }
header { display: flex; flex-wrap: wrap; gap: 0 1rem; align-items: baseline; padding: 12px var(--margin); background: var(--navy); color: #fff; }
main, footer { padding: 0 var(--margin); }
h1 { min-width: 0; margin: 0; font-size: 17px; font-weight: 400; }
h2 { margin: 2rem 0 .4rem; font-size: 17px; }
h3 { margin: 0 0 .5rem; font-size: 16px; }
a { color: var(--accent); }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 1px; }
mark { border-radius: 2px; background: #fdf0c2; color: var(--ink); }
small { display: block; color: var(--quiet); font-size: 11px; font-weight: 400; }
table { width: 100%; border-collapse: collapse; background: #fff; }
th, td { padding: 7px 10px; border-bottom: 1px solid var(--line); text-align: left; vertical-align: top; }
th { font-weight: 600; }
thead th { color: var(--quiet); font-size: 12px; vertical-align: bottom; }
footer { margin: 2rem 0; }
footer, .quiet { color: var(--quiet); font-size: 13px; }
.brand { margin: 0; padding-right: 1rem; border-right: 1px solid #58748a; font-size: 17px; font-weight: 700; }
.facts { display: flex; flex-wrap: wrap; justify-content: space-between; gap: 0 2rem; margin: 10px 0; }
nav { display: flex; gap: 1.25rem; }
.number { text-align: right; }
.scroll { position: relative; overflow-x: auto; }
.card, .tiles div { border: 1px solid var(--line); border-radius: 8px; background: #fff; }
.card { margin: 12px 0; padding: 14px; }
.card tbody tr:last-child > * { border-bottom: 0; }
.tiles { display: flex; flex-wrap: wrap; gap: 12px; margin: 10px 0; }
.tiles div { display: flex; flex: 1 1 9rem; align-items: center; justify-content: space-between; gap: 8px; padding: 8px 16px; }
.tiles dt { display: flex; align-items: center; gap: 8px; color: var(--quiet); text-transform: capitalize; }
.tiles dd { margin: 0; font-size: 22px; font-weight: 700; }
.notice { margin: 8px 0; padding: 6px 12px; border-left: 3px solid #b7791f; border-radius: 0 6px 6px 0; background: #fdf6e4; }
.note { font: 12.5px/1.65 ui-monospace, Menlo, Consolas, "Liberation Mono", monospace; white-space: pre-wrap; }
.gap { display: block; margin: 6px 0; color: var(--quiet); font-style: italic; text-align: center; }
.unseen { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); }
@media print { body, header { background: none; color: var(--ink); font-size: 11px; } tr { break-inside: avoid; } .scroll { overflow: visible; } nav { display: none; } }
`;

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

export function tiles(counts: Record<string, number>): Html {
  return html`<dl class="tiles">${Object.entries(counts).map(
    ([name, count]) => html`<div><dt>${name}</dt><dd>${formatCount(count)}</dd></div>`,
  )}</dl>`;
}

const FAILURES_SHOWN = 100;

/** The files and rows that a run set aside, or nothing if there were none. */
export function failuresSection(failures: readonly InputFailure[]): Html {
  if (failures.length === 0) return html``;
  const rows = failures
    .slice(0, FAILURES_SHOWN)
    .map(
      ({ file, line, patient, reason }) =>
        html`<tr><td>${placeInFile(file, line)}</td><td>${patient ?? "not known"}</td><td>${reason}</td></tr>`,
    );
  return html`<h2 id="set-aside">Set aside</h2>
${failures.length > rows.length && html`<p class="quiet">The first ${rows.length} of ${failures.length}. All are in manifest.json.</p>`}
<div class="card scroll"><table><thead><tr><th>File</th><th>Patient</th><th>Reason</th></tr></thead><tbody>${rows}</tbody></table></div>`;
}
