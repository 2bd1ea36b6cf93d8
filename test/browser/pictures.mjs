// Remakes the manual's pictures of the byte map, in the folder that is the only argument.
import { cpSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { fileURLToPath, URL } from "node:url";
import { folderOf, launch, pageOf } from "./browser.mjs";

// A copy, or all of the repository would be searched for its partners.
const showcase = folderOf({});
cpSync(fileURLToPath(new URL("showcase", import.meta.url)), showcase, { recursive: true });

// Debian's default fonts are far wider than those of Windows and macOS.
const fonts = folderOf({
  "fonts.conf": `<fontconfig><dir>/usr/share/fonts</dir><cachedir>${folderOf({})}</cachedir>
     <alias><family>monospace</family><prefer><family>JetBrains Mono</family></prefer></alias>
     <match><edit name="family" mode="append_last"><string>Inter</string></edit></match>
   </fontconfig>`,
});
process.env.FONTCONFIG_FILE = join(fonts, "fonts.conf");

const browser = await launch();
for (const [name, path, colorScheme, card] of [
  ["byte-map.png", "scene.hlsl", "light"],
  ["report.png", ".", "dark", "#materials > summary"],
]) {
  const viewport = { width: 1180, height: 400 };
  const page = await browser.newPage({ viewport, colorScheme, deviceScaleFactor: 1.5 });
  await page.goto(pageOf(showcase, path));
  if (card) await page.locator(card).dispatchEvent("click");
  await page.locator(".cell").first().waitFor();
  await page.addStyleTag({
    content: "main { padding-bottom: 14px } .card { content-visibility: visible !important }",
  });
  await page.screenshot({ path: join(process.argv[2], name), fullPage: true });
}
await browser.close();
