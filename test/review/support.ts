import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { toolEvent } from "../support/backups.ts";
import { RTK, sandbox } from "../support/sandbox.ts";
import { launchChromium, startReview } from "./browser.ts";

/** Long, since a busy machine is no fault. Nothing waits for it when all is well. */
const PATIENCE_MS = 30_000;

export const numbered = (count, changes = {}) =>
  Array.from({ length: count }, (_, at) => `${changes[at + 1] ?? `const line${at + 1} = ${at + 1};`}\n`).join("");

/** A repository in which these files are committed. */
export function project(files) {
  const box = sandbox();
  for (const [name, content] of Object.entries(files)) box.write(name, content);
  box.bash("git init -qb main && git add -A && git commit -qm start --allow-empty");
  return box;
}

export const userAsks = (box, prompt, fields = {}) => toolEvent(box, "UserPromptSubmit", { prompt, ...fields });

export async function serve(box, args) {
  const { server, address } = await startReview(RTK, { cwd: box.cwd, env: box.env }, args);
  onTestFinished(() => server.kill());
  const post = (name, query) => fetch(`${address}api/${name}`, { method: "POST", body: JSON.stringify(query) });
  const ask = async (name, query = {}) => {
    const response = await post(name, query);
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  };
  return { server, address, ask };
}

export const eventually = (read) => expect.poll(read, { timeout: PATIENCE_MS });

/** Keeps one Chromium for a test file. Gives a function that opens a project's page, and fails the test on any error in it. */
export function useChromium() {
  let browser = null;
  let home = "";
  beforeAll(async () => {
    home = fs.mkdtempSync(path.join(os.tmpdir(), "rtk-chromium-"));
    browser = await launchChromium(home);
  }, 2 * PATIENCE_MS);
  afterAll(async () => {
    await browser?.close();
    fs.rmSync(home, { recursive: true, force: true, maxRetries: 3 });
  }, PATIENCE_MS);
  return async (box, viewport = { width: 1400, height: 900 }) => {
    const { server, address } = await serve(box);
    const page = await browser.newPage({ viewport });
    const faults = [];
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("console", (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
    page.on("request", (request) => !request.url().startsWith(address) && faults.push(`asked for ${request.url()}`));
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
    });
    await page.goto(address);
    const dialog = page.getByRole("dialog");
    return {
      page,
      server,
      dialog,
      timeline: page.getByRole("navigation", { name: "Timeline" }),
      card: (name) => page.getByRole("main").getByRole("region", { name, exact: true }),
      fileNames: () => page.locator("main .file").evaluateAll((cards) => cards.map((card) => card.ariaLabel)),
      title: () => page.getByRole("heading", { level: 1 }).textContent(),
      /** Confirms the preview, and waits until it has been carried out. */
      async confirm() {
        await dialog.locator("footer .primary").click();
        await dialog.waitFor({ state: "detached" });
      },
    };
  };
}

/** The changed lines that a part of the page shows, as a patch has them. */
export const changedLines = (within) =>
  within
    .locator("[data-line][data-line-type^=change]")
    .evaluateAll((lines) =>
      lines.map((line) => (line.dataset.lineType === "change-addition" ? "+" : "-") + line.textContent.trimEnd()),
    );
