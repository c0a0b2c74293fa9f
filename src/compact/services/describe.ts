import type { Page } from "../core/page.ts";
import { at, formatOf } from "../parts/steps.ts";

const FIELD = /^([A-Z][\w -]{0,40}):(?: |$)/;
const PADDING = /^( *[A-Z][\w -]{0,40}:) {2,}(?=\S)/;
/** The volume that Kubernetes adds to every pod, for its service account's token. */
const TOKEN_VOLUME =
  /^ {2}kube-api-access-\w{5}:\n(?: {4}(?:Type|TokenExpirationSeconds|ConfigMapName|(?:ConfigMap)?Optional|DownwardAPI): .*(?:\n|$)){5}$/;
const TOKEN_VOLUME_LINES = 6;
/** These tell how an object is doing, so each object keeps its own. */
const STATE = /^(?:Name|Status|Conditions|Events)$/;

/** `kubectl describe`, without padding. A field that is the same as in the object before is only named. */
export const description = formatOf("service.describe", [], () => {
  let [previous, current] = [new Set<string>(), new Set<string>()];
  let inData = false;
  const readFields = (page: Page): void => {
    const same: string[] = [];
    for (let name = FIELD.exec(page.line)?.[1]; name && !inData; name = FIELD.exec(page.line)?.[1]) {
      if (name === "Name") [previous, current] = [current, new Set()];
      const lines = page.slice(0, 1 + page.count(/^ /, 1));
      const field = lines.join("\n");
      current.add(field);
      if (previous.has(field) && !STATE.test(name)) {
        same.push(name);
        page.omit(lines.length);
      } else show(page, lines.length);
    }
    if (same.length > 0) page.note(`[as in the object before: ${same.join(", ")}]`);
  };
  return [
    // The entries of a config map are files.
    at(/^Data$/, () => {
      inData = true;
    }),
    at(FIELD, readFields),
  ];
});

function show(page: Page, lines: number): void {
  for (const end = page.position + lines; page.position < end; ) {
    if (TOKEN_VOLUME.test(page.text(TOKEN_VOLUME_LINES))) page.shorten(TOKEN_VOLUME_LINES, `${page.line} […]`);
    else page.restate(1, page.line.replace(PADDING, "$1 "));
  }
}
