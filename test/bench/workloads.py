"""The shaders that the benchmarks run on."""

import json
import random
from dataclasses import dataclass
from pathlib import Path

TYPES = ["float", "float2", "float3", "float4", "uint", "uint2", "int", "half4", "float4x4"]


@dataclass
class Unit:
    file: str
    args: list[str]


@dataclass
class Workload:
    """Units whose paths count from `root`."""

    name: str
    root: Path
    units: list[Unit]

    def write_project(self) -> None:
        groups = [{"files": [unit.file], "args": unit.args} for unit in self.units]
        (self.root / "hlsl-layout.json").write_text(json.dumps({"version": 1, "shaders": groups}))


def header(index: int) -> str:
    """Structs, buffers, macros, functions and a part for C++, in about the proportions of Wicked Engine."""
    rng = random.Random(index)
    lines = ["#pragma once", f"#define SCALE_{index}(x) ((x) * {index + 1}.0f)"]
    lines += [f"#define OPTION_{index}_{number} (1u << {number % 32}) // What it turns on." for number in range(40)]
    lines.append("#ifdef __cplusplus")
    lines += [f"inline void SetValue{n}(float value) {{ data[{n}] = PackHalf(value, scale); }}" for n in range(80)]
    lines.append("#endif")
    for number in range(5):
        inner = [f"    Data{index}_{number - 1} inner;"] if number else []
        members = [f"    {rng.choice(TYPES)} member{n}; // What the member is for." for n in range(18)]
        lines += [f"struct Data{index}_{number} {{", *members, *inner, "};"]
    lines += [
        f"cbuffer Frame{index} : register(b{index}) {{ Data{index}_2 frame{index}; }};",
        f"StructuredBuffer<Data{index}_4> items{index} : register(t{index});",
        f"Texture2D<float4> image{index};",
    ]
    for number in range(42):
        call = f"shade{index}_{number - 1}(v.zyx, uv)" if number % 5 else "v"
        lines += [
            "// What the function computes, and the paper that it comes from.",
            f"float3 shade{index}_{number}(float3 normal, float2 uv) {{",
            f"    float3 v = normalize(normal + SCALE_{index}(image{index}.Load(int3(uv, 0)).xyz));",
            "    for (uint i = 0; i < 4; ++i) {",
            "        float weight = saturate(dot(v, float3(0.25, 0.5, 0.25)) - uv.x * i);",
            "        if (weight > 0.5) v = lerp(v, normal, weight); else v += cross(v, normal);",
            "    }",
            f"    return {call} * max(uv.y, 0.001);",
            "}",
        ]
    return "\n".join(lines) + "\n"


def generated(root: Path, headers: int = 8, entry_points: int = 1, shaders: int = 1) -> Workload:
    """Compute shaders that are about as large as a large engine shader with the default sizes."""
    root.mkdir(parents=True)
    for index in range(headers):
        (root / f"part{index}.hlsli").write_text(header(index))
    lines = [f'#include "part{index}.hlsli"' for index in range(headers)]
    lines += ["#ifndef TILE", "#define TILE 64", "#endif", "RWBuffer<float3> result;"]
    for index in range(entry_points):
        lines += [
            f"groupshared float3 tile{index}[TILE];",
            f'[shader("compute")] [numthreads(64, 1, 1)] void main{index}(uint i : SV_GroupIndex) {{',
            f"    tile{index}[i] = shade0_29(result[i], i);",
            "    GroupMemoryBarrierWithGroupSync();",
            f"    result[i] = tile{index}[i ^ 1];",
            "}",
        ]
    for index in range(shaders):
        own = f"cbuffer Pass {{ float4 values[{index + 1}]; }};"
        (root / f"shader{index}.hlsl").write_text("\n".join([*lines, own, ""]))
    return Workload("generated", root, [Unit(f"shader{n}.hlsl", ["-T", "lib_6_6"]) for n in range(shaders)])


def with_variants(root: Path, count: int) -> Path:
    """A project of one generated shader, in variants that all differ in their declarations."""
    generated(root)
    group = {"files": ["shader0.hlsl"], "variants": {"TILE": list(range(1, count + 1))}}
    (root / "hlsl-layout.json").write_text(json.dumps({"version": 1, "shaders": [group]}))
    return root


