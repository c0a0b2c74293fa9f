import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

/** Debian's. Playwright downloads no browser here. */
export const launchChromium = (home) =>
  chromium.launch({ executablePath: "/usr/bin/chromium", env: { HOME: home, PATH: process.env.PATH } });

/** Starts `rtk review`, and gives the process and the address that it prints. */
export async function startReview(rtk, options, args = ["--no-open"]) {
  const server = spawn(rtk, ["review", ...args], { ...options, stdio: ["ignore", "pipe", "inherit"] });
  const ended = once(server, "exit").then(([status]) => [`ended with ${status}`]);
  const [address] = await Promise.race([once(createInterface(server.stdout), "line"), ended]);
  if (!address.startsWith("http:")) throw new Error(`rtk review: ${address}`);
  return { server, address };
}
