local M = {}

---@param message string
local function complain(message)
  vim.fn['hlsl_layout#Complain'](message)
end

---Asks the server about a shader, and hands the buffer and the result to a Vim function.
---@param shader integer
---@param method string
---@param params table
---@param callback string
function M.request(shader, method, params, callback)
  local client ---@type vim.lsp.Client?
  -- A command straight after `:edit` comes before the server has answered `initialize`.
  vim.wait(2000, function()
    client = vim.lsp.get_clients({ name = 'hlsl_layout', bufnr = shader })[1]
    return client ~= nil
  end, 10)
  if not client then
    return complain('the server is not running; see :checkhealth hlsl_layout')
  end
  local document = { textDocument = vim.lsp.util.make_text_document_params(shader) }
  client:request(method, vim.tbl_extend('error', document, params), function(failure, result)
    if not failure then
      vim.fn[callback](shader, result or vim.NIL)
    elseif failure.code ~= vim.lsp.protocol.ErrorCodes.ContentModified then
      complain(failure.message)
    end
  end, shader)
end

return M
