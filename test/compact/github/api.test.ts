import { expect, test } from "vitest";
import { compact, RECALL_LINE } from "../../support/compact.ts";
import { SAMPLES } from "../../support/samples.ts";

const { raw } = SAMPLES.find(({ id }) => id === "gh/api-list");
const answer = async (text) =>
  (await compact("gh api repos/acme/shop/pulls/7/comments", text)).replace(RECALL_LINE, "").trim();

test("what stays is JSON, with the values that GitHub sent", async () => {
  const shown = JSON.parse(await answer(raw));
  expect(JSON.parse(raw)).toMatchObject(shown);
  expect(shown[0]).toMatchObject({
    id: 11,
    diff_hunk: JSON.parse(raw)[0].diff_hunk,
    user: { login: "dev", id: 1, type: "User" },
  });
  expect(shown[0]).not.toHaveProperty("_links");
});

test("numbers keep their digits, and links to files stay", async () => {
  const fields =
    '"big":90071992547409931,"price":1.10,"logs_url":"https://api.github.com/repos/a/b/actions/runs/1/logs",';
  expect(await answer(raw.replace('"path":', `${fields}$&`))).toContain(fields);
});

test("each page of --paginate is read", async () =>
  expect(await answer(raw + raw)).toBe((await answer(raw)).repeat(2)));

test("an answer that is cut off stays as it is", async () =>
  expect(await answer(raw.slice(0, -9))).toBe(raw.slice(0, -9)));
