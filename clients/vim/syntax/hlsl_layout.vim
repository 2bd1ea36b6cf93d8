" The split that :HlslLayout opens.
if exists('b:current_syntax')
  finish
endif
scriptencoding utf-8

syntax match hlslLayoutTitle /^\S.\{-}\ze\%(  \|$\)/
syntax match hlslLayoutColumns /^ \+offset .*/
syntax match hlslLayoutPadding /░.*/
syntax match hlslLayoutTrouble /unknown, because.*\|[0-9,]\+ over$/

highlight default link hlslLayoutTitle Title
highlight default link hlslLayoutColumns Comment
highlight default link hlslLayoutPadding WarningMsg
highlight default link hlslLayoutTrouble ErrorMsg

let b:current_syntax = 'hlsl_layout'
