import { foldingLibraryFrames } from "../parts/frames.ts";
import { formatOf } from "../parts/steps.ts";

const FRAME =
  /^(?:\t{1,4}| {4,16})at [\w$./@<>-]{1,400}\((?:[\w$-]+\.(?:java|kt|scala|groovy)(?::\d+)?|Native Method|Unknown Source)\)/;
/** A frame does not say whose code it is, so only packages that are surely not the project's count. */
const LIBRARY =
  /^\s+at (?:app\/\/)?(?:javax?|jdk|sun|com\.sun|jakarta|kotlinx?|scala|groovy|junit|worker\.org\.gradle|org\.(?:junit|testng|opentest4j|assertj|hamcrest|mockito|gradle|codehaus|springframework|apache\.(?:maven|catalina|coyote|tomcat)))\./;

/** Stack traces of Java, Kotlin, Scala and Groovy. */
export const jvmStack = formatOf("jvm-stack", [FRAME], () => [
  foldingLibraryFrames({
    frame: FRAME,
    isLibrary: (line) => LIBRARY.test(line),
    firstThrew: true,
  }),
]);
