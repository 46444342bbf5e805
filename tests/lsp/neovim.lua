-- Types a violation without saving it, applies the quick fix, and sees the diagnostic go.

---@param what string
---@param holds fun(): boolean
local function await(what, holds)
  assert(vim.wait(30000, holds, 10), "timed out before " .. what)
end

vim.cmd.edit("low/use.py")
await("the server attached", function()
  return #vim.lsp.get_clients({ bufnr = 0, name = "layerlint" }) == 1
end)

local before = "s = '層😀'; "
vim.api.nvim_buf_set_lines(0, 0, -1, true, { before .. "from top.a import ONE", "print(ONE)" })
await("the diagnostic came", function()
  return #vim.diagnostic.get(0) == 1
end)
local diagnostic = vim.diagnostic.get(0)[1]
assert(diagnostic.code == "app" and diagnostic.lnum == 0 and diagnostic.col == #before, vim.inspect(diagnostic))
assert(diagnostic.message:find("order: top > mid > low", 1, true), diagnostic.message)

vim.api.nvim_win_set_cursor(0, { 1, #before })
vim.lsp.buf.code_action({ apply = true })
await("the diagnostic went", function()
  return #vim.diagnostic.get(0) == 0
end)
local line = vim.api.nvim_get_current_line()
assert(line == before .. "from low.one import ONE", line)
io.stdout:write("cleared\n")
