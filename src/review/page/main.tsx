import { render } from "preact";
import { App } from "./app.tsx";
import { loadHighlighter } from "./highlight.ts";
import { followLog } from "./live.ts";

followLog();
await loadHighlighter();
render(<App />, document.body);
