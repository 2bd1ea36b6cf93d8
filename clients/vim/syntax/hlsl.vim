if exists('b:current_syntax')
  finish
endif

runtime! syntax/c.vim

syntax match hlslType /\<\%(bool\|dword\|half\|double\|u\=int\|float\|\%(u\=int\|float\)\%(16\|32\|64\)_t\|min1[026]\%(float\|u\=int\)\)[1-4]\%(x[1-4]\)\=\>/
syntax match hlslType /\<\%(min1[026]\%(float\|u\=int\)\|float\%(16\|32\|64\)_t\)\>/
syntax match hlslType /\<\%(RW\|RasterizerOrdered\|Append\|Consume\)\=\%(\%(Structured\|ByteAddress\|Constant\|Texture\)\=Buffer\|Texture\%([123]D\%(MS\)\=\|Cube\)\%(Array\)\=\)\>/
syntax keyword hlslType uint half dword vector matrix SamplerState SamplerComparisonState
syntax keyword hlslStructure cbuffer tbuffer class interface namespace template typename
syntax keyword hlslStorage groupshared row_major column_major uniform precise globallycoherent
syntax keyword hlslStorage in out inout nointerpolation snorm unorm packoffset export
syntax keyword hlslStatement discard
syntax match hlslSemantic /\<SV_\w\+/

highlight default link hlslType Type
highlight default link hlslStructure Structure
highlight default link hlslStorage StorageClass
highlight default link hlslStatement Statement
highlight default link hlslSemantic Special

let b:current_syntax = 'hlsl'