def with_kernels(root: Path, count: int) -> Path:
    """One of Unity's compute shaders, whose kernels all use its groupshared memory."""
    root.mkdir(parents=True)
    pragmas = "".join(f"#pragma kernel Pass{index}\n" for index in range(count))
    kernels = "".join(
        f"[numthreads(64, 1, 1)] void Pass{index}(uint i : SV_GroupIndex) {{\n"
        f"  tile[i] = items[i] * {index}; GroupMemoryBarrierWithGroupSync(); items[i] = tile[63 - i];\n}}\n"
        for index in range(count)
    )
    declarations = "RWStructuredBuffer<float4> items;\ngroupshared float4 tile[64];\n"
    (root / "passes.compute").write_text(pragmas + declarations + kernels)
    return root


def with_stage_macros(root: Path, count: int) -> Path:
    """One shader with a buffer and an entry point behind each macro, of which nothing defines any."""
    root.mkdir(parents=True)
    (root / "stages.hlsl").write_text(
        "".join(
            f"#ifdef STAGE_{index}\ncbuffer Stage{index} {{ float4x4 turn; float4 tints[{index + 1}]; }};\n"
            "float4 main(float4 at : POSITION) : SV_Target { return mul(turn, at) * tints[0]; }\n#endif\n"
            for index in range(count)
        )
    )
    return root


def sharing_a_header(root: Path, count: int) -> Path:
    """Shaders with a gap each, and two in their header, of which the last shader forbids one to be filled."""
    root.mkdir(parents=True)
    (root / "hlsl-layout.json").write_text(json.dumps({"version": 1, "rules": {"cbuffer-padding": "warning"}}))
    (root / "common.hlsli").write_text(
        "struct Fog { float2 range; float3 tint; };\nConstantBuffer<Fog> fog;\n"
        "cbuffer Frame { float time; float4 wind; };\n"
    )
    for index in range(count):
        own = f"cbuffer Pass{index} {{ float weight; float4 color; }};"
        (root / f"shader{index}.hlsl").write_text(f'#include "common.hlsli"\n{own}\n')
    (root / "volumes.hlsl").write_text('#include "common.hlsli"\nStructuredBuffer<Fog> volumes;\n')
    return root


def differing_in_vulkan(root: Path, count: int) -> Path:
    """One shader whose buffers all need padding for D3D and Vulkan to agree."""
    root.mkdir(parents=True)
    lines = [f"struct Point{n} {{ float3 at; }}; StructuredBuffer<Point{n}> points{n};\n" for n in range(count)]
    (root / "shader.hlsl").write_text("".join(lines))
    return root


def with_host_code(root: Path, count: int = 200) -> Path:
    """Shaders that all share a header with C++, and all get a buffer from C#. Both differ from the shaders."""
    generated(root, shaders=count)
    (root / "shared.h").write_text(
        "#pragma once\n#ifdef __cplusplus\nstruct float2 { float x, y; };\nstruct float3 { float x, y, z; };\n#endif\n"
        "inline float faded(float value) {\n    return value / 2;\n}\n"
        "struct Fog {\n    float2 range;\n    float3 tint;\n};\n"
        "#ifndef __cplusplus\nConstantBuffer<Fog> fog;\n"
        "struct Spark { float3 position; float age; };\nStructuredBuffer<Spark> sparks;\n#endif\n"
    )
    for shader in root.glob("*.hlsl"):
        shader.write_text('#include "shared.h"\n' + shader.read_text())
    (root / "renderer.cpp").write_text(
        '#include "shared.h"\nfloat step(float time) {\n    return time + 1;\n}\n'
        "void draw(Device& device, Fog fog) {\n    device.UploadConstants(&fog, sizeof(fog));\n}\n"
    )
    (root / "Sparks.cs").write_text(
        "using UnityEngine;\nclass Sparks : MonoBehaviour {\n    float time;\n    void Update() {\n        time += 1;\n"
        '    }\n    void Start() {\n        Shader.SetGlobalBuffer("sparks", new ComputeBuffer(64, 12));\n    }\n}\n'
    )
    return root
