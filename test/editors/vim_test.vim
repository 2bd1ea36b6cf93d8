" Runs in a copy of the workspace, and leaves its verdict in the file `result`.
set encoding=utf-8 noswapfile hidden
scriptencoding utf-8

function! s:Await(what, Condition) abort
  for l:_ in range(1000)
    if a:Condition()
      return
    endif
    sleep 20m
  endfor
  throw 'timed out: ' . a:what
endfunction

function! s:Finding(rule) abort
  return get(filter(getloclist(0), {_, item -> item.text =~# '^' . a:rule . ':'}), 0, {})
endfunction

function! s:TextOf(name) abort
  return join(getbufline(bufnr(a:name), 1, '$'), "\n")
endfunction

function! s:DetectsTheFileType() abort
  call assert_equal('hlsl', &filetype)
  call search('^cbuffer')
  call assert_equal('hlslStructure', synIDattr(synID(line('.'), 1, 1), 'name'))
endfunction

function! s:ShowsTheBudgetError() abort
  call s:Await('the budget error', {-> !empty(s:Finding('tgsm-budget'))})
  call assert_equal('E', s:Finding('tgsm-budget').type)
  call assert_match('65,540 bytes', s:Finding('tgsm-budget').text)
endfunction

function! s:PassesSettingsOn() abort
  call s:Await('the Vulkan warning', {-> !empty(s:Finding('vulkan-layout-differs'))})
endfunction

function! s:ExplainsPaddingOnHover() abort
  call search('\<tint;')
  ALEHover
  call s:Await('the hover', {-> s:TextOf('ALEPreviewWindow') =~# 'tint'})
  call assert_match('8 bytes\_.*would cross a 16-byte row', s:TextOf('ALEPreviewWindow'))
  pclose
endfunction

function! s:FixesTheHazard() abort
  call search('anyLit;')
  call assert_equal(col('.'), s:Finding('static-groupshared-bool').col)
  " This is :ALECodeAction without its prompt.
  call ale#codefix#Execute(0, {data, items -> ale#codefix#ApplyLSPCodeAction(data, items[0][1])})
  call s:Await('the fix', {-> getline(12) !~# 'static'})
  call assert_equal('/* éé😀 */ groupshared bool anyLit;', getline(12))
  ALELint
  call s:Await('the warning to go', {-> empty(s:Finding('static-groupshared-bool'))})
endfunction

function! s:ShowsTheLayoutAsItIsEdited() abort
  HlslLayout
  call s:Await('the layout', {-> s:TextOf('Layout') =~# ' 16 .* float3 tint'})
  call setline(5, '    float texel;')
  ALELint
  call s:Await('the new layout', {-> s:TextOf('Layout') =~# ' 4 .* c0.y  *float3 tint'})
endfunction

function! s:SelectsAVariant() abort
  HlslLayoutVariant TILE=16
  call s:Await('the small tile', {-> s:TextOf('Layout') =~# '4,100 of 32,768'})
endfunction

function! s:HasHelp() abort
  execute 'helptags' fnameescape($PLUGIN . '/doc')
  help :HlslLayout
  call assert_equal('hlsl-layout.txt', expand('%:t'))
endfunction

let s:tests = ['DetectsTheFileType', 'ShowsTheBudgetError', 'ExplainsPaddingOnHover', 'FixesTheHazard',
      \ 'PassesSettingsOn', 'ShowsTheLayoutAsItIsEdited', 'SelectsAVariant', 'HasHelp']
let s:report = []
let s:failed = 0

let g:ale_hover_to_preview = 1
let g:hlsl_layout_settings = {'portable': v:true}
let &runtimepath .= ',' . $PLUGIN
filetype plugin on
syntax on
packadd ale
runtime plugin/hlsl_layout.vim
edit blur.hlsl

for s:test in s:tests
  let v:errors = []
  try
    call s:{s:test}()
  catch
    call add(v:errors, v:exception . ' at ' . v:throwpoint)
  endtry
  let s:failed += !empty(v:errors)
  let s:report += [(empty(v:errors) ? 'ok: ' : 'FAILED: ') . s:test] + v:errors
endfor
call writefile(s:report + [printf('vim: %d passed, %d failed', len(s:tests) - s:failed, s:failed)], 'result')
qall!
