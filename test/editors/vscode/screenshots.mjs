// Remakes the editor's picture in the manual, whose folder is the only argument.
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import process from "node:process";
import { VsCode } from "./vscode.mjs";

const docs = process.argv[2];
const folder = resolve("../shaders");
mkdirSync(folder);
cpSync(`${docs}/examples/lighting.hlsl`, `${folder}/lighting.hlsl`);

// Debian's default fonts are far wider than those of Windows and macOS.
process.env.FONTCONFIG_FILE = resolve("fonts.conf");
writeFileSync(
  "fonts.conf",
  `<fontconfig><dir>/usr/share/fonts</dir><cachedir>${resolve("font-cache")}</cachedir>
     <alias><family>monospace</family><prefer><family>JetBrains Mono</family></prefer></alias>
     <match><edit name="family" mode="append_last"><string>Inter</string></edit></match>
   </fontconfig>`,
);

const code = await VsCode.start(folder, {
  view: { viewport: { width: 1640, height: 800 }, deviceScaleFactor: 1.5 },
  settings: {
    "workbench.colorTheme": "Dark Modern",
    "workbench.activityBar.location": "hidden",
    "editor.fontFamily": "JetBrains Mono",
    "editor.fontLigatures": false,
    "editor.fontSize": 13,
    "editor.minimap.enabled": false,
    "editor.hover.above": false,
    "editor.occurrencesHighlight": "off",
    "editor.scrollbar.horizontal": "hidden",
    "editor.lightbulb.enabled": "off",
    "breadcrumbs.enabled": false,
  },
});
try {
  await code.open("lighting.hlsl");
  await code.see(".squiggly-warning");
  await code.press("Control+B");
  await code.command("HLSL Layout: Show Byte Map");
  await code.map.getByText("Compare with Vulkan").waitFor();
  await code.goTo(13, 12);
  await code.map.locator(".own .current").waitFor();
  await code.press("Control+K", "Control+I");
  await code.see(".monaco-hover .markdown-hover", "lightCount");
  await code.page.mouse.move(0, 0);
  await code.page.waitForTimeout(2000);
  await code.page.screenshot({ path: `${docs}/images/editor.png` });
} finally {
  await code.stop();
}
