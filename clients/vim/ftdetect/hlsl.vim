autocmd BufNewFile,BufRead *.hlsl,*.hlsli,*.fx,*.fxh,*.usf,*.ush,*.cginc,*.compute,*.vsh,*.psh setfiletype hlsl
" The editor has already taken it for plain JSON, which has no comments.
autocmd BufNewFile,BufRead hlsl-layout.json setlocal filetype=jsonc
