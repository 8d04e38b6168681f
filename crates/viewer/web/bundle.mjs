// Builds dist/ from src/. The crate's build script runs this on a copy of the sources.
import { readFileSync } from "node:fs";
import { build } from "esbuild";

// Their licences ask that the notice travel with the code.
const notices = ["milsymbol", "preact", "three", "world-atlas"].map(
  (name) => `/*! ${name}\n\n${readFileSync(`node_modules/${name}/LICENSE`, "utf8")}*/`,
);

await build({
  entryPoints: [
    { in: "src/main.tsx", out: "viewer" },
    { in: "src/index.html", out: "index" },
    { in: "src/icon.svg", out: "icon" },
  ],
  loader: { ".html": "copy", ".svg": "copy" },
  footer: { js: notices.join("\n") },
  outdir: "dist",
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  logLevel: "warning",
});
