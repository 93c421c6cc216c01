/** What the screening page adds to the shared style. */
export const SCREENING_STYLE = `
.passes { background: #dff1e6; color: #17592f; }
.against { background: #fbe5e2; color: #96281b; }
.open { background: #fdefc3; color: #6b4700; }
.none { background: #edf0f4; color: var(--quiet); }
.sign { display: inline-block; flex: none; width: 22px; border-radius: 5px; font-size: 13px; font-weight: 700; line-height: 22px; text-align: center; }
.decided, .stale { border-radius: 50%; outline: 2px solid currentColor; outline-offset: -2px; }
.stale { outline-style: dotted; }
.status { padding: 2px 9px; border-radius: 1rem; font-size: 12px; font-weight: 600; }
.empty { margin: 0; padding: 2rem 1rem; color: var(--quiet); text-align: center; }

input, select, button { padding: 6px 10px; border: 1px solid #8593a3; border-radius: 6px; background: #fff; color: inherit; font: inherit; }
button { cursor: pointer; }
button:disabled { opacity: .45; cursor: default; }
.primary { min-width: 6.2rem; border-color: var(--accent); background: var(--accent); color: #fff; font-weight: 600; }
.link { margin-left: auto; padding: 0; border: 0; color: var(--accent); text-decoration: underline; }
kbd { padding: 0 5px; border: 1px solid var(--line); border-radius: 4px; background: var(--wash); font: inherit; font-weight: 600; }
progress { width: 100%; height: 10px; border: 0; border-radius: 3px; background: #e6ebf0; appearance: none; overflow: hidden; }
progress::-webkit-progress-bar { background: none; }
progress::-webkit-progress-value { background: var(--accent); }
progress::-moz-progress-bar { background: var(--accent); }

.audit { display: grid; grid-template-columns: 1fr 14rem; gap: 2rem; align-items: center; margin: 12px 0; padding: 10px 16px;
  border: 1px solid #b5d0e2; border-radius: 8px; background: var(--chosen); }
.audit p, .audit h3 { margin: 0; }
#problem:not(:empty) { position: fixed; z-index: 3; inset: auto 0 24px; width: fit-content; margin: auto; padding: 10px 18px;
  border-radius: 8px; background: #96281b; color: #fff; white-space: pre-line; }

#bench { display: grid; grid-template-columns: minmax(0, 1fr) minmax(24rem, 37%); height: max(36rem, 100vh - 13.5rem); margin: 12px 0 8px; padding: 0; overflow: hidden; }
#bench > * { display: flex; flex-direction: column; min-height: 0; }
#filter, .pager { display: flex; flex-wrap: wrap; gap: 8px; align-items: center; padding: 10px 14px; }
#filter { border-bottom: 1px solid var(--line); }
#filter input { flex: 1 1 9rem; min-width: 0; }
#filter select { max-width: 12rem; }
.pager { padding-block: 6px; border-top: 1px solid var(--line); }
.pager button { padding-block: 3px; }
#saved { flex: 1; }
#grid { flex: 1; overflow: auto; scroll-padding: 11rem 0 0 9rem; }
.grid { border-collapse: separate; border-spacing: 0; white-space: nowrap; }
.grid thead th { position: sticky; top: 0; z-index: 1; background: #fff; }
.grid thead th:nth-child(2) { left: 0; z-index: 2; }
.grid tbody > tr > * { padding-block: 5px; vertical-align: middle; cursor: pointer; }
.grid tbody th { position: sticky; left: 0; background: inherit; max-width: 9rem; overflow: hidden; text-overflow: ellipsis; }
.grid .cell { width: 32px; padding-inline: 4px; text-align: center; }
.grid .cell:last-child { padding-right: 10px; }
.grid thead .cell span { writing-mode: vertical-rl; rotate: 180deg; max-height: 9.5rem; overflow: hidden; text-overflow: ellipsis; font-size: 11px; line-height: 12px; text-align: left; }
.grid tbody tr { background: #fff; }
.grid tbody tr:hover { background: var(--wash); }
.grid tbody tr:has([aria-selected]) { background: var(--chosen); }
.grid [aria-selected] { outline: none; }
.grid [aria-selected] .sign { box-shadow: 0 0 0 2px #fff, 0 0 0 4px #6f9dbb; }
.grid [aria-selected]:focus .sign { box-shadow: 0 0 0 2px #fff, 0 0 0 4px var(--navy); }
.legend { display: flex; flex-wrap: wrap; gap: 6px 18px; margin: 8px 0; padding: 0; list-style: none; }

aside { border-left: 1px solid var(--line); overflow-y: auto; }
#verdict { padding: 14px 18px 6px; }
#verdict h3, #verdict h4 { display: flex; flex-wrap: wrap; gap: 4px 8px; align-items: center; margin: 0 0 6px; overflow-wrap: anywhere; }
#verdict h3 { margin-bottom: 12px; padding-bottom: 12px; border-bottom: 1px solid var(--line); }
#verdict :is(h3, h4) .quiet { margin-left: auto; font-weight: 400; }
#verdict p { margin: 0 0 8px; }
.reason, .decision { padding: 8px 12px; border-radius: 6px; background: var(--wash); }
.decision { margin-bottom: 8px; background: var(--chosen); }
.parts { margin: 0 0 6px; padding-left: 1.5rem; font-size: 13px; }
#finding > .parts { max-height: 9rem; overflow-y: auto; }
#verdict .decision p { margin: 0; }
#decide, #decide div { display: flex; flex-wrap: wrap; gap: 8px 14px; align-items: center; }
#decide { margin: 10px 0 8px; }
#finding:empty + #decide:not(:focus-within) { opacity: 0; }
#decide label { cursor: pointer; }
#decide [type=radio] { margin: 0 2px 0 0; accent-color: var(--accent); vertical-align: -1px; }
#decide .entry { width: 100%; gap: 8px; }
#decide .entry input { flex: 1; min-width: 0; }
#evidence { display: flex; flex: 1; flex-direction: column; min-height: 16rem; }
.quotes { position: relative; flex: none; max-height: 5.6rem; overflow-y: auto; border-top: 1px solid var(--line); }
.quotes button { display: block; width: 100%; padding: 3px 15px; border: 0; border-left: 3px solid transparent; border-radius: 0; outline-offset: -2px;
  overflow: hidden; font-size: 13px; text-align: left; text-overflow: ellipsis; white-space: nowrap; }
.quotes [aria-pressed=true] { border-color: var(--accent); background: var(--chosen); }
.quotes time { margin-right: 6px; color: var(--quiet); }
.source { display: flex; justify-content: space-between; gap: 1rem; margin: 0; padding: 6px 18px; border-block: 1px solid var(--line); background: var(--wash); font-size: 13px; }
.source span { min-width: 0; }
.source time { flex: none; }
.note { position: relative; flex: 1 1 0; padding: 10px 18px; overflow-y: auto; outline-offset: -2px; }
mark.chosen { background: #fbdc74; font-weight: 700; }

.funnel th { white-space: nowrap; }
.funnel td { vertical-align: middle; }
.funnel .bar { width: 22%; min-width: 6rem; }
@media (max-width: 60rem), print {
  #bench, .audit { display: block; height: auto; }
  aside { border-top: 1px solid var(--line); border-left: 0; }
  #evidence { min-height: 26rem; }
}
@media screen and (max-width: 60rem) { #grid { max-height: 60vh; } }
@media print { #filter, .pager button, #decide, .keys { display: none; } }
@media (forced-colors: active) { .grid [aria-selected] { outline: 2px solid; outline-offset: -2px; } }
`;
