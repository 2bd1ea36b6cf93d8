" Not `setfiletype`: Vim takes a file that opens with `#include` or `#if` for a configuration file.
autocmd BufNewFile,BufRead *.hlsl,*.hlsli,*.fx,*.fxh,*.usf,*.ush,*.cginc,*.compute setlocal filetype=hlsl
" These two belong to other languages as well.
autocmd BufNewFile,BufRead *.vsh,*.psh setfiletype hlsl
autocmd BufNewFile,BufRead hlsl-layout.json setlocal filetype=jsonc
