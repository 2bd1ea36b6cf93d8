-- A fresh clone with three pairs that differ, and no project file.
local harness = require('harness')

local function fix_at(file, word, title)
  harness.edit(file)
  harness.await('the finding in ' .. file, function()
    return harness.finding('mirror-mismatch') ~= nil
  end)
  vim.fn.cursor(1, 1)
  vim.fn.search(word)
  harness.apply_fix(title)
end

harness.test('mends the C++ from the shader', function()
  fix_at('shaders/bloom.hlsl', 'threshold', "Pad C++ 'BloomConstants'")
  harness.await_no_problem("'BloomConstants' and")
  harness.assert_has(
    harness.text_of('src/bloom.cpp'),
    '    float pad0[2];\n    float threshold[3];'
  )
end)

harness.test('mends the C# from the script', function()
  fix_at('tool/Haze.cs', 'Steps', "Add 'Density' to C# 'HazeConstants'")
  harness.await_no_problem('HazeConstants')
  harness.assert_has(
    harness.text_of('tool/Haze.cs'),
    '    public float Density;\n    public int Steps;'
  )
end)

harness.test('accepts a pair from the C++, and rejects it from the shader', function()
  fix_at('src/fog.cpp', 'tint', "Accept C++ 'FogConstants'")
  harness.await('the entry', function()
    return harness.text_of('hlsl-layout.json'):find('"mirrors"') ~= nil
  end)
  vim.cmd('silent wall')
  harness.await_no_problem('paired by')
  fix_at('shaders/fog.hlsl', 'tint', "Reject C++ 'FogConstants'")
  harness.await('the other entry', function()
    return harness.text_of('hlsl-layout.json'):find('"notMirrors"') ~= nil
  end)
  vim.cmd('silent wall')
  harness.await_no_problem('FogConstants')
end)

harness.finish()
