import { deleteRecord, readRecord, readRecords, writeRecord } from "../../store/records.ts";
import type { ProcessId } from "../../system/processes.ts";
import type { PaneAddress } from "./pane.ts";

/** Version 1: one JSON file for each pane that has a worker. */
const AREA = "self-v1";

export interface TypingRequest {
  text: string;
  agent: string;
  cwd: string;
  pane: PaneAddress;
  host: ProcessId;
  worker: ProcessId;
}

const nameOf = ({ socket, id }: PaneAddress): string => Bun.hash(socket + id).toString(16);

export const requestFor = (pane: PaneAddress): TypingRequest | undefined => readRecord(AREA, nameOf(pane));

export const allRequests = (): TypingRequest[] => readRecords(AREA);

export const saveRequest = (request: TypingRequest): boolean => writeRecord(AREA, nameOf(request.pane), request);

export const dropRequest = ({ pane }: TypingRequest): void => deleteRecord(AREA, nameOf(pane));
