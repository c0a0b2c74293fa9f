// scripts/bundle-page.mjs writes these two files, and the executable embeds them.
import styles from "../../dist/page/page.css.gz" with { type: "file" };
import script from "../../dist/page/page.js.gz" with { type: "file" };
import { fileAsBlob } from "../system/fs.ts";

const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><rect width="16" height="16" rx="4" fill="#1f2328"/><path d="M8 3v6M5 6h6" stroke="#3fb950" stroke-width="2"/><path d="M5 12h6" stroke="#f85149" stroke-width="2"/></svg>`;

const HTML = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>rtk review</title>
<link rel="icon" href="icon.svg">
<link rel="stylesheet" href="page.css">
<script type="module" src="page.js"></script>
</html>`;

const typed = (type: string): Record<string, string> => ({ "Content-Type": `${type}; charset=utf-8` });

/** Each run has another secret in its addresses, so no browser keeps these past an upgrade. */
const zipped = (path: string, type: string): Response =>
  new Response(fileAsBlob(path), {
    headers: { ...typed(type), "Content-Encoding": "gzip", "Cache-Control": "private, max-age=86400" },
  });

/** The page's own files, by their names after the secret. */
export const PAGE_FILES = new Map<string, () => Response>([
  ["", () => new Response(HTML, { headers: typed("text/html") })],
  ["icon.svg", () => new Response(ICON, { headers: typed("image/svg+xml") })],
  ["page.css", () => zipped(styles, "text/css")],
  ["page.js", () => zipped(script, "text/javascript")],
]);
