if exists('g:loaded_hlsl_layout')
  finish
endif
let g:loaded_hlsl_layout = 1

command! -bar HlslLayout call hlsl_layout#Show(<q-mods>)
command! -bar -nargs=? HlslLayoutVariant call hlsl_layout#SelectVariant(<q-args>)

if hlsl_layout#UsesBuiltInClient()
  lua vim.lsp.enable('hlsl_layout')
else
  augroup hlsl_layout
    autocmd!
    autocmd User ALELintPost call hlsl_layout#RefreshAll()
  augroup END
endif
