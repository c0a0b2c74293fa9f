import { type Command, InvalidArgumentError } from "commander";
import { findPlace } from "./place.ts";

export function addReview(program: Command): void {
  program
    .command("review")
    .description("read what agents changed in a browser, and take back a prompt, a file or a hunk")
    .option("--no-open", "only print the page's address")
    .option("--port <number>", "listen on this port of 127.0.0.1", parsePort)
    .addHelpText("after", "\nExamples:\n  rtk review\n  rtk review --no-open --port 8080")
    .action(review);
}

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65535) throw new InvalidArgumentError("It must be a number up to 65535.");
  return Number(text);
}

async function review({ open, port }: { open: boolean; port?: number }): Promise<void> {
  const { root, settings } = await findPlace();
  const { page, ticket } = (await import("../review/start.ts")).startReview(root, settings, port);
  console.log(page);
  if (process.stderr.isTTY) console.warn("Keep this address to yourself. Ctrl+C stops the page.");
  if (open) openBrowser(ticket);
}

const OPENERS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ["open"],
  win32: ["rundll32", "url.dll,FileProtocolHandler"],
};

function openBrowser(address: string): void {
  const failed = (): void => console.warn("rtk: no browser could be started. Open the address above yourself.");
  try {
    // Detached, so that Ctrl+C does not end a browser that this starts, and elsewhere, so that no PATH leads into the project.
    Bun.spawn([...(OPENERS[process.platform] ?? ["xdg-open"]), address], {
      cwd: "/",
      detached: true,
      stdio: ["ignore", "ignore", "ignore"],
      onExit: (_, status) => void (status && failed()),
    });
  } catch {
    failed();
  }
}
