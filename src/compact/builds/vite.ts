import type { Page } from "../core/page.ts";
import { at, dropping, formatOf } from "../parts/steps.ts";

const ASSET = /^\S{1,300} {1,200}([\d,]{1,12}\.\d\d) kB(?: │ |$)/;
const LARGEST_SHOWN = 5;

export const vite = formatOf(
  "vite",
  [/^(?:vite v\d\S{0,30} building |\S{1,300} {1,200}[\d,.]{4,15} kB │ gzip: )/],
  () => [dropping(/^(?:transforming|rendering chunks|computing gzip size)\.\.\.$/), at(ASSET, keepLargestAssets)],
);

function keepLargestAssets(page: Page): void {
  const count = page.count(ASSET);
  if (count <= LARGEST_SHOWN + 2) {
    page.keep(count);
    return;
  }
  const rows = Array.from({ length: count }, (_, offset) => {
    return { offset, size: Number(ASSET.exec(page.peek(offset) ?? "")?.[1]?.replaceAll(",", "")) };
  });
  const largest = rows.sort((a, b) => b.size - a.size).slice(0, LARGEST_SHOWN);
  for (let index = 0; index < count; index++) {
    if (largest.some(({ offset }) => offset === index)) page.keep();
    else page.omit();
  }
  page.note(`[and ${count - LARGEST_SHOWN} files that are no larger]`);
}
