- id: hlsl-layout
  name: hlsl-layout
  description: Checks HLSL layouts, budgets and the structs that mirror them.
  language: script
  entry: integrations/run-release check
  # A change to a header or a struct can break any shader, so the hook checks the whole project.
  pass_filenames: false
  files: >-
    (?ix)\.(hlsli?|fxh?|us[fh]|[vp]sh|compute|cginc|shader|raytrace|vert|frag|comp|geom|tes[ce]|mesh|task
    |r(gen|[ac]hit|miss|int|call)|[ch](c|h|pp|xx)?|inl|cs|cfg|vcxproj|props)$
    |(hlsl-layout\.(json|lock|baseline)|shadertoolsconfig\.json)$
