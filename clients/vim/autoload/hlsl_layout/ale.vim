" Vim reaches the server through ALE.

let s:content_modified = -32801

function! hlsl_layout#ale#ProjectRoot(buffer) abort
  let l:marker = ale#path#FindNearestFile(a:buffer, 'hlsl-layout.json')
  if !empty(l:marker)
    return fnamemodify(l:marker, ':h')
  endif
  let l:marker = ale#path#FindNearestDirectory(a:buffer, '.git')
  return empty(l:marker) ? expand('#' . a:buffer . ':p:h') : fnamemodify(l:marker, ':h:h')
endfunction

function! hlsl_layout#ale#Settings(_) abort
  return {'hlslLayout': get(g:, 'hlsl_layout_settings', {})}
endfunction

function! hlsl_layout#ale#InitializationOptions(buffer) abort
  " ALE takes columns for bytes, without saying so to the server.
  return extend({'byteColumns': v:true}, hlsl_layout#ale#Settings(a:buffer).hlslLayout)
endfunction

function! hlsl_layout#ale#Request(shader, method, params, callback) abort
  let l:document = {'uri': ale#util#ToURI(expand('#' . a:shader . ':p'))}
  let l:message = [0, a:method, extend({'textDocument': l:document}, a:params)]
  for l:linter in filter(ale#linter#GetAll(['hlsl']), {_, linter -> linter.name is# 'hlsl_layout'})
    call ale#lsp_linter#StartLSP(a:shader, l:linter, function('s:Send', [l:message, a:callback]))
  endfor
endfunction

function! s:Send(message, callback, linter, details) abort
  " ALE sends edits only when it lints.
  call ale#lsp#NotifyForChanges(a:details.connection_id, a:details.buffer)
  call ale#lsp_linter#SendRequest(a:details.buffer, a:linter.name, a:message,
        \ function('s:OnResponse', [a:details.buffer, a:callback]))
endfunction

function! s:OnResponse(shader, callback, response) abort
  if !has_key(a:response, 'error')
    call call(a:callback, [a:shader, a:response.result])
  elseif a:response.error.code != s:content_modified
    call hlsl_layout#Complain(a:response.error.message)
  endif
endfunction
