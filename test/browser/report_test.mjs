import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";
import { folderOf, launch, pageOf, tabFor } from "./browser.mjs";

const tiled = (size) => `#include "frame.hlsli"
  groupshared float tile[${size}];
  RWBuffer<float> o;
  [numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { tile[i] = o[i] + time; GroupMemoryBarrier(); o[i] = tile[i ^ 1]; }`;

const hostile = `<img src=x onerror=a()> & "it's".hlsl`;
const files = {
  "hlsl-layout.json": JSON.stringify({
    version: 1,
    shaders: [
      { files: ["blur.hlsl"], args: ["-T", "cs_6_6"], variants: { N: [1024, 16384, 2048] } },
      { files: ["sum.hlsl"], args: ["-T", "cs_6_6"] },
      { files: ["*.hlsl"], exclude: ["blur.hlsl", "sum.hlsl"], args: ["-T", "lib_6_6"] },
    ],
  }),
  "frame.hlsli": "// hlsl-layout: mirror cpu.h Frame\ncbuffer Frame { float3 wind; float time; };",
  "cpu.h": "struct Frame { float wind[3], time; }; struct Fog { float range[2], tint[3]; };",
  "blur.hlsl": tiled("N"),
  "sum.hlsl": tiled(4096),
  "fog.hlsl": "// hlsl-layout: mirror cpu.h Fog\ncbuffer Fog { float2 range; float3 tint; };",
  "loose.hlsl": `struct In { float a; float4 b; float c; float4 d; float e; float4 f; };
    cbuffer Nested { In inner[2]; };
    cbuffer Loose { float g; float4 h; float i; };`,
  [hostile]: '#include "</noscript><img src=x></script>.h"\ncbuffer Odd { Lost odd; };',
};

let browser;
let address;
before(async () => {
  browser = await launch();
  address = pageOf(folderOf(files), ".");
});
after(() => browser.close());

