// What a shader's page and the panel must both show.
/* global document */
import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";
import { folderOf, launch, pageOf, tabFor } from "./browser.mjs";
import { Panel } from "./panel.mjs";

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

const hosts = {
  async page(test, page, folder) {
    await page.goto(pageOf(folder, "a.hlsl"));
  },
  async panel(test, page, folder, awaited) {
    await (await Panel.start(test, page, folder)).showUntil("a.hlsl", awaited);
  },
};

/** The names in a map that show a sign, each behind its signs. A fold's heading ends in a colon. */
function marksIn(page, map) {
  return page.locator(`.map.${map} :is(.cell, .heading)`).evaluateAll((elements) =>
    elements.flatMap((element) => {
      const signOf = (part, side) =>
        (part && /[✕↳≠]/.exec(document.defaultView.getComputedStyle(part, side).content)) || "";
      const name = element.querySelector("b");
      const isHeading = element.matches(".heading");
      const detail = element.querySelector("i");
      const signs =
        signOf(isHeading ? name : detail, "::before") +
        signOf(isHeading ? element : detail, "::after");
      return signs ? `${signs}${name.textContent}${isHeading ? ":" : ""}` : [];
    }),
  );
}

function mirrored(shader, cpp) {
  return {
    "a.hlsl": shader.replace("cbuffer", "\n// hlsl-layout: mirror a.h C\ncbuffer"),
    "a.h": cpp,
  };
}

const computing = (declarations, body) => `// dxc: -T cs_6_6
  ${declarations}
  RWBuffer<float> o;
  [numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { ${body} }`;

