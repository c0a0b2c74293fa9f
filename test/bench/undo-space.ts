// What undo takes of the disk and of memory.
import { randomBytes } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { interleaved, MB, report, usageOf } from "./support.ts";
import { repository } from "./undo-session.ts";

export async function undoSpace() {
  editsToOneFile(200, 0.2, 10);
  editsToOneFile(20, 20, 20);
  await largeFile(250);
  firstCopy(1000);
}

/** Rows of orders, which zstd packs to about a third, as it does source code. */
function table(bytes) {
  let seed = 1;
  const next = (range) => {
    seed = (seed * 48271) % 2147483647;
    return seed % range;
  };
  const rows = [];
  for (let size = 0; size < bytes; size += rows.at(-1).length) {
    const status = ["paid", "open", "refunded", "shipped"][next(4)];
    rows.push(
      `${rows.length},customer-${next(1e5)},SKU-${next(1e4)},${next(1e5) / 100},${status},2024-${next(12) + 1}\n`,
    );
  }
  return rows;
}

export function editsToOneFile(edits, megabytes, atMost) {
  const { cwd, shell, start, settle, call, rtk } = repository(50);
  const rows = table(megabytes * MB);
  const file = path.join(cwd, "orders.csv");
  fs.writeFileSync(file, rows.join(""));
  start();
  for (let edit = 0; edit < edits; edit++)
    call(`sed -i ${1 + ((edit * 7919 * 131) % rows.length)}s/^/edited/ orders.csv`);
  settle();
  const kilobytes = Number.parseInt(shell("du -sk ~/.local/share/rtk/history-v2").stdout, 10);
  report(`The store after ${edits} one-line edits to ${megabytes} MB`, (kilobytes * 1024) / MB, {
    atMost,
    unit: " MB",
  });
  rtk("undo", "--to", JSON.parse(rtk("undo", "--list", "--format=json")).at(-1).id);
  if (fs.readFileSync(file, "utf8") !== rows.join("")) throw new Error("the first version did not come back");
}

/** Bytes that do not compress, as those of media. */
function writeMedia(cwd, name, bytes) {
  fs.mkdirSync(path.dirname(path.join(cwd, name)), { recursive: true });
  fs.writeFileSync(path.join(cwd, name), randomBytes(bytes));
}

/** The highest peak among the hooks that store it, and that of the undo that brings it back. */
export async function largeFile(megabytes) {
  const { cwd, env, payload, shell, settle } = repository(50);
  writeMedia(cwd, "data/video", megabytes * MB);
  const sum = shell("cksum data/video").stdout;
  const peakOf = async (args, stdin) => (await usageOf(["rtk", ...args], { cwd, env, stdin, stdout: "ignore" })).peak;
  const call = { tool_name: "Bash", tool_input: { command: "make" }, tool_use_id: "1" };
  const hook = (event) => peakOf(["hook", "claude"], Buffer.from(payload(event, call)));
  const peaks = [await peakOf(["undo", "--copy"]), await hook("PreToolUse")];
  settle();
  shell(": > data/video");
  peaks.push(await hook("PostToolUse"));
  report(`Peak memory for storing ${megabytes} MB`, Math.max(...peaks) / MB, { atMost: 150, unit: " MB" });
  report("And for restoring it", (await peakOf(["undo"])) / MB, { atMost: 150, unit: " MB" });
  if (shell("cksum data/video").stdout !== sum) throw new Error("the file did not come back");
}

/** Half of it in files of 100 KB, and half in files of 100 MB. */
export function firstCopy(megabytes) {
  const { cwd, shell, start, settle, call, rtk } = repository(50);
  for (let at = 0; at < megabytes * 5; at++) writeMedia(cwd, `data/photos/${at % 100}/${at}`, MB / 10);
  for (let at = 0; at < megabytes / 200; at++) writeMedia(cwd, `data/videos/${at}`, 100 * MB);
  const sums = () => shell("find data -type f | sort | xargs cksum").stdout;
  const before = sums();
  const ms = interleaved({ start, settle, copy: () => shell("cp -r data ../copy") }, 1);
  report(`Until ${megabytes} MB of ignored data is covered`, (ms.start + ms.settle) / 1000, {
    unit: " s",
    detail: `the session waits ${ms.start.toFixed(0)} ms; \`cp -r\` takes ${(ms.copy / 1000).toFixed(1)} s`,
  });
  shell("rm -r ../copy; echo 'rm -r data' > reset.sh");
  call("sh reset.sh");
  rtk("undo");
  if (sums() !== before) throw new Error("the data did not come back");
}
