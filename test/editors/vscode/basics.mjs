// One shader, opened by itself; then a workspace that is not trusted.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import process from "node:process";
import { after, before, describe } from "node:test";
import { stepsIn } from "./steps.mjs";
import { VsCode } from "./vscode.mjs";

let code;
const step = stepsIn(() => code);

function cell(name, state = "") {
  return code.map.locator(`.own .cell${state}`, { hasText: name }).first();
}

function jump(name, position) {
  return code.retry(async (soon) => {
    await cell(name).click();
    await code.see(".statusbar", position, soon);
  });
}

describe("VS Code", () => {
  before(async () => {
    code = await VsCode.start(process.cwd());
    await code.open("blur.hlsl");
  });
  after(() => code?.stop());

  step("shows the budget error", async () => {
    await code.see(".squiggly-error");
    await code.see(".statusbar-item", "main: 65,540 of 32,768 bytes");
    await code.see(".codelens-decoration", /65,540\sof\s32,768/);
    await code.press("Control+Shift+M");
    await code.see(".markers-panel .monaco-list-row", /65,540 bytes.*tgsm-budget/);
    await code.press("Control+J");
  });

  step("explains padding on hover", async () => {
    await code.goTo(6, 23);
    await code.retry(async (soon) => {
      await code.press("Control+K", "Control+I");
      await code.see(".monaco-hover .markdown-hover", /8 bytes.*would cross a 16-byte row/s, soon);
    });
    await code.press("Escape");
  });

  step("fixes the hazard", async () => {
    await code.goTo(12, 38);
    await code.applyFix("Delete 'static'");
    await code.see(".squiggly-warning", undefined, { state: "detached" });
    await code.save();
    assert.equal(
      readFileSync("blur.hlsl", "utf8").split("\n")[11],
      "/* éé😀 */ groupshared bool anyLit;",
    );
  });

  step("opens the byte map from a code lens", async () => {
    await code.page.locator(".codelens-decoration a").first().click();
    assert.match(await cell("tint").getAttribute("title"), /offset 16, 12 bytes, c1\.x/);
    await code.map.getByText("32,772 over", { exact: true }).waitFor();
    await code.map.getByText("Vulkan relaxed std140").waitFor();
  });

  step("marks the member under the cursor", async () => {
    await code.goTo(5, 1);
    await cell("texel", ".current").waitFor();
    await code.goTo(7, 24);
    await cell("exposure", ".current").waitFor();
    await code.goTo(11, 22);
    await code.map.locator(".part.current", { hasText: "tile" }).waitFor();
    assert.equal(await cell("texel", ".current").count(), 0);
  });

  step("jumps to a member on a click", async () => {
    await jump("tint", "Ln 6, Col 21");
    await jump("color", "Ln 3, Col 12");
    await code.see(".tab.active", "light.hlsli");
    await cell("color", ".current").waitFor();
    await jump("texel", "Ln 5, Col 12");
  });

  step("follows an edit and keeps its folds", async () => {
    const lastWeight = code.map.locator('.own .cell[title*="weights[7]"]');
    assert.equal(await lastWeight.isVisible(), false);
    await code.map.locator(".own .rest > summary").click();
    await lastWeight.waitFor();
    await code.map.getByLabel("Compare with Vulkan").uncheck();

    await jump("tint", "Ln 6, Col 21");
    await code.goTo(5, 11);
    await code.press("Backspace");
    await cell("tint", '[title*="offset 4,"]').waitFor();
    assert.equal(await lastWeight.isVisible(), true);
    assert.equal(await code.map.getByText("Vulkan relaxed std140").isVisible(), false);
  });

  step("selects a variant while the map has the focus", async () => {
    await code.map.getByLabel("Compare with Vulkan").check();
    await code.page.locator(".statusbar-item", { hasText: "TILE=64" }).click();
    await code.pick("TILE=16");
    await code.see(".statusbar-item", "main: 4,100 of 32,768 bytes");
    await code.map.getByText("28,668 free").waitFor();
  });

  step("restarts the server", async () => {
    await code.command("HLSL Layout: Restart Server");
    await code.retry(async (soon) => {
      await code.page.locator(".statusbar-item", { hasText: "TILE=16" }).click(soon);
      await code.pick("TILE=64", soon);
    });
    await code.see(".statusbar-item", "main: 65,540 of 32,768 bytes");
    await code.map.getByText("32,772 over", { exact: true }).waitFor();
  });

  step("applies a setting without a restart", async () => {
    mkdirSync(".vscode");
    writeFileSync(".vscode/settings.json", '{"hlslLayout.portable": true}');
    await code.press("Control+Shift+M");
    await code.see(".markers-panel .monaco-list-row", "vulkan-layout-differs");
  });

  step("finds a race as it is typed, draws it and mends it", async () => {
    const sound = readFileSync("mirror.hlsl", "utf8");
    // A file opens in the group that had the focus, and would hide the map there.
    await code.page.locator(".tab", { hasText: "blur.hlsl" }).click();
    await code.open("mirror.hlsl");
    await code.see(".codelens-decoration", /threads\sfollowed\sin\sfull/);
    await code.goTo(8, 9);
    await code.retry(async (soon) => {
      await code.press("Control+K", "Control+I");
      await code.see(".monaco-hover .markdown-hover", /orders 'row'/, soon);
    });
    await code.press("Escape", "Control+Shift+K");
    await code.see(".markers-panel .monaco-list-row", /loads 'row\[255\]'.*tgsm-race/);
    await code.map.locator(".witness .hit", { hasText: "[255]" }).waitFor();
    await code.map.locator(".witness .deed", { hasText: "thread (0,0,0)" }).click();
    await code.see(".statusbar", "Ln 8, Col 17");
    await code.applyFix("Add a barrier before line 8");
    await code.map.locator(".witness").waitFor({ state: "detached" });
    await code.save();
    assert.equal(readFileSync("mirror.hlsl", "utf8"), sound);
  });

  step("checks the project file against its schema", async () => {
    writeFileSync("hlsl-layout.json", '{"version": 1, // a comment\n"shadres": []}');
    await code.open("hlsl-layout.json");
    await code.see(".markers-panel .monaco-list-row", "Property shadres is not allowed");
    assert.equal(await code.page.getByText("Comments are not permitted").count(), 0);
  });
});

describe("VS Code in an untrusted workspace", () => {
  const folder = resolve("../untrusted");
  const evidence = `${folder}/was-run`;

  before(async () => {
    mkdirSync(`${folder}/.vscode`, { recursive: true });
    writeFileSync(`${folder}/a.hlsl`, "cbuffer C { float2 a; float3 b; };");
    writeFileSync(`${folder}/server`, `#!/bin/sh\ntouch '${evidence}'\n`, { mode: 0o755 });
    writeFileSync(
      `${folder}/.vscode/settings.json`,
      JSON.stringify({ "hlslLayout.serverPath": `${folder}/server` }),
    );
    code = await VsCode.start(folder, { isTrusted: false });
    await code.open("a.hlsl");
  });
  after(() => code?.stop());

  step("runs the bundled server, not the workspace's", async () => {
    await code.see(".statusbar", "Restricted Mode");
    await code.see(".squiggly-info");
    assert.equal(existsSync(evidence), false);
  });

  step("runs the workspace's server once it is trusted", async () => {
    await code.command("Manage Workspace Trust");
    await code.page
      .getByRole("button", { name: /^Trust\b/ })
      .first()
      .click();
    await code.retry(async () => {
      await code.page.waitForTimeout(4000);
      assert.equal(existsSync(evidence), true);
    });
  });
});
