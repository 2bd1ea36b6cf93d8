---@type vim.lsp.Config
return {
  cmd = { vim.fn['hlsl_layout#Executable'](), 'lsp' },
  filetypes = { 'hlsl' },
  root_markers = { 'hlsl-layout.json', '.git' },
  settings = { hlslLayout = vim.g.hlsl_layout_settings },
  handlers = {
    ['hlslLayout/analyzed'] = function(_, params)
      vim.fn['hlsl_layout#Refresh'](vim.uri_to_bufnr(params.uri))
    end,
  },
  on_attach = function(_, buffer)
    vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
    -- New in Neovim 0.12.
    if vim.lsp.codelens.enable then
      vim.lsp.codelens.enable(true, { bufnr = buffer })
    end
  end,
}
