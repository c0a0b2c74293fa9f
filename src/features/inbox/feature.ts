import type { Feature } from "../registry.ts";

export const inbox: Feature = {};
