/** In a string, so that the panel needs no style sheet to be imported. */
export const STYLES = /* css */ `
.lod-panel {
  --text: #e8edf4; --dim: #9aa7b8; --well: #ffffff0f; --accent: #62b5ff; --good: #5fdba0; --busy: #ffc45e;
  --tp-base-background-color: transparent; --tp-base-shadow-color: transparent;
  --tp-base-font-family: system-ui, sans-serif; --tp-blade-value-width: 180px;
  --tp-container-horizontal-padding: 0; --tp-container-vertical-padding: 0; --tp-container-unit-size: 20px;
  --tp-label-foreground-color: var(--dim); --tp-input-foreground-color: var(--text);
  --tp-input-background-color: #ffffff17; --tp-button-background-color: #cdd8e6;
  position: fixed; z-index: 1000; top: 10px; right: 10px; width: 316px; max-height: calc(100dvh - 20px);
  display: flex; flex-direction: column; border-radius: 10px; background: #141a23f5; box-shadow: 0 6px 24px #0005;
  color: var(--text); color-scheme: dark; font: 12px/1.35 system-ui, sans-serif; font-variant-numeric: tabular-nums;
  text-align: left;

  :where(p, h4, figure, ol, ul) { margin: 0; padding: 0; list-style: none; font: inherit; }
  :where(button) { border: 0; background: none; color: inherit; font: inherit; text-align: left; cursor: pointer; }
  :focus-visible, input:focus-visible + * { outline: 2px solid var(--accent); outline-offset: -2px; }
  h4, small, th, .lod-hint { color: var(--dim); font-weight: normal; }
  h4 { margin-top: 3px; font-size: 11px; }
  .tp-rotv { font-size: 12px; }
  .tp-lblv_l { padding: 0; }
  .tp-lstv .tp-lstv_s { background: #2b313b; color: var(--text); font-weight: normal; }
  .tp-lstv .tp-lstv_m svg path { fill: var(--dim); }
  .tp-sldv_k::before { background: var(--accent); }

  .lod-title { position: relative; display: flex; gap: 8px; align-items: center; padding: 10px 12px; color: var(--dim); }
  .lod-title b { flex: 1; color: var(--text); font-size: 13px; }
  .lod-title progress { position: absolute; inset: auto 0 0; width: 100%; height: 2px; appearance: none; border: 0; }
  progress::-webkit-progress-bar { background: var(--well); }
  progress::-webkit-progress-value { background: var(--busy); }
  kbd { padding: 0 5px; border: 1px solid #ffffff30; border-radius: 4px; font: inherit; }
  .lod-good { color: var(--good); }
  .lod-busy { color: var(--busy); }
  .lod-warning { padding: 6px 8px; border-radius: 6px; background: #ffc45e1f; color: var(--busy); overflow-wrap: anywhere; }

  .lod-body { overflow: hidden auto; overscroll-behavior: contain; scrollbar-width: thin; contain: content; }
  section { border-top: 1px solid #ffffff14; }
  .lod-heading { display: flex; align-items: center; justify-content: space-between; width: 100%; padding: 7px 12px; font-weight: 600; }
  .lod-heading::after { content: ''; width: 5px; height: 5px; border: solid var(--dim); border-width: 0 1.5px 1.5px 0; rotate: -45deg; }
  .lod-heading[aria-expanded='true']::after { rotate: 45deg; }
  .lod-content { display: grid; grid-template-columns: minmax(0, 1fr); gap: 5px; padding: 0 12px 10px; }
  .lod-buttons { display: flex; flex-wrap: wrap; gap: 6px; margin-top: 2px; }
  .lod-buttons button { flex: 1; padding: 5px; border-radius: 5px; background: #ffffff1a; text-align: center; }
  .lod-buttons button:hover { background: #ffffff2b; }
  .lod-buttons p { width: 100%; color: var(--dim); }
  code { color: var(--text); user-select: all; }

  .lod-headline, .lod-graphs { display: grid; grid-template-columns: 1fr 1fr; gap: 5px; }
  .lod-headline { color: var(--dim); font-size: 11px; }
  .lod-headline b { display: block; font-size: 22px; line-height: 1.15; }
  .lod-headline b[class=''] { color: var(--text); }
  .lod-graphs figure { position: relative; overflow: hidden; border-radius: 6px; background: var(--well); }
  .lod-graphs figcaption { display: flex; justify-content: space-between; padding: 4px 7px 0; color: var(--dim); }
  .lod-graphs small { position: absolute; left: 7px; bottom: 1px; font-size: 10px; }
  .lod-over { --accent: var(--busy); }
  output { color: var(--text); font-weight: 600; text-align: right; }
  .lod-graphs svg { display: block; width: 100%; height: 26px; }
  polygon { fill: var(--accent); opacity: 0.18; }
  polyline, line { fill: none; stroke: var(--accent); stroke-width: 1.5; vector-effect: non-scaling-stroke; }
  line { stroke: var(--busy); stroke-width: 1; stroke-dasharray: 3 3; }
  .lod-bar { display: grid; grid-template-columns: 118px 1fr 40px; gap: 6px; align-items: center; margin-top: -3px; }
  .lod-bar i { height: 7px; border-radius: 4px; background: linear-gradient(var(--accent) 0 0) no-repeat var(--well); }
  .lod-histogram { display: flex; gap: 3px; align-items: end; height: 54px; font-size: 10px; text-align: center; }
  .lod-histogram li { flex: 1; min-width: 0; }
  .lod-histogram i { display: block; border-radius: 2px; }

  .lod-legend { display: flex; flex-wrap: wrap; gap: 2px 10px; }
  .lod-swatch { display: inline-block; width: 9px; height: 9px; margin-right: 5px; border-radius: 2px; }
  table { width: 100%; border-collapse: collapse; font-size: 11px; }
  th, td { padding: 2px 4px; text-align: right; white-space: nowrap; }
  :is(th, td):first-child { text-align: left; }
  tr[aria-current='true'] { background: #62b5ff30; font-weight: 600; }
  .lod-name { max-width: 84px; overflow: hidden; text-overflow: ellipsis; }
  .lod-subject { font-size: 13px; font-weight: 600; overflow-wrap: anywhere; }
  .lod-atlas { display: grid; grid-template-columns: 1fr 1fr; gap: 3px 5px; }
  .lod-atlas figcaption { grid-column: span 2; color: var(--dim); font-size: 11px; }
  .lod-atlas canvas { width: 100%; height: 110px; object-fit: contain; border-radius: 6px; background: var(--well); }

  .lod-split { position: fixed; z-index: -1; width: 32px; margin-left: -16px; cursor: ew-resize; touch-action: none;
    background: linear-gradient(#fff 0 0) center / 2px 100% no-repeat; }
  .lod-split span { position: absolute; top: 45%; left: 50%; translate: -50%; padding: 6px 12px; border-radius: 20px;
    background: #141a23; box-shadow: 0 0 0 2px #fff; font-weight: 600; white-space: pre; user-select: none; }

  @media (max-width: 560px) {
    inset: auto 0 0; width: auto; max-height: 50dvh; border-radius: 12px 12px 0 0;
    --tp-container-unit-size: 30px; --tp-blade-value-width: 60%;
    .lod-heading, .lod-buttons button { padding-block: 11px; }
    kbd { display: none; }
  }
}`;
