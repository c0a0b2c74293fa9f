import { writeAll } from "../run/write.ts";
import { type Bytes, toText } from "../system/byte-paths.ts";
import { styled } from "./terminal.ts";

type Style = Parameters<typeof styled>[0];

/**
 * Prints text that has a character for each byte: exactly to a pipe or a file, and on a terminal in colour and through
 * the pager, with nothing left in it that the terminal would act on.
 */
export function printPaged(text: Bytes, styleOf: (line: string) => Style | undefined = () => undefined): void {
  if (!process.stdout.isTTY) return void writeAll(1, Buffer.from(text, "latin1"));
  const lines = toText(text)
    .replace(/\r(?=\n)/g, "")
    .replace(/(?![\n\t])\p{Cc}/gu, "?")
    .split("\n");
  const shown = Buffer.from(lines.map((line) => (styleOf(line) ? styled(styleOf(line) ?? [], line) : line)).join("\n"));
  const pager = process.env.PAGER ?? (Bun.which("less") ? "less" : "");
  if (!pager || lines.length < process.stdout.rows) return void writeAll(1, shown);
  Bun.spawnSync(["sh", "-c", pager], {
    stdin: shown,
    stdout: "inherit",
    stderr: "inherit",
    env: { LESS: "FRX", ...process.env },
  });
}

export function styleInPatch(line: string): Style | undefined {
  if (/^(diff --git|--- (a\/|"|\/dev)|\+\+\+ (b\/|"|\/dev))/.test(line)) return "bold";
  return ({ "+": "green", "-": "red", "@": "cyan", "#": "yellow" } as const)[line.charAt(0)];
}
