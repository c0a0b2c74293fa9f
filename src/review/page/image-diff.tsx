import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { ImageQuery } from "../api.ts";
import { imageAddress } from "./client.ts";
import { byteSize, capitalised } from "./words.ts";

interface ImageDiffProps {
  query: Omit<ImageQuery, "side">;
  version: string;
  bytesBefore?: number | undefined;
  bytesAfter?: number | undefined;
}

export function ImageDiff({ query, version, bytesBefore, bytesAfter }: ImageDiffProps): JSX.Element {
  const figure = (side: ImageQuery["side"], bytes?: number): JSX.Element | false =>
    bytes !== undefined && (
      <Picture key={side + version} side={side} bytes={bytes} source={imageAddress({ ...query, side }, version)} />
    );
  return (
    <div class="images">
      {figure("before", bytesBefore)}
      {figure("after", bytesAfter)}
    </div>
  );
}

function Picture({ side, bytes, source }: { side: ImageQuery["side"]; bytes: number; source: string }): JSX.Element {
  const [size, setSize] = useState("");
  return (
    <figure class={side === "before" ? "deleted" : "added"}>
      <strong>{capitalised(side)}</strong>
      <img
        src={source}
        alt={side}
        onLoad={({ currentTarget: image }) => setSize(`${image.naturalWidth} × ${image.naturalHeight} · `)}
        onError={() => setSize("Not a readable image · ")}
      />
      <figcaption>
        {size}
        {byteSize(bytes)}
      </figcaption>
    </figure>
  );
}
