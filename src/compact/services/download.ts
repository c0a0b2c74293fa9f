import type { Call } from "../../command/call.ts";
import type { Format, Reader } from "../core/format.ts";
import { atEveryLine } from "../parts/steps.ts";
import { digestJson, isUnfinished, LARGEST_JSON } from "./json-digest.ts";
import { digestLog } from "./logs.ts";

const HEADING = /^ {2}% Total {4}% Received % Xferd {2}Average Speed {3}Time.{1,40}\n {33}Dload {2}Upload.{1,40}\n/;
const FRAME = /\r[ \d.kMGTP]{45}(?: [-\d:dh ]{8}){3} [ \d.kMGTP]{5}/g;
/** A redirect ends one meter with a newline and starts the next. */
const BEFORE_BODY = new RegExp(`^(?:${FRAME.source}(?:\\n(?=\\r))?){0,10000}`);

/** What curl or `wget -O-` prints: the body stays exact unless it is too large, and curl's meter goes. */
export const download: Format = {
  id: "download",
  document: {
    maxBytes: LARGEST_JSON,
    isUnfinished: (start, size) => isUnfinished(bodyOf(start), size),
    // curl writes its meter a character at a time, so the last frame may be incomplete.
    isOnlyProgress: (held) => HEADING.test(held) && /^(\r[^\n]{0,78})?$/.test(bodyOf(held)),
  },
  start: (call) => (call?.args.some((arg) => /^http\S*\.log$/.test(arg)) ? digestLog() : readDownload(call)),
};

function readDownload(call: Call | undefined): Reader {
  // A silent curl draws no meter, so one in its output is part of the body.
  const silent = call?.program !== "curl" || call.args.some((arg) => /^(-[a-zA-Z]*s|--silent|--no-progress)/.test(arg));
  let metered: boolean | undefined;
  return {
    digest: (whole) => digestJson(silent ? whole : bodyOf(whole, true)),
    steps: [
      atEveryLine((page) => {
        const raw = metered === false ? "" : page.rawRest.join("\n");
        metered ??= !silent && HEADING.test(raw);
        const text = metered ? withoutMeter(raw.replace(HEADING, ""), page.last) : raw;
        if (text === raw) page.verbatim(page.remaining);
        else page.restate(page.remaining, text === "" ? amountReceived(raw) : text);
      }),
    ],
  };
}

function bodyOf(output: string, ended = false): string {
  const heading = HEADING.exec(output)?.[0];
  return heading ? withoutMeter(output.slice(heading.length), ended) : output;
}

/** curl draws its meter into the middle of the body, and ends it with a newline that is no part of the body. */
function withoutMeter(text: string, ended: boolean): string {
  const pieces = text.split(FRAME);
  const tail = pieces.length > 1 ? (pieces.pop() ?? "") : "";
  const body = text.slice(0, text.length - tail.length);
  const before = body.slice(BEFORE_BODY.exec(body)?.[0].length).replace(FRAME, "");
  const errorFollows = before !== "" && tail.startsWith("\ncurl: (");
  return before + ((ended || before === "") && !errorFollows ? tail.replace(/^\n/, "") : tail);
}

function amountReceived(meter: string): string[] {
  const amount = meter.match(FRAME)?.at(-1)?.trim().split(/ +/)[3];
  return amount === undefined ? [] : [`[bytes received: ${amount}]`];
}
