import { useEffect, useState } from "preact/hooks";
import type { ImageQuery, ReviewApi } from "../api.ts";

type ApiQuery<Name extends keyof ReviewApi> = Parameters<ReviewApi[Name]>[0];
type ApiReply<Name extends keyof ReviewApi> = ReturnType<ReviewApi[Name]>;

/** Addresses are relative, so each carries the secret of the page's own. */
export async function ask<Name extends keyof ReviewApi>(name: Name, query: ApiQuery<Name>): Promise<ApiReply<Name>> {
  const response = await fetch(`api/${name}`, { method: "POST", body: JSON.stringify(query) }).catch(() => {
    throw new Error("The server has stopped. Run `rtk review` again, and open its new address.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

export const imageAddress = (query: ImageQuery, version: string): string =>
  `image?${new URLSearchParams({ query: JSON.stringify(query), version })}`;

export interface Loaded<Value> {
  value?: Value;
  error?: string;
}

/**
 * The reply to a query, which is not sent while it is undefined. When `edition` changes the query is sent again, and
 * the old reply stands meanwhile, so that nothing on the screen jumps. It also stands for another query on the same `subject`.
 */
export function useReply<Name extends keyof ReviewApi>(
  name: Name,
  query: ApiQuery<Name> | undefined,
  edition: unknown = "",
  subject = JSON.stringify(query),
): Loaded<ApiReply<Name>> {
  const key = JSON.stringify(query);
  const [loaded, setLoaded] = useState<Loaded<ApiReply<Name>> & { subject?: string }>({});
  useEffect(() => {
    if (!query) return;
    let wanted = true;
    ask(name, query).then(
      (value) => wanted && setLoaded({ subject, value }),
      (error: Error) => wanted && setLoaded({ subject, error: error.message }),
    );
    return () => {
      wanted = false;
    };
  }, [name, key, edition]);
  return !query || loaded.subject === subject ? loaded : {};
}
