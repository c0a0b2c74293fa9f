const CLOCK = String.raw`\d\d:\d\d:\d\d`;
const STARTS = [
  String.raw`\[?\d{4}[-/]\d\d[-/]\d\d[T ]${CLOCK}\S{0,18} (?:[^A-Za-z]{0,40}[A-Za-z])`,
  String.raw`\[?${CLOCK}[.,\d]{0,10}\]? +\[?(?:TRACE|DEBUG|INFO|WARN|ERROR)`,
  // syslog, glog, Redis, web servers' access logs, logfmt, JSON lines
  String.raw`[A-Z][a-z]{2} [ \d]\d ${CLOCK} \S`,
  String.raw`[IWEF]\d{4} ${CLOCK}`,
  String.raw`\d{1,7}:[MCSX] \d\d [A-Z][a-z]{2} \d{4} ${CLOCK}`,
  String.raw`[\d.:a-f]{3,45} - \S{1,64} \[\d\d/[A-Z][a-z]{2}/\d{4}[: ]${CLOCK}`,
  String.raw`(?:time|ts)="?\d{4}-\d\d-\d\dT`,
  String.raw`\{"(?:level":[^,]{1,12}, ?"(?:time|ts)|(?:time|timestamp|ts)":[^,]{1,40}, ?"level)`,
];
/** Compose puts the service's name before each line. */
const SERVICE = String.raw`(?:[\w.-]{1,64} +\| )?`;
export const STAMPED = new RegExp(`^${SERVICE}(?:${STARTS.join("|")})`);
export const INDENTED = new RegExp(String.raw`^${SERVICE}(?:[ \t]|[\]})][,;]?$)`);

/** A warning without a time, as programs and their libraries print them. */
export const WARNING = /^[[(]?(?:\w{0,30}Warning|warn(?:ing)?|WARN(?:ING)?)[\]):]* /;

const TIME = /(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d{1,9})?|"(?:time|ts)":[\d.]{1,24}/;
const TIMES = new RegExp(`${TIME.source}|\\d{4}[-/]\\d\\d[-/]\\d\\d`, "g");

/** A line without the time at which it was logged. Any later time is part of its message. */
export const withoutStamp = (line: string): string => (STAMPED.test(line) ? line.replace(TIME, "") : line);

export const withoutTimes = (line: string): string => line.replace(TIMES, "");
