// Bundles the extension and its webview into out/, with the notices of the packages inside.
import { build } from "esbuild";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";

const { metafile } = await build({
  entryPoints: { extension: "src/extension.ts" },
  outdir: "out",
  bundle: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
  metafile: true,
});
await build({
  entryPoints: ["webview/byte-map.ts"],
  outdir: "out",
  bundle: true,
  target: "es2022",
});

const packages = new Set(
  Object.keys(metafile.inputs).flatMap(
    (file) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? [],
  ),
);
const notices = [...packages].sort().map((folder) => {
  const { name, version } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const licence = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
  if (!licence) throw new Error(`${name} is bundled, but has no licence file`);
  return `===== ${name} ${version} =====\n\n${readFileSync(`${folder}/${licence}`, "utf8")}`;
});
writeFileSync("out/ThirdPartyNotices.txt", notices.join("\n\n"));