describe("A report", () => {
  async function open(test, hash = "", options = {}) {
    const page = await tabFor(test, browser, options);
    await page.goto(address + hash);
    return page;
  }
  const rowsOf = async (page, list) =>
    (await page.locator(`.${list} li`).allInnerTexts()).map((row) =>
      row.replace(/\s+/g, " ").trim(),
    );

  it("starts with the worst findings and pairs", async (test) => {
    const page = await open(test);
    const findings = await rowsOf(page, "findings");
    assert.match(findings[0], /^error main blur.hlsl:4 tgsm-budget .*N=16384/);
    assert.ok(findings.some((row) => /^error Fog .*mirror-mismatch/.test(row)));
    const pairs = await rowsOf(page, "pairs");
    assert.match(pairs[0], /^differs Fog .*'tint' is at byte 16/);
    assert.equal(pairs.filter((row) => row.startsWith("matches Frame")).length, 1);
  });

  it("ranks entry points by their worst variant, and buffers by what repacking saves", async (test) => {
    const page = await open(test);
    assert.deepEqual(await rowsOf(page, "budgets"), [
      "200% main blur.hlsl groupshared: 65,536 of 32,768 bytes, worst with N=16384",
      "50% main sum.hlsl groupshared: 16,384 of 32,768 bytes",
    ]);
    const savings = await rowsOf(page, "savings");
    assert.deepEqual(
      savings.map((row) => row.split(" ", 3).join(" ")),
      ["64 B Nested", "16 B Loose"],
    );
  });

  it("holds a layout once, with its users, and draws it when it is opened", async (test) => {
    const page = await open(test);
    assert.equal(await page.locator(".cell").count(), 0);
    const card = page.locator(".card", { has: page.locator("h2", { hasText: "Frame" }) });
    await card.locator("> summary").click();
    await card.locator(".own .cell", { hasText: "wind" }).waitFor();
    await card.getByText("Used by 2 shaders").click();
    assert.equal((await card.locator(".users p").innerText()).trim(), "blur.hlsl\nsum.hlsl");
    assert.equal(await page.locator(".map.own").count(), 1);
  });

  it("finds a buffer by its name, a member or a file", async (test) => {
    const page = await open(test);
    await page.keyboard.press("/");
    await page.keyboard.type("NESTED");
    const found = () => page.locator(".card:visible h2").allTextContents();
    assert.deepEqual(await found(), ["cbuffer Nested"]);
    for (const [words, names] of [
      ["tint", ["cbuffer Fog"]],
      ["frame.hlsli", ["cbuffer Frame"]],
      ["sum.hlsl", ["cbuffer Frame", "compute main"]],
      ["sum.hlsl wind", ["cbuffer Frame"]],
      ["nothing", []],
    ]) {
      await page.getByLabel("Search").fill(words);
      assert.deepEqual(await found(), names);
    }
    await page.getByLabel("Search").fill("tint");
    await page.locator("#Fog > summary").click();
    assert.match(await page.locator(".own .hit").innerText(), /tint/);
  });

  it("finds a path that it prints, and goes there on Enter", async (test) => {
    const page = await open(test, "", { viewport: { width: 1180, height: 300 } });
    for (const words of ["'inner[0].f'", "Nested.inner.f.x", "inner.f"]) {
      await page.getByLabel("Search").fill(words);
      assert.deepEqual(await page.locator(".card:visible h2").allTextContents(), [
        "cbuffer Nested",
      ]);
    }
    await page.keyboard.press("Enter");
    const hit = page.locator(".own .hit").first();
    assert.match(await hit.getAttribute("title"), /inner\[0\]\.f/);
    const { y } = await hit.boundingBox();
    assert.ok(y > 0 && y < 300);
  });

  it("links a size's finding to its budget", async (test) => {
    const page = await tabFor(test, browser);
    const shader = `// dxc: -T cs_6_6
      cbuffer C : register(b0) { float4 a; float4 b; float c; };
      RWStructuredBuffer<float4> o : register(u0);
      [RootSignature("RootConstants(num32BitConstants=8, b0), UAV(u0)")]
      [numthreads(1, 1, 1)] void main() { o[0] = a + b + c; }`;
    await page.goto(pageOf(folderOf({ "a.hlsl": shader, "b.hlsl": "" }), "."));
    await page.locator(".findings li", { hasText: "root-constants" }).getByRole("link").click();
    await page.locator(".card[open] .excess").waitFor();
  });

  it("has a link for each buffer", async (test) => {
    const page = await open(test, "#Loose");
    const { y } = await page.locator("#Loose .own").boundingBox();
    assert.ok(y > 0 && y < 700);
    await page.locator(".pairs").getByRole("link", { name: "Fog" }).click();
    await page.locator("#Fog .own .mismatch").waitFor();
    await page.keyboard.press("Tab");
    assert.match(await page.locator(".inspector").innerText(), /^float2 range/);
    const links = await page.locator("a").evaluateAll((all) => all.map((link) => link.hash));
    for (const link of links)
      assert.equal(await page.locator(`[id="${link.slice(1)}"]`).count(), 1);
  });

  it("can be read without scripts", async (test) => {
    const page = await open(test, "", { javaScriptEnabled: false });
    await page.locator("#Fog > summary").click();
    await page.locator("#Fog .own .cell.mismatch").waitFor();
    assert.equal(await page.getByLabel("Search").isVisible(), false);
  });

  it("keeps users' text as text", async (test) => {
    const page = await open(test, "#Odd");
    for (const fold of await page.locator(".more > summary").all()) await fold.click();
    await page
      .locator(".findings")
      .getByText("</noscript><img src=x></script>.h")
      .first()
      .waitFor();
    assert.equal((await page.locator("#Odd .users p").innerText()).trim(), hostile);
    assert.equal(await page.locator("main :is(img, script)").count(), 0);
  });
});
