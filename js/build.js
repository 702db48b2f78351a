// Builds what the Python package serves: a small loader, the app, Plotly and the command's page.
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";

const out = process.argv[2] ?? "../src/termlens/engine/static";
mkdirSync(out, { recursive: true });

/** Each file is replaced whole, so a running kernel never reads half of one. */
function write(name, bytes) {
  const draft = join(out, `${name}.${process.pid}`);
  writeFileSync(draft, bytes);
  renameSync(draft, join(out, name));
}

function bundle(entry, format = "esm") {
  const options = { bundle: true, minify: true, format, target: "es2022", write: false };
  const files = buildSync({ ...options, entryPoints: [entry], outdir: "out" }).outputFiles;
  return (ending) => files.find((file) => file.path.endsWith(ending)).text;
}

const app = bundle("src/app.tsx");
const plotly = readFileSync("node_modules/plotly.js-cartesian-dist-min/plotly-cartesian.min.js");
// Given a `module`, Plotly exports itself there and leaves the page's globals alone.
const asModule = `const module={exports:{}},exports=module.exports;${plotly}\nexport default module.exports;`;

write("loader.js", bundle("src/loader.ts")(".js"));
write("page.js", bundle("src/command/page.ts", "iife")(".js"));
write("app.js.gz", gzipSync(`${app(".js")}\nexport const css=${JSON.stringify(app(".css"))};`));
write("plotly.js.gz", gzipSync(asModule));
