/* global window */
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";
import { folderOf, launch, tabFor } from "./browser.mjs";
import { Panel } from "./panel.mjs";

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

/** A shader with `typed` on its line 64, in the middle of a long buffer. */
function long(typed = "", flags = "") {
  const members = Array.from({ length: 120 }, (_, index) => `float4 m${index};`);
  members.splice(60, 0, typed);
  return `// dxc: -T ps_6_6 ${flags}
    cbuffer Small { float4 list[8]; };
    cbuffer Long
    {\n${members.join("\n")}\n};`;
}

describe("The panel", () => {
  async function start(test) {
    const page = await tabFor(test, browser, { viewport: { width: 600, height: 600 } });
    const folder = folderOf({ "a.hlsl": long(), "b.hlsl": "cbuffer Other { float b; };" });
    const panel = await Panel.start(test, page, folder);
    await panel.show("a.hlsl");
    const cell = (name) => page.locator(`.own .cell[title*=" ${name}\\a "]`).first();
    return { panel, page, cell, topOf: async (name) => (await cell(name).boundingBox()).y };
  }

  for (const typed of ["flo", "float3 fresh", "float3 fresh[", "struct {", "/* fresh"])
    it(`holds still while '${typed}' is all there is`, async (test) => {
      const { panel, page, topOf } = await start(test);
      await panel.moveCursor("a.hlsl", 63, 8);
      const top = await topOf("m59");
      assert.ok(top > 0 && top < 600);
      await panel.moveCursor("a.hlsl", 64, 0);
      assert.equal(await topOf("m59"), top);

      await panel.show("a.hlsl", long(typed));
      await panel.moveCursor("a.hlsl", 64, typed.length);
      assert.ok(Math.abs((await topOf("m59")) - top) <= 1);
      assert.equal(await page.locator(".card.stale", { hasText: "m119" }).count(), 1);
      assert.match(await page.locator(".banner").innerText(), /last good map/);

      await panel.show("a.hlsl", long("float3 fresh;"));
      assert.ok(Math.abs((await topOf("m59")) - top) <= 1);
      assert.equal(await page.locator(".stale, .banner:visible").count(), 0);
    });

  it("brings a new member into view, though the cursor came first", async (test) => {
    const { panel, page, cell, topOf } = await start(test);
    await panel.moveCursor("a.hlsl", 64, 13);
    await page.evaluate(() => window.scrollTo(0, 0));
    await panel.show("a.hlsl", long("float3 fresh;"));
    await panel.moveCursor("a.hlsl", 64, 13);
    assert.match(await cell("fresh").getAttribute("class"), /current/);
    assert.ok((await topOf("fresh")) > 0 && (await topOf("fresh")) < 600);
  });

  it("forgets a buffer that is renamed", async (test) => {
    const { panel, page } = await start(test);
    await panel.show("a.hlsl", long().replace("Small", "Tiny"));
    assert.deepEqual(await page.locator("h2").allInnerTexts(), ["cbuffer Tiny", "cbuffer Long"]);
  });

  it("shows no map of one variant for another that has an error", async (test) => {
    const page = await tabFor(test, browser);
    const folder = folderOf({
      "a.hlsl": "cbuffer C { float4 taps[N]; };",
      "hlsl-layout.json":
        '{"version": 1, "shaders": [{"files": "a.hlsl", "variants": {"N": [2, "M"]}}]}',
    });
    const panel = await Panel.start(test, page, folder);
    await panel.show("a.hlsl");
    assert.equal(await page.locator(".own .cell").count(), 2);
    await panel.selectVariant("a.hlsl", 1);
    await panel.show("a.hlsl");
    assert.equal(await page.locator(".cell").count(), 0);
    assert.match(await page.locator(".unanswered").innerText(), /'M'/);
  });

  const interruptions = {
    "a switch of files": async (panel, page) => {
      await panel.show("b.hlsl");
      await panel.moveCursor("b.hlsl", 0, 22);
      assert.deepEqual(await page.locator("h2").allInnerTexts(), ["cbuffer Other"]);
    },
    "an error in the dxc line": async (panel, page) => {
      await panel.show("a.hlsl", long("", "-HV 1"));
      assert.match(await page.locator(".banner").innerText(), /-HV/);
      assert.equal(await page.locator(".stale .card, .card.stale").count(), 2);
    },
  };
  for (const [name, interrupt] of Object.entries(interruptions))
    it(`keeps scroll and folds across ${name}`, async (test) => {
      const { panel, page, cell, topOf } = await start(test);
      await panel.moveCursor("a.hlsl", 4, 8);
      await page.locator(".rest > summary").click();
      await page.evaluate(() => window.scrollTo(0, 2000));
      const top = await topOf("m50");
      await interrupt(panel, page);
      await panel.show("a.hlsl", `${long()} cbuffer Later { float z; };`);
      await panel.moveCursor("a.hlsl", 4, 8);
      assert.ok(Math.abs((await topOf("m50")) - top) <= 1);
      assert.ok(await cell("list[7]").isVisible());
      assert.equal(await page.locator(".stale, .banner:visible").count(), 0);
    });

  it("jumps on Enter, and folds on Space", async (test) => {
    const { panel, page, cell } = await start(test);
    for (const key of ["Tab", "Tab", "Enter", "Space", "Tab", "Tab", "ArrowDown", "Enter"])
      await page.keyboard.press(key);
    const file = join(panel.folder, "a.hlsl");
    assert.deepEqual(await panel.jumps(), [
      { file, line: 1, character: 27 },
      { file, line: 5, character: 7 },
    ]);
    assert.equal(await cell("list[0]").isVisible(), false);
  });
});
