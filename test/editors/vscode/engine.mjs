// Shared headers, C++ mirrors and the project file, beside clangd; then folders without set-up.
import assert from "node:assert/strict";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import process from "node:process";
import { after, before, describe } from "node:test";
import { stepsIn } from "./steps.mjs";
import { VsCode } from "./vscode.mjs";

let code;
const step = stepsIn(() => code);
const problemRow = ".markers-panel .monaco-list-row";

function seeProblem(text) {
  return code.see(problemRow, text);
}

function seeNoProblem(text) {
  return code.see(problemRow, text, { state: "detached" });
}

async function seeHover(line, column, text) {
  await code.retry(async (soon) => {
    await code.goTo(line, column);
    await code.press("Control+K", "Control+I");
    await code.see(".monaco-hover:not(.hidden)", text, soon);
  });
  await code.press("Escape");
}

async function retype(line, text) {
  await code.goTo(line, 1);
  await code.press("Shift+End");
  await code.page.keyboard.insertText(text);
}

async function openCopyOf(name) {
  const folder = resolve(`../vscode ${name}`);
  cpSync(`${import.meta.dirname}/../workspaces/${name}`, folder, { recursive: true });
  await code.openFolder(folder);
}

describe("VS Code in an engine", () => {
  before(async () => {
    code = await VsCode.start(process.cwd(), {
      extensions: [process.env.CLANGD_VSIX],
      settings: {
        "editor.autoClosingBrackets": "never",
        "editor.autoClosingQuotes": "never",
        "editor.autoSurround": "never",
        "editor.autoIndent": "none",
        "editor.quickSuggestions": { other: "off" },
        "files.hotExit": "off",
      },
      view: { viewport: { width: 1500, height: 1400 } },
    });
  });
  after(() => code?.stop());

  step("lists the findings before a file is open", async () => {
    await code.showProblems();
    await seeProblem(/cbuffer-padding.*Ln 9,/);
    await seeProblem(/'globals.hlsli' was not found; add -I/);
  });

  step("serves a shared header beside clangd", async () => {
    await code.open("sky.h");
    await seeHover(9, 13, /(?=.*offset 16.*As included by sky\.hlsl)(?=.*Offset: 8 bytes)/s);
    await code.see(".view-line", /offset\s16/);
  });

  step("counts unsaved edits", async () => {
    await retype(6, "#define TILE 48");
    await seeProblem(/36,864 bytes.*tgsm-budget/);
    await code.open("sky.hlsl");
    await code.see(".statusbar-item", "main: 36,864 of 32,768 bytes");
    await code.see(".codelens-decoration", /36,864\sof\s32,768/);
  });

  step("fixes a header with unsaved edits", async () => {
    await code.open("sky.h");
    await retype(6, "// One.\n// Two.\n#define TILE 32");
    await code.open("sky.hlsl");
    await code.goTo(1, 12);
    await code.applyFix("explicit");
    await seeNoProblem("cbuffer-padding");
    await code.open("sky.h");
    await code.save();
    assert.match(
      readFileSync("sky.h", "utf8"),
      /32\nstruct Sky {\n {4}float2 range;\n( {4}float Sky_pad\d;\n){2} {4}float3 tint;\n};\n$/,
    );
  });

  step("shows both sides of a mirror", async () => {
    await code.open("fog.cpp");
    await seeHover(3, 13, /C\+\+ Fog\.density.*offset 12.*HLSL Fog\.density.*offset 12/s);
    await code.see(".codelens-decoration", /matches\sHLSL\sFog/);
    await code.press("Alt+ArrowUp");
    await seeHover(2, 13, /C\+\+ Fog\.density.*offset 0.*offset 12.*mismatch/s);
    await code.see(".squiggly-error");
    await code.press("Control+Z");
    await seeNoProblem("mirror-mismatch");
  });

  step("is silent in other C++", async () => {
    await code.open("other.cpp");
    await seeHover(1, 37, /^(?!.*HLSL).*Offset: 8 bytes/s);
    assert.equal(await code.page.locator(".codelens-decoration:visible").count(), 0);
  });

  step("keeps a variant for headers and restarts", async () => {
    await code.open("sky.hlsl");
    await code.page.locator(".statusbar-item", { hasText: "COUNT=2" }).click();
    await code.pick("COUNT=4");
    await code.see(".statusbar-item", "COUNT=4");
    await code.command("View: Close All Editors");
    await code.open("taps.hlsli");
    await seeHover(1, 45, "offset 64 (");
    await code.openFolder(process.cwd());
    await code.open("taps.hlsli");
    await seeHover(1, 45, "offset 64 (");
  });

  step("says where arguments go", async () => {
    await code.showProblems();
    await code.open("lone.hlsli");
    await seeProblem("No known shader includes this header");
    await code.open("lost.hlsl");
    await code.goTo(1, 12);
    await code.applyFix("Add -I common to hlsl-layout.json");
    await seeNoProblem("was not found");
  });

  step("shows the faults of the project file", async () => {
    await code.open("hlsl-layout.json");
    await retype(5, '"entryPoints": ["mian"],');
    await seeProblem(/sky\.hlsl: the entry point 'mian'.*Ln 5,/);
    await retype(7, '{ "files": ["fgo.hlsl", "lost.hlsl"] }');
    await seeProblem(/'fgo\.hlsl' matches no shader.*Ln 7, Col 13/);
    await retype(2, '"version": 1');
    await code.save();
    await code.open("sky.hlsl");
    await code.command("HLSL Layout: Select Variant");
    await code.see(".notification-toast", "unknown, because hlsl-layout.json:3 has an error");
    await code.open("hlsl-layout.json");
    await retype(2, '"version": 1,');
    await code.save();
  });

  step("serves an untitled document", async () => {
    await code.command("File: New Untitled Text File");
    await code.see(".tab.active", "Untitled");
    await code.command("Change Language Mode");
    await code.page.locator(".quick-input-box input").fill("hlsl");
    await code.pick("HLSL");
    await code.see(".statusbar-item", /^HLSL$/);
    await retype(1, "cbuffer New { float2 a; float3 unsaved; };");
    await seeProblem(/'unsaved'.*cbuffer-padding/);
    await code.command("View: Revert and Close Editor");
  });

  step("finds a mismatch in a folder without a project file", async () => {
    await openCopyOf("clone");
    await code.showProblems();
    await seeProblem("bloom.cpp");
    await seeProblem(/BloomConstants.*mirror-mismatch/);
    await code.page.locator(problemRow, { hasText: /mirror-mismatch.*Ln 3, Col 11/ }).click();
    await code.see(".tab.active", "bloom.cpp");
    await seeHover(3, 13, /HLSL BloomConstants\.threshold.*offset 16.*paired by/s);
    await retype(2, "flaot texelSize[2];");
    await seeProblem(/not compared with HLSL 'BloomConstants'.*flaot.*Ln 1,/);
    await retype(2, "float texelSize[2]; float padding[2];");
    await seeNoProblem("mirror-mismatch");
    await code.save();
  });

  step("follows a folder that is renamed, and a deep one that is added", async () => {
    await code.page.locator(".explorer-item", { hasText: /^shaders$/ }).click();
    await code.press("F2");
    await code.page.locator(".explorer-item input").fill("effects");
    await code.press("Enter");
    await seeProblem(/bloom\.hlsl.*effects/);
    await seeNoProblem(/bloom\.hlsl.*shaders/);
    const folder = "../vscode clone/a/b/c/d";
    mkdirSync(folder, { recursive: true });
    writeFileSync(`${folder}/ray.h`, "struct Ray {\n  float2 range;\n  float3 way;\n};\n");
    const uses = "ConstantBuffer<Ray> ray; StructuredBuffer<Ray> rays;";
    writeFileSync(`${folder}/ray.hlsl`, `#include "ray.h"\n${uses}`);
    writeFileSync(`${folder}/wind.hlsl`, "cbuffer Wind { float4 gusts[COUNT]; };");
    await seeProblem(/'COUNT'/);
  });

  step("opens a new project file at the value that it made up", async () => {
    await code.page.locator(problemRow, { hasText: /'COUNT'/ }).click();
    await code.open("wind.hlsl");
    await code.goTo(1, 30);
    await code.applyFix("Create hlsl-layout.json");
    await code.see(".tab.active", "hlsl-layout.json");
    await code.see(".statusbar", "(1 selected)");
    await code.page.keyboard.insertText("7");
    await code.save();
    assert.match(readFileSync("../vscode clone/hlsl-layout.json", "utf8"), /"COUNT=7"/);
  });

  step("brings the byte map back after a reload", async () => {
    await code.page.locator(".tab", { hasText: "wind.hlsl" }).click();
    await code.command("HLSL Layout: Show Byte Map");
    await code.map.getByText("6 more elements").waitFor();
    await code.command("Developer: Reload Window");
    await code.page.waitForEvent("load");
    await code.map.getByText("6 more elements").waitFor();
  });

  step("shows whole hints in a C++ header", async () => {
    await code.open("ray.h");
    await code.see(".view-line", /cbuffer\s16\s\|\sstructured:\soffset\s8$/);
  });

  step("serves a Unity project", async () => {
    await openCopyOf("unity");
    await code.command("Go to File...");
    await code.page.locator(".quick-input-box input").fill("Glass.shader");
    await code.pick("Glass.shader");
    await code.see(".tab.active", "Glass.shader");
    await seeHover(19, 19, /_Layers.*stride 28/s);
    await code.showProblems();
    await code.page.locator(problemRow, { hasText: /a stride of 24 bytes.*Ln 9, Col 25/ }).click();
    await code.see(".tab.active", "GlassLayers.cs");
    await code.see(".squiggly-warning, .squiggly-error");
  });

  step("does not start in a folder without shaders", async () => {
    await openCopyOf("plain");
    await code.open("main.cpp");
    await code.command("Developer: Show Running Extensions");
    await code.see(".runtime-extensions-editor", "clangd-for-tests");
    const running = await code.page.locator(".runtime-extensions-editor").innerText();
    assert.doesNotMatch(running, /HLSL Layout/);
  });
});