for (const [name, host] of Object.entries(hosts))
  describe(`The ${name}`, () => {
    async function open(test, files, width = 1180) {
      const page = await tabFor(test, browser, { viewport: { width, height: 700 } });
      const all = typeof files === "string" ? { "a.hlsl": files } : files;
      await host(test, page, folderOf(all), "a.h" in all ? ".map.cpp" : ".card");
      return page;
    }

    it("marks one use of a struct's member, and not the other", async (test) => {
      const page = await open(
        test,
        mirrored(
          "struct L { float3 p; float r; }; cbuffer C { L key; L fill; };",
          "struct K { float p[3]; float r; }; struct F { float p[3]; int r; }; struct C { K key; F fill; };",
        ),
      );
      assert.deepEqual(await marksIn(page, "own"), ["✕fill.r"]);
      assert.deepEqual(await marksIn(page, "cpp"), ["✕r"]);
    });

    it("marks a struct that has moved", async (test) => {
      const big = "struct Big { float4 a; float4 b; };";
      const page = await open(
        test,
        mirrored(
          `${big} cbuffer C { float pre; Big big; };`,
          "struct Big { float a[4], b[4]; }; struct C { float pre; Big big; };",
        ),
      );
      assert.deepEqual(await marksIn(page, "own"), ["✕big:", "↳a", "↳b"]);
      assert.deepEqual(await marksIn(page, "cpp"), ["✕big:", "↳a", "↳a", "↳b", "↳b"]);
    });

    it("marks an array of structs with another stride, but not its first element", async (test) => {
      const page = await open(
        test,
        mirrored(
          "struct E { float2 a; }; cbuffer C { E e[3]; };",
          "struct E { float a[2]; }; struct C { E e[3]; };",
        ),
      );
      assert.deepEqual(await marksIn(page, "own"), ["✕e:", "↳e[1].a", "↳e[2].a"]);
      assert.deepEqual(await marksIn(page, "cpp"), ["✕e:"]);
    });

    it("marks all differences, and tells the cause from the rest", async (test) => {
      const page = await open(
        test,
        mirrored(
          "cbuffer C { float2 a; float3 b; float c; float d; };",
          "struct C { float a[2]; float b[3]; float c; float d; };",
        ),
      );
      assert.deepEqual(await marksIn(page, "own"), ["✕b", "↳c", "↳d"]);
      assert.match(await page.locator(".fault").innerText(), /'b' is at .* That displaces c, d\./);
    });

    it("marks in both targets' maps just what moves", async (test) => {
      const page = await open(
        test,
        "struct E { float3 a; }; struct S { E e[2]; }; StructuredBuffer<S> s;",
      );
      // In D3D the second element straddles two rows.
      assert.deepEqual(await marksIn(page, "own"), ["≠e:", "≠e[1]:", "≠a", "≠a"]);
      assert.deepEqual(await marksIn(page, "other"), ["≠e:", "≠e[1].a"]);
      await page.getByLabel("Compare with Vulkan").uncheck();
      assert.deepEqual(await marksIn(page, "own"), []);
    });

    it("marks what the host lacks, has too short or has besides, and not its neighbour", async (test) => {
      const page = await open(
        test,
        mirrored(
          "cbuffer C { float a, b, c, d; float4 e; float3 tint; float f; float x, y; };",
          "struct C { float a, c, d, pad, e[4], tint[2], f, padding, x; int more; float y; };",
        ),
      );
      assert.deepEqual(await marksIn(page, "own"), ["✕b", "↳c", "↳d", "✕tint", "↳f", "↳y"]);
      assert.deepEqual(await marksIn(page, "cpp"), ["↳c", "↳d", "✕tint", "↳f", "✕more", "↳y"]);
      assert.match(await page.locator(".cpp .absent").innerText(), /^b\s*is missing before c/);
    });

    for (const [length, short] of [
      [8, 4],
      [256, 128],
    ])
      it(`marks ${length} elements against ${short} outside any shut fold`, async (test) => {
        const light = "struct L { float3 p; float r; };";
        const page = await open(
          test,
          mirrored(
            `${light} cbuffer C { L lights[${length}]; };`,
            `${light.replace("float3 p", "float p[3]")} struct C { L lights[${short}]; };`,
          ),
        );
        for (const map of ["own", "cpp"]) {
          assert.equal((await marksIn(page, map))[0], "✕lights:");
          assert.ok(await page.locator(`.${map} > .mismatch > summary`).isVisible());
        }
      });

    it("gives members whose names differ in style one colour", async (test) => {
      const page = await open(
        test,
        mirrored(
          "cbuffer C { float fog_start, fog_end; };",
          "struct C { float FogEnd, FogStart; };",
        ),
      );
      const hueOf = async (text) =>
        /hue\d/.exec(await page.locator(".cell", { hasText: text }).getAttribute("class"))[0];
      assert.equal(await hueOf("fog_start"), await hueOf("FogStart"));
      assert.notEqual(await hueOf("fog_start"), await hueOf("FogEnd"));
    });

    it("lines the sides up row by row, also after a fold is opened", async (test) => {
      const page = await open(
        test,
        mirrored(
          "cbuffer C { float4 first; float4 list[5]; float4 last; };",
          "struct C { float first[4], list[20], last[4]; };",
        ),
      );
      const isLinedUp = () =>
        page.waitForFunction(() =>
          ["first", "list", "last"].every((name) => {
            const [own, cpp] = [".own", ".cpp"].map(
              (map) =>
                document.querySelector(`${map} .cell[title*=" ${name}"]`).getBoundingClientRect().y,
            );
            return Math.abs(own - cpp) < 1;
          }),
        );
      await isLinedUp();
      await page.locator(".rest > summary").click();
      await isLinedUp();
    });

    it("marks the columns of a bare matrix that move", async (test) => {
      const page = await open(test, "StructuredBuffer<float3x3> m;");
      assert.deepEqual(await marksIn(page, "other"), ["≠m", "≠m"]);
      assert.match(await page.locator(".own .cell:not(.differs)").innerText(), /column 0/);
    });

    it("keeps its hatching and its bar in forced colours", async (test) => {
      const page = await open(
        test,
        computing(
          "cbuffer C { float2 a; float3 b; }; groupshared float t[4096];",
          "t[i] = o[i]; GroupMemoryBarrierWithGroupSync(); o[i] = t[i ^ 1];",
        ),
      );
      await page.emulateMedia({ forcedColors: "active" });
      const styleOf = (selector, name) =>
        page
          .locator(selector)
          .evaluate((one, name) => document.defaultView.getComputedStyle(one)[name], name);
      assert.match(await styleOf(".cell.gap", "backgroundImage"), /gradient/);
      assert.equal(await styleOf(".bar", "outlineStyle"), "solid");
      assert.notEqual(
        await styleOf(".part", "backgroundColor"),
        await styleOf("body", "backgroundColor"),
      );
    });

    it("draws the padding behind a float3 element", async (test) => {
      const page = await open(test, "StructuredBuffer<float3> points;");
      assert.match(await page.locator(".map.other .gap").innerText(), /padding\s+4 bytes/);
      assert.equal(await page.locator(".own .gap").count(), 0);
    });

    it("draws a race from one barrier down to the next", async (test) => {
      const barrier = "GroupMemoryBarrierWithGroupSync();";
      const page = await open(
        test,
        computing("groupshared float t[8];", `${barrier} t[i] = o[i]; o[i] = t[7 - i]; ${barrier}`),
        320,
      );
      const rows = await page.locator(".witness > div").all();
      const texts = await Promise.all(rows.map((row) => row.innerText()));
      assert.match(
        texts.join("|"),
        /^barrier.*\|thread.* stores t\[7\].*\|thread.* loads .*\|barrier/s,
      );
      assert.equal(await page.locator(".witness .hit").innerText(), "[7]");
      const boxes = await Promise.all(rows.map((row) => row.boundingBox()));
      for (const [index, box] of boxes.entries()) {
        assert.ok(box.x + box.width <= 320);
        assert.ok(index === 0 || box.y >= boxes[index - 1].y + boxes[index - 1].height);
      }
    });

    it("fills a bar no more than the budget is filled", async (test) => {
      const names = Array.from({ length: 40 }, (_, index) => `v${index}`);
      const page = await open(test, {
        "hlsl-layout.json": '{"version": 1, "groupshared": {"budget": 16000}}',
        "a.hlsl": computing(
          names.map((one) => `groupshared float ${one};`).join("\n"),
          names.map((one) => `${one} = o[i]; GroupMemoryBarrier(); o[i + 1] += ${one};`).join(""),
        ),
      });
      const bar = await page.locator(".bar").boundingBox();
      const last = await page.locator(".part").nth(39).boundingBox();
      assert.equal(((last.x + last.width - bar.x) / bar.width).toFixed(3), "0.010");
      assert.equal(await page.locator(".limit").innerText(), "project's budget 16,000");
    });

    it("shows root constants against what is granted", async (test) => {
      const page = await open(
        test,
        `// dxc: -T cs_6_6
         cbuffer C : register(b0) { float4 a; float4 b; float c; };
         RWStructuredBuffer<float4> o : register(u0);
         [RootSignature("RootConstants(num32BitConstants=8, b0), UAV(u0)")]
         [numthreads(1, 1, 1)] void main() { o[0] = a + b + c; }`,
      );
      const card = page.locator(".card", { hasText: "36 of 32 bytes of root constants" });
      assert.equal(await card.locator(".badge").innerText(), "4 over");
      assert.equal(await card.locator(".part").count(), 3);
      assert.ok(await card.locator(".excess").isVisible());
    });

    it("sums a buffer up in figures that add up", async (test) => {
      const page = await open(test, "cbuffer C { float2 a; float3 b; };");
      assert.match(await page.locator(".verdict").innerText(), /20 of 32 .* 8 of padding, 4 free/);
    });

    const crowded = `// dxc: -T cs_6_6 -enable-16bit-types -HV 2021
      struct S {
        float volumetricCloudShadowSpaceInverseProjectionScale; float ABCDEFGHIJKLMNOPQRSTUVWXYZ;
        half roughness; half metalness; uint isLit : 1; uint layerMask : 7; uint materialIndex : 24;
        float tail; float4 direction;
      };
      StructuredBuffer<S> s;`;

    for (const width of [320, 700, 1400])
      it(`shows every name whole at ${width} pixels`, async (test) => {
        const page = await open(test, crowded, width);
        const whole = await page.locator(".own :is(.cell, .entry) b").evaluateAll((names) =>
          names.flatMap((name) => {
            const text = document.createRange();
            text.selectNodeContents(name);
            const inner = text.getBoundingClientRect();
            const outer = name.parentElement.getBoundingClientRect();
            const fits = inner.right <= outer.right + 1 && inner.bottom <= outer.bottom + 1;
            return fits && inner.width > 0 ? name.textContent : [];
          }),
        );
        const members = crowded.matchAll(/(?:float4?|half|uint) (\w+)/g);
        assert.deepEqual(
          [...new Set(whole)],
          [...members].map((match) => match[1]),
        );
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
      });

    it("uses the width of a card", async (test) => {
      const page = await open(test, "cbuffer C { float4 a; };", 1400);
      const [card, cell] = [page.locator(".card"), page.locator(".cell")];
      assert.ok((await cell.boundingBox()).width > 0.9 * (await card.boundingBox()).width);
    });

    it("lines up the columns of stacked maps", async (test) => {
      const page = await open(
        test,
        mirrored(
          "cbuffer C { float4 a[2000]; float b[2]; float c; };",
          "struct C { float a[2000][4]; };",
        ),
        480,
      );
      const rulers = await page.locator(".ruler").all();
      const boxes = await Promise.all(rulers.map((ruler) => ruler.boundingBox()));
      assert.equal(new Set(boxes.map(({ y }) => y)).size, 3);
      assert.equal(new Set(boxes.map(({ x, width }) => `${x} ${width}`)).size, 1);
    });

    it("lets the keyboard reach each member and its details", async (test) => {
      const page = await open(test, crowded);
      const details = async (...keys) => {
        for (const key of keys) await page.keyboard.press(key);
        return page.locator(".inspector").innerText();
      };
      assert.match(await details("Tab", "Tab", "Tab"), /^float volumetric\w+\noffset 0, 4 bytes/);
      const reached = [];
      for (let step = 0; step < 6; ++step)
        reached.push(/\w+$/m.exec(await details("ArrowRight"))[0]);
      assert.equal(reached.slice(1).join(), "roughness,metalness,isLit,layerMask,materialIndex");
      assert.match(await details("Home", "ArrowRight", "ArrowDown"), /^float4 direction/);
      assert.match(await details("Tab"), /^float volumetric/);
      assert.equal(await page.locator(".map.other :focus").count(), 1);
    });

    it("keeps users' text as text", async (test) => {
      const page = await open(
        test,
        '// dxc: -DX=<script>\n#include "<img src=x>.h"\ncbuffer C { float a; };',
      );
      assert.match(await page.locator("main").innerText(), /<script>.*<img src=x>/s);
      assert.equal(await page.locator("main :is(img, script)").count(), 0);
    });
  });
