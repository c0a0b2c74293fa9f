const WORDS =
  /(?:\b|_)(?:err|errors?|fatal|panic|crit|critical|emerg|alert|severe|exception|traceback|fail|failed|failures?|denied|refused|timed out|killed|segfault|out of memory)(?![a-z])(?!"?[=:] ?(?:0\b|null|false|""|\[\]|<nil>))/i;
const CLASS_NAME = /[a-z](?:Error|Exception)\b/;

/** Whether a text speaks of an error. `errors=0` and `"error":null` do not. */
export const soundsLikeTrouble = (text: string): boolean => WORDS.test(text) || CLASS_NAME.test(text);
